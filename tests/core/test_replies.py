"""A reply says what was taken and what wasn't, says it once, and offers only what works."""

import pytest

from flask_intake import slots
from flask_intake.reading import Act

from .forms import BOOKING, BookingSlots, form, talk_to

KINDS = ["Collision", "Theft", "Fire"]
STORY = "I was waiting at the lights on Mill Road when a van came round the bend and the driver hit me."
SHORT = "I was waiting at the lights on Mill Road when a van came round the bend and the…"


@pytest.mark.parametrize("slot", [slots.List(min=0), slots.MultiChoice(KINDS, min=0)])
@pytest.mark.parametrize("step", [{"message": "skip"}, {"values": {"items": None}}])
def test_a_required_list_cannot_be_skipped_into_an_empty_one(slot, step):
    reply = talk_to(form(items=slot)).step(**step)
    assert (reply.slots, reply.missing_slots) == ({}, ["items"])
    assert '"skip"' not in reply.assistant_message


def test_a_skipped_optional_list_has_no_value():
    reply = talk_to(form(items=slots.List(min=0, required=False, ask=True))).step("skip")
    assert (reply.slots, reply.ready_to_confirm) == ({}, True)


@pytest.mark.parametrize(("locale", "skip", "none"), [("en", "skip", "none"), ("es", "omitir", "ninguno")])
@pytest.mark.parametrize("slot", [slots.List(min=0), slots.MultiChoice(KINDS, min=0)])
def test_the_word_that_is_offered_for_an_empty_list_gives_one(slot, locale, skip, none):
    talk = talk_to(form(items=slot, meta={"language": locale}), locale=locale)
    assert none in talk.step(skip).assistant_message
    assert talk.step(none).slots == {"items": []}


def test_unticking_every_box_leaves_an_empty_list():
    talk = talk_to(form(items=slots.MultiChoice(KINDS, min=0)), values={"items": ["Fire"]})
    reply = talk.step(values={"items": None})
    assert (reply.slots, reply.echo) == ({"items": []}, "Items: None")


@pytest.mark.parametrize("found", [{}, {"question": "can we come a day earlier"}])
def test_a_message_that_gets_nowhere_at_the_summary_is_said_to_have_changed_nothing(hear, found):
    reply = hear(talk_to(form(BookingSlots), values=BOOKING), **found)
    assert reply.short_message.endswith(
        "that. I haven't changed or sent anything. To change an answer, give its name and the new value, "
        'as in "Name: …". Here\'s what I have. Shall I send it?'
    )


def test_a_change_beside_an_unanswered_question_is_not_denied(hear):
    reply = hear(talk_to(form(BookingSlots), values=BOOKING), values={"guest_count": 4}, question="why?")
    assert "haven't changed" not in reply.short_message


def test_skip_is_never_suggested_for_a_required_slot():
    talk = talk_to(form(policy=slots.String(pattern=r"[A-Z]{2}-\d{6}")))
    replies = [talk.step(text).assistant_message for text in ("12345", "123456", "1234", "help", "skip")]
    assert not any("skip" in reply for reply in replies)
    assert all("come back later" in reply and '"cancel"' in reply for reply in replies[2:])


def test_skip_is_suggested_for_an_optional_slot():
    assert '"skip"' in talk_to(form(note=slots.String(required=False, ask=True))).step("help").short_message


def test_a_check_shortens_a_story_between_words_and_keeps_it_whole(hear):
    talk = talk_to(form(story=slots.Text(), name=slots.Name()))
    reply = hear(talk, checks={"story": STORY, "name": "Rosa"})
    assert reply.assistant_message == f"Have I got these right?\n- Story: {SHORT}\n- Name: Rosa"
    assert hear(talk, act=Act.REFUSE).assistant_message == f"Story: {SHORT} Is that right?"
    assert hear(talk, act=Act.AGREE).slots == {"story": STORY}


def test_a_yes_or_no_is_said_back(hear):
    intake = form(injured=slots.Boolean(), name=slots.Name())
    reply = hear(talk_to(intake), "not seriously", values={"injured": False})
    assert reply.assistant_message == "Got it: no. What is your name?"
    hear(talk := talk_to(intake), checks={"injured": False})
    assert hear(talk, act=Act.AGREE).assistant_message == "Got it: no for “Injured”. What is your name?"


def test_the_options_are_listed_once(hear):
    talk = talk_to(form(kind=slots.Choice(KINDS)))
    advice = "For the kind, you can choose Collision, Theft or Fire. Which kind?"
    assert hear(talk).assistant_message == "The options are Collision, Theft or Fire. Which kind?"
    assert hear(talk).assistant_message == advice
    assert hear(talk, act=Act.OPTIONS).assistant_message == advice


def test_yes_or_no_is_asked_for_once(hear):
    talk = talk_to(form(breakfast=slots.Boolean()))
    assert hear(talk).assistant_message == "Please answer yes or no. Breakfast?"
    assert hear(talk).assistant_message == "A plain yes or no will do. Breakfast?"
