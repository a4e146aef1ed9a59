"""Engines, tools and models that an app writes in ways of its own."""

import datetime as dt
from functools import partial

import pytest

from flask_intake.agents import Agent, Engine, Session
from flask_intake.llm import LLM, as_model
from tests.llm.scripted import Scripted


def weekday(day: dt.date) -> str:
    return f"{day:%A}"


def test_an_engines_own_spans_and_python_arguments_replay(tmp_path):
    class Mine(Engine):
        def reason(self, task):
            with self.span("model", "mine"), self.span("tool", "mine"):
                return self.call_model(task).content + self.call_tool(
                    "weekday", {"day": dt.date(2027, 3, 10)}
                )

    agent = Agent(model=Scripted("hello"), tools=[weekday], engine=Mine)
    assert agent.run("Hi") == "helloWednesday"
    agent.session.save(tmp_path / "run.json")
    assert agent.replay(Session.load(tmp_path / "run.json")) == "helloWednesday"


def test_an_engine_that_raises_leaves_an_error_span():
    agent = Agent(
        model=Scripted("hello"), engine=type("Broken", (Engine,), {"reason": lambda self, task: 1 / 0})
    )
    with pytest.raises(ZeroDivisionError):
        agent.run("Hi")
    assert agent.session.spans[-1].status == "error"


def test_what_a_partial_has_bound_is_hidden_from_the_model():
    def search(query: str, key: str) -> str:
        """Search the pages."""

    spec = Agent(model=Scripted("hello"), tools=[partial(search, key="secret")]).tools["search"].spec
    assert (spec["description"], list(spec["parameters"]["properties"])) == ("Search the pages.", ["query"])


def test_tool_calls_are_run_even_if_the_model_was_not_given_tools():
    class Calls:
        def invoke(self, messages, **options):
            if messages[-1]["role"] == "tool":
                return messages[-1]["content"]
            return {"tool_calls": [{"id": "1", "name": "weekday", "arguments": {"day": "2027-03-10"}}]}

    assert Agent(model=Calls(), tools=[weekday]).run("Which day?") == "Wednesday"


def test_a_wrapper_around_llm_is_still_given_the_schema():
    class Logged(LLM):
        def invoke(self, *args, **options):
            seen.append(options["schema"])
            return "{}"

    seen, schema = [], {"type": "object"}
    model = as_model(Logged("own", base_url="http://127.0.0.1:1"))
    assert (model.invoke("Hi", schema=schema).data, seen, model.native_tools) == ({}, [schema], True)


def test_a_schema_that_is_no_dict_is_the_callers_mistake():
    with pytest.raises(TypeError, match="model_json_schema"):
        as_model(Scripted("hello")).invoke("Hi", schema=dt.date)
