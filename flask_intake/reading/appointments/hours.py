"""Terms for hours: the reader's times, and the parts of a day."""

from __future__ import annotations

import datetime as dt
from collections.abc import Iterator, Sequence

from ..candidates import Candidate
from .limits import BOUNDS, in_daytime
from .windows import LAST_MINUTE, Term, Window, minute_of
from .words import Said

_PARTS_OF_DAY = {
    "morning": (5 * 60, 12 * 60 - 1),
    "lunch": (12 * 60, 13 * 60 + 30),
    "afternoon": (12 * 60, 18 * 60 - 1),
    "after_school": (15 * 60 + 30, LAST_MINUTE),
    "end_of_day": (16 * 60, LAST_MINUTE),
    "after_work": (17 * 60, LAST_MINUTE),
    "evening": (17 * 60, LAST_MINUTE),
}


def find_times(said: Said, candidates: Sequence[Candidate]) -> Iterator[Term]:
    message, zone = said.message, said.context.now.tzinfo
    times = [each for each in candidates if each.kind in ("time", "moment") and each.values]
    for each, following in zip(times, [*times[1:], None], strict=False):
        introduced = any(said.before(each.span.start, phrase) for phrase in ("at", *BOUNDS))
        if each.kind == "moment":
            local = each.values[0].astimezone(zone)
            window = Window(local.date(), local.date(), start=minute_of(local), end=minute_of(local))
            yield Term(each.span, "hour", (window,), vague=each.form == "from now")
        elif each.relative:
            if not each.loose:
                yield Term(each.span, "order", name="moved", number=each.values[0])
        elif each.side == "start" and following and following.side == "end":
            start, end = _daytime(each.values), _daytime(following.values)
            between = message.before(each.span.start, "between")
            window = Window(start=start, end=end if end > start else LAST_MINUTE)
            yield Term(range(between.start, following.span.stop), "hour", (window,))
        elif introduced or not _is_a_count(said, each):
            windows = tuple(Window(start=minute_of(time), end=minute_of(time)) for time in each.values)
            weak = each.loose and not introduced
            yield Term(each.span, "hour", windows, weak=weak, zone=each.zone)


def _is_a_count(said: Said, candidate: Candidate) -> bool:
    """As in "the Tuesday one" and "all three"."""
    message, span = said.message, candidate.span
    one = message.tokens[span.start].spelled and message.words(span) == "1"
    return candidate.loose and bool(one or message.before(span.start, "before_a_count"))


def _daytime(times: Sequence[dt.time]) -> int:
    return in_daytime([minute_of(time) for time in times])


def find_parts_of_day(said: Said) -> Iterator[Term]:
    for name in said.names("part"):
        for _, span in said.find(f"part.{name}"):
            start, end = _PARTS_OF_DAY[name]
            yield Term(span, "hour", (Window(start=start, end=end),), name)
