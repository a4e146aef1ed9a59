"""Whatever is typed, the reader keeps its contract."""

import datetime as dt
import random
import re

import pytest

from flask_intake import slots
from flask_intake.intake import spec_of
from flask_intake.reading import Act, Awaiting, Situation, keywords, read, read_value
from flask_intake.reading.detection import language_of
from flask_intake.reading.language import FOLDER
from tests.reading.forms import (
    BOOKED,
    Booking,
    Onboarding,
    Order,
    Quote,
    Stay,
    Ticket,
    Toy,
    Trip,
    context_for,
    reading_of,
)

FORMS = [Booking, Quote, Ticket, Onboarding, Stay, Trip, Order, Toy]
LOCALES = [None, None, None, "en-GB", "de", "es", "fr", "ja"]
VOCABULARY = sorted(set(re.findall(r"\b[a-z]{2,}\b", (FOLDER / "en.toml").read_text("utf-8"))))
PIECES = [
    *("0", "1", "7", "12", "31", "99", "2027", "1,200", "1.2.3", "6:30", "03/04", "2027-02-30"),
    *("9" * 40, "0000", "20th", "June", "May", "Friday", "pm", "one", "hundred", "first"),
    *("to", "from", "at", "the", "and", "or", "not", "no", "yes", "name:", "email:", "date:"),
    *("Gold", "other", "Mina Park", "a@example.com", "example.com", "+1 202 555 0143", "I'm"),
    *".,;:!?-$€#@&/'\"()<>=_\n\t",
    *("👍", "李明", "ß", "İ", "½", "²", "١٢", "\u0301", "\u200d", "ﬁ", "㎏"),
]


def random_text(rng):
    words = (rng.choice(PIECES if rng.random() < 0.7 else VOCABULARY) for _ in range(rng.randint(1, 12)))
    return "".join(
        rng.choice([str, str, str, str.title])(word) + rng.choice("      ,") * (rng.random() < 0.9)
        for word in words
    )


@pytest.mark.parametrize("seed", range(8))
def test_any_message_is_read(seed):
    rng = random.Random(seed)
    for _ in range(600):
        form, text = rng.choice(FORMS), random_text(rng)
        names = list(spec_of(form).fields)
        asked = rng.choice([*names, None, Awaiting.SUMMARY, Awaiting.CHANGE, Awaiting.CANCEL])
        known = BOOKED if form is Booking and rng.random() < 0.5 else {}
        offered = [dt.time(7), dt.time(19)] if asked == "start_time" and rng.random() < 0.5 else []
        situation = {
            "known": known,
            "offered": offered,
            "recent": rng.sample(names, 1),
            "locale": rng.choice(LOCALES),
        }
        reading = reading_of(form, text, asked, **situation)
        assert reading.answered <= set(names), text
        if Act.AGREE in reading.acts:
            assert isinstance(asked, Awaiting) and not reading.has_answers and len(reading.acts) == 1, text


@pytest.mark.parametrize("seed", range(4))
def test_any_value_is_read(seed):
    rng = random.Random(seed)
    every_slot = [slot for form in FORMS for slot in spec_of(form).fields.values()]
    for _ in range(600):
        text, context = random_text(rng), context_for(rng.choice(LOCALES))
        slot = rng.choice(every_slot).resolved(context)
        reading = read_value(slot, text, context)
        assert reading.answered <= {slot.name} and not reading.acts, text
        assert all(keywords(text, language_of(context))), text


def test_a_yes_with_any_unlisted_word_does_not_agree():
    rng = random.Random(0)
    for _ in range(300):
        words = ["yes", *rng.sample(["that", "good", "right", "please", "thanks", ","], 3)]
        words.insert(
            rng.randint(0, 4), rng.choice(["unless", "vegan", "Tova", "91", "not", "tomorrow", "👎", "不"])
        )
        assert Act.AGREE not in reading_of(Booking, " ".join(words), Awaiting.SUMMARY, known=BOOKED).acts, (
            words
        )


def test_dynamic_slots_do_not_fill_the_caches():
    declared = slots.Choice(lambda: ["Tea", "Coffee"]).named("drink")

    def sizes():
        context = context_for(asked="drink")
        assert (
            read("tea", Situation({"drink": declared.resolved(context)}, context)).values["drink"].value
            == "Tea"
        )
        return [cache.cache_info().misses for cache in language_of(context).caches.values()]

    assert sizes() == sizes()
