"""The openings that fit a wish, or else come nearest to it."""

from __future__ import annotations

import datetime as dt
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby, islice, takewhile
from operator import attrgetter

from ...reading.appointments import Window, Wish
from ...slots.openings import DAY, FreeTime, Openings

OFFERS = 3
_TRIED_IN_TURN = 100  # openings; after these, a search skips to the days that have something for it
_DAYS_AROUND = 3  # on each side of a wish, among which its nearest times are sought
# Another day is as far from a wish as this many minutes are, and each day beyond it a little farther.
_ANOTHER_DAY, _EACH_DAY = 3 * 60, 25


def fitting(free: Openings, wish: Wish) -> Iterator[FreeTime]:
    """The best first. It looks no further than it is asked to."""
    first, last = min(each.first for each in wish.wanted), max(each.last for each in wish.wanted)
    if wish.after is not None:
        first = max(first, dt.datetime.fromtimestamp(wish.after, free.now.tzinfo).date())
    if wish.before is not None:
        last = min(last, dt.datetime.fromtimestamp(wish.before, free.now.tzinfo).date())
    for day in _days(free, wish, first, last, wish.backwards and last != dt.date.max):
        if any(window.has_day(day) for window in wish.wanted):
            yield from filter(wish.fits, reversed(free.on(day)) if wish.backwards else free.on(day))


def _days(free: Openings, wish: Wish, first: dt.date, last: dt.date, backwards: bool) -> Iterator[dt.date]:
    """Those from `first` to `last` on which something may fit."""
    days = free.days_before(last + DAY) if backwards else free.days_from(first)
    days = takewhile(lambda day: first <= day <= last, days)
    tried = 0
    while tried < _TRIED_IN_TURN and (day := next(days, None)):
        yield day
        tried += len(free.on(day))
    if reached := next(days, None):
        first, last = (first, reached) if backwards else (reached, last)
        rest = [day for day in free.days_with(wish.may_fit) if first <= day <= last]
        yield from reversed(rest) if backwards else rest


def offers(free: Openings, wish: Wish) -> list[FreeTime]:
    """A few times, in order. If none fits, they are the nearest that have not been ruled out."""
    if wish.usual and (any(fitting(free, wish.with_the_usual())) or not any(fitting(free, wish))):
        wish = wish.with_the_usual()
    if wish.near or not (first := next(fitting(free, wish), None)):
        return sorted(_nearest(free, wish), key=_order)
    if all(window.is_exact and window.is_one_day for window in wish.wanted):
        # The same time, with several people.
        return sorted(islice(fitting(free, wish), 2 * OFFERS), key=_order)
    # Each of "Monday or Friday" gets a time.
    each = (next(fitting(free, replace(wish, wanted=(window,))), None) for window in wish.wanted[:OFFERS])
    leading = [first, *filter(None, each)] if len(wish.wanted) > 1 else []
    return sorted(_few(leading, fitting(free, wish)), key=_order)


def _order(time: FreeTime) -> tuple[float, str]:
    return time.instant, time.name


def _few(*sources: Iterable[FreeTime]) -> list[FreeTime]:
    found: dict[float, FreeTime] = {}
    for time in (time for source in sources for time in source):
        found.setdefault(time.instant, time)
        if len(found) == OFFERS:
            break
    return list(found.values())


def _nearest(free: Openings, wish: Wish) -> list[FreeTime]:
    """What was ruled out, and then who was asked for, are given up only if nothing else is left."""
    labels = tuple(dict.fromkeys(window.only("label") for window in wish.wanted))
    edge = wish.after if wish.after is not None else wish.before
    if edge is not None and not next(fitting(free, replace(wish, wanted=labels)), None):
        # There is nothing past the edge, so look around it.
        time = free.seen(dt.datetime.fromtimestamp(edge, free.now.tzinfo))
        wish = Wish(tuple(Window.at(time)._replace(labels=each.labels) for each in labels), wish.unwanted)
    allowed = replace(wish, wanted=labels, backwards=False)
    for limits in (allowed, allowed.without("label"), Wish()):
        if near := [next(same) for _, same in groupby(_around(free, wish, limits), attrgetter("instant"))]:
            return _few(sorted(near, key=lambda time: min(_distance(time, each) for each in wish.wanted)))
    return []


def _around(free: Openings, wish: Wish, limits: Wish) -> Iterator[FreeTime]:
    for start in sorted({max(window.first, free.now.date()) for window in wish.wanted})[:OFFERS]:
        for days, count in (
            (_days(free, limits, dt.date.min, start - DAY, backwards=True), _DAYS_AROUND),
            (_days(free, limits, start, dt.date.max, backwards=False), 2 * _DAYS_AROUND),
        ):
            allowed = (list(filter(limits.fits, free.on(day))) for day in days)
            for times in islice(filter(None, allowed), count):
                yield from times


def _distance(time: FreeTime, window: Window) -> float:
    days = max((window.first - time.day).days, (time.day - window.last).days, 0)
    days += min(
        min((time.day.weekday() - day) % 7, (day - time.day.weekday()) % 7) for day in window.weekdays
    )
    minutes = max(window.start - time.minute, time.minute - window.end, 0)
    return minutes + (days and _ANOTHER_DAY + days * _EACH_DAY)
