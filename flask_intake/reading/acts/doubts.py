"""The reply to "7 am or 7 pm?": one of the candidates, by position or by what sets it apart."""

from __future__ import annotations

import datetime as dt
from collections.abc import Sequence
from typing import Any

from ..finders.choices import find_positions
from ..finders.times import in_part_of_day
from ..result import Act, Proposal
from ..scene import Scene


def resolve_doubt(scene: Scene) -> bool:
    """Whether the message does no more than settle the open doubt."""
    field, offered, message = scene.asked, scene.situation.offered, scene.message
    if not field or not offered:
        return False
    if message.fullmatch("neither", message.trim(message.all, None, "closer")):
        scene.reading.acts[Act.REFUSE] = None
        return True
    span, picked = _pick(scene, offered)
    if len(picked) != 1 or any(at not in span for at in scene.unexplained(message.all)):
        return False
    scene.reading.values[field.name] = Proposal(picked[0], message.quote(span), "answer")
    return True


def _pick(scene: Scene, offered: Sequence[Any]) -> tuple[range, Sequence[Any]]:
    message, language, first = scene.message, scene.language, offered[0]
    if len(offered) == 1 and not (message.has("objection") or message.has("doubt")):
        for _, span in message.find("yes"):
            return span, offered
    for span, value in find_positions(scene, offered, bare=isinstance(first, str)):
        return span, [value]
    for match, span in message.find("half_of_day") if isinstance(first, dt.time | dt.datetime) else ():
        part = language.look_up("parts_of_day", match[0])
        return span, [value for value in offered if in_part_of_day(value, part)]
    if isinstance(first, dt.date):
        for match, span in message.find("any_month"):
            return span, [value for value in offered if value.month == language.months[match[0]]]
        for match, span in message.find("any_weekday"):
            return span, [value for value in offered if value.weekday() == language.weekdays[match[0]]]
    return range(0), []
