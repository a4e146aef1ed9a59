"""Text that is all meant as one slot's value: a form field, a card edit, what follows a label."""

from __future__ import annotations

import re
from dataclasses import replace

from ..context import Context
from ..errors import Invalid
from ..slots import Slot
from .assignment import place_mentions
from .fields import CHOSEN, WORDED
from .mentions import find_mentions
from .result import Awaiting, Proposal, Reading, Situation
from .scene import Scene
from .settling import settle

_ISO_MOMENT = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::[\d.]+)?(?:Z|[+-]\d\d:?\d\d)?")


def read_value(slot: Slot, text: str, context: Context) -> Reading:
    """The slot's name is in `values`, `doubts`, `halves` or `refused`, or nowhere."""
    return read_field(slot, slot.name, text, Situation({}, context))


def read_field(slot: Slot, name: str, text: str, situation: Situation) -> Reading:
    text, kind = text.strip(), getattr(slot, "item", slot).kind
    if not text:
        return Reading()
    if kind in WORDED or (kind == "datetime" and _ISO_MOMENT.fullmatch(text)):
        return Reading({name: Proposal(text, text, "answer")}, complete=True)
    if kind in (*CHOSEN, "email", "phone", "url"):
        try:
            return Reading(
                {name: Proposal(slot.parse(text, situation.context), text, "answer")}, complete=True
            )
        except Invalid:
            pass

    context = replace(situation.context, asked=name)
    scene = Scene(text, Situation({name: slot}, context, awaiting=Awaiting.ANSWER, halves=situation.halves))
    scene.exact = True
    placed = place_mentions(scene, find_mentions(scene))
    settle(scene, placed)
    reading = scene.reading
    reading.acts.clear()
    reading.complete = scene.has_answers and not scene.unexplained(scene.message.all)
    return reading
