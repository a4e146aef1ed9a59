"""Holding all that `submit` writes in one transaction, however often it commits.

This is SQLAlchemy's "joining a session into an external transaction". A session's commit then ends only
its own part, and its rollback goes back to the commit before, as the app expects.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any
from weakref import WeakSet

import sqlalchemy as sa
from flask_sqlalchemy import SQLAlchemy
from sqlalchemy.orm import Session, SessionTransaction


@dataclass
class _Held:
    engine: sa.Engine
    connection: sa.Connection | None = None  # opened on first use, so that a slow `submit` holds none
    first: SessionTransaction | None = None  # the part that began the real transaction
    committed: bool = False  # whether the app believes that something is saved


_held: ContextVar[_Held | None] = ContextVar("flask_intake_transaction", default=None)
# Not `sa.event.contains`: it goes by `id()`, and takes a new session factory for a dead one at that address.
_listened_to: WeakSet[SQLAlchemy] = WeakSet()


@contextmanager
def one_transaction(db: SQLAlchemy) -> Iterator[None]:
    """What the block writes through `db.session` is committed when it ends, or not at all."""
    token = _held.set(held := _Held(db.engine))
    try:
        yield
        db.session.commit()
        if held.connection:
            held.connection.commit()
    finally:
        db.session.rollback()
        _held.reset(token)
        if held.connection:
            held.connection.close()


def listen_to(db: SQLAlchemy) -> None:
    """Listen to every session that the app makes, as `submit` may well replace its own."""
    if db not in _listened_to:
        _listened_to.add(db)
        sa.event.listen(db.session, "after_transaction_create", _join)
        sa.event.listen(db.session, "after_commit", _note_commit)
        sa.event.listen(db.session, "after_transaction_end", _discard_uncommitted)


def _join(session: Session, part: SessionTransaction) -> None:
    if not (held := _held.get()) or part.parent:
        return
    if not held.connection:
        held.connection = held.engine.connect()
        if held.engine.name == "sqlite":
            sa.event.listen(held.connection, "savepoint", _begin_for_real)
    if not held.connection.in_transaction():
        if held.committed:
            raise sa.exc.InvalidRequestError("One session rolled back what another had committed.")
        held.first = part
        held.connection.begin()
    # The first part has nothing before it to keep, so it saves the round trips of a savepoint.
    usual = session.join_transaction_mode
    session.join_transaction_mode = "rollback_only" if part is held.first else "create_savepoint"
    try:
        session.connection({"bind": held.connection})
    finally:
        session.join_transaction_mode = usual


def _note_commit(session: Session) -> None:
    if (held := _held.get()) and not session.in_nested_transaction():
        held.committed = True


def _discard_uncommitted(session: Session, part: SessionTransaction) -> None:
    """Closing a session that has joined would otherwise leave what it flushed."""
    if (held := _held.get()) and held.connection and part is held.first and not held.committed:
        held.connection.rollback()


def _begin_for_real(connection: sa.Connection, name: str | None) -> None:
    """sqlite3 sends no BEGIN before a SAVEPOINT, and releasing that savepoint would then commit."""
    driver: Any = connection.connection.driver_connection
    if not driver.in_transaction:
        connection.exec_driver_sql("BEGIN IMMEDIATE")
