"""Answers that are kept exactly as typed: long text, secrets and anything that looks like code."""

from __future__ import annotations

import re
from collections.abc import Callable

from .fields import CONTACTS, WORDED, Field
from .labels import find_labels
from .result import Act, Awaiting, Proposal, Reading
from .scene import Scene

LONGEST_INTERRUPTION = 40  # tokens: anything longer is the long text that was asked for
_CODE = re.compile(r"^=|<[/!]?[a-z][\w-]{0,20}(?:>|\s[^<>@]{0,80}=)|\{\{|\$\{|['\"]\)?;", re.IGNORECASE)


def is_verbatim(scene: Scene, field: Field) -> bool:
    if field.kind not in WORDED or field.kind == "text" or field.slot.sensitive:
        return field.kind in WORDED
    code = _CODE.search(scene.message.text)
    return bool(
        code
        and not field.many
        and not scene.message.has("sentence_words", scene.message.span_at(0, code.start()))
    )


def read_verbatim(scene: Scene, field: Field, read_parts: Callable[[Scene], Reading]) -> Reading:
    """All of the message, unless it is plainly about something else."""
    message, secret = scene.message, field.kind != "text"
    core = message.trim(message.all, "opener", "command_tail")
    asks = " " in message.text and message.keys[-1] == "?" and message.after(0, "question_opening")
    if message.fullmatch("about_us", core) or (secret and asks):
        return Reading(question=message.text, complete=True)
    if not secret and message.fullmatch("small_talk", core):
        return Reading(acts={Act.CHAT: None}, complete=True)
    if any(label.span.start == 0 for label in find_labels(scene)):
        return read_parts(scene)
    if len(message.all) <= LONGEST_INTERRUPTION and " " in message.text:
        unasked = Scene(message.text, scene.situation)
        unasked.asked = None
        if _interrupts(unasked, field, read_parts(unasked)):
            return unasked.reading
    return as_typed(field, message.text)


def as_typed(field: Field, text: str) -> Reading:
    return Reading({field.name: Proposal(text, text, "answer")}, complete=True)


def _interrupts(scene: Scene, field: Field, reading: Reading) -> bool:
    """As "oops, my email is..." does, and a first message that only greets, or that says who is writing."""
    given = [other for other in scene.fields if other.name in reading.answered]
    if reading.question or reading is not scene.reading:
        return False
    if scene.awaiting == Awaiting.OPENING and field.kind == "text":
        introduces = any(other.is_personal or other.kind in CONTACTS for other in given)
        return reading.complete or (introduces and field in given)
    return (
        reading.complete and field not in given and any(other.weigh(scene.message.stems) for other in given)
    )
