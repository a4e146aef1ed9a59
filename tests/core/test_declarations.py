import datetime as dt

import jsonschema
import pytest

from flask_intake import Conversation, Intake, SetupError, slots
from flask_intake.intake import spec_of

from .forms import BOOKING, NOW, BookingSlots, form, talk_to


async def later(self, values, context):
    pass


@pytest.mark.parametrize(
    ("declare", "fix"),
    [
        (lambda: form(name=slots.Name), r"Call it: slots.Name\(\)"),
        (lambda: form(name=(slots.Name(),)), "Remove the comma"),
        (lambda: form(), "no slots"),
        (lambda: BookingSlots, "def submit"),
        (lambda: form(x=slots.String())(), "not an instance"),
        (lambda: form(x=slots.String(), submit=lambda self, values: 1), r"submit\(self, values, context\)"),
        (lambda: form(x=slots.String(), submit=later), "Remove `async`"),
        (lambda: form(validate=slots.Boolean()), "Rename the slot"),
        (lambda: form(email=slots.Email(), validate_emial=lambda s, v, c: 1), "'validate_email'"),
        (lambda: form(meta={"confirm_before_sumbit": False}), "'confirm_before_submit'"),
        (lambda: form(x=slots.String(), confirm_before_submit=False), "inner `class Meta`"),
        (lambda: form(meta={"id": "a/b"}), "goes in a URL"),
        (lambda: form(x=slots.String(), meta={"allow": "staff"}), "must be a function"),
        (lambda: form(x=slots.Integer(max=5, default=9)), "change the default of x"),
        (lambda: form(__annotations__={"name": slots.Name()}), "Write `name = ...`"),
        (lambda: type("Form", (form(x=slots.String()),), {"meta": type("meta", (), {})}), "`class Meta`"),
        (lambda: slots.String(requird=False), "no option 'requird'. Did you mean 'required'"),
        (lambda: slots.Email(optional=True), "Did you mean 'required'"),
        (lambda: slots.Email(maxlength=9), "Did you mean 'max_length'"),
        (lambda: slots.Date(colour="red"), "Use one of: ask, default, .*, prefer, "),
        (lambda: slots.Object(make=slots.String), r"Call it: slots.String\(\)"),
        (lambda: slots.String(pattern="("), "regular expression"),
        (lambda: slots.String(when="plan"), "must be a function"),
        (lambda: slots.Integer(min=5, max=1), "Swap"),
        (lambda: slots.Date(min="soon"), "of its own type"),
        (lambda: slots.Date(prefer="later"), '"past" or "future"'),
        (lambda: slots.Money(currency="dollars"), "ISO code"),
        (lambda: slots.Phone(region="UK"), "country code"),
        (lambda: slots.Choice("Gold"), "list of choices"),
        (lambda: slots.Choice(["a", "a"]), "same value"),
        (lambda: slots.Choice(["a"], synonyms={"b": ["c"]}), "not a choice"),
        (lambda: slots.List(slots.Email), "Call it"),
        (lambda: [form(x=slots.String()), form(x=slots.String())], "another Meta.id"),
    ],
)
def test_a_mistake_fails_at_start_up_and_names_the_fix(declare, fix):
    with pytest.raises(SetupError, match=fix):
        Conversation(declare())


@pytest.mark.parametrize(
    ("given", "fix"), [(None, "must return a list"), ([(NOW, NOW)], "set the slot's `minutes`")]
)
def test_openings_of_the_wrong_shape_are_logged_with_the_fix(given, fix, caplog):
    assert talk_to(form(visit=slots.Appointment(lambda: given))).step("tuesday").status == "error"
    assert fix in caplog.text


def test_a_validator_that_returns_false_is_told_to_raise(caplog):
    talk_to(form(agreed=slots.Boolean(), validate_agreed=lambda self, value, context: value)).step("no")
    assert not caplog.text
    talk_to(form(age=slots.Integer(), validate_age=lambda self, value, context: value > 17)).step("9")
    assert "validate_age returned False, which refuses nothing. Raise Invalid" in caplog.text


def test_a_clock_with_no_zone_is_refused():
    with pytest.raises(SetupError, match="time zone"):
        Conversation(form(x=slots.String()), now=dt.datetime(2027, 1, 1))


def test_id_title_and_description_come_from_the_class():
    class HTTPSupportTicketIntake(Intake):
        """Report a fault."""

    spec = spec_of(HTTPSupportTicketIntake)
    assert (spec.id, spec.title, spec.description) == (
        "http_support_ticket",
        "Http support ticket",
        "Report a fault.",
    )


def test_a_slot_can_have_the_name_of_an_option():
    names = ["id", "title", "description", "slots", "spec"]
    intake = form(**{name: slots.String() for name in names})
    talk_to(intake, values=dict.fromkeys(names, "x")).step("yes")
    assert intake.sent == [dict.fromkeys(names, "x")]


def test_a_subclass_adds_replaces_and_drops_slots():
    parent = form(BookingSlots, {"id": "parent", "confirm_before_submit": False})
    child = spec_of(form(parent, called="Child", email=None, name=slots.String(), note=slots.Text()))
    assert (child.id, child.confirm_before_submit) == ("child", False)
    assert [*child.slots][:2] == ["name", "event_date"]
    assert (child.slots["name"].kind, [*child.slots][-1]) == ("string", "note")


def test_json_schema():
    schema = form(BookingSlots).json_schema()
    jsonschema.Draft202012Validator.check_schema(schema)
    assert schema["required"] == list(BOOKING)
    valid = jsonschema.Draft202012Validator(schema).is_valid
    assert valid(BOOKING | {"package": "Gold"})
    assert not any(valid(BOOKING | bad) for bad in ({"guest_count": 501}, {"package": "Tin"}, {"extra": 1}))
