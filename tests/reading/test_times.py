"""Times of day, and moments that have a day too. It is 9 am on Wednesday 10 March 2027."""

import datetime as dt

import pytest

from flask_intake import slots
from tests.reading.forms import (
    NEW_YORK,
    REFUSED,
    Booking,
    Quote,
    after,
    answer,
    heard,
    reply_to,
    say,
    talk_to,
    value_of,
)


@pytest.mark.parametrize(
    ("expected", "texts"),
    [
        (
            "18:00",
            [
                "6pm",
                "6 P.M.",
                "18:00",
                "18",
                "six in the evening",
                "1800",
                "18h",
                "6p",
                "6 o'clock tonight",
                "18:00:00",
            ],
        ),
        (
            "18:30",
            [
                "6:30pm",
                "6.30 pm",
                "630pm",
                "half past six pm",
                "six thirty pm",
                "18h30",
                "half 6 in the evening",
            ],
        ),
        ("17:45", ["quarter to 6 pm", "15 minutes to six in the evening"]),
        ("10:30", ["10:30", "10:30am"]),
        ("12:00", ["noon", "12pm", "12", "midday"]),
        ("00:00", ["midnight", "12am", "24:00"]),
        ("01:00", ["1 at night", "01:00"]),
        (("07:30", "19:30"), ["7:30", "half past seven"]),
        (REFUSED, ["25:00", "7:75pm"]),
        (None, ["evening", "late"]),
    ],
)
def test_times(expected, texts):
    assert {text: value_of(slots.Time(), text) for text in texts} == dict.fromkeys(texts, expected)


@pytest.mark.parametrize(
    ("slot", "text", "locale", "expected"),
    [
        (slots.Time(), "18 Uhr", "de", "18:00"),
        (slots.DateTime(), "2026-06-20T18:00", None, "2026-06-20T18:00:00+00:00"),
        (slots.DateTime(), "2026-06-20T18:00+02:00", None, "2026-06-20T16:00:00+00:00"),
    ],
)
def test_other_notations(slot, text, locale, expected):
    assert value_of(slot, text, locale) == expected


@pytest.mark.parametrize(
    ("message", "time"),
    [
        ("four oh five pm", "16:05"),
        ("0 45 pm", None),
        ("its a civic. 2019. blue", None),
        ("2-3pm", None),
        ("10 to 8 pm", None),
        ("8pm at the latest", None),
    ],
)
def test_a_time_is_read_whole_or_not_at_all(message, time):
    assert after({"time": slots.Time()}, message) == ({"time": time} if time else {})


def test_a_bare_hour_is_asked_about():
    talk = talk_to({"time": slots.Time()})
    reply = talk.step("7")
    assert (reply.slots, reply.assistant_message) == ({}, "For the time, do you mean 7 am or 7 pm?")
    assert talk.step("pm").slots == {"time": "19:00"}


def test_bounds_or_the_other_time_decide_a_bare_hour():
    assert reply_to(slots.Time(min="17:00", max="23:00"), "7").slots == {"answer": "19:00"}
    shift = {"start_time": slots.Time(), "end_time": slots.Time()}
    assert say(talk_to(shift), "2pm", "7").slots == {"start_time": "14:00", "end_time": "19:00"}
    assert after(shift, "7", known={"end_time": "22:00"}) == {"start_time": "19:00"}


def test_a_range_fills_both_times():
    assert talk_to(Booking).step("from 6 to 10pm").slots == {"start_time": "18:00", "end_time": "22:00"}


@pytest.mark.parametrize(
    ("messages", "expected"),
    [
        (["doors at 6pm, starts at 7pm"], {"start_time": "19:00"}),
        (["at 7pm til late"], {"start_time": "19:00"}),
        (["7pm", "3 hours later"], {"start_time": "19:00", "end_time": "22:00"}),
    ],
)
def test_a_start_and_an_end(messages, expected):
    assert after({"start_time": slots.Time(), "end_time": slots.Time()}, *messages) == expected


@pytest.mark.parametrize(
    ("slot", "message", "moment"),
    [
        (slots.DateTime(require="future"), "tonight at midnight", "2027-03-11T00:00:00-05:00"),
        (slots.DateTime(), "Friday at 3pm PST", "2027-03-12T18:00:00-05:00"),
        (slots.DateTime(), "2027-04-02T15:00:00Z", "2027-04-02T11:00:00-04:00"),
        (slots.DateTime(), "in an hour and a half", "2027-03-10T10:30:00-05:00"),
        (slots.DateTime(), "Friday at 3pm IST", None),
        (slots.DateTime(), "Friday at 3pm Lisbon time", None),
    ],
)
def test_a_moment_is_read_in_the_visitors_zone_or_not_at_all(slot, message, moment):
    assert answer("call_at", slot, message) == moment


def test_two_halves_make_a_moment():
    halves = {"visit": dt.date(2027, 6, 19)}
    assert heard(Quote, "3pm", "visit", halves=halves) == {"visit": "2027-06-19T15:00:00+00:00"}


def test_the_night_that_the_clocks_go_back():
    now, slot = dt.datetime(2027, 11, 7, 1, 45, tzinfo=NEW_YORK), slots.DateTime(require="future")
    assert answer("call_at", slot, "in 30 minutes", now=now) == "2027-11-07T01:15:00-05:00"
    reply = talk_to({"call_at": slot}).step("7 November at 01:30")
    assert reply.slots == {}
    assert reply.assistant_message.endswith("1:30 am EDT or Sunday, November 7, 2027 at 1:30 am EST?")
