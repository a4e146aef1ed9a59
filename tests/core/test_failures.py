"""What was confirmed stays whole after a failure, whatever the visitor or staff do next."""

import datetime as dt
import json

import pytest

from flask_intake import Context, Invalid, slots
from flask_intake.dialogue import Phase, State, Step, close_failure
from flask_intake.registry import Registry
from flask_intake.runtime.exchange import Exchange
from flask_intake.runtime.understanding import Listener

from .forms import NOW, form, talk_to

CONFIRMED = {"name": "Mina", "day": "2027-03-11"}
LATER = NOW + dt.timedelta(days=3)


@pytest.fixture
def intake():
    def submit(self, values, context):
        if self.faults:
            raise self.faults.pop()
        self.sent.append(dict(values))

    asked = {"name": slots.Name(), "day": slots.Date(require="future")}
    return form(**asked, submit=submit, handoff=lambda *_: None, faults=[OSError()])


def failed(intake, *then):
    talk = talk_to(intake, values=CONFIRMED)
    assert talk.step(confirm=True).status == "error"
    for step in then:
        talk.step(**step)
    return State.from_dict(json.loads(json.dumps(talk.state)))


def retry(intake, state, now=NOW, **corrections):
    exchange = Exchange(Registry([intake]), Listener(), Step(), Context(now))
    outcome = exchange.retry(state, corrections)
    if not outcome.state.phase.running:
        return outcome.state
    try:
        return exchange.succeeded(exchange.perform()).state
    except Exception as fault:
        return exchange.failed(fault).state


@pytest.mark.parametrize(
    "then", [{"message": "thanks, bye"}, {"message": "start over"}, {"values": {"name": "Jo"}}]
)
def test_a_retry_sends_what_was_confirmed_whatever_was_said_since(intake, then):
    state = retry(intake, failed(intake, then))
    assert (state.phase, state.failure, state.values) == (Phase.SUBMITTED, None, CONFIRMED)
    assert intake.sent == [{"name": "Mina", "day": dt.date(2027, 3, 11)}]


def test_a_lapsed_answer_waits_whole_until_staff_correct_it(intake):
    state = retry(intake, retry(intake, failed(intake), LATER), LATER, day="2020-01-01")
    assert (state.values, state.failure.values) == (CONFIRMED, CONFIRMED)
    assert (state.failure.reason, intake.sent) == ("Day: That is in the past.", [])
    assert retry(intake, state, LATER, day="2027-04-01").values == CONFIRMED | {"day": "2027-04-01"}


def test_a_refusal_with_no_visitor_there_is_a_failure(intake):
    state = failed(intake)
    intake.faults.append(Invalid("That day has gone.", "day"))
    state = retry(intake, state)
    assert (state.values, state.failure.reason, state.can_retry) == (CONFIRMED, "That day has gone.", True)


@pytest.mark.parametrize("said", [["cancel", "Yes"], ["get me a person"]])
def test_a_failure_outlives_another_ending_but_is_not_retried(intake, said):
    state = failed(intake, *({"message": message} for message in said))
    assert (state.phase.final, state.can_retry, state.confirmed().values) == (True, False, CONFIRMED)
    assert close_failure(state).failure is None


def test_once_staff_have_closed_it_the_visitor_cannot_send_it_too(intake):
    talk = talk_to(intake, state=close_failure(failed(intake)).to_dict())
    assert "staff have taken this over" in talk.step(confirm=True).assistant_message
    assert intake.sent == []


def test_with_confirmation_off_a_broken_validator_leaves_something_to_retry():
    divisors = [1, 0]
    intake = form(
        meta={"confirm_before_submit": False}, name=slots.Name(), validate=lambda *_: 1 / divisors.pop()
    )
    talk = talk_to(intake)
    assert talk.step(values={"name": "Mina"}).status == "error"
    assert retry(intake, State.from_dict(talk.state)).phase == Phase.SUBMITTED


def test_a_validator_that_breaks_at_the_confirmation_is_a_failure():
    broken = []
    talk = talk_to(form(name=slots.Name(), validate=lambda *_: broken and 1 / 0), values={"name": "Mina"})
    broken.append(True)
    talk.step(confirm=True)
    assert talk.state["failure"]["values"] == {"name": "Mina"}


@pytest.mark.parametrize(
    ("step", "confirms"),
    [
        ({"confirm": True}, True),
        *(({"message": said}, True) for said in ("yes", "Yes please, thanks", "looks good")),
        *(({"message": said}, False) for said in ("no", "hang on", "yes, Silver", "yes but for 3 people")),
        ({"message": "yes", "revision": 99}, False),
        ({"message": "yes", "values": {"plan": "Silver"}}, False),
    ],
)
def test_a_plain_yes_is_a_failure_while_the_choices_cannot_be_listed(step, confirms):
    plans = [["Gold", "Silver"]]
    intake = form(plan=slots.Choice(lambda: plans[0]))
    talk = talk_to(intake, values={"plan": "Gold"})
    working = plans.pop()
    assert talk.step(**step).status == "error"
    state = State.from_dict(talk.state)
    assert state.can_retry == confirms
    if confirms:
        plans.append(working)
        assert (retry(intake, state).phase, intake.sent) == (Phase.SUBMITTED, [{"plan": "Gold"}])


@pytest.mark.parametrize(
    ("old", "phase", "failure"),
    [
        ({"intake": None, "routed": True}, Phase.CHOOSING, None),
        ({}, Phase.OPENING, None),
        ({"status": "invalid", "awaiting": "answer"}, Phase.ASKING, None),
        ({"status": "error", "awaiting": "summary", "ending": "executed"}, Phase.REVIEWING, "submit"),
        ({"status": "error", "awaiting": "answer", "ending": "handed_off"}, Phase.ASKING, "handoff"),
        ({"status": "submitting", "ending": "executed"}, Phase.SUBMITTING, None),
        ({"status": "submitting", "ending": "handed_off"}, Phase.HANDING_OFF, None),
        ({"status": "executed", "ending": "executed"}, Phase.SUBMITTED, None),
        ({"status": "cancelled", "awaiting": "cancel"}, Phase.CANCELLED, None),
    ],
)
def test_format_1_opens(old, phase, failure):
    state = State.from_dict({"format": 1, "intake": "form", "values": CONFIRMED} | old)
    assert (state.phase, state.failure and state.failure.action, state.values) == (phase, failure, CONFIRMED)
    assert State.from_dict(json.loads(json.dumps(state.to_dict()))) == state


def test_what_a_refusing_validator_wrote_is_rolled_back():
    def validate_name(self, value, context):
        calls.append("wrote")
        raise Invalid("No.")

    calls, intake = [], form(name=slots.Name(), validate_name=validate_name)
    step, rollback = Step(values={"name": "Mina"}), lambda: calls.append("rolled back")
    Exchange(Registry([intake]), Listener(), step, Context(NOW), rollback=rollback).advance(
        State("k", "form")
    )
    assert calls == ["wrote", "rolled back"]
