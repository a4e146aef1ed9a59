"""A failed submit or handoff waits under Failed, whole, until it succeeds or staff close it."""

import datetime as dt
import json

import pytest

from flask_intake import Invalid, slots
from tests.console.office import MINA, words


def shown(office, thread="a"):
    return words(office.get(office.url(thread)))


def test_retrying_submits_once(office):
    office.fail("submit", "a", pin="zebra42")
    office.broken.add("submit")
    assert "It failed again" in office.press("a", "retry")
    office.broken.clear()
    assert "It has been submitted" in office.press("a", "retry")
    assert "Nothing was done" in office.press("a", "retry")
    assert office.step("a", confirm=True)["executed"]
    assert office.calls == ["submit", "after_submit"] and office.listed(status="failed") == []
    assert office.given["submit"] == office.given["after_submit"] == MINA | {"pin": "zebra42"}


@pytest.mark.parametrize("message", ["thanks, bye", "change my name to Odile Marsh", "start over", "undo"])
def test_nothing_that_the_visitor_says_next_hides_or_alters_it(office, message):
    office.fail("submit", "a")
    office.step("a", message=message)
    office.age("a", days=400)
    assert "Kept 1 thread: waiting under Failed" in office.run("purge", "--older-than", "1y").stdout
    assert office.listed(status="failed", q="mina park") == ["a"]
    assert "Confirmed answers Name Mina Park Email mina@example.com" in shown(office)
    assert json.loads(office.get("export.jsonl"))["values"] == MINA
    assert "It has been submitted" in office.press("a", "retry")
    assert office.given["submit"] == MINA


def test_staff_see_later_changes_and_act_only_on_the_page_that_they_saw(office):
    office.fail("submit", "a")
    seen = office.rows()[0]["version"]
    office.step("a", values={"name": "Odile Marsh"})
    for action in ("retry", "close"):
        page = office.press("a", action, version=seen)
        assert "Nothing was done" in page and "not confirmed Name Odile Marsh" in page
    assert office.calls == []


@pytest.mark.parametrize("ending", [["cancel", "yes"], ["get me a person"]])
def test_once_the_visitor_has_ended_it_staff_can_only_close_it(office, ending):
    office.fail("submit", "a")
    for message in ending:
        office.step("a", message=message)
    assert office.listed(status="failed") == ["a"]
    assert "Name Mina Park" in shown(office) and "Retry submit" not in shown(office)
    assert "Nothing was done" in office.press("a", "retry")
    assert "It has been closed" in office.press("a", "close")
    assert office.listed(status="failed") == [] and "submit" not in office.calls


def test_closing_ends_the_thread_and_drops_its_secret(office):
    office.fail("submit", "a", pin="zebra42")
    office.staff = {"staff": "ana"}
    page = office.press("a", "close")
    assert "Name Mina Park" in page and "ana ·" in page and "Closed the failure." in page
    assert (office.listed(status="failed"), office.listed(status="closed")) == ([], ["a"])
    assert not office.step("a", confirm=True)["executed"] and office.calls == []
    assert "zebra" not in str(office.rows())


def test_a_failed_handoff_waits_too(office):
    office.broken.add("handoff")
    office.step("a", values=MINA)
    assert office.step("a", message="get me a person")["status"] == "error"
    office.step("a", message="thanks, bye")
    office.broken.clear()
    assert office.listed(status="failed") == ["a"] and "Retry handoff" in shown(office)
    assert "It has been handed off" in office.press("a", "retry")
    assert (office.calls, office.listed(status="handed_off")) == (["handoff"], ["a"])


@pytest.mark.parametrize(("action", "stage"), [("retry", "submitted"), ("close", "closed")])
def test_a_submit_that_was_cut_short_is_listed_and_can_be_settled(office, action, stage):
    office.crash_while_submitting("a")
    assert office.listed(status="failed") == ["a"] and "The submit was cut short" in shown(office)
    assert f"It has been {stage}" in office.press("a", action)
    assert (office.listed(status="failed"), office.listed(status=stage)) == ([], ["a"])


def test_staff_cannot_submit_what_the_visitor_never_confirmed(office):
    office.step("a", values=MINA)
    for action in ("retry", "close"):
        assert "Nothing was done" in office.press("a", action)
    assert office.calls == []


def test_a_retry_leaves_what_the_visitor_was_told(office):
    office.step("a", values=MINA)
    office.broken.add("submit")
    told = office.step("a", confirm=True, request_id="yes")
    transcript, turns = office.step("a")["transcript"], office.rows("turns")
    office.broken.clear()
    office.intakes.identify(lambda: 42)
    page = office.press("a", "retry")
    assert "The submit failed with LookupError." in page and "42 ·" in page and "Retried." in page
    assert office.step("a")["transcript"] == transcript and transcript[-1]["text"] == told["short_message"]
    assert office.step("a", confirm=True, request_id="yes") == told
    assert all(turn in office.rows("turns") for turn in turns)


@pytest.mark.parametrize("by", ["staff", "deliver"])
def test_an_answer_that_has_lapsed_is_kept_for_staff_to_correct(make_office, by):
    earliest = [dt.date(2031, 1, 1)]
    office = make_office(call=slots.Date(min=lambda: earliest[0]))
    if by == "staff":
        office.fail("submit", "a", call="2031-06-20", notes="Knock twice")
    else:
        office.crash_while_submitting("a", call="2031-06-20", notes="Knock twice")
    earliest[0] = dt.date(2031, 7, 1)
    if by == "staff":
        assert "an answer is not valid" in office.press("a", "retry")
    else:
        assert office.run("deliver").exit_code == 1
    assert office.listed(status="failed") == ["a"] and office.exported()[0]["call"] == "2031-06-20"

    office.staff = {"staff": "ana"}
    refused = office.client.post(f"{office.url('a')}/retry", data={"slot.call": "1 May 2031"}).text
    assert 'value="1 May 2031"' in refused and 'aria-invalid="true"' in refused and office.calls == []
    page = office.press(
        "a", "retry", **{"slot.call": "2 July 2031", "slot.pin": "zebra42", "remove.notes": "on"}
    )
    assert office.given["submit"] == MINA | {"call": dt.date(2031, 7, 2), "pin": "zebra42"}
    assert "ana ·" in page and "Changed Notes from Knock twice to no answer." in page
    assert "Changed Call from Friday 20 June 2031 to Wednesday 2 July 2031." in page
    assert "zebra" not in page + str([office.rows(), office.rows("turns")])


@pytest.mark.parametrize("with_revision", [True, False])
def test_the_visitors_yes_does_not_land_on_what_staff_put_back(office, with_revision):
    office.fail("submit", "a")
    card = office.step("a", values={"name": "Odile Marsh"})
    office.broken.add("submit")
    office.press("a", "retry", **{"slot.email": "staff@example.com"})
    office.broken.clear()
    shown = office.step("a", message="yes", revision=card["revision"] if with_revision else None)
    assert not shown["executed"] and "staff@example.com" in shown["assistant_message"]
    assert office.step("a", confirm=True, revision=shown["revision"])["executed"]


def test_a_validator_that_raises_at_the_confirmation_is_a_failure(make_office):
    divisors = [0, 1]
    office = make_office(validate=lambda *_: 1 / divisors.pop())
    office.step("a", values=MINA)
    assert office.step("a", message="yes")["status"] == "error"
    assert office.listed(status="failed") == ["a"] and "failed with ZeroDivisionError" in shown(office)


def test_a_refusal_from_submit_with_nobody_to_ask_is_a_failure(make_office):
    def submit(self, values, context):
        raise Invalid("That address is blocked.", "email")

    make_office().fail("submit", "a")
    office = make_office(submit=submit)
    assert "That address is blocked." in office.press("a", "retry")
    assert office.listed(status="failed") == ["a"] and office.exported()[0]["email"] == MINA["email"]


def test_doctor_reports_what_is_owed(office):
    def doctor():
        return office.app.test_cli_runner().invoke(args=["intake", "doctor"])

    assert "Nothing is overdue" in doctor().output
    office.fail("after_submit", "a")
    office.fail("submit", "b")
    report = doctor()
    assert (
        "will be retried: 1" in report.output and "under Failed: 1" in report.output and not report.exit_code
    )
    office.crash_while_submitting("c")
    with office.engine.begin() as connection:
        connection.execute(office.store.tables.deliveries.update().values(due=1))
    report = doctor()
    assert "overdue: 1" in report.output and "cut short: 1" in report.output and report.exit_code == 1
    office.run("deliver")
    assert doctor().exit_code == 0


def test_a_bad_correction_is_not_blamed_on_the_confirmed_answers(office):
    office.fail("submit", "a")
    refused = office.client.post(f"{office.url('a')}/retry", data={"slot.email": "nowhere"}).text
    assert 'value="nowhere"' in refused and 'aria-invalid="true"' in refused
    assert "code raised LookupError" in shown(office)
    assert "The correction was refused. Email:" in shown(office)
    assert "It has been submitted" in office.press("a", "retry")


def test_closing_does_not_bring_back_the_answers_of_a_visitor_who_cancelled(office):
    office.fail("submit", "a")
    office.step("a", message="cancel")
    office.step("a", message="yes")
    office.press("a", "close")
    assert [(row["status"], row["email"]) for row in office.exported()] == [("cancelled", "")]
