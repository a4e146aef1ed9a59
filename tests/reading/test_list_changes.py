"""A later word about a list never costs it items that the visitor meant to keep."""

import pytest

from flask_intake import slots
from flask_intake.reading import Awaiting
from tests.reading.forms import Base, Burglary, Contents, Quote, heard, reading_of, say, talk_to


class Design(Base):
    """Ask for a design quote."""

    name = slots.Name()
    services = slots.MultiChoice(["Logo", "Branding", "Web"])


def at_summary(message, locale=None):
    known = {"name": "Mina Park", "services": ["Logo", "Web"]}
    return reading_of(Design, message, Awaiting.SUMMARY, known=known, locale=locale)


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("add painting", ["Cleaning", "Painting", "Waste removal"]),
        ("remove cleaning", ["Waste removal"]),
        ("just painting", ["Painting"]),
    ],
)
def test_editing_several_choices(message, expected):
    known = {"extras": ["Cleaning", "Waste removal"]}
    assert heard(Quote, message, Awaiting.SUMMARY, known=known) == {"extras": expected}


@pytest.mark.parametrize(
    ("locale", "message"),
    [
        ("en", "you missed branding"),
        ("en", "you left out the branding"),
        ("en", "branding is missing"),
        ("en", "actually i forgot to mention branding"),
        ("es", "falta el branding"),
        ("fr", "vous avez oublié le branding"),
        ("fr", "il manque le branding"),
        ("de", "da fehlt das branding"),
    ],
)
def test_what_was_left_out_is_added(locale, message):
    assert at_summary(message, locale).values["services"].value == ["Logo", "Web", "Branding"]


@pytest.mark.parametrize(
    ("locale", "message"),
    [
        ("en", "dont forget the logo"),
        ("en", "please dont remove the logo"),
        ("en", "why did you drop the logo"),
        ("en", "you left the logo out"),
        ("es", "no olvides el logo"),
        ("es", "no quite el logo"),
        ("fr", "ne supprimez pas le logo"),
        ("de", "das logo bitte nicht streichen"),
        ("fr", "vous avez oublié le logo"),
        ("fr", "n'oubliez pas le logo"),
        ("de", "vergiss das logo nicht"),
    ],
)
def test_a_reminder_removes_nothing(locale, message):
    assert not at_summary(message, locale).has_answers


@pytest.mark.parametrize("message", ["branding", "branding please", "what about branding"])
def test_an_item_that_may_be_an_addition_replaces_the_list_only_after_a_check(message):
    reading = at_summary(message)
    assert (reading.values, reading.checks["services"].value) == ({}, ["Branding"])


@pytest.mark.parametrize(
    ("message", "services"),
    [
        ("just branding", ["Branding"]),
        ("change it to branding", ["Branding"]),
        ("services: branding", ["Branding"]),
        ("you forgot to remove the logo", ["Web"]),
        ("dont remove the logo, remove web", ["Logo"]),
        ("add branding but dont drop the logo", ["Logo", "Web", "Branding"]),
    ],
)
def test_a_plain_change_needs_no_check(message, services):
    assert at_summary(message).values["services"].value == services


def test_a_remark_about_one_item_drops_no_other():
    assert not at_summary("yes. please note the logo is for a bakery").has_answers


def about_contents(message, items=("a ladder", "a drill", "4 chairs")):
    return reading_of(Contents, message, Awaiting.SUMMARY, known={"items": list(items), "room": "Garage"})


@pytest.mark.parametrize(
    ("message", "items"),
    [
        ("remove the drill", ["a ladder", "4 chairs"]),
        ("my ladder can go", ["a drill", "4 chairs"]),
        ("take my ladder off please", ["a drill", "4 chairs"]),
        ("sorry, not the chairs", ["a ladder", "a drill"]),
        ("drop the 4 chairs", ["a ladder", "a drill"]),
    ],
)
def test_an_item_is_removed_by_its_name(message, items):
    assert about_contents(message).values["items"].value == items


@pytest.mark.parametrize(
    ("message", "items"),
    [
        ("swap the drill for a hammer", ["a ladder", "hammer", "4 chairs"]),
        ("replace my ladder with a step stool please", ["step stool", "a drill", "4 chairs"]),
        ("change the ladder to 2 ladders", ["2 ladders", "a drill", "4 chairs"]),
        ("it was 6 chairs not 4", ["a ladder", "a drill", "6 chairs"]),
        ("actually two drills", ["a ladder", "two drills", "4 chairs"]),
        ("remove the ladder and the drill", ["4 chairs"]),
    ],
)
def test_a_change_to_some_items_is_checked_and_leaves_the_others(message, items):
    reading = about_contents(message)
    assert (reading.values, reading.checks["items"].value) == ({}, items)


@pytest.mark.parametrize(
    "message",
    [
        "i cant work without the drill",
        "they took the ladder out of the shed",
        "the 4 chairs were oak",
        "dont remove the ladder and the drill",
        "actually the drill was a makita",
    ],
)
def test_talk_of_an_item_changes_nothing_unasked(message):
    assert about_contents(message).values == {}


def test_an_item_that_is_named_in_part_costs_no_other():
    assert about_contents("swap the drill for a hammer", ["ladder", "cordless drill"]).values == {}


def test_an_item_is_not_found_inside_another_word():
    assert about_contents("no carpet", ["car", "bike"]).values == {}


HELD = ["tv", "xbox", "2 bikes"]


def items_after_the_summary(*messages):
    known = {"stolen_items": HELD, "phone": "07700 900123", "description": "They broke in at night."}
    return say(talk_to(Burglary, known), *messages).slots["stolen_items"]


@pytest.mark.parametrize("replies", [["ok send it"], ["yes submit it"], ["blah", "erm what", "yes"]])
def test_a_change_stays_on_offer_until_it_is_answered(replies):
    assert items_after_the_summary("its 3 bikes not 2", *replies) == ["tv", "xbox", "3 bikes"]


@pytest.mark.parametrize("reply", ["no", "never mind", "no sorry the xbox"])
def test_a_change_can_be_turned_down(reply):
    assert items_after_the_summary("its 3 bikes not 2", reply, "yes") == HELD


def test_a_remark_about_an_item_is_not_offered_as_the_list():
    assert items_after_the_summary("the tv is a sony bravia", "yes") == HELD


@pytest.mark.parametrize(
    ("message", "items", "description"),
    [
        ("take the xbox off", ["tv", "2 bikes"], None),
        ("i think so", HELD, None),
        ("they took the tv off the wall", HELD, "they took the tv off the wall"),
    ],
)
def test_a_change_to_a_list_is_told_from_a_story(message, items, description):
    answers = talk_to(Burglary, {"stolen_items": HELD, "phone": "07700 900123"}).step(message).slots
    assert (answers["stolen_items"], answers.get("description")) == (items, description)


@pytest.mark.parametrize(
    ("replies", "stored"),
    [
        (["yes and bee stings", "yes"], ["nuts", "latex", "bee stings"]),
        (["yes, and contrast dye and iodine too", "yes"], ["nuts", "latex", "contrast dye", "iodine"]),
        (["yes and thanks"], ["nuts", "latex"]),
    ],
)
def test_what_is_added_to_a_yes_is_not_lost(replies, stored):
    talk = talk_to({"allergies": slots.List(min=0), "insured": slots.Boolean()}, {"allergies": ["nuts"]})
    assert "nuts, latex?" in talk.step("also latex allergy").short_message
    assert say(talk, *replies).slots == {"allergies": stored}


def test_a_second_thought_about_an_item_asks_for_the_list_again():
    known = {
        "stolen_items": ["drill", "bike"],
        "phone": "+447911123456",
        "description": "The shed was forced.",
    }
    reply = talk_to(Burglary, known).step("actually we sold the bike")
    assert (reply.slots, reply.prompt["slot"]) == (known, "stolen_items")


def test_a_list_with_an_item_cut_short_replaces_nothing_unasked():
    form = {"documents": slots.List(slots.String(), question="Which documents do you have?")}
    talk = talk_to(form, {"documents": ["termination letter"]})
    reply = talk.step("no i have all three, contract, pay stubs and termination letter")
    assert reply.slots == {"documents": ["termination letter"]}


def test_an_apology_about_something_else_replaces_no_list():
    form = {
        "allergies": slots.List(slots.String(), question="Do the children have any allergies?"),
        "duties": slots.MultiChoice(["Dinner", "Homework"]),
    }
    reply = say(talk_to(form), "only penicillin", "homework mostly. oh and tobi just turned 9 sorry")
    assert reply.slots["allergies"] == ["penicillin"]
