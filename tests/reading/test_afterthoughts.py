"""More for a list or a story, when the form has moved on from its question."""

import pytest

from flask_intake import slots
from tests.reading.forms import Burglary, say, talk_to

TAKEN = {"stolen_items": ["drill", "bike"]}
AT_THE_STORY = TAKEN | {"phone": "+447911123456"}


@pytest.mark.parametrize("known", [TAKEN, AT_THE_STORY])
@pytest.mark.parametrize(
    "message", ["oh and a ladder", "a ladder too", "also my ladder", "forgot the ladder"]
)
def test_an_item_is_added_when_the_form_has_moved_on(known, message):
    reply = say(talk_to(Burglary, known), message, "yes")
    assert reply.slots == known | {"stolen_items": ["drill", "bike", "ladder"]}


@pytest.mark.parametrize("message", ["they also took my passport", "the mower is gone as well"])
def test_what_may_add_to_a_list_is_no_story_without_a_check(message):
    assert talk_to(Burglary, AT_THE_STORY).step(message).slots == AT_THE_STORY


@pytest.mark.parametrize("message", ["you missed the ladder", "oh i also had a ladder", "and my ladder"])
def test_an_item_is_added_at_the_summary(message):
    known = AT_THE_STORY | {"description": "The shed was forced."}
    assert say(talk_to(Burglary, known), message, "yes").slots["stolen_items"] == ["drill", "bike", "ladder"]


def test_an_item_may_follow_the_answer_to_another_question():
    reply = say(talk_to(Burglary, TAKEN), "07911 123456. oh and a ladder", "yes")
    assert reply.slots == AT_THE_STORY | {"stolen_items": ["drill", "bike", "ladder"]}


WORK = {"problem": slots.Text(), "in_a_union": slots.Boolean(), "email": slots.Email()}


def test_more_of_a_story_may_follow_the_answer_to_another_question():
    talk = talk_to(WORK, {"problem": "I was laid off."})
    reply = talk.step("no. also they kept my last pay")
    assert reply.short_message == "Got it: no. Problem: add “also they kept my last pay”?"
    assert talk.step("yes").slots == {
        "problem": "I was laid off.\nalso they kept my last pay",
        "in_a_union": False,
    }


def test_a_story_that_is_asked_for_again_is_not_replaced_by_an_addition():
    talk = talk_to(WORK, {"problem": "I was laid off.", "in_a_union": False, "email": "al@example.com"})
    reply = say(talk, "change the problem", "they also kept my last pay", "yes")
    assert reply.slots["problem"] == "I was laid off.\nthey also kept my last pay"
