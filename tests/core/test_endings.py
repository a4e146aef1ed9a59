"""`Stop`: a form that ends without a submit, and the ways back."""

import datetime as dt
import json

import pytest

from flask_intake import Conversation, Intake, Proposal, Reading, SetupError, Stop, slots
from flask_intake.testing import Chat, ScriptedAdapter

ADULTS = "We only see adults."


class Patient(Intake):
    born = slots.Date(label="Date of birth")
    local = slots.Boolean(question="Do you live in town?")
    email = slots.Email()
    reason = slots.String()

    def validate_born(self, value, context):
        if value.year > 2009:
            raise Stop(ADULTS, outcome="too_young")

    def validate_local(self, value, context):
        if not value:
            raise Stop("We only cover {town}.", outcome="too_far", town="Ely")

    def validate(self, values, context):
        if values["reason"] == "braces":
            raise Stop("We don't fit braces.", outcome="not_offered")

    def submit(self, values, context):
        if values["reason"] == "implant":
            raise Stop("Our list for implants is full.", outcome="full")


ANSWERS = {"born": "1990-03-04", "local": True, "email": "mina@example.com", "reason": "checkup"}


def ended():
    return Chat(Patient).say("4 March 2015").expect("ended", says=ADULTS)


def test_the_answer_is_kept_and_the_outcome_is_not_shown():
    chat = ended().expect(values={"born": dt.date(2015, 3, 4)})
    assert "too_young" not in json.dumps(chat.reply.to_dict())
    assert chat.state["ending"]["outcome"] == "too_young"


@pytest.mark.parametrize(
    "said",
    [
        ["sorry, I meant 4 March 1995"],
        ["Edit Date of birth", "4 March 1995"],
        ["change my date of birth", "4 march 1995"],
        ["oh ok", "undo", "4 March 1995"],
        ["date of birth: 4 March 1995"],
    ],
)
def test_a_correction_goes_on_with_the_form(said):
    chat = ended().say(*said).expect("needs_clarification", asks="local", values={"born": "1995-03-04"})
    assert "ending" not in chat.state


@pytest.mark.parametrize(
    "said", [["sorry i meant yes", "yes"], ["i made a mistake", "yes"], ["that's wrong", "yes"]]
)
def test_a_yes_or_no_is_corrected_only_on_purpose(said):
    chat = Chat(Patient).fill(born="1990-03-04").say("no", said[0]).expect(values={"local": False})
    chat.say(said[1]).expect(asks="email", values={"local": True})


@pytest.mark.parametrize("said", ["yes", "ok thanks", "that's a shame", "send it", "mina@example.com", "no"])
def test_other_words_change_nothing(said):
    chat = Chat(Patient).fill(born="1990-03-04").say("no").expect("ended", says="We only cover Ely.")
    chat.say(said, said, said).expect("ended", values={"local": False, "email": None, "reason": None})
    assert "catch" not in chat.reply.assistant_message


def test_another_value_that_is_not_given_as_a_correction_is_checked():
    chat = ended().say("my son was born on 4 March 1995").expect(values={"born": "2015-03-04"})
    chat.say("no").expect("ended", values={"born": "2015-03-04"})


def test_each_reason_must_be_put_right():
    chat = Chat(Patient).fill(**ANSWERS | {"born": "2015-03-04", "local": False, "email": "nonsense"})
    chat.expect("ended", says=ADULTS).fill(born="2016-01-01").expect("ended", says=ADULTS)
    chat.fill(born="1990-03-04").expect("ended", says="Ely").fill(local=True).expect(asks="email")


def test_an_ended_form_cannot_be_confirmed():
    chat = Chat(Patient).fill(**ANSWERS).expect("needs_confirmation")
    revision = chat.reply.revision
    chat.fill(local=False).expect("ended")
    for seen in (None, revision, chat.reply.revision):
        assert chat.step(confirm=True, revision=seen).status == "ended"
    assert chat.submitted is None


def test_with_confirmation_off_an_ended_form_is_not_submitted():
    class Quick(Patient):
        class Meta:
            confirm_before_submit = False

    assert Chat(Quick).fill(**ANSWERS | {"local": False}).expect("ended").submitted is None
    assert Chat(Quick).fill(**ANSWERS | {"reason": "braces"}).expect("ended").submitted is None


def test_a_value_that_is_only_likely_ends_nothing():
    guess = Reading(checks={"local": Proposal(False)}, complete=True)
    chat = Chat(Patient, adapter=ScriptedAdapter(guess)).say("we are zorping far afield")
    chat.expect("needs_clarification", values={"local": None}).say("yes").expect("ended")


@pytest.mark.parametrize("reason", ["braces", "implant"])
def test_with_no_slot_to_blame_every_answer_is_offered(reason):
    chat = Chat(Patient).fill(**ANSWERS | {"reason": reason})
    reply = chat.step(confirm=True)
    assert (reply.status, reply.ready_to_confirm) == ("ended", False)
    assert [row["slot"] for row in reply.summary] == list(ANSWERS)
    assert "failure" not in chat.state
    chat.fill(reason="checkup").confirm()


def test_prefill_can_end_it_and_the_ending_is_stored():
    talk = Conversation(Patient, values={"born": "2015-03-04"})
    assert Conversation(Patient, state=talk.state).step().status == "ended"


def test_the_message_holds_no_secret():
    class Account(Intake):
        pin = slots.String(sensitive=True)

        def validate_pin(self, value, context):
            raise Stop(f"{value} is blocked, {{pin}} too.", pin=value)

        def submit(self, values, context): ...

    chat = Chat(Account).say("482913").expect("ended")
    assert "482913" not in json.dumps([chat.reply.to_dict(), chat.state["ending"]])


def test_an_outcome_is_a_short_name():
    with pytest.raises(SetupError, match="outcome"):
        Stop("Sorry.", outcome="x" * 101)
