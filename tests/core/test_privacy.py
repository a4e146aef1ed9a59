import re

import pytest

from flask_intake import Invalid, slots
from flask_intake.testing import ScriptedAdapter
from tests.llm.scripted import Scripted

from .forms import form, talk_to

SECRET = "XK4471902"


def passport_form(**body):
    return form(
        name=slots.Name(), passport=slots.String(sensitive=True, max_length=12), city=slots.String(), **body
    )


def test_a_sensitive_value_reaches_submit_and_nothing_else(caplog):
    seen, adapter = [], ScriptedAdapter()

    def submit(self, values, context):
        seen.append(values["passport"])
        if len(seen) == 1:
            raise RuntimeError(f"could not store {values}")
        return {"values": values, "note": f"for {values['passport']}"}

    talk, shown = talk_to(passport_form(submit=submit), adapter=adapter), []
    said = ["Mina", f"{SECRET} and far too long", SECRET, "what do you have so far?", "Leeds"]
    for message in [
        *said,
        "nou xk4 471 902 klopte toch echt al niet slecht",
        "yes",
        "yes",
        f"thanks {SECRET}",
    ]:
        reply = talk.step(message)
        shown += [reply.to_dict(), talk.trace.to_dict()]
    assert (seen, reply.executed) == ([SECRET, SECRET], True)
    assert adapter.calls[-1].message == "nou •••• klopte toch echt al niet slecht"
    everything = f"{shown} {adapter.calls} {caplog.text}".replace(reply.idempotency_key, "")
    assert "471" not in re.sub(r"\d+\.\d+", "", everything)  # a trace's timings may have any digits
    assert "RuntimeError" in caplog.text


@pytest.mark.parametrize(
    "message", [f"passport: {SECRET}", f"oh und mein Passport wäre dann übrigens {SECRET} gewesen"]
)
def test_a_turn_that_names_a_sensitive_slot_is_kept_from_the_model(message):
    adapter = ScriptedAdapter()
    reply = talk_to(passport_form(), adapter=adapter).step(message)
    assert (reply.echo, adapter.calls) == ("••••", [])
    assert SECRET not in str(reply.to_dict())


def test_a_validator_that_quotes_a_sensitive_value_is_masked():
    def validate_passport(self, value, context):
        raise Invalid(f"{value} has expired.")

    reply = talk_to(passport_form(validate_passport=validate_passport)).step(values={"passport": SECRET})
    assert reply.invalid_slots == {"passport": ["•••• has expired."]}
    assert SECRET not in str(reply.to_dict())


def test_masking_leaves_alone_what_merely_contains_a_secret():
    returned = {"id": 123, "reference": "T-91234", "given": [{"pin": 123}], "note": "PIN 123."}
    talk = talk_to(form(pin=slots.Integer(sensitive=True), submit=lambda *_: returned), values={"pin": 123})
    assert talk.step("yes").execution_result == returned | {"given": [{"pin": "••••"}], "note": "PIN ••••."}


def test_a_correction_to_a_sensitive_answer_is_not_taken_for_the_next_one():
    talk = talk_to(passport_form(), values={"name": "Mina"})
    talk.step("XK0000000")
    assert SECRET not in str(talk.step(f"sorry, I meant {SECRET}").to_dict())


def test_after_a_handoff_at_a_sensitive_question_messages_are_readable():
    talk = talk_to(passport_form(handoff=lambda *_: None), values={"name": "Mina"})
    assert talk.step("get me a person").status == "handed_off"
    assert talk.step("call me after five").echo == "call me after five"


def test_the_schema_holds_no_sensitive_default():
    card = slots.Object({"pin": slots.String(default=SECRET)}, sensitive=True)
    assert SECRET not in str(form(card=card, code=slots.String(default=SECRET, sensitive=True)).json_schema())


@pytest.mark.parametrize(
    "said", [[f"Cannot log in, my pin is {SECRET}", SECRET], [f"It refuses {SECRET} today", SECRET]]
)
def test_long_text_does_not_keep_a_copy_of_a_secret(said, hear):
    talk = talk_to(form(problem=slots.Text(), pin=slots.String(sensitive=True)))
    hear(talk, said[0], values={"problem": said[0]})
    reply = talk.step(said[1])
    assert "••••" in reply.slots["problem"]
    assert SECRET not in str(reply.to_dict())


def door(**more):
    """The PIN is asked for second, after a question that any words would answer."""
    pin = slots.String(label="Door PIN", pattern=r"\d{4}", sensitive=True, required=False, ask=True)
    return form(employer=slots.String(), pin=pin, **more or {"languages": slots.List()})


def played(intake, *messages, **options):
    """The last reply, and everything that any turn showed, kept or sent."""
    talk, shown = talk_to(intake, adapter=(adapter := ScriptedAdapter()), **options), []
    for message in messages:
        reply = talk.step(message)
        shown += [reply.to_dict() | {"idempotency_key": None}, [span.input for span in talk.trace.spans]]
    return reply, f"{shown} {[call.message for call in adapter.calls]}"


@pytest.mark.parametrize(
    "said",
    [
        ["Acme", "482", "oops i meant 4821"],
        ["Acme", "1111", "oops i meant 4821"],
        ["Acme", "1111", "English, PIN 4821"],
        ["Acme", "1111", "English", "change my code to 4821"],
        ["Acme", "never mind", "4821"],
        ["Acme", "482", "skip", "4821"],
        ["Acme", "4821", "English and 4821"],
        ["Acme, my pin is four eight two one", "Acme", "4821"],
        ["4821 is my pin"],
        ["Acme 我的PIN是4821"],
    ],
)
def test_a_pin_is_kept_out_wherever_it_is_typed(said):
    reply, shown = played(door(), *said)
    assert "4821" not in shown and "eight" not in shown
    assert reply.slots.get("employer") in (None, "Acme")


def test_a_pin_is_kept_out_before_the_shared_chat_has_chosen():
    talk = talk_to([door(), form(called="Other", name=slots.Name())], model=(model := Scripted("")))
    assert talk.step("hello there, 4821").echo == "hello there, ••••"
    assert "4821" not in f"{talk.state | {'key': ''}} {model.prompts}"


def test_a_list_loses_only_the_item_with_the_secret(hear):
    talk = talk_to(door(), values={"employer": "Acme", "pin": "1111"})
    reply = hear(talk, "English, PIN 5937", values={"languages": "English, PIN 5937"})
    assert (reply.slots["languages"], reply.echo) == (["English"], "••••")


@pytest.mark.parametrize("order", [("street", "pin"), ("pin", "street")])
def test_a_pin_that_is_also_the_house_number_is_not_given_away(order, hear):
    declared = {"street": slots.String(), "pin": slots.String(pattern=r"\d{4}", sensitive=True)}
    said = {"street": "1742 Elm Street", "pin": "1742", "story": "The bell at 1742 Elm Street is broken."}
    talk = talk_to(intake := form(**{name: declared[name] for name in order}, story=slots.Text()))
    echoes = {
        name: hear(talk, said[name], values={name: said[name]}, complete=True).echo
        for name in (*order, "story")
    }
    talk.step(confirm=True)
    assert (echoes, intake.sent) == (said | {"pin": "••••"}, [said])


def test_an_answer_that_happens_to_be_the_secret_can_be_given_by_name(hear):
    talk = talk_to(door(room=slots.String()), values={"employer": "Acme", "pin": "1742"})
    assert '"Room: …"' in hear(talk, "1742", values={"room": "1742"}).assistant_message
    assert hear(talk, "Room: 1742", values={"room": "1742"}).slots["room"] == "1742"


@pytest.mark.parametrize(
    "story",
    [
        "My password is not working since the update.",
        "I forgot my password, and the error code is 500.",
        "The password reset link never came. Order 77120, from March 2026.",
    ],
)
def test_a_story_about_a_secret_is_kept_whole(story):
    talk = talk_to(form(story=slots.Text(), password=slots.String(min_length=6, sensitive=True)))
    assert talk.step(values={"story": story}).slots["story"] == story


def test_words_that_a_label_or_an_option_shares_are_left_in_a_story():
    secrets = {
        "ssn": slots.String(label="Social security number", sensitive=True),
        "condition": slots.Choice(["Asthma", "None"], sensitive=True),
    }
    story = "Security was rude. The car's condition is bad. None of us was hurt."
    talk = talk_to(form(**secrets, story=slots.Text()), values={"ssn": "123-45-6789", "condition": "None"})
    assert talk.step(values={"story": story}).slots["story"] == story


@pytest.mark.parametrize(("name", "answer"), [("street", "120 Pin Oak Drive"), ("firm", "Pin Factory")])
def test_an_answer_can_have_the_secrets_name_in_it(name, answer):
    talk = talk_to(door(**{name: slots.String()}))
    assert talk.step(values={name: answer}).slots == {name: answer}


def test_ordinary_numbers_beside_a_pin_are_stored_and_readable():
    intake = door(day=slots.Date(), budget=slots.Money(), phone=slots.Phone())
    talk = talk_to(intake, values={"employer": "Acme"})
    talk.step("4821")
    said = ["June 20 2027", "1500", "+1 202 555 0143"]
    assert [talk.step(message).echo for message in said] == said
    assert talk.step().ready_to_confirm


@pytest.mark.parametrize(
    "born",
    [
        "August 23rd, 1961",
        "the 23rd of aug 61",
        "23/08/61",
        "1961-08-23",
        "23-Aug-1961",
        "23 de agosto de 1961",
        "23. August 1961",
        "23 aout 1961",
        "1961年8月23日",
    ],
)
def test_a_sensitive_date_is_known_by_its_shape_before_it_is_asked_for(born, hear):
    intake = form(name=slots.Name(), dob=slots.Date(sensitive=True))
    talk = talk_to(intake, adapter=(adapter := ScriptedAdapter()))
    echo = hear(talk, f"nun ja, {born} btw").echo
    assert echo.startswith("nun ja") and not any(map(str.isdigit, echo)) and adapter.calls == []


def test_a_date_that_is_another_answer_is_readable_beside_a_sensitive_one():
    talk = talk_to(form(day=slots.Date(), story=slots.Text(), dob=slots.Date(sensitive=True)))
    assert talk.step("June 20th, 2027").echo == "June 20th, 2027"
    story = "It has hurt since 3 May 2020."
    assert talk.step(values={"story": story}).slots == {"day": "2027-06-20", "story": story}


def test_a_finished_conversation_no_longer_holds_the_secret():
    talk = talk_to(passport_form(), values={"name": "Mina", "passport": "XK0000000", "city": "Leeds"})
    talk.step(values={"passport": SECRET})
    assert talk.step(confirm=True).executed
    assert talk.state["values"]["passport"] == "••••"
    assert "XK" not in str(talk.state) and "shown" not in talk.state
