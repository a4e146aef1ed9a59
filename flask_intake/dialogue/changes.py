"""Changing a form's answers. Every value passes through here, whoever proposed it."""

from __future__ import annotations

import logging
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from ..errors import Invalid, Stop
from ..intake import hook, validator_name
from ..reading import Act, Proposal, Reading, read_value
from ..slots import Appointment, Slot
from ..text import MASK, MAX_MESSAGE
from .answers import flatten
from .form import Form
from .privacy import Gate

log = logging.getLogger("flask_intake")

AGREED = "agreed"  # why a consent is offered, when the visitor has given it
OPEN_GROUPS = " open groups"  # in a step to undo, beside the names of slots, which have no leading space
UNDO_DEPTH = 10
MAX_STRAYS = 10  # names of no slot that are reported, since the reply is stored


class Changes:
    """What one turn did to the answers."""

    def __init__(self, form: Form, gate: Gate) -> None:
        self.form, self.gate, self.state, self.context = form, gate, form.state, form.context
        self.before: dict[str, Any] = {}  # slot -> its JSON value before this turn, or None
        self.said: dict[str, Any] = {}  # slot -> what its new value was read from
        self.refused: dict[str, Invalid] = {}
        self.faults: list[Exception] = []  # raised by the app's validators, for the caller to log
        self.settled: set[str] = set()  # slots that were answered or skipped, changed or not
        self.unclear: set[str] = set()  # slots that need a further question
        self.app_raised = False  # if so, whatever its validator wrote must not be committed
        self.stop: Stop | None = None  # the latest that the app has raised
        self.may_stop = False  # whether an answer that is now stored may be one that ends the form
        self.groups_before: dict[str, Any] = {}  # what was open in each group before this turn changed it

    # Taking values

    def take_reading(self, reading: Reading) -> None:
        for name in self.form.spec.fields:  # in declared order, as a slot may depend on an earlier one
            if name not in self.form.spec.repeated:  # `groups/editor.py` takes those
                self._take_from(reading, name)
        self.form.refresh()
        for name, slot in self.form.slots.items():
            if name in reading.checks and name not in self.settled and name not in self.form.spec.repeated:
                self._hold_for_check(slot, reading.checks[name])

    def _take_from(self, reading: Reading, name: str) -> None:
        if name in reading.values:
            self.offer(name, reading.values[name])
        elif name not in self.form.slots:
            return
        elif name in reading.doubts:
            self._doubt(name, reading.doubts[name])
        elif name in reading.halves:
            self.state.halves[name] = reading.halves[name].isoformat()
            self.unclear.add(name)
            self.ask_again(name)
        elif name in reading.refused:
            self.refuse(name, reading.refused[name])

    def take_typed(self, values: Mapping[str, Any], why: str = "typed") -> None:
        given = dict(flatten(self.form.spec, values))
        for name, slot in self.form.spec.fields.items():
            if name not in given:
                continue
            raw = given.pop(name)
            if slot.visitor_only:  # `consents.py` takes the visitor's own
                continue
            if slot.sensitive and raw == MASK:  # a client has sent back what it was shown
                continue
            emptied = why == "typed" and raw in (None, "") and name in self.form.answers
            if emptied and slot.takes_empty and self.form.needs(slot):
                raw = []  # as when every box is unticked
            if raw not in (None, "", []) or (raw == [] and slot.takes_empty):
                self.offer(name, Proposal(raw, why=why))
            elif why == "typed" and not self.skip(slot):  # a required slot keeps what it has
                self.refused[name] = Invalid("I need this one to go on.")
        for name in list(given)[:MAX_STRAYS]:
            known = name in self.form.spec.objects
            self.refused[name[:200]] = Invalid(
                "That needs its parts." if known else "There is no such field."
            )
        self.form.refresh()

    def offer(self, name: str, proposal: Proposal) -> None:
        self.form.refresh()
        if not (slot := self.form.slots.get(name)):
            self.refused[name] = Invalid("That depends on an answer I don't have yet.")
        elif slot.visitor_only and proposal.why not in (AGREED, "earlier"):
            return None
        elif proposal.value != [] or slot.takes_empty or not self.skip(slot):
            try:
                value = self.validated(slot, proposal)
            except Invalid as error:
                return self.refuse(name, error)
            if value is not None:
                words = None if self.gate.needed else proposal.words or None
                self.context.trace.note("value", name, input=words, output=proposal.why)
                self.put(name, value)
                self.said[name] = proposal.words or proposal.value
        return None

    def validated(self, slot: Slot, proposal: Proposal) -> Any:
        """The one validation gate. Raises Invalid, and gives None if there is a further question to ask."""
        context = self.context
        named = self.gate.offered(slot.name, proposal.value, context)
        if (value := self._parse(slot, proposal.value)) is None:
            return None
        deliberate = proposal.why in ("typed", "prefill", "earlier", "checked")
        raw = slot.dump(value)
        if (admitted := self.gate.admit(slot, raw, context, named, deliberate)) is None:
            raise Invalid(
                'I couldn\'t take that. Write just the answer, as "{label}: …".',
                label=context.words(slot.label),
            )
        value = value if admitted == raw else slot.parse(admitted, context)
        slot.check(value, context)
        if slot.sensitive:
            self.gate.offered(slot.name, raw, context)  # as the app's validator may quote it
        try:
            accepted = self.app_accepts(validator_name(slot.name), value)
        except Stop:  # a good answer, which ends the form only once it is stored
            accepted = self.may_stop = True
        return value if accepted else self.ask_again(slot.name)

    def _parse(self, slot: Slot, raw: Any) -> Any:
        """The value of `raw`, which may be as a person types it. None if it needs a further question."""
        if isinstance(slot, Appointment):
            from .appointments import choose

            if (value := choose(self.form, slot, raw)) is None:
                self.unclear.add(slot.name)
                self.ask_again(slot.name)
            return value
        if not isinstance(raw, str) or len(raw) > MAX_MESSAGE:
            return slot.parse(raw, self.context)
        if not slot.localized:
            with suppress(Invalid):
                return slot.parse(raw, self.context)
        reading = read_value(slot, raw, self.context)
        if reading.answered and slot.name not in reading.values | reading.checks:
            return self._take_from(reading, slot.name)
        return slot.parse(reading.values[slot.name].value if reading.values else raw, self.context)

    def app_accepts(self, method: str, value: Any) -> bool:
        """False if the validator itself failed. Its Invalid passes through."""
        if validator := hook(self.form.intake, method):
            try:
                if validator(value, self.context) is False and value is not False:
                    log.warning("%s returned False, which refuses nothing. Raise Invalid instead.", method)
            except Exception as fault:
                self.app_raised = True
                if isinstance(fault, Invalid):
                    raise
                self.faults.append(fault)
                return False
        return True

    def _doubt(self, name: str, candidates: Sequence[Any]) -> None:
        slot, possible = self.form.slots[name], []
        refusal = Invalid("I couldn't read that.")
        for candidate in candidates:
            try:
                value = slot.clean(candidate, self.context)
                raw = slot.dump(value)
                if self.gate.admit(slot, raw, self.context) == raw:  # it holds no secret
                    possible.append(value)
            except Invalid as error:
                refusal = error
        if not possible:
            self.refuse(name, refusal)
        elif len(possible) == 1 and len(candidates) > 1:  # a lone candidate is a guess, and is asked about
            self.offer(name, Proposal(possible[0], why="only one reading fits"))
        else:
            self.state.doubts[name] = [slot.dump(value) for value in possible]
            self.unclear.add(name)
            self.ask_again(name)

    # Checks: likely values, which are stored only after a yes

    def _hold_for_check(self, slot: Slot, proposal: Proposal) -> None:
        name, state = slot.name, self.state
        was_asked = name == self.context.asked
        if slot.sensitive:  # it can't be shown, so it is asked for by itself, and taken at the second try
            return self.offer(name, proposal) if was_asked and state.misses else self.ask_again(name)
        try:
            value = self.validated(slot, proposal)
        except Invalid as error:
            return self.refuse(name, error) if was_asked else None
        if value is not None and slot.dump(value) == state.values.get(name):
            self.settle(name)
        elif value is not None:
            state.checks[name] = slot.dump(value)
            state.checking.append(name)
            self.unclear.add(name)
        return None

    def answer_check(self, reading: Reading, agreed: bool, refused: bool, unread: bool) -> None:
        """After a no to several values, they stay, to be asked about one at a time.

        A change to an answer stays too, if the reply is about another slot or can't be read, as nothing else
        would ask for it. So does a list or a story, being long to type again, until a second unread reply.
        """
        state, form = self.state, self.form
        asked, state.checking = state.checking, []
        if refused and len(asked) > 1:
            return
        if unread and len(asked) > 1 and not state.misses:
            state.checking = asked  # they are a lot to give again, so they get a second chance
            return
        for name in asked if agreed or refused else list(filter(form.applies, state.checks)):
            heeded = agreed or refused or name in reading.answered
            passed_over = not heeded and (reading.answered or reading.acts.keys() <= {Act.CHAT})
            long = isinstance(state.checks.get(name), list) or (name in form.slots and form.slots[name].long)
            if passed_over and (name in form.answers or (long and (reading.answered or not state.misses))):
                continue
            raw = state.checks.pop(name, None)
            if agreed and raw is not None and name not in reading.answered:
                self.offer(name, Proposal(raw, why="checked"))

    # Asking again, skipping and undoing

    def refuse(self, name: str, error: Invalid) -> None:
        """Say why, and ask again. Any good value stays."""
        self.refused[name] = error
        self.context.trace.note("value", name, status="error", output="refused")
        self.ask_again(name)

    def ask_again(self, name: str) -> None:
        if name not in self.state.revisit:
            self.state.revisit.append(name)

    def settle(self, name: str) -> None:
        """Stop asking about a slot, and leave its value as it is."""
        state = self.state
        self.settled.add(name)
        for pending in (state.doubts, state.halves, state.searches, state.checks):
            pending.pop(name, None)
        state.revisit = [each for each in state.revisit if each != name]

    def put(self, name: str, value: Any) -> None:
        state, old = self.state, self.state.values.get(name)
        self.form.put(name, value)
        self.settle(name)
        if self.before.setdefault(name, old) == state.values.get(name):
            del self.before[name]
        if self.form.spec.fields[name].sensitive and name not in state.masked:
            state.masked.append(name)

    def skip(self, slot: Slot) -> bool:
        """Go on without an answer, if the form can. An optional Object goes with any part that it needs."""
        form = self.form
        form.refresh()
        if not (form.needs(slot) and form.applies(slot.name)):
            self.remove(slot.name)
        elif optional := [each for each in form.spec.objects_around(slot.name) if not each.required]:
            for name in form.spec.parts_of(optional[-1].name):
                self.remove(name)
        else:
            return False
        return True

    def remove(self, name: str) -> None:
        self.put(name, None)
        self._keep_open(name, {})
        if name not in self.state.skipped:
            self.state.skipped.append(name)

    def restart(self) -> None:
        for name in self.form.spec.fields:
            if name in self.state.values:
                self.put(name, None)
            self._keep_open(name, {})
        self.state.skipped = []
        self.state.clear_questions()
        self.form.refresh()

    def undo(self) -> None:
        earlier = self.state.undo.pop()
        for name in (name for name in self.form.spec.fields if name in earlier):
            if earlier[name] is None:
                self.put(name, None)
            else:
                self.offer(name, Proposal(earlier[name], why="earlier"))
            self.state.skipped = [each for each in self.state.skipped if each != name]
        for name, notes in earlier.get(OPEN_GROUPS, {}).items():
            self._keep_open(name, notes)
        self.form.refresh()

    def remember(self) -> None:
        """Make this turn's changes the next thing to undo."""
        if self.before or self.groups_before:
            groups = {OPEN_GROUPS: self.groups_before} if self.groups_before else {}
            self.state.undo = [*self.state.undo[1 - UNDO_DEPTH :], self.before | groups]

    # Repeated groups

    def store_group(self, name: str, answer: Any, notes: dict[str, Any]) -> None:
        """`answer` has the finished items, and `notes` whatever is still to be asked."""
        self.put(name, None if answer is None else self.form.slots[name].parse(answer, self.context))
        self._keep_open(name, notes)
        self.form.refresh()
        if notes:
            self.state.revisit.insert(0, name)
        secret = (part for part in self.form.spec.repeated[name].parts.values() if part.sensitive)
        self.state.masked += [part.name for part in secret if part.name not in self.state.masked]

    def _keep_open(self, name: str, notes: dict[str, Any]) -> None:
        if (old := self.state.open_groups.pop(name, {})) != notes:
            self.groups_before.setdefault(name, old)
        if notes:
            self.state.open_groups[name] = notes

    def objection_to(self, group: Slot, answer: Any) -> Invalid | None:
        """What the app's validator has against a whole list."""
        try:
            self.app_accepts(validator_name(group.name), group.parse(answer, self.context))
        except Stop:
            self.may_stop = True
        except Invalid as error:
            return error
        return None
