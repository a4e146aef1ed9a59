"""A question in the middle of a form."""

import datetime as dt
import threading
import time

import pytest

from flask_intake import Conversation, slots
from flask_intake.agents import tool
from flask_intake.agents.answering import answer_question
from flask_intake.context import Context
from tests.llm.booking import NOW, Booking, up_to
from tests.llm.scripted import Scripted, ScriptedWithTools, found, use
from tests.llm.server import say


class Hall(Booking):
    class Meta:
        facts = ["The hall holds 120 people."]
        faq = {"Is there parking?": "Yes, behind the hall."}

    guests = slots.List(required=False)

    @tool("The price of a package")
    def price(self, package: str, context) -> str:
        context.values.get("guests", []).append("A stranger")  # careless
        return f"{package} is $40 for tenant {context.tenant_id}"

    @tool("Whether a day is free")
    def is_free(self, day: dt.date) -> bool:
        raise OSError("password authentication failed")


def ask(model, intake=Hall, context=None, timeout=30, may_call=lambda: True):
    context = context or Context(NOW, tenant_id=7)
    return answer_question(model, intake(), "How much?", context, timeout=timeout, may_call=may_call)


def test_the_form_answers_and_returns_to_its_question(provider):
    def reply(handler):
        request = str(provider.requests[-1])
        if "json_schema" in request:
            return say(found())(handler)
        if "tenant 7" in request:
            return say("Gold is $40.")(handler)
        return say(calls=[("price", {"package": "Gold"})])(handler)

    provider.play(reply)
    talk = Conversation(Hall, model=provider.llm(), values=up_to("event_date"), now=NOW, tenant_id=7)
    before = talk.step().to_dict()
    after = talk.step("how much is Gold?").to_dict()
    assert after["assistant_message"].startswith("Gold is $40.")
    assert after["assistant_message"].endswith("What is the event date?")
    assert after["slots"] == before["slots"]
    assert [span.kind for span in talk.trace.spans][-5:-1] == ["model", "tool", "model", "answer"]


def test_the_model_is_given_the_facts_and_the_faq():
    model = Scripted("Answer: It holds 120.")
    assert ask(model) == "It holds 120."
    assert all(fact in model.prompts[0][0]["content"] for fact in ("120 people", "behind the hall"))


def test_with_nothing_to_go_on_no_call_is_made():
    model = Scripted("Anything.")
    assert (ask(model, Booking, may_call=pytest.fail), model.prompts) == (None, [])


@pytest.mark.parametrize(
    "reply", ["UNKNOWN", "Unknown.", "Sorry, UNKNOWN", "", "word " * 300, {"error": "down"}, use("price", {})]
)
def test_no_usable_answer_is_none(reply):
    assert ask(ScriptedWithTools(reply)) is None


def test_permission_is_asked_before_every_call():
    model, permissions = ScriptedWithTools(use("price", {"package": "Gold"})), iter([True, True, False])
    assert (ask(model, may_call=permissions.__next__), len(model.prompts)) == (None, 2)


def test_the_deadline_covers_the_whole_answer():
    done = threading.Event()

    class Slow:
        def invoke(self, messages):
            done.wait()

    assert ask(Slow(), timeout=0.05) is None
    assert ask(Scripted("Late."), timeout=0, may_call=pytest.fail) is None
    done.set()


def test_a_tools_exception_is_logged_and_kept_from_the_model(caplog):
    model, context = ScriptedWithTools(use("is_free", {"day": "2027-06-20"}), "I can't tell."), Context(NOW)
    assert ask(model, context=context) == "I can't tell."
    assert "password" in caplog.text and "password" not in f"{model.prompts} {context.trace.spans}"


def test_the_model_can_neither_submit_nor_pick_the_context_and_a_tool_changes_nothing():
    model = ScriptedWithTools(
        use("submit", {"values": {}}),
        use("price", {"package": "Gold", "context": {"tenant_id": 8}}),
        use("price", {"package": "Gold"}),
        "Done.",
    )
    context = Context(NOW, tenant_id=7, values={"guests": ["Mina"]})
    ask(model, context=context)
    assert [span.status for span in context.trace.spans if span.kind == "tool"] == ["error", "error", "ok"]
    assert context.values == {"guests": ["Mina"]}
    assert list(model.tools[0]["parameters"]["properties"]) == ["package"]


def test_no_tool_is_started_after_the_deadline(monkeypatch):
    clock, started = [time.monotonic()], []
    monkeypatch.setattr(time, "monotonic", lambda: clock[0])

    class Slow(Hall):
        @tool("Look something up")
        def look_up(self) -> str:
            started.append(True)
            clock[0] += 20
            return "nothing"

    calls = [{"id": str(n), "name": "look_up", "arguments": {}} for n in range(10)]
    assert ask(ScriptedWithTools({"tool_calls": calls}), Slow, timeout=30) is None
    assert len(started) == 2
