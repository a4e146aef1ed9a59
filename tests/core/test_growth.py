"""Nothing that a visitor sends makes a worker grow or hang."""

import gc
import json

import pytest
from babel import localedata

from flask_intake import Conversation, slots
from flask_intake.wording import MAX_LOCALES

from .forms import form, talk_to


def test_cycling_through_locales_keeps_few_of_them_in_memory():
    intake = form(amount=slots.Number())
    for locale in sorted(localedata.locale_identifiers())[: 6 * MAX_LOCALES]:
        assert Conversation(intake, locale=locale).step(values={"amount": 5}).ready_to_confirm
    gc.collect()
    in_memory = [each for each in gc.get_objects() if type(each) is dict and "decimal_formats" in each]
    assert 0 < len(in_memory) < 4 * MAX_LOCALES  # a locale brings its parents


@pytest.mark.parametrize(
    ("pattern", "text"),
    [("([A-Za-z]+ ?)+", "Northwind Traders International & Co"), ("(a|aa)+", "a" * 90 + "&")],
)
def test_a_pattern_that_backtracks_refuses_and_does_not_hang(pattern, text):
    slot = slots.String(pattern=pattern)
    assert (slot.matches(text), slot.matches("aaa")) == (False, True)
    assert talk_to(form(firm=slot)).step(text).slots == {}


def test_many_versions_of_a_long_secret_are_all_masked():
    talk = talk_to(form(notes=slots.Text(sensitive=True), more=slots.Text()))
    versions = [f"version {n} " + "of a long history " * 500 for n in range(11)]
    for version in versions:
        talk.step(values={"notes": version})
    assert talk.step(values={"more": f"See {versions[2]}"}).slots["more"] == "See ••••"


def test_unknown_names_do_not_swell_the_reply():
    reply = talk_to(form(name=slots.Name())).step(values={f"{n}" + "x" * 240: 1 for n in range(1000)})
    assert reply.status == "invalid" and len(json.dumps(reply.to_dict())) < 10_000
