"""Two dates or times that are a start and an end."""

import pytest

from flask_intake import slots
from tests.reading.forms import after, say, talk_to

PAIRS = [
    ("drop off", "pickup"),
    ("pickup", "drop off"),
    ("delivery", "collection"),
    ("collection", "delivery"),
    ("arrival", "departure"),
    ("departure", "arrival"),
    ("check in", "check out"),
]


def dates(*labels):
    return {f"{label} date".replace(" ", "_"): slots.Date(require="future") for label in labels}


@pytest.mark.parametrize(("first", "last"), PAIRS)
@pytest.mark.parametrize(
    ("message", "days"),
    [
        ("from april 15 to the 18th", [15, 18]),
        ("april 15-18", [15, 18]),
        ("starting from april 15", [15, None]),
        ("until april 18", [None, 18]),
        ("{last} april 18, {first} april 15", [15, 18]),
    ],
)
def test_the_slot_that_is_declared_first_is_the_start(first, last, message, days):
    form = dates(first, last)
    stored = talk_to(form).step(message.format(first=first, last=last)).slots
    assert [stored.get(name) for name in form] == [day and f"2027-04-{day}" for day in days]


@pytest.mark.parametrize(("first", "last"), PAIRS)
def test_both_ends_are_corrected_by_name(first, last):
    form = dates(first, last)
    talk = talk_to(form, dict(zip(form, ["2027-04-18", "2027-04-20"], strict=True)))
    reply = talk.step(f"{first} is the 15th and {last} is the 19th")
    assert list(reply.slots.values()) == ["2027-04-15", "2027-04-19"]


@pytest.mark.parametrize(("first", "last"), PAIRS)
@pytest.mark.parametrize("message", ["a week later", "7 days after that"])
def test_an_end_may_be_counted_from_the_start(first, last, message):
    assert list(after(dates(first, last), "april 15", message).values()) == ["2027-04-15", "2027-04-22"]


def test_names_that_can_only_be_one_end_keep_it_in_any_order():
    stored = talk_to(dates("check out", "check in")).step("from april 15 to the 18th").slots
    assert stored == {"check_in_date": "2027-04-15", "check_out_date": "2027-04-18"}


def test_times_take_their_sides_by_order_too():
    form = {"drop_off_time": slots.Time(), "pick_up_time": slots.Time()}
    assert after(form, "from 8am to 5pm") == {"drop_off_time": "08:00", "pick_up_time": "17:00"}


def test_a_street_and_its_town_are_one_end_of_a_move():
    form = {
        "moving_from": slots.String(question="Where are you moving from?"),
        "moving_to": slots.String(question="Where are you moving to?"),
    }
    talk = talk_to({"name": slots.Name()} | form, {"name": "Mina Park"})
    reply = say(talk, "220 pine ave in seattle", "yes")
    assert reply.slots == {"name": "Mina Park", "moving_from": "220 pine ave in seattle"}


JOB = {"start_date": slots.Date(prefer="past"), "end_date": slots.Date(prefer="past")}


@pytest.mark.parametrize("year", ["2022", "2026"])
def test_the_year_of_an_end_is_asked_for_if_the_start_was_long_ago(year):
    assert after(JOB, "sept 5 2022", "nov 30") == {"start_date": "2022-09-05"}
    assert after(JOB, "sept 5 2022", "nov 30", year)["end_date"] == f"{year}-11-30"


def test_an_end_soon_after_its_start_has_the_same_year():
    assert after(JOB, "sept 5 2022", "sept 19")["end_date"] == "2022-09-19"
