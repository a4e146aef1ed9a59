"""The gate that a visitor's words pass on their way in, so that a secret ends up in its own slot alone.

It knows a secret in three ways, none of which needs the message to be understood: the thread holds it, the
message names its slot or replies to its question, or it has the shape of that slot's values.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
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
from .masking import SHORTEST_SECRET, Masker, found_under, joined, keys_in, with_masks
from .phases import Phase
from .state import State

_NO_COINCIDENCE = 8  # a code this long is in another answer only if it was copied there
_CORRECTION = re.compile(r"\b(o+ps|meant?|sorry|typo|actually|perd[oó]n|decir|pardon|dire|meinte)\b", re.I)
# Answers that may well hold the same number or word as a secret, as a street does a PIN.
_PLACES = re.compile(r"address|street|location|venue|place|house|zip|post(al|code)|city|town", re.I)


class Gate(Masker):
    """For one turn."""

    def __init__(self, spec: Spec | None, state: State, others: Iterable[Spec] = ()) -> None:
        super().__init__(spec, state, others)
        self.private = False  # whether this turn's message is masked whole
        self._suspect: set[str] = set()  # what it may have meant as one
        self._names: set[str] = set()  # what it may call a sensitive slot
        self._message = ""
        self._mentioned: dict[frozenset[str], bool] = {}  # whether the message has any of these names

    @property
    def asks_secret(self) -> bool:
        asked = self.state.asked or ""
        if (group := self._groups.get(asked)) and not group.sensitive:
            opens_with_one = next(iter(group.parts.values())).sensitive
            return bool(self.state.open_groups.get(asked, {}).get("asks_secret", opens_with_one))
        return self.hides(asked)

    def screen(self, message: str, reading: Reading, context: Context) -> None:
        """Note the secrets that a message may hold, and take from its reading what a secret would explain."""
        if not (self.needed and message):
            return
        state, self._message, self._mentioned = self.state, message, {}
        for name, proposal in (reading.checks | reading.values).items():
            if name in self._groups:
                edits = getattr(proposal.value, "edits", proposal.value)
                self._given |= keys_in([list(found_under(edits, part)) for part in self._secret_parts(name)])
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
            self._given |= keys_in(raw)
            return False
        return self.needed and self._look_for_names(joined(raw), context)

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
            self._given |= keys_in(found)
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
        sentence = named and len(joined(raw).split()) > 3
        meant = (deliberate or self._is_named(slot.name, context)) and not sentence
        return self._without(slot, raw, self._given if named or not deliberate else set(), doubted, meant)

    def _is_from_secret_prose(self, raw: Any) -> bool:
        """A few words out of a sensitive Text give it away as well as the whole does."""
        words = [word for word in map(squeeze, joined(raw).split()) if len(word) > SHORTEST_SECRET]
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
            return [file | {"name": with_masks(file["name"], certain | doubted)} for file in raw]
        if slot.control != "text" and not slot.free_form:  # a date or a choice has no room for one
            return raw
        if slot.long:
            return masked if squeeze(masked := with_masks(raw, certain | doubted)) or masked == raw else None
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
        shaped -= {key for key, _ in occurrences(joined(list(explained)), shaped)}
        return cover(text, (span for _, span in occurrences(text, shaped)))

    def for_model(self, message: str, context: Context, explained: Iterable[Any] = ()) -> str | None:
        """A message as it may be sent, or None if it may hold a secret that the thread doesn't."""
        echo = self.echo(message, context, explained)
        return echo if echo == self.text(message) != MASK else None


def _fits(slots: list[Slot], text: str, context: Context) -> bool:
    forms = {text, text.upper(), squeeze(text).upper()}
    return any(slot.dynamic or slot.could_be(form, context) for slot in slots for form in forms)
