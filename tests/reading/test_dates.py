"""Days and runs of days. Today is Wednesday 10 March 2027."""

import datetime as dt
from zoneinfo import ZoneInfo

import pytest

from flask_intake import slots
from tests.reading.forms import (
    BOOKED,
    REFUSED,
    Booking,
    Claim,
    Stay,
    after,
    answer,
    heard,
    reply_to,
    talk_to,
    value_of,
)


@pytest.mark.parametrize(
    ("expected", "texts"),
    [
        (
            "2027-06-20",
            [
                "June 20",
                "20 june",
                "the 20th of June",
                "Jun. 20th, 2027",
                "2027-06-20",
                "2027/6/20",
                "20.06.2027",
            ],
        ),
        (
            "2027-06-20",
            [
                "6/20",
                "20/6/27",
                "20-Jun-2027",
                "june twentieth",
                "Sunday, June 20",
                "20JUN2027",
                "third Sunday in June",
            ],
        ),
        ("2027-03-10", ["today", "tonight", "this Wednesday", "March 10"]),
        ("2027-03-11", ["tomorrow", "tmrw", "Thursday", "thu", "the 11th", "11"]),
        (
            "2027-03-12",
            ["day after tomorrow", "in 2 days", "this Friday", "Friday the 12th", "in a couple of days"],
        ),
        ("2027-03-17", ["Wednesday", "in a week", "a week from today"]),
        ("2027-03-19", ["next Friday", "Friday next week", "next week on Friday", "a week from Friday"]),
        ("2027-03-05", ["last Friday", "5 days ago"]),
        ("2027-03-31", ["end of the month", "the 31st", "thirty-first"]),
        ("2027-04-02", ["the 2nd", "2nd of next month"]),
        ("2028-02-29", ["Feb 29"]),
        ("2027-12-24", ["Christmas Eve"]),
        ("1991-05-14", ["14 May 1991", "May 14 nineteen ninety-one", "14 May '91"]),
        (("2027-06-18", "2027-06-20"), ["Friday, June 20"]),
        (REFUSED, ["February 30", "31/04/2027", "2027-13-01", "June 45"]),
        (None, ["soon", "June", ""]),
    ],
)
def test_dates(expected, texts):
    assert {text: value_of(slots.Date(), text) for text in texts} == dict.fromkeys(texts, expected)


@pytest.mark.parametrize(
    ("message", "day"),
    [
        ("2moro", "2027-03-11"),
        ("next wed like we said", "2027-03-17"),
        ("a week on Friday", "2027-03-19"),
        ("friday week", "2027-03-19"),
        ("Saturday 20", "2027-03-20"),
        ("Good Friday", "2027-03-26"),
        ("the 3rd Friday of next month", "2027-04-16"),
        ("two weeks from April 6", "2027-04-20"),
        ("2027/Aug/14", "2027-08-14"),
        ("the Saturday after Thanksgiving", "2027-11-27"),
        ("I'm busy today", None),
        ("I sat down", None),
        ("two moons after June 20", None),
    ],
)
def test_a_date_is_read_whole_or_not_at_all(message, day):
    assert answer("day", slots.Date(), message) == day


@pytest.mark.parametrize("message", ["before june 1", "apr 1-5", "april 1 or 15", "between april 1 and 3"])
def test_one_of_several_days_is_not_stored_unasked(message):
    assert after({"start_date": slots.Date()}, message) == {}


@pytest.mark.parametrize(
    ("text", "expected"), [("Monday", "2027-03-08"), ("June 20", "2026-06-20"), ("the 15th", "2027-02-15")]
)
def test_a_slot_can_prefer_the_past(text, expected):
    assert value_of(slots.Date(prefer="past"), text) == expected


@pytest.mark.parametrize(
    ("text", "locale", "expected"),
    [
        ("03/04/2028", "en-US", "2028-03-04"),
        ("03/04/2028", "en-GB", "2028-04-03"),
        ("03.04.2028", "de", "2028-04-03"),
        ("03/04/2028", "en", ("2028-03-04", "2028-04-03")),
        ("20. Juni", "de", "2027-06-20"),
        ("20 de junio de 2028", "es", "2028-06-20"),
        ("1er août", "fr", "2027-08-01"),
        ("20 giugno", "it", "2027-06-20"),
    ],
)
def test_dates_by_locale(text, locale, expected):
    assert value_of(slots.Date(), text, locale) == expected


@pytest.mark.parametrize(("locale", "day"), [("en-US", "2028-03-04"), ("en-GB", "2027-04-03")])
def test_date_order_follows_the_locale(locale, day):
    assert reply_to(slots.Date(), "03/04", locale=locale).slots == {"answer": day}


def test_date_order_is_asked_about_with_no_locale():
    talk = talk_to({"day": slots.Date()}, locale=None)
    reply = talk.step("03/04")
    assert reply.slots == {}
    assert reply.assistant_message.endswith("Saturday 3 April 2027 or Saturday 4 March 2028?")
    assert talk.step("April").slots == {"day": "2027-04-03"}


def test_a_relative_date_is_spelled_out():
    reply = reply_to(slots.Date(), "next Monday", locale=None)
    assert reply.slots == {"answer": "2027-03-15"}
    assert "Monday 15 March 2027" in reply.assistant_message


def test_a_day_that_does_not_exist():
    reply = reply_to(slots.Date(), "February 30")
    assert (reply.status, reply.slots) == ("invalid", {})


@pytest.mark.parametrize("known", [{}, {"name": "Mina", "email": "mina@example.com"}, BOOKED])
def test_words_that_only_look_like_dates(known):
    assert talk_to(Booking, known).step("it's the second leak, this may be urgent").slots == known


@pytest.mark.parametrize("zone", ["America/Los_Angeles", "Europe/Oslo"])
def test_a_birth_date_is_the_same_in_every_zone(zone):
    now = dt.datetime(2027, 3, 10, 23, 30, tzinfo=ZoneInfo(zone))
    reply = talk_to({"date_of_birth": slots.Date()}, now=now).step("14 May 1991")
    assert reply.slots == {"date_of_birth": "1991-05-14"}


def test_a_birthday_may_come_before_its_year():
    form = {"born": slots.Date(label="Date of birth")}
    assert talk_to(form).step("june 4").short_message == "For the date of birth, which year is it?"
    assert after(form, "june 4", "1985") == {"born": "1985-06-04"}
    assert after(form, "june 4", "july 5 1985") == {"born": "1985-07-05"}
    assert after(form, "feb 29", "1985") == {}


@pytest.mark.parametrize(
    ("message", "start", "end"),
    [("June 20 - July 3", "2027-06-20", "2027-07-03"), ("March 30 to the 2nd", "2027-03-30", "2027-04-02")],
)
def test_both_ends_of_a_stay(message, start, end):
    stay = {"check_in": slots.Date(), "check_out": slots.Date()}
    assert after(stay, message) == {"check_in": start, "check_out": end}


@pytest.mark.parametrize(
    ("message", "day"), [("3 nights", "2027-03-23"), ("a fortnight later", "2027-04-03")]
)
def test_a_length_of_stay_counts_from_its_start(message, day):
    assert heard(Stay, message, "check_out", known={"check_in": "2027-03-20"}) == {"check_out": day}
    assert heard(Stay, message, "check_in") == {}


@pytest.mark.parametrize(
    ("form", "asked", "message", "expected"),
    [
        (Stay, "check_in", "easter monday", "2027-03-29"),
        (Claim, "incident_date", "between the 3rd and the 5th", ("2027-03-03", "2027-03-05")),
    ],
)
def test_a_date_stays_with_its_question(form, asked, message, expected):
    assert heard(form, message, asked) == {asked: expected}
