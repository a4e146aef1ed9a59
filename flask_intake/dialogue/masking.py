"""Masking the secrets that a thread holds, in whatever goes to storage, a screen, a log or a provider."""

from __future__ import annotations

import logging
import re
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from ..context import Context
from ..intake import Spec
from ..slots import Slot
from ..spotting import (
    cover,
    occurrences,
    squeeze,
)
from ..text import MASK, leaves
from .state import State

log = logging.getLogger("flask_intake")

SHORTEST_SECRET = 3  # a shorter secret turns up in ordinary text


class Masker:
    """For one thread. `others` are further intakes whose secrets may turn up in it."""

    def __init__(self, spec: Spec | None, state: State, others: Iterable[Spec] = ()) -> None:
        self.state, self.fields = state, spec.fields if spec else {}
        self._groups = spec.repeated if spec else {}
        self.slots: list[Slot] = []
        self._parts: set[str] = set()
        for each in filter(None, (spec, *others)):
            self.slots += each.secrets
            self._parts |= each.secret_parts
        self.needed = bool(self.slots or state.masked)
        self._given: set[str] = set()  # what this turn gave as a secret, taken or not
        self._steady: set[str] | None = None

    def hides(self, name: str) -> bool:
        declared = name in self._parts or (name in self.fields and self.fields[name].sensitive)
        return declared or name in self.state.masked

    def may_hold_secret(self, name: str) -> bool:
        return self.hides(name) or bool(self._secret_parts(name))

    def _secret_parts(self, name: str) -> set[str]:
        """Of a repeated group's items. The state knows them too, in case the group is ever removed."""
        known = (*self._parts, *self.state.masked)
        return {part.removeprefix(f"{name}.") for part in known if part.startswith(f"{name}.")}

    def _secrets_in_groups(self, state: State) -> set[str]:
        """Those of unfinished items too."""
        held = [state.values, state.open_groups, state.undo, state.failure.values if state.failure else {}]
        held.append(state.loaded.get("values", {}))
        return {
            key
            for name, group in self._groups.items()
            for part in self._secret_parts(name) & group.parts.keys()
            for raw in found_under(list(found_under(held, name)), part)
            for key in keys_in(group.parts[part].spellings(raw))
        }

    def keys(self, name: str, raw: Any) -> set[str]:
        """What to look for, to find a JSON value in a text."""
        slot = self.fields.get(name)
        parts = [each.spellings(item) for _, each, item in slot.walk(raw, slot.path)] if slot else [raw]
        return keys_in(parts)

    def secrets(self) -> set[str]:
        """Every sensitive value that the thread holds, earlier ones included."""
        state = self.state
        held = (state.values, state.defaults, *state.undo, state.failure.values if state.failure else {})
        held += (state.loaded.get("values", {}),)
        return self._secrets_in_groups(state) | {
            key for each in held for name in each if self.hides(name) for key in self.keys(name, each[name])
        }

    def _to_mask(self) -> set[str]:
        """To mask a PIN that is also the house number would give it away, so that is left as it is."""
        if self._steady is not None:
            return set(self._steady)
        if not (secrets := self.needed and self.secrets()):
            return set()
        shown = [name for name, slot in self.fields.items() if not (slot.long or self.hides(name))]
        answers = joined([self._shown(name, self.state.values.get(name)) for name in shown])
        return secrets - {key for key, _ in occurrences(answers, secrets)}

    @contextmanager
    def steady(self) -> Iterator[None]:
        """For admitting many values while the state stands still, so that its secrets are found only once."""
        self._steady = self._to_mask()
        try:
            yield
        finally:
            self._steady = None

    def text(self, text: str) -> str:
        return str(self.json(text))

    def json(self, value: Any) -> Any:
        """Text or JSON with each secret masked, and whatever is under a sensitive slot's name."""
        return with_masks(value, self._to_mask() | self._given, self.hides) if self.needed else value

    def values(self, values: dict[str, Any]) -> dict[str, Any]:
        return {name: self._shown(name, raw) for name, raw in values.items()} if self.needed else dict(values)

    def _shown(self, name: str, raw: Any) -> Any:
        if self.hides(name):
            return MASK
        parts = self._secret_parts(name)
        return with_masks(raw, set(), parts.__contains__) if parts else raw

    def redactor(self, before: State, context: Context) -> Callable[[Any], Any] | None:
        """If the thread has learnt a secret, what masks it in the messages and replies from before."""
        if not self.needed:
            return None
        values = self.state.values
        new = [name for name in filter(self.hides, values) if values[name] != before.values.get(name)]
        if not (new or self._secrets_in_groups(self.state) - self._secrets_in_groups(before)):
            return None
        # With only the chosen option masked, an earlier list of them would show which it was.
        options = [self.fields[name].option_labels(context.words) for name in new if name in self.fields]
        keys = self._to_mask() | keys_in(options)
        return lambda value: with_masks(value, keys)

    def log(self, fault: BaseException) -> None:
        """Log an exception from the app's code. Its text may quote any value, a refused one too."""
        if not self.needed:
            return log.error("The code of intake %r failed", self.state.intake, exc_info=fault)
        frames = "".join(traceback.format_tb(fault.__traceback__)) + type(fault).__name__
        note = "(its message is withheld, as this intake has sensitive slots)"
        return log.error("The code of intake %r failed\n%s %s", self.state.intake, frames, note)


def keys_in(value: Any) -> set[str]:
    """Each text in a value, and the long number in a code, which may be taken for an amount."""
    keys = {key for key in map(squeeze, leaves(value)) if len(key) >= SHORTEST_SECRET}
    return keys | {number for key in keys if len(key) < 40 for number in re.findall(r"\d{5,}", key)}


def found_under(value: Any, name: str) -> Iterator[Any]:
    """Whatever stands under that name, at any depth."""
    if isinstance(value, dict) and value.get(name) is not None:
        yield value[name]
    if isinstance(value, dict | list | tuple):
        for each in value.values() if isinstance(value, dict) else value:
            yield from found_under(each, name)


def joined(value: Any) -> str:
    return " and ".join(leaves(value))


def with_masks(value: Any, keys: set[str], hides: Callable[[str], bool] = lambda name: False) -> Any:
    if isinstance(value, dict):
        return {name: MASK if hides(name) else with_masks(item, keys, hides) for name, item in value.items()}
    if isinstance(value, list):
        return [with_masks(item, keys, hides) for item in value]
    if isinstance(value, str):
        return cover(value, (span for _, span in occurrences(value, keys))) if keys else value
    return MASK if type(value) is int and value > 9999 and str(value) in keys else value  # less may be an id


def forget_secrets(spec: Spec | None, state: State) -> State:
    """A finished thread without its secrets. The digest goes too, since a PIN could be found from it."""
    gate, failure = Masker(spec, state), state.failure
    if not (gate.needed and state.phase.final):
        return state
    bare = state.copy()
    bare.clear_questions()
    bare.clear("open_groups", "undo", "defaults", "shown")
    bare.values, bare.result = gate.values(state.values), gate.json(state.result)
    if loaded := state.loaded:
        kept = {name: raw for name, raw in loaded["values"].items() if not gate.may_hold_secret(name)}
        bare.loaded = {"values": kept, "labels": gate.values(loaded["labels"])}
    bare.failure = failure and replace(failure, values=gate.values(failure.values), digest=None)
    return state if bare == state else bare
