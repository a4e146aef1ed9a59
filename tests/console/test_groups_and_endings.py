"""What staff, exports and webhooks get of repeated groups, sections and endings."""

import json

import pytest

from flask_intake import Stop, signals, slots
from tests.console.office import MINA, Office, words

CARD = "X1234567"


def too_far(self, value, context):
    if value.endswith(".no"):
        raise Stop("We don't cover Norway.", outcome="too_far")


@pytest.fixture
def office(tmp_path):
    person = slots.Object(who=slots.Name(), card=slots.String(sensitive=True), age=slots.Integer())
    guests = slots.List(person, min=0, section="Party")
    office = Office(f"sqlite:///{tmp_path}/app.db", guests=guests, validate_email=too_far)
    yield office
    office.engine.dispose()


def test_a_group_is_shown_found_and_exported_without_its_secret(office):
    office.step("t", values=MINA)
    for message in ("Tom Lee 7", CARD, "no", "yes"):
        office.step("t", message=message, request_id=message)
    assert office.given["after_submit"]["guests"] == [{"who": "Tom Lee", "card": CARD, "age": 7}]
    assert "Party Guests Tom Lee, card ••••, age 7" in words(office.get(office.url("t")))
    assert (office.listed(q="tom"), office.listed(q=CARD)) == (["t"], [])
    exported = json.loads(office.get("export.jsonl"))
    assert exported["values"]["guests"] == [{"who": "Tom Lee", "card": "••••", "age": 7}]
    assert (
        CARD.lower() not in str([office.rows(table) for table in ("threads", "turns", "deliveries")]).lower()
    )


def test_erasing_finds_someone_in_an_unfinished_item(tmp_path):
    guests = slots.List(slots.Object(email=slots.Email(), age=slots.Integer()))
    office = Office(f"sqlite:///{tmp_path}/app.db", {"INTAKE_STORE_TRANSCRIPTS": False}, guests=guests)
    office.step("t", values={"guests": [{"email": "tom@example.com"}]})
    with office.app.app_context():
        assert office.intakes.erase(value="tom@example.com").removed == 1
    office.engine.dispose()


def test_an_ending_is_counted_until_it_is_corrected(office):
    heard = []
    with signals.ended.connected_to(lambda app, outcome, **_: heard.append(outcome)):
        for thread in ("a", "b"):
            assert office.step(thread, values=MINA | {"email": "mina@example.no"})["status"] == "ended"
        office.step("a", message="change my email")
    office.age("a", hours=2)
    assert (heard, set(office.listed(status="ended"))) == (["too_far"] * 2, {"a", "b"})
    assert "too_far 2" in words(office.get("reports"))
    office.submit("b", guests=[])
    assert "too_far 1" in words(office.get("reports"))
    lines = map(json.loads, office.get("export.jsonl").splitlines())
    assert [(each["status"], each["outcome"]) for each in lines] == [
        ("ended", "too_far"),
        ("submitted", None),
    ]
    assert office.calls == ["submit", "after_submit"]
