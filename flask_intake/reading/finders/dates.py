"""Dates as people write them. The ways to write one are the language's `forms.date`."""

from __future__ import annotations

import datetime as dt
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from dateutil.relativedelta import relativedelta

from ..language import Language, has_conventions
from ..scene import Mention, Scene
from .days import Day

Parts = Mapping[str, str]
_ANY_DATE = r"\d\S*|{any_month}|{any_weekday}|{from_today}|{named_days}|{periods}"


def find_dates(scene: Scene) -> Iterator[Mention]:
    message, language = scene.message, scene.language
    if not language.expression(_ANY_DATE).search(message.line):
        return
    forms = language.forms("date")
    if scene.asks("date", "datetime"):
        forms += language.forms("date_answer")
    for form in forms:
        for match, span in message.find(form):
            if scene.is_free(span) and not (message.is_in("streets", span.stop) and scene.of_kind("string")):
                yield from _mentions(scene, match, span)


def _mentions(scene: Scene, match: re.Match[str], span: range) -> Iterator[Mention]:
    parts = {name: words for name, words in match.groupdict().items() if words}
    if parts.keys() == {"day"} and not _is_day_of_month(scene, span):
        return
    if "period" in parts:
        yield Mention(*_from_now(scene, parts, span))
        return
    days = _days(scene, parts)
    if "last" in parts:  # "June 20 to 22"
        cut = scene.message.span_of(match, "last").start
        first = Mention("date", range(span.start, cut), days)
        last = replace(days[0], day=_number(parts["last"]))
        yield from (first, Mention("date", range(cut, span.stop), [last], opened_by=first))
    else:
        yield Mention("date", span, days, soft=len(span) == 1 and parts.keys() <= {"weekday", "from_today"})


def _is_day_of_month(scene: Scene, span: range) -> bool:
    """Whether an ordinal on its own is a date: "on the 2nd" is, and "wait a second" is not."""
    message = scene.message
    if (
        message.before(span.start, "owned")
        or _number(message.keys[span[-1]]) > 31
        or not scene.of_kind("date", "datetime")
    ):
        return False
    if scene.asks("choice", "multichoice") and not message.before(span.start, "before_day"):
        return False
    if message.tokens[span[-1]].spelled and not (
        scene.asks("date", "datetime") and len(span) == len(message.all)
    ):
        return len(span) > 1 and (
            scene.asks("date", "datetime") or bool(message.before(span.start, "before_day"))
        )
    return True


def _number(words: str) -> int:
    return int(re.sub(r"\D", "", words))


def _from_now(scene: Scene, parts: Parts, span: range) -> tuple[str, range, list[Any]]:
    """As in "in two hours", "3 days ago" and "a week from Friday"."""
    language, now = scene.language, scene.context.now
    unit, size = language.look_up("periods", parts["period"])
    count = int(parts["count"]) if parts["count"].isdigit() else language.look_up("amounts", parts["count"])
    length = int((count + 0.5 * ("and_half" in parts)) * size) * (-1 if "ago" in parts else 1)
    if unit in ("minutes", "hours"):
        moment = (now.astimezone(dt.UTC) + dt.timedelta(**{unit: length})).astimezone(now.tzinfo)
        return "moment", span, [moment.replace(second=0, microsecond=0)]
    start = now.date() + dt.timedelta(language.look_up("days_from_today", parts.get("from_today", "")) or 0)
    if "weekday" in parts:
        start += relativedelta(weekday=language.weekdays[parts["weekday"]])
    try:
        return (
            "date",
            span,
            [
                Day.of(
                    start + (relativedelta(months=length) if unit == "months" else relativedelta(days=length))
                )
            ],
        )
    except ValueError:  # beyond the calendar
        return "date", span, [Day(year=0, month=1, day=1)]


def _days(scene: Scene, parts: Parts) -> list[Day]:
    language, today = scene.language, scene.context.now.date()
    if "from_today" in parts:
        return [Day.of(today + dt.timedelta(language.look_up("days_from_today", parts["from_today"]) or 0))]
    if "named_day" in parts:
        month, day = language.look_up("named_days", parts["named_day"])
        return [Day(month=month, day=day)]
    weekday = language.weekdays.get(parts.get("weekday", ""))
    if "which" in parts and weekday is not None:
        return [Day.of(_in_week(today, weekday, language.look_up("weeks", parts["which"]), "week" in parts))]

    day = Day(weekday=weekday, **_year(parts, language, today))
    if "first" in parts:
        return [replace(day, month=m, day=d) for m, d in _month_and_day(scene, parts)]
    if "month" in parts:
        day = replace(day, month=language.months.get(parts["month"]) or _number(parts["month"]))
    elif "which_month" in parts:
        moved = today + relativedelta(months=language.look_up("weeks", parts["which_month"]))
        day = replace(day, year=moved.year, month=moved.month)
    if "nth_weekday" in parts:
        return [
            replace(
                day, nth=language.look_up("positions", parts["nth_weekday"]) or int(parts["nth_weekday"][0])
            )
        ]
    if "month_end" in parts:
        return [replace(day, nth=-1)]
    return [replace(day, day=_number(parts["day"]) if "day" in parts else None)]


def _year(parts: Parts, language: Language, today: dt.date) -> dict[str, Any]:
    if "which_year" in parts:
        return {"year": today.year + language.look_up("weeks", parts["which_year"])}
    digits = (parts.get("year") or parts.get("short_year") or "").replace(" ", "")
    if len(digits) == 2:
        return {"short_year": int(digits)}
    return {"year": int(digits) if digits else None}


def _in_week(today: dt.date, weekday: int, weeks: int, week_named: bool) -> dt.date:
    """Weeks begin on Monday. "This Friday" is the one to come, and "last Friday" the one just gone."""
    if weeks < 0 and not week_named:
        return today - dt.timedelta((today.weekday() - weekday) % 7 or 7)
    if weeks == 0 and not week_named:
        return today + dt.timedelta((weekday - today.weekday()) % 7)
    return today + dt.timedelta(weekday - today.weekday() + 7 * weeks)


def _month_and_day(scene: Scene, parts: Parts) -> list[tuple[int, int]]:
    """03/04 by the visitor's locale, or both ways if that does not tell."""
    first, second = int(parts["first"]), int(parts["second"])
    orders = [order for order in dict.fromkeys([(first, second), (second, first)]) if 1 <= order[0] <= 12]
    locale = scene.context.locale
    if len(orders) == 2 and locale and has_conventions(locale):
        pattern = locale.date_formats["short"].pattern
        return [orders[pattern.find("d") < pattern.find("M")]]
    return orders or [(first, second)]
