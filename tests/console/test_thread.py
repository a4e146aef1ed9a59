import re
import time

from tests.console.office import words


def test_a_thread_shows_its_answers_transcript_result_and_trace(office):
    office.step("a", "acme", 7, message="Mina Park")
    office.submit("a", "acme", 7, pin="zebra42")
    page = words(office.get(office.url("a")))
    assert "Name Mina Park Email mina@example.com Pin ••••" in page
    assert re.search(r"What is your name\? Visitor: \d+ \w+ \d{4}, [\d:]+ UTC Mina Park", page)
    assert "Result { &#34;id&#34;: 1 }" in page and "tool submit" in page
    assert "Tenant acme Actor 7" in page and "zebra" not in page


def test_a_thread_outlives_its_slots_and_its_intake(make_office):
    before = make_office()
    before.submit("a", pin="zebra42", notes="Old note")
    office = make_office(pin=None, notes=None)
    for intake in ("lead", "retired"):
        office.change("a", intake_id=intake)
        page = words(office.get(office.url("a")))
        assert "Notes Old note" in page and "Pin ••••" in page
        assert office.listed(intake=intake, q="old note") == ["a"]
        assert '"pin": "••••"' in office.exported()[0]["other_values"]


def test_a_thread_with_no_intake_or_no_transcript_can_be_shown(make_office):
    office = make_office({"INTAKE_STORE_TRANSCRIPTS": False})
    office.client.post("/llm/step", json={"thread_id": "a", "message": "hello"})
    assert "No transcript was kept" in office.get(office.url("a"))
    assert office.listed() == [row["thread_id"] for row in office.exported()] == ["a"]


def test_a_failed_delivery_shows_and_can_be_retried(office):
    office.fail("after_submit", "a")
    assert "after_submit Failed: LookupError 1 attempt;" in words(office.get(office.url("a")))
    office.broken.add("after_submit")
    assert "still could not be delivered" in office.press("a", "deliver")
    office.broken.clear()
    assert "It has been delivered" in office.press("a", "deliver")
    assert "Nothing was done" in office.press("a", "deliver")
    assert office.calls == ["submit", "after_submit"] and office.listed(status="failed") == []


def test_deleting_never_loses_work_that_staff_were_not_shown(office):
    office.fail("after_submit", "owed")
    assert "has not been delivered: after_submit" in words(office.get(f"{office.url('owed')}/delete"))
    assert "Nothing was done" in office.press("owed", "delete")
    assert "has been deleted" in office.press("owed", "delete", drop_undelivered="on")

    office.submit("moved on")
    assert "has changed" in office.press("moved on", "delete", version=1)
    office.change("moved on", claim="x", lease_until=time.time() + 60)
    assert "being submitted" in office.press("moved on", "delete")
    assert office.names() == {"moved on"}
