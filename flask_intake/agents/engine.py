"""The base of every way of reasoning: traced model and tool calls, within limits."""

from __future__ import annotations

import logging
import math
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Any

from ..llm import Message, Model, Result, ToolCall
from ..llm.models import record
from ..tracing import Session, Span
from .tools import BadCall, Tool

log = logging.getLogger("flask_intake.agents")

MAX_OBSERVATION = 20_000  # characters
TOOL_CALLS_PER_ITERATION = 10


class Stop(BaseException):
    """Ends a run with an error answer. An engine's `except Exception` cannot swallow it."""


class Engine(ABC):
    """A way of reasoning. Subclass it and write `reason`. The agent makes one for each run.

    Attributes:
        instructions: The agent's instructions.
        tools: The agent's tools, by name.
        session: The `Session` of this run.
    """

    def __init__(
        self,
        instructions: str,
        model: Model,
        tools: Mapping[str, Tool],
        session: Session,
        *,
        max_iterations: int,
        allowance: Callable[[], float | None] = lambda: None,
        deadline: float = math.inf,
        reveal_errors: bool = True,
        recording: Session | None = None,
    ) -> None:
        """`allowance` gives the seconds for the next model call, or raises `Stop`. No tool is started
        after `deadline`, which is on the clock of `time.monotonic`.

        With a `recording`, its replies and observations stand in for the model and the tools.
        """
        self.instructions, self.tools, self.session = instructions, tools, session
        self.max_iterations = max_iterations
        self.failed = False
        self._model, self._allowance, self._reveal_errors = model, allowance, reveal_errors
        self._left = {"model": max_iterations, "tool": max_iterations * TOOL_CALLS_PER_ITERATION}
        self._answered, self._deadline = False, deadline
        self._tape = (
            None if recording is None else (span for span in recording.spans if span.kind in self._left)
        )

    @abstractmethod
    def reason(self, task: str) -> str:
        """Work on a task, and return `self.success(...)` or `self.error(...)`.

        A call past the agent's limit ends the run with an error answer, even inside `except Exception`.

        Args:
            task: What was passed to `Agent.run`.
        """

    def run(self, task: str) -> str:
        try:
            answer = self.reason(task)
        except Stop as stop:
            return self.error(str(stop))
        except Exception as fault:
            self.error(f"The engine failed ({type(fault).__name__}).")
            raise
        return answer if self._answered else self.success(answer)

    def call_model(
        self, messages: str | Sequence[Message], *, tools: bool = False, schema: dict[str, Any] | None = None
    ) -> Result:
        """Call the model, which counts as one iteration, and return its `Result`.

        Args:
            messages: Text, or a list of messages in OpenAI's chat format.
            tools: Whether the model may ask for tools, in the result's `tool_calls`.
            schema: A JSON Schema for the reply, which is then parsed into the result's `data`.
        """
        recorded = self._spend("model")
        timeout = self._allowance()
        # The last message only: the rest is in earlier spans.
        latest = messages if isinstance(messages, str) else messages[-1].get("content")
        with self.session.span("model", self._model.name, latest) as span:
            if recorded:
                result = _recorded_result(recorded)
            else:
                specs = [tool.spec for tool in self.tools.values()] if tools else []
                result = self._model.invoke(messages, schema=schema, tools=specs, timeout=timeout)
            span.output = result.content
            if result.tool_calls or result.data is not None:
                calls = [dict(vars(call)) for call in result.tool_calls]
                span.output = {"tool_calls": calls, "content": result.content, "data": result.data}
            record(span, result)
        return result

    def call_tool(self, name: str, arguments: Any) -> str:
        """Return a tool's result as text. A bad call or a failure is described, so the model can recover.

        Args:
            name: The tool's name.
            arguments: Its arguments, as a dict.
        """
        from pydantic_core import to_jsonable_python

        if time.monotonic() >= self._deadline:
            raise Stop("The time is up.")
        recorded, as_saved = self._spend("tool"), to_jsonable_python(arguments, fallback=str)
        if recorded and (recorded.name, recorded.input) != (name, as_saved):
            raise Stop("The run has left the recording.")
        with self.session.span("tool", name, as_saved) as span:
            span.status, text = (recorded.status, recorded.output) if recorded else self._use(name, arguments)
            span.output = text if len(text) <= MAX_OBSERVATION else text[: MAX_OBSERVATION - 6] + " [cut]"
        return str(span.output)

    def span(self, kind: str, name: str = "", input: Any = None) -> AbstractContextManager[Span]:
        """Trace a `with` block of the engine's own work. Spans inside it are one level deeper.

        Args:
            kind: A word for the work. "model" and "tool" get a prefix, as a replay takes those for real
                calls.
            name: What it is called in the tree.
            input: Any data to record with it.
        """
        return self.session.span(f"engine {kind}" if kind in self._left else kind, name, input)

    def success(self, answer: str) -> str:
        """Record the answer, and return it.

        Args:
            answer: The text that `Agent.run` returns.
        """
        return self._answer(answer, "ok")

    def error(self, answer: str) -> str:
        """Record that the run failed, and return the answer.

        Args:
            answer: The text that `Agent.run` returns.
        """
        return self._answer(answer, "error")

    def _answer(self, answer: str, status: str) -> str:
        self._answered, self.failed = True, status == "error"
        self.session.note("answer", output=answer, status=status)
        return answer

    def _spend(self, kind: str) -> Span | None:
        """Count a call against its limit. In a replay, return the span that stands in for it."""
        if self._left[kind] <= 0:
            raise Stop(f"No answer within the limit of {self.max_iterations} iterations.")
        self._left[kind] -= 1
        if self._tape is None:
            return None
        recorded = next(self._tape, None)
        if recorded is None or recorded.kind != kind:
            raise Stop("The run has left the recording.")
        return recorded

    def _use(self, name: str, arguments: Any) -> tuple[str, str]:
        from pydantic_core import to_json

        if name not in self.tools:
            return "error", f"Error: there is no tool {name!r}. The tools are: {', '.join(self.tools)}."
        tool = self.tools[name]
        try:
            value = tool.call(**tool.check(arguments))
            return "ok", value if isinstance(value, str) else to_json(value, fallback=str).decode()
        except BadCall as fault:
            return "error", f"Error: bad arguments: {fault}"
        except Exception as error:
            log.exception("Tool %s failed", name)
            detail = f": {type(error).__name__}: {error}" if self._reveal_errors else "."
            return "error", f"Error: the tool failed{detail}"


def _recorded_result(span: Span) -> Result:
    if span.status == "error":
        return Result(error=span.output)
    if isinstance(span.output, str):
        return Result(span.output)
    calls = [ToolCall(**call) for call in span.output["tool_calls"]]
    return Result(span.output["content"], data=span.output["data"], tool_calls=calls)
