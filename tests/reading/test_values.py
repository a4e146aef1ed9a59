"""One value at a time: dates, times and numbers, by locale and in other languages."""

import pytest

from flask_intake import slots
from flask_intake.reading import Awaiting, keywords, read_value
from flask_intake.reading.language import english
from tests.reading.forms import BOOKED, REFUSED, Booking, Quote, context_for, heard, outcome, reading_of


def value_of(slot, text, locale=None):
    slot = slot.named("answer").resolved(context_for())
    return outcome(read_value(slot, text, context_for(locale)), {"answer": slot}).get("answer")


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
    ("text", "expected"), [("Monday", "2027-03-08"), ("June 20", "2026-06-20"), ("the 15th", "2027-02-15")]
)
def test_a_slot_can_prefer_the_past(text, expected):
    assert value_of(slots.Date(prefer="past"), text) == expected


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
        (slots.Date(), "03/04/2028", "en-US", "2028-03-04"),
        (slots.Date(), "03/04/2028", "en-GB", "2028-04-03"),
        (slots.Date(), "03.04.2028", "de", "2028-04-03"),
        (slots.Date(), "03/04/2028", "en", ("2028-03-04", "2028-04-03")),
        (slots.Date(), "20. Juni", "de", "2027-06-20"),
        (slots.Date(), "20 de junio de 2028", "es", "2028-06-20"),
        (slots.Date(), "1er août", "fr", "2027-08-01"),
        (slots.Date(), "20 giugno", "it", "2027-06-20"),
        (slots.Time(), "18 Uhr", "de", "18:00"),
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
        (slots.Boolean(), "Yes", None, True),
        (slots.Boolean(), "false", None, False),
        (slots.Boolean(), "sí", "es", True),
        (slots.Choice(["Gold", "Platinum"]), "platnum", None, "Platinum"),
        (slots.Choice(["C", "C++", "C#"]), "c++", None, "C++"),
        (slots.MultiChoice(["a la carte", "Buffet"]), "buffet, à la carte", None, ["a la carte", "Buffet"]),
        (slots.List(slots.Integer()), "1, 2 and 2", None, [1, 2, 2]),
        (slots.DateTime(), "2026-06-20T18:00", None, "2026-06-20T18:00:00+00:00"),
        (slots.DateTime(), "2026-06-20T18:00+02:00", None, "2026-06-20T16:00:00+00:00"),
        (slots.String(), "it's cancel, thanks", None, "it's cancel, thanks"),
    ],
)
def test_other_values(slot, text, locale, expected):
    assert value_of(slot, text, locale) == expected


@pytest.mark.parametrize(
    ("locale", "asked", "message", "expected"),
    [
        ("es", Awaiting.SUMMARY, "Sí, gracias", {"AGREE": None}),
        ("es", Awaiting.SUMMARY, "si es gratis", {"?": True}),
        ("es", Awaiting.SUMMARY, "no", {"REFUSE": None}),
        ("fr", Awaiting.SUMMARY, "oui, c'est parfait", {"AGREE": None}),
        ("fr", Awaiting.SUMMARY, "changer le package", {"CHANGE": "package"}),
        ("de", Awaiting.SUMMARY, "Ja, das stimmt", {"AGREE": None}),
        ("de", Awaiting.SUMMARY, "ja, aber nicht am 21. Juni", {"UNSURE": None}),
        ("ja", Awaiting.SUMMARY, "yes", {"AGREE": None}),
        ("de", "name", "abbrechen", {"CANCEL": None}),
        ("de", "name", "Jürgen Groß", {"name": "Jürgen Groß"}),
        ("de", "name", "Ich möchte eine Feier buchen", {}),
        ("de", "name", "I'm Mina Park and we are 80 people", {"name": "Mina Park", "guest_count": 80}),
        ("es", "name", "me llamo Ana García", {"name": "Ana García"}),
        ("it", "name", "Mi chiamo Anna", {}),
        ("it", "name", "name: Anna Rossi", {"name": "Anna Rossi"}),
        ("it", "email", "la mia mail è anna@example.com", {"email": "anna@example.com"}),
        ("zh", "name", "李明", {"name": "李明"}),
        ("ja", "name", "パーティーを予約したいです", {}),
        ("es", "guest_count", "somos 80", {"guest_count": 80}),
        ("es", "event_date", "mañana", {"event_date": "2027-03-11"}),
        ("de", "start_time", "um 18 Uhr", {"start_time": "18:00"}),
        ("fr", "location", "Salle des fêtes", {"location": "Salle des fêtes"}),
        ("fr", "location", "je ne sais pas encore", {"UNSURE": None}),
    ],
)
def test_other_languages(locale, asked, message, expected):
    known = BOOKED if asked == Awaiting.SUMMARY else {}
    assert heard(Booking, message, asked, known=known, locale=locale) == expected


def test_a_foreign_sentence_is_left_for_the_model():
    assert not reading_of(Booking, "Festeggiamo il 20 giugno con 80 ospiti", "name", locale="it").complete
    assert reading_of(Quote, "ja", "urgent", locale="de").complete


def test_keywords_are_the_same_however_a_thing_is_asked_for():
    assert keywords("Hi, I'd like to book some Parties, please", english()) == keywords(
        "booking a party", english()
    )
    assert keywords("Is there parking?", english()) == {"park"}
