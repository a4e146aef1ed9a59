"""Throwaway servers on loopback ports: databases, Redis and S3 from their own packages, and plain HTTP."""

import glob
import itertools
import os
import pwd
import shutil
import signal
import socket
import sqlite3
import subprocess
import tempfile
import threading
import time
from contextlib import closing, contextmanager, suppress
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import boto3
import psycopg
import pymysql
import redis
import sqlalchemy as sa
from botocore.config import Config
from botocore.exceptions import BotoCoreError

_FOLDERS = [*sorted(glob.glob("/usr/lib/postgresql/*/bin"), reverse=True), *os.get_exec_path(), "/usr/sbin"]
_FOLDERS.insert(0, str(Path(__file__).parent.parent / ".cache/rclone/bin"))


class NotInstalled(Exception):
    pass


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def http_server(receive):
    """Yields a server that has `receive(handler, body)` answer each POST."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            receive(self, self.rfile.read(int(self.headers["Content-Length"])))

        def log_message(self, *args):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


class Server:
    """A context manager. In between, `stop()` and `start()` keep its port and its data."""

    package = fix = ""
    as_nobody = True
    stop_signal = signal.SIGKILL  # a crash: the quickest way down, and the harshest
    refusal = ()  # what its client raises until it is up

    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix=f"intake-{self.package}-"))
        self.port, self.process, self._numbers = free_port(), None, itertools.count()
        self._user = {}
        if os.geteuid() == 0 and self.as_nobody:  # the databases refuse to run as root
            nobody = pwd.getpwnam("nobody")
            os.chown(self.folder, nobody.pw_uid, nobody.pw_gid)
            self._user = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
        try:
            self.install()
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *error):
        self.stop()
        shutil.rmtree(self.folder)

    def install(self):
        pass

    def start(self):
        self.process = self._spawn(*self.command())
        deadline = time.monotonic() + 60
        while self.process.poll() is None and time.monotonic() < deadline:
            with suppress(self.refusal):
                self.execute(self.ping)
                return
            time.sleep(0.05)
        raise self._failure()

    def stop(self):
        if self.process:
            self.process.send_signal(self.stop_signal)
            self.process.wait()

    def _spawn(self, name, *arguments):
        if not (program := shutil.which(name, path=os.pathsep.join(_FOLDERS))):
            raise NotInstalled(f"{name} is not installed ({self.fix or f'apt-get install {self.package}'})")
        with open(self.folder / "log", "ab") as log:
            return subprocess.Popen(
                [program, *arguments], cwd=self.folder, stdout=log, stderr=log, **self._user
            )

    def _run(self, *command):
        if self._spawn(*command).wait():
            raise self._failure()

    def _failure(self):
        return RuntimeError(f"{self.package} did not start:\n{(self.folder / 'log').read_text()[-3000:]}")


class SQLServer(Server):
    ping = "SELECT 1"

    @contextmanager
    def database(self):
        """The URL of a new, empty database."""
        name = f"test{next(self._numbers)}"
        self.execute(f"CREATE DATABASE {name}")
        try:
            yield f"{self.scheme}://intake@127.0.0.1:{self.port}/{name}"
        finally:
            self.drop(name)


class PostgreSQL(SQLServer):
    package, scheme, refusal = "postgresql", "postgresql+psycopg", psycopg.OperationalError
    stop_signal = signal.SIGQUIT  # its own crash, which takes the child processes along

    def __init__(self, fsync=False):
        self.fsync = fsync  # without it, commits still outlive the server, though not the machine

    def install(self):
        self._run("initdb", "data", "--username=intake", "--auth=trust", "--no-sync", "-EUTF8", "--locale=C")

    def command(self):
        options = ["-h127.0.0.1", f"-p{self.port}", "--unix_socket_directories=", f"--fsync={self.fsync}"]
        return "postgres", "-Ddata", *options

    def execute(self, sql):
        address = {"host": "127.0.0.1", "port": self.port, "user": "intake", "dbname": "postgres"}
        with psycopg.connect(**address, autocommit=True) as connection:
            connection.execute(sql)

    def drop(self, name):
        self.execute(f"DROP DATABASE {name} WITH (FORCE)")


class MariaDB(SQLServer):
    package, scheme, refusal = "mariadb-server", "mysql+pymysql", pymysql.OperationalError

    def _options(self):
        places = [f"--datadir={self.folder}/data", f"--tmpdir={self.folder}"]
        return "--no-defaults", *places, "--innodb-log-file-size=8M", "--debug-no-sync"

    def install(self):
        self._run("mariadb-install-db", *self._options(), "--skip-test-db", "--skip-name-resolve")

    def command(self):
        address = ["--bind-address=127.0.0.1", f"--port={self.port}", f"--socket={self.folder}/socket"]
        quick = ["--innodb-flush-log-at-trx-commit=2", "--innodb-file-per-table=0"]
        return "mariadbd", *self._options(), *address, *quick, "--skip-grant-tables", "--skip-name-resolve"

    def _connect(self):
        return pymysql.connect(host="127.0.0.1", port=self.port, user="intake", ssl_disabled=True)

    def execute(self, sql):
        with self._connect() as connection, connection.cursor() as cursor:
            cursor.execute(sql)

    def drop(self, name):
        """A transaction that was left open would hold the drop up for good."""
        with self._connect() as connection, connection.cursor() as cursor:
            cursor.execute("SELECT id FROM information_schema.processlist WHERE db = %s", [name])
            for (id,) in cursor.fetchall():
                with suppress(pymysql.MySQLError):  # it has ended meanwhile
                    cursor.execute(f"KILL {id}")
            cursor.execute(f"DROP DATABASE {name}")


class Redis(Server):
    package, ping, refusal = "redis-server", "PING", redis.ConnectionError

    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}"

    def command(self):
        return "redis-server", "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""

    def execute(self, command):
        with redis.Redis.from_url(self.url) as client:
            client.execute_command(command)


class S3(Server):
    """rclone's S3 server, which checks each request's signature. It has one bucket, `uploads`."""

    package, ping, refusal = "rclone", "head_bucket", BotoCoreError
    fix = "install 1.65 or later, as .ci/run does"
    as_nobody = False  # who may not be able to reach the checkout

    @property
    def options(self):
        keys = {"aws_access_key_id": "intake", "aws_secret_access_key": "for-tests"}
        return {"endpoint_url": f"http://127.0.0.1:{self.port}", "region_name": "us-east-1", **keys}

    def install(self):
        (self.folder / "data/uploads").mkdir(parents=True)
        self.client = boto3.Session().client("s3", config=Config(retries={"max_attempts": 0}), **self.options)

    def command(self):
        own = "--config=rclone.conf", "--cache-dir=cache", "--auth-key=intake,for-tests"
        return "rclone", "serve", "s3", "data", f"--addr=127.0.0.1:{self.port}", *own

    def execute(self, operation):
        getattr(self.client, operation)(Bucket="uploads")

    def keys(self, prefix):
        listed = self.client.list_objects_v2(Bucket="uploads").get("Contents", ())
        return {each["Key"].removeprefix(prefix) for each in listed if each["Key"].startswith(prefix)}


class SQLite:
    """No server, but the same interface."""

    def __init__(self, journal="delete"):
        self.journal = journal

    def __enter__(self):
        return self

    def __exit__(self, *error):
        pass

    @contextmanager
    def database(self):
        with tempfile.TemporaryDirectory(prefix="intake-sqlite-", ignore_cleanup_errors=True) as folder:
            with closing(sqlite3.connect(f"{folder}/app.db")) as connection:
                connection.execute(f"PRAGMA journal_mode={self.journal}")
            yield f"sqlite:///{folder}/app.db"


def empty_database(server):
    """For a fixture: yields a URL, and afterwards closes the engines that were connected meanwhile."""
    engines = set()

    def note(connection):
        engines.add(connection.engine)

    with server.database() as url:
        sa.event.listen(sa.Engine, "engine_connect", note)
        yield url
        sa.event.remove(sa.Engine, "engine_connect", note)
        for engine in engines:
            engine.dispose()


DATABASES = {
    "sqlite": SQLite,
    "sqlite-wal": lambda: SQLite("wal"),
    "postgresql": PostgreSQL,
    "mariadb": MariaDB,
}
