"""The stretches of a message that name days, hours or labels, or that point among the times on offer."""

from __future__ import annotations

import datetime as dt
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from dateutil.relativedelta import relativedelta
from rapidfuzz.distance import OSA

from ...text import fold
from ..candidates import Candidate
from .windows import LAST_MINUTE, Window
from .words import Said

DAY, WEEK = dt.timedelta(days=1), dt.timedelta(days=7)
MOST_TERMS = 40  # of each sort; a longer list is no wish
NOBODY = ("?",)  # the labels of a name that no opening has
_PARTS_OF_DAY = {
    "morning": (5 * 60, 12 * 60 - 1),
    "lunch": (12 * 60, 13 * 60 + 30),
    "afternoon": (12 * 60, 18 * 60 - 1),
    "after_work": (16 * 60, LAST_MINUTE),
    "evening": (17 * 60, LAST_MINUTE),
}
_BOUNDS = {"after": "until", "from": "before", "before": "from", "until": "from"}  # each, and it with a "not"


@dataclass(frozen=True)
class Term:
    span: range
    aspect: str  # day, hour, label or order
    windows: tuple[Window, ...] = ()  # its readings
    name: str = ""  # of an order, such as "later". A day that is only a weekday is "weekday"
    number: int = 0  # a position, or minutes to move by
    weak: bool = False  # it counts only where all the words around it are understood
    vague: bool = False  # it may have been meant otherwise, so its time is offered, and not taken
    zone: dt.tzinfo | None = None


def find_terms(said: Said, labels: Mapping[str, str]) -> list[Term]:
    """In the message's order. `labels` are the openings', each with its translation."""
    mornings = {span for _, span in said.find("part.morning")}  # "cualquier mañana" is no tomorrow
    candidates = [_without_bound(said, each) for each in said.candidates if each.span not in mornings]
    firm = [each for each in candidates if not each.loose]
    loose = [each for each in candidates if each.loose]
    terms: list[Term] = []
    taken: set[int] = set()

    def add(found: Iterator[Term]) -> None:
        for count, term in enumerate(found):
            if count < MOST_TERMS and taken.isdisjoint(term.span):
                terms.append(term)
                taken.update(term.span)

    add(_labels(said, labels, introduced=True))
    add(_orders(said, firm))
    add(_dates(said, firm))
    in_dates = {at for term in terms if term.aspect == "day" for at in term.span}
    add(_spans(said))
    add(_times(said, firm))
    taken -= in_dates  # a date may hold a part of the day: "this afternoon"
    add(_parts_of_day(said))
    taken |= in_dates
    add(_times(said, [each for each in loose if each.side or said.before(each.span.start, "at")]))
    add(_dates(said, [each for each in loose if not said.message.quote(each.span).isdigit()]))
    add(_times(said, loose))
    add(_dates(said, loose))
    add(_months(said))
    add(_labels(said, labels, introduced=False))
    terms.sort(key=lambda term: term.span.start)
    return [_bounded(said, _narrowed(said, term, taken), taken) for term in terms]


def _without_bound(said: Said, candidate: Candidate) -> Candidate:
    """To the reader, "ab 15 Uhr" is a time, with its "ab"."""
    start = max(said.after(candidate.span.start, phrase).stop for phrase in _BOUNDS)
    return (
        candidate._replace(span=range(start, candidate.span.stop)) if start in candidate.span else candidate
    )


def _orders(said: Said, firm: Sequence[Candidate]) -> Iterator[Term]:
    message = said.message
    ends = {each.span.stop for each in said.candidates if each.kind in ("date", "time")}
    for name in said.names("order"):
        for match, span in said.find(f"order.{name}"):
            # "The day after tomorrow" is a date, and "3 or later" a bound.
            inside = (
                e for e in firm if e.kind in ("date", "time") and span.start in e.span and e.span != span
            )
            follows = span.start - 1 in ends and said.after(span.start - 1, "or")
            if any(e.span.stop >= span.stop for e in inside) or (follows and name in ("later", "earlier")):
                continue
            if name != "position":
                yield Term(span, "order", name=name, weak=name not in ("earliest", "latest"))
            elif match["last"]:
                yield Term(span, "order", name=name, number=-1, weak=True)
            elif (
                match["number"] or len(span) > 1 or message.tokens[span.start].typed[0].isalpha()
            ):  # not "2nd"
                words = match["number"] or match["nth"]
                number = int(words[0]) if words[0].isdigit() else _ORDINALS[words[:2]]
                yield Term(span, "order", name=name, number=number, weak=True)


_ORDINALS = {"pr": 1, "er": 1, "se": 2, "te": 3, "cu": 4}  # those that a language doesn't read as numbers


def _dates(said: Said, candidates: Sequence[Candidate]) -> Iterator[Term]:
    today, message = said.context.now.date(), said.message
    dates = [each for each in candidates if each.kind == "date" and each.form != "lasting"]
    for each, following in zip(dates, [*dates[1:], None], strict=False):
        if message.has("past", message.lead_up(each.span.start)[-3:]):  # "it has hurt since Monday"
            continue
        days = sorted({date for day in each.values for date in day.dates(today, past=False)})
        weekday = each.values[0].weekday if each.values[0].is_weekday else None
        if (
            each.side == "start"
            and following
            and following.side == "end"
            and following.group is None
            and days
        ):
            span, last = range(each.span.start, following.span.stop), following.values[0]
            if weekday is not None and last.is_weekday:  # "Monday to Wednesday"
                weekdays = tuple((weekday + n) % 7 for n in range((last.weekday - weekday) % 7 + 1))
                yield Term(span, "day", (Window(weekdays=weekdays),))
            elif ends := last.dates(days[0], past=False):
                yield Term(span, "day", (Window(days[0], ends[-1]),))
        elif weekday is not None:
            every = said.before(each.span.start, "every")
            span, name = range(every.start, each.span.stop), "" if every else "weekday"
            yield Term(span, "day", (Window(weekdays=(weekday,)),), name, weak=each.loose)
        elif days and days[-1] > today - WEEK:  # an earlier one is about something else
            if each.form == "which+weekday" and days[0] - WEEK > today:  # people differ on "next Friday"
                days.insert(0, days[0] - WEEK)
            bare = message.quote(each.span).isdigit()
            yield Term(each.span, "day", tuple(Window(day, day) for day in days), weak=each.loose, vague=bare)
        elif not days and not each.loose:  # February 30
            yield Term(each.span, "order", name="no_such_day")


def _times(said: Said, candidates: Sequence[Candidate]) -> Iterator[Term]:
    message, zone = said.message, said.context.now.tzinfo
    times = [each for each in candidates if each.kind in ("time", "moment") and each.values]
    for each, following in zip(times, [*times[1:], None], strict=False):
        introduced = any(said.before(each.span.start, phrase) for phrase in ("at", *_BOUNDS))
        if each.kind == "moment":
            local = each.values[0].astimezone(zone)
            window = Window(local.date(), local.date(), start=_minute(local), end=_minute(local))
            yield Term(each.span, "hour", (window,), vague=each.form == "from now")
        elif each.relative:
            if not each.loose:
                yield Term(each.span, "order", name="moved", number=each.values[0])
        elif each.side == "start" and following and following.side == "end":
            start, end = _daytime(each.values), _daytime(following.values)
            span = range(
                each.span.start - 1 if message.before(each.span.start, "between") else each.span.start,
                following.span.stop,
            )
            yield Term(span, "hour", (Window(start=start, end=end if end > start else LAST_MINUTE),))
        elif introduced or not (
            each.loose and message.tokens[each.span.start].spelled and each.values[0].hour == 1
        ):
            windows = tuple(Window(start=_minute(time), end=_minute(time)) for time in each.values)
            weak = each.loose and not introduced
            yield Term(each.span, "hour", windows, weak=weak, zone=each.zone)


def _minute(time: dt.time | dt.datetime) -> int:
    return time.hour * 60 + time.minute


def _daytime(times: Sequence[dt.time]) -> int:
    return _by_day([_minute(time) for time in times])


def _by_day(minutes: Sequence[int]) -> int:
    """Of an hour that may be am or pm, the one that is nearer to the middle of the day."""
    return min(minutes, key=lambda minute: abs(minute - 13 * 60 - 1))


def _spans(said: Said) -> Iterator[Term]:
    today = said.context.now.date()
    monday, weekend = today - today.weekday() * DAY, (5, 6)
    for match, span in said.find("plural"):
        yield Term(span, "day", (Window(weekdays=(said.language.weekdays[match["weekday"]],)),))
    for name in said.names("span"):
        for match, span in said.find(f"span.{name}"):
            which = match.groupdict().get("which") or match.groupdict().get("which_after")
            ahead = 2 if name == "week_after_next" else said.language.look_up("weeks", which or "") or 0
            week = Window(monday + ahead * WEEK, monday + ahead * WEEK + 6 * DAY)
            if name == "month":
                window = _month(today.replace(day=1) + relativedelta(months=ahead))
            elif name == "weekend":
                window = week._replace(first=week.last - DAY) if which else Window(weekdays=weekend)
            else:
                weekdays = {"workdays": (0, 1, 2, 3, 4), "midweek": (1, 2, 3)}.get(name)
                window = Window(weekdays=weekdays) if weekdays else week
            yield Term(span, "day", (window,), name if which or name != "week" else "any_week")


def _month(first: dt.date) -> Window:
    return Window(first, first + relativedelta(day=31))


def _months(said: Said) -> Iterator[Term]:
    today = said.context.now.date()
    for match, span in said.find("month"):
        month = said.language.months[match["month"]]
        first = dt.date(today.year + (month < today.month), month, 1)
        if not (len(span) == 1 and said.is_a("filler", span.start) and len(said.message.all) > 2):  # "may I"
            yield Term(span, "day", (_month(first),), "month", weak=len(span) == 1)


def _parts_of_day(said: Said) -> Iterator[Term]:
    for name in said.names("part"):
        for _, span in said.find(f"part.{name}"):
            start, end = _PARTS_OF_DAY[name]
            yield Term(span, "hour", (Window(start=start, end=end),), name)


def _labels(said: Said, labels: Mapping[str, str], introduced: bool) -> Iterator[Term]:
    """Those that follow "with" or a title or are given whole, or else any word that tells labels apart."""
    message, titles = said.message, said.covered_by("titles")
    own = {label: set(re.findall(r"\w+", fold(f"{label} {shown}"))) for label, shown in labels.items()}
    at = 0
    while own and at < len(message.all):
        start, fitting = at, list(own)
        while at in titles:
            at += 1
        named = at
        while at < len(message.all) and (
            fewer := [e for e in fitting if _is_among(message.keys[at], own[e])]
        ):
            at, fitting = at + 1, fewer
        lead = said.before(start, "with") if at > start else range(0)
        plain = named > start or bool(lead) or at - named > 1
        telling = any(message.kind(i) == "word" and not message.is_glue(i) for i in range(named, at))
        if (telling or (at > named > start)) and plain == introduced:
            yield Term(range(lead.start, at), "label", (Window(labels=tuple(fitting)),), weak=not plain)
        elif at == named > start and lead and introduced and message.kind(at) == "word":
            yield Term(range(lead.start, at + 1), "label", (Window(labels=NOBODY),))
        at = max(at, start + 1)


def _is_among(key: str, words: set[str]) -> bool:
    slips = (len(word) > 4 and word[0] == key[0] and OSA.distance(key, word) == 1 for word in words)
    return key in words or key.removesuffix("'s") in words or any(slips)


def _narrowed(said: Said, term: Term, taken: set[int]) -> Term:
    """As in "early next week", "late morning" and "the week of the 11th"."""
    if term.aspect not in ("day", "hour"):
        return term
    window = term.windows[0]
    if window.is_one_day and term.aspect == "day" and (lead := said.before(term.span.start, "week_of")):
        monday = window.first - window.first.weekday() * DAY
        return replace(
            term,
            span=range(lead.start, term.span.stop),
            windows=(Window(monday, monday + 6 * DAY),),
            weak=False,
        )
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


def _bounded(said: Said, term: Term, taken: set[int]) -> Term:
    """As in "after 3", "by Friday" and "the 12th or later"."""
    if term.aspect not in ("day", "hour"):
        return term
    start, stop = term.span.start, term.span.stop
    sides = {phrase: said.before(start, phrase) for phrase in _BOUNDS}
    tails = {"from": said.after(stop, "onwards"), "until": said.after(stop, "at_latest")}
    found = [(way, span) for way, span in (*sides.items(), *tails.items()) if span and taken.isdisjoint(span)]
    if not found:
        return term
    way, window = found[0][0], term.windows[0]
    span = range(min(start, *(s.start for _, s in found)), max(stop, *(s.stop for _, s in found)))
    denial = said.before(span.start, "not")
    if len(denial) == 1 and denial.stop == span.start and not said.before(span.start - 1, "not"):
        way, span = _BOUNDS[way], range(denial.start, span.stop)  # "no later than 10 on Monday" wants Monday
    if term.aspect == "hour":
        if len(term.windows) > 1:
            minute = _by_day([each.start for each in term.windows])
            window = Window(start=minute, end=minute)
        elif not (window.is_exact or term.name):  # "from 2 to 4" has both its ends
            return replace(term, span=span)
        limits = {
            "after": window.end + 1,
            "from": window.start,
            "before": window.start - 1,
            "until": window.end,
        }
        days = window.only("day")
        window = (
            days._replace(start=limits[way]) if way in ("after", "from") else days._replace(end=limits[way])
        )
    else:
        if term.name == "weekday":
            today = said.context.now.date()
            day = today + ((window.weekdays[0] - today.weekday()) % 7 or 7) * DAY
            window = Window(day, day)
        elif not (window.is_one_day or term.name) or window.first == dt.date.min:
            return replace(term, span=span) if way == "from" else term
        edges = {
            "after": window.last + DAY,
            "from": window.first,
            "before": window.first - DAY,
            "until": window.last,
        }
        window = Window(first=edges[way]) if way in ("after", "from") else Window(last=edges[way])
    return Term(span, term.aspect, (window,), way, zone=term.zone)
