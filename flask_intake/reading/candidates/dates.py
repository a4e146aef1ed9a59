"""Dates as people write them. The ways to write one are the language's `forms.date`."""

from __future__ import annotations

import datetime as dt
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from dateutil.relativedelta import relativedelta, weekday

from ...context import Context
from ..language import Language, has_conventions
from ..message import Message
from .candidate import Candidate
from .days import Day
from .lengths import length_of

Parts = Mapping[str, str]
_ANY_DATE = r"\d\S*|{any_month}|{any_weekday}|{days_from_today}|{holidays}|{periods}|{right_now}"


def find_dates(message: Message, context: Context, covered: set[int]) -> Iterator[Candidate]:
    language, covered = message.language, set(covered)
    if not language.expression(_ANY_DATE).search(message.line):
        return
    for name in ("date", "loose_date"):
        for form in language.forms(name):
            for match, span in message.find(form):
                if covered.isdisjoint(span):
                    for found in _read(message, context, match, span):
                        found = _with_offsets(message, found)
                        covered.update(found.span)
                        yield found._replace(loose=name == "loose_date" and found.form != "offset")


def _read(message: Message, context: Context, match: re.Match[str], span: range) -> Iterator[Candidate]:
    parts = {name: words for name, words in match.groupdict().items() if words}
    form = "+".join(parts) + ("th" if parts.get("day", "").endswith("th") else "")
    if words := parts.get("length") or parts.get("lasting"):
        length = length_of(words, message.language)
        if length is not None and not (length.hours or length.minutes):
            today = Day.of(context.now.date())
            yield Candidate("date", span, (today.shifted(-length if "ago" in parts else length),), form)
    elif days := _days(message.language, context, parts):
        if "last" in parts:  # "June 20 to 22"
            cut = message.span_of(match, "last").start
            until = message.before(cut, "range_to") or message.before(cut, "alternative")
            yield Candidate("date", range(span.start, until.start), tuple(days), form)
            first, last = days[0], _number(parts["last"])
            end = Day(first.year, first.month, last) if last > (first.day or 0) else Day(day=last)
            yield Candidate("date", range(cut, span.stop), (end,), form)
        else:
            yield Candidate("date", span, tuple(days), form)


def _with_offsets(message: Message, found: Candidate) -> Candidate:
    """As in "two weeks from April 6", "the Friday before Easter" and "Friday week"."""
    language, (start, stop) = message.language, (found.span.start, found.span.stop)
    shifts: list[relativedelta] = []
    if found.form in ("weekday", "from_today") and (weeks := message.match("week_after_day", stop)):
        if words := weeks.groupdict().get("length"):
            length = length_of(words, language)
        else:
            length = relativedelta(days=language.look_up("periods", weeks[0])[1])
        if length:
            shifts, stop = [length], message.span_of(weeks).stop
    phrases = ["date_offset"]
    if found.form.endswith(("weekday", "from_today")):
        phrases.append("week_ahead")
    while match := next(filter(None, (message.match_before(start, each) for each in phrases)), None):
        # "For 3 days from Friday" starts on Friday.
        if message.before(start, "stay_from") or not (shift := _offset(language, match.groupdict())):
            break
        shifts, start = [*shifts, shift], message.span_of(match).start
    days = tuple(day.shifted(*shifts) for day in found.values)
    return Candidate("date", range(start, stop), days, "offset") if shifts else found


def _offset(language: Language, parts: Parts) -> relativedelta | None:
    sign = -1 if parts.get("back") else 1
    if name := parts.get("weekday"):
        nth = weekday(language.weekdays[name], sign * _number(parts.get("nth") or "1"))
        return relativedelta(days=sign, weekday=nth)
    length = length_of(parts["length"], language) if parts.get("length") else relativedelta(days=1)
    return length * sign if length and not (length.hours or length.minutes) else None


def _number(words: str) -> int:
    return int(re.sub(r"\D", "", words))


def _days(language: Language, context: Context, parts: Parts) -> list[Day]:
    today = context.now.date()
    if "from_today" in parts:
        return [Day.of(today + dt.timedelta(language.look_up("days_from_today", parts["from_today"]) or 0))]
    day = Day(weekday=language.weekdays.get(parts.get("weekday", "")), **_year(parts, language, today))
    if "holiday" in parts:
        return _holiday(language, context, parts, day)
    if "which" in parts and day.weekday is not None:
        weeks = language.look_up("weeks", parts["which"])
        return [Day.of(_in_week(today, day.weekday, weeks, "week" in parts))]
    if "coming" in parts and day.weekday is not None:  # people differ on which week "vendredi prochain" is in
        return [Day.of(date) for date in {*day.dates(today, False), _in_week(today, day.weekday, 1, True)}]
    if "first" in parts:
        return [replace(day, month=m, day=d) for m, d in _month_and_day(context, parts)]
    if "month" in parts:
        day = replace(day, month=language.months.get(parts["month"]) or _number(parts["month"]))
    elif "which_month" in parts:
        moved = today + relativedelta(months=language.look_up("weeks", parts["which_month"]))
        day = replace(day, year=moved.year, month=moved.month)
    if nth := parts.get("nth_weekday") or parts.get("month_end"):
        return [replace(day, nth=language.look_up("positions", nth) or _number(nth))]
    return [replace(day, day=_number(parts["day"]) if "day" in parts else None)]


def _holiday(language: Language, context: Context, parts: Parts, year: Day) -> list[Day]:
    """One rule, or each country's if the visitor's country doesn't tell which."""
    rules = language.look_up("holidays", parts["holiday"])
    country = context.locale and context.locale.territory
    days = []
    for rule in [rule for rule in rules if country in rule.get("countries", ())] or rules:
        given = {name: rule[name] for name in ("month", "day", "weekday", "nth", "easter") if name in rule}
        day = replace(replace(year, month=1, day=1, weekday=None), **given)
        days.append(day.shifted(relativedelta(days=rule.get("days_later", 0))))
    if language.look_up("weeks", parts.get("which", "")) == -1:  # "last Christmas"
        return [Day.of(date) for day in days for date in day.dates(context.now.date(), past=True)]
    return days


def _year(parts: Parts, language: Language, today: dt.date) -> dict[str, Any]:
    if "which_year" in parts:
        return {"year": today.year + language.look_up("weeks", parts["which_year"])}
    digits = (parts.get("year") or parts.get("short_year") or "").replace(" ", "")
    if len(digits) == 2:
        return {"short_year": int(digits)}
    return {"year": int(digits) if digits else None}


def _in_week(today: dt.date, weekday: int, weeks: int, week_named: bool) -> dt.date:
    """Weeks begin on Monday. "This Friday" is the one to come, and "last Friday" the one just gone."""
    if weeks == -1 and not week_named:
        return today - dt.timedelta((today.weekday() - weekday) % 7 or 7)
    if weeks == 0 and not week_named:
        return today + dt.timedelta((weekday - today.weekday()) % 7)
    return today + dt.timedelta(weekday - today.weekday() + 7 * weeks)


def _month_and_day(context: Context, parts: Parts) -> list[tuple[int, int]]:
    """03/04 by the visitor's locale, or both ways if that does not tell."""
    first, second = int(parts["first"]), int(parts["second"])
    orders = [order for order in dict.fromkeys([(first, second), (second, first)]) if 1 <= order[0] <= 12]
    if len(orders) == 2 and context.locale and has_conventions(context.locale):
        pattern = context.locale.date_formats["short"].pattern
        day_first = pattern.find("d") < pattern.find("M")
        return [(second, first) if day_first else (first, second)]
    return orders or [(first, second)]
