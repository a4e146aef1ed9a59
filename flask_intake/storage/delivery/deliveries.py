"""The `after_submit` calls, webhooks and emails that threads owe, or have made."""

from __future__ import annotations

import time
from collections.abc import Collection
from typing import Any

import sqlalchemy as sa

from ..tables import Repository

# The hook, and the start of its targets, which sort in the order that the replies were written.
STAFF_REPLIED = "staff_replied"


class GivenUp(Exception):
    """A delivery that will not be tried again. Staff are shown the message."""


class AskedToWait(Exception):
    """A delivery that failed, and whose receiver said when to try again."""

    def __init__(self, error: str, until: float) -> None:
        super().__init__(error)
        self.until = until


class Deliveries(Repository):
    def add(self, thread_id: int, events: dict[str, Any], delay: float = 0) -> None:
        due = {"thread_id": thread_id, "attempts": 0, "due": time.time() + delay}
        self.execute(self._insert, [due | {"target": to, "event": event} for to, event in events.items()])

    def amend(self, thread_id: int, target: str, event: Any) -> None:
        c = self.table.c
        owed = c.thread_id == thread_id, c.target == target, c.due.is_not(None)
        self.execute(self.table.update().where(*owed), {"event": event})

    def _untried(self, thread_id: int, prefix: str) -> sa.ColumnElement[bool]:
        """Those that have never been tried, and whose targets begin like that."""
        c = self.table.c
        begins = c.target.startswith(prefix, autoescape=True)
        return sa.and_(c.thread_id == thread_id, c.attempts == 0, begins)

    def withdraw(self, thread_id: int, prefix: str) -> None:
        self.execute(self.table.delete().where(self._untried(thread_id, prefix)))

    def untried(self, thread_id: int, prefix: str) -> dict[str, Any]:
        """The events of those that `withdraw` would delete, by target."""
        c = self.table.c
        rows = self.execute(sa.select(c.target, c.event).where(self._untried(thread_id, prefix)))
        return {row.target: row.event for row in rows}

    def _select(self) -> sa.Select[Any]:
        """Without the event, which may hold secrets, and which MySQL could not sort."""
        return sa.select(*(column for column in self.table.c if column.name != "event"))

    def of(self, thread_ids: Collection[int]) -> list[sa.Row[Any]]:
        c = self.table.c
        return list(self.execute(self._select().where(c.thread_id.in_(thread_ids)).order_by(c.target)))

    def owed(self, intakes: Collection[str], limit: int | None = None) -> list[sa.Row[Any]]:
        """Those that are due come first, and of them the least tried, so that a backlog delays no news."""
        c, threads = self.table.c, self.tables.threads
        query = self._select().join(threads).where(c.due.is_not(None), threads.c.intake_id.in_(intakes))
        earlier = self.table.alias().c  # staff's replies go in order, so each waits for the one before it
        ahead = earlier.thread_id == c.thread_id, earlier.due.is_not(None), earlier.target < c.target
        replies = earlier.target.startswith(STAFF_REPLIED), c.target.startswith(STAFF_REPLIED)
        query = query.where(~sa.exists().where(*ahead, *replies))
        urgency = sa.case((c.due <= time.time(), c.attempts), else_=c.due)
        return list(self.execute(query.order_by(urgency, c.due).limit(limit)))

    def _this(self, row: sa.Row[Any]) -> sa.ColumnElement[bool]:
        c = self.table.c
        return sa.and_(c.thread_id == row.thread_id, c.target == row.target, c.due.is_not(None))

    def claim(self, row: sa.Row[Any], until: float) -> bool:
        """False if a rival has got there first."""
        unclaimed = self.table.update().where(self._this(row), self.table.c.attempts == row.attempts)
        return bool(self.execute(unclaimed.values(attempts=row.attempts + 1, due=until)).rowcount)

    def event(self, row: sa.Row[Any]) -> Any:
        return self.execute(sa.select(self.table.c.event).where(self._this(row))).scalar()

    def settle(self, row: sa.Row[Any], error: str | None, retry_at: float | None) -> None:
        """A rival's success stands. The event goes once nothing more is owed, and with it any secret."""
        outcome = {"error": error, "due": retry_at} | ({} if retry_at else {"event": None})
        self.execute(self.table.update().where(self._this(row)), outcome)
