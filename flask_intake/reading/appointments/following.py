"""What a message means after the last one: "later than that", "the day after", and what it leaves unsaid."""

from __future__ import annotations

import datetime as dt
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from ...slots.openings import DAY, FreeTime
from .windows import ANY, ASPECTS, NOBODY, WEEK, Search, Term, Window, Wish, common, distinct

_MOVES = ("another", "another_day", "later", "earlier")
_WEEKS = {"week", "week_after_next", "week_later"}
# What each order gives up of the wish so far.
_LETS_GO = {"anyone": "label", "someone_else": "label", "whenever": "hour", **dict.fromkeys(_MOVES, "day")}


def relative_terms(orders: Mapping[str, Term], others: Sequence[Term], search: Search) -> Iterator[Term]:
    """As in "the day after", "same time" and "an hour later". `others` are the message's other terms."""
    if not (times := _spoken_of(search)):
        return
    first, last = times[0], times[-1]
    days = {
        "same_day": _that_day(times, search),
        "next_day": [last.day + DAY],
        "day_before": [first.day - DAY],
    }
    spans = {term.name for term in others if term.aspect == "day"} | (orders.keys() & {"week_later"})
    if search.held and "same_time" in orders and spans and spans <= _WEEKS:  # "same time next week"
        yield Term(orders["same_time"].span, "day", (Window(weekdays=(search.held.day.weekday(),)),))
    for name, term in sorted(orders.items(), key=lambda order: order[0] == "same_time"):  # days come first
        if name in days:
            yield Term(term.span, "day", tuple(Window(day, day) for day in days[name]))
        elif name == "week_later":
            yield Term(term.span, "day", (Window.week_of(first.day + WEEK),))
        elif name == "same_time":
            yield Term(term.span, "hour", (Window.at(search.held or first).only("hour"),))
        elif name == "later_in_day":
            yield Term(term.span, "hour", (Window(start=max(time.minute for time in times) + 1),))
        elif name == "earlier_in_day":
            yield Term(term.span, "hour", (Window(end=min(time.minute for time in times) - 1),))
        elif name == "moved" and abs(term.number) < 24 * 60:
            for time in times:
                shifted = time.local.astimezone(dt.UTC) + dt.timedelta(minutes=term.number)
                yield Term(term.span, "hour", (Window.at(search.slot.seen(shifted)),))


def with_earlier(wish: Wish, orders: Mapping[str, Term], search: Search) -> Wish:
    """What the message leaves unsaid stays as it was: "Tuesday", and then "after 3"."""
    dropped = {aspect for aspect in ASPECTS if any(window.limits(aspect) for window in wish.wanted)}
    earlier = search.wish.wanted if search.wish else (_kept_of(search.held, dropped, orders),)
    if any(window.labels == NOBODY for window in earlier):
        dropped.add("label")
    if all(window.is_exact for window in earlier) and orders.keys() & {*_MOVES, "earliest", "latest"}:
        dropped.add("hour")
    dropped |= {_LETS_GO[name] for name in orders if name in _LETS_GO}
    for aspect in ASPECTS:  # "Friday", and then "not Friday after all"
        if all(any(out.covers(old.only(aspect)) for out in wish.unwanted) for old in earlier):
            dropped.add(aspect)
    kept = distinct(window.only(*ASPECTS.keys() - dropped) for window in earlier)
    held_label = search.held.name if search.held else ""
    usual = search.wish.usual if search.wish else held_label
    wanted = common(wish.wanted, kept) or wish.wanted
    return replace(wish, wanted=wanted, usual="" if "label" in dropped else usual)


def _kept_of(held: FreeTime | None, named: set[str], orders: Mapping[str, Term]) -> Window:
    """Of an answer, "make it 3" keeps the day, and "with Dr Patel" the day and the time."""
    if not held:
        return ANY
    whole = Window.at(held)
    if named == {"label"} or "someone_else" in orders:
        return whole
    return whole.only("day") if "hour" in named else ANY


def moved(wish: Wish, orders: Mapping[str, Term], search: Search) -> Wish:
    """As in "later than that" and "none of those"."""
    if "latest" in orders:
        return replace(wish, backwards=True)
    if not (times := _spoken_of(search)):
        return wish
    first, last = times[0], times[-1]
    elsewhere = all(window.limits("day") and not window.has_day(first.day) for window in wish.wanted)
    if "someone_else" in orders and first.name:
        return replace(wish, unwanted=(*wish.unwanted, Window(labels=(first.name,))))
    if orders.keys() & {"later", "earlier"} and elsewhere:  # "later on Friday" is later in the day
        hours = Window(start=last.minute + 1) if "later" in orders else Window(end=first.minute - 1)
        return replace(wish, wanted=common(wish.wanted, [hours]) or wish.wanted)
    if "later" in orders:
        return replace(wish, after=last.instant)
    if "earlier" in orders:
        return replace(wish, before=first.instant, backwards=True)
    if elsewhere or not orders.keys() & {"another", "another_day"}:
        return wish
    if "another_day" in orders or len(times) > 1:
        return replace(wish, after=last.local.replace(hour=23, minute=59).timestamp())
    midnight = first.local.replace(hour=0, minute=0).timestamp()
    return replace(wish, unwanted=distinct([*wish.unwanted, Window.at(first)]), after=midnight - 1)


def _that_day(times: Sequence[FreeTime], search: Search) -> list[dt.date]:
    """Among offers on several days, it is the one that was asked for. Failing that, it may be any of them."""
    days = sorted({time.day for time in times})
    wanted = [window.first for window in search.wish.wanted if window.is_one_day] if search.wish else []
    return wanted if len(days) > 1 and wanted else days


def _spoken_of(search: Search) -> Sequence[FreeTime]:
    """What "that" stands for."""
    if search.lost:
        return [search.lost]
    return [search.held] if search.held and not (search.wish and search.offered) else search.offered
