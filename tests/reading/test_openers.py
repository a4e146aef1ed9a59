"""A first message that tells what the visitor has come about need not be typed again."""

import pytest

from flask_intake import slots
from tests.reading.forms import say, talk_to

STORY = "hi the kitchen tap wont stop dripping"


def repair(**problem):
    problem = slots.Text(question="Describe the problem.", **problem)
    return {"__doc__": "Request a repair.", "name": slots.Name(), "phone": slots.Phone(), "problem": problem}


@pytest.mark.parametrize(
    ("message", "locale"),
    [
        (STORY, "en"),
        ("washing machine broke", "en"),
        ("toilet wont flush", "en"),
        ("Radiators are stone cold upstairs", "en"),
        ("el grifo de la cocina gotea sin parar", "es"),
        ("le robinet de la cuisine fuit toute la nuit", "fr"),
        ("der wasserhahn in der küche tropft ständig", "de"),
    ],
)
def test_a_story_is_stored_after_a_yes(message, locale):
    talk = talk_to(repair(), locale=locale)
    assert talk.step(message).slots == {}
    assert talk.step(confirm=True, message="yes").slots == {"problem": message}


def test_its_other_values_are_taken_at_once():
    story, talk = "im jo bell, the front door lock is jammed and i cant get in", talk_to(repair())
    assert talk.step(story).slots == {"name": "jo bell"}
    assert talk.step("yes").slots == {"name": "jo bell", "problem": story}


@pytest.mark.parametrize(
    "message",
    [
        "i need a repair",
        "my landlord told me to use this",
        "tried calling but nobody picked up",
        "how long do repairs usually take",
    ],
)
def test_getting_in_touch_is_no_story(message):
    assert talk_to(repair()).step(message).prompt["slot"] == "name"


@pytest.mark.parametrize(
    "form",
    [repair(required=False), repair(sensitive=True), {"name": slots.Name(), "inscription": slots.Text()}],
    ids=["optional", "sensitive", "about something else"],
)
def test_it_is_offered_only_to_a_slot_that_wants_a_story(form):
    assert talk_to(form).step(STORY).short_message == "What is your name?"


def test_a_question_beside_it_is_answered():
    form = repair() | {"Meta": type("Meta", (), {"faq": {"How much does a callout cost?": "It is $60."}})}
    reply = talk_to(form).step("my tap is dripping badly, how much does a callout cost?")
    assert reply.short_message.startswith("It is $60. Problem: my tap")


@pytest.mark.parametrize(
    ("messages", "stored"),
    [
        (["no"], {}),
        (["jo bell"], {}),
        (["my name is jo bell", "yes"], {"name": "jo bell", "problem": STORY}),
        (["the hot tap drips all night", "yes"], {"problem": "the hot tap drips all night"}),
        (["yes and the sink is blocked too", "yes"], {"problem": f"{STORY}\nand the sink is blocked too"}),
    ],
)
def test_replies_to_the_offer(messages, stored):
    assert say(talk_to(repair()), STORY, *messages).slots == stored


@pytest.mark.parametrize("story", ["sciatica flaring up agian", "radiator acting up agian"])
def test_a_story_is_not_stored_as_the_name(story):
    assert talk_to(repair()).step(story).slots == {}
