"""What a visitor is told when the app has ended the form with `Stop`, and the way back from there."""

from __future__ import annotations

from dataclasses import replace

from ..errors import Invalid, Stop
from ..reading import Act, Reading, Situation, read
from ..reading.utterance import Utterance
from ..slots import Slot
from ..text import fold
from ..wording import Words
from ..wording.lazy import is_lazy
from .form import Form
from .masking import Masker
from .phases import Phase
from .state import State

_NO_COMMAND = {Act.CHAT, Act.AGREE, Act.REFUSE, Act.UNSURE, Act.WAIT, Act.CHANGE}


def begin(masker: Masker, words: Words, stop: Invalid, slot: str | None) -> None:
    """Keep the ending in the masker's state. `slot` is the one whose answer led to it, if any."""
    # A lazy string can't be stored, so it is translated now.
    text = words(stop.message) if is_lazy(stop.message) else str(stop.message)
    masker.state.ending = {
        "outcome": stop.outcome if isinstance(stop, Stop) else "ended",
        "slot": slot,
        "message": masker.text(text),
        "params": {key: masker.text(str(value)) for key, value in stop.params.items()},
    }
    masker.state.clear_questions()  # nothing else is worth the visitor's time now


def message(form: Form) -> str:
    return reason(form.state, form.context.words)


def reason(state: State, words: Words) -> str:
    return words.reason(Invalid(state.ending["message"], **state.ending["params"]))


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


def reread(form: Form, text: str, reading: Reading) -> Reading:
    """After an ending, a message that says nothing else may be about the answer that led to it."""
    if not (slot := cause(form)) or form.state.phase != Phase.ENDED:
        return reading
    reopen = Reading(acts={Act.CHANGE: slot.name}, complete=True)
    if fold(text) in map(fold, buttons(form)):  # in any language, known to the reader or not
        return reopen
    asked = Situation({slot.name: slot}, replace(form.context, asked=slot.name))
    corrects, new = Utterance(text, asked).corrects, reading.values.get(slot.name)
    if new and not (corrects or new.why == "label" or slot.name in form.spec.repeated):
        reading.checks[slot.name] = reading.values.pop(slot.name)  # "my son is 20" may only argue with it
    if (
        reading.answered
        or reading.question
        or reading.acts.keys() - _NO_COMMAND
        or reading.acts.get(Act.CHANGE)
    ):
        return reading
    answer = read(text, asked).values.get(slot.name)
    # A bare "yes" or "ok" takes note of the ending. It doesn't answer the question anew.
    if answer and (corrects or not (reading.acts or slot.kind == "boolean" or slot.long or " " in text)):
        return Reading(checks={slot.name: answer}, complete=True)
    return reopen if corrects else reading
