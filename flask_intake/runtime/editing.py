"""A record's card: how a thread opens at it, and words that mean something else there."""

from __future__ import annotations

import json
import zlib

from ..dialogue import Form, Phase, Step, Turn
from ..dialogue.events import Answered, Event, Note
from ..dialogue.phases import Move
from ..reading import Act, Reading, keywords, language_for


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
    if Act.CANCEL in reading.acts and _is_for_cancelling(form):
        # It may mean the booking or the chat, so it does neither.
        reading.acts = {Act.REPEAT: None}
        return [Answered(words('Nothing is cancelled yet. To cancel it, say "yes".'))]
    just_a_wish = reading.acts.keys() <= {Act.CHAT} and not (reading.answered or reading.question)
    if just_a_wish and not (state.undo or state.misses or _is_for_cancelling(form)):
        reading.acts = {Act.CHANGE: None}  # "hi", or "I need to reschedule"
    return []


def _is_for_cancelling(form: Form) -> bool:
    words = form.context.words
    language = language_for(title := words(form.spec.title), form.context)
    cancel = keywords(f"cancel {words('Cancel')}", language)
    return bool(cancel & keywords(f"{title} {form.spec.title} {form.spec.id.replace('_', ' ')}", language))
