"""The reply to "7 am or 7 pm?": one of the candidates, by position or by what sets it apart."""

from __future__ import annotations

import datetime as dt
from typing import Any

from .finders.choices import find_positions
from .finders.times import in_part_of_day
from .result import Act, Proposal
from .scene import Scene


def resolve_doubt(scene: Scene) -> bool:
    """Whether the message does no more than settle the open doubt."""
    field, offered, message = scene.asked, list(scene.situation.offered), scene.message
    if not field or not offered:
        return False
    core = message.trim(message.all, "command_lead", "command_tail")
    if message.fullmatch("neither", core):
        scene.reading.acts[Act.REFUSE] = None
        scene.take(message.all)
        return True
    span, picked = _pick(scene, offered)
    if len(picked) != 1 or any(at not in span for at in scene.unexplained(message.all)):
        return False
    scene.reading.values[field.name] = Proposal(picked[0], message.quote(span), "answer")
    scene.take(message.all)
    return True


def _pick(scene: Scene, offered: list[Any]) -> tuple[range, list[Any]]:
    message, language = scene.message, scene.language
    if len(offered) == 1 and not (message.has("objection") or message.has("doubt")):
        for _, span in message.find("yes"):
            return span, offered
    numeric = not isinstance(offered[0], str)
    for span, value in find_positions(scene, offered):
        if not (numeric and message.words(span).isdecimal()):
            return span, [value]
    for match, span in message.find("parts_of_day"):
        if (
            isinstance(offered[0], dt.time | dt.datetime)
            and len(match[0]) > 1
            and message.key(span.start - 1) != "i"
        ):
            times = [dt.time(value.hour, value.minute) for value in offered]
            fitting = in_part_of_day(times, language.look_up("parts_of_day", match[0]))
            return span, [value for value, time in zip(offered, times, strict=True) if time in fitting]
    if isinstance(offered[0], dt.date):
        for match, span in message.find("any_month"):
            return span, [value for value in offered if value.month == language.months[match[0]]]
        for match, span in message.find("any_weekday"):
            return span, [value for value in offered if value.weekday() == language.weekdays[match[0]]]
    return range(0), []
