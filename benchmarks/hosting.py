"""An app on real gunicorn workers, on a loopback port, and a visitor to talk to it."""

import http.client
import json
import os
import secrets
import socket
import subprocess
import sys
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


class Host:
    """`module` has a `create_app()` that reads its config from the environment."""

    def __init__(self, module, **config):
        self.app = f"{module}:create_app()"
        self.environment = os.environ | {f"FLASK_{key}": json.dumps(value) for key, value in config.items()}
        self.environment["no_proxy"] = "127.0.0.1"

    @contextmanager
    def serving(self, workers, threads, preload=True, gevent=False):
        # The socket listens from the start, so a request simply waits for the first worker.
        with socket.create_server(("127.0.0.1", 0)) as listener, tempfile.NamedTemporaryFile("a") as log:
            self.port, self.log = listener.getsockname()[1], Path(log.name)
            options = [f"--bind=fd://{listener.fileno()}", f"--workers={workers}"]
            options.append("--worker-class=gevent" if gevent else f"--threads={threads}")
            options += ["--graceful-timeout=1", "--no-control-socket"]
            options += ["--preload"] if preload else []
            self.process = subprocess.Popen(
                [sys.executable, "-m", "gunicorn", *options, self.app],
                cwd=ROOT,
                env=self.environment,
                stderr=log,
                pass_fds=[listener.fileno()],
            )
            listener.close()
            try:
                with closing(Visitor(self.port)) as probe:
                    try:
                        probe.connection.request("GET", "/")
                        probe.connection.getresponse().read()
                    except OSError:
                        raise RuntimeError(f"gunicorn did not start:\n{self.log.read_text()}") from None
                yield self
            finally:
                self.process.terminate()
                self.process.wait()

    def flask(self, *arguments):
        command = [sys.executable, "-m", "flask", "--app", self.app, *arguments]
        return subprocess.run(
            command, cwd=ROOT, env=self.environment, capture_output=True, text=True, timeout=120
        )


class Visitor:
    """One browser tab. It sends what the widget sends."""

    def __init__(self, port=None, token=None, thread_id=None):
        self.connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
        self.token, self.thread_id = token or secrets.token_hex(16), thread_id or secrets.token_hex(16)

    def request(self, **body):
        """A step's `json` and `headers`, as a Flask test client takes them."""
        usual = {"thread_id": self.thread_id, "request_id": secrets.token_hex(16)}
        usual |= {"locale": "en-US", "timezone": "America/New_York"}
        headers = {"Content-Type": "application/json", "X-Intake-Token": self.token}
        return {"json": usual | body, "headers": headers}

    def post(self, path, **body):
        """The response, with its body as `.json`."""
        request = self.request(**body)
        self.connection.request("POST", path, json.dumps(request["json"]).encode(), request["headers"])
        response = self.connection.getresponse()
        content = response.read()
        response.json = json.loads(content) if "json" in response.getheader("Content-Type", "") else None
        return response

    def close(self):
        self.connection.close()
