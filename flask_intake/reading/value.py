"""Text that is all meant as one slot's value: a form field, a card edit, what follows a label."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import replace

from ..context import Context
from ..errors import Invalid
from ..slots import Slot
from .assignment import Assignment
from .decision import decide
from .fields import NUMERIC, WORDED
from .meaning.lists import list_items
from .plain import as_typed, read_plain_answer
from .result import Reading, Situation
from .utterance import Utterance


def read_value(slot: Slot, text: str, context: Context) -> Reading:
    """The slot's name is in `values`, `doubts`, `halves` or `refused`, or nowhere."""
    return read_field(slot.name, slot, text, Situation({}, context))


def read_field(name: str, slot: Slot, text: str, situation: Situation) -> Reading:
    context = replace(situation.context, asked=name)
    said = Utterance(text := text.strip(), Situation({name: slot}, context, halves=situation.halves))
    [field] = said.fields
    if not said.message.all:
        return Reading()
    if field.kind in WORDED and field.many and field.kind != "object":
        return read_plain_answer(said) or as_typed(field, list_items(said, text), text)
    if field.kind in WORDED:
        codes = [each for each in said.candidates_for(field) if each.span == said.message.all]
        return as_typed(field, codes[0].values[0] if codes else text, text)
    # "1.200" is no JSON number, and "7:30" no 24-hour time.
    if field.kind not in NUMERIC and field.kind != "email" and not re.match(r"\d:", text):
        with suppress(Invalid):
            return as_typed(field, slot.parse(text, context), text)
    if reading := read_plain_answer(said):
        return reading
    reading = Reading()
    decide(said, Assignment(said), reading)
    reading.checks.clear()
    return reading
