"""Carrying out what a visitor asks of the conversation itself: undo, skip, help and the like."""

from __future__ import annotations

from ..reading import Act
from ..slots import Slot
from . import loading
from .changes import Changes
from .events import Note
from .phases import Phase
from .replies import guidance

_JUST_SAID = {
    Act.ACKNOWLEDGE: Note.NEEDS_A_YES,
    Act.HELP: Note.HELP,
    Act.OPTIONS: Note.OPTIONS,
    Act.REVIEW: Note.ANSWERS_SO_FAR,
    Act.WAIT: Note.WAITING,
    Act.LATER: Note.WAITING,
    Act.WHY: Note.WHY,
}


def obey(changes: Changes, act: Act, slot: Slot | None, named: bool) -> Note | None:
    """Do one act, on the slot that it named or else the one that was asked for."""
    form, state = changes.form, changes.state
    match act:
        case Act.RESTART:
            changes.restart()
            state.clear("postponed")
            loading.start_over(changes)
            return Note.RESTARTED
        case Act.UNDO if not state.undo:
            return Note.NOTHING_TO_UNDO
        case Act.UNDO:
            changes.undo()  # a value that comes back is reported as a change
            restored = (changes.before.keys() & form.answers.keys()) - form.spec.repeated.keys()
            return None if restored else Note.UNDONE
        case Act.CHANGE if slot and named:
            state.revisit.insert(0, slot.name)
        case Act.CLEAR if slot:
            if not changes.skip(slot):
                changes.remove(slot.name)
            return Note.CLEARED
        case Act.SKIP | Act.LATER if (
            slot and slot.name in form.answers and slot.name not in state.open_groups
        ):
            changes.settle(slot.name)
            return None
        case Act.SKIP if slot:
            return None if changes.skip(slot) else Note.NEEDED
        case Act.REFUSE if slot:  # "no" to "do you mean ...?"
            state.doubts.pop(slot.name, None)
        case Act.UNSURE if state.phase == Phase.REVIEWING:
            return Note.HELD_BACK
        case Act.LATER if slot and guidance.can_wait(form, slot):
            changes.settle(slot.name)
            state.postponed = [*(name for name in state.postponed if name != slot.name), slot.name]
            return Note.POSTPONED
        case Act.UNSURE | Act.LATER if slot:
            return Note.UNSURE
    return _JUST_SAID.get(act)
