"""Conditions, and choices, bounds and defaults that are computed from other answers."""

import datetime as dt
import uuid

from flask_intake import Invalid, slots

from .forms import form, talk_to


def test_a_condition_can_read_part_of_an_object():
    address = slots.Object(
        street=slots.String(), country=slots.Choice(["US", "NO"]), unit=slots.String(required=False)
    )
    intake = form(address=address, vat=slots.String(when=lambda values: values["address"]["country"] == "NO"))
    talk = talk_to(intake)
    assert talk.step("1 Main Street").missing_slots == ["address.country"]
    assert talk.step(values={"address.country": "NO"}).missing_slots == ["vat"]
    talk.step(values={"vat": "123"})
    talk.step("yes")
    assert intake.sent[0]["address"]["unit"] is None


def test_bounds_and_defaults_follow_slots_that_are_declared_later():
    intake = form(
        plan=slots.Choice(["Large", "Small"]),
        extras=slots.Integer(max=lambda values: values["cap"]),
        double=slots.Integer(default=lambda values: values["cap"] * 2),
        cap=slots.Integer(default=lambda values: {"Large": 10, "Small": 2}[values["plan"]]),
    )
    talk = talk_to(intake, values={"plan": "Large", "extras": 8})
    reply = talk.step(values={"plan": "Small"})
    assert (reply.slots, reply.missing_slots) == ({"plan": "Small", "double": 4, "cap": 2}, ["extras"])


def test_a_condition_sees_a_later_computed_slot_as_a_python_value():
    weekend = slots.Boolean(when=lambda values: values["day"].weekday() >= 5)
    talk = talk_to(form(staff=weekend, day=slots.Date(min=lambda context: context.now.date())))
    talk.step("June 20")
    assert talk.step("yes").slots == {"staff": True, "day": "2027-06-20"}


def test_a_function_is_called_again_only_when_what_it_read_has_changed():
    calls = []
    rooms = {f"room{i}": slots.Choice(lambda context: calls.append(1) or ["A", "B"]) for i in range(10)}
    talk = talk_to(form(**rooms))
    calls.clear()
    assert talk.step(values=dict.fromkeys(rooms, "A")).ready_to_confirm
    assert len(calls) == 10


def test_a_choice_whose_label_has_changed_is_shown_again():
    plans = {"gold": "Gold ($5)"}
    talk = talk_to(form(plan=slots.Choice(lambda: plans)), values={"plan": "gold"})
    plans["gold"] = "Gold ($500)"
    assert "$500" in talk.step("yes").assistant_message
    assert talk.step("yes").executed


def test_no_choices_left_is_said_plainly():
    assert (
        "nothing to choose from"
        in talk_to(form(seat=slots.Choice(lambda context: []))).step().assistant_message
    )


def test_a_default_that_the_app_refuses_is_asked_for():
    def validate_seat(self, value, context):
        if value == 1:
            raise Invalid("Seat 1 is taken.")

    talk = talk_to(form(seat=slots.Integer(default=1), validate_seat=validate_seat))
    assert talk.step("yes").missing_slots == ["seat"]
    assert talk.step("skip").slots == {}


def test_computed_defaults_of_objects_and_ids():
    home = slots.Object({"city": slots.String()}, default=lambda: {"city": "Leeds"})
    values = talk_to(form(home=home, code=slots.String(default=uuid.uuid4))).step().slots
    assert (values["home"], uuid.UUID(values["code"]).version) == ({"city": "Leeds"}, 4)


def test_skipping_a_needed_part_drops_an_optional_object():
    work = slots.Object(
        {"street": slots.String(), "city": slots.String()}, required=False, ask=True, question="And work?"
    )
    talk = talk_to(form(work=work))
    assert talk.step().assistant_message.endswith("And work? What is the work street?")
    talk.step("1 Main Street")
    reply = talk.step("skip")
    assert (reply.status, reply.slots) == ("needs_confirmation", {})


def test_none_is_an_answer_where_the_minimum_is_zero():
    for step in ({"values": {"extras": []}}, {"message": "none"}):
        assert talk_to(form(extras=slots.MultiChoice(["a", "b"], min=0))).step(**step).slots == {"extras": []}


def test_a_moment_is_shown_in_the_visitors_zone():
    now = dt.datetime(2027, 3, 10, tzinfo=dt.timezone(dt.timedelta(hours=-7)))
    talk = talk_to(form(call=slots.DateTime()), values={"call": "2027-06-20T18:00:00Z"}, now=now)
    assert talk.step().summary[0]["text"].endswith("at 11 am")
