"""Picking one option, or several."""

import pytest

from flask_intake import slots
from tests.reading.forms import Booking, Quote, after, answer, choice, heard, reading_of, reply_to, value_of

WEEK = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
DAYS = slots.MultiChoice(WEEK)
WEEKDAYS = slots.MultiChoice(WEEK[:5])
GRADES = slots.MultiChoice([f"Grade {number}" for number in range(2, 7)])
OFTEN = choice("Once", "Weekly", "Every two weeks", "Monthly")
PACKAGE = choice("Gold", "Platinum")


@pytest.mark.parametrize(
    ("slot", "text", "expected"),
    [
        (PACKAGE, "platnum", "Platinum"),
        (choice("C", "C++", "C#"), "c++", "C++"),
        (slots.MultiChoice(["a la carte", "Buffet"]), "buffet, à la carte", ["a la carte", "Buffet"]),
    ],
)
def test_the_spelling_of_an_option(slot, text, expected):
    assert value_of(slot, text) == expected


@pytest.mark.parametrize(
    ("name", "slot", "answers"),
    [
        ("answer", PACKAGE, dict.fromkeys(["the second one", "platnum", "not gold, platinum"], "Platinum")),
        ("often", OFTEN, {"every week": "Weekly", "once a month": "Monthly"}),
        ("often", OFTEN, {"bi-weekly": "Every two weeks", "once a fortnight": "Every two weeks"}),
        ("size", choice("Large", "Extra large"), {"xl": "Extra large"}),
        ("topic", choice("Billing", "Shipping"), {"biling": "Billing", "its about shiping": "Shipping"}),
        ("sex", choice("Male", "Female", "Other"), {"f": "Female"}),
        ("grade", choice("A+", "A", "A-", "B+"), {"A-": "A-", "a": "A", "I got an A-": "A-"}),
        ("room", choice("Smoking", "Quiet"), {"non-smoking": None, "smoking": "Smoking"}),
        (
            "services",
            slots.MultiChoice(["Branding", "Web design", "Photography", "Copywriting"]),
            {
                "all of them except photos": ["Branding", "Web design", "Copywriting"],
                "all but the snaps": None,
            },
        ),
    ],
)
def test_ways_to_name_an_option(name, slot, answers):
    assert {message: answer(name, slot, message) for message in answers} == answers


@pytest.mark.parametrize(
    ("name", "slot", "messages"),
    [
        ("answer", choice("Basic", "Plus", "Pro"), ["can I ask one thing first?"]),
        ("package", PACKAGE, ["I hate Gold", "wait a second"]),
        ("often", OFTEN, ["twice a month", "twice weekly"]),
        ("size", choice("Small", "Medium", "Large"), ["extra large"]),
        ("country", choice("Iran", "Ireland", "Italy"), ["Iraq"]),
        ("seating", choice("Indoor", "Outdoor", "Bar"), ["away from the bar"]),
        ("days", slots.MultiChoice(WEEK[:2]), ["any weekday"]),
    ],
)
def test_what_only_resembles_an_option_is_not_stored_unasked(name, slot, messages):
    assert [message for message in messages if after({name: slot}, message)] == []


@pytest.mark.parametrize(
    ("slot", "message"),
    [
        (choice("Front door", "Back door", "Window"), "when i got back the door was open"),
        (choice("Front door", "Back door", "Window"), "we came back to a mess"),
        (choice("Small van", "Large van", "Car"), "its a large sofa so some sort of van"),
    ],
)
def test_an_option_is_not_pieced_together_from_other_phrases(slot, message):
    assert answer("wanted", slot, message) is None


def test_an_option_that_is_not_on_the_list_is_not_stored():
    reading = reading_of(Booking, "silver", "package")
    assert not (reading.values or reading.doubts)


def test_an_email_that_is_mentioned_is_no_way_to_be_reached():
    form = {"order_number": slots.String(), "reply_by": choice("Email", "Phone", "Text")}
    assert after(form, "i lost the email") == {}


@pytest.mark.parametrize("message", ["1 2", "1 and 2", "logo branding"])
def test_two_options_for_one_choice_are_asked_about(message):
    reply = reply_to(choice("Logo", "Branding", "Web"), message)
    assert (reply.slots, reply.short_message) == ({}, "For the answer, do you mean Logo or Branding?")


@pytest.mark.parametrize(
    ("name", "slot", "message", "meant"),
    [
        ("days", WEEKDAYS, "mon-thu", WEEK[:4]),
        ("days", WEEKDAYS, "monday to thursday", WEEK[:4]),
        ("days", WEEKDAYS, "Monday through Thursday please", WEEK[:4]),
        ("wanted", DAYS, "weekends only", WEEK[5:]),
        ("wanted", DAYS, "any weekday", WEEK[:5]),
        ("wanted", DAYS, "weekends and fridays", WEEK[4:]),
        ("wanted", DAYS, "any day but sunday", WEEK[:6]),
        ("wanted", DAYS, "weekdays except wed", ["Monday", "Tuesday", "Thursday", "Friday"]),
        ("wanted", DAYS, "fri-mon", ["Monday", *WEEK[4:]]),
        ("wanted", DAYS, "wednesday onwards", WEEK[2:]),
        ("wanted", GRADES, "grades 2 through 4", ["Grade 2", "Grade 3", "Grade 4"]),
        ("wanted", GRADES, "grade 5 and up", ["Grade 5", "Grade 6"]),
        ("wanted", GRADES, "up to grade 3", ["Grade 2", "Grade 3"]),
        ("symptoms", slots.MultiChoice(["Fever", "Cough", "Rash"]), "fever: no, cough: yes", ["Cough"]),
    ],
)
def test_a_run_or_a_ticked_list_of_options_is_spelled_out_and_checked(name, slot, message, meant):
    assert answer(name, slot, message) is None
    assert answer(name, slot, message, "yes") == meant


def test_a_change_to_one_option_keeps_the_others():
    form = {"days": DAYS, "hours": slots.Integer()}
    assert after(form, "mon and tue", "oh and friday") == {"days": ["Monday", "Tuesday", "Friday"]}
    assert after(form, "mon and tue", "swap monday for wednesday") == {"days": ["Tuesday", "Wednesday"]}


def test_options_that_are_taken_back_with_a_reason_are_left_out():
    extras = heard(Quote, "cleaning and painting, actually no just the cleaning we can paint", "extras")
    assert extras == {"extras": ["Cleaning"]}


@pytest.mark.parametrize("label", ["Unknown", "Not sure"])
@pytest.mark.parametrize("message", ["no idea", "I can't remember"])
def test_not_knowing_picks_its_option_after_a_check(label, message):
    entry = choice("Door", "Window", label)
    assert answer("entry", entry, message) is None
    assert answer("entry", entry, message, "yes") == label


@pytest.mark.parametrize("message", ["he hates baths", "shes scared of the bath"])
def test_an_option_that_is_disliked_is_not_stored_unasked(message):
    assert answer("extras", slots.MultiChoice(["Bath", "Nail trim"]), message) is None


BIKES = slots.Choice(["Road", "Mountain", "Electric"], synonyms={"Electric": ["e-bike"]})


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("its a road bike", "Road"),
        ("an e-bike", "Electric"),
        ("just a normal bike", None),
        ("a kids bike", None),
    ],
)
def test_a_word_of_the_slots_own_name_picks_no_option(message, expected):
    assert answer("bike_type", BIKES, message) == expected
