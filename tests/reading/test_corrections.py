"""Changing an answer: in the same breath, at a later question, or at the summary."""

import pytest

from flask_intake import slots
from flask_intake.reading import Awaiting
from tests.reading.forms import (
    BOOKED,
    Booking,
    Stay,
    Ticket,
    after,
    answer,
    choice,
    heard,
    reading_of,
    talk_to,
)


@pytest.mark.parametrize(
    ("form", "asked", "message", "value"),
    [
        (Stay, "adults", "3, no wait 4", 4),
        (Stay, "adults", "3 no wait 4", 4),
        (Stay, "check_in", "june 5, sorry july 5", "2027-07-05"),
        (Booking, "event_date", "its for june 18th, no wait thats the friday, the 19th", "2027-06-19"),
        (Booking, "event_date", "june 19th, sorry the 12th", "2027-06-12"),
    ],
)
def test_a_second_thought_replaces_the_first(form, asked, message, value):
    assert heard(form, message, asked) == {asked: value}


@pytest.mark.parametrize(
    "message",
    [
        "march 20 i think, no wait the 21st",
        "march 20 maybe, sorry march 21",
        "march 20 after the match, no wait march 21",
    ],
)
def test_a_hedge_does_not_hide_a_second_thought(message):
    assert answer("day", slots.Date(), message) == "2027-03-21"


def test_a_correction_leaves_the_question_standing():
    known = {name: value for name, value in BOOKED.items() if name != "location"}
    reply = talk_to(Booking, known).step("oops, email is tova@example.org")
    assert reply.slots == known | {"email": "tova@example.org"}
    assert reply.assistant_message.endswith("Where is the event?")


def test_a_bare_correction_goes_to_what_changed_last():
    known = {"adults": 2, "rooms": 1}
    assert heard(Stay, "no, make it 3", "children", known=known, recent=["rooms"]) == {"rooms": 3}
    assert heard(Stay, "3", "children", known=known, recent=["rooms"]) == {"children": 3}
    assert not reading_of(Stay, "make it 3", Awaiting.SUMMARY, known=known | {"children": 0}).values
    assert heard(Booking, "sorry, I meant Tova Marsh", "email", known={"name": "Mina"}, recent=["name"]) == {
        "name": "Tova Marsh"
    }


def test_a_bare_change_just_after_a_time_is_not_taken_for_a_count():
    form = {"guests": slots.Integer(), "time": slots.Time(), "seating": choice("Indoor", "Outdoor")}
    assert after(form, "4", "7pm", "make it 8")["guests"] == 4


@pytest.mark.parametrize(
    ("recent", "message", "expected"),
    [
        ("pin", "sorry, I meant 078-05-9999", {"pin": "078-05-9999"}),
        ("pin", "no, 4412", {"pin": "4412"}),
        ("order_number", "oops, A-77", {"order_number": "A-77"}),
        ("priority", "sorry, I meant whatever", {}),
        ("priority", "sorry, I meant low", {"priority": "Low"}),
    ],
)
def test_a_correction_is_no_answer_to_a_question_that_takes_any_words(recent, message, expected):
    known = {"pin": "1", "order_number": "A-7", "priority": "High"}
    assert heard(Ticket, message, "subject", known=known, recent=[recent]) == expected


def test_a_change_that_awaits_a_yes_outlasts_another_change():
    talk = talk_to({"name": slots.Name(), "email": slots.Email(), "guests": slots.Integer()})
    talk.step("Mina Park")
    assert "Linda Park?" in talk.step("I'm Linda Park").short_message
    assert "Linda Park?" in talk.step("my email is mina@example.com").short_message
    assert talk.step("yes").slots == {"name": "Linda Park", "email": "mina@example.com"}


def test_a_unit_in_reply_to_a_check_converts_the_amount():
    talk = talk_to({"weight": slots.Number(unit="kg")}, {"weight": 90})
    assert "to 210 kg?" in talk.step("my weight is more like 210").short_message
    assert "to 95.25 kg?" in talk.step("no pounds").short_message


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("no, 90", {"guest_count": 90}),
        ("make it 90 guests", {"guest_count": 90}),
        ("change the guests from 80 to 90", {"guest_count": 90}),
        ("90 people, not 80", {"guest_count": 90}),
        ("add 5 more guests", {"guest_count": 85}),
        ("two less guests", {"guest_count": 78}),
        ("my sister cant come so one fewer guest", {"guest_count": 79}),
        ("start half an hour earlier", {"start_time": "17:30"}),
        ("push it back an hour", {}),
        ("yes, but Platinum", {"package": "Platinum"}),
        ("switch from gold to emerald", {"package": "Emerald"}),
        ("can we do the 21st instead?", {"event_date": "2027-06-21"}),
        ("June 20 doesn't work, June 27 please", {"event_date": "2027-06-27"}),
        ("start at 7", {"start_time": "19:00"}),
        ("end time should be 11", {"end_time": "23:00"}),
        ("make it 7 to 11pm", {"start_time": "19:00", "end_time": "23:00"}),
        ("change 6pm to 7pm", {"start_time": "19:00"}),
        ("7pm instead of 6pm", {"start_time": "19:00"}),
        ("my name is Tova Marsh", {"name": "Tova Marsh"}),
        ("change the name to tova marsh", {"name": "tova marsh"}),
        ("it's Mina Parks", {"name": "Mina Parks"}),
        ("no, it's at the Town Hall", {"location": "Town Hall"}),
        ("change the venue to my house", {"location": "my house"}),
        ("the email is wrong, it's tova@example.org", {"email": "tova@example.org"}),
        ("use tova@example.org not mina@example.com", {"email": "tova@example.org"}),
        ("I rang yesterday about this", {}),
        ("no", {"REFUSE": None}),
        ("that's wrong", {"REFUSE": None}),
        ("ok, as long as it's refundable", {"UNSURE": None}),
        ("not June 20", {"CHANGE": "event_date"}),
        ("change the date", {"CHANGE": "event_date"}),
        ("can I edit my email address please?", {"CHANGE": "email"}),
        ("no, the location is wrong", {"CHANGE": "location"}),
        ("wrong number of guests", {"CHANGE": "guest_count"}),
        ("yes, but change the package", {"CHANGE": "package"}),
        ("change the time", {"CHANGE": None}),
        ("I want to change something", {"CHANGE": None}),
        ("remove the package", {"CLEAR": "package"}),
        ("what packages are there?", {"OPTIONS": "package"}),
    ],
)
def test_changes_at_the_summary(message, expected):
    assert heard(Booking, message, Awaiting.SUMMARY, known=BOOKED) == expected


def test_a_yes_with_a_change_shows_the_change():
    reply = talk_to(Booking, BOOKED).step("yes, but make it four")
    assert (reply.status, reply.slots) == ("needs_confirmation", BOOKED | {"guest_count": 4})


@pytest.mark.parametrize("message", ["the library not the town hall", "actually its at the library"])
def test_a_place_at_the_summary(message):
    changed = after(Booking, message, known=BOOKED | {"location": "Town Hall"})
    assert changed == {"location": "library"}


def test_a_weekday_is_in_the_week_of_the_date_that_it_replaces():
    known = BOOKED | {"event_date": "2027-03-17"}
    assert after(Booking, "can we do the saturday instead", known=known) == {"event_date": "2027-03-20"}


def test_news_at_the_summary_is_never_passed_over():
    reply = talk_to(Booking, BOOKED).step("we moved to denver")
    assert reply.short_message == "Change the location from Community Hall to denver?"


@pytest.mark.parametrize("message", ["my name's misspelt", "let's leave it for today"])
def test_a_remark_at_the_summary_changes_nothing(message):
    talk = talk_to(Booking, BOOKED)
    before = talk.step().slots
    assert talk.step(message).slots == before


def test_an_objection_is_asked_about():
    reply = talk_to(Booking, BOOKED).step("hmm, that's not ok")
    assert not reply.executed
    assert "What would you like to change?" in reply.assistant_message


def test_no_at_the_summary_names_no_slot():
    talk = talk_to({"policy_no": slots.String()}, {"policy_no": "A-1042"})
    assert "What would you like to change?" in talk.step("no").short_message


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("email", {"CHANGE": "email"}),
        ("the start time please", {"CHANGE": "start_time"}),
        ("nothing", {"AGREE": None}),
        ("that's all", {"AGREE": None}),
        ("ok", {"AGREE": None}),
        ("90 guests", {"guest_count": 90}),
    ],
)
def test_what_to_change(message, expected):
    assert heard(Booking, message, Awaiting.CHANGE, known=BOOKED) == expected


def test_naming_what_to_change():
    talk = talk_to(Booking, BOOKED)
    assert "email address?" in talk.step("change the email").assistant_message
    reply = talk.step("tova@example.org")
    assert (reply.status, reply.slots) == ("needs_confirmation", BOOKED | {"email": "tova@example.org"})


@pytest.mark.parametrize("message", ["keep it", "ok fine", "never mind", "yes"])
def test_keeping_an_answer_that_is_asked_for_again(message):
    assert heard(Booking, message, "location", known=BOOKED) == {"SKIP": None}
