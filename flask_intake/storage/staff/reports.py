"""How an intake is doing: who starts, who finishes, where the rest stop, and what the model costs."""

from __future__ import annotations

import datetime as dt
from collections import Counter
from dataclasses import dataclass, field, replace
from itertools import pairwise

import sqlalchemy as sa

from ...dialogue import Status
from ..store import Store
from .inbox import Inbox, Selection, Stage, days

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
    stages: Counter[str] = field(default_factory=Counter)  # every thread, by how it stands
    stopped_at: Counter[str] = field(default_factory=Counter)  # abandoned threads, by the open question
    outcomes: Counter[str] = field(default_factory=Counter)  # threads that a `Stop` ended, by its outcome
    asked_again: Counter[str] = field(default_factory=Counter)  # threads, by each question that was repeated
    unrouted: int = 0  # threads of the shared chat that have no intake, and so count nowhere else

    def total(self, figure: str) -> int:
        return sum(getattr(period, figure) for period in self.periods)


def report(store: Store, selection: Selection, starts: list[dt.date]) -> Report:
    """`starts` has the first day of each period, then the day after the last one."""
    zone, found = store.settings.timezone, Report()
    inbox = Inbox(store, replace(selection, intake=None))
    c = inbox.table.c
    began = (c.created_at >= sa.bindparam("since")) & (c.created_at < sa.bindparam("before"))
    at_summary = sa.case((c.status == Status.NEEDS_CONFIRMATION.value, AT_SUMMARY), else_=ELSEWHERE)
    question = sa.func.coalesce(c.asked, at_summary).label("question")
    figures = c.turns, c.model_turns, c.tokens
    rows = sa.select(inbox.stage.label("stage"), question, c.intake_id, c.missed, c.outcome, *figures)
    this_or_none = (c.intake_id == selection.intake) | c.intake_id.is_(None)
    each = rows.where(inbox.where, this_or_none, began).subquery().c
    sums = [sa.func.sum(each[name]).label(name) for name in ("turns", "model_turns", "tokens")]
    alike = each.intake_id, each.stage, each.question, each.missed, each.outcome
    tally = sa.select(*alike, sa.func.count().label("threads"), *sums).group_by(*alike)

    # A query for each period, since databases share no way to find a local day.
    for first, following in pairwise(starts):
        period = Period(first, following - dt.timedelta(days=1))
        for row in inbox.execute(tally, days(period.first, period.last, zone)):
            if row.intake_id is None:
                found.unrouted += row.threads
                continue
            period.started += row.threads
            found.stages[row.stage] += row.threads
            period.turns += int(row.turns)
            period.model_turns += int(row.model_turns)
            period.tokens += int(row.tokens)
            found.asked_again.update(dict.fromkeys((row.missed or "").splitlines(), row.threads))
            if row.stage == Stage.SUBMITTED:
                period.submitted += row.threads
            elif row.stage == Stage.ENDED:
                found.outcomes[row.outcome] += row.threads
            elif row.stage == Stage.ABANDONED:
                found.stopped_at[row.question] += row.threads
        found.periods.append(period)
    return found
