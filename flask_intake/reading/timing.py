"""Which date or time is meant, given the slot, the other answers and the rest of the message."""

from __future__ import annotations

import datetime as dt
from typing import Any

from ..errors import Invalid
from .days import Day
from .fields import Field
from .finders.times import in_part_of_day, minutes_between, on_the_clock
from .scene import Mention, Scene

LONGEST_RANGE = 300  # days: an end that would be further off than this is a slip, not next year
NEAR = 180  # minutes: "make it 7" moves a 6 pm booking by an hour, not by eleven


def dates_for(scene: Scene, field: Field, mention: Mention) -> list[dt.date]:
    days = mention.values if mention.kind == "date" else [Day(day=int(mention.values[0]))]
    dates = [date for day in days for date in _dates(scene, field, day, mention)]
    if not dates:
        raise Invalid("There is no such day in the calendar.")
    return dates


def _dates(scene: Scene, field: Field, day: Day, mention: Mention) -> list[dt.date]:
    today = scene.context.now.date()
    if field.about("birth") and not day.has_year and day.dates(today, past=True):
        raise Invalid("I need the day, the month and the year.")
    if prefer := getattr(field.item, "prefer", None):
        past = prefer == "past"
    else:
        past = field.about("birth", "past") or scene.message.has(
            "past", scene.message.lead_up(mention.span.start)
        )
    start, current = _as_date(_partner(scene, field, "start")), _as_date(scene.current(field))
    if start and (after := day.dates(start, past=False)) and (after[0] - start).days < LONGEST_RANGE:
        return after
    if (
        current
        and day == Day(day=day.day)
        and (moved := Day(current.year, current.month, day.day).dates(today, past))
    ):
        return moved if past or moved[0] >= today else day.dates(today, past)  # "make it the 21st"
    return day.dates(today, past)


def _as_date(value: Any) -> dt.date | None:
    if isinstance(value, dt.datetime):
        return value.date()
    return value if isinstance(value, dt.date) else None


def _partner(scene: Scene, field: Field, side: str) -> Any:
    """The value at the other end of the range, if that is its `side`."""
    pair = scene.of_kind(field.kind)
    other = next((other for other in pair if other is not field), None)
    if len(pair) != 2 or not other:
        pair = [other for other in pair if other is not field and other.about(side)]
        other = (
            pair[0] if len(pair) == 1 and field.about(scene.language.topics[side].opposite or "") else None
        )
    elif not (
        field.about("start", "end") and other.about("start", "end") and _side(scene, other, field) == side
    ):
        other = None
    if other and other.name in scene.reading.values:
        return scene.reading.values[other.name].value
    return scene.current(other) if other else None


def _side(scene: Scene, field: Field, other: Field) -> str:
    """A guest arrives and then departs, and a flight departs and then arrives, so there the order tells."""
    if field.about("arrival", "departure") and other.about("arrival", "departure"):
        return "start" if scene.fields.index(field) < scene.fields.index(other) else "end"
    return "start" if field.about("start") and other.about("end") else "end"


def times_for(scene: Scene, field: Field, mention: Mention) -> list[dt.time]:
    if mention.kind == "moment":
        return [mention.values[0].time()]
    times = mention.values if mention.kind == "time" else on_the_clock(int(mention.values[0]))
    if mention.refusal:
        raise mention.refusal
    if len(times) > 1 and field.kind == "time":
        low, high = (
            getattr(field.item, "min", None) or dt.time.min,
            getattr(field.item, "max", None) or dt.time.max,
        )
        times = [time for time in times if low <= time <= high] or times
    if len(times) > 1 and (part := scene.part_of_day):
        times = in_part_of_day(times, part)
    if len(times) > 1 and len(scene.of_kind("date")) < 2:
        times = _beside_partner(scene, field, times)
    current = scene.current(field)
    if len(times) > 1 and isinstance(current, dt.time | dt.datetime):
        now = dt.time(current.hour, current.minute)
        times = [t for t in times if min(minutes_between(t, now), minutes_between(now, t)) <= NEAR] or times
    if len(times) > 1 and times[0].hour == 0 and not field.about("end"):
        return times[1:]  # nobody means 12:30 at night without saying so
    return times


def _beside_partner(scene: Scene, field: Field, times: list[dt.time]) -> list[dt.time]:
    if isinstance(start := _partner(scene, field, "start"), dt.time):
        return [time for time in times if time > start] or times[:1]
    if isinstance(end := _partner(scene, field, "end"), dt.time):
        return [time for time in times if time < end] or times[1:]
    return times


def moments_for(scene: Scene, field: Field, mentions: list[Mention]) -> list[dt.datetime]:
    """A day and a time together. One of them alone is kept as a half, until the other comes."""
    if moments := [mention.values[0] for mention in mentions if mention.kind == "moment"]:
        return moments
    dates = [date for m in mentions if m.kind == "date" for date in dates_for(scene, field, m)]
    times = [time for m in mentions if m.kind != "date" for time in times_for(scene, field, m)]
    half, current = scene.situation.halves.get(field.name), scene.current(field)
    start = _as_date(_partner(scene, field, "start"))
    if not dates and (known := _as_date(half) or _as_date(current) or start):
        dates = [known]
    if not times and (isinstance(half, dt.time) or current):
        times = [half if isinstance(half, dt.time) else current.time()]
    if dates and times:
        return [dt.datetime.combine(date, time, scene.context.now.tzinfo) for date in dates for time in times]
    if len(halves := [*dates, *times]) > 1:
        raise Invalid("I need both a day and a time.")
    scene.reading.halves[field.name] = halves[0]
    return []
