import datetime as dt

import pytest

from flask_intake import slots
from flask_intake.storage.staff.inbox import Selection
from flask_intake.storage.staff.reports import report
from tests.console.office import MINA, words


def test_the_figures_are_those_of_the_conversations(office):
    office.submit("done")
    office.change("done", model_turns=1, tokens=1200)
    office.step("at summary", values=MINA)
    office.step("at email", values={"name": "Mina Park"})
    for _ in range(2):
        office.step("at email", message="mina@")
    office.step("still typing", values={"name": "Mina Park"})
    office.step("too old", values={"name": "Mina Park"})
    office.step("too old", message="mina@")
    for thread, days in (("at summary", 2), ("at email", 2), ("too old", 40)):
        office.age(thread, days=days)

    page = words(office.get("reports"))
    assert "Started 4 2 abandoned Submitted 1 25% of starts" in page
    assert "14% 1 of 7 turns Tokens 1,200 300 a thread" in page
    assert "Question Threads Name 0 Email 1 Summary 1 " in page
    assert "understood Question Threads Email 1 " in page
    for span in ("13w", "12m"):
        page = words(office.get("reports", range=span))
        assert "Started 5 3 abandoned" in page and "Threads Email 2 " in page


def test_a_value_refused_beside_others_counts_as_asked_again(office):
    office.step("a", values={"name": "Mina Park", "phone": "12"})
    assert "understood Question Threads Phone 1" in words(office.get("reports"))


def test_a_day_is_the_apps_own_also_when_the_clocks_change(make_office):
    office = make_office({"INTAKE_TIMEZONE": "Europe/Oslo"})
    # 29 March 2026 has 23 hours there: from 23:00 UTC on the 28th to 22:00 on the 29th.
    for day, hour in ((28, 22), (28, 23), (29, 21), (29, 22)):
        office.submit(f"{day}-{hour}")
        office.change(f"{day}-{hour}", created_at=dt.datetime(2026, 3, day, hour))
    with office.app.app_context():
        found = report(
            office.store, Selection(intake="lead"), [dt.date(2026, 3, day) for day in (28, 29, 30, 31)]
        )
    assert [(period.started, period.submitted) for period in found.periods] == [(1, 1), (2, 2), (1, 1)]


@pytest.mark.parametrize(
    ("tokens", "top"), [(0, "2 1 0"), (3, "4 2 0"), (9, "10 5 0"), (1250, "1,600 800 0")]
)
def test_a_charts_scale_is_round(office, tokens, top):
    office.submit("a")
    office.change("a", model_turns=1, tokens=tokens)
    assert f"Tokens spent {top} " in words(office.get("reports", range="7d"))


def test_a_value_refused_in_a_sentence_counts_as_asked_again(make_office):
    office = make_office(guests=slots.Integer(max=20))
    reply = office.step("a", message="I'm Mina Park, mina@example.com, and we are 300 guests")
    assert (reply["slots"], list(reply["invalid_slots"])) == (MINA, ["guests"])
    assert "understood Question Threads Guests 1" in words(office.get("reports"))


def test_every_start_is_accounted_for(office):
    office.one_of_each()
    office.intakes.add_tool("toy", schema={"properties": {"size": {"type": "integer"}}}, handler=lambda *_: 1)
    assert office.client.post("/llm/step", json={"message": "hello"}).json["intake"] is None
    page = words(office.get("reports"))
    assert "Started 7 " in page
    assert "Threads Submitted 2 Failed 1 Handed off 1 In progress 1 Abandoned 1 Cancelled 1 " in page
    assert "1 thread began in the shared chat and chose no intake" in page
    office.staff = {"tenant_id": "acme"}
    assert "shared chat" not in office.get("reports")
