"""An intake's slots and answers as they stand in one turn."""

from __future__ import annotations

import datetime as dt
import hashlib
import json
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from ..context import Context, Values, arity, is_dynamic, resolve
from ..errors import Invalid
from ..intake import Intake, Spec, spec_of
from ..reading import Awaiting, Situation
from ..slots import Object, Slot
from .state import State


def nest(spec: Spec, flat: Mapping[str, Any]) -> Values:
    """`{"address.city": x}` as the app sees it: `{"address": {"city": x}}`."""
    nested = Values()
    nested.declared = spec.slots
    for name, value in flat.items():
        if name in spec.groups:
            continue  # stored before a deploy made this slot an Object
        *path, last = name.split(".") if name in spec.fields and name not in spec.slots else [name]
        branch: dict[str, Any] = nested
        for part in path:
            branch = branch.setdefault(part, {})
        branch[last] = value
    return nested


def flatten(spec: Spec, nested: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in nested.items():
        name = f"{prefix}{key}"
        if name in spec.groups and isinstance(value, Mapping):
            yield from flatten(spec, value, f"{name}.")
        elif name in spec.groups and value is None:
            yield from flatten(spec, dict.fromkeys(spec.groups[name].parts), f"{name}.")
        else:
            yield name, value


class Form:
    """Stored answers are parsed anew on each turn, since the declaration or the date may have changed."""

    def __init__(self, intake: Intake, state: State, context: Context) -> None:
        self.intake, self.state, self.context = intake, state, context
        self.spec = spec_of(intake)
        self.slots: dict[str, Slot] = {}
        self.answers: dict[str, Any] = {}  # what the person gave, as Python values
        self.values: dict[str, Any] = {}  # what would be submitted: with defaults, without dormant slots
        self.dormant: set[str] = set()
        self.lapsed: dict[str, Invalid] = {}  # stored answers that are no longer valid
        self.stale = False
        context.asked = state.asked if state.asked in self.spec.fields else None
        self._conditions = {
            name: conditions
            for name, slot in self.spec.fields.items()
            if (conditions := [owner.when for owner in (*self.groups_of(name), slot) if owner.when])
            or slot.dynamic
            or is_dynamic(slot.default)
        }
        self._defaults: dict[str, Any] = {}
        for name, slot in self.spec.fields.items():
            if not slot.dynamic:
                self._load(slot)
            elif name in state.values:  # a stand-in, for conditions that are worked out before this slot
                self.answers[name] = state.values[name]
        self._publish()
        self._settle()

    def groups_of(self, name: str) -> list[Object]:
        return [group for path, group in self.spec.groups.items() if name.startswith(f"{path}.")]

    def depends_on_others(self, name: str) -> bool:
        return name in self._conditions

    def _load(self, slot: Slot) -> None:
        name, state = slot.name, self.state
        self.slots[name] = slot
        self.lapsed.pop(name, None)
        if name in state.values:
            try:
                self.answers[name] = slot.clean(state.values[name], self.context)
            except Invalid as error:
                self.answers.pop(name, None)
                self.lapsed[name] = error
        if slot.default is not None and not is_dynamic(slot.default):
            self._load_default(slot)

    def _load_default(self, slot: Slot) -> None:
        self._defaults.pop(slot.name, None)
        # One that reads nothing (a random code, the time) is computed once; others follow what they read.
        once = is_dynamic(slot.default) and arity(slot.default) < 2
        raw = self.state.defaults.get(slot.name)
        if raw is None:
            raw = self._once_answerable(lambda: resolve(slot.default, self.context))
        try:
            if raw is not None:
                self._defaults[slot.name] = value = slot.clean(raw, self.context)
                if once:
                    self.state.defaults[slot.name] = slot.dump(value)
        except Invalid:
            pass  # a default that doesn't hold today is no answer, so the slot is asked for

    def _once_answerable(self, compute: Callable[[], Any]) -> Any:
        """None while the app's function trips over an answer that has not been given yet."""
        self.context.values = values = nest(self.spec, self.values)
        try:
            return compute()
        except (KeyError, TypeError, AttributeError):
            if not values.lacked:
                raise
            return None

    def _settle(self) -> None:
        """Work out which slots apply, their choices and defaults. They hang on each other, so repeat."""
        for attempt in range(len(self._conditions)):
            before = set(self.dormant)
            for name, conditions in self._conditions.items():
                applies = all(map(self._holds, conditions))
                if self.spec.fields[name].dynamic and not (attempt and name in self.slots):
                    applies = self._resolve(name, applies)
                if applies and is_dynamic(self.slots[name].default):
                    self._load_default(self.slots[name])
                    self._publish()
                if applies == (name in self.dormant):
                    self.dormant ^= {name}
                    self._publish()
            if self.dormant == before:
                break
        self.stale = False

    def _holds(self, condition: Callable[..., Any]) -> Any:
        count = arity(condition)
        return self._once_answerable(lambda: condition(*(self.context.values, self.context)[:count]))

    def _resolve(self, name: str, applies: bool) -> bool:
        self.slots.pop(name, None)
        self.answers.pop(name, None)
        slot = applies and self._once_answerable(lambda: self.spec.fields[name].resolved(self.context))
        if slot:
            self._load(slot)
        self.slots = {name: self.slots[name] for name in self.spec.fields if name in self.slots}
        self._publish()
        return bool(slot)

    def _publish(self) -> None:
        known = self._defaults | self.answers
        self.values = {
            name: known[name]
            for name in self.spec.fields
            if name in known and name not in self.dormant and (name in self.answers or self._in_use(name))
        }
        self.context.values = nest(self.spec, self.values)

    def _in_use(self, name: str) -> bool:
        """An optional Object counts only once one of its parts has been given."""
        return all(
            group.required or group.default or any(part.startswith(f"{group.name}.") for part in self.answers)
            for group in self.groups_of(name)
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
        self.stale = True
        self._publish()

    def refresh(self) -> None:
        if self.stale:
            self._settle()

    @property
    def active(self) -> list[Slot]:
        return [slot for name, slot in self.slots.items() if name not in self.dormant]

    def needs(self, slot: Slot) -> bool:
        return slot.required and slot.name not in self._defaults and self._in_use(slot.name)

    @property
    def missing(self) -> list[str]:
        return [slot.name for slot in self.active if slot.name not in self.values and self.needs(slot)]

    def to_ask(self) -> list[Slot]:
        """The questions that remain, in order. An optional one is asked until it is answered or skipped."""
        return [
            slot
            for slot in self.active
            if slot.name not in self.answers
            and (self.needs(slot) or (self._wants_asking(slot) and slot.name not in self.state.skipped))
        ]

    def _wants_asking(self, slot: Slot) -> bool:
        groups = self.groups_of(slot.name)
        opens_group = any(g.ask and slot.name.startswith(f"{g.name}.{next(iter(g.parts))}") for g in groups)
        return opens_group or (slot.ask and self._in_use(slot.name))

    def dumped(self) -> dict[str, Any]:
        return {name: self.slots[name].dump(value) for name, value in self.values.items()}

    def digest(self) -> str:
        """Changes when anything that would be submitted changes, or the type of a slot does."""
        content = [(name, self.slots[name].kind, value) for name, value in self.dumped().items()]
        return hashlib.blake2b(json.dumps([self.state.key, content]).encode(), digest_size=12).hexdigest()

    def candidates(self, name: str) -> list[Any]:
        """The readings of an ambiguous answer that the person has yet to choose between."""
        try:
            return [self.slots[name].parse(raw, self.context) for raw in self.state.doubts.get(name, ())]
        except Invalid:
            return []

    def half(self, name: str) -> dt.date | dt.time | None:
        text = self.state.halves.get(name)
        return (dt.time if ":" in text else dt.date).fromisoformat(text) if text else None

    def situation(self) -> Situation:
        asked = self.context.asked if self.context.asked in self.slots else None
        self.context.asked = asked
        return Situation(
            slots=self.slots,
            context=self.context,
            values=self.answers,
            awaiting=Awaiting(self.state.awaiting),
            dormant=frozenset(self.dormant),
            offered=self.candidates(asked) if asked else (),
            halves={name: half for name in self.state.halves if (half := self.half(name)) is not None},
            recent=[name for name in self.state.undo[-1] if name in self.slots] if self.state.undo else (),
            purpose=f"{self.spec.title}. {self.spec.description}",
        )
