"""The three wire formats: for each, how to write a request and read its reply."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from .result import Json, Message, Request, Result, ToolCall
from .schemas import portable, with_schema

MAX_TOKENS = 4096
REFUSED = "refused: the model declined to answer"
CUT_OFF = "cut_off: the reply reached the token limit"

# These reason by default, which is slow, and which Chat Completions refuses together with tools.
_REASONING_OPTIONAL = re.compile(r"gpt-(5\.6-|6-luna|6-sol)")


def _effort(model: str, options: Json) -> str | None:
    effort: str | None = options.pop("reasoning_effort", "none" if _REASONING_OPTIONAL.match(model) else None)
    return effort


def _limit(options: Json) -> int:
    names = ("max_tokens", "max_completion_tokens", "max_output_tokens")
    return next(filter(None, [options.pop(name, None) for name in names]), MAX_TOKENS)


def _format(schema: Json) -> Json:
    return {"name": "reply", "strict": True, "schema": portable(schema)}


def _native(message: Message, api: str) -> Any:
    return message.get("native", {}).get(api)


def _calls(message: Message) -> list[ToolCall]:
    return [ToolCall.from_dict(call) for call in message.get("tool_calls") or ()]


def write_chat(model: str, request: Request, options: Json) -> Json:
    messages = request.messages
    hosted = model.startswith(("gpt-", "gemini-"))
    if request.schema and not hosted:
        # Local servers enforce a schema without showing it to the model.
        messages = with_schema(messages, request.schema)
    body: Json = {
        "messages": [
            _native(message, "chat") or {key: value for key, value in message.items() if key != "native"}
            for message in messages
        ],
        "max_completion_tokens" if re.match(r"gpt-\d|o\d", model) else "max_tokens": _limit(options),
    }
    if effort := _effort(model, options):
        body["reasoning_effort"] = effort
    if request.schema:
        body["response_format"] = {"type": "json_schema", "json_schema": _format(request.schema)}
    if request.tools:
        body["tools"] = [{"type": "function", "function": tool} for tool in request.tools]
    return body


def read_chat(reply: Json) -> Result:
    choice, usage = reply["choices"][0], reply.get("usage") or {}
    message = {key: value for key, value in choice["message"].items() if value not in (None, [])}
    stop = "content_filter" if message.get("refusal") else choice.get("finish_reason") or ""
    return Result(
        message.get("content", ""),
        usage.get("prompt_tokens") or 0,
        usage.get("completion_tokens") or 0,
        error={"length": CUT_OFF, "content_filter": REFUSED}.get(stop),
        tool_calls=_calls(message),
        native={"chat": message},
    )


def write_responses(model: str, request: Request, options: Json) -> Json:
    items: list[Json] = []
    for message in request.messages:
        if native := _native(message, "responses"):
            items += native
        elif message["role"] == "tool":
            call_id = message["tool_call_id"]
            items.append({"type": "function_call_output", "call_id": call_id, "output": message["content"]})
        else:
            if message.get("content"):
                items.append({"role": message["role"], "content": _text(message["content"])})
            items += [
                {"type": "function_call", "call_id": call.id, **call.to_dict()["function"]}
                for call in _calls(message)
            ]
    body: Json = {"input": items, "store": False, "max_output_tokens": _limit(options)}
    if effort := _effort(model, options):
        body["reasoning"] = {"effort": effort}
    if request.schema:
        body["text"] = {"format": {"type": "json_schema", **_format(request.schema)}}
    if request.tools:
        # Strict tools could have no optional arguments. Arguments are checked locally in any case.
        body["tools"] = [{"type": "function", "strict": False, **tool} for tool in request.tools]
    return body


def read_responses(reply: Json) -> Result:
    items, usage = reply["output"], reply.get("usage") or {}
    parts = [part for item in items if item["type"] == "message" for part in item["content"]]
    reason = (reply.get("incomplete_details") or {}).get("reason")
    error = None
    if reason == "content_filter" or any(part["type"] == "refusal" for part in parts):
        error = REFUSED
    elif reply.get("status") == "incomplete":
        error = CUT_OFF
    return Result(
        _text(parts),
        usage.get("input_tokens") or 0,
        usage.get("output_tokens") or 0,
        error=error,
        tool_calls=[
            ToolCall(item["name"], item["arguments"], item["call_id"])
            for item in items
            if item["type"] == "function_call"
        ],
        native={"responses": items},
    )


def write_messages(model: str, request: Request, options: Json) -> Json:
    system: list[str] = []
    turns: list[Json] = []
    for message in request.messages:
        role, text = message["role"], _text(message.get("content") or "")
        if role in ("system", "developer"):
            system.append(text)
            continue
        if role == "tool":
            role = "user"
            blocks = [{"type": "tool_result", "tool_use_id": message["tool_call_id"], "content": text}]
        else:
            blocks = _native(message, "messages") or [
                *([{"type": "text", "text": text}] if text else []),
                *(
                    {"type": "tool_use", "id": call.id, "name": call.name, "input": call.arguments}
                    for call in _calls(message)
                ),
            ]
        # The results of parallel tool calls must arrive in a single turn.
        if not turns or turns[-1]["role"] != role:
            turns.append({"role": role, "content": []})
        turns[-1]["content"] += blocks
    for name in ("temperature", "top_p", "top_k"):  # Anthropic no longer takes these.
        options.pop(name, None)
    body: Json = {"messages": turns, "max_tokens": _limit(options)}
    if system:
        body["system"] = "\n\n".join(system)
    if request.schema:
        wanted = {"type": "json_schema", "schema": portable(request.schema)}
        body["output_config"] = {**options.pop("output_config", {}), "format": wanted}
    if request.tools:
        body["tools"] = [
            {"name": tool["name"], "description": tool["description"], "input_schema": tool["parameters"]}
            for tool in request.tools
        ]
    return body


def read_messages(reply: Json) -> Result:
    blocks, usage = reply["content"], reply.get("usage") or {}
    errors = {
        **dict.fromkeys(("end_turn", "tool_use", "stop_sequence")),
        **dict.fromkeys(("max_tokens", "model_context_window_exceeded"), CUT_OFF),
        "refusal": REFUSED,
    }
    return Result(
        _text(blocks),
        sum(usage.get(f"{kind}input_tokens") or 0 for kind in ("", "cache_read_", "cache_creation_")),
        usage.get("output_tokens") or 0,
        error=errors.get(reply["stop_reason"], "malformed: the reply was not finished"),
        tool_calls=[
            ToolCall(block["name"], block["input"], block["id"])
            for block in blocks
            if block["type"] == "tool_use"
        ],
        native={"messages": blocks},
    )


def _text(content: str | list[Json]) -> str:
    if isinstance(content, str):
        return content
    return "".join(part["text"] for part in content if part["type"] in ("text", "output_text"))


class Api(NamedTuple):
    sdk: str
    path: str
    write: Callable[[str, Request, Json], Json]  # pops the options that it translates
    read: Callable[[Json], Result]


APIS = {
    "chat": Api("openai", "/chat/completions", write_chat, read_chat),
    "responses": Api("openai", "/responses", write_responses, read_responses),
    "messages": Api("anthropic", "/v1/messages", write_messages, read_messages),
}
