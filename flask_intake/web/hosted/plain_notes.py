"""What the chat would say around a question, for the plain form, which has only labels."""

from __future__ import annotations

from babel.dates import get_timezone_name

from ...context import Context
from ...slots import Slot


def notes_on(slot: Slot, context: Context) -> list[str]:
    words, notes = context.words, []
    if slot.question and words(slot.question) != words(slot.label):
        notes.append(words(slot.question))
    if slot.example and slot.control in ("text", "textarea"):
        notes.append(words("For example: {example}.", example=words(slot.example)))
    if slot.control in ("time", "datetime"):  # with no script, the visitor's own zone is unknown
        is_utc = context.now.tzname() == "UTC"  # which Babel calls an unknown region
        zone = "UTC" if is_utc else get_timezone_name(context.now.tzinfo, locale=words.locale)
        notes.append(words("Time zone: {zone}.", zone=zone))
    return notes
