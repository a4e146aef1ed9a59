"""Faults that other form bots have shipped, each played through a whole conversation."""

import datetime as dt
from zoneinfo import ZoneInfo

import pytest

from flask_intake import Conversation, slots
from tests.reading.forms import BOOKED, NOW, Base, Booking, Toy, Trip


def talk_to(form, values=None, **options):
    talk = Conversation(form, values=values, **{"now": NOW} | options)
    talk.step()
    return talk


def form_of(**declared):
    return type("Form", (Base,), declared)


def say(talk, *messages):
    return [talk.step(message).to_dict() for message in messages][-1]


def answer(slot, message, **options):
    """The reply to one message, when `slot` is asked for and another question is still to come."""
    return say(talk_to(form_of(answer=slot, email=slots.Email()), **options), message)


# Reading


def test_a_plain_answer_fills_one_slot():
    assert say(talk_to(Trip), "Tromsø")["slots"] == {"origin": "Tromsø"}


def test_a_first_message_is_not_asked_for_again():
    table = form_of(name=slots.Name(), guests=slots.Integer(), date=slots.Date())
    reply = say(talk_to(table), "table for 5, I'm Odile Marsh")
    assert (reply["slots"], reply["missing_slots"]) == ({"name": "Odile Marsh", "guests": 5}, ["date"])


def test_a_name_ends_where_the_next_clause_begins():
    reply = say(talk_to(Booking), "My name is Mina Park and my email is mina@example.com")
    assert reply["slots"] == {"name": "Mina Park", "email": "mina@example.com"}


def test_a_question_is_no_name():
    reply = say(talk_to(Booking), "wait, are you a robot?")
    remark, question = reply["assistant_message"].split("What is", 1)
    assert (reply["slots"], bool(remark), question) == ({}, True, " your name?")


@pytest.mark.parametrize("name", ["siobhán o'neil-ruiz", "李明", "May Day", "<img src=x onerror=alert(1)>"])
def test_names_are_kept_as_typed(name):
    assert say(talk_to(Booking), name)["slots"] == {"name": name}


@pytest.mark.parametrize("message", ["q", "150"])
def test_a_bad_number_is_refused_with_the_range(message):
    reply = answer(slots.Integer(min=20, max=100), message)
    assert reply["slots"] == {}
    assert "between 20 and 100" in reply["assistant_message"]


@pytest.mark.parametrize("slot", [slots.Integer(), slots.Number()])
@pytest.mark.parametrize(("message", "number"), [("1,200", 1200), ("twelve hundred", 1200), ("１２", 12)])
def test_numbers_however_written(slot, message, number):
    assert answer(slot, message)["slots"] == {"answer": number}


@pytest.mark.parametrize("message", ["Mina@Example.COM.", "<mina@example.com>", "mina at example dot com"])
def test_an_email_loses_its_punctuation(message):
    assert say(talk_to(Booking, {"name": "Mina"}), message)["slots"]["email"] == "mina@example.com"


@pytest.mark.parametrize(("message", "value"), [("yes", True), ("n", False), ("yup", True)])
def test_a_yes_to_a_slot_confirms_nothing(message, value):
    reply = say(talk_to(form_of(parking=slots.Boolean())), message)
    assert (reply["slots"], reply["status"]) == ({"parking": value}, "needs_confirmation")


def test_a_doubt_is_neither_yes_nor_no():
    assert answer(slots.Boolean(), "honestly not sure")["slots"] == {}


def test_a_question_picks_no_option():
    assert answer(slots.Choice(["Basic", "Plus", "Pro"]), "can I ask one thing first?")["slots"] == {}


@pytest.mark.parametrize("message", ["the second one", "platnum", "not gold, platinum"])
def test_ways_to_pick_an_option(message):
    assert answer(slots.Choice(["Gold", "Platinum"]), message)["slots"] == {"answer": "Platinum"}


@pytest.mark.parametrize("known", [{}, {"name": "Mina", "email": "mina@example.com"}, BOOKED])
def test_words_that_only_look_like_dates(known):
    assert say(talk_to(Booking, known), "it's the second leak, this may be urgent")["slots"] == known


def test_a_relative_date_is_spelled_out():
    reply = answer(slots.Date(), "next Monday")
    assert reply["slots"] == {"answer": "2027-03-15"}
    assert "15 March 2027" in reply["assistant_message"]


@pytest.mark.parametrize(("locale", "day"), [("en-US", "03-04"), ("en-GB", "04-03")])
def test_date_order_follows_the_locale(locale, day):
    assert answer(slots.Date(), "03/04", locale=locale)["slots"]["answer"].endswith(day)


def test_date_order_is_asked_about_with_no_locale():
    talk = talk_to(form_of(day=slots.Date()))
    reply = say(talk, "03/04")
    assert reply["slots"] == {}
    assert "4 March" in reply["assistant_message"] and "3 April" in reply["assistant_message"]
    assert say(talk, "April")["slots"] == {"day": "2027-04-03"}


def test_a_day_that_does_not_exist():
    reply = answer(slots.Date(), "February 30")
    assert (reply["status"], reply["slots"]) == ("invalid", {})


@pytest.mark.parametrize("zone", ["America/Los_Angeles", "Europe/Oslo"])
def test_a_birth_date_is_the_same_in_every_zone(zone):
    now = dt.datetime(2027, 3, 10, 23, 30, tzinfo=ZoneInfo(zone))
    reply = say(talk_to(form_of(date_of_birth=slots.Date()), now=now), "14 May 1991")
    assert reply["slots"] == {"date_of_birth": "1991-05-14"}


def test_a_range_fills_both_times():
    assert say(talk_to(Booking), "from 6 to 10pm")["slots"] == {"start_time": "18:00", "end_time": "22:00"}


def test_a_bare_hour_is_asked_about():
    talk = talk_to(form_of(time=slots.Time()))
    reply = say(talk, "7")
    assert reply["slots"] == {}
    assert "7 am" in reply["assistant_message"] and "7 pm" in reply["assistant_message"]
    assert say(talk, "pm")["slots"] == {"time": "19:00"}


def test_bounds_or_the_other_time_decide_a_bare_hour():
    assert answer(slots.Time(min="17:00", max="23:00"), "7")["slots"] == {"answer": "19:00"}
    shift = form_of(start_time=slots.Time(), end_time=slots.Time())
    assert say(talk_to(shift), "2pm", "7")["slots"]["end_time"] == "19:00"
    assert say(talk_to(shift, {"end_time": "22:00"}), "7")["slots"]["start_time"] == "19:00"


def test_long_text_is_kept_whole():
    text = "Cancel button gives error 500 since Monday. Help!"
    report = form_of(problem=slots.Text(), since=slots.Date(), count=slots.Integer())
    for before in ([], ["hello"]):
        reply = say(talk_to(report), *before, text)
        assert (reply["slots"], reply["status"]) == ({"problem": text}, "needs_clarification")


# Repair and confirmation


@pytest.mark.parametrize("message", ["Yes.", "sure, go ahead", "👍"])
def test_a_yes_submits(message):
    assert say(talk_to(Booking, BOOKED), message)["executed"]


def test_a_question_after_a_yes_is_not_ignored():
    class WithAnswers(Booking):
        class Meta:
            faq = {"Is there parking?": "Yes, behind the hall."}

    reply = say(talk_to(WithAnswers, BOOKED), "Yes, that's right. Is there parking?")
    assert reply["executed"]
    assert "behind the hall" in reply["assistant_message"]


def test_an_objection_is_asked_about():
    reply = say(talk_to(Booking, BOOKED), "hmm, that's not ok")
    assert not reply["executed"]
    assert "What would you like to change?" in reply["assistant_message"]


def test_a_yes_with_a_change_shows_the_change():
    reply = say(talk_to(Booking, BOOKED), "yes, but make it four")
    assert (reply["status"], reply["slots"]) == ("needs_confirmation", BOOKED | {"guest_count": 4})


def test_a_condition_does_not_submit():
    assert not say(talk_to(Booking, BOOKED), "ok, as long as it's refundable")["executed"]


def test_naming_what_to_change():
    talk = talk_to(Booking, BOOKED)
    assert "email address?" in say(talk, "change the email")["assistant_message"]
    reply = say(talk, "tova@example.org")
    assert (reply["status"], reply["slots"]) == ("needs_confirmation", BOOKED | {"email": "tova@example.org"})


def test_a_correction_leaves_the_question_standing():
    known = {name: value for name, value in BOOKED.items() if name != "location"}
    reply = say(talk_to(Booking, known), "oops, email is tova@example.org")
    assert reply["slots"] == known | {"email": "tova@example.org"}
    assert reply["assistant_message"].endswith("Where is the event?")


def test_undo():
    assert say(talk_to(Booking), "4 guests", "make it 6 guests", "undo")["slots"] == {"guest_count": 4}


def test_skipping_an_optional_slot():
    talk = talk_to(form_of(phone=slots.Phone(required=False, ask=True), name=slots.Name()))
    assert say(talk, "skip", "Mina")["status"] == "needs_confirmation"


def test_skipping_a_required_slot_says_why_not():
    reply = answer(slots.Phone(description="The driver calls on arrival"), "skip")
    assert "The driver calls on arrival" in reply["assistant_message"]


def test_stop_is_no_ticket_number():
    support = form_of(name=slots.Name(), ticket_number=slots.String())
    assert say(talk_to(form_of(ticket_number=slots.String())), "stop")["status"] == "cancelled"
    talk = talk_to(support)
    reply = say(talk, "Mina", "stop")
    assert (reply["slots"], reply["status"]) == ({"name": "Mina"}, "needs_clarification")
    assert say(talk, "yes")["status"] == "cancelled"


def test_asking_for_the_options():
    reply = say(talk_to(Toy, {"name": "Supra"}), "what other categories are there?")
    assert reply["slots"] == {"name": "Supra"}
    assert "plush, puzzle, doll, car, lego or other" in reply["assistant_message"]


def test_asking_for_a_person():
    handed = []

    class Staffed(Booking):
        def handoff(self, values, context):
            handed.append(dict(values))

    assert say(talk_to(Staffed), "Mina Park", "get me a person", "get me a person")["status"] == "handed_off"
    assert handed == [{"name": "Mina Park"}]
    assert "can't bring in a person" in say(talk_to(Booking), "get me a person")["assistant_message"]


def test_a_toy_from_start_to_finish():
    talk = Conversation(Toy, now=NOW)
    assert say(talk, "I want a red race car toy for $12")["missing_slots"] == ["name"]
    assert say(talk, "Supra", "what other categories are there?")["slots"]["category"] == "car"
    reply = say(talk, "make it lego", "yes")
    assert reply["executed"]
    assert reply["slots"] == {"name": "Supra", "category": "lego", "price": 12, "color": "red"}


def test_no_at_the_summary_names_no_slot():
    talk = talk_to(form_of(policy_no=slots.String()), {"policy_no": "A-1042"})
    assert "What would you like to change?" in talk.step("no").short_message
