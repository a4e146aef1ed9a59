"""Terms put together into windows: "Tuesday or Friday at 2"."""

from __future__ import annotations

import datetime as dt
from collections.abc import Iterator, Sequence
from itertools import pairwise

from ...slots.openings import DAY
from .windows import (
    ANY,
    ASPECTS,
    LAST_MINUTE,
    WEEK,
    Search,
    Term,
    Window,
    common,
    distinct,
    minute_of,
    next_weekday,
)
from .words import Said


def windows_of(said: Said, terms: Sequence[Term], search: Search | None) -> Iterator[Window]:
    """With no `search`, they are being ruled out, and "Friday" is every Friday."""
    labels = [term for term in terms if term.aspect == "label"]
    shared = labels if len(labels) == 1 else []
    groups = _alternatives([term for term in terms if term not in shared])
    # "Next week, Monday morning or Friday afternoon" is all in next week.
    spans = [term for term in groups[0] if term.name in ("week", "week_after_next", "month")]
    for group in groups:
        if any(term.name == "weekday" for term in group):
            group = [term for term in spans if term not in group] + group
        windows: Sequence[Window] = (ANY,)
        for aspect in ASPECTS:
            own = [term for term in (*group, *shared) if term.aspect == aspect]
            found = _combined(said, own, narrowing=search is not None)
            if search and own and all(term.name == "weekday" for term in own):
                found = tuple(day for window in found for day in _which_day(said, window, search))
            if zone := next((term.zone for term in own if term.zone), None):
                found = tuple(_from_zone(window, zone, windows[0].first, said) for window in found)
            windows = common(windows, found) or found
        yield from windows


def _alternatives(terms: Sequence[Term]) -> list[list[Term]]:
    """There are two in "Tuesday at 2 or Friday at 10", and one in "Tuesday or Friday at 2"."""
    groups: list[list[Term]] = [[]]
    for at, term in enumerate(terms):
        group = groups[-1]
        again = group and term.aspect == group[0].aspect != group[-1].aspect
        if again and (term.name not in ("week", "month") or any(t.aspect != term.aspect for t in terms[at:])):
            groups.append([])
        groups[-1].append(term)
    return groups


def _combined(said: Said, terms: Sequence[Term], narrowing: bool) -> tuple[Window, ...]:
    """Terms of one aspect narrow each other, as "morning, after 10" does, unless they are alternatives."""
    if not terms:
        return (ANY,)
    runs = [terms[0].windows]
    for previous, term in pairwise(terms):
        gap = range(previous.span.stop, term.span.start)
        bounds = {previous.name, term.name} & {"after", "from", "before", "until"}
        narrows = narrowing and bounds and common(runs[-1], term.windows)  # "after 2 and before 4"
        if any(said.after(at, "or") for at in gap) and not narrows:
            runs[-1] += term.windows
        else:
            runs.append(term.windows)
    windows = runs[0]
    for run in runs[1:]:
        windows = common(windows, run) or distinct(windows + run)
    return windows


def _which_day(said: Said, window: Window, search: Search) -> Iterator[Window]:
    """The day that a bare weekday stands for, or each that it may."""
    free, wish, (weekday, *_) = search.slot.free, search.wish, window.weekdays
    today = free.now.date()

    def in_week_of(day: dt.date) -> dt.date:
        return day + (weekday - day.weekday()) * DAY

    if search.held and window.has(search.held) and said.covered_by("keep"):  # "keep Thursday, but at 3"
        return iter([Window.at(search.held).only("day")])
    days = {next_weekday(today, weekday)}
    if weekday == today.weekday() and free.on(today):
        days.add(today)
    begun = min(each.first for each in wish.wanted) if wish else today
    if wish and (begun > today or wish.after):  # they have been talking of later days
        spoken = search.offered[0].day if search.offered else max(begun, today)
        day = in_week_of(spoken)
        days = {day} if day >= today else set()
        if day < spoken:
            days.add(day + WEEK)
        days = {day for day in days if any(each.has_day(day) for each in wish.wanted)} or days
    elif search.held and in_week_of(search.held.day) >= today:
        days.add(in_week_of(search.held.day))
    offered = {time.day for time in search.offered if time.day.weekday() == weekday}
    days = offered if offered and (search.certain or offered <= days) else days | offered
    return (Window(day, day) for day in sorted(days))


def _from_zone(window: Window, zone: dt.tzinfo, day: dt.date, said: Said) -> Window:
    """Hours that were given in another zone, on the visitor's clock."""
    now = said.context.now

    def local(minute: int) -> int:
        midnight = dt.datetime.combine(max(day, now.date()), dt.time.min, zone)
        return minute_of((midnight + dt.timedelta(minutes=minute)).astimezone(now.tzinfo))

    end = window.end if window.end == LAST_MINUTE else local(window.end)
    return window._replace(start=window.start and local(window.start), end=end)
