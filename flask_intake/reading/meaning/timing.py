"""Which date or time is meant, given the slot, the other answers and the rest of the message."""

from __future__ import annotations

import datetime as dt
from collections.abc import Callable, Sequence
from itertools import product
from typing import Any

from ...errors import Invalid
from ..candidates import Candidate
from ..candidates.days import Day
from ..candidates.times import in_part_of_day, minutes_between, shifted
from ..fields import Field
from ..utterance import Utterance

LONGEST_STAY = 300  # days: an end that would be further off than this is a slip, not next year
LONGEST_DAY = 14 * 60  # minutes: "6" before an end at 10 pm is not 6 am
NEAR = 3 * 60  # "make it 7" moves a 6 pm booking by an hour, not by eleven


def dates_for(said: Utterance, field: Field, candidate: Candidate) -> list[dt.date]:
    if candidate.form == "lasting":  # "3 nights"
        start = _as_date(_other_ends(said, field)[0])
        return [start + candidate.values[0].shifts[0]] if start else []
    if prefer := getattr(field.item, "prefer", None):
        past = prefer == "past"
    else:
        lead_up = said.message.lead_up(candidate.span.start)
        past = field.about("birth", "past") or said.message.has("past", lead_up)
    the = said.message.is_in("definite", candidate.span.start - 1)
    if not (dates := {date for day in candidate.values for date in _dates(said, field, day, past, the)}):
        raise Invalid("There is no such day in the calendar.")
    if field.about("birth") and not candidate.values[0].has_year and not said.current(field):
        raise Invalid("I need the day, the month and the year.")
    return sorted(dates)


def _dates(said: Utterance, field: Field, day: Day, past: bool, the: bool) -> list[dt.date]:
    start = _as_date(_other_ends(said, field)[0])
    today, held = said.context.now.date(), _as_date(said.current(field))
    after = day.dates(start, past=False) if start and not day.has_year else []
    nearest = day.dates(today, past)
    if start and after and (after[0] - start).days < LONGEST_STAY and (after[0] <= today or not past):
        # A job that began years ago may have ended that same year, or only lately.
        long_ago = day.month and (today - start).days > 366 and (after[0] - start).days > 31
        return after + nearest if long_ago else after
    if not held or day.has_year or day.shifts:
        return nearest
    # A change that leaves parts unsaid keeps them: "make it the 21st", "can we do the Saturday".
    if day.is_weekday:
        moved = [held + dt.timedelta((day.weekday or 0) - held.weekday())]
    elif not day.month or field.about("birth") or abs((held - today).days) > 366:
        moved = Day(held.year, day.month or held.month, day.day).dates(today, past) if day.day else []
    else:
        return nearest
    if not moved or (moved[0] > today if past else moved[0] < today):
        return nearest
    # With no "the", a weekday may also be the one nearest to today.
    either = day.is_weekday and not the and abs((held - today).days) > 13
    return moved + nearest if either else moved


def _as_date(value: Any) -> dt.date | None:
    if isinstance(value, dt.datetime):
        return value.date()
    return value if isinstance(value, dt.date) else None


def _other_ends(said: Utterance, field: Field) -> tuple[Any, Any]:
    """The start of the range that this slot ends, and the end of the one that it starts. None if unknown."""
    start, end = said.ranges[field.kind] if field.side else (None, None)
    if not (start and end):
        return None, None
    first, last = said.answers.get(start.name), said.answers.get(end.name)
    return first if field is end else None, last if field is start else None


def times_for(said: Utterance, field: Field, candidate: Candidate) -> list[Any]:
    """Times of day, or for a moment and a DateTime slot, the moment."""
    now = said.context.now
    if candidate.kind == "moment":
        moment = candidate.values[0]
        return [moment if field.kind == "datetime" else moment.astimezone(now.tzinfo).time()]
    # With two dates, as for a journey there and back, the two times have nothing to do with each other.
    start, end = _other_ends(said, field) if len(said.of_kind("date")) < 2 else (None, None)
    if candidate.relative:
        start = None if candidate.loose and said.message.has("shifting") else start
        base = None if candidate.loose or field is said.asked else said.current(field)  # "an hour later"
        if isinstance(base := base or start, dt.datetime):
            return [base.astimezone(dt.UTC) + dt.timedelta(minutes=candidate.values[0])]
        return [shifted(base, candidate.values[0])] if base else []
    elsewhere = candidate.zone and now.astimezone(candidate.zone).utcoffset() != now.utcoffset()
    if elsewhere and field.kind == "time":
        raise Invalid("I need the time where you are, without a time zone.")
    times = list(candidate.values)
    clues = _clues(said, field, start, end) if len(times) > 1 else []
    if said.message.fullmatch("on_the_long_clock", candidate.span):  # "9 h", where 9 pm would be "21 h"
        clues.append(lambda time: time.hour <= 12)
    for fits in clues:
        times = list(filter(fits, times)) or times
    return times


def _clues(said: Utterance, field: Field, start: Any, end: Any) -> list[Callable[[dt.time], bool]]:
    """What may tell am from pm, the most reliable first."""
    clues: list[Callable[[dt.time], bool]] = []
    if field.kind == "time":
        low, high = (getattr(field.item, bound, None) for bound in ("min", "max"))
        clues.append(lambda time: (low or dt.time.min) <= time <= (high or dt.time.max))
    if part := said.part_of_day:
        clues.append(lambda time: in_part_of_day(time, part))
    if isinstance(start, dt.time):
        clues.append(lambda time: 0 < minutes_between(start, time) <= LONGEST_DAY)
        clues.append(lambda time: time > start)
    if isinstance(end, dt.time):
        clues.append(lambda time: 0 < minutes_between(time, end) <= LONGEST_DAY)
        clues.append(lambda time: time < end)
    if isinstance(now := said.current(field), dt.time | dt.datetime):
        held = dt.time(now.hour, now.minute)
        clues.append(lambda time: min(minutes_between(time, held), minutes_between(held, time)) <= NEAR)
    if field.side != "end":
        clues.append(lambda time: time.hour != 0)  # nobody means 12:30 at night without saying so
    return clues


def moments_for(said: Utterance, field: Field, candidates: Sequence[Candidate], parts: list[Any]) -> Any:
    """The candidates' days and times together, in UTC. If one of them is all that is known, that half."""
    if moments := [part for part in parts if isinstance(part, dt.datetime)]:
        return moments
    zone = next((each.zone for each in candidates if each.zone), None)
    half, current = said.situation.halves.get(field.name), said.current(field)
    held = current or next(iter(said.situation.offered), None) if field is said.asked else current
    known = (_as_date(each) for each in (half, held, _other_ends(said, field)[0]))
    dates = [part for part in parts if isinstance(part, dt.date)] or list(filter(None, known))[:1]
    times = [part for part in parts if isinstance(part, dt.time)]
    times = times or [each for each in (half, current and current.time()) if isinstance(each, dt.time)][:1]
    if not (dates and times):
        if len(parts) > 1 or zone:
            raise Invalid("I need both a day and a time.")
        return parts
    # "Tonight at midnight" and "Friday night at 1" are on the next day.
    late, found = said.part_of_day == "night" or said.message.has("midnight"), set()
    for date, time in product(dates, times):
        day = date + dt.timedelta(days=1) if late and time.hour < 5 else date
        moment = dt.datetime.combine(day, time, zone or said.context.now.tzinfo)
        field.item.parse(moment, said.context)  # refuses a time that the clocks skip
        found |= {moment.replace(fold=fold).astimezone(dt.UTC) for fold in (0, 1)}  # or that comes twice
    return sorted(found)
