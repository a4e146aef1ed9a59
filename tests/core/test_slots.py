import datetime as dt
import enum
import json
import re
from decimal import Decimal

import jsonschema
import pytest

from flask_intake import Context, Invalid, slots
from flask_intake.wording import parse_locale

from .forms import NOW, form, talk_to


class Size(enum.Enum):
    SMALL = "s"
    EXTRA_LARGE = "xl"


PERSON = slots.Object(name=slots.Name(), age=slots.Integer(required=False))

VALID = [
    (slots.String(), "  two \n words\0 ", "two words"),
    (slots.String(pattern=r"[A-Z]\d+"), "A12", "A12"),
    (slots.Text(), "line one\r\n\r\nline two", "line one\n\nline two"),
    (slots.Name(), "李明", "李明"),
    (slots.Email(), "<Mina@Example.COM>.", "mina@example.com"),
    (slots.Phone(), "+44 (0)20 7946 0018", "+442079460018"),
    (slots.Phone(), "020 7946 0018", "02079460018"),
    (slots.Phone(), "020 7946 0018 ext. 12", "02079460018 x12"),
    (slots.Phone(region="gb"), "020-7946-0018", "+442079460018"),
    (slots.Url(), "Example.com/Path?q=1", "https://example.com/Path?q=1"),
    (slots.Integer(min=1, max=5), 5.0, 5),
    (slots.Number(), "2.5", 2.5),
    (slots.Money(), 19.9, Decimal("19.90")),
    (slots.Cents(), Decimal(12), 1200),
    (slots.Cents(), 1200, 1200),
    (slots.Boolean(), False, False),
    (slots.Date(require="future"), "2027-03-10", dt.date(2027, 3, 10)),
    (slots.Time(min="09:00"), "18:30:00", dt.time(18, 30)),
    (slots.DateTime(), "2027-06-19T18:00", dt.datetime(2027, 6, 19, 17, tzinfo=dt.UTC)),
    (slots.Choice(["Crème", "Gold"]), " CREME ", "Crème"),
    (slots.Choice({1: "One", 2: "Two"}), "two", 2),
    (slots.Choice(["Gold"], synonyms={"Gold": ["basic"]}), "Basic", "Gold"),
    (slots.Choice(Size), "extra large", Size.EXTRA_LARGE),
    (slots.MultiChoice(["a", "b", "c"]), ["C", "a", "c"], ["a", "c"]),
    (slots.List(slots.Integer()), "1, 2; 3", [1, 2, 3]),
    (slots.List(slots.Integer()), [12000, 5], [12000, 5]),
    (slots.List(), ["Paris, France"], ["Paris, France"]),
    (slots.List(), "Paris, France; Oslo", ["Paris, France", "Oslo"]),
]

REFUSED = [
    (slots.String(), ["x"], "text"),
    (slots.String(min_length=3), "ab", "at least 3"),
    (slots.String(max_length=3), "abcd", "limit is 3"),
    (slots.String(pattern=r"\d+", example="123"), "123x", "123"),
    (slots.Name(), "1234", "name"),
    (slots.Email(), "mina@example", "email"),
    (slots.Phone(), "12", "phone"),
    (slots.Phone(), "+44 20", "phone"),
    (slots.Url(), "javascript:alert(1)", "web address"),
    (slots.Url(), "https://bank.com@evil.example", "web address"),
    (slots.Integer(), True, "number"),
    (slots.Integer(), 1.5, "whole"),
    (slots.Integer(), "1e999999", "digits"),
    (slots.Integer(min=20, max=100), 150, "between 20 and 100"),
    (slots.Number(), float("nan"), "number"),
    (slots.Money(), -1, r"at least \$0"),
    (slots.Money(currency="JPY"), 1.5, "decimal"),
    (slots.Boolean(), "maybe", "yes or no"),
    (slots.Date(), "2027-02-30", "date"),
    (slots.Date(require="future"), "2027-03-09", "past"),
    (slots.Date(require="past"), "2027-03-11", "future"),
    (slots.Time(), "07", "time"),
    (slots.Time(max="17:00"), "18:00", "latest I can take is 5 pm"),
    (slots.DateTime(), "2027-06-19", "day and a time"),
    (slots.DateTime(), "2027-03-28T01:30", "clocks"),
    (slots.Choice(["a", "b"]), "c", "a or b"),
    (slots.MultiChoice(["a", "b"], max=1), ["a", "b"], "at most 1"),
    (slots.List(slots.Email()), ["mina@example.com", "x"], "email"),
    (slots.List(PERSON), [{"name": "Mina", "admin": True}], "Name and Age"),
]


@pytest.mark.parametrize(("slot", "raw", "value"), VALID)
def test_a_value_survives_storage_and_fits_its_schema(slot, raw, value):
    context = Context(NOW)
    assert slot.clean(raw, context) == value
    stored = json.loads(json.dumps(slot.dump(slot.clean(raw, context))))
    assert slot.clean(stored, context) == value
    jsonschema.validate(stored, slot.schema())


@pytest.mark.parametrize(("slot", "raw", "reason"), REFUSED)
def test_a_refusal_says_why(slot, raw, reason):
    context = Context(NOW)
    with pytest.raises(Invalid) as refusal:
        slot.clean(raw, context)
    assert re.search(reason, context.words.reason(refusal.value))


@pytest.mark.parametrize("locale", ["en-US", "en-GB", "de", "fr-FR", "pt-BR"])
@pytest.mark.parametrize(
    ("slot", "raw"),
    [
        *((slot, raw) for slot, raw, _ in VALID),
        (slots.Number(), 12345.678),
        (slots.Number(), 1.234),
        (slots.Money(), 1234),
    ],
)
def test_a_row_of_the_card_sent_back_untouched_changes_nothing(slot, raw, locale):
    talk = talk_to(form(x=slot), values={"x": raw if raw != "2.5" else 2.5}, locale=locale)
    card = talk.step()
    again = talk.step(values={"x": card.summary[0]["value"]})
    assert (again.status, again.slots, again.revision) == ("needs_confirmation", card.slots, card.revision)


def test_a_national_phone_number_takes_its_country_from_the_locale():
    context = Context(NOW, locale=parse_locale("en-GB"))
    assert slots.Phone().clean("020 7946 0018", context) == "+442079460018"


def test_a_new_type_is_one_small_subclass():
    class Postcode(slots.Slot):
        def parse(self, raw, context):
            code = str(raw).replace(" ", "").upper()
            if len(code) != 6:
                raise Invalid("A postcode has six characters.")
            return code

    talk = talk_to(form(postcode=Postcode()))
    assert talk.step("n1").invalid_slots == {"postcode": ["A postcode has six characters."]}
    assert talk.step("sw1 1aa").slots == {"postcode": "SW11AA"}


def test_a_phone_number_is_shown_as_people_write_it():
    assert slots.Phone().format("+442079460018", Context(NOW).words) == "+44 20 7946 0018"
