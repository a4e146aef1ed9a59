"""A likely value is stored only after a yes, and what the dialogue does with the rest of a reading."""

import datetime as dt
import json

import pytest

from flask_intake import Conversation, Intake, Invalid, slots
from flask_intake.reading import Act, Awaiting
from flask_intake.runtime import readers
from flask_intake.testing import Chat, ScriptedAdapter
from tests.web.conftest import Site

from .forms import BOOKING, NOW, BookingSlots, form, reading, talk_to

THREE = {"name": "Mina Park", "event_date": dt.date(2027, 6, 19), "location": "The Barn"}


@pytest.fixture
def talk():
    return talk_to(form(BookingSlots))


@pytest.fixture
def at_summary():
    return talk_to(form(BookingSlots), values=BOOKING)


def test_nothing_is_stored_until_the_yes(talk, hear):
    reply = hear(talk, checks={"name": "Mina Park"})
    assert (reply.assistant_message, reply.slots) == ("Is your name Mina Park?", {})
    assert (reply.prompt["slot"], [o["label"] for o in reply.prompt["options"]]) == (None, ["Yes", "No"])
    assert talk.step().assistant_message == reply.assistant_message
    reply = hear(talk, act=Act.AGREE)
    assert (hear.situation.awaiting, hear.asked) == (Awaiting.CHECK, "name")
    assert hear.situation.checking == {"name": "Mina Park"}
    assert (reply.slots, reply.prompt["slot"]) == ({"name": "Mina Park"}, "email")


@pytest.mark.parametrize(
    ("slot", "value", "question"),
    [
        (slots.String(label="Insurer", question="Who is your insurer?"), "Cigna", "Is your insurer Cigna?"),
        (slots.String(label="Policy number"), "A-7", "Is the policy number A-7?"),
        (slots.Integer(label="Guests"), 4, "Guests: 4. Is that right?"),
        (slots.Integer(label="Years experience"), 4, "Years experience: 4. Is that right?"),
        (slots.String(label="From address"), "1 Elm St", "From address: 1 Elm St. Is that right?"),
        (slots.String(label="Who referred you?"), "Jo", "Who referred you: Jo. Is that right?"),
        (slots.Boolean(label="Insurance"), False, "Insurance: No. Is that right?"),
    ],
)
def test_the_question_suits_any_label(slot, value, question, hear):
    assert hear(talk_to(form(answer=slot)), checks={"answer": value}).assistant_message == question


@pytest.mark.parametrize("locale", ["en", "es", "fr", "de"])
@pytest.mark.parametrize(("chip", "stored"), [(0, {"name": "Mina"}), (1, {})])
def test_the_chips_work_in_every_language(locale, chip, stored, hear):
    talk = talk_to(form(BookingSlots), locale=locale)
    options = hear(talk, checks={"name": "Mina"}).prompt["options"]
    assert talk.step(options[chip]["label"]).slots == stored


def test_a_check_outlives_a_saved_state(hear):
    talk = talk_to(intake := form(BookingSlots))
    hear(talk, checks=THREE)
    chat = Chat(intake, state=json.loads(json.dumps(talk.state)), now=NOW)
    chat.say("Yes").expect(values=THREE)


def test_several_are_asked_at_once_and_the_same_reading_can_overrule_one(talk, hear):
    assert hear(talk, checks=THREE).short_message.splitlines() == [
        "Have I got these right?",
        "- Name: Mina Park",
        "- Event date: Saturday 19 June 2027",
        "- Location: The Barn",
    ]
    reply = hear(talk, act=Act.AGREE, values={"location": "The Mill"})
    assert (hear.situation.checking, hear.asked) == (THREE, None)
    assert reply.slots == {"name": "Mina Park", "event_date": "2027-06-19", "location": "The Mill"}


def test_after_a_no_to_several_they_come_one_at_a_time(talk, hear):
    hear(talk, checks=THREE)
    assert [talk.step(said).prompt["question"] for said in ("No", "Yes", "No", "Yes")] == [
        "Is your name Mina Park?",
        "Is the event date Saturday 19 June 2027?",
        "Is the location The Barn?",
        "What is your email address?",
    ]
    assert talk.step().slots == {"name": "Mina Park", "location": "The Barn"}


@pytest.mark.parametrize(
    ("found", "stands"),
    [
        ({"act": Act.WAIT}, True),
        ({"question": "Why?"}, True),
        ({"act": Act.UNSURE}, False),
        ({"values": {"email": "mina@example.com"}}, False),
        ({}, False),
    ],
)
def test_only_a_question_or_a_wait_leaves_a_check_standing(talk, hear, found, stands):
    hear(talk, checks={"name": "Mina"})
    reply = hear(talk, **found)
    assert reply.prompt["question"] == ("Is your name Mina?" if stands else "What is your name?")
    assert "name" not in reply.slots


def test_typed_values_settle_a_check(talk, hear):
    hear(talk, checks={"name": "Mina", "location": "The Barn"})
    reply = talk.step(values={"name": "Nina"})
    assert (reply.slots, reply.prompt["slot"]) == ({"name": "Nina"}, "email")


def test_an_invalid_value_is_dropped_in_silence_unless_it_was_asked_for(hear):
    def validate_name(self, value, context):
        raise Invalid("We know no such person.")

    talk = talk_to(form(BookingSlots, validate_name=validate_name))
    reply = hear(talk, checks={"name": "Mina", "guest_count": 900})
    assert reply.invalid_slots == {"name": ["We know no such person."]}
    assert "900" not in json.dumps(talk.state | {"key": ""})


@pytest.mark.parametrize("confirm", [None, True])
@pytest.mark.parametrize(("said", "name"), [("Yes", "Linda"), ("No", "Mina Park")])
def test_neither_raising_nor_answering_a_check_submits(at_summary, hear, confirm, said, name):
    raised = hear(
        at_summary, checks={"name": "Linda"}, act=Act.AGREE, complete=True, step={"confirm": confirm}
    )
    assert (raised.assistant_message, raised.summary) == ("Change the name from Mina Park to Linda?", None)
    assert at_summary.step(confirm=True, revision=raised.revision).prompt == raised.prompt
    reply = at_summary.step(said, confirm=confirm, revision=raised.revision)
    assert (reply.status, reply.slots["name"]) == ("needs_confirmation", name)
    assert not at_summary.step("Yes", revision=raised.revision).executed  # a second click, or another tab
    assert at_summary.step(confirm=True).executed


def test_with_confirmation_off_a_yes_to_a_check_leads_to_the_summary(hear):
    talk = talk_to(form(meta={"confirm_before_submit": False}, name=slots.Name()))
    hear(talk, checks={"name": "Mina"})
    assert talk.step("Yes").status == "needs_confirmation"


def test_a_yes_to_an_earlier_check_stores_nothing(talk, hear):
    earlier = hear(talk, checks={"name": "Mina"}).revision
    hear(talk, checks={"name": "Nina"})
    assert talk.step("Yes", revision=earlier).prompt["question"] == "Is your name Nina?"


def test_a_secret_is_asked_for_again_and_never_shown(hear):
    talk = talk_to(form(word=slots.String(sensitive=True)))
    first = hear(talk, "swordfish", checks={"word": "swordfish"})
    assert (first.slots, first.prompt["slot"]) == ({}, "word")
    second = hear(talk, "swordfish", checks={"word": "swordfish"})
    assert second.slots == {"word": "••••"}
    assert "swordfish" not in f"{first} {second}"


def test_a_check_for_a_dormant_slot_waits_until_it_applies(hear):
    talk = talk_to(form(call=slots.Boolean(), day=slots.Date(when=lambda values: values["call"])))
    assert hear(talk, checks={"day": "2027-06-19"}).prompt["slot"] == "call"
    assert talk.step(values={"call": True}).prompt["question"] == "Is the day Saturday 19 June 2027?"


def test_a_check_waits_behind_a_refusal_and_a_look_does_not_open_it(talk, hear):
    assert hear(talk, values={"email": "nope"}, checks={"location": "The Barn"}).prompt["slot"] == "email"
    assert talk.step().prompt["slot"] == "email"
    assert talk.step(values={"email": "jo@example.com"}).prompt["question"] == "Is the location The Barn?"


def test_a_refused_check_is_a_miss_and_waiting_is_none(talk, hear):
    hear(talk, checks={"name": "Mina"})
    talk.step("No")
    for _ in range(3):
        assert hear(talk, act=Act.WAIT).assistant_message.startswith("No rush.")
        assert hear.situation.misses == 1


def test_typing_gets_through_in_the_end_whatever_the_reader_makes_of_it(talk, hear):
    replies = [hear(talk, "zzyzx o'null") for _ in range(2)]
    assert replies[-1].prompt["question"] == "Is your name zzyzx o'null?"
    assert talk.step("Yes").slots == {"name": "zzyzx o'null"}


@pytest.mark.parametrize(
    ("slot", "offered"),
    [(slots.String(required=False, ask=True), True), (slots.List(min=0), False), (slots.String(), False)],
)
def test_someone_who_is_unsure_is_told_if_they_can_skip(slot, offered, hear):
    assert ('"skip"' in hear(talk_to(form(answer=slot)), act=Act.UNSURE).assistant_message) == offered


@pytest.mark.parametrize(
    "found",
    [
        {},
        {"act": Act.CHAT},
        {"act": Act.SKIP},
        {"values": {"name": "Mina Park"}},
        {"checks": {"guest_count": 900}},
    ],
)
def test_the_same_card_never_comes_back_without_a_word(at_summary, hear, found):
    same = at_summary.step().short_message
    reply = hear(at_summary, **found)
    assert reply.ready_to_confirm and reply.short_message != same


def test_more_of_a_long_answer_is_said_to_be_added(hear):
    talk = talk_to(form(story=slots.Text(), name=slots.Name()), values={"story": "The box was torn."})
    reply = hear(talk, values={"story": "The box was torn. It was soaked too."})
    assert reply.assistant_message == "I've added that. What is your name?"


@pytest.mark.parametrize(
    ("slot", "stored", "status"),
    [
        (slots.List(min=0), {"items": []}, "needs_confirmation"),
        (slots.List(required=False, ask=True), {}, "needs_confirmation"),
        (slots.List(), {}, "invalid"),
        (slots.MultiChoice(["A", "B"]), {}, "invalid"),
    ],
)
def test_an_empty_list_is_an_answer_a_skip_or_too_little(slot, stored, status, hear):
    reply = hear(talk_to(form(items=slot)), values={"items": []})
    assert (reply.slots, reply.status) == (stored, status)
    assert ("I need at least 1." in reply.assistant_message) == (status == "invalid")


def test_an_adapter_that_fails_withdraws_nothing(hear):
    talk = Conversation(form(BookingSlots), adapter=(adapter := ScriptedAdapter(None)), now=NOW)
    assert hear(talk, checks={"name": "Mina"}).prompt["question"] == "Is your name Mina?"
    assert len(adapter.calls) == 1


@pytest.fixture
def guessing(monkeypatch):
    """A reader that takes any message for a likely name."""
    monkeypatch.setattr(readers, "read", lambda message, situation: reading(checks={"name": message}))


@pytest.mark.parametrize(
    ("answer", "name"),
    [({"message": "Yes"}, "Mina"), ({"confirm": False}, None), ({"values": {"name": "Jo"}}, "Jo")],
)
def test_a_check_over_http(guessing, tmp_path, answer, name):
    site = Site(f"sqlite:///{tmp_path}/site.db")
    asked = site.step(message="Mina")
    assert site.step()["prompt"] == asked["prompt"]
    assert site.step(revision=asked["revision"], **answer)["slots"].get("name") == name
    site.engine.dispose()


def test_the_plain_form_goes_on_from_an_open_check(guessing, tmp_path):
    site = Site(f"sqlite:///{tmp_path}/site.db")
    site.post(message="Mina")
    page, here = "/llm/intakes/lead?thread=t", {"Origin": "http://localhost"}
    assert "Mina" not in site.client.get(page).text
    posted = {"slot.name": "Jo", "slot.email": "jo@example.com"}
    assert "Shall I send it?" in site.client.post(page, data=posted, headers=here, follow_redirects=True).text
    assert site.post().json["slots"] == {"name": "Jo", "email": "jo@example.com"}
    site.engine.dispose()


@pytest.mark.parametrize(
    ("message", "stored"),
    [
        ("yes and branding too", ["Branding", "Web design"]),
        ("yes, branding", ["Branding", "Web design"]),
        ("yep, also photography", ["Web design", "Photography"]),
        ("and branding as well", ["Branding", "Web design"]),
        ("no, branding", ["Branding"]),
        ("no, branding and also photography", ["Branding", "Photography"]),
        ("just branding", ["Branding"]),
        ("branding", ["Branding"]),
    ],
)
def test_a_reply_can_add_to_the_list_that_is_being_checked(hear, message, stored):
    class Quote(Intake):
        services = slots.MultiChoice(["Branding", "Web design", "Photography"])
        email = slots.Email()

    talk = talk_to(form(Quote))
    hear(talk, checks={"services": ["Web design"]})
    assert talk.step(message).slots == {"services": stored}


def test_several_values_stay_on_offer_after_one_reply_that_is_not_understood(talk, hear):
    hear(talk, checks=THREE)
    assert "Have I got these right?" in hear(talk).assistant_message
    assert hear(talk, act=Act.AGREE).slots.keys() == THREE.keys()


def test_a_second_such_reply_drops_them(talk, hear):
    hear(talk, checks=THREE)
    hear(talk)
    reply = hear(talk)
    assert (reply.slots, reply.prompt["slot"]) == ({}, "name")
