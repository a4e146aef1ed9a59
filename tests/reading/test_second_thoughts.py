"""Sums, slips and half answers, in which the value that stands in the message is not the one meant."""

import pytest

from flask_intake import slots
from flask_intake.reading import Awaiting
from tests.reading.forms import BOOKED, Base, Booking, Quote, Stay, heard, reading_of


class Claim(Base):
    """File an insurance claim."""

    incident_date = slots.Date(require="past")
    description = slots.Text(question="What happened?")
    amount = slots.Money(question="How much are you claiming?")
    injured = slots.Boolean(question="Was anyone injured?")
    pain = slots.Integer(min=0, max=10)
    insurer = slots.String()
    phone = slots.Phone()
    visit = slots.Date(require="future")
    pin = slots.String(sensitive=True)


@pytest.mark.parametrize(
    ("message", "change"),
    [
        ("two less guests", {"guest_count": 78}),
        ("my sister cant come so one fewer guest", {"guest_count": 79}),
        ("start half an hour earlier", {"start_time": "17:30"}),
        ("push it back an hour", {}),
    ],
)
def test_a_difference_is_not_the_new_value(message, change):
    assert heard(Booking, message, Awaiting.SUMMARY, known=BOOKED) == change


@pytest.mark.parametrize(
    ("form", "asked", "message", "value"),
    [
        (Stay, "adults", "3, no wait 4", 4),
        (Stay, "adults", "3 no wait 4", 4),
        (Stay, "adults", "me and the missus", 2),
        (Stay, "children", "nope", 0),
        (Stay, "breakfast", "sure why not", True),
        (Stay, "check_in", "june 5, sorry july 5", "2027-07-05"),
        (Stay, "check_in", "easter monday", "2027-03-29"),
        (Claim, "incident_date", "between the 3rd and the 5th", ("2027-03-03", "2027-03-05")),
        (Claim, "pain", "8/10", 8),
    ],
)
def test_an_answer_stays_with_its_question(form, asked, message, value):
    assert heard(form, message, asked) == {asked: value}


@pytest.mark.parametrize(
    ("message", "day"), [("3 nights", "2027-03-23"), ("a fortnight later", "2027-04-03")]
)
def test_a_length_of_stay_counts_from_its_start(message, day):
    assert heard(Stay, message, "check_out", known={"check_in": "2027-03-20"}) == {"check_out": day}
    assert heard(Stay, message, "check_in") == {}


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


@pytest.mark.parametrize(
    "story",
    [
        "no hot water since monday",
        "it was stolen and my old number was 415 555 0188",
        "bike taken from shed. paid $1200 for it in 2024",
        "a van hit me, his number is 415 555 0188 he says",
    ],
)
def test_what_a_story_only_mentions_is_not_taken(story):
    assert reading_of(Claim, story, "description").values.keys() == {"description"}


def test_another_slots_label_is_not_taken_for_a_secret():
    assert heard(Claim, "pain: 4", "pin") == {"pain": 4}
    assert heard(Claim, "x: 4", "pin") == {"pin": "x: 4"}


@pytest.mark.parametrize(
    ("message", "day"),
    [
        ("its for june 18th, no wait thats the friday, the 19th", "2027-06-19"),
        ("june 19th, sorry the 12th", "2027-06-12"),
    ],
)
def test_a_corrected_day_keeps_its_month(message, day):
    assert heard(Booking, message, "event_date") == {"event_date": day}


def test_options_that_are_taken_back_with_a_reason_are_left_out():
    extras = heard(Quote, "cleaning and painting, actually no just the cleaning we can paint", "extras")
    assert extras == {"extras": ["Cleaning"]}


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


@pytest.mark.parametrize("message", ["i changed my mind, cancel it", "i was charged twice, cancel it"])
def test_a_story_may_ask_for_something_else_to_be_cancelled(message):
    assert heard(Claim, message, "description") == {"description": message}
