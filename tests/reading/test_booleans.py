"""Replies to a slot that takes a yes or a no."""

import pytest

from flask_intake import slots
from tests.reading.forms import Stay, after, answer, heard, say, talk_to, value_of

CALL = {
    "call_back": slots.Boolean(question="Shall we call you?"),
    "phone": slots.Phone(when=lambda values: values["call_back"]),
    "call_at": slots.DateTime(when=lambda values: values["call_back"]),
}


@pytest.mark.parametrize(
    ("text", "locale", "expected"), [("Yes", None, True), ("false", None, False), ("sí", "es", True)]
)
def test_a_yes_or_a_no(text, locale, expected):
    assert value_of(slots.Boolean(), text, locale) is expected


def test_why_not_is_a_yes():
    assert heard(Stay, "sure why not", "breakfast") == {"breakfast": True}


@pytest.mark.parametrize(("message", "value"), [("yes", True), ("n", False), ("yup", True)])
def test_a_yes_to_a_slot_confirms_nothing(message, value):
    reply = talk_to({"parking": slots.Boolean()}).step(message)
    assert (reply.slots, reply.status) == ({"parking": value}, "needs_confirmation")


@pytest.mark.parametrize(
    ("name", "question", "message", "expected"),
    [
        ("injured", None, "i dont think so", False),
        ("seen", "Did you see it happen?", "didnt see it", False),
        ("call_back", "Shall we call you?", "thats ok, dont bother", False),
        ("call_back", "Shall we call you?", "ok one sec", None),
        ("insured", "Are you insured with us?", "my car wont start", None),
        ("answer", None, "honestly not sure", None),
    ],
)
def test_a_no_is_told_from_no_answer(name, question, message, expected):
    assert answer(name, slots.Boolean(question=question), message) is expected


@pytest.mark.parametrize(
    ("name", "question", "message"),
    [
        ("call_back", "Shall we call you?", "email is fine"),
        ("packing", "Do you need packing?", "we'll pack ourselves"),
    ],
)
def test_an_implied_no_is_checked(name, question, message):
    slot = slots.Boolean(question=question)
    assert answer(name, slot, message) is None
    assert answer(name, slot, message, "yes") is False


def test_a_no_for_oneself_is_no_no_for_everyone():
    injured = slots.Boolean(question="Was anyone injured?")
    assert answer("injured", injured, "not me but my daughter broke her arm") in (None, True)


@pytest.mark.parametrize(
    ("name", "messages"),
    [("smoker", ["ex smoker", "former smoker", "yeah no"]), ("pets", ["no dogs but a cat", "no just a cat"])],
)
def test_a_mixed_answer_is_not_stored_unasked(name, messages):
    assert [message for message in messages if after({name: slots.Boolean()}, message)] == []


def test_a_yes_brings_the_answers_that_follow_from_it():
    assert after(CALL, "yes please call me on 202 555 0143 monday at 10am") == {
        "call_back": True,
        "phone": "+12025550143",
        "call_at": "2027-03-15T10:00:00-04:00",
    }


def test_a_wrong_yes_can_be_taken_back():
    assert after(CALL, "yes", "no dont call me") == {"call_back": False}


def test_one_word_does_not_undo_a_no():
    vaccinated = slots.Boolean(label="Vacunado")
    form = {"vacunado": vaccinated, "peso": slots.Number()}
    assert say(talk_to(form, locale="es"), "no", "vacunas").slots == {"vacunado": False}
