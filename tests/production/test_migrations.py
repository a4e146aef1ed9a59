"""The stock Flask-Migrate commands create the tables, and then find nothing more to do."""

import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
import sqlalchemy as sa

from flask_intake import Intake, slots
from tests.production.apps import deploy

CONVENTION = {
    "ix": "ix_%(column_0_label)s",
    "uq": "uq_%(table_name)s_%(column_0_name)s",
    "ck": "ck_%(table_name)s_%(constraint_name)s",
    "fk": "fk_%(table_name)s_%(column_0_name)s_%(referred_table_name)s",
    "pk": "pk_%(table_name)s",
}

# Run in a process of its own, since the generated env.py sets up logging anew.
PROGRAM = """
from flask import Flask
from flask_migrate import Migrate
from flask_sqlalchemy import SQLAlchemy
from sqlalchemy import MetaData
from flask_intake import Intake, IntakeBlueprint, slots
from flask_migrate.cli import db as commands

app = Flask("shop")
app.config["SQLALCHEMY_DATABASE_URI"] = {url!r}
db = SQLAlchemy(app, metadata=MetaData(**{metadata!r}))
Migrate(app, db, **{options!r})
intakes = IntakeBlueprint(db)

@intakes.add
class Note(Intake):
    text = slots.Text()

    def submit(self, values, context):
        return values["text"]

    def after_submit(self, values, context):
        pass

app.register_blueprint(intakes)
client = app.test_client()

def flask_db(command):
    with app.app_context():
        result = app.test_cli_runner().invoke(commands, [command], catch_exceptions=False)
    assert result.exit_code == 0, result.output

def step(**body):
    return client.post("/intakes/note/step", json={{"thread_id": "t", **body}}).json

assert "flask db migrate" in step()["message"]
for command in ("init", "migrate", "upgrade", "migrate"):
    flask_db(command)
step(values={{"text": "Zoë 🎉"}})
assert step(confirm=True)["executed"]
assert step()["execution_result"] == "Zoë 🎉"
"""


def migrate(folder, url, metadata, **options):
    program = PROGRAM.format(url=url, metadata=metadata, options=options)
    run = subprocess.run(
        [sys.executable, "-c", program], cwd=folder, capture_output=True, text=True, timeout=120
    )
    assert run.returncode == 0, run.stderr
    assert "Warning" not in run.stderr
    scripts = [script.read_text() for script in folder.glob("migrations/versions/*.py")]
    assert len(scripts) == 1, "\n".join(scripts)
    assert "flask_intake" not in scripts[0]  # it has to run whatever becomes of this package


@pytest.mark.parametrize("database_url", ["sqlite", "postgresql", "mariadb"], indirect=True)
@pytest.mark.parametrize("convention", [None, CONVENTION], ids=["plain", "naming convention"])
def test_one_migration_makes_the_tables(database_url, tmp_path, convention):
    migrate(tmp_path, database_url, {"naming_convention": convention})


@pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)
def test_the_tables_go_in_the_apps_schema(database_url, tmp_path):
    engine = sa.create_engine(database_url)
    with engine.begin() as connection:
        connection.execute(sa.schema.CreateSchema("shop"))
    migrate(tmp_path, database_url, {"schema": "shop"}, include_schemas=True)
    assert sa.inspect(engine).get_table_names() == ["alembic_version"]
    assert "intake_threads" in sa.inspect(engine).get_table_names("shop")


@pytest.mark.parametrize("database_url", ["mariadb"], indirect=True)
def test_a_migration_and_a_delivery_do_not_wait_for_each_other(database_url):
    """MariaDB locks a table, then those that refer to it, and finds no deadlock between the two."""
    delivered, migrations, engine = [], [], sa.create_engine(database_url)

    class Note(Intake):
        text = slots.Text()

        def submit(self, values, context):
            pass

        def after_submit(self, values, context):
            delivered.append(values["text"])

    def add_column():
        with engine.connect() as connection:
            connection.exec_driver_sql("SET innodb_lock_wait_timeout = 3")
            connection.exec_driver_sql("ALTER TABLE intake_threads ADD COLUMN later INTEGER")

    def is_held_up():
        with engine.connect() as connection:
            status = connection.exec_driver_sql("SHOW ENGINE INNODB STATUS").one().Status
        return "LOCK WAIT" in status

    def migrate_after_the_claim(connection, cursor, statement, *_):
        if statement.startswith("UPDATE intake_deliveries") and not migrations:
            migrations.append(pool.submit(add_column))
            while not (migrations[0].done() or is_held_up()):
                time.sleep(0.01)

    app = deploy(database_url, Note)
    store, client = app.extensions["intake"]["intake"].store, app.test_client()
    with app.app_context():
        sa.event.listen(store.db.engine, "after_cursor_execute", migrate_after_the_claim)
    with ThreadPoolExecutor() as pool:
        for body in ({"values": {"text": "Ring me"}}, {"confirm": True}):
            client.post("/llm/intakes/note/step", json={"thread_id": "t", **body})
        store.outbox.close()
    assert [migration.exception() for migration in migrations] == [None]
    assert delivered == ["Ring me"]
