"""Consent is the visitor's own act, and is recorded with what they agreed to."""

import jsonschema
import pytest

from flask_intake import Conversation, Intake, SetupError, slots
from flask_intake.testing import NOW, Chat, ScriptedAdapter

WORDING = "I accept the [terms](/terms)."
RECORD = {"wording": WORDING, "version": "2027-01", "time": NOW}


def signup(version="2027-01"):
    class Signup(Intake):
        name = slots.Name()
        terms = slots.Consent(WORDING, version=version)
        news = slots.Consent("Send me news.", required=False)

        def submit(self, values, context): ...

    return Signup


def at_terms(**options):
    return Chat(signup(), **options).say("Mina Park").expect(asks="terms")


@pytest.mark.parametrize(
    "said", ["yes", "Yes.", "I agree", "i accept the terms", "ok", "Yes, I agree, thanks"]
)
def test_submit_gets_the_wording_the_version_and_the_time(said):
    chat = at_terms().say(said).expect(asks="news").say("no")
    assert chat.confirm().submitted == {"name": "Mina Park", "terms": RECORD}


@pytest.mark.parametrize(
    "said",
    [
        "no",
        "I don't agree",
        "yes but don't share my data",
        "maybe",
        "I guess",
        "yes?",
        "skip",
        "I agree if it's free",
    ],
)
def test_anything_less_than_a_plain_yes_is_not_consent(said):
    at_terms().say(said).expect(asks="terms", values={"terms": None})


def test_it_is_never_inferred_before_it_is_shown():
    chat = Chat(signup()).say("I'm Mina Park and I accept the terms. terms: yes")
    chat.expect(asks="terms", values={"terms": None})


def test_a_yes_to_an_earlier_question_is_not_consent():
    chat = at_terms()
    chat.step("yes", revision=chat.reply.revision - 1)
    chat.expect(asks="terms", values={"terms": None})


@pytest.mark.parametrize("given", [True, RECORD | {"time": NOW.isoformat()}])
def test_no_prefill_or_model_can_give_it(given):
    at_terms(values={"terms": given})
    adapter = ScriptedAdapter({"terms": given})
    at_terms(adapter=adapter).say("fine by me provided that nobody else sees it").expect(
        values={"terms": None}
    )
    assert "terms" not in adapter.calls[0].context.slots


def test_a_client_cannot_write_its_own_record():
    forged = {"wording": "Anything.", "version": "2027-01", "time": "2001-01-01T00:00:00+00:00"}
    at_terms().fill(terms=forged).expect("invalid", values={"terms": None})


def test_it_can_be_withdrawn():
    chat = at_terms().fill(terms=True, news=True).expect("needs_confirmation")
    chat.fill(news=False).expect("needs_confirmation", values={"news": None})
    chat.fill(terms=None).expect(asks="terms", says="can't send this without", values={"terms": None})


def test_a_new_version_is_asked_again():
    talk = Conversation(signup())
    talk.step(values={"name": "Mina Park", "terms": True, "news": False})
    reply = Conversation(signup("2027-02"), state=talk.state).step(confirm=True)
    assert (reply.executed, reply.prompt["slot"]) == (False, "terms")
    assert "wording has changed" in reply.assistant_message


def test_the_schema_takes_the_answer_and_its_record():
    schema = signup().json_schema()
    jsonschema.validate({"name": "Mina", "terms": True, "news": False}, schema)
    jsonschema.validate(at_terms().say("yes").reply.slots, schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"name": "Mina", "terms": False}, schema)


def test_it_can_have_no_default_and_be_in_no_list():
    with pytest.raises(SetupError, match="Remove `default`"):
        slots.Consent(WORDING, default=True)
    with pytest.raises(SetupError, match="can't be in a List"):
        slots.List(slots.Consent(WORDING))


@pytest.mark.parametrize("said", ["i dont agree", "I do not consent", "no thanks"])
def test_a_plain_no_declines(said):
    chat = at_terms().say(said).expect(says="without your agreement").say("yes", said)
    chat.expect("needs_confirmation", values={"news": None})


@pytest.mark.parametrize("said", ["unsubscribe me", "i take back my consent", "stop the news"])
def test_second_thoughts_get_the_question_again(said):
    chat = at_terms().say("yes", "yes", said).expect(asks="news").say("no")
    assert chat.confirm().submitted == {"name": "Mina Park", "terms": RECORD}


def test_a_wish_for_one_that_was_declined_is_not_yet_consent():
    chat = at_terms().say("yes", "no", "actually send me the news").expect(asks="news", values={"news": None})
    assert "news" in chat.say("yes").confirm().submitted
