"""The rules of one turn: what changes, what is asked next, and when to submit."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ..errors import Invalid
from ..intake import hook
from ..reading import Act, Awaiting, Reading
from ..slots import Slot
from . import commands, phrases
from .changes import Changes
from .form import Form
from .state import Status, Step

_HARMLESS_BESIDE_A_YES = {Act.AGREE, Act.CHAT}


class Turn:
    """Changes `form.state` in place, and gathers what to say. It never calls `submit` itself:
    it sets the status to `submitting`, and the caller does the rest.
    """

    def __init__(self, form: Form) -> None:
        self.form, self.state, self.words = form, form.state, form.context.words
        self.changes = Changes(form)
        self.asked = form.slots.get(form.context.asked or "")
        self.remarks: list[str] = []  # said before the question
        self.question = ""
        self._strays: set[str] = set()  # in a prefill: the developer's mistake, so not read out to a visitor

    def prefill(self, values: Mapping[str, Any]) -> None:
        """Answers that the app already has. They aren't the person's doing, so undo leaves them be."""
        if values:
            self.changes.take_typed(values, "prefill")
            self.changes.before.clear()
            self.changes.settled.clear()
            self._strays = self.changes.refused.keys() - self.form.spec.fields.keys()

    def opening(self) -> str:
        """Put the first question, which a client has shown without anything being stored."""
        form = self.form
        self.asked = slot = self._next_slot()
        self.state.asked = form.context.asked = slot.name if slot else None
        return f"{phrases.greeting(form)} {phrases.question(form, slot) if slot else ''}".strip()

    def look(self) -> None:
        """No input: the prompt as things stand."""
        state = self.state
        fresh = state.awaiting == Awaiting.OPENING
        if fresh:
            self.remarks.append(phrases.greeting(self.form))
        self.changes.drop_lapsed()
        if state.awaiting == Awaiting.CANCEL:
            return self._ask_about_cancelling()
        self._prompt(ask_what_to_change=state.awaiting == Awaiting.CHANGE)
        if fresh and state.asked and not (state.values or self.changes.refused):
            state.status, state.awaiting = Status.COLLECTING.value, Awaiting.OPENING.value
        return None

    def play(self, step: Step, reading: Reading, answer: str | None = None) -> None:
        """`answer` is the reply to any question that the person asked along the way."""
        state, changes, acts = self.state, self.changes, reading.acts
        awaiting = state.awaiting
        if Act.CANCEL in acts or (awaiting == Awaiting.CANCEL and Act.AGREE in acts):
            return self._cancel()
        for act, name in acts.items():
            self.remarks += commands.obey(changes, act, name, self.asked)
        changes.take_reading(reading)
        changes.take_typed(step.values)
        changes.conceal()
        changes.drop_lapsed()
        if reading.question:
            self.remarks.append(answer or self.words("Sorry, I don't know the answer to that."))
        if Act.HANDOFF in acts and self._hand_off():
            return None

        agreed = self._agrees(step, reading)
        if (agreed and self._saw_this(step)) or self._sends_itself(reading):
            if self._may_submit():
                return self._begin(Status.EXECUTED)
        elif agreed and step.revision is not None and step.revision < state.revision:
            self.remarks.append(self.words("That summary is out of date, so nothing was sent."))
        self._count_misses(step, reading)
        objected = step.confirm is False or (Act.REFUSE in acts and awaiting != Awaiting.CANCEL)
        unnamed_change = Act.CHANGE in acts and acts[Act.CHANGE] is None
        lost = awaiting == Awaiting.CHANGE and state.misses == 1
        self._prompt(ask_what_to_change=(objected or unnamed_change or lost) and not changes.settled)
        return None if Act.UNDO in acts else changes.remember()

    def resume(self) -> None:
        """A submit was cut short. It goes ahead only if what was confirmed is still the same, and valid."""
        self.changes.drop_lapsed()
        if self.state.ending == Status.EXECUTED and not (
            self.state.shown == self.form.digest() and self._may_submit()
        ):
            self._prompt()

    def reopen(self, fault: Exception) -> None:
        """`submit` or `handoff` refused the values, or failed."""
        if isinstance(fault, Invalid):
            self.changes.blame(self.changes.discreet(fault))
            return self._prompt()
        ending = self.state.ending
        self._prompt()
        self.changes.faults.append(fault)
        self.state.status, self.state.ending = Status.ERROR.value, ending  # kept until the next turn
        self.remarks = [phrases.apology(self.form.context)]
        return None

    # When to submit

    def _agrees(self, step: Step, reading: Reading) -> bool:
        if step.confirm is False or not reading.acts.keys() <= _HARMLESS_BESIDE_A_YES:
            return False
        return Act.AGREE in reading.acts or (step.confirm is True and reading.complete)

    def _saw_this(self, step: Step) -> bool:
        """Whether the person has been shown exactly what would be submitted."""
        state, changes = self.state, self.changes
        pressed_card = step.confirm and step.revision is not None and state.awaiting != Awaiting.CANCEL
        return bool(
            (state.awaiting == Awaiting.SUMMARY or pressed_card)
            and step.revision in (None, state.revision)
            and not (changes.before or changes.refused or changes.unclear or changes.faults)
            and state.shown == self.form.digest()
        )

    def _sends_itself(self, reading: Reading) -> bool:
        """With confirmation off, the answer that completes the form submits it."""
        changes = self.changes
        return bool(
            not self.form.spec.confirm_before_submit
            and changes.settled
            and not (changes.refused or changes.faults or self._next_slot())
            and reading.acts.keys() <= {*_HARMLESS_BESIDE_A_YES, Act.SKIP}
        )

    def _may_submit(self) -> bool:
        self.changes.check_each()
        return (
            not (self.changes.faults or self.changes.refused or self.form.missing)
            and self.changes.check_together()
        )

    def _begin(self, ending: Status) -> None:
        form, state = self.form, self.state
        if ending == Status.EXECUTED:
            state.values = form.dumped()  # from here on, the record is exactly what `submit` is given
            state.shown, state.awaiting = form.digest(), Awaiting.SUMMARY.value
            state.undo, state.revisit, state.doubts, state.halves = [], [], {}, {}
            state.asked = None
        state.labels = form.labels(self.words)
        state.status, state.ending, state.misses = Status.SUBMITTING.value, ending.value, 0

    # Other endings

    def _cancel(self) -> None:
        if self.form.answers and self.state.awaiting != Awaiting.CANCEL:
            self._ask_about_cancelling()
        else:
            self.state.status = Status.CANCELLED.value

    def _ask_about_cancelling(self) -> None:
        state = self.state
        state.status, state.awaiting = Status.NEEDS_CLARIFICATION.value, Awaiting.CANCEL.value
        state.asked = None
        self.question = self.words("Do you want to cancel, and lose the answers you've given?")

    def _hand_off(self) -> bool:
        if hook(self.form.intake, "handoff"):
            self._begin(Status.HANDED_OFF)
            return True
        self.remarks.append(self.words("Sorry, I can't bring in a person here."))
        return False

    def _count_misses(self, step: Step, reading: Reading) -> None:
        state, changes, slot = self.state, self.changes, self.asked
        idle = not (
            changes.settled or changes.unclear or changes.refused or changes.faults or reading.question
        )
        # A first message is often just a greeting or a wish, not an attempt at the first question.
        wish = state.awaiting == Awaiting.OPENING and (not slot or len(step.message.split()) > 3)
        unread = bool(idle and step.message and not reading.acts and not wish)
        if unread:
            if slot and (error := phrases.why_unreadable(self.form, slot, step.message)):
                changes.refused[slot.name] = error
            else:
                self.remarks.append(self.words("Sorry, I didn't catch that."))
        # Chatter that leaves the same question standing counts too, or its reply would never vary.
        stalled = idle and state.awaiting != Awaiting.OPENING and reading.acts.keys() & {Act.CHAT, Act.UNSURE}
        missed = unread or stalled or (slot and slot.name in changes.refused)
        state.misses = state.misses + 1 if missed else 0
        if slot and state.misses > 2 and (slot.name in self.form.answers or not self.form.needs(slot)):
            commands.skip(changes, slot)  # never hold someone at a question that the form can do without
            changes.refused.pop(slot.name, None)
            changes.settled.clear()  # with confirmation off, giving up must not be what sends the form
            self.remarks = [self.words("Let's leave that for now.")]
            state.misses = 0

    # What to ask next

    def _next_slot(self) -> Slot | None:
        form, state = self.form, self.state
        state.revisit = [
            name for name in dict.fromkeys(state.revisit) if name in form.slots and name not in form.dormant
        ]
        return form.slots[state.revisit[0]] if state.revisit else next(iter(form.to_ask()), None)

    def _prompt(self, ask_what_to_change: bool = False) -> None:
        form, state, changes, words = self.form, self.state, self.changes, self.words
        slot = self._next_slot()
        if slot or "" in changes.refused:
            sound = False
        else:  # after a fault, a summary that was sound still stands, so that confirming again retries
            sound = state.shown == form.digest() if changes.faults else changes.check_together()
        slot = slot or self._next_slot()  # a check across slots may have reopened one
        state.ending = None
        if changes.before:
            state.shown = None
        revised = bool(changes.before)
        state.labels = form.labels(self.words)
        if changes.faults:
            self.remarks.append(phrases.apology(form.context))

        if slot and not (ask_what_to_change and form.answers and not self.asked):
            state.status, state.awaiting = Status.NEEDS_CLARIFICATION.value, Awaiting.ANSWER.value
            self.question = phrases.question(form, slot)
        elif ask_what_to_change or not sound:
            slot = None
            state.status, state.awaiting = Status.NEEDS_CLARIFICATION.value, Awaiting.CHANGE.value
            self.question = "" if changes.faults else words("What would you like to change?")
        else:
            digest = form.digest()
            revised = digest != state.shown  # a deploy or a default can change it with no help from anyone
            state.status, state.awaiting = Status.NEEDS_CONFIRMATION.value, Awaiting.SUMMARY.value
            state.shown, self.question = digest, words("Here's what I have. Shall I send it?")
        state.revision += revised
        state.asked = slot.name if slot else None
        if changes.faults or changes.refused:
            state.status = Status.ERROR.value if changes.faults else Status.INVALID.value

        asked = self.asked.name if self.asked else None
        told = {name: error for name, error in changes.refused.items() if name not in self._strays}
        refusals = [phrases.refusal(form, name, error, asked) for name, error in told.items()]
        # A long list of new values is left to the summary, if that is about to show them.
        listed = state.awaiting == Awaiting.SUMMARY and len(changes.before) > 3
        news = {name: old for name, old in changes.before.items() if old is not None or not listed}
        taken = phrases.understood(form, news, asked)
        if refusals and slot and refusals[-1].endswith("?") and next(reversed(told)) == slot.name:
            self.question = ""  # the app's own message has already asked
        nudge = phrases.nudge(form, slot, state.misses) if state.misses else ""
        self.remarks = [text for text in (*taken, *self.remarks, *refusals, nudge) if text]
