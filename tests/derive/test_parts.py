"""Addresses, consent and units, from schemas and forms."""

import wtforms

from flask_intake import Intake, slots
from flask_intake.derive import from_form, from_schema
from flask_intake.testing import Chat


def chat_for(schema):
    return Chat(from_schema("visit", schema=schema, handler=lambda values, context: values))


def test_an_intakes_own_schema_gives_the_same_slots_back():
    class Visit(Intake):
        address = slots.Address(country="US")
        weight = slots.Number(unit="kg")
        terms = slots.Consent("I accept the [terms](/terms).", version="7")

    chat = chat_for(Visit.json_schema()).say("10 Downing Street, London SW1A 2AA", "150 lbs")
    result = chat.expect(says="terms (/terms)").say("I agree").confirm().reply.execution_result
    assert (result["address"]["country"], result["weight"], result["terms"]["version"]) == ("GB", 68.04, "7")


def test_a_name_can_give_the_unit_and_a_constant_true_is_a_consent():
    properties = {
        "weight_kg": {"type": "number"},
        "price_per_kg": {"type": "number"},
        "terms": {"const": True, "description": "I accept the terms."},
    }
    chat = chat_for({"properties": properties, "required": list(properties)})
    chat.expect(says="What is the weight? (in kg)").say("150 lbs", "4").expect(says="I accept the terms.")
    result = chat.say("yes").confirm().reply.execution_result
    assert result == {"weight_kg": 68.04, "price_per_kg": 4, "terms": True}


def test_a_box_that_must_be_ticked_is_a_consent():
    class Join(wtforms.Form):
        terms = wtforms.BooleanField("I accept the terms", [wtforms.validators.DataRequired()], default=True)

    chat = Chat(from_form(Join, ["terms"], handler=lambda values, context: values))
    assert chat.expect(asks="terms").say("I agree").confirm().reply.execution_result == {"terms": True}
