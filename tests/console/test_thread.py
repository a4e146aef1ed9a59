import time

from flask_intake import Invalid
from tests.console.office import MINA, on_each_database, on_sqlite, words


def press(office, thread, action, **form):
    response = office.client.post(f"{office.url(thread)}/{action}", data=form, follow_redirects=True)
    assert response.status_code == 200
    return words(response.text)


@on_each_database
def test_a_thread_shows_its_answers_transcript_result_and_trace(office):
    office.step("a", "acme", 7, message="Mina Park")
    office.submit("a", "acme", 7, pin="zebra42")
    page = words(office.get(office.url("a")))
    assert "Name Mina Park Email mina@example.com Pin ••••" in page
    assert "What is your name? Visitor: Mina Park" in page
    assert "Result { &#34;id&#34;: 1 }" in page and "tool submit" in page
    assert "Tenant acme Actor 7" in page and "zebra" not in page


@on_sqlite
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


@on_sqlite
def test_a_thread_with_no_intake_or_no_transcript_can_be_shown(make_office):
    office = make_office({"INTAKE_STORE_TRANSCRIPTS": False})
    office.client.post("/llm/step", json={"thread_id": "a", "message": "hello"})
    assert "No transcript was kept" in office.get(office.url("a"))
    assert office.listed() == [row["thread_id"] for row in office.exported()] == ["a"]


@on_each_database
def test_retrying_a_failed_submit_submits_once(office):
    office.fail("submit", "a")
    assert "Retry submit" in office.get(office.url("a"))
    office.broken.add("submit")
    assert "It failed again" in press(office, "a", "retry")
    office.broken.clear()
    assert "It has been submitted" in press(office, "a", "retry")
    assert "Nothing was done" in press(office, "a", "retry")
    assert office.step("a", confirm=True)["executed"]
    assert office.calls == ["submit", "after_submit"]


@on_sqlite
def test_staff_cannot_submit_what_the_visitor_has_not_confirmed(office):
    office.step("at the summary", values=MINA)
    office.fail("submit", "edited since")
    office.step("edited since", values={"name": "Odile Marsh"})
    office.broken.add("handoff")
    office.step("wanted a person", values=MINA)
    assert office.step("wanted a person", message="get me a person")["status"] == "error"
    for thread in office.names():
        assert "Retry submit" not in office.get(office.url(thread))
        assert "Nothing was done" in press(office, thread, "retry")
    assert office.calls == []


@on_sqlite
def test_a_retry_checks_the_answers_again(make_office):
    def validate_email(self, value, context):
        raise Invalid("That address is blocked.")

    make_office().fail("submit", "a")
    office = make_office(validate_email=validate_email)
    assert "no longer valid" in press(office, "a", "retry")
    assert office.calls == []


@on_each_database
def test_a_failed_delivery_shows_and_can_be_retried(office):
    office.fail("after_submit", "a")
    assert "after_submit Failed: LookupError 1 attempt;" in words(office.get(office.url("a")))
    office.broken.add("after_submit")
    assert "still could not be delivered" in press(office, "a", "deliver")
    office.broken.clear()
    assert "It has been delivered" in press(office, "a", "deliver")
    assert "Nothing was done" in press(office, "a", "deliver")
    assert office.calls == ["submit", "after_submit"] and office.listed(status="failed") == []


@on_sqlite
def test_deleting_never_loses_work_that_staff_were_not_shown(office):
    office.fail("after_submit", "owed")
    assert "has not been delivered: after_submit" in words(office.get(f"{office.url('owed')}/delete"))
    assert "Nothing was done" in press(office, "owed", "delete")
    assert "has been deleted" in press(office, "owed", "delete", drop_undelivered="on")

    office.submit("moved on")
    assert "has changed" in press(office, "moved on", "delete", version=1)
    office.change("moved on", claim="x", lease_until=time.time() + 60)
    assert "being submitted" in press(office, "moved on", "delete")
    assert office.names() == {"moved on"}
