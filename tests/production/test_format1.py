"""A database that was written in stored format 1 opens, and each of its threads carries on."""

import datetime as dt
import re
import subprocess
import sys
from decimal import Decimal
from pathlib import Path

import pytest
import sqlalchemy as sa
from flask import request

from flask_intake import Intake, Status, slots
from flask_intake.cli import intake as commands
from tests.production.apps import deploy
from tests.production.dumps import migrate, restore

pytestmark = pytest.mark.parametrize("database_url", ["sqlite", "postgresql", "mariadb"], indirect=True)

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

        self.app = deploy(url, Booking, INTAKE_API_KEYS=["key"], **config)
        self.app.blueprints["intake"].identify(lambda: request.headers.get("X-User"))
        self.app.blueprints["intake"].staff(lambda: True)
        self.store = self.app.extensions["intake"]["intake"].store

    def step(self, thread_id, by="key", path="/llm/intakes/booking/step", **body):
        body |= {"thread_id": thread_id, "context": {"tenant_id": 3}}
        return self.app.test_client().post(path, json=body, headers=CALLERS[by]).json


@pytest.fixture
def site(database_url):
    migrate(engine := restore("format1.sql", database_url))
    with engine.connect() as connection:
        statuses = set(connection.scalars(sa.text("SELECT status FROM intake_threads")))
    assert statuses == set(Status) - {Status.ENDED}
    yield (site := Opened(database_url))
    site.store.outbox.close()  # before its database goes


# In a process of its own, since the generated env.py sets up logging anew.
UPGRADE = """
import sys
from flask_migrate import Migrate
from flask_migrate.cli import db as commands
from tests.production.test_format1 import Opened

site = Opened(sys.argv[1])
Migrate(site.app, site.store.db, directory=sys.argv[2])
late = site.step("confirming", confirm=True)
assert late["error"] == "missing_table" and "flask db migrate" in late["message"], late
site.store.outbox.close()  # or it may make an owed delivery once the tables are ready, and so change a row
for command in ("init", "migrate", "upgrade", "migrate", "upgrade"):
    with site.app.app_context():
        result = site.app.test_cli_runner().invoke(commands, [command], catch_exceptions=False)
    assert result.exit_code == 0, result.output
"""


def test_the_two_commands_lose_nothing_when_run_late_or_twice(database_url, tmp_path):
    engine, old = restore("format1.sql", database_url), sa.MetaData()
    old.reflect(engine)

    def contents():
        with engine.connect() as connection:
            return [sorted(map(repr, connection.execute(table.select()))) for table in old.sorted_tables]

    before, folder = contents(), tmp_path / "migrations"
    program = [sys.executable, "-c", UPGRADE, database_url, str(folder)]
    run = subprocess.run(program, cwd=Path(__file__).parents[2], capture_output=True, text=True, timeout=120)
    assert run.returncode == 0, run.stderr
    assert contents() == before and len(list(folder.glob("versions/*.py"))) == 1
    site = Opened(database_url)
    assert site.step("confirming", confirm=True)["executed"]
    site.store.outbox.close()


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
    assert (again["slots"]["email"], again["echo"]) == ("mina@example.com", "mina@example.com")
    newer = site.step("asking", values={"guests": 12}, request_id="third")
    assert site.step("asking", message="x", request_id="second") == again
    assert site.step("asking", message="x", request_id="third") == newer
    said = [line["text"] for line in site.step("asking")["transcript"] if line["role"] == "visitor"]
    assert said == ["Mina Park", "mina@example.com", "Guests: 12"]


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


def test_what_had_failed_is_listed_and_can_be_retried(site):
    client = site.app.test_client()
    site.step("error", message="thanks, bye")
    site.store.outbox.close()
    assert sorted(re.findall(r"/threads/(\d+)", client.get("/llm/console/?status=failed").text)) == ["6", "7"]
    assert "It has been submitted" in client.post("/llm/console/threads/7/retry", follow_redirects=True).text
    assert site.submitted == [SUBMITTED]


def test_every_thread_has_its_page(site):
    pages = {id: site.app.test_client().get(f"/llm/console/threads/{id}") for id in range(1, 17)}
    assert [id for id, page in pages.items() if page.status_code != 200] == [14]  # the tombstone
    assert not any("4821" in re.sub(r"intake-\w+", "", page.text) for page in pages.values())


def test_deliver_finishes_what_was_left(site):
    with site.app.app_context():
        run = site.app.test_cli_runner().invoke(commands, ["deliver"])
    assert run.exit_code == 0, run.output
    assert site.submitted == [SUBMITTED]
    assert site.step("submitting")["execution_result"] == {"id": 1, "tenant": 3}
    assert ("owing", SUBMITTED, {"id": 1, "tenant": 3}) in site.followed_up
    assert not {"executed", "erased"} & {thread_id for thread_id, *_ in site.followed_up}
    with site.app.app_context():
        rows = site.store.threads.execute(site.store.tables.threads.select()).all()
    finished = [row for row in rows if row.status in ("executed", "cancelled", "handed_off")]
    assert len(finished) == 6 and not any("4821" in str(row.state.get("values")) for row in finished)


@pytest.mark.parametrize("by", ["visitor", "deliver"])
def test_a_secret_in_an_open_threads_old_turns_is_masked(site, by):
    threads, turns = site.store.tables.threads, site.store.tables.turns
    with site.app.app_context():
        id = site.store.session.scalar(sa.select(threads.c.id).where(threads.c.name == "confirming"))
        said = {"reply": {"echo": "use 4821 to get in"}}
        site.store.session.execute(turns.update().where(turns.c.thread_id == id).values(said))
        site.store.session.commit()
        if by == "deliver":
            site.app.test_cli_runner().invoke(commands, ["deliver"])
    if by == "visitor":
        site.step("confirming", message="hang on")
    assert site.step("confirming")["transcript"][0]["text"] == "use •••• to get in"
    assert site.step("confirming", confirm=True)["executed"] and site.submitted[-1] == SUBMITTED


def test_staff_can_answer_and_hand_back_an_old_handoff(site):
    client, url = site.app.test_client(), "/llm/console/threads/11"
    assert client.post(f"{url}/reply", data={"text": "Is six all right?"}).status_code == 303
    said = [line["text"] for line in site.step("handed_off")["transcript"]]
    assert "Please ring after five" in said and said[-1] == "Is six all right?"
    assert client.post(f"{url}/hand-back").status_code == 303
    assert site.step("handed_off", values={"code": "4821"})["ready_to_confirm"]
    assert site.step("handed_off", confirm=True)["executed"] and site.submitted == [SUBMITTED]
