"""Words that make a term narrower, or turn it into a limit: "early next week", "after 3"."""

from __future__ import annotations

import datetime as dt
from collections.abc import Sequence
from dataclasses import replace

from ...slots.openings import DAY
from .windows import Term, Window, next_weekday
from .words import Said

# Each, with what a "not" makes of it.
BOUNDS = {"after": "until", "from": "before", "before": "from", "until": "from"}


def narrowed(said: Said, term: Term, taken: set[int]) -> Term:
    """As in "early next week", "late morning" and "the week of the 11th"."""
    if term.aspect not in ("day", "hour"):
        return term
    window = term.windows[0]
    if window.is_one_day and term.aspect == "day" and (lead := said.before(term.span.start, "week_of")):
        week = Window.week_of(window.first)
        return replace(term, span=range(lead.start, term.span.stop), windows=(week,), weak=False)
    for third, phrase in enumerate(("early", "middle", "late")):
        if not (lead := said.before(term.span.start, phrase)) or not taken.isdisjoint(lead):
            continue
        if term.name in ("week", "any_week", "week_after_next"):
            weekdays = ((0, 1, 2), (1, 2, 3), (3, 4, 5, 6))[third]
            window = (Window() if term.name == "any_week" else window)._replace(weekdays=weekdays)
        elif term.name == "month":
            first = window.first + 10 * third * DAY
            window = Window(first, window.last if phrase == "late" else first + 9 * DAY)
        elif term.name in ("morning", "afternoon", "evening"):
            cut = {"morning": 10, "afternoon": 15, "evening": 19}[term.name] * 60
            start, end = ((window.start, cut - 1), (cut - 60, cut + 60), (cut, window.end))[third]
            window = Window(start=start, end=end)
        else:
            continue
        return replace(term, span=range(lead.start, term.span.stop), windows=(window,), weak=False)
    return term


def bounded(said: Said, term: Term, taken: set[int]) -> Term:
    """As in "after 3", "by Friday" and "the 12th or later"."""
    if term.aspect not in ("day", "hour"):
        return term
    start, stop = term.span.start, term.span.stop
    sides = {phrase: said.before(start, phrase) for phrase in BOUNDS}
    tails = {"from": said.after(stop, "onwards"), "until": said.after(stop, "at_latest")}
    found = [(way, span) for way, span in (*sides.items(), *tails.items()) if span and taken.isdisjoint(span)]
    if not found:
        return term
    way = found[0][0]
    span = range(min(start, *(s.start for _, s in found)), max(stop, *(s.stop for _, s in found)))
    denial = said.before(span.start, "not")
    if len(denial) == 1 and denial.stop == span.start and not said.before(span.start - 1, "not"):
        way, span = BOUNDS[way], range(denial.start, span.stop)  # "no later than 10 on Monday" wants Monday
    if term.aspect == "hour":
        window = _hours_beyond(term, way)
    else:
        window = _days_beyond(term, way, said.context.now.date())
    if not window:  # "from 2 to 4" has both its ends already
        return replace(term, span=span) if way == "from" else term
    return Term(span, term.aspect, (window,), way, zone=term.zone)


def _hours_beyond(term: Term, way: str) -> Window | None:
    window = term.windows[0]
    if len(term.windows) > 1:
        minute = in_daytime([each.start for each in term.windows])
        window = Window(start=minute, end=minute)
    elif not (window.is_exact or term.name):
        return None
    if way in ("after", "from"):
        return window.only("day")._replace(start=window.end + 1 if way == "after" else window.start)
    return window.only("day")._replace(end=window.start - 1 if way == "before" else window.end)


def _days_beyond(term: Term, way: str, today: dt.date) -> Window | None:
    window = term.windows[0]
    if term.name == "weekday":
        day = next_weekday(today, window.weekdays[0])
        window = Window(day, day)
    elif not (window.is_one_day or term.name) or window.first == dt.date.min:
        return None
    if way in ("after", "from"):
        return Window(first=window.last + DAY if way == "after" else window.first)
    return Window(last=window.first - DAY if way == "before" else window.last)


def in_daytime(minutes: Sequence[int]) -> int:
    """Of an hour that may be am or pm, the one that is nearer to the middle of the day."""
    return min(minutes, key=lambda minute: abs(minute - 13 * 60 - 1))
