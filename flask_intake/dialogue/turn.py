"""The rules of one turn: what changes, what is asked next, and when to submit."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ..errors import Invalid
from ..intake import hook
from ..reading import Act, Proposal, Reading
from ..slots import MultiChoice, Slot
from . import commands, rechecks
from .asking import ask_next, next_slot
from .changes import Changes
from .events import Answered, Changed, Event, Failed, Missed, Note, Noted, Refused
from .form import Form
from .phases import Move, Phase
from .privacy import Gate
from .slot_rules import addresses, consents
from .state import Step

_HARMLESS_BESIDE_A_YES = {Act.AGREE, Act.CHAT}
_LEAVE_A_CHECK_OPEN = {Act.WAIT, Act.REPEAT, Act.HELP, Act.WHY}
_DRAW_A_REMARK = {Act.ACKNOWLEDGE, Act.UNSURE, Act.WAIT, Act.LATER, Act.FINISH_LATER, Act.HELP, Act.WHY}
_PATIENCE = 2  # misses at one question


class Turn:
    """Moves `form.state` on. It writes no prose, and leaves calling `submit` to its caller."""

    def __init__(self, form: Form, gate: Gate) -> None:
        self.form, self.state, self.gate = form, form.state, gate
        self.changes = Changes(form, gate)
        self.asked = form.slots.get(form.context.asked or "")  # what the visitor is replying to
        self._events: list[Event] = []
        self._strays: set[str] = set()
        self._groups = None
        if form.spec.repeated:
            from .groups.editor import Editor

            self._groups = Editor(self.changes)

    def events(self) -> list[Event]:
        changes = self.changes
        return [
            *(Changed(name, old, changes.said.get(name)) for name, old in changes.before.items()),
            *(self._groups.events if self._groups else ()),
            *self._events,
            *(Refused(name, error, name not in self._strays) for name, error in changes.refused.items()),
            *map(Failed, changes.faults),
        ]

    def note(self, note: Note, slot: Slot | None = None) -> None:
        self._events.append(Noted(note, slot.name if slot else None))

    def prefill(self, values: Mapping[str, Any]) -> None:
        """Answers that the app already has. They aren't the visitor's doing, so undo leaves them be."""
        if values:
            self._take_typed(values, "prefill")
            rechecks.review_ending(self.changes)
            self.changes.before.clear()
            self.changes.groups_before.clear()
            self.changes.settled.clear()
            self._strays = self.changes.refused.keys() - self.form.spec.fields.keys()

    def arrive(self, carried: Mapping[str, Any]) -> None:
        """The shared chat has chosen this intake. Another's answers that it refuses go without a word."""
        self.note(Note.CHOSE)
        if carried:
            self._take_typed(carried, "earlier")
            self.changes.refused.clear()
            self.changes.settled.clear()  # with confirmation off, arriving must not be what sends the form
            self.state.clear_questions()

    def open(self) -> None:
        """Put the first question, which a client has shown without anything being stored."""
        self.asked = next_slot(self.form)
        self.state.asked = self.form.context.asked = self.asked.name if self.asked else None

    def look(self) -> list[Event]:
        """No input: the prompt as things stand."""
        state = self.state
        rechecks.drop_lapsed(self.changes)
        if state.phase == Phase.OPENING:
            self.note(Note.GREETING)
            self.open()
        untouched = state.phase == Phase.OPENING and self.asked and not (state.values or self.changes.refused)
        if not (untouched or state.phase in (Phase.CANCELLING, Phase.SWITCHING)):
            ask_next(
                self.changes,
                what_to_change=state.phase == Phase.CHANGING,
                at_a_question=self.asked is not None,
                stored=False,
            )
        return self.events()

    def play(self, step: Step, reading: Reading, answer: str | None = None) -> list[Event]:
        """`answer` is the reply to any question that the visitor asked along the way."""
        phase, acts = self.state.phase, reading.acts
        if Act.CANCEL in acts or (phase == Phase.CANCELLING and Act.AGREE in acts):
            self._cancel()
            return self.events()
        self._take(step, reading)
        if reading.question:
            self._events.append(Answered(answer))
        if Act.HANDOFF in acts and hook(self.form.intake, "handoff"):
            self._begin(Move.HAND_OFF)
            return self.events()
        move = self._submits_by(step, reading)
        if not (move and self._try_to_submit(move)):
            self._go_on(step, reading)
        return self.events()

    def retry(self, corrections: Mapping[str, Any]) -> list[Event]:
        """Send what was confirmed, if it is still valid. If not, this turn's state is to be thrown away."""
        state, changes = self.state, self.changes
        unchanged = state.shown == self.form.digest()
        failed_handoff = state.phase.open and state.failure and state.failure.action == "handoff"
        if failed_handoff or state.phase == Phase.HANDING_OFF:
            self._begin(Move.HAND_OFF)
            return self.events()
        undeclared = {name: raw for name, raw in state.values.items() if name not in self.form.spec.fields}
        state.clear("ending", "open_groups")
        self._take_typed(corrections)
        rechecks.drop_lapsed(changes)
        for name in {*self.form.missing, *changes.unclear} - changes.refused.keys():
            changes.refused[name] = Invalid("I need this one to go on.")
        if not (unchanged or corrections or changes.refused):
            changes.refused[""] = Invalid("The form has changed since these answers were confirmed.")
        if self._may_submit():
            self._begin(Move.RETRY)
            state.values |= undeclared
        elif changes.stop:  # what was confirmed still waits for staff
            changes.refused[""] = changes.stop
        return self.events()

    def reopen(self, fault: Exception, refused: bool) -> list[Event]:
        """`submit` or `handoff` has failed, or has `refused` the answers of a visitor who can mend them."""
        if refused and isinstance(fault, Invalid):
            rechecks.refuse_form(self.changes, fault)
        else:
            self.changes.faults.append(fault)
        ask_next(self.changes)
        return self.events()

    # What the input changes

    def _take(self, step: Step, reading: Reading) -> None:
        state, changes, acts = self.state, self.changes, reading.acts
        if state.phase == Phase.CHECKING:
            self._answer_check(step, reading)
        for act, name in acts.items():
            slot = self.form.slots.get(name or "") or self.asked
            if self._groups and slot and self._groups.obey(act, slot.name):
                continue
            if note := commands.obey(changes, act, slot, named=name in self.form.slots):
                self.note(note, slot)
        if (slot := self.asked) and self._is_stuck(slot, step, reading):
            reading = Reading(checks={slot.name: Proposal(step.message)})
        if state.ending:  # "that's a shame" answers nothing
            reading.drop(reading.answered - self.form.values.keys())
        changes.take_reading(addresses.spread(changes, reading))
        current = step.revision is None or step.revision >= state.revision
        if self._groups:
            self._groups.take_reading(reading, current)
        self._take_typed(_with_those_named(step.values, reading, self.asked), current=current)
        consents.take_consents(changes, reading, step.values, step.revision in (None, state.revision))
        rechecks.remove_secrets(changes)
        rechecks.drop_lapsed(changes)
        rechecks.review_ending(changes)

    def _take_typed(self, values: Mapping[str, Any], why: str = "typed", current: bool = True) -> None:
        """`current` is whether the visitor had seen the latest reply."""
        groups, changes = self._groups, self.changes
        others = groups.without_groups(values) if groups else values
        changes.take_typed(addresses.spread_typed(changes, others, why), why)
        if groups:
            groups.take_typed(values, why, current)

    def _is_stuck(self, slot: Slot, step: Step, reading: Reading) -> bool:
        """Whether to offer the message just as it is, so that typing always gets through in the end."""
        unread = not (reading.answered or reading.question) and reading.acts.keys() <= {Act.CHAT}
        # Small talk is seldom the answer, and a secret can't be shown first.
        enough = self.state.misses >= (_PATIENCE if reading.acts or slot.sensitive else 1)
        at_free_text = (
            self.state.phase == Phase.ASKING and slot.free_form and slot.name not in self.form.spec.repeated
        )
        return bool(step.message) and at_free_text and unread and enough

    def _answer_check(self, step: Step, reading: Reading) -> None:
        acts, current = reading.acts.keys(), step.revision in (None, self.state.revision)
        refused = _says_no(step, reading)
        agreed = Act.AGREE in acts and not refused
        aside = not step.message or reading.question or acts & _LEAVE_A_CHECK_OPEN
        if (agreed or refused) and not current:
            return  # it was said to an earlier question
        if agreed or refused or step.values or reading.answered or not aside:
            unread = not (refused or acts or step.values or reading.answered or step.confirm)
            self.changes.answer_check(reading, agreed, refused, unread)

    # When to submit

    def _submits_by(self, step: Step, reading: Reading) -> Move | None:
        form, state, changes = self.form, self.state, self.changes
        if changes.refused or changes.unclear or changes.faults or state.ending:
            return None
        # The visitor must have been shown exactly what would be submitted.
        at_card = state.phase == Phase.REVIEWING or (step.confirm and step.revision is not None)
        current = step.revision in (None, state.revision) and not changes.before
        confirms = says_yes(step, reading) and at_card and current and state.can(Move.CONFIRM)
        if confirms and state.shown == form.digest():
            return Move.CONFIRM
        # What staff have filled in is never sent without the visitor's yes.
        if form.spec.confirm_before_submit or not changes.settled or state.handoff.get("edited"):
            return None
        if next_slot(self.form) or form.likely(state.checks):
            return None
        harmless = {Act.CHAT, Act.SKIP} | (set() if state.phase == Phase.CHECKING else {Act.AGREE})
        return Move.COMPLETE if reading.acts.keys() <= harmless else None

    def _try_to_submit(self, move: Move) -> bool:
        confirmed = self.form.dumped()
        if may := self._may_submit():
            self._begin(move)
        elif self.changes.faults:  # it was confirmed, so staff must get to see it
            self.state.shown = self.form.digest()
            self.state.fail(self.changes.faults[0], values=confirmed)
        return may

    def _may_submit(self) -> bool:
        changes = self.changes
        rechecks.validate_each(changes)
        hindered = changes.faults or changes.refused or self.form.missing or self.state.ending
        return not hindered and rechecks.validate_together(changes)

    def _begin(self, move: Move) -> None:
        form, state = self.form, self.state
        if move != Move.HAND_OFF:
            # From here on, the record is exactly what `submit` is given.
            state.values, state.shown, state.undo = form.dumped(), form.digest(), []
            state.clear_questions()
            state.clear("open_groups")
        state.clear("checks", "checking", "misses", "remarked", "wary")
        state.labels = form.labels(form.context.words)
        state.move(move)

    def _cancel(self) -> None:
        state = self.state
        if (self.form.answers or state.open_groups) and state.phase != Phase.CANCELLING:
            state.wary = state.wary or self.gate.asks_secret
            state.clear("asked", "checks", "checking")
            state.move(Move.ASK_TO_CANCEL)
            return
        if self.form.answers and not state.routed:
            self.note(Note.CANCELLED)
        state.clear_answers()
        state.move(Move.CANCEL)

    # When the form goes on

    def _go_on(self, step: Step, reading: Reading) -> None:
        state, changes, acts, phase = self.state, self.changes, reading.acts, self.state.phase
        if Act.HANDOFF in acts:
            self.note(Note.NOBODY_HERE)
        stale = step.revision is not None and step.revision < state.revision
        if stale and says_yes(step, reading) and phase != Phase.CHECKING:
            self.note(Note.OUT_OF_DATE)
        if phase != Phase.ENDED:  # nothing was asked, so nothing was missed
            self._count_misses(step, reading)
        objected = _says_no(step, reading) and not phase.yes_or_no
        unnamed_change = Act.CHANGE in acts and acts[Act.CHANGE] is None
        asks_once_more = phase == Phase.CHANGING and state.misses == 1
        shown = state.shown if phase in (Phase.REVIEWING, Phase.CHECKING) else None
        wants_a_change = (objected or unnamed_change or asks_once_more) and not changes.settled
        ask_next(changes, what_to_change=wants_a_change, at_a_question=self.asked is not None)
        same_card = state.phase == Phase.REVIEWING and shown == state.shown
        quiet = same_card and all(isinstance(event, Missed) for event in self.events())
        if quiet and step.message and Act.REPEAT not in acts:
            self.note(Note.NOTHING_CHANGED)
        aside = reading.question or acts.keys() & _DRAW_A_REMARK or (same_card and state.misses)
        state.remarked = state.phase == Phase.REVIEWING and bool(aside)
        if Act.UNDO not in acts:
            changes.remember()

    def _count_misses(self, step: Step, reading: Reading) -> None:
        state, changes, slot, acts = self.state, self.changes, self.asked, reading.acts.keys()
        idle = not any([changes.settled, changes.unclear, changes.refused, changes.faults, reading.question])
        # A first message is often just a greeting or a wish, not an attempt at the first question.
        wish = state.phase == Phase.OPENING and (not slot or len(step.message.split()) > 3)
        if unread := idle and step.message and not acts and not wish:
            # "Yes" to "7 am or 7 pm?" was no attempt at a time.
            answering = slot and state.phase != Phase.CHECKING and slot.name not in state.doubts
            if slot and answering and (error := slot.objection(step.message, self.form.context)):
                changes.refused[slot.name] = error
            else:
                self.note(Note.NOT_UNDERSTOOD)
        # Chatter that leaves the same question standing counts too, or its reply would never vary.
        stalled = idle and state.phase != Phase.OPENING and acts & {Act.CHAT, Act.UNSURE}
        misread = state.phase in (Phase.CHECKING, Phase.SWITCHING) and _says_no(step, reading)
        if unread or stalled or (misread and not changes.settled) or (slot and slot.name in changes.refused):
            state.misses += 1
            self._events.append(Missed(slot.name if slot else None))
        elif changes.settled or not (Act.WAIT in acts or state.checking):
            state.misses = 0
        if slot and state.misses > _PATIENCE and not changes.unclear and self._is_dispensable(slot):
            self._give_up(slot)

    def _is_dispensable(self, slot: Slot) -> bool:
        form = self.form
        return (slot.name in form.answers or not form.needs(slot)) and slot.name not in self.state.open_groups

    def _give_up(self, slot: Slot) -> None:
        """Never hold someone at a question that the form can do without."""
        commands.obey(self.changes, Act.SKIP, slot, named=True)
        self.changes.refused.pop(slot.name, None)
        self._events, self.state.misses = [Missed(slot.name), Noted(Note.GAVE_UP)], 0


def says_yes(step: Step, reading: Reading) -> bool:
    if step.confirm is False or not reading.acts.keys() <= _HARMLESS_BESIDE_A_YES or reading.checks:
        return False
    return Act.AGREE in reading.acts or (step.confirm is True and reading.complete)


def _says_no(step: Step, reading: Reading) -> bool:
    return step.confirm is False or Act.REFUSE in reading.acts


def _with_those_named(values: Mapping[str, Any], reading: Reading, asked: Slot | None) -> Mapping[str, Any]:
    """Add to ticked boxes any options that the message names, as typed input would overrule those."""
    if not (isinstance(asked, MultiChoice) and asked.name in reading.values):
        return values
    ticked, named = values.get(asked.name), reading.values[asked.name].value
    if not (isinstance(ticked, list) and isinstance(named, list)):
        return values
    return {**values, asked.name: [*ticked, *named]}
