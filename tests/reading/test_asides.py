"""What is said in place of an answer is not stored as one."""

import pytest

from flask_intake import slots
from tests.reading.forms import REFUSED, Booking, Claim, after, heard, reading_of, talk_to


@pytest.mark.parametrize(
    ("asked", "message", "expected"),
    [
        ("name", "I want pasta", {}),
        ("name", "I'm not telling you", {}),
        ("name", "I'm vegetarian", {}),
        ("name", "outdoor seating", {}),
        ("name", "ok", {"CHAT": None}),
        ("name", "Yes Please", {"CHAT": None}),
        ("name", "hold on", {"WAIT": None}),
        ("name", "12345", {}),
        ("name", "mi chiamo Anna Rossi", {}),
        ("name", "Ik heet Luc Martens", {}),
        ("name", "das wäre uns dann doch lieber", {}),
        ("name", "why do you need my name", {"WHY": "name"}),
        ("location", "not sure yet", {"UNSURE": None}),
        ("location", "we haven't decided", {"UNSURE": None}),
        ("location", "I need to ask my wife", {"UNSURE": None}),
        ("location", "where do you recommend?", {"?": True}),
        ("guest_count", "3 hours", {"guest_count": REFUSED}),
        ("guest_count", "that one", {}),
        ("guest_count", "a lot", {}),
        ("event_date", "wait a second", {"WAIT": None}),
        ("event_date", "mid June", {}),
        ("event_date", "sometime in June", {}),
        ("event_date", "not Friday", {}),
        ("start_time", "an hour before 7pm", {}),
        ("package", "not gold", {}),
        ("package", "is Platinum refundable?", {"?": True}),
    ],
)
def test_an_aside_is_not_stored(asked, message, expected):
    assert heard(Booking, message, asked) == expected


@pytest.mark.parametrize(
    ("name", "slot", "messages"),
    [
        ("policy_number", slots.String(), ["hang on let me find it", "dont remember"]),
        ("plate", slots.String(), ["hang on let me find it", "dont remember"]),
        ("breed", slots.String(), ["no clue, she came from a shelter"]),
        ("name", slots.Name(), ["emergency", "I'm diabetic and I'm Type 2", "cuanto cuesta"]),
        (
            "what_happened",
            slots.Text(question="What happened?"),
            ["Bear with me, this is upsetting", "hi is this joe", "don't send it yet", "yes"],
        ),
        ("email", slots.Email(), ["nice weather today", "I checked with my wife yesterday"]),
        ("name", slots.Name(), ["nice weather today", "I checked with my wife yesterday"]),
    ],
)
def test_what_is_no_answer_is_not_stored(name, slot, messages):
    stored = {message: after({name: slot, "date": slots.Date()}, message) for message in messages}
    assert stored == {message: {} for message in messages}


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ("amount", "$2,300 plus $150 for towing"),
        ("amount", "$1200 each for two laptops"),
        ("amount", "5000 dollars minus my $500 deductible"),
        ("injured", "not seriously"),
        ("injured", "nothing serious"),
        ("description", "as i said above"),
        ("insurer", "same as last time"),
    ],
)
def test_part_of_an_answer_is_no_answer(asked, message):
    reading = reading_of(Claim, message, asked)
    assert not reading.values and asked not in reading.answered


def test_a_question_is_no_name():
    reply = talk_to(Booking).step("wait, are you a robot?")
    remark, question = reply.assistant_message.split("What is", 1)
    assert (reply.slots, bool(remark), question) == ({}, True, " your name?")


def test_i_didnt_get_it_is_no_plate():
    reply = talk_to({"plate": slots.String()}).step("I didn't get it")
    assert (reply.slots, reply.prompt["slot"]) == ({}, "plate")


@pytest.mark.parametrize("message", ["im good", "nope thats it"])
def test_having_nothing_to_add_is_no_request(message):
    assert after({"requests": slots.Text(required=False, ask=True)}, message) == {}


def test_an_answer_that_is_not_understood_gets_through_the_second_time():
    talk = talk_to({"name": slots.Name()})
    assert talk.step("why not me").slots == {}
    assert talk.step("why not me").assistant_message == "Is your name why not me?"
    assert talk.step("yes").slots == {"name": "why not me"}
