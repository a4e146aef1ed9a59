"""Giving a list: where its items begin and end, and that none is lost on the way to a yes."""

import pytest

from flask_intake import slots
from tests.reading.forms import Burglary, Contents, after, answer, heard, say, talk_to, value_of


@pytest.mark.parametrize(
    ("name", "slot", "message", "items"),
    [
        ("tags", slots.List(), "red, green, blue", ["red", "green", "blue"]),
        ("tags", slots.List(), "hmm, wait, sorry", None),
        ("languages", slots.List(), "I speak English, French and Dutch", ["English", "French", "Dutch"]),
        ("allergies", slots.List(slots.String()), "nuts, eggs, etc", ["nuts", "eggs"]),
    ],
)
def test_a_list_has_its_items_and_no_other_words(name, slot, message, items):
    assert answer(name, slot, message) == items


def test_a_list_typed_into_a_control_is_read_the_same():
    reply = talk_to({"languages": slots.List()}).step(
        values={"languages": "I speak English, French and Dutch"}
    )
    assert reply.slots == {"languages": ["English", "French", "Dutch"]}


def test_a_list_of_numbers_keeps_its_repeats():
    assert value_of(slots.List(slots.Integer()), "1, 2 and 2") == [1, 2, 2]


@pytest.mark.parametrize("said", ["no", "nope", "no thanks", "none", "none that i know of", "nka"])
def test_a_no_is_an_empty_list_of_words(said):
    assert answer("allergies", slots.List(min=0), said) == []


@pytest.mark.parametrize(
    ("message", "items"),
    [
        ("rug, laptop, dining table, 4 chairs", ["rug", "laptop", "dining table", "4 chairs"]),
        ("my bike, a drill and two ladders", ["bike", "drill", "two ladders"]),
        ("55 inch tv and the ps5 controler", ["55 inch tv", "ps5 controler"]),
        ("tv, 3 rings", ["tv", "3 rings"]),
    ],
)
def test_an_item_keeps_its_count(message, items):
    assert heard(Contents, message, "items") == {"items": items}


@pytest.mark.parametrize("message", ["a ring and a necklace", "they took a ring and a necklace"])
def test_no_item_of_a_plain_list_is_left_out(message):
    items = after(Burglary, message, "yes")["stolen_items"]
    assert items == ["ring", "necklace"]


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
    assert after(Burglary, "my laptop, a gold watch and 2 bikes", *replies)["stolen_items"] == items


def test_a_list_that_the_weights_miss_is_checked():
    talk = talk_to({"allergies": slots.List(), "email": slots.Email()}, locale="fr")
    assert say(talk, "aux arachides", "ok").slots["allergies"][0].endswith("arachides")


def test_what_follows_a_no_to_a_check_is_offered_next():
    said = "not to any medicines but cats make me sneeze", "no, cats", "yes"
    assert answer("allergies", slots.List(min=0), *said) == ["cats"]


@pytest.mark.parametrize("message", ["not really", "no not really", "nah"])
def test_a_casual_no_is_an_empty_list(message):
    assert answer("large_items", slots.List(slots.String(), min=0), message) == []


def test_none_is_no_item():
    instruments = slots.List(slots.String(), min=0, question="Which instruments are you bringing?")
    assert answer("instruments", instruments, "none, its just talking", "yes") == []
