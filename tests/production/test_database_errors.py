"""An error that no retry can cure must not pass for an outage: the visitor would be told to wait for ever."""

import secrets

import pytest
import sqlalchemy as sa
from flask import Flask, current_app
from flask_sqlalchemy import SQLAlchemy

from flask_intake import Intake, IntakeBlueprint, slots
from tests.production.apps import deploy

# Drivers raise each of these as OperationalError, as they do a lost connection.
REFUSED = [
    ("sqlite", ["INSERT INTO missing VALUES (1)"]),
    ("postgresql", ["CREATE TABLE notes (text text UNIQUE)", "INSERT INTO notes VALUES (:long)"]),
    ("postgresql", ["SET LOCAL statement_timeout = 1", "SELECT pg_sleep(1)"]),
    ("mariadb", ["SELECT missing FROM intake_threads"]),
    ("mariadb", ["SIGNAL SQLSTATE '45000'"]),
]


@pytest.mark.parametrize(("database_url", "statements"), REFUSED, indirect=["database_url"])
def test_a_refused_statement_leaves_the_form_open_to_change(database_url, statements):
    class Note(Intake):
        text = slots.String()

        def submit(self, values, context):
            for statement in statements if values["text"] == "bad" else ():
                session = current_app.extensions["sqlalchemy"].session
                session.execute(sa.text(statement), {"long": secrets.token_hex(4000)})

    client = deploy(database_url, Note).test_client()

    def step(**body):
        return client.post("/llm/intakes/note/step", json={"thread_id": "t", **body}).json

    step(values={"text": "bad"})
    assert step(confirm=True).get("status") == "error"
    step(values={"text": "good"})
    assert step(confirm=True)["executed"]


class Lead(Intake):
    name = slots.Name()

    def submit(self, values, context):
        return values


def say(app, message):
    return app.test_client().post("/llm/intakes/lead/step", json={"message": message})


@pytest.mark.parametrize("database_url", ["postgresql", "mariadb"], indirect=True)
def test_the_log_names_a_database_that_does_not_exist(database_url, caplog):
    app, db = Flask(__name__), SQLAlchemy()
    app.config["SQLALCHEMY_DATABASE_URI"] = database_url.replace("intake@", "intake:hunter2@") + "_misspelt"
    db.init_app(app)
    intakes = IntakeBlueprint(db)
    intakes.add(Lead)
    app.register_blueprint(intakes, url_prefix="/llm")
    response = say(app, "Mina Park")
    assert response.status_code >= 500 and "_misspelt" not in response.text
    assert "_misspelt" in caplog.text and "hunter2" not in caplog.text


@pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)
@pytest.mark.parametrize(("threshold", "status"), [(0, 500), (None, 200)])
def test_the_log_says_how_to_work_behind_a_pooler(database_url, caplog, threshold, status):
    options = {"connect_args": {"prepare_threshold": threshold}}
    app = deploy(database_url, Lead, SQLALCHEMY_ENGINE_OPTIONS=options)
    say(app, "Mina Park")
    with app.app_context(), app.extensions["sqlalchemy"].engine.begin() as connection:
        # Unseen by the driver, as when a pooler hands it another of the server's connections.
        connection.exec_driver_sql("DO $$ BEGIN EXECUTE 'DEALLOCATE ALL'; END $$")
    assert say(app, "Tova Berg").status_code == status
    assert ("prepare_threshold" in caplog.text) == (status == 500)
