"""Changing a form's answers. Every value passes through here, whoever proposed it."""

from __future__ import annotations

import datetime as dt
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from ..errors import Invalid
from ..intake import hook, validator_name
from ..reading import Proposal, Reading, read_value
from ..slots import List, MultiChoice, Number, Slot, String
from ..text import MAX_MESSAGE, leaves, scrub
from .answers import flatten, nest
from .form import Form
from .record import secrets_of

UNDO_DEPTH = 10


class Changes:
    """What one turn did to the answers."""

    def __init__(self, form: Form) -> None:
        self.form, self.state, self.context = form, form.state, form.context
        self.before: dict[str, Any] = {}  # slot -> its JSON value before this turn, or None
        self.refused: dict[str, Invalid] = {}
        self.faults: list[Exception] = []  # raised by the app's validators, for the caller to log
        self.settled: set[str] = set()  # slots that were answered or skipped, changed or not
        self.unclear: set[str] = set()

    def take_reading(self, reading: Reading) -> None:
        for name in self.form.spec.fields:  # in declared order, as a slot may depend on an earlier one
            self._take_from(reading, name)
        self.form.refresh()

    def _take_from(self, reading: Reading, name: str) -> None:
        if name in reading.values:
            self._offer(name, reading.values[name])
        elif name not in self.form.slots:
            return
        elif name in reading.doubts:
            self._doubt(name, reading.doubts[name])
        elif name in reading.halves:
            self._hold(name, reading.halves[name])
        elif name in reading.refused:
            self.refuse(name, reading.refused[name])

    def take_typed(self, values: Mapping[str, Any], why: str = "typed") -> None:
        given = dict(flatten(self.form.spec, values))
        for name in self.form.spec.fields:
            if name not in given:
                continue
            raw = given.pop(name)
            if raw in (None, "", []) and not (raw == [] and self.takes_none(name)):
                # Typed emptiness skips an optional slot; a required one keeps what it has.
                if why == "typed" and not self.skip(self.form.spec.fields[name]):
                    self.refused[name] = Invalid("I need this one to go on.")
            else:
                self._offer(name, Proposal(raw, why=why))
        for name in given:
            known = name in self.form.spec.groups
            self.refused[name] = (
                Invalid("That needs its parts.") if known else Invalid("There is no such field.")
            )
        self.form.refresh()

    def _offer(self, name: str, proposal: Proposal) -> None:
        form = self.form
        form.refresh()
        if not (slot := form.slots.get(name)):
            self.refused[name] = Invalid("That depends on an answer I don't have yet.")
            return None
        try:
            value = self._parse(name, proposal.value)
            if value is None:
                return None
            slot.check(value, self.context)
            if not self._app_accepts(validator_name(name), value, slot.sensitive):
                return self.ask_again(name)
        except Invalid as error:
            return self.refuse(name, error)
        self.context.trace.note(
            "value", name, input=None if slot.sensitive else proposal.words or None, output=proposal.why
        )
        self._put(name, value)
        return None

    def _parse(self, name: str, raw: Any) -> Any:
        """The value of `raw`, which may be as a person types it. None if it needs a further question."""
        slot = self.form.slots[name]
        if not isinstance(raw, str) or len(raw) > MAX_MESSAGE:
            return slot.parse(raw, self.context)
        # "1.200" is no JSON number, so the visitor's locale says what it means.
        if not isinstance(slot, Number):
            with suppress(Invalid):
                return slot.parse(raw, self.context)
        reading = read_value(slot, raw, self.context)
        if name in reading.values:
            return slot.parse(reading.values[name].value, self.context)
        if reading.doubts or reading.halves or reading.refused:
            return self._take_from(reading, name)
        return slot.parse(raw, self.context)

    def _app_accepts(self, method: str, value: Any, sensitive: bool = False) -> bool:
        """False if the validator itself failed. Its Invalid passes through."""
        if validator := hook(self.form.intake, method):
            try:
                validator(value, self.context)
            except Invalid as error:
                raise self.discreet(error, value if sensitive else None) from None
            except Exception as fault:
                self.faults.append(fault)
                return False
        return True

    def discreet(self, error: Invalid, secret: Any = None) -> Invalid:
        """The app's own refusal, which may quote any value, with the sensitive ones masked."""
        secrets = [*leaves(secret), *secrets_of(self.form.spec, self.state)]
        return Invalid(scrub(self.context.words.reason(error), secrets), error.slot)

    def _doubt(self, name: str, candidates: Sequence[Any]) -> None:
        slot, possible = self.form.slots[name], []
        refusal = Invalid("I couldn't read that.")
        for candidate in candidates:
            try:
                possible.append(slot.clean(candidate, self.context))
            except Invalid as error:
                refusal = error
        if not possible:
            self.refuse(name, refusal)
        elif len(possible) == 1 < len(candidates):  # a lone candidate is a guess, and is asked about
            self._offer(name, Proposal(possible[0], why="only one reading fits"))
        else:
            self.state.doubts[name] = [slot.dump(value) for value in possible]
            self.unclear.add(name)
            self.ask_again(name)

    def _hold(self, name: str, half: dt.date | dt.time) -> None:
        self.state.halves[name] = half.isoformat()
        self.unclear.add(name)
        self.ask_again(name)

    def refuse(self, name: str, error: Invalid) -> None:
        """Say why, and ask again. Any good value stays."""
        self.refused[name] = error
        self.context.trace.note("value", name, status="error", output="refused")
        self.ask_again(name)

    def ask_again(self, name: str) -> None:
        if name not in self.state.revisit:
            self.state.revisit.append(name)

    def let_be(self, name: str) -> None:
        """Stop asking about a slot, and leave its value as it is."""
        self.settled.add(name)
        self.state.doubts.pop(name, None)
        self.state.halves.pop(name, None)
        if name in self.state.revisit:
            self.state.revisit.remove(name)

    def _put(self, name: str, value: Any) -> None:
        state, old = self.state, self.state.values.get(name)
        self.form.put(name, value)
        self.let_be(name)
        self.before.setdefault(name, old)
        if self.before[name] == state.values.get(name):
            del self.before[name]
        if self.form.spec.fields[name].sensitive and name not in state.masked:
            state.masked.append(name)

    def takes_none(self, name: str) -> bool:
        """Whether an empty list is an answer."""
        slot = self.form.spec.fields[name]
        return isinstance(slot, List | MultiChoice) and slot.min == 0

    def skip(self, slot: Slot) -> bool:
        """Go on without an answer, if the form can. An optional Object goes with any part that it needs."""
        form = self.form
        form.refresh()
        optional = next((group for group in reversed(form.groups_of(slot.name)) if not group.required), None)
        if not form.needs(slot) or slot.name in form.dormant:
            self.remove(slot.name)
        elif self.takes_none(slot.name):
            self._put(slot.name, [])
        elif optional:
            for name in form.parts_of(optional.name):
                self.remove(name)
        else:
            return False
        return True

    def remove(self, name: str) -> None:
        self._put(name, None)
        if name not in self.state.skipped:
            self.state.skipped.append(name)

    def restart(self) -> None:
        state = self.state
        for name in self.form.spec.fields:
            if name in state.values:
                self._put(name, None)
        state.skipped, state.revisit, state.doubts, state.halves = [], [], {}, {}
        self.form.refresh()

    def undo(self) -> bool:
        if not self.state.undo:
            return False
        earlier = self.state.undo.pop()
        for name in self.form.spec.fields:
            if name in earlier:
                if earlier[name] is None:
                    self._put(name, None)
                else:
                    self._offer(name, Proposal(earlier[name], why="undo"))
                if name in self.state.skipped:
                    self.state.skipped.remove(name)
        self.form.refresh()
        return True

    def remember(self) -> None:
        """Make this turn's changes the next thing to undo."""
        if self.before:
            self.state.undo = [*self.state.undo[1 - UNDO_DEPTH :], dict(self.before)]

    def conceal(self) -> None:
        """Long text is kept whole and shown to staff, so a secret that it repeats is masked there."""
        form = self.form
        held = (
            form.answers.get(slot.name) for slot in form.active if slot.sensitive and isinstance(slot, String)
        )
        if secrets := list(leaves(list(held))):
            for slot in form.active:
                if slot.kind == "text" and not slot.sensitive and slot.name in form.answers:
                    form.put(slot.name, scrub(form.answers[slot.name], secrets))

    def drop_lapsed(self) -> None:
        for name, error in list(self.form.lapsed.items()):
            if name not in self.form.dormant:
                self.reject(name, error)

    def reject(self, name: str, error: Invalid) -> None:
        """Take back a stored value that has turned out to be wrong."""
        if name not in self.state.values:
            self.form.drop_default(name)
        self._put(name, None)
        self.refuse(name, error)
        self.form.refresh()

    def check_each(self) -> None:
        """Run the slots' validators again, as the world may have moved since the answers were given."""
        for name, value in list(self.form.values.items()):
            try:
                self._app_accepts(validator_name(name), value)
            except Invalid as error:
                self.reject(name, error)

    def check_together(self) -> bool:
        """Run the validators of Objects and of the whole form."""
        form = self.form
        values = nest(form.spec, form.values)
        checks = [(validator_name(name), values[name]) for name in form.spec.groups if name in values]
        try:
            return all(self._app_accepts(*check) for check in [*checks, ("validate", values)])
        except Invalid as error:
            self.blame(error)
            return False

    def blame(self, error: Invalid) -> None:
        """Act on a refusal of the form as a whole."""
        name = error.slot
        if name is None or name not in self.form.slots:
            self.refused[""] = error
            for part in self.form.parts_of(name or ""):
                self.ask_again(part)
        elif self.before.get(name) is not None:  # a bad correction must not cost the value that it replaced
            self._offer(name, Proposal(self.before[name], why="kept"))
            self.refuse(name, error)
        else:
            self.reject(name, error)
