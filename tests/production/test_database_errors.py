"""An error that no retry can cure must not pass for an outage: the visitor would be told to wait for ever."""

import secrets

import pytest
import sqlalchemy as sa
from flask import current_app

from flask_intake import Intake, slots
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
