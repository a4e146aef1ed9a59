"""Stored answers, for showing. Any thread can be shown, however old, and whatever the app's code does."""

from __future__ import annotations

import json
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ...context import Context
from ...intake import Spec
from ...slots import List, Slot
from ...slots.base import humanize
from ...slots.items import stored_line
from ...text import MASK
from ..answers import nest
from ..masking import Masker
from ..state import State
from .sections import in_order


def rows(spec: Spec | None, state: State, context: Context) -> list[dict[str, Any]]:
    """`slot`, `label` and `text` for each stored answer. `spec` is None if the intake is gone.

    One that differs from the thread's record also has `was` and `change`, and so has one that was removed.
    """
    found = _rows(spec, state, context)
    if not (spec and state.loaded):
        return found
    given = {row["slot"]: row for row in found}
    for name, note in differences(spec, state, state.values, context).items():
        if name not in given:
            found.append({"slot": name, "label": context.words(spec.fields[name].label), "text": "—"})
        given.get(name, found[-1]).update(note)
    return found


def differences(
    spec: Spec, state: State, values: dict[str, Any], context: Context
) -> dict[str, dict[str, str]]:
    """For each slot whose JSON value is not the record's: what it `was`, and the `change` in words."""
    loaded, words, found = state.loaded["values"], context.words, {}
    old = {name: raw for name, raw in loaded.items() if raw is not None}
    before = _rows(spec, replace(state, values=old, labels=state.loaded["labels"]), context)
    texts = {row["slot"]: row["text"] for row in before}
    for name, slot in spec.fields.items():
        if name not in loaded or _same(slot, loaded[name], values.get(name), context):
            continue
        was = texts.get(name, "")
        if values.get(name) is None:
            change = words("Removed: {old}", old=was)
        else:
            change = words("Was: {old}", old=was) if was else words("Added")
        found[name] = {"was": was, "change": change}
    return found


def _same(slot: Slot, one: Any, other: Any, context: Context) -> bool:
    """One instant has a JSON form for each zone."""
    if one != other and None not in (one, other):
        with suppress(Exception):
            return bool(slot.parse(one, context) == slot.parse(other, context))
    return bool(one == other)


def _rows(spec: Spec | None, state: State, context: Context) -> list[dict[str, Any]]:
    fields, words = spec.fields if spec else {}, context.words
    found, masker = [], Masker(spec, state)
    shown = masker.values(state.values)
    names = [name for name in dict.fromkeys([*fields, *state.values]) if name in state.values]
    for name in in_order(spec, names) if spec else names:
        slot, raw = fields.get(name), shown[name]
        text = MASK if masker.hides(name) else state.labels.get(name)
        if text is None and slot:
            try:
                text = _text(slot, raw, context)
            except Exception:
                text = None  # the slot has been retyped since, or it is the app's own and has a fault
        if text is None:
            text = raw if isinstance(raw, str) else json.dumps(raw, ensure_ascii=False)
        found.append({"slot": name, "label": words(slot.label) if slot else humanize(name), "text": text})
        if slot and slot.section:
            found[-1]["section"] = words(slot.section)
    return found


def _text(slot: Slot, raw: Any, context: Context) -> str:
    if (
        isinstance(slot, List)
        and slot.parts
        and raw
        and all(item.keys() <= slot.parts.keys() for item in raw)
    ):
        return "\n".join(stored_line(slot.parts, item, context) for item in raw)  # a part may be masked
    return slot.format(slot.parse(raw, context), context.words)


def python_values(spec: Spec, state: State, context: Context) -> dict[str, Any]:
    """The values as `submit` had them. One that no longer parses, such as a choice now taken, stays JSON."""
    values = dict(state.values)
    for name, slot in spec.fields.items():
        with suppress(Exception):
            now = slot.resolved(replace(context, values=nest(spec, values))) if slot.dynamic else slot
            values[name] = now.parse(values[name], context)
    return values
