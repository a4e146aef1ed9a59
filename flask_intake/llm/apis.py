"""The three wire formats: for each, how to write a request and read its reply."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from .result import Json, Message, Request, Result, ToolCall
from .schemas import is_recursive, portable, with_schema

MAX_TOKENS = 4096
REFUSED = "refused: the model declined to answer"
CUT_OFF = "cut_off: the reply reached the token limit"
UNFINISHED = "malformed: the reply was not finished"

# Why a reply ended, in every API's words. Any other reason may have left half of one.
_ENDINGS = {
    **dict.fromkeys(("", "stop", "completed", "end_turn", "stop_sequence", "eos", "eos_token")),
    **dict.fromkeys(("tool_calls", "function_call", "tool_use")),
    **dict.fromkeys(("length", "incomplete", "max_tokens", "model_context_window_exceeded"), CUT_OFF),
    **dict.fromkeys(("content_filter", "refusal"), REFUSED),
}

# These reason by default, which is slow, and which Chat Completions refuses together with tools.
_REASONING_OPTIONAL = re.compile(r"gpt-(5\.6-|6-luna|6-sol)")
# These reason unless they are told not to, and while they do, they refuse a temperature.
_REASONING = re.compile(r"o\d|gpt-(?!5\.[124]($|-(mini|nano|\d)))[5-9]")


def _error(ending: str | None) -> str | None:
    reason = (ending or "").partition(":")[0]  # Gemini adds a cause, as in "content_filter: RECITATION".
    return _ENDINGS.get(reason.lower(), UNFINISHED)


def _drop_sampling(options: Json) -> None:
    for name in ("temperature", "top_p", "top_k"):
        options.pop(name, None)


def _effort(model: str, options: Json, asked: str | None = None) -> str | None:
    default = asked or ("none" if _REASONING_OPTIONAL.match(model) else None)
    effort: str | None = options.pop("reasoning_effort", default)
    if effort != "none" and (_REASONING.match(model) or (effort and model.startswith("gpt-5"))):
        _drop_sampling(options)
    return effort


def _limit(options: Json) -> int:
    names = ("max_tokens", "max_completion_tokens", "max_output_tokens")
    return next(filter(None, [options.pop(name, None) for name in names]), MAX_TOKENS)


def _format(schema: Json) -> Json:
    return {"name": "reply", "strict": True, "schema": schema}


def _shaped(
    request: Request, *, spell_out: bool = False, recursion: bool = True
) -> tuple[list[Message], Json | None]:
    """The messages, and the schema for the provider to enforce. One that it can't is asked for in words."""
    if not request.schema:
        return request.messages, None
    strict = portable(request.schema) if recursion or not is_recursive(request.schema) else None
    if strict and not spell_out:
        return request.messages, strict
    return with_schema(request.messages, request.schema), strict


def _native(message: Message, api: str) -> Any:
    return message.get("native", {}).get(api)


def _calls(message: Message) -> list[ToolCall]:
    return [ToolCall.from_dict(call) for call in message.get("tool_calls") or ()]


def write_chat(model: str, request: Request, options: Json) -> Json:
    # Local servers enforce a schema without showing it to the model.
    messages, schema = _shaped(request, spell_out=not model.startswith(("gpt-", "gemini-")))
    body: Json = {
        "messages": [
            _native(message, "chat") or {key: value for key, value in message.items() if key != "native"}
            for message in messages
        ],
        "max_completion_tokens" if re.match(r"gpt-\d|o\d", model) else "max_tokens": _limit(options),
    }
    if effort := _effort(model, options):
        body["reasoning_effort"] = effort
    if schema:
        options.pop("response_format", None)
        body["response_format"] = {"type": "json_schema", "json_schema": _format(schema)}
    if request.tools:
        body["tools"] = [{"type": "function", "function": tool} for tool in request.tools]
    return body


def read_chat(reply: Json) -> Result:
    choice, usage = reply["choices"][0], reply.get("usage") or {}
    sent = choice.get("message") or {}  # a blocked reply may have none
    message = {key: value for key, value in sent.items() if value not in (None, [])}
    return Result(
        message.get("content", ""),
        usage.get("prompt_tokens") or 0,
        usage.get("completion_tokens") or 0,
        error=REFUSED if message.get("refusal") else _error(choice.get("finish_reason")),
        tool_calls=_calls(message),
        native={"chat": message},
    )


def write_responses(model: str, request: Request, options: Json) -> Json:
    messages, schema = _shaped(request)
    items: list[Json] = []
    for message in messages:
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
    if effort := _effort(model, options, options.get("reasoning", {}).get("effort")):
        body["reasoning"] = options.pop("reasoning", {}) | {"effort": effort}
    if schema:
        body["text"] = options.pop("text", {}) | {"format": {"type": "json_schema", **_format(schema)}}
    if request.tools:
        # Strict tools could have no optional arguments. Arguments are checked locally in any case.
        body["tools"] = [{"type": "function", "strict": False, **tool} for tool in request.tools]
    return body


def read_responses(reply: Json) -> Result:
    items, usage = reply["output"], reply.get("usage") or {}
    # Commentary is what the model says along the way, and no part of its answer.
    answers = [item for item in items if item["type"] == "message" and item.get("phase") != "commentary"]
    parts = [part for item in answers for part in item["content"]]
    reason = (reply.get("incomplete_details") or {}).get("reason")
    refused = reason == "content_filter" or any(part["type"] == "refusal" for part in parts)
    return Result(
        _text(parts),
        usage.get("input_tokens") or 0,
        usage.get("output_tokens") or 0,
        error=REFUSED if refused else _error(reply.get("status")),
        tool_calls=[
            ToolCall(item["name"], item["arguments"], item["call_id"])
            for item in items
            if item["type"] == "function_call"
        ],
        native={"responses": items},
    )


def write_messages(model: str, request: Request, options: Json) -> Json:
    messages, schema = _shaped(request, recursion=False)
    system: list[str] = []
    turns: list[Json] = []
    for message in messages:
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
    _drop_sampling(options)  # Anthropic no longer takes these.
    body: Json = {"messages": turns, "max_tokens": _limit(options)}
    if system:
        body["system"] = "\n\n".join(system)
    output = dict(options.pop("output_config", {}))
    if effort := options.pop("reasoning_effort", None):
        output["effort"] = "low" if effort in ("none", "minimal") else effort  # it has no lower one
    if schema:
        output["format"] = {"type": "json_schema", "schema": schema}
    if output:
        body["output_config"] = output
    if request.tools:
        body["tools"] = [
            {"name": tool["name"], "description": tool["description"], "input_schema": tool["parameters"]}
            for tool in request.tools
        ]
    return body


def read_messages(reply: Json) -> Result:
    blocks, usage = reply["content"], reply.get("usage") or {}
    return Result(
        _text(blocks),
        sum(usage.get(f"{kind}input_tokens") or 0 for kind in ("", "cache_read_", "cache_creation_")),
        usage.get("output_tokens") or 0,
        error=_error(reply["stop_reason"]) if reply["stop_reason"] else UNFINISHED,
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
