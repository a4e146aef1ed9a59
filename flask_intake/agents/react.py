"""Reason, act, observe, repeat: over native tool calls, or in plain text."""

from __future__ import annotations

import re

from ..llm import Message, Model, Result
from ..llm.schemas import compact, first_object
from .engine import Engine

TEXT_PROTOCOL = """\
You can use these tools:
{tools}

To use one, reply with these two lines and stop. Its result will come back as an Observation.
Action: the tool's name
Arguments: a JSON object

When you know the answer, reply:
Answer: your answer"""

# Models often set these words in Markdown bold.
_ACTION = re.compile(r"^[ *]*Action[ *]*:[ *`]*([\w-]+)", re.IGNORECASE | re.MULTILINE)
_ANSWER = re.compile(r"^[ *]*(?:Final )?Answer\**:\**", re.IGNORECASE | re.MULTILINE)
_IMAGINED = re.compile(r"^[ *]*Observation[ *]*:", re.IGNORECASE | re.MULTILINE)


def _opening(instructions: str, task: str) -> list[Message]:
    system = [{"role": "system", "content": instructions}] if instructions else []
    return [*system, {"role": "user", "content": task}]


def _run_tool_calls(engine: Engine, reply: Result) -> list[Message]:
    observations = [
        {"role": "tool", "tool_call_id": call.id, "content": engine.call_tool(call.name, call.arguments)}
        for call in reply.tool_calls
    ]
    return [reply.message, *observations]


class ReAct(Engine):
    """The engine that uses the provider's own tool calls."""

    def reason(self, task: str) -> str:
        messages = _opening(self.instructions, task)
        while True:
            reply = self.call_model(messages, tools=True)
            if reply.error:
                return self.error(f"The model failed ({reply.error}).")
            if not reply.tool_calls:
                return self.success(reply.content.strip())
            messages += _run_tool_calls(self, reply)


class TextReAct(Engine):
    """The engine for models without tool calls. It writes actions and observations as lines of text."""

    def reason(self, task: str) -> str:
        tools = "\n".join(compact(tool.spec) for tool in self.tools.values())
        protocol = TEXT_PROTOCOL.format(tools=tools) if tools else ""
        messages = _opening(f"{self.instructions}\n\n{protocol}".strip(), task)
        while True:
            reply = self.call_model(messages)
            if reply.error:
                return self.error(f"The model failed ({reply.error}).")
            if reply.tool_calls:  # an app's own model may make them without taking `tools`
                messages += _run_tool_calls(self, reply)
                continue
            action, answer = _ACTION.search(reply.content), _ANSWER.search(reply.content)
            if not tools or not action or (answer and answer.start() < action.start()):
                return self.success(reply.content[answer.end() if answer else 0 :].strip())
            # A model may go on to imagine the observation, and answer from that.
            rest = _IMAGINED.split(reply.content[action.end() :])[0]
            observation = self.call_tool(action[1], first_object(rest) if "{" in rest else {})
            messages.append({"role": "assistant", "content": (reply.content[: action.end()] + rest).strip()})
            messages.append({"role": "user", "content": f"Observation: {observation}"})


def engine_for(model: Model) -> type[Engine]:
    return ReAct if model.native_tools else TextReAct
