"""An intake's slots and answers as they stand in one turn."""

from __future__ import annotations

import copy
import datetime as dt
import hashlib
import json
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from typing import Any

from ..context import Context, holds, is_dynamic, resolve
from ..errors import Invalid
from ..intake import Intake, spec_of
from ..reading import Awaiting, Situation
from ..slots import Appointment, Slot
from ..wording import Words, words_for
from .answers import Watched, nest
from .phases import Phase
from .state import State

_AWAITING = {
    Phase.OPENING: Awaiting.OPENING,
    Phase.CHECKING: Awaiting.CHECK,
    Phase.REVIEWING: Awaiting.SUMMARY,
    Phase.CHANGING: Awaiting.CHANGE,
    Phase.ENDED: Awaiting.CHANGE,
    Phase.CANCELLING: Awaiting.CANCEL,
    Phase.SWITCHING: Awaiting.CANCEL,  # to the reader, both are "are you sure?"
}


class Form:
    """Stored answers are parsed anew on each turn, since the declaration or the date may have changed."""

    def __init__(self, intake: Intake, state: State, context: Context) -> None:
        self.intake, self.state, self.context = intake, state, context
        self.spec = spec_of(intake)
        self.began_in = state.phase  # what the visitor is replying to
        self.slots: dict[str, Slot] = {}
        self.answers: dict[str, Any] = {}  # what the person gave, as Python values
        self.values: dict[str, Any] = {}  # what would be submitted: with defaults, without dormant slots
        self.dormant: set[str] = set()
        self.lapsed: dict[str, Invalid] = {}  # stored answers that are no longer valid
        context.asked = state.asked if state.asked in self.spec.fields else None
        self._defaults: dict[str, Any] = {}
        # For each slot with a condition, or computed choices, bounds or default: the answers that they read.
        self._reads: dict[str, dict[str, Any] | None] = {}
        for name, slot in self.spec.fields.items():
            if name in self.spec.computed:
                self._reads[name] = None
            else:
                self._load(slot)
        self._publish()
        self.refresh()

    def _load(self, slot: Slot) -> None:
        name, state = slot.name, self.state
        self.slots[name] = slot
        if name in state.values:
            try:
                self.answers[name] = slot.clean(state.values[name], self.context)
            except Invalid as error:
                self.lapsed[name] = error
        if slot.default is None or name in self.dormant:
            return
        raw = state.defaults[name] if name in state.defaults else self._default_of(slot)
        if raw is not None:
            # A default that doesn't hold today is no answer, so the slot is asked for.
            with suppress(Invalid):
                self._defaults[name] = slot.clean(raw, self.context)

    def _default_of(self, slot: Slot) -> Any:
        """One that reads no answer (a random code, the time) is kept, so that the summary holds still."""
        if not is_dynamic(slot.default):
            return slot.default
        raw, read = self._call(slot.name, partial(resolve, slot.default))
        if raw is not None and not read:
            with suppress(Invalid):
                self.state.defaults[slot.name] = slot.dump(slot.parse(raw, self.context))
        return raw

    def _call(self, name: str, function: Callable[[Context], Any]) -> tuple[Any, bool]:
        """An app's function's result, and whether it read any answer. None if it tripped on a missing one."""
        reads: dict[str, Any] = {}
        context = copy.copy(self.context)
        context.values = Watched(self.spec, self.values, reads)
        try:
            result = function(context)
        except (KeyError, TypeError, AttributeError):
            if all(value is not None for value in reads.values()):
                raise
            result = None
        self._reads[name] = (self._reads[name] or {}) | reads
        return result, bool(reads)

    def refresh(self) -> None:
        """Work out again each slot that hangs on an answer which has changed. That may change others."""
        for _ in self._reads:
            settled = True
            for name, reads in self._reads.items():
                if reads is None or any(self.values.get(read) != value for read, value in reads.items()):
                    self._work_out(self.spec.fields[name])
                    settled = False
            if settled:
                return
            self.slots = {name: self.slots[name] for name in self.spec.fields if name in self.slots}

    def _work_out(self, declared: Slot) -> None:
        name, slot = declared.name, None if declared.dynamic else declared
        self._reads[name], had_value = {}, self._has_value(name)
        for known in (self.slots, self.answers, self._defaults, self.lapsed):
            known.pop(name, None)
        applies = all(self._call(name, partial(holds, when))[0] for when in self.spec.conditions[name])
        if applies and not slot:
            slot, _ = self._call(name, declared.resolved)
        if isinstance(slot, Appointment) and (loaded := self.state.loaded.get("values")):
            same = all(self.state.values.get(read) == loaded.get(read) for read in self.depends_on(name))
            slot.booked = loaded.get(name) if same else None
        (self.dormant.discard if applies and slot else self.dormant.add)(name)
        if slot:
            self._load(slot)
        if had_value or self._has_value(name):
            self._publish()

    def _has_value(self, name: str) -> bool:
        return name in self.answers or name in self._defaults

    def depends_on(self, name: str) -> set[str]:
        """The answers that a slot's functions have read."""
        return set(self._reads.get(name) or ())

    def _publish(self) -> None:
        defaults = {name: value for name, value in self._defaults.items() if self._in_use(name)}
        known = defaults | self.answers
        self.values = {
            name: known[name] for name in self.spec.fields if name in known and name not in self.dormant
        }
        self.context.values = nest(self.spec, self.values)

    def _in_use(self, name: str) -> bool:
        """An optional Object counts only once one of its parts has been given."""
        return name not in self.spec.around or all(
            whole.required or whole.default or self.answers.keys() & self.spec.parts_of(whole.name)
            for whole in self.spec.objects_around(name)
        )

    def put(self, name: str, value: Any) -> None:
        """Store a valid value, or remove one with None. Call `refresh` after the last."""
        if value is None:
            self.answers.pop(name, None)
            self.state.values.pop(name, None)
        else:
            self.answers[name] = value
            self.state.values[name] = self.slots[name].dump(value)
        self.lapsed.pop(name, None)
        self._publish()

    def drop_default(self, name: str) -> None:
        """The app has refused its own default, so the person is asked."""
        if self._defaults.pop(name, None) is not None:
            self.state.defaults[name] = None
            self._publish()

    @property
    def active(self) -> list[Slot]:
        return [slot for name, slot in self.slots.items() if name not in self.dormant]

    def applies(self, name: str) -> bool:
        return name in self.slots and name not in self.dormant

    def needs(self, slot: Slot) -> bool:
        return slot.required and slot.name not in self._defaults and self._in_use(slot.name)

    def can_skip(self, slot: Slot) -> bool:
        in_optional = any(not whole.required for whole in self.spec.objects_around(slot.name))
        return not self.needs(slot) or in_optional

    @property
    def missing(self) -> list[str]:
        return [
            slot.name
            for slot in self.active
            if (slot.name not in self.values and self.needs(slot)) or slot.name in self.state.open_groups
        ]

    @property
    def done(self) -> list[str]:
        """The slots that have their whole answer, as a group doesn't while it is being asked about."""
        return [name for name in self.values if name in self.answers and name not in self.state.open_groups]

    def to_ask(self) -> list[Slot]:
        """The questions that remain, in order. An optional one is asked until it is answered or skipped."""
        return [
            slot
            for slot in self.active
            if slot.name in self.state.open_groups or (slot.name not in self.answers and self._is_due(slot))
        ]

    def _is_due(self, slot: Slot) -> bool:
        return self.needs(slot) or (self._wants_asking(slot) and slot.name not in self.state.skipped)

    def _wants_asking(self, slot: Slot) -> bool:
        around = self.spec.objects_around(slot.name)
        opens_one = any(each.ask and slot.path[len(each.path)] == next(iter(each.parts)) for each in around)
        return opens_one or (slot.ask and self._in_use(slot.name))

    def dumped(self) -> dict[str, Any]:
        return {name: self.slots[name].dump(value) for name, value in self.values.items()}

    def labels(self, words: Words) -> dict[str, str]:
        """The values of computed choices as they are shown, which nothing stored could tell later."""
        computed = [name for name in self.values if self.spec.fields[name].has_computed_labels]
        return {name: self.slots[name].show(self.values[name], words) for name in computed}

    def digest(self) -> str:
        """Changes when anything that would be submitted changes, or what the summary says that it means."""
        slots, labels = self.slots, self.labels(words_for())
        content = [
            (name, slots[name].kind, slots[name].meaning or labels.get(name), value)
            for name, value in self.dumped().items()
        ]
        return hashlib.blake2b(json.dumps([self.state.key, content]).encode(), digest_size=12).hexdigest()

    def candidates(self, name: str) -> list[Any]:
        """The readings of an ambiguous answer that the person has yet to choose between."""
        try:
            return [self.slots[name].parse(raw, self.context) for raw in self.state.doubts.get(name, ())]
        except Invalid:
            return []

    def likely(self, names: Iterable[str]) -> dict[str, Any]:
        """The values that await a yes for these slots, as far as they are still valid."""
        found = {}
        for name in (name for name in names if name in self.state.checks and self.applies(name)):
            with suppress(Invalid):
                found[name] = self.slots[name].clean(self.state.checks[name], self.context)
        return found

    def half(self, name: str) -> dt.date | dt.time | None:
        text = self.state.halves.get(name)
        return (dt.time if ":" in text else dt.date).fromisoformat(text) if text else None

    def situation(self) -> Situation:
        asked = self.context.asked if self.context.asked in self.slots else None
        self.context.asked = asked
        recent = [name for changed in self.state.undo[-1:] for name in changed if name in self.slots]
        if asked and self.slots[asked].sensitive:  # "oops, I meant 4821" is about the secret itself
            recent = [name for name in recent if name == asked]
        return Situation(
            slots=self.slots,
            context=self.context,
            values=self.answers,
            awaiting=_AWAITING.get(self.state.phase, Awaiting.ANSWER),
            dormant=frozenset(self.dormant),
            offered=self.candidates(asked) if asked else (),
            checking=self.likely(self.state.checking),
            misses=self.state.misses,
            remarked=self.state.remarked,
            halves={name: half for name in self.state.halves if (half := self.half(name)) is not None},
            recent=recent,
            purpose=f"{self.spec.title}. {self.spec.description}",
        )
