"""Skipping, undoing, cancelling, and asking for the options or for a person."""

import pytest

from flask_intake import slots
from flask_intake.reading import Act, Awaiting, Situation, read
from tests.reading.forms import (
    BOOKED,
    Base,
    Booking,
    Claim,
    Toy,
    answer,
    choice,
    context_for,
    heard,
    reply_to,
    say,
    talk_to,
)


@pytest.mark.parametrize(
    ("act", "messages"),
    [
        (
            "SKIP",
            [
                "skip",
                "Skip this one please",
                "n/a",
                "I'd rather not say",
                "I don't have one",
                "no thanks",
                "pass",
            ],
        ),
        ("UNDO", ["undo", "go back", "oops, undo that", "scratch that"]),
        ("RESTART", ["start over", "can we start again?", "reset"]),
        ("CANCEL", ["STOP", "cancel", "never mind", "I want to cancel", "forget it", "quit."]),
        ("HELP", ["help", "what do you mean?", "I don't understand", "what should I type?"]),
        ("REPEAT", ["repeat that", "sorry, what?", "can you say that again", "huh?"]),
        ("REVIEW", ["what do you have so far?", "show my answers", "summary", "where were we"]),
        ("OPTIONS", ["what are the options?", "options", "what can I choose from?"]),
        (
            "HANDOFF",
            [
                "get me a person",
                "human",
                "I want to talk to a real person!",
                "This is useless. Let me speak to someone",
            ],
        ),
        ("UNSURE", ["not sure", "I don't know yet", "idk"]),
        ("CHAT", ["thanks", "hi there"]),
        ("WAIT", ["one moment", "hang on, let me find it", "1 sec"]),
    ],
)
@pytest.mark.parametrize("asked", ["name", "location", "guest_count", "package"])
def test_commands_work_at_any_question(act, messages, asked):
    assert {message: heard(Booking, message, asked) for message in messages} == {
        m: {act: None} for m in messages
    }


@pytest.mark.parametrize(
    ("locale", "message", "act"),
    [
        ("en", "no lo se", "UNSURE"),
        ("en", "un instant", "WAIT"),
        ("es", "y eso para que", "WHY"),
        ("es", "perdon?", "REPEAT"),
        ("es", "no te lo voy a decir", "SKIP"),
        ("fr", "chais pas", "UNSURE"),
        ("fr", "pardon ?", "REPEAT"),
        ("de", "wie bitte?", "REPEAT"),
        ("de", "ka", "UNSURE"),
        ("de", "noch unklar", "UNSURE"),
    ],
)
def test_commands_in_other_languages(locale, message, act):
    assert heard(Booking, message, "name", locale=locale) == {act: None}


def test_a_command_beside_a_value():
    expected = {"SKIP": "package", "email": "a@example.com"}
    assert heard(Booking, "skip the package, my email is a@example.com", "package") == expected


def test_a_form_with_no_slots_still_hears_commands():
    assert read("never mind", Situation({}, context_for())).acts == {Act.CANCEL: None}


def test_an_option_outranks_a_command_of_the_same_name():
    class Account(Base):
        action = slots.Choice(["Renew", "Cancel", "Help"])

    assert heard(Account, "cancel please", "action") == {"action": "Cancel"}


def test_an_option_outranks_a_command_in_its_name():
    assert (
        answer("action", choice("Book appointment", "Cancel appointment"), "cancel") == "Cancel appointment"
    )


def test_skipping_an_optional_slot():
    talk = talk_to({"phone": slots.Phone(required=False, ask=True), "name": slots.Name()})
    assert say(talk, "skip", "Mina").status == "needs_confirmation"


def test_skipping_a_required_slot_says_why_not():
    reply = reply_to(slots.Phone(description="The driver calls on arrival"), "skip")
    assert "The driver calls on arrival" in reply.assistant_message


@pytest.mark.parametrize("message", ["no deadline", "No rush, thanks", "whenever", "don't have one"])
def test_waiving_an_optional_question(message):
    class Job(Base):
        deadline = slots.Date(required=False, ask=True)

    assert heard(Job, message, "deadline") == {"SKIP": None}


@pytest.mark.parametrize(
    "message",
    [
        *("i'd rather not give my phone", "I'll pass", "we'd prefer not to say", "i'd like to skip this"),
        *("ill give it later", "dont have it with me"),
    ],
)
def test_an_optional_question_is_declined_or_put_off_with_or_without_apostrophes(message):
    form = {"phone": slots.Phone(required=False, ask=True), "email": slots.Email()}
    for typed in {message, message.replace("'", "")}:
        reply = talk_to(form).step(typed)
        assert (reply.slots, reply.prompt["slot"]) == ({}, "email")


def test_undo():
    assert say(talk_to(Booking), "4 guests", "make it 6 guests", "undo").slots == {"guest_count": 4}


def test_stop_is_no_ticket_number():
    support = {"name": slots.Name(), "ticket_number": slots.String()}
    assert talk_to({"ticket_number": slots.String()}).step("stop").status == "cancelled"
    talk = talk_to(support)
    reply = say(talk, "Mina", "stop")
    assert (reply.slots, reply.status) == ({"name": "Mina"}, "needs_clarification")
    assert talk.step("yes").status == "cancelled"


@pytest.mark.parametrize(
    ("locale", "message"),
    [
        ("en", "forget it. i dont want to do this"),
        ("en", "this is taking too long, cancel"),
        ("en", "i changed my mind, cancel it"),
        ("en", "ugh i give up"),
        ("en", "stop stop stop"),
        ("es", "no tengo tiempo, déjalo"),
        ("fr", "j'ai changé d'avis, annuler"),
        ("de", "das dauert zu lange, abbrechen"),
    ],
)
def test_giving_up_in_several_words_is_no_answer(locale, message):
    assert heard(Claim, message, "insurer", locale=locale) == {"CANCEL": None}


@pytest.mark.parametrize(
    ("message", "act"),
    [
        *[(message, "AGREE") for message in ("yes", "Yes, cancel it", "yep, thanks", "I'm sure")],
        *[
            (message, "REFUSE")
            for message in ("no", "don't cancel", "ok, carry on", "yes, submit it", "never mind")
        ],
        ("cancel", "CANCEL"),
    ],
)
def test_whether_to_cancel(message, act):
    assert heard(Booking, message, Awaiting.CANCEL, known=BOOKED) == {act: None}


def test_asking_for_the_options():
    reply = talk_to(Toy, {"name": "Supra"}).step("what other categories are there?")
    assert reply.slots == {"name": "Supra"}
    assert "plush, puzzle, doll, car, lego or other" in reply.assistant_message


def test_asking_for_a_person():
    handed = []

    class Staffed(Booking):
        def handoff(self, values, context):
            handed.append(dict(values))

    assert say(talk_to(Staffed), "Mina Park", "get me a person", "get me a person").status == "handed_off"
    assert handed == [{"name": "Mina Park"}]
    assert "can't bring in a person" in talk_to(Booking).step("get me a person").assistant_message


@pytest.mark.parametrize("message", ["can joe just call me", "can i talk to someone"])
def test_a_wish_for_a_person(message):
    staffed = {"name": slots.Name(), "handoff": lambda self, values, context: None}
    assert talk_to(staffed).step(message).status == "handed_off"


@pytest.mark.parametrize("locale", ["es", "fr", "de", "en"])
@pytest.mark.parametrize(
    "message",
    ["quiero hablar con una persona", "je veux parler à quelqu'un", "Ich möchte mit einem Menschen sprechen"],
)
def test_asking_for_a_person_in_any_language(locale, message):
    assert heard(Booking, message, "name", locale=locale) == {"HANDOFF": None}
