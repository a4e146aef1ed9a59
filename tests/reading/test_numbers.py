"""Counts, measures, years and sums of money."""

import pytest

from flask_intake import slots
from tests.reading.forms import REFUSED, Claim, Stay, after, answer, heard, reply_to, value_of


@pytest.mark.parametrize(
    ("slot", "text", "locale", "expected"),
    [
        (slots.Number(), "1,200", None, 1200),
        (slots.Number(), "1.200", None, (1.2, 1200)),
        (slots.Integer(), "1.200", None, 1200),
        (slots.Number(), "1.200", "en-US", 1.2),
        (slots.Number(), "1.200", "de", 1200),
        (slots.Number(), "1,200", "de", 1.2),
        (slots.Number(), "1.234,5", None, 1234.5),
        (slots.Number(), "1\u202f234,5", "fr", 1234.5),
        (slots.Number(), "1'234.5", "de-CH", 1234.5),
        (slots.Number(), "12,34,567", "en-IN", 1234567),
        (slots.Number(), "0.125", None, 0.125),
        (slots.Number(), ".5", None, 0.5),
        (slots.Number(), "1.5 million", None, 1500000),
        (slots.Number(), "1.2.3", None, None),
        (slots.Integer(), "٤٢", None, 42),
        (slots.Integer(), "fünf", "de", 5),
        (slots.Money(currency="EUR"), "12,50 €", "de", 12.5),
        (slots.Money(currency="CAD"), "$12", None, 12),
        (slots.Money(currency="CAD"), "US$12", None, REFUSED),
        (slots.Cents(), "$12", None, 1200),
    ],
)
def test_numbers_by_locale(slot, text, locale, expected):
    assert value_of(slot, text, locale) == expected


@pytest.mark.parametrize("slot", [slots.Integer(), slots.Number()])
@pytest.mark.parametrize(("message", "number"), [("1,200", 1200), ("twelve hundred", 1200), ("１２", 12)])
def test_numbers_however_written(slot, message, number):
    assert reply_to(slot, message, locale=None).slots == {"answer": number}


@pytest.mark.parametrize(
    ("name", "slot", "answers"),
    [
        ("budget", slots.Money(), {"$1.5M": 1_500_000, "half a million": 500_000, "12 dollars 50": 12.5}),
        ("budget", slots.Money(), {"USD250.50": 250.5, "75¢": 0.75, "A$300": None, "500 zł": None}),
        ("budget", slots.Money(), {"about 2.3 mil": 2_300_000, "a grand": 1000, "$20 and 43c": 20.43}),
        (
            "size",
            slots.Number(),
            {"4 1/2": 4.5, "point five": 0.5, "ninty five": 95, "2¾": 2.75, "3/4": 0.75},
        ),
        (
            "guests",
            slots.Integer(),
            {"2 adults, 3 kids": 5, "4 plus me": 5, "1 sec": None, "no thanks": None},
        ),
        ("weight_kg", slots.Number(), {"150 lbs": None, "68 kilos": 68, "11 stone 4": None}),
        ("age", slots.Integer(), {"born in 1990": None, "18 months": None, "36 years old": 36}),
        ("nights", slots.Integer(), {"just the one, thanks": 1}),
        ("monthly_income", slots.Money(), {"4000 a month": 4000}),
        ("pain", slots.Integer(max=10), {"8 out of 10": 8}),
    ],
)
def test_a_number_is_read_whole_or_not_at_all(name, slot, answers):
    assert {message: answer(name, slot, message) for message in answers} == answers


@pytest.mark.parametrize(
    ("name", "slot", "messages"),
    [
        ("monthly_income", slots.Money(), ["60k a year", "1000 a week", "2000 every two weeks"]),
        ("annual_salary", slots.Money(), ["$25/hr", "5000 a month", "hourly 25"]),
        ("years_of_experience", slots.Integer(), ["less than 1", "since 2015", "2 in retail and 3 in sales"]),
        ("years_of_experience", slots.Integer(), ["started in 2019", "under a year"]),
        ("guests", slots.Integer(), ["6 maybe 7", "2 couples", "between 4 and 5"]),
    ],
)
def test_a_number_that_is_not_the_one_meant_is_not_stored_unasked(name, slot, messages):
    assert [message for message in messages if after({name: slot}, message)] == []


@pytest.mark.parametrize(
    ("form", "asked", "message", "count"),
    [(Stay, "adults", "me and the missus", 2), (Stay, "children", "nope", 0), (Claim, "pain", "8/10", 8)],
)
def test_a_count_stays_with_its_question(form, asked, message, count):
    assert heard(form, message, asked) == {asked: count}


@pytest.mark.parametrize("message", ["q", "150"])
def test_a_bad_number_is_refused_with_the_range(message):
    reply = reply_to(slots.Integer(min=20, max=100), message)
    assert reply.slots == {}
    assert "between 20 and 100" in reply.assistant_message


@pytest.mark.parametrize(
    ("locale", "said", "year"),
    [
        ("en-US", "last year", 2026),
        ("es", "el año pasado", 2026),
        ("es", "hace 10 años", 2017),
        ("fr", "l'année dernière", 2026),
        ("de", "letztes Jahr", 2026),
        ("de", "vor 10 Jahren", 2017),
    ],
)
def test_a_year_is_counted_from_this_one(locale, said, year):
    assert answer("year", slots.Integer(min=1900), said, locale=locale) == year


def test_a_school_year_is_no_calendar_year():
    assert answer("year", slots.Integer(min=1, max=13), "10") == 10
