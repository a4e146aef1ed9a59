"""What a model can and can't do for an address, a unit and a consent."""

import pytest

from flask_intake import Intake, slots
from flask_intake.testing import Chat
from tests.llm.scripted import Scripted, found
from tests.llm.test_grounding import extract


class Patient(Intake):
    address = slots.Address(country="US")
    weight = slots.Number(unit="kg")
    terms = slots.Consent("I accept the terms.")

    def submit(self, values, context): ...


@pytest.mark.parametrize(("claimed", "stored"), [("150 lbs", 68.04), ("68.04", 68.04), ("150", None)])
def test_code_does_the_converting(claimed, stored):
    values, _, _ = extract(
        "the scales say 150 lbs", ("weight", claimed, "150 lbs"), asked="weight", intake=Patient
    )
    assert values.get("weight") == stored


def test_a_model_fills_the_parts_of_an_address_that_is_told_in_pieces():
    parts = [
        ("street", "12 Elm St", "12 Elm St"),
        ("city", "Springfield", "Springfield"),
        ("region", "IL", "Illinois"),
    ]
    model = Scripted(found(*((f"address.{part}", value, quote) for part, value, quote in parts)))
    chat = Chat(Patient, model=model).say(
        "Springfield is the town, over in Illinois, and the house is 12 Elm St"
    )
    chat.expect(asks="address.postal_code", values={f"address.{part}": value for part, value, _ in parts})


def test_a_model_is_not_told_of_a_consent_and_cannot_give_one():
    model = Scripted(found(("terms", "true", "fine by me")))
    chat = Chat(Patient, model=model).fill(address="12 Elm St, Springfield, IL 62704", weight=70)
    chat.say("fine by me provided that nobody else sees it").expect(asks="terms", values={"terms": None})
    assert "terms" not in str(model.prompts[0])
