"""The body of a step: checked and cleaned before anything else sees it."""

from __future__ import annotations

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self, get_args
from zoneinfo import ZoneInfo

from flask import request
from werkzeug.exceptions import RequestEntityTooLarge

from ..dialogue import Step
from ..runtime.routing import MAX_CARRIED
from ..text import MAX_MESSAGE, clean
from .refusals import Refusal

MAX_BODY = 256 * 1024
MAX_DEPTH = 20
MAX_VALUES = 1000
MAX_NAME = 200

_TYPES: dict[str, tuple[Any, str]] = {
    **dict.fromkeys(("thread_id", "request_id", "message", "timezone", "locale"), (str, "a string")),
    **dict.fromkeys(("values", "prefill", "context"), (dict, "an object")),
    **dict.fromkeys(("confirm", "resume"), (bool, "true or false")),
    "finish_later": (bool | str, "true, false or an email address"),
    "record": (int | str, "a whole number or a string"),
    "revision": (int, "a whole number"),
    "messages": (list, "a list"),
}


def _bad(message: str) -> Refusal:
    return Refusal(400, "bad_request", message)


def json_body() -> Any:
    # A form on another site can't send this content type without the browser asking us first.
    if not request.is_json:
        raise Refusal(415, "not_json", "Send a JSON body, with the header Content-Type: application/json.")
    try:
        body = request.get_data()
        if len(body) > MAX_BODY:
            raise RequestEntityTooLarge
        return json.loads(body or b"{}")
    except RequestEntityTooLarge:
        raise Refusal(413, "body_too_large", f"The body can be at most {MAX_BODY // 1024} KB.") from None
    except RecursionError:
        raise _bad(f"The body can be nested at most {MAX_DEPTH} deep.") from None
    except ValueError as error:
        raise Refusal(400, "malformed_json", f"The body is not valid JSON: {error}") from None


def _cleaned(value: Any, depth: int = 0) -> Any:
    if depth > MAX_DEPTH:
        raise _bad(f"The body can be nested at most {MAX_DEPTH} deep.")
    match value:
        case str():
            return clean(value)
        case dict():
            return {clean(key): _cleaned(item, depth + 1) for key, item in value.items()}
        case list():
            return [_cleaned(item, depth + 1) for item in value]
        case float() if not math.isfinite(value):
            raise _bad("Numbers must be finite.")
    return value


def _text(content: Any) -> Any:
    """OpenAI-style content may be a list of parts."""
    if isinstance(content, list) and all(
        isinstance(p, dict) and isinstance(p.get("text"), str) for p in content
    ):
        return "\n".join(part["text"] for part in content)
    return content


def _said(body: Mapping[str, Any]) -> list[str]:
    """The person's latest messages, from `message` or from an OpenAI-style `messages` list."""
    messages = body.get("messages", [])
    if not all(isinstance(each, dict) and isinstance(each.get("role"), str) for each in messages):
        raise _bad('Each of messages must be like {"role": "user", "content": "..."}.')
    said = [_text(each.get("content")) for each in messages if each["role"] == "user"][-MAX_CARRIED:]
    if messages and messages[-1]["role"] != "user":
        said = []  # the person has said nothing since the last reply
    if "message" in body:
        said = [body["message"]]
    if not all(isinstance(text, str) for text in said):
        raise _bad("The content of a user's message must be a string, or text parts.")
    if any(len(text) > MAX_MESSAGE for text in said):
        raise Refusal(413, "message_too_long", f"A message can have at most {MAX_MESSAGE:,} characters.")
    return said or [""]


@dataclass
class StepRequest:
    step: Step
    thread_id: str | None = None
    request_id: str | None = None
    timezone: str | None = None
    locale: str | None = None
    context: Mapping[str, Any] = field(default_factory=dict)
    resume: bool = False
    plain_text: bool = False  # only from Python
    record: Any = None  # only from the backend; as `dump_record` gives it

    @classmethod
    def parse(cls, raw: Any) -> Self:
        if not isinstance(raw, dict):
            raise _bad('The body must be a JSON object, such as {"message": "Hello"}.')
        body = {
            name: _cleaned(value, 1) for name, value in raw.items() if name in _TYPES and value is not None
        }
        for name, value in body.items():
            kind, description = _TYPES[name]
            if type(value) not in (get_args(kind) or [kind]):
                raise _bad(f"{name} must be {description}.")
            if isinstance(value, str) and name != "message" and len(value) > MAX_NAME:
                raise _bad(f"{name} can have at most {MAX_NAME} characters.")
            if isinstance(value, dict) and len(value) > MAX_VALUES:
                raise _bad(f"{name} can have at most {MAX_VALUES} entries.")
        if zone := body.get("timezone"):
            try:
                ZoneInfo(zone)
            except (LookupError, OSError, ValueError):
                raise Refusal(
                    400, "unknown_timezone", 'timezone must be a name such as "Europe/Oslo".'
                ) from None
        *earlier, message = _said(body)
        step = Step(
            message,
            body.get("values", {}),
            body.get("confirm"),
            body.get("revision"),
            body.get("prefill", {}),
            earlier,
            body.get("finish_later", False),
        )
        names = ("thread_id", "request_id", "timezone", "locale", "context", "resume")
        return cls(step, record=body.get("record"), **{name: body[name] for name in names if body.get(name)})
