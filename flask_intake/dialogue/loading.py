"""The starting answers of a thread that is about one of the app's records.

`load` runs on every step. So an answer that the visitor has left alone follows the record, and an old
thread never writes back what someone else has changed since.
"""

from __future__ import annotations

import hashlib
import json
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ..context import Context
from ..errors import Invalid, SetupError, Stop
from ..intake import Intake, hook, spec_of
from . import endings
from .answers import flatten
from .changes import Changes
from .form import Form
from .masking import Masker
from .phases import Move
from .replies import stored_answers
from .state import State


def load(intake: Intake, state: State, context: Context) -> bool:
    """Bring the state up to date with its record. False if the app has ended the form instead."""
    if state.record is None or not (method := hook(intake, "load")):
        return True
    try:
        if (given := method(context)) is None:
            raise Stop("I can't find that any more, so it can't be changed here.", outcome="record_gone")
    except Invalid as refusal:
        endings.begin(Masker(spec_of(intake), state), context.words, refusal, None)
        state.ending["by_load"] = True
        state.clear("shown")
        state.move(Move.STOP)
        return False
    if not isinstance(given, Mapping):
        raise SetupError(f"{type(intake).__name__}.load must return a dict of slot names and values.")
    if state.ending.get("by_load"):
        state.clear("ending")
    # Of the app's own values, which don't vary with the visitor's zone as their JSON forms do.
    version = hashlib.blake2b(f"{state.key}{given!r}".encode(errors="replace"), digest_size=8).hexdigest()
    if version != state.loaded.get("version"):
        _follow(state, _as_stored(intake, given, context) | {"version": version})
        state.masked += [name for name in _secret_slots(intake, state) if name not in state.masked]
    return True


def _as_stored(intake: Intake, given: Mapping[str, Any], context: Context) -> dict[str, Any]:
    """A value that its slot refuses is kept too. It lapses like any stored answer, and is asked for."""
    form = Form(intake, State(), replace(context))
    values: dict[str, Any] = {}
    flat = dict(flatten(form.spec, given))
    if strays := flat.keys() - form.spec.fields.keys():
        raise SetupError(f"{type(intake).__name__}.load gave {min(strays)!r}, which is no slot's name.")
    for name, declared in form.spec.fields.items():
        if name not in flat or declared.visitor_only:
            continue
        raw, slot = flat[name], form.slots.get(name)
        if raw in (None, "") or (raw == [] and not declared.takes_empty):
            values[name] = None
            continue
        try:
            if not slot:
                raise Invalid("That depends on an answer I don't have yet.")
            form.put(name, slot.parse(raw, form.context))
            values[name] = form.state.values[name]
        except Invalid:
            values[name] = json.loads(json.dumps(raw, default=str))
        form.refresh()
    return {"values": values, "labels": form.labels(context.words)}


def _follow(state: State, loaded: dict[str, Any]) -> None:
    old, new = state.loaded.get("values", {}), loaded["values"]
    for name in old | new:
        if state.values.get(name) != old.get(name):
            continue  # the visitor's own change stands
        if new.get(name) is not None:
            state.values[name] = new[name]
            continue
        state.values.pop(name, None)
        if name in new and name not in state.skipped:  # the record does without it, so it isn't asked for
            state.skipped.append(name)
    state.loaded = loaded


def _secret_slots(intake: Intake, state: State) -> list[str]:
    fields = spec_of(intake).fields
    return [name for name in state.values if name in fields and fields[name].sensitive]


def start_over(changes: Changes) -> None:
    """After the answers have been cleared, the record's own come back."""
    values = changes.state.loaded.get("values", {})
    changes.take_typed({name: raw for name, raw in values.items() if raw is not None}, "prefill")
    changes.state.skipped += [name for name, raw in values.items() if raw is None]


def changed(form: Form) -> dict[str, dict[str, str]]:
    """`stored_answers.differences`, for the slots that the card has."""
    if not form.state.loaded:
        return {}
    found = stored_answers.differences(form.spec, form.state, form.dumped(), form.context)
    return {name: note for name, note in found.items() if form.applies(name)}


def changed_slots(form: Form) -> set[str]:
    """For `submit`. An answer that `load` did not give is a change too, and an Object counts as one slot."""
    new = (form.answers.keys() & form.values.keys()) - form.state.loaded.get("values", {}).keys()
    return {str(form.spec.fields[name].path[0]) for name in (*changed(form), *new)}


def mark(card: list[dict[str, Any]], notes: dict[str, dict[str, str]]) -> None:
    """A repeated group has a row for each item, and its note goes on the last."""
    for name, note in notes.items():
        rows = [row for row in card if f"{row['slot']}.".startswith(f"{name}.")]
        if rows := [row for row in rows if row.get("text")] or rows:
            rows[-1].update(note)


def listing(form: Form, notes: dict[str, dict[str, str]]) -> str:
    """For a channel that draws no card."""
    words = form.context.words
    lines = (f"- {words(form.slots[name].label)} ({note['change']})" for name, note in notes.items())
    return "\n".join(["", words("What changes:"), *(line.replace("\n", "\n  ") for line in lines)])
