"""A list, or a change to one, that waits for a yes is not lost to whatever the visitor says next."""

import pytest

from flask_intake import slots
from tests.reading.forms import Base
from tests.reading.test_misreadings import talk_to

HELD = ["tv", "xbox", "2 bikes"]


class Burglary(Base):
    """Report a burglary."""

    stolen_items = slots.List(slots.String(), question="What was taken?")
    phone = slots.Phone(region="GB")
    description = slots.Text(question="Please describe what happened.")


def answers_after(*messages, **known):
    talk = talk_to(Burglary, known)
    return [talk.step(message) for message in messages][-1].slots


def items_after_the_summary(*messages):
    known = {"stolen_items": HELD, "phone": "07700 900123", "description": "They broke in at night."}
    return answers_after(*messages, **known)["stolen_items"]


@pytest.mark.parametrize("replies", [["ok send it"], ["yes submit it"], ["blah", "erm what", "yes"]])
def test_a_change_stays_on_offer_until_it_is_answered(replies):
    assert items_after_the_summary("its 3 bikes not 2", *replies) == ["tv", "xbox", "3 bikes"]


@pytest.mark.parametrize("reply", ["no", "never mind", "no sorry the xbox"])
def test_a_change_can_be_turned_down(reply):
    assert items_after_the_summary("its 3 bikes not 2", reply, "yes") == HELD


def test_a_remark_about_an_item_is_not_offered_as_the_list():
    assert items_after_the_summary("the tv is a sony bravia", "yes") == HELD


@pytest.mark.parametrize(
    ("replies", "items"),
    [
        (["07700 900123", "yes"], ["laptop", "gold watch", "2 bikes"]),
        (["oh actually the watch turned up", "yes"], ["laptop", "gold watch", "2 bikes"]),
        (["take the laptop off"], ["gold watch", "2 bikes"]),
        (["remove the laptop"], ["gold watch", "2 bikes"]),
        (["actually 3 bikes", "yes"], ["laptop", "gold watch", "3 bikes"]),
    ],
)
def test_a_list_that_is_being_checked_need_not_be_typed_again(replies, items):
    assert answers_after("my laptop, a gold watch and 2 bikes", *replies)["stolen_items"] == items


@pytest.mark.parametrize("message", ["a ring and a necklace", "they took a ring and a necklace"])
def test_no_item_of_a_plain_list_is_left_out(message):
    items = answers_after(message, "yes")["stolen_items"]
    assert [item.removeprefix("a ") for item in items] == ["ring", "necklace"]


@pytest.mark.parametrize(
    ("message", "items", "description"),
    [
        ("take the xbox off", ["tv", "2 bikes"], None),
        ("i think so", HELD, None),
        ("they took the tv off the wall", HELD, "they took the tv off the wall"),
    ],
)
def test_a_change_to_a_list_is_told_from_a_story(message, items, description):
    answers = answers_after(message, stolen_items=HELD, phone="07700 900123")
    assert (answers["stolen_items"], answers.get("description")) == (items, description)
