"""A record's card: how a thread opens at it, and words that mean something else there."""

from __future__ import annotations

import json
import zlib

from ..dialogue import Form, Phase, Step, Turn
from ..dialogue.events import Answered, Event, Note
from ..dialogue.phases import Move
from ..reading import Act, Reading, keywords, language_for, read


def open_at_card(turn: Turn, step: Step) -> None:
    """A record that lacks nothing opens at its card, which a client shows without anything being stored.

    So the first revision stands for the card's content: a yes that names it was given to this very card.
    """
    form, state = turn.form, turn.state
    if state.phase != Phase.OPENING or form.to_ask() or form.lapsed:
        return
    content = json.dumps([state.record, turn.gate.values(form.dumped())])
    state.revision = zlib.crc32(content.encode()) >> 4
    state.move(Move.SHOW_SUMMARY)
    if step.revision == state.revision or not step.has_input:
        state.shown = form.digest()
    if not step.has_input:
        turn.note(Note.GREETING)


def reinterpret(form: Form, message: str, reading: Reading) -> list[Event]:
    """Amends the reading. Returns what the visitor is to be told about that."""
    state, words = form.state, form.context.words
    if not (message and state.loaded and state.phase == Phase.REVIEWING):
        return []
    if _is_for_cancelling(form):
        return _at_a_cancellation(form, message, reading)
    if reading.answered or reading.acts.keys() - {Act.CHAT}:
        return []
    if _speaks_of_cancelling(form, message) and not reading.question:
        reading.acts = {Act.REPEAT: None}
        return [Answered(words("I can change it here, but I can't cancel it."))]
    if not (reading.question or state.undo or state.misses):
        reading.acts = {Act.CHANGE: None}  # "hi", or "I need to change something"
    return []


def _at_a_cancellation(form: Form, message: str, reading: Reading) -> list[Event]:
    if Act.CANCEL in reading.acts and Act.AGREE in read(message.split()[0], form.situation()).acts:
        reading.acts = {Act.AGREE: None}  # "yes, cancel it"
    elif reading.acts.keys() & {Act.CANCEL, Act.REFUSE} and not reading.answered:
        # "Cancel" alone may mean the booking or the chat, so it does neither.
        reading.acts = {Act.REPEAT: None}
        return [Answered(form.context.words('Nothing is cancelled yet. To cancel it, say "yes".'))]
    return []


def _is_for_cancelling(form: Form) -> bool:
    spec = form.spec
    names = f"{form.context.words(spec.title)} {spec.title} {spec.id.replace('_', ' ')}"
    return spec.cancels or _speaks_of_cancelling(form, names)


def _speaks_of_cancelling(form: Form, text: str) -> bool:
    words = form.context.words
    language = language_for(words(form.spec.title), form.context)
    return bool(keywords(f"cancel {words('Cancel')}", language) & keywords(text, language))
