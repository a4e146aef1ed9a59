"""Tying the app's own commit to the record that it happened.

While `submit` runs, the first commit on `db.session`, whoever makes it, also marks the thread as done,
on condition that the claim is still ours. So the app's writes and the mark land together or not at all.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa
from sqlalchemy.orm import Session, scoped_session


@dataclass
class Attempt:
    mark_done: Callable[[], None]  # raises Conflict if the claim has been taken over
    committed: bool = False


_current: ContextVar[Attempt | None] = ContextVar("flask_intake_attempt", default=None)


@contextmanager
def watching(attempt: Attempt) -> Iterator[None]:
    token = _current.set(attempt)
    try:
        yield
    finally:
        _current.reset(token)


def listen_to(sessions: scoped_session[Any]) -> None:
    """Listen to every session that the app makes, as `submit` may well replace its own."""
    listeners: dict[str, Callable[..., None]] = {
        "after_begin": _after_begin,
        "before_commit": _before_commit,
        "after_commit": _after_commit,
    }
    for name, listener in listeners.items():
        if not sa.event.contains(sessions, name, listener):
            sa.event.listen(sessions, name, listener)


def _pending(session: Session) -> Attempt | None:
    """The running attempt, if this is the commit that would be its submission. A savepoint's is not."""
    attempt = _current.get()
    return attempt if attempt and not attempt.committed and not session.in_nested_transaction() else None


def _before_commit(session: Session) -> None:
    if attempt := _pending(session):
        attempt.mark_done()


def _after_commit(session: Session) -> None:
    if attempt := _pending(session):
        attempt.committed = True


def _after_begin(session: Session, transaction: Any, connection: sa.Connection) -> None:
    if _current.get() and connection.dialect.name == "sqlite":
        sa.event.listen(connection, "savepoint", _begin_for_real)


def _begin_for_real(connection: sa.Connection, name: str | None) -> None:
    """sqlite3 sends no BEGIN before a SAVEPOINT, and releasing that savepoint would then commit."""
    driver: Any = connection.connection.driver_connection
    if not driver.in_transaction:
        connection.exec_driver_sql("BEGIN IMMEDIATE")
