"""Structured output: a schema that every provider accepts, and the check of what comes back."""

from __future__ import annotations

import json
from typing import Any

from .result import Json, Message

# Azure and Anthropic refuse bounds, patterns and formats, so those are only checked locally.
_PORTABLE = ("type", "description", "enum", "properties", "items", "anyOf", "$defs", "definitions")


class _NotStrict(Exception):
    pass


def portable(schema: Json) -> Json | None:
    """The schema with closed objects, every field required, and only the keywords that all providers take.

    None if that would change its meaning, as it would for a dict with any keys, a tuple or an untyped value.
    """
    # The root must be an object, but pydantic writes a model that contains itself as a reference.
    if reference := schema.get("allOf", [schema])[0].get("$ref"):
        definitions = {key: schema[key] for key in schema.keys() & {"$defs", "definitions"}}
        schema = _target(schema, reference) | definitions
    try:
        return _strict(schema)
    except _NotStrict:
        return None


def _strict(schema: Any) -> Json:
    if not isinstance(schema, dict) or "prefixItems" in schema or len(schema.get("allOf", ())) > 1:
        raise _NotStrict
    if "$ref" in schema:
        return {"$ref": schema["$ref"]}  # OpenAI allows nothing beside it
    if "allOf" in schema:
        return _strict(schema["allOf"][0] | {key: schema[key] for key in schema.keys() - {"allOf"}})
    kept = {key: value for key, value in schema.items() if key in _PORTABLE}
    if "const" in schema:
        kept["enum"] = [schema["const"]]
    if branches := schema.get("anyOf") or schema.get("oneOf"):
        kept["anyOf"] = [_strict(branch) for branch in branches]
    if not kept.keys() & {"type", "enum", "anyOf", "properties"}:
        raise _NotStrict
    if "array" in kept.get("type", ()):
        kept["items"] = _strict(kept.get("items"))
    for key in kept.keys() & {"properties", "$defs", "definitions"}:
        kept[key] = {name: _strict(inner) for name, inner in kept[key].items()}
    if "properties" in kept:
        kept |= {"required": list(kept["properties"]), "additionalProperties": False}
    elif "object" in kept.get("type", ()):
        raise _NotStrict
    return kept


def _target(root: Json, reference: str) -> Json:
    for key in reference.split("/")[1:]:
        root = root.get(key, {})
    return root


def is_recursive(root: Json) -> bool:
    def loops(node: Any, followed: tuple[str, ...]) -> bool:
        if isinstance(node, dict) and isinstance(reference := node.get("$ref"), str):
            return reference in followed or loops(_target(root, reference), (*followed, reference))
        inner = list(node.values()) if isinstance(node, dict) else node
        return isinstance(inner, list) and any(loops(each, followed) for each in inner)

    return loops(root, ())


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
