"""Which date or time is meant, given the slot, the other answers and the rest of the message."""

from __future__ import annotations

import datetime as dt
from collections.abc import Callable
from typing import Any

from ...errors import Invalid
from ..fields import Field, ends_of_range
from ..finders.days import Day
from ..finders.times import in_part_of_day, minutes_between, on_the_clock
from ..scene import Mention, Scene

LONGEST_STAY = 300  # days: an end that would be further off than this is a slip, not next year
LONGEST_DAY = 14 * 60  # minutes: "6" before an end at 10 pm is not 6 am
NEAR = 3 * 60  # "make it 7" moves a 6 pm booking by an hour, not by eleven


def dates_for(scene: Scene, field: Field, mention: Mention) -> list[dt.date]:
    days = mention.values if mention.kind == "date" else [Day(day=int(mention.values[0]))]
    if prefer := getattr(field.item, "prefer", None):
        past = prefer == "past"
    else:
        past = field.about("birth", "past") or scene.message.has(
            "past", scene.message.lead_up(mention.span.start)
        )
    if not (dates := [date for day in days for date in _dates(scene, field, day, past)]):
        raise Invalid("There is no such day in the calendar.")
    if field.about("birth") and not days[0].has_year:
        raise Invalid("I need the day, the month and the year.")
    return sorted(set(dates))


def _dates(scene: Scene, field: Field, day: Day, past: bool) -> list[dt.date]:
    today, current = scene.context.now.date(), _as_date(scene.current(field))
    start = _as_date(_other_ends(scene, field)[0])
    if (
        start
        and not day.has_year
        and (after := day.dates(start, past=False))
        and (after[0] - start).days < LONGEST_STAY
    ):
        return after
    if current and day == Day(day=day.day):  # "make it the 21st"
        moved = Day(current.year, current.month, day.day).dates(today, past)
        if moved and (past or moved[0] >= today):
            return moved
    return day.dates(today, past)


def _as_date(value: Any) -> dt.date | None:
    if isinstance(value, dt.datetime):
        return value.date()
    return value if isinstance(value, dt.date) else None


def _other_ends(scene: Scene, field: Field) -> tuple[Any, Any]:
    """The start of the range that this slot ends, and the end of the one that it starts. None if unknown."""

    def value_of(other: Field) -> Any:
        proposal = scene.reading.values.get(other.name)
        return proposal.value if proposal else scene.current(other)

    start, end = ends_of_range(scene.of_kind(field.kind))
    return value_of(start) if start and field is end else None, value_of(
        end
    ) if end and field is start else None


def times_for(scene: Scene, field: Field, mention: Mention) -> list[dt.time]:
    if mention.refusal:
        raise mention.refusal
    if mention.kind == "moment":
        return [mention.values[0].time()]
    times = mention.values if mention.kind == "time" else on_the_clock(int(mention.values[0]))
    for fits in _clues(scene, field) if len(times) > 1 else ():
        times = list(filter(fits, times)) or times
    return times


def _clues(scene: Scene, field: Field) -> list[Callable[[dt.time], bool]]:
    """What may tell am from pm, the most reliable first."""
    clues: list[Callable[[dt.time], bool]] = []
    if field.kind == "time":
        low, high = (getattr(field.item, bound, None) for bound in ("min", "max"))
        clues.append(lambda time: (low or dt.time.min) <= time <= (high or dt.time.max))
    if part := scene.part_of_day:
        clues.append(lambda time: in_part_of_day(time, part))
    # With two dates, as for a journey there and back, the two times have nothing to do with each other.
    start, end = _other_ends(scene, field) if len(scene.of_kind("date")) < 2 else (None, None)
    if isinstance(start, dt.time):
        clues.append(lambda time: 0 < minutes_between(start, time) <= LONGEST_DAY)
        clues.append(lambda time: time > start)
    if isinstance(end, dt.time):
        clues.append(lambda time: 0 < minutes_between(time, end) <= LONGEST_DAY)
        clues.append(lambda time: time < end)
    if isinstance(now := scene.current(field), dt.time | dt.datetime):
        held = dt.time(now.hour, now.minute)
        clues.append(lambda time: min(minutes_between(time, held), minutes_between(held, time)) <= NEAR)
    if not field.about("end"):
        clues.append(lambda time: time.hour != 0)  # nobody means 12:30 at night without saying so
    return clues


def moments_for(scene: Scene, field: Field, mentions: list[Mention]) -> list[dt.datetime]:
    """A day and a time together. One of them alone is kept as a half, until the other comes."""
    if moments := [mention.values[0] for mention in mentions if mention.kind == "moment"]:
        return moments
    dates = [date for m in mentions if m.kind == "date" for date in dates_for(scene, field, m)]
    times = [time for m in mentions if m.kind != "date" for time in times_for(scene, field, m)]
    half, current = scene.situation.halves.get(field.name), scene.current(field)
    held = current or next(iter(scene.situation.offered), None) if field is scene.asked else current
    if not dates and (date := _as_date(half) or _as_date(held) or _as_date(_other_ends(scene, field)[0])):
        dates = [date]
    if not times and (isinstance(half, dt.time) or current):
        times = [half if isinstance(half, dt.time) else current.time()]
    if dates and times:
        zone = scene.context.now.tzinfo
        return sorted({dt.datetime.combine(date, time, zone) for date in dates for time in times})
    halves: list[dt.date | dt.time] = [*dates, *times]
    if len(halves) > 1:
        raise Invalid("I need both a day and a time.")
    scene.reading.halves[field.name] = halves[0]
    return []
