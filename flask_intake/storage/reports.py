"""How an intake is doing: who starts, who finishes, where the rest stop, and what the model costs."""

from __future__ import annotations

import datetime as dt
from collections import Counter
from dataclasses import dataclass, field, replace
from itertools import pairwise
from zoneinfo import ZoneInfo

import sqlalchemy as sa

from ..dialogue import Status
from .inbox import Inbox, Selection, Stage, midnight
from .store import Store

AT_SUMMARY = " summary"  # in place of a slot's name, which has no leading space
ELSEWHERE = " elsewhere"


@dataclass
class Period:
    """The threads that began in some days. One counts as submitted in the period in which it began."""

    first: dt.date
    last: dt.date
    started: int = 0
    submitted: int = 0
    turns: int = 0
    model_turns: int = 0
    tokens: int = 0


@dataclass
class Report:
    periods: list[Period] = field(default_factory=list)
    stopped_at: Counter[str] = field(default_factory=Counter)  # abandoned threads, by the open question
    asked_again: Counter[str] = field(default_factory=Counter)  # turns, by the question that was repeated

    def total(self, figure: str) -> int:
        return sum(getattr(period, figure) for period in self.periods)


def report(store: Store, selection: Selection, starts: list[dt.date]) -> Report:
    """`starts` has the first day of each period, then the day after the last one."""
    zone, found = ZoneInfo(store.settings.timezone), Report()
    inbox = Inbox(store, selection)
    c, turns = inbox.table.c, store.tables.turns
    began = (c.created_at >= sa.bindparam("since")) & (c.created_at < sa.bindparam("before"))
    at_summary = sa.case((c.status == Status.NEEDS_CONFIRMATION.value, AT_SUMMARY), else_=ELSEWHERE)
    question = sa.func.coalesce(c.asked, at_summary).label("question")
    rows = sa.select(inbox.stage.label("stage"), question, c.turns, c.model_turns, c.tokens)
    each = rows.where(inbox.where, began).subquery().c
    sums = (sa.func.sum(column) for column in (each.turns, each.model_turns, each.tokens))
    tally = sa.select(each.stage, each.question, sa.func.count(), *sums).group_by(each.stage, each.question)

    # A query for each period, since databases share no way to find a local day.
    for first, following in pairwise(starts):
        period = Period(first, following - dt.timedelta(days=1))
        span = {"since": midnight(first, zone), "before": midnight(following, zone)}
        for stage, asked, count, all_turns, model_turns, tokens in inbox.execute(tally, span):
            period.started += count
            period.turns += int(all_turns)
            period.model_turns += int(model_turns)
            period.tokens += int(tokens)
            if stage == Stage.SUBMITTED:
                period.submitted += count
            elif stage == Stage.ABANDONED:
                found.stopped_at[asked] += count
        found.periods.append(period)

    whole = replace(selection, since=midnight(starts[0], zone), before=midnight(starts[-1], zone))
    misses = (
        sa.select(turns.c.missed, sa.func.count())
        .join_from(turns, inbox.table)
        .where(turns.c.missed.is_not(None), Inbox(store, whole).where)
        .group_by(turns.c.missed)
    )
    for name, count in inbox.execute(misses):
        found.asked_again[name] = count
    return found
