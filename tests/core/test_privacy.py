import pytest

from flask_intake import Invalid, slots
from flask_intake.testing import ScriptedAdapter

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
    for message in [*said, "nun ja xk4 471 902 war doch schon richtig so", "yes", "yes", f"thanks {SECRET}"]:
        reply = talk.step(message)
        shown += [reply.to_dict(), talk.trace.to_dict()]
    assert (seen, reply.executed, len(adapter.calls)) == ([SECRET, SECRET], True, 1)
    assert "471" not in f"{shown} {adapter.calls} {caplog.text}".replace(reply.idempotency_key, "")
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
def test_long_text_does_not_keep_a_copy_of_a_secret(said):
    talk = talk_to(form(problem=slots.Text(), pin=slots.String(sensitive=True)))
    reply = [talk.step(message) for message in said][-1]
    assert "••••" in reply.slots["problem"]
    assert SECRET not in str(reply.to_dict())
