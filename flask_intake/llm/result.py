"""What goes to a model and what comes back, the same for every provider."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Self

Json = dict[str, Any]
Message = dict[str, Any]  # in OpenAI's chat format


@dataclass
class Request:
    messages: list[Message]
    schema: Json | None
    tools: Sequence[Json]  # each with `name`, `description` and `parameters`
    deadline: float  # on the monotonic clock


@dataclass
class ToolCall:
    """A model's request to use a tool.

    Attributes:
        name: The tool's name.
        arguments: A dict, or the model's own text if that was not JSON.
        id: The provider's id for the request, to give in the `tool` message that answers it.
    """

    name: str
    arguments: Any
    id: str = ""

    def __post_init__(self) -> None:
        if isinstance(self.arguments, str):
            with suppress(ValueError, RecursionError):  # The tool refuses it, and the model is told why.
                self.arguments = json.loads(self.arguments or "{}")

    @classmethod
    def from_dict(cls, call: Mapping[str, Any]) -> Self:
        function = call.get("function", call)
        return cls(function["name"], function.get("arguments") or {}, call.get("id") or "")

    def to_dict(self) -> Json:
        function = {"name": self.name, "arguments": json.dumps(self.arguments, ensure_ascii=False)}
        return {"id": self.id, "type": "function", "function": function}


@dataclass
class Result:
    """A model's reply.

    Attributes:
        content: Its text.
        input_tokens: The tokens that were sent.
        output_tokens: The tokens that the model wrote.
        error: None, or text that starts with the kind of failure: `timeout`, `connection`, `rate_limit`,
            `quota`, `auth`, `not_found`, `server`, `rejected`, `refused`, `cut_off`, `malformed`, `setup`,
            `paused` or `failed`. It never quotes a key or a message.
        data: The parsed reply, if a schema was given.
        tool_calls: A `ToolCall` for each tool that the model asks for.
        native: The turn as the provider's API sent it, under that API's name.
        message: The turn to append to the history, with any signed reasoning that the provider wants back.
    """

    content: str = ""
    input_tokens: int = 0
    output_tokens: int = 0
    error: str | None = None
    data: Any = None
    tool_calls: list[ToolCall] = field(default_factory=list)
    native: Json = field(default_factory=dict, repr=False)

    @property
    def message(self) -> Message:
        """The turn to append to the history. Providers want their signed reasoning back unmodified."""
        message: Message = {"role": "assistant", "content": self.content}
        if self.tool_calls:
            message["tool_calls"] = [call.to_dict() for call in self.tool_calls]
        if self.native:
            message["native"] = self.native
        return message


class Outage(Exception):
    """A failure of the provider, as opposed to one reply. Its text is safe to log."""
