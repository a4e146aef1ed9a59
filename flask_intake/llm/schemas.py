"""Structured output: a schema that every provider accepts, and the check of what comes back."""

from __future__ import annotations

import json
from typing import Any

from .result import Json, Message

# Azure and Anthropic refuse bounds, patterns and formats, so those are only checked locally.
_PORTABLE = ("type", "description", "enum", "properties", "items", "anyOf", "$ref", "$defs")


def portable(schema: Json) -> Json:
    """The schema with closed objects, every field required, and only the keywords that all providers take."""
    kept = {key: value for key, value in schema.items() if key in _PORTABLE}
    if "const" in schema:
        kept["enum"] = [schema["const"]]
    if branches := schema.get("anyOf") or schema.get("oneOf"):
        kept["anyOf"] = [portable(branch) for branch in branches]
    if "items" in kept:
        kept["items"] = portable(kept["items"])
    for key in kept.keys() & {"properties", "$defs"}:
        kept[key] = {name: portable(inner) for name, inner in kept[key].items()}
    if "properties" in kept:
        kept |= {"required": list(kept["properties"]), "additionalProperties": False}
    return kept


def compact(data: Any) -> str:
    return json.dumps(data, ensure_ascii=False, separators=(",", ":"), default=str)


def with_schema(messages: list[Message], schema: Json) -> list[Message]:
    """Spell the schema out in the first message, since many chat templates allow only one system turn."""
    wish = f"Reply with JSON that fits this schema: {compact(schema)}"
    if messages and messages[0]["role"] == "system":
        return [{"role": "system", "content": f"{messages[0]['content']}\n{wish}"}, *messages[1:]]
    return [{"role": "system", "content": wish}, *messages]


def first_object(text: str) -> Any:
    """The first JSON object in a reply, whatever prose or code fence surrounds it. None if there is none."""
    try:
        return json.JSONDecoder().raw_decode(text, text.index("{"))[0]
    except (ValueError, RecursionError):
        return None


def fits(data: Any, schema: Json) -> bool:
    from jsonschema import Draft202012Validator

    return Draft202012Validator(schema).is_valid(data)
