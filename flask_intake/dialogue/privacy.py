"""The gate that all text passes on its way to storage, a screen, a log or a provider.

It knows a secret in three ways, none of which needs the message to be understood: the thread holds it, the
message names its slot or replies to its question, or it has the shape of that slot's values.
"""

from __future__ import annotations

import logging
import re
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

from ..context import Context
from ..intake import Spec
from ..reading import Reading
from ..slots import Slot
from ..spotting import (
    codes,
    cover,
    is_phone,
    names_for,
    names_in,
    occurrences,
    said_to_be,
    squeeze,
)
from ..text import MASK, has_digit, leaves
from .phases import Phase
from .state import State

log = logging.getLogger("flask_intake")

_SHORTEST = 3  # a shorter secret turns up in ordinary text
_NO_COINCIDENCE = 8  # a code this long is in another answer only if it was copied there
_CORRECTION = re.compile(r"\b(o+ps|meant?|sorry|typo|actually|perd[oó]n|decir|pardon|dire|meinte)\b", re.I)
# Answers that may well hold the same number or word as a secret, as a street does a PIN.
_PLACES = re.compile(r"address|street|location|venue|place|house|zip|post(al|code)|city|town", re.I)


class Gate:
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
        self.private = False  # whether this turn's message is masked whole
        self._given: set[str] = set()  # what this turn gave as a secret, taken or not
        self._suspect: set[str] = set()  # what it may have meant as one
        self._names: set[str] = set()  # what it may call a sensitive slot
        self._message = ""
        self._steady: set[str] | None = None
        self._mentioned: dict[frozenset[str], bool] = {}  # whether the message has any of these names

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
            for raw in _under(list(_under(held, name)), part)
            for key in _keys(group.parts[part].spellings(raw))
        }

    @property
    def asks_secret(self) -> bool:
        asked = self.state.asked or ""
        if (group := self._groups.get(asked)) and not group.sensitive:
            opens_with_one = next(iter(group.parts.values())).sensitive
            return bool(self.state.open_groups.get(asked, {}).get("asks_secret", opens_with_one))
        return self.hides(asked)

    def keys(self, name: str, raw: Any) -> set[str]:
        """What to look for, to find a JSON value in a text."""
        slot = self.fields.get(name)
        parts = [each.spellings(item) for _, each, item in slot.walk(raw, slot.path)] if slot else [raw]
        return _keys(parts)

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
        answers = _as_text([self._shown(name, self.state.values.get(name)) for name in shown])
        return secrets - {key for key, _ in occurrences(answers, secrets)}

    @contextmanager
    def steady(self) -> Iterator[None]:
        """For admitting many values while the state stands still, so that its secrets are found only once."""
        self._steady = self._to_mask()
        try:
            yield
        finally:
            self._steady = None

    # On the way out

    def text(self, text: str) -> str:
        return str(self.json(text))

    def json(self, value: Any) -> Any:
        """Text or JSON with each secret masked, and whatever is under a sensitive slot's name."""
        return _masked(value, self._to_mask() | self._given, self.hides) if self.needed else value

    def values(self, values: dict[str, Any]) -> dict[str, Any]:
        return {name: self._shown(name, raw) for name, raw in values.items()} if self.needed else dict(values)

    def _shown(self, name: str, raw: Any) -> Any:
        if self.hides(name):
            return MASK
        parts = self._secret_parts(name)
        return _masked(raw, set(), parts.__contains__) if parts else raw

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
        keys = self._to_mask() | _keys(options)
        return lambda value: _masked(value, keys)

    def log(self, fault: BaseException) -> None:
        """Log an exception from the app's code. Its text may quote any value, a refused one too."""
        if not self.needed:
            return log.error("The code of intake %r failed", self.state.intake, exc_info=fault)
        frames = "".join(traceback.format_tb(fault.__traceback__)) + type(fault).__name__
        note = "(its message is withheld, as this intake has sensitive slots)"
        return log.error("The code of intake %r failed\n%s %s", self.state.intake, frames, note)

    # On the way in

    def screen(self, message: str, reading: Reading, context: Context) -> None:
        """Note the secrets that a message may hold, and take from its reading what a secret would explain."""
        if not (self.needed and message):
            return
        state, self._message, self._mentioned = self.state, message, {}
        for name, proposal in (reading.checks | reading.values).items():
            if name in self._groups:
                edits = getattr(proposal.value, "edits", proposal.value)
                self._given |= _keys([list(_under(edits, part)) for part in self._secret_parts(name)])
            elif self.hides(name):
                self.offered(name, proposal.value, context)
        named, at_secret = self._look_for_names(message, context), self.asks_secret
        shaped = self._shaped(message, context)
        # "Oops, I meant...", or a reply to the secret's question that comes after a "never mind".
        late = state.wary and (state.phase == Phase.CANCELLING or _CORRECTION.search(message))
        unread = state.wary and not (reading.acts or (reading.complete and reading.answered))
        about_one = bool(self._given) or any(map(self.hides, reading.answered))
        self.private = at_secret or named or unread or about_one or bool(late and not reading.acts)
        if at_secret or late:
            self._given |= shaped
            reading.drop(
                name
                for name in reading.answered
                if not (self.may_hold_secret(name) or self._is_named(name, context))
            )
        elif state.wary and not (state.asked and any(slot.name in state.values for slot in self.slots)):
            self._suspect |= shaped

    def offered(self, name: str, raw: Any, context: Context) -> bool:
        """Note any secret in what is offered for a slot, even if it is then refused. True if it names one."""
        if self.hides(name):
            self._given |= _keys(raw)
            return False
        return self.needed and self._look_for_names(_as_text(raw), context)

    def _look_for_names(self, text: str, context: Context) -> bool:
        """Whether a text names a sensitive slot. What it gives as that slot's value is noted."""
        labelled = [
            (slot, label)
            for slot in self.slots
            for label in (slot.name, slot.label, context.words(slot.label))
        ]
        ordinary = " and ".join(slot.label for slot in self.fields.values() if not slot.sensitive)
        names, named = names_for(tuple(label for _, label in labelled), ordinary), False
        self._names = set(names)
        for name, span in occurrences(text, names):
            slots = [slot for slot, label in labelled if name in names_in(label)] or self.slots
            fits = partial(_fits, slots, context=context)
            found = said_to_be(text, span, fits, prose=names[name] and all(slot.long for slot in slots))
            if not names[name]:  # "the error code is 500"
                found = [each for each in found if has_digit(squeeze(each)) and fits(each)]
            self._given |= _keys(found)
            named = named or names[name] or bool(found)
        return named

    def _shaped(self, text: str, context: Context) -> set[str]:
        """The codes and dates in a text that may be a sensitive slot's. Free text claims no phone number."""
        found = [code for code in codes(text) if _fits(self.slots, code, context)]
        found = [code for code in found if not (is_phone(code) and _fits(self.slots, "any text", context))]
        found += [each for slot in self.slots for each in slot.lookalikes(text, context)]
        return set(map(squeeze, found))

    def _is_named(self, name: str, context: Context) -> bool:
        label = self.fields[name].label if name in self.fields else name
        names = frozenset({*names_in(label), *names_in(context.words(label))} - self._names)
        if names not in self._mentioned:
            self._mentioned[names] = any(occurrences(self._message, set(names)))
        return self._mentioned[names]

    def admit(
        self, slot: Slot, raw: Any, context: Context, named: bool = False, deliberate: bool = False
    ) -> Any:
        """A JSON value for an ordinary slot without the secrets in it, or None if that leaves no answer.

        `named` is from `offered`. A `deliberate` value was put in that very slot.
        """
        if not self.needed or slot.sensitive:
            return raw
        if slot.free_form and not (slot.long or deliberate) and self._is_from_secret_prose(raw):
            return None
        doubted = self._to_mask()
        if slot.free_form or slot.name != self.state.asked:  # a number may well answer a question for one
            doubted |= self._suspect
        if named and not slot.long:
            doubted |= self._names
        # "Pin Factory" can be an answer, but a sentence about the PIN can't.
        sentence = named and len(_as_text(raw).split()) > 3
        meant = (deliberate or self._is_named(slot.name, context)) and not sentence
        return self._without(slot, raw, self._given if named or not deliberate else set(), doubted, meant)

    def _is_from_secret_prose(self, raw: Any) -> bool:
        """A few words out of a sensitive Text give it away as well as the whole does."""
        words = [word for word in map(squeeze, _as_text(raw).split()) if len(word) > _SHORTEST]
        return any(slot.long for slot in self.slots) and any(w in key for w in words for key in self._given)

    def readmit(self, slot: Slot, raw: Any) -> Any:
        """The same for an answer that was given before the secret was."""
        if slot.sensitive:
            return raw
        secrets = self._to_mask() if slot.long else self.secrets()
        return self._without(slot, raw, set(), secrets, meant=squeeze(str(raw)) in secrets)

    def _without(self, slot: Slot, raw: Any, certain: set[str], doubted: set[str], meant: bool) -> Any:
        """Prose and file names have a secret masked, a list loses the item, and any other is lost."""
        if slot.kind == "file" and isinstance(raw, list):
            return [file | {"name": _masked(file["name"], certain | doubted)} for file in raw]
        if slot.control != "text" and not slot.free_form:  # a date or a choice has no room for one
            return raw
        if slot.long:
            return masked if squeeze(masked := _masked(raw, certain | doubted)) or masked == raw else None
        if isinstance(raw, list) and len(raw) > 1:
            kept = [item for item in raw if self._without(slot, item, certain, doubted, False) is not None]
            raw = kept or None
        text = " ".join(leaves(self._shown(slot.name, raw)))
        a_name_too = "name" in slot.label.lower() and any("name" in each.label.lower() for each in self.slots)
        meant = meant or a_name_too or slot.self_evident or bool(_PLACES.search(f"{slot.name} {slot.label}"))
        for key, _ in occurrences(text, certain | doubted):
            copied = has_digit(key) and len(key) >= _NO_COINCIDENCE and key != squeeze(text)
            if key in certain or not meant or (copied and slot.free_form):
                return None
        return raw

    def echo(self, text: str, context: Context, explained: Iterable[Any] = ()) -> str:
        """A visitor's words as they may be kept. `explained` are the parts that are ordinary answers."""
        if not (self.needed and text):
            return text
        if (self.private and text in self._message) or self._look_for_names(text, context):
            return MASK
        text = self.text(text)
        shaped = self._shaped(text, context)
        shaped -= {key for key, _ in occurrences(_as_text(list(explained)), shaped)}
        return cover(text, (span for _, span in occurrences(text, shaped)))

    def for_model(self, message: str, context: Context, explained: Iterable[Any] = ()) -> str | None:
        """A message as it may be sent, or None if it may hold a secret that the thread doesn't."""
        echo = self.echo(message, context, explained)
        return echo if echo == self.text(message) != MASK else None


def _fits(slots: list[Slot], text: str, context: Context) -> bool:
    forms = {text, text.upper(), squeeze(text).upper()}
    return any(slot.dynamic or slot.could_be(form, context) for slot in slots for form in forms)


def _keys(value: Any) -> set[str]:
    """Each text in a value, and the long number in a code, which may be taken for an amount."""
    keys = {key for key in map(squeeze, leaves(value)) if len(key) >= _SHORTEST}
    return keys | {number for key in keys if len(key) < 40 for number in re.findall(r"\d{5,}", key)}


def _under(value: Any, name: str) -> Iterator[Any]:
    """Whatever stands under that name, at any depth."""
    if isinstance(value, dict) and value.get(name) is not None:
        yield value[name]
    if isinstance(value, dict | list | tuple):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _under(each, name)


def _as_text(value: Any) -> str:
    return " and ".join(leaves(value))


def _masked(value: Any, keys: set[str], hides: Callable[[str], bool] = lambda name: False) -> Any:
    if isinstance(value, dict):
        return {name: MASK if hides(name) else _masked(item, keys, hides) for name, item in value.items()}
    if isinstance(value, list):
        return [_masked(item, keys, hides) for item in value]
    if isinstance(value, str):
        return cover(value, (span for _, span in occurrences(value, keys))) if keys else value
    return MASK if type(value) is int and value > 9999 and str(value) in keys else value  # less may be an id


def forget_secrets(spec: Spec | None, state: State) -> State:
    """A finished thread without its secrets. The digest goes too, since a PIN could be found from it."""
    gate, failure = Gate(spec, state), state.failure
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
