"""What a visitor is told when the app has ended the form with `Stop`, and the way back from there."""

from __future__ import annotations

from ..errors import Invalid
from ..reading import Act, Reading
from ..slots import Slot
from ..text import fold
from .form import Form


def message(form: Form) -> str:
    ending = form.state.ending
    return form.context.words.reason(Invalid(ending["message"], **ending["params"]))


def cause(form: Form) -> Slot | None:
    """The slot whose answer ended the form, if it was any one slot's."""
    name = form.state.ending.get("slot") or ""
    return form.slots[name] if form.applies(name) else None


def way_back(form: Form) -> str:
    words = form.context.words
    if slot := cause(form):
        return words("If “{label}” isn't right, you can still change it.", label=words(slot.label))
    return words("If an answer isn't right, you can still change it.")


def buttons(form: Form) -> list[str]:
    """With no one answer to blame, the reply has the summary's rows instead."""
    words, slot = form.context.words, cause(form)
    return [words("Edit {label}", label=words(slot.label))] if slot else []


def read_button(form: Form, text: str) -> Reading | None:
    """A press of that button, which is known in any language."""
    slot = cause(form)
    pressed = slot and fold(text) in map(fold, buttons(form))
    return Reading(acts={Act.CHANGE: slot.name}, complete=True) if slot and pressed else None
