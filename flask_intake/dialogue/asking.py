"""What to ask next: a check, a question, what to change, or the summary."""

from __future__ import annotations

from ..slots import Appointment, Slot
from . import rechecks
from .changes import Changes
from .form import Form
from .phases import Move, Phase


def next_slot(form: Form) -> Slot | None:
    """One that is to be asked for again comes first, and one that was postponed comes last."""
    state = form.state
    state.revisit = list(filter(form.applies, dict.fromkeys(state.revisit)))
    if state.revisit:
        return form.slots[state.revisit[0]]
    if state.ending:
        return None
    postponed = {name: place for place, name in enumerate(state.postponed, 1)}
    return min(form.to_ask(), key=lambda slot: postponed.get(slot.name, 0), default=None)


def ask_next(
    changes: Changes, *, what_to_change: bool = False, at_a_question: bool = False, stored: bool = True
) -> None:
    """Move the state to its next prompt.

    Args:
        changes: What this turn has done.
        what_to_change: Whether the visitor wants to change an answer, and hasn't said which.
        at_a_question: Whether they were replying to a slot's question.
        stored: False for a mere look. That opens no new check, whose yes would go to another question.
    """
    form, state = changes.form, changes.state
    checking = _next_check(changes) if stored or state.phase == Phase.CHECKING else []
    slot, sound = next_slot(form), False
    if not (checking or slot or "" in changes.refused or state.ending):
        # After a fault, a summary that was sound still stands, so that confirming again retries.
        sound = state.shown == form.digest() if changes.faults else rechecks.validate_together(changes)
        slot = next_slot(form)  # a validator may have reopened one
    if changes.before or state.ending:
        state.shown = None
    new_check = checking and (changes.unclear or checking != state.checking)
    revised = bool(changes.before or changes.groups_before or new_check)
    state.clear("offered", "opening")
    state.checking, state.labels = checking, form.labels(form.context.words)
    if checking:
        slot = form.slots[checking[0]] if len(checking) == 1 else None
        state.move(Move.CHECK)
    elif state.ending and not slot:
        state.misses = 0
        state.move(Move.STOP)
    elif slot and not (what_to_change and form.answers and not at_a_question):
        state.move(Move.ASK)
    elif what_to_change or not sound:
        slot = None
        state.move(Move.ASK_WHAT_TO_CHANGE)
    else:
        digest = form.digest()
        # A deploy or a default can change it, and a late yes to another question must not confirm it.
        revised = digest != state.shown or state.phase.yes_or_no
        state.shown = digest
        state.move(Move.SHOW_SUMMARY)
    if revised:
        state.revision += 1
    state.asked = slot.name if slot else None
    if isinstance(slot, Appointment) and not checking:
        from .appointments import note_offers

        note_offers(form, slot, anew=stored)
    if changes.gate.needed:
        state.wary = _may_hear_a_secret(changes)


def _next_check(changes: Changes) -> list[str]:
    """New likely values are asked about together, and those that have had to wait one at a time."""
    state = changes.state
    if not state.checks or changes.refused or changes.faults:
        return []
    valid = changes.form.likely(state.checks)
    return [name for name in state.checking if name in valid] or list(valid)[:1]


def _may_hear_a_secret(changes: Changes) -> bool:
    """Whether one is being asked for or was just given, or nothing has changed since that was so."""
    gate, state = changes.gate, changes.state
    touched = [*changes.settled, *changes.refused, state.asked or ""]
    return gate.asks_secret or any(map(gate.hides, touched)) or (state.wary and not changes.before)
