"""A database that was written in stored format 1 opens, and each of its threads carries on."""

import datetime as dt
import sqlite3
from contextlib import closing
from decimal import Decimal
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from flask import request

from flask_intake import Intake, Status, slots
from flask_intake.cli import intake as commands
from tests.production.apps import deploy

pytestmark = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)

ANSWERS = {
    "name": "Zoë Park",
    "email": "zoe@example.com",
    "day": "2131-06-20",
    "start": "18:00",
    "call": "2131-06-01T09:00:00+00:00",
    "guests": 40,
    "budget": "1200.50",
    "outdoors": True,
    "extras": ["Cake", "Band"],
    "venue": {"city": "Oslo"},
    "code": "4821",
}
SUBMITTED = ANSWERS | {
    "day": dt.date(2131, 6, 20),
    "start": dt.time(18),
    "call": dt.datetime(2131, 6, 1, 9, tzinfo=dt.UTC),
    "budget": Decimal("1200.50"),
    "package": "Gold",
}
CALLERS = {
    "key": {"Authorization": "Bearer key"},
    "visitor": {"X-Intake-Token": "a-token-of-format-one"},
    "user": {"X-User": "7"},
    "stranger": {"X-Intake-Token": "some-other-visitors-token"},
}


class Opened:
    """The app that wrote the dump."""

    def __init__(self, url, **config):
        self.submitted, self.followed_up = submitted, followed_up = [], []

        class Booking(Intake):
            name = slots.Name()
            email = slots.Email()
            day = slots.Date()
            start = slots.Time()
            call = slots.DateTime()
            guests = slots.Integer(min=1)
            budget = slots.Money()
            outdoors = slots.Boolean()
            package = slots.Choice(["Gold", "Silver"], default="Gold")
            extras = slots.MultiChoice(["Cake", "Band"])
            venue = slots.Object({"city": slots.String()})
            code = slots.String(sensitive=True)

            def submit(self, values, context):
                submitted.append(dict(values))
                return {"id": 1, "tenant": context.tenant_id}

            def after_submit(self, values, context):
                followed_up.append((context.thread_id, dict(values), context.result))

            def handoff(self, values, context):
                pass

        self.intake, self.app = Booking, deploy(url, Booking, INTAKE_API_KEYS=["key"], **config)
        self.app.blueprints["intake"].identify(lambda: request.headers.get("X-User"))

    def step(self, thread_id, by="key", path="/llm/intakes/booking/step", **body):
        body |= {"thread_id": thread_id, "context": {"tenant_id": 3}}
        return self.app.test_client().post(path, json=body, headers=CALLERS[by]).json


@pytest.fixture
def site(database_url):
    with closing(sqlite3.connect(database_url.removeprefix("sqlite:///"))) as connection:
        connection.executescript(Path(__file__).with_name("format1.sql").read_text(encoding="utf-8"))
        statuses = {status for (status,) in connection.execute("SELECT status FROM intake_threads")}
    assert statuses == set(Status)
    yield (site := Opened(database_url))
    site.app.extensions["intake"]["intake"].store.outbox.close()  # before its database goes


def test_the_tables_need_no_migration(site):
    with site.app.app_context():
        db = site.app.extensions["sqlalchemy"]
        assert compare_metadata(MigrationContext.configure(db.session.connection()), db.metadata) == []


@pytest.mark.parametrize(
    ("thread_id", "by"), [("confirming", "key"), ("error", "key"), ("visitor", "visitor"), ("user", "user")]
)
def test_a_summary_that_was_shown_is_confirmed_at_once(site, thread_id, by):
    assert site.step(thread_id, "stranger")["error"] == "not_your_thread"
    assert site.step(thread_id, by, confirm=True)["executed"]
    assert site.submitted == [SUBMITTED]


@pytest.mark.parametrize(
    ("thread_id", "body", "differs"),
    [
        ("asking", {"values": ANSWERS | {"name": "Mina Park"}}, {"name": "Mina Park"}),
        ("doubting", {"message": "the first one"}, {"day": dt.date(2131, 3, 4)}),
        ("invalid", {"message": "40"}, {}),
        ("edited", {"message": "undo"}, {}),
    ],
)
def test_an_open_thread_is_finished(site, thread_id, body, differs):
    card = site.step(thread_id, **body)
    assert site.step(thread_id, confirm=True, revision=card["revision"])["executed"]
    assert site.submitted == [SUBMITTED | differs]


@pytest.mark.parametrize("thread_id", ["collecting", "choosing"])
def test_a_thread_with_no_intake_yet_chooses_one(site, thread_id):
    assert site.step(thread_id, path="/llm/step", message="Booking")["intake"] == "booking"


def test_turns_are_read_back_and_not_applied_twice(site):
    again = site.step("asking", message="other@example.com", request_id="second")
    assert again["slots"]["email"] == "mina@example.com"
    said = [line["text"] for line in site.step("asking")["transcript"] if line["role"] == "visitor"]
    assert said == ["Mina Park", "mina@example.com"]


@pytest.mark.parametrize("status", ["executed", "cancelled", "handed_off"])
def test_a_final_thread_stays_so(site, status):
    reply = site.step(status, message="yes")
    assert (reply["status"], reply["slots"]["name"], site.submitted) == (status, "Zoë Park", [])
    assert "4821" not in str(reply)
    assert reply["execution_result"] == ({"id": 1, "tenant": 3} if status == "executed" else None)


def test_an_erased_thread_is_not_submitted_again(site):
    site.step("erased", values=ANSWERS)
    reply = site.step("erased", confirm=True)
    assert (reply["status"], reply["slots"], site.submitted) == ("executed", {}, [])


def test_deliver_finishes_what_was_left(site):
    with site.app.app_context():
        run = site.app.test_cli_runner().invoke(commands, ["deliver"])
    assert run.exit_code == 0, run.output
    assert site.submitted == [SUBMITTED]
    assert site.step("submitting")["execution_result"] == {"id": 1, "tenant": 3}
    assert ("owing", SUBMITTED, {"id": 1, "tenant": 3}) in site.followed_up
    assert not {"executed", "erased"} & {thread_id for thread_id, *_ in site.followed_up}
