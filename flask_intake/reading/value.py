"""Text that is all meant as one slot's value: a form field, a card edit, what follows a label."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import replace

from ..context import Context
from ..errors import Invalid
from ..slots import Slot
from .fields import CHOSEN, CONTACTS, WORDED
from .finders.mentions import find_mentions
from .placing.settling import settle
from .placing.typed import place_mentions
from .result import Proposal, Reading, Situation
from .scene import Scene

_ISO_MOMENT = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::[\d.]+)?(?:Z|[+-]\d\d:?\d\d)?")


def read_value(slot: Slot, text: str, context: Context) -> Reading:
    """The slot's name is in `values`, `doubts`, `halves` or `refused`, or nowhere."""
    return read_field(slot.name, slot, text, Situation({}, context))


def read_field(name: str, slot: Slot, text: str, situation: Situation) -> Reading:
    text, kind = text.strip(), getattr(slot, "item", slot).kind
    if not text:
        return Reading()
    if kind in WORDED or (kind == "datetime" and _ISO_MOMENT.fullmatch(text)):
        return Reading({name: Proposal(text, text, "answer")}, complete=True)
    if kind in CHOSEN | CONTACTS:
        with suppress(Invalid):
            return Reading(
                {name: Proposal(slot.parse(text, situation.context), text, "answer")}, complete=True
            )

    context = replace(situation.context, asked=name)
    scene = Scene(text, Situation({name: slot}, context, halves=situation.halves))
    scene.exact = True
    settle(scene, place_mentions(scene, find_mentions(scene)))
    scene.reading.complete = scene.reading.has_answers and not scene.unexplained(scene.message.all)
    return scene.reading
