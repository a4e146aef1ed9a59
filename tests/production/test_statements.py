"""What each kind of step sends to the database. A statement more is a round trip more, for everyone."""

import re

import pytest
import sqlalchemy as sa

from benchmarks.booking import INTAKE, create_app, db
from benchmarks.hosting import Visitor

READ = ["SELECT intake_threads"]
TURN = [*READ, "UPDATE intake_threads", "INSERT intake_turns", "COMMIT"]
ANSWERS = {"event_date": "2031-06-20", "start_time": "18:00", "end_time": "22:00", "location": "Pier 4"}


@pytest.fixture
def statements_of(database_url):
    app, visitor, sent = create_app(SQLALCHEMY_DATABASE_URI=database_url), Visitor(), []

    def note(connection, cursor, statement, *details):
        table = re.search(r"(?:FROM|INTO|UPDATE) \W?(\w+)", statement)[1]
        sent.append(f"{statement.split()[0]} {table}")

    with app.app_context():
        sa.event.listen(db.engine, "before_cursor_execute", note)
        sa.event.listen(db.engine, "commit", lambda connection: sent.append("COMMIT"))

    def statements_of(**body):
        sent.clear()
        assert app.test_client().post(INTAKE, **visitor.request(**body)).status_code == 200
        return sent

    return statements_of


def test_each_step_sends_these_statements_and_no_more(statements_of):
    assert statements_of() == READ * 2  # the second is whether a key or a user has the name
    assert statements_of(message="Mina Park") == [*READ * 2, "INSERT intake_threads", *TURN[2:]]
    assert statements_of(message="mina@example.com", request_id="again") == TURN
    assert statements_of(message="mina@example.com", request_id="again") == [*READ, "SELECT intake_turns"]
    assert statements_of(values=ANSWERS) == TURN
    assert statements_of() == [*READ, "SELECT intake_turns"]
    submit = ["INSERT lead", "UPDATE intake_threads", "INSERT intake_turns", "COMMIT"]
    assert statements_of(confirm=True) == TURN + submit
    assert statements_of(confirm=True) == READ
