"""A slot with only a label is asked for grammatically, whatever the label."""

import datetime as dt
import re

import pytest
from babel import Locale

from flask_intake import slots
from flask_intake.slots.pattern_examples import example_for
from flask_intake.wording import words_for
from tests.core.forms import form, talk_to

from .test_catalogue_files import save

LEVELS = ["Low", "High"]


def question(name, slot, locale=None):
    return slot.named(name).default_question(words_for(locale and Locale(locale)))


@pytest.mark.parametrize(
    ("name", "slot", "asked"),
    [
        ("event_date", slots.Date(), "What is the event date?"),
        ("reason_for_visit", slots.String(), "What is the reason for visit?"),
        ("dietary_needs", slots.String(), "What are the dietary needs?"),
        ("vat_number", slots.String(), "What is the VAT number?"),
        ("your_budget", slots.Money(), "What is your budget?"),
        ("dob", slots.Date(), "What is the date of birth?"),
        ("first_name", slots.Name(), "What is your first name?"),
        ("policyholder", slots.Name(), "Who is the policyholder?"),
        ("pick_up_date", slots.Date(), "What is the pick up date?"),
        ("check_in_time", slots.Time(), "What is the check in time?"),
        ("preferred_move_in_date", slots.Date(), "What is the preferred move in date?"),
        ("date_of_check_in", slots.Date(), "What is the date of check in?"),
        ("start_up_costs", slots.Money(), "What are the start up costs?"),
        ("set_up_time", slots.Time(), "What is the set up time?"),
        ("call_back_date", slots.Date(), "What is the call back date?"),
        ("follow_up_date", slots.Date(), "What is the follow up date?"),
        ("pick_up_contact", slots.Name(), "Who is the pick up contact?"),
        ("walk_in_guests", slots.Integer(), "How many walk in guests?"),
        ("add_on_type", slots.Choice(LEVELS), "Which add on type: Low or High?"),
        ("pick_date", slots.Date(), "What should I put for “Pick date”?"),
        ("pick_up_at_store", slots.String(), "What should I put for “Pick up at store”?"),
        ("change_in_address", slots.String(), "What should I put for “Change in address”?"),
        ("years_experience", slots.Integer(), "What should I put for “Years experience”?"),
        ("from_address", slots.String(), "What should I put for “From address”?"),
        ("confirm_email", slots.Email(), "What should I put for “Confirm email”?"),
        ("noticed_on", slots.Date(), "What should I put for “Noticed on”?"),
        ("starts", slots.Time(), "What should I put for “Starts”?"),
        ("x", slots.Number(label="Weight (kg):"), "What should I put for “Weight (kg)”?"),
        ("what_you_need", slots.Text(), "What should I put for “What you need”?"),
        ("what_happened", slots.Text(), "What happened?"),
        ("how_did_you_hear_about_us", slots.String(), "How did you hear about us?"),
        ("x", slots.Text(label="Describe the problem:"), "Describe the problem."),
        ("years_of_experience", slots.Integer(), "How many years of experience?"),
        ("days_off_work", slots.Integer(), "How many days off work?"),
        ("number_of_guests", slots.Integer(), "How many guests?"),
        ("drivable", slots.Boolean(), "Drivable: yes or no?"),
        ("do_you_smoke", slots.Boolean(), "Do you smoke?"),
        ("priority", slots.Choice(LEVELS), "Which priority: Low or High?"),
        ("packed_by", slots.Choice(LEVELS), "What should I put for “Packed by”: Low or High?"),
        ("x", slots.Choice(LEVELS, label="How bad is it?"), "How bad is it? The options are Low or High."),
    ],
)
def test_english(name, slot, asked):
    assert question(name, slot) == asked


@pytest.mark.parametrize(
    ("locale", "name", "slot", "asked"),
    [
        ("es", "zip_code", slots.String(), "¿Cuál es el código postal?"),
        ("es", "nombre", slots.Name(), "¿Cómo te llamas?"),
        ("es", "x", slots.String(label="¿Qué raza es?"), "¿Qué raza es?"),
        ("es", "matricula", slots.String(), "¿Qué anoto en «matricula»?"),
        ("fr", "guests", slots.Integer(), "Combien d’invités\N{NO-BREAK SPACE}?"),
        ("de", "geburtsdatum", slots.Date(), "Wie lautet das Geburtsdatum?"),
        ("de", "x", slots.Name(label="Surname"), "Wie lautet Ihr Nachname?"),
    ],
)
def test_other_languages(locale, name, slot, asked):
    assert question(name, slot, locale) == asked


@pytest.mark.parametrize(
    ("pattern", "example"),
    [
        (r"^[A-Z]{2}-\d{6}$", "AB-123456"),
        (r"\d{5}(-\d{4})?", "12345"),
        (r"(INV|CR)/[0-9]{2,}\.[a-z]", "INV/123.a"),
        (r"((a{60}){60}){60}", ""),
    ],
)
def test_an_example_is_made_from_a_pattern(pattern, example):
    assert example_for(pattern) == example
    assert not example or re.fullmatch(pattern, example)


@pytest.mark.parametrize(
    ("pattern", "reason"),
    [
        (r"[A-Z]{2}-\d{6}", "It should look like this: AB-123456."),
        (r"\d{4}", "It needs to be 4 digits."),
        (r"(?=.*\d)[A-Z\d]{8}", "That isn't in the format I need."),  # no example that would be refused too
    ],
)
def test_a_refused_format_is_shown(pattern, reason):
    reply = talk_to(form(code=slots.String(pattern=pattern))).step(values={"code": "?"})
    assert reply.invalid_slots == {"code": [reason]}


def test_a_birth_date_has_no_weekday():
    talk = talk_to(form(born=slots.Date(), visit=slots.Date()))
    reply = talk.step(values={"born": "1985-04-03", "visit": "2027-06-19"})
    assert [row["text"] for row in reply.summary] == ["3 April 1985", "Saturday 19 June 2027"]


@pytest.mark.parametrize(
    ("typed", "said"),
    [("dana whitfield", "Dana Whitfield"), ("ana de la cruz", "Ana de la Cruz"), ("DeShawn", "DeShawn")],
)
def test_a_name_is_kept_as_typed_and_said_with_capitals(typed, said):
    reply = talk_to(form(name=slots.Name())).step(values={"name": typed})
    assert reply.slots == {"name": typed} and reply.short_message.startswith(f"Thanks, {said}. ")


@pytest.mark.parametrize(("typed", "said"), [("ana de la cruz", "Ana de la Cruz"), ("DeShawn", "DeShawn")])
def test_the_success_message_says_a_name_as_the_chat_does(typed, said):
    meta = {"success_message": "Thanks, {name}: {item} for {child}."}
    intake = form(meta=meta, name=slots.Name(), child=slots.Name(), item=slots.String())
    values = {"name": typed, "child": "mia", "item": "red boots"}
    reply = talk_to(intake, values=values).step("yes")
    assert reply.assistant_message == f"Thanks, {said}: red boots for Mia."
    assert reply.slots == values


def test_several_values_are_said_back_in_one_shape():
    intake = form(horse=slots.String(), stalls=slots.Integer(), day=slots.Date(), note=slots.Text())
    reply = talk_to(intake, locale="en-US").step(values={"horse": "Willow", "stalls": 2, "day": "2027-06-19"})
    assert reply.short_message.startswith("Got it: Willow (horse); 2 stalls; Saturday, June 19, 2027. ")


def test_spanish_and_french_have_their_own_small_rules():
    spanish = words_for(Locale("es"))
    assert spanish.join(["siete", "ocho"], "or") == "siete u ocho"
    assert [spanish.join(["agua", last]) for last in ("higos", "hielo")] == ["agua e higos", "agua y hielo"]
    assert words_for(Locale("fr")).date(dt.date(2027, 7, 1)) == "jeudi 1er juillet 2027"


def test_a_catalogue_can_give_a_whole_default_question(tmp_path):
    save(tmp_path, "es", 'msgid "What is the venue?"\nmsgstr "¿En qué sala?"\nmsgid "Venue"\nmsgstr "Sala"\n')
    talk = talk_to(form(venue=slots.String()), locale="es", translations=tmp_path)
    assert talk.step().prompt["question"] == "¿En qué sala?"
