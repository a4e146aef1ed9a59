from __future__ import annotations

import datetime as dt
from decimal import Decimal
from typing import Annotated, Literal

import pytest
from pydantic import Field

from flask_intake.agents import Agent, Tool, tool
from tests.llm.scripted import ScriptedWithTools, use


def price(day: dt.date, plan: Literal["gold", "basic"], json: Annotated[int, Field(ge=1)] = 1):
    """What a plan costs."""
    return {"weekday": day.strftime("%A"), "price": Decimal("9.50") * json}


class SearchTool(Tool):
    """Search the web."""

    def call(self, query):
        if query == "crash":
            raise OSError("the index is down")
        return query * 10_000


def observe(name, arguments):
    model = ScriptedWithTools(use(name, arguments), "Done.")
    agent = Agent("Help", model, tools=[price, SearchTool()])
    assert agent.run("Go") == "Done."
    return agent.session.spans[2].status, model.prompts[1][-1]["content"]


def test_schemas_come_from_type_hints():
    tools = Agent("Help", ScriptedWithTools(), tools=[price, SearchTool]).tools
    assert tools["search_tool"].spec["description"] == "Search the web."
    assert tools["price"].spec == {
        "name": "price",
        "description": "What a plan costs.",
        "parameters": {
            "type": "object",
            "additionalProperties": False,
            "required": ["day", "plan"],
            "properties": {
                "day": {"type": "string", "format": "date"},
                "plan": {"type": "string", "enum": ["gold", "basic"]},
                "json": {"type": "integer", "minimum": 1, "default": 1},
            },
        },
    }


def test_arguments_arrive_as_python_values_and_results_leave_as_json():
    arguments = '{"day": "2027-03-10", "plan": "gold", "json": "2"}'
    assert observe("price", arguments) == ("ok", '{"weekday":"Wednesday","price":"19.00"}')


@pytest.mark.parametrize(
    ("name", "arguments", "hint"),
    [
        ("price", {"plan": "gold"}, "day: Field required"),
        ("price", {"day": "2027-03-10", "plan": "tin"}, "plan: Input should be 'gold' or 'basic'"),
        ("price", {"day": "2027-03-10", "plan": "gold", "admin": True}, "admin: Extra inputs"),
        ("price", '{"day": ', "must be a JSON object"),
        ("delete", {}, "The tools are: price, search_tool"),
        ("search_tool", {"query": "crash"}, "OSError: the index is down"),
    ],
)
def test_a_bad_call_goes_back_to_the_model(name, arguments, hint):
    status, observation = observe(name, arguments)
    assert status == "error" and hint in observation


def test_a_huge_result_is_cut():
    observation = observe("search_tool", {"query": "long"})[1]
    assert len(observation) == 20_000 and observation.endswith("[cut]")


def test_tool_methods_are_inherited_and_can_be_overridden():
    class Base(Agent):
        @tool
        def hours(self):
            """Opening hours."""
            return "9 to 5"

        @tool("Where we are", name="address")
        def where(self):
            return "Quay 4"

    class Late(Base):
        def hours(self):
            return "9 to 9"

    tools = Late("Help", ScriptedWithTools()).tools
    assert {name: each.call() for name, each in tools.items()} == {"hours": "9 to 9", "address": "Quay 4"}
    assert tools["hours"].spec["description"] == "Opening hours."


@pytest.mark.parametrize(
    ("tools", "hint"), [([price, price], "Two tools"), ([lambda: 1], "name"), ([Tool("x")], "needs a `call`")]
)
def test_a_badly_declared_tool_is_refused_at_once(tools, hint):
    with pytest.raises((TypeError, ValueError), match=hint):
        Agent("Help", ScriptedWithTools(), tools=tools)
