"""How one intake is doing: a page of charts, and a page of the messages that got nowhere."""

from __future__ import annotations

import datetime as dt
from collections import defaultdict
from dataclasses import replace

from dateutil.relativedelta import relativedelta
from flask import Blueprint, Response, request

from ..intake import Spec
from ..storage.staff.inbox import Inbox, days
from ..storage.staff.misses import Miss, latest
from ..storage.staff.reports import AT_SUMMARY, ELSEWHERE, Period, report
from ..text import fold
from ..web.refusals import Refusal
from ..web.service import current_service
from . import filters
from .access import permitted
from .display import STAGES, label, page
from .inbox import download

MOST_LISTED = 1000  # the newest threads, whose misses are on the page
_RANGES = {"7d": (7, "days"), "30d": (30, "days"), "13w": (13, "weeks"), "12m": (12, "months")}


def register(console: Blueprint) -> None:
    console.add_url_rule("/reports", view_func=reports)
    console.add_url_rule("/reports/misses", view_func=misses)
    console.add_url_rule("/reports/turns.jsonl", view_func=export_turns)


def _starts(count: int, unit: str) -> list[dt.date]:
    today = dt.datetime.now(filters.zone()).date()
    current, step = {
        "days": (today, relativedelta(days=1)),
        "weeks": (today - dt.timedelta(today.weekday()), relativedelta(weeks=1)),
        "months": (today.replace(day=1), relativedelta(months=1)),
    }[unit]
    return [current + step * offset for offset in range(1 - count, 2)]


def _axis_top(highest: int) -> int:
    """A round number at or above the highest bar, whose half is whole too."""
    scale: int = 10 ** (len(str(highest)) - 1)
    tops = (scale * tenths // 10 for tenths in (10, 12, 16, 20, 30, 40, 60, 80, 100))
    return next(top for top in tops if top >= max(highest, 2) and top % 2 == 0)


def _asked_for() -> tuple[Spec, str]:
    """The intake and the range that the address names."""
    intakes, span = filters.intakes(), request.args.get("range", "30d")
    if not (spec := intakes.get(request.args.get("intake") or next(iter(intakes), ""))):
        raise Refusal(404, "unknown_intake", "There is no such intake to report on.")
    if span not in _RANGES:
        raise filters.bad_filter(f"The range must be one of: {', '.join(_RANGES)}.")
    return spec, span


def reports() -> str:
    spec, span = _asked_for()
    count, unit = _RANGES[span]
    found = report(current_service().store, replace(permitted(), intake=spec.id), _starts(count, unit))

    def name(period: Period) -> str:
        return f"{period.first:%b %Y}" if unit == "months" else f"{period.first.day} {period.first:%b}"

    # In the order of the form, so that it reads as a funnel. Slots that have since gone follow.
    asked = [
        name for name, slot in spec.fields.items() if slot.required or slot.ask or found.stopped_at[name]
    ]
    stops = dict.fromkeys([*asked, *sorted(found.stopped_at.keys() - {AT_SUMMARY, ELSEWHERE}), AT_SUMMARY])
    stops |= dict.fromkeys(found.stopped_at)
    return page(
        "reports",
        spec=spec,
        intakes=filters.intakes(),
        ranges=_RANGES,
        span=span,
        unit=unit[:-1],
        report=found,
        names=list(map(name, found.periods)),
        axis_top=_axis_top,
        stages=[(name, found.stages[stage]) for stage, name in STAGES.items() if found.stages[stage]],
        unrouted=found.unrouted,
        stopped=[(label(spec, name), found.stopped_at[name]) for name in stops],
        asked_again=[(label(spec, name), count) for name, count in found.asked_again.most_common(10)],
    )


def _threads(spec: Spec, since: dt.date) -> Inbox:
    selection = replace(permitted(), intake=spec.id, **days(since, None, filters.zone().key))
    return Inbox(current_service().store, selection)


def misses() -> str:
    spec, span = _asked_for()
    inbox = _threads(spec, since := _starts(*_RANGES[span])[0])
    found, has_older = latest(inbox, MOST_LISTED)
    alike: dict[tuple[str | None, str, str], list[Miss]] = defaultdict(list)
    for miss in found:
        alike[miss.asked, miss.kind, fold(miss.text).rstrip(" .!?")].append(miss)

    # In the order of the form, and under each question the commonest first.
    groups: dict[str | None, dict[str, list[list[Miss]]]] = {name: {} for name in spec.fields}
    for (asked, kind, _), same in sorted(alike.items(), key=lambda item: -len(item[1])):
        groups.setdefault(asked, {}).setdefault(kind, []).append(same)
    elsewhere = "At the summary, or between questions"
    return page(
        "misses",
        spec=spec,
        span=span,
        since=since,
        groups=[(label(spec, name) if name else elsewhere, kinds) for name, kinds in groups.items() if kinds],
        cut=MOST_LISTED if has_older else None,
        transcripts=inbox.store.settings.store_transcripts,
    )


def export_turns() -> Response:
    spec, span = _asked_for()
    return download(_threads(spec, _starts(*_RANGES[span])[0]), "turns", f"{spec.id}-turns", "jsonl")
