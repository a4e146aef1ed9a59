import datetime as dt

import pytest

from flask_intake import Intake, slots
from flask_intake.testing import Chat, ScriptedAdapter


class Visit(Intake):
    """Book a visit."""

    day = slots.Date()
    guests = slots.Integer(min=1)
    code = slots.String(sensitive=True, required=False)

    def submit(self, values, context):
        return {"at": context.now}


def test_a_conversation_in_a_few_lines():
    chat = Chat(Visit).expect("collecting", asks="day").say("2027-06-20", "4").fill(code="hunter2")
    chat.expect("needs_confirmation", values={"day": "2027-06-20", "guests": 4, "code": "hunter2"})
    chat.expect(values={"day": dt.date(2027, 6, 20)}).confirm()
    assert chat.submitted == {"day": dt.date(2027, 6, 20), "guests": 4, "code": "hunter2"}
    assert chat.reply.execution_result == {"at": "2027-03-10T12:00:00+00:00"}


@pytest.mark.parametrize(
    ("expected", "problem"),
    [
        ({"status": "executed"}, "The status is 'needs_clarification', not 'executed'."),
        ({"asks": "day"}, "It asks for 'guests', not 'day'."),
        ({"says": "Goodbye"}, "It doesn't say 'Goodbye'."),
        ({"values": {"day": None}}, "day is '2027-06-20', not None."),
        ({"values": {"dya": None}}, "There is no slot 'dya'."),
    ],
)
def test_a_failure_shows_the_transcript(expected, problem):
    with pytest.raises(AssertionError) as failure:
        Chat(Visit).say("2027-06-20").expect(**expected)
    assert str(failure.value).startswith(problem)
    assert "you: 2027-06-20" in str(failure.value)
    assert "How many guests?" in str(failure.value)


@pytest.mark.parametrize("name", ["submit", "validate", "validate_guests", "after_submit"])
def test_an_exception_in_the_apps_code_is_raised(name):
    broken = type("Broken", (Visit,), {name: lambda self, values, context: 1 / 0})
    with pytest.raises(ZeroDivisionError) as failure:
        Chat(broken).say("2027-06-20", "4").confirm()
    assert "you: 4" in failure.value.__notes__[0]


def test_with_submit_off_no_hook_with_effects_runs():
    hooks = dict.fromkeys(["submit", "after_submit", "handoff"], lambda self, values, context: 1 / 0)
    broken = type("Broken", (Visit,), hooks)
    assert Chat(broken, submit=False).say("2027-06-20", "4").confirm().submitted["guests"] == 4
    Chat(broken, submit=False).say("get me a person").expect("handed_off")


def test_several_intakes_are_routed():
    Chat([Visit]).say("Visit").expect(asks="day")


def test_a_scripted_adapter_replies_fails_and_remembers():
    adapter = ScriptedAdapter(TimeoutError(), {"guests": 2})
    chat = Chat(Visit, adapter=adapter, values={"day": "2027-06-20"})
    chat.say("whoever fits on a tandem").expect(asks="guests", values={"guests": None})
    chat.say("a tandem's worth of riders").expect("needs_confirmation", values={"guests": 2})
    assert [call.slots for call in adapter.calls] == [{"day": "2027-06-20"}] * 2
    assert adapter.calls[1].message == "a tandem's worth of riders"
