"""One field of the plain form, whether it is a slot's or a part of a repeated group's item."""

from __future__ import annotations

from typing import Any

from babel.dates import get_timezone_name
from werkzeug.datastructures import MultiDict

from ...context import Context
from ...slots import Slot

PREFIX = "slot."  # keeps a slot's name apart from the form's own hidden fields

Field = dict[str, Any]
Posted = MultiDict[str, str]


def as_texts(value: Any) -> list[str]:
    """A control's value, as the strings that a form would post for it."""
    if value is None:
        return []
    return [str(each) for each in (value if isinstance(value, list) else [value])]


def posted_texts(posted: Posted, name: str) -> list[str]:
    return [text.replace("\r\n", "\n") for text in posted.getlist(name) if text.strip()]


def picked_values(field: Field, texts: list[str]) -> list[Any]:
    """A form posts an option as text, which would be read again as if it had been typed."""
    options = {str(option["value"]): option["value"] for option in field.get("options", ())}
    return [options.get(text, text) for text in texts]


def file_options(files: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Each attached file has a box, to untick."""
    return [{"value": file["id"], "label": file["name"]} for file in files]


def notes_on(slot: Slot, context: Context) -> list[str]:
    """What the chat would say around a question, since the plain form has only labels."""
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
