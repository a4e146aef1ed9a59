"""Terms for days: the reader's dates, and weeks, weekends and months."""

from __future__ import annotations

import datetime as dt
import re
from collections.abc import Iterator, Sequence

from dateutil.relativedelta import relativedelta

from ...slots.openings import DAY
from ..candidates import Candidate
from ..candidates.days import Day
from .windows import WEEK, Term, Window
from .words import Said


def find_dates(said: Said, candidates: Sequence[Candidate]) -> Iterator[Term]:
    today, message = said.context.now.date(), said.message
    dates = [each for each in candidates if each.kind == "date" and each.form != "lasting"]
    for each, following in zip(dates, [*dates[1:], None], strict=False):
        if message.has("past", message.lead_up(each.span.start)[-3:]):  # "it has hurt since Monday"
            continue
        days = sorted({date for day in each.values for date in day.dates(today, past=False)})
        if days and days[-1] < today and (day := each.values[0]).day and not day.month:
            days = _either_way(day, today)
        ends_a_range = following and following.side == "end" and following.group is None
        if days and following and each.side == "start" and ends_a_range:
            yield from _range(each, following, days[0])
        elif each.values[0].is_weekday:
            every = said.before(each.span.start, "every")
            span, name = range(every.start, each.span.stop), "" if every else "weekday"
            yield Term(span, "day", (Window(weekdays=(each.values[0].weekday,)),), name, weak=each.loose)
        elif days and days[-1] > today - WEEK:  # an earlier one is about something else
            if each.form == "which+weekday" and days[0] - WEEK > today:  # people differ on "next Friday"
                days.insert(0, days[0] - WEEK)
            windows = tuple(Window(day, day) for day in days)
            yield Term(each.span, "day", windows, weak=each.loose, vague=is_a_number(said, each))
        elif not days and not each.loose:  # February 30
            yield Term(each.span, "order", name="no_such_day")


def _either_way(day: Day, today: dt.date) -> list[dt.date]:
    """If "Friday the 11th" fits only last month, it is the next 11th, or the Friday near it."""
    dates = Day(day=day.day).dates(today, past=False)
    weekday = day.weekday or 0
    nearest = (date - 3 * DAY + relativedelta(weekday=weekday) for date in dates)  # three days either way
    return sorted({*dates, *nearest})


def _range(start: Candidate, end: Candidate, first_day: dt.date) -> Iterator[Term]:
    span, first, last = range(start.span.start, end.span.stop), start.values[0], end.values[0]
    if first.is_weekday and last.is_weekday:  # "Monday to Wednesday", of any week
        weekdays = tuple((first.weekday + n) % 7 for n in range((last.weekday - first.weekday) % 7 + 1))
        yield Term(span, "day", (Window(weekdays=weekdays),))
    elif ends := last.dates(first_day, past=False):
        yield Term(span, "day", (Window(first_day, ends[-1]),))


def is_a_number(said: Said, candidate: Candidate) -> bool:
    """Whether it is only "10" or "9.30", which is sooner a time than a date."""
    return bool(re.fullmatch(r"[\d.]+", said.message.words(candidate.span)))


def find_spans(said: Said) -> Iterator[Term]:
    today = said.context.now.date()
    for match, span in said.find("plural"):
        yield Term(span, "day", (Window(weekdays=(said.language.weekdays[match["weekday"]],)),))
    for name in said.names("span"):
        for match, span in said.find(f"span.{name}"):
            which = match.groupdict().get("which") or match.groupdict().get("which_after")
            ahead = 2 if name == "week_after_next" else said.language.look_up("weeks", which or "") or 0
            week = Window.week_of(today + ahead * WEEK)
            if name == "month":
                window = _month(today.replace(day=1) + relativedelta(months=ahead))
            elif name == "weekend":
                window = week._replace(first=week.last - DAY) if which else Window(weekdays=(5, 6))
            else:
                weekdays = {"workdays": (0, 1, 2, 3, 4), "midweek": (1, 2, 3)}.get(name)
                window = Window(weekdays=weekdays) if weekdays else week
            yield Term(span, "day", (window,), name if which or name != "week" else "any_week")


def find_months(said: Said) -> Iterator[Term]:
    today = said.context.now.date()
    for match, span in said.find("month"):
        month = said.language.months[match["month"]]
        first = dt.date(today.year + (month < today.month), month, 1)
        if not (len(span) == 1 and said.is_a("filler", span.start) and len(said.message.all) > 2):  # "may I"
            yield Term(span, "day", (_month(first),), "month", weak=len(span) == 1)


def _month(first: dt.date) -> Window:
    return Window(first, first + relativedelta(day=31))
