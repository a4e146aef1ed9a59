"""Finding threads for staff. Every query starts from `Inbox.where`, which is what keeps tenants apart."""

from __future__ import annotations

import datetime as dt
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from enum import StrEnum
from itertools import islice
from typing import Any
from zoneinfo import ZoneInfo

import sqlalchemy as sa

from ...dialogue import Status
from ...text import clean
from ..search import search_text, spellings
from ..store import Store
from ..threads import Thread, utcnow

IDLE = dt.timedelta(hours=1)  # after this, an open thread counts as abandoned
BATCH = 500
MAX_ID = 2**31 - 1  # of a thread; past this, PostgreSQL raises an error rather than find nothing
WATCHED = 2000  # the newest threads, in which an open inbox sees a change at once

Condition = sa.ColumnElement[bool]
Position = tuple[dt.datetime, int]  # a thread's `updated_at` and id


class Stage(StrEnum):
    """A thread's status as staff think of it."""

    SUBMITTED = "submitted"
    FAILED = "failed"
    HANDED_OFF = "handed_off"
    ENDED = "ended"  # by the app's `Stop`
    OPEN = "open"
    ABANDONED = "abandoned"
    CANCELLED = "cancelled"
    CLOSED = "closed"  # by staff, after a failure or a handoff


_STAGES = {
    Status.HANDED_OFF.value: Stage.HANDED_OFF.value,
    Status.ENDED.value: Stage.ENDED.value,
    Status.CANCELLED.value: Stage.CANCELLED.value,
    Status.SUBMITTING.value: Stage.OPEN.value,
    "closed": Stage.CLOSED.value,
}


@dataclass(frozen=True)
class Selection:
    """Which threads. A field that is left out narrows nothing."""

    tenant_id: Any = None
    intake: str | None = None
    stage: Stage | None = None  # `failed` also takes in a submitted thread with something else amiss
    query: str = ""
    since: dt.datetime | None = None  # when it began, in UTC
    before: dt.datetime | None = None
    hidden: Collection[str] = ()  # ids of intakes to leave out


def days(first: dt.date | None, last: dt.date | None, zone: str) -> dict[str, Any]:
    """The `since` and `before` that take in those days of a time zone."""

    def midnight(day: dt.date, days_on: int) -> dt.datetime:
        year = min(max(day.year, 2), 9998)  # 9999-12-31 is a way to say "no end", and has no next day
        start = dt.datetime(year, day.month, day.day, tzinfo=ZoneInfo(zone)) + dt.timedelta(days_on)
        return start.astimezone(dt.UTC).replace(tzinfo=None)

    return {"since": first and midnight(first, 0), "before": last and midnight(last, 1)}


class Inbox:
    """The selected threads. Each one's `row` also has its `stage`. Erased threads are never among them."""

    def __init__(self, store: Store, selection: Selection) -> None:
        self.store, self.selection, self.execute = store, selection, store.threads.execute
        self.table = threads = store.tables.threads
        self._is_mysql = store.db.engine.name in ("mysql", "mariadb")
        deliveries = store.tables.deliveries
        failed = threads.c.failure.is_not(None) | store.threads.cut_short()
        self.stage = sa.case(
            (threads.c.status == Status.EXECUTED.value, Stage.SUBMITTED.value),
            (failed, Stage.FAILED.value),
            *((threads.c.status == status, stage) for status, stage in _STAGES.items()),
            (threads.c.updated_at < utcnow() - IDLE, Stage.ABANDONED.value),
            else_=Stage.OPEN.value,
        )
        owed = sa.select(deliveries.c.thread_id).where(deliveries.c.due.is_not(None))
        self._failed = failed | threads.c.id.in_(owed.where(deliveries.c.error.is_not(None)))
        self._select = sa.select(threads, self.stage.label("stage"))
        self._query, self._spellings = clean(selection.query), spellings(selection.query)
        self.where = sa.and_(*self._conditions())

    def exactly(self, column: sa.ColumnElement[Any], value: Any) -> Condition:
        """MariaDB's `=` alone takes "acme " for "acme". The length would mislead PostgreSQL's planner."""
        if not self._is_mysql:
            return column == str(value)
        return (column == str(value)) & (sa.func.char_length(column) == len(str(value)))

    def _conditions(self) -> Iterator[Condition]:
        c, wanted = self.table.c, self.selection
        yield c.name.is_not(None)
        if wanted.tenant_id is not None:
            yield self.exactly(c.tenant_id, wanted.tenant_id)
        if wanted.intake:
            yield c.intake_id == wanted.intake
        if wanted.hidden:
            yield c.intake_id.is_(None) | c.intake_id.not_in(list(wanted.hidden))
        if wanted.since:
            yield c.created_at >= wanted.since
        if wanted.before:
            yield c.created_at < wanted.before
        if self._query:
            by_words = (
                sa.and_(sa.true(), *(c.search.contains(word, autoescape=True) for word in words))
                for words in self._spellings
            )
            yield sa.or_(*by_words, c.name == self._query, c.actor_id == self._query)
        if wanted.stage:
            yield self._failed if wanted.stage == Stage.FAILED else self.stage == wanted.stage.value

    def _fetch(self, ids: list[int], *conditions: Condition) -> list[Thread]:
        """In that order. Only ids are ever sorted: MySQL can't sort rows with much JSON."""
        rows = self.execute(self._select.where(self.table.c.id.in_(ids), self.where, *conditions)).mappings()
        found = {row["id"]: Thread.read(row) for row in rows}
        return [found[id] for id in ids if id in found]

    def _visibly_matches(self, thread: Thread) -> bool:
        """The `search` column may hold the value of a slot that has been made sensitive since."""
        if self._query in ("", thread.row["name"], thread.row["actor_id"]):
            return True
        text = search_text(thread.state, self.store.spec(thread.state))
        return any(all(word in text for word in words) for words in self._spellings)

    def get(self, id: int) -> Thread | None:
        return next(iter(self._fetch([id])), None)

    def latest(self, count: int, after: Position | None = None) -> list[Thread]:
        """The most recently active threads, going on from an earlier page's last."""
        return list(islice(filter(self._visibly_matches, self._by_activity(count, after)), count))

    def _by_activity(self, size: int, after: Position | None) -> Iterator[Thread]:
        c = self.table.c
        while True:
            scan = sa.select(c.id, c.updated_at).where(self.where)
            if after:
                scan = scan.where(c.updated_at <= after[0], (c.updated_at < after[0]) | (c.id < after[1]))
            if self._is_mysql:
                # InnoDB keeps a page only if it is read again before it is evicted. Scans that all run
                # forwards each evict what the next one needs first, so this one runs backwards.
                scan = scan.order_by(c.id.desc()).limit(MAX_ID)  # with no limit, the order is ignored
            each = scan.subquery().c
            query = sa.select(*each).order_by(each.updated_at.desc(), each.id.desc()).limit(size)
            found = self.execute(query).all()
            yield from self._fetch([row.id for row in found])
            if len(found) < size:
                return
            after, size = (found[-1].updated_at, found[-1].id), BATCH

    def batches(self, *conditions: Condition) -> Iterator[list[Thread]]:
        """All of them, oldest first. No cursor stays open between batches, so the caller may commit."""
        c, last = self.table.c, 0
        query = sa.select(c.id).where(self.where, *conditions).order_by(c.id).limit(BATCH)
        while ids := list(self.execute(query.where(c.id > last)).scalars()):
            last = ids[-1]
            yield list(filter(self._visibly_matches, self._fetch(ids, *conditions)))

    def count(self, *conditions: Condition) -> int:
        """For a search this is an upper bound, and not for showing to staff."""
        query = sa.select(sa.func.count()).select_from(self.table).where(self.where, *conditions)
        return int(self.execute(query).scalar_one())

    def stamp(self) -> str:
        """Changes whenever one of the newest threads is written, begun or deleted.

        Every open inbox keeps asking for it, so it must not read the whole table.
        """
        c = self.table.c
        newest = (
            sa.select(c.id, c.version).where(self.where).order_by(c.id.desc()).limit(WATCHED).subquery().c
        )
        query = sa.select(sa.func.count(), sa.func.max(newest.id), sa.func.sum(newest.version))
        return "-".join(map(str, self.execute(query).one()))

    def count_by_stage(self) -> Counter[str]:
        """With "all", since a submitted thread may count as failed too."""
        failed = sa.case((self._failed, 1), else_=0).label("failed")
        each = sa.select(self.stage.label("stage"), failed).where(self.where).subquery().c
        counts: Counter[str] = Counter()
        for row in self.execute(sa.select(*each, sa.func.count().label("threads")).group_by(*each)):
            stages = {"all", row.stage, Stage.FAILED if row.failed else row.stage}
            counts.update(dict.fromkeys(stages, row.threads))
        return counts
