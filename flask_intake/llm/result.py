"""What goes to a model and what comes back, the same for every provider."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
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
    name: str
    arguments: Any  # a dict, or the model's own text if that was not JSON
    id: str = ""

    def __post_init__(self) -> None:
        if isinstance(self.arguments, str):
            try:
                self.arguments = json.loads(self.arguments or "{}")
            except (ValueError, RecursionError):
                return  # The tool refuses it, and the model is told why.

    @classmethod
    def from_dict(cls, call: Mapping[str, Any]) -> Self:
        function = call.get("function", call)
        return cls(function["name"], function.get("arguments") or {}, call.get("id") or "")

    def to_dict(self) -> Json:
        function = {"name": self.name, "arguments": json.dumps(self.arguments, ensure_ascii=False)}
        return {"id": self.id, "type": "function", "function": function}


@dataclass
class Result:
    content: str = ""
    input_tokens: int = 0
    output_tokens: int = 0
    error: str | None = None  # "kind: cause", with no key or message text in it
    data: Any = None  # the parsed reply, when a schema was given
    tool_calls: list[ToolCall] = field(default_factory=list)
    native: Json = field(default_factory=dict, repr=False)  # API name -> the turn as that API sent it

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
