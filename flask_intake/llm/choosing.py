"""Asks a model which intake a message wants."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ..context import Context
from ..text import fold
from .models import as_model, record

NONE = "(none)"  # no intake's id can have brackets
RULES = f"Pick the form that the user's message asks for. If none clearly fits, pick {NONE}."


def choose(
    model: Any, message: str, purposes: Mapping[str, str], context: Context, *, timeout: float
) -> str | None:
    """The id of one of `purposes`, or None if the model picks none or fails."""
    model = as_model(model)
    listing = "\n".join(f"{id}: {' '.join(purpose.split())}" for id, purpose in purposes.items())
    messages = [{"role": "system", "content": f"{RULES}\n{listing}"}, {"role": "user", "content": message}]
    schema = {"type": "object", "properties": {"form": {"type": "string", "enum": [*purposes, NONE]}}}
    with context.trace.span("model", model.name) as span:
        result = model.invoke(messages, schema=schema, timeout=timeout, validate=False)
        picked = str((result.data or {}).get("form"))
        # Anthropic may change an enum's case.
        chosen = picked if picked in purposes else {fold(id): id for id in purposes}.get(fold(picked))
        span.output = chosen
        record(span, result)
    return chosen
