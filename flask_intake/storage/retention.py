"""Deleting threads, when asked to.

A finished thread leaves a tombstone: digests and a status, with nothing that the person said. A late retry
finds it final, and so never submits again. An open thread has submitted nothing, and goes altogether.
"""

from __future__ import annotations

import datetime as dt
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from ..context import Context
from ..dialogue import Status
from ..dialogue.state import FINAL
from ..errors import Invalid
from ..intake import spec_of
from ..text import clean, leaves
from .budget import thread_scope
from .inbox import Condition, Inbox, Selection, exactly
from .store import Store
from .submission import released
from .threads import Thread, state_columns, utcnow

Progress = Callable[[int, int], None]  # called with how many threads have been looked at, and of how many


@dataclass
class Removal:
    """How many threads were removed, and how many were kept back for each reason."""

    removed: int = 0
    submitting: int = 0
    undelivered: int = 0  # `after_submit` or a webhook has yet to get through
    changed: int = 0  # someone wrote to it just as it was to go

    @property
    def kept(self) -> int:
        return self.submitting + self.undelivered + self.changed


def purge(
    store: Store,
    older_than: dt.timedelta,
    *,
    tenant_id: Any = None,
    intake: str | None = None,
    **options: Any,
) -> Removal:
    """Remove the threads that have been idle for that long. Takes the options of `remove`, and commits."""
    if older_than < dt.timedelta():
        raise ValueError("older_than is an age, so it can't be negative.")
    inbox = Inbox(store, Selection(tenant_id, intake))
    return _sweep(inbox, inbox.table.c.updated_at < utcnow() - older_than, lambda thread: True, **options)


def erase(
    store: Store, *, actor_id: Any = None, value: str | None = None, tenant_id: Any = None, **options: Any
) -> Removal:
    """Remove one person's threads: those of `actor_id`, or those in which an answer is, or was, `value`.

    Takes the options of `remove`, and commits.
    """
    if (actor_id is None) == (value is None) or not clean(str(value if actor_id is None else actor_id)):
        raise ValueError("Say whose threads to erase, with either an actor id or a value.")
    inbox = Inbox(store, Selection(tenant_id))
    if value is None:
        return _sweep(inbox, exactly(inbox.table.c.actor_id, actor_id), lambda thread: True, **options)
    spellings = _spellings(store, str(value))

    # Not through the `search` column, which lacks sensitive answers and corrected ones.
    def holds_it(thread: Thread) -> bool:
        return any(_key(text) in spellings for text in leaves([thread.state.values, thread.state.undo]))

    return _sweep(inbox, sa.true(), holds_it, **options)


def _key(text: str) -> str:
    """Accents stay: José and Jose may be two people."""
    return " ".join(text.casefold().split())


def _spellings(store: Store, value: str) -> set[str]:
    """The value as given, and as each email or phone slot would have stored it."""
    found, context = {clean(value)}, Context(dt.datetime.now(dt.UTC))
    for slot in (slot for intake in store.registry for slot in spec_of(intake).fields.values()):
        if slot.kind in ("email", "phone"):
            with suppress(Invalid):
                found.add(str(slot.dump(slot.parse(value, context))))
    return set(map(_key, found))


def _sweep(
    inbox: Inbox,
    condition: Condition,
    chosen: Callable[[Thread], bool],
    progress: Progress | None = None,
    **options: Any,
) -> Removal:
    outcome, seen, total = Removal(), 0, inbox.count(condition) if progress else 0
    for batch in inbox.batches(condition):
        remove(inbox, filter(chosen, batch), outcome, **options)
        seen += len(batch)
        if progress:
            progress(seen, max(seen, total))
    return outcome


def remove(
    inbox: Inbox,
    threads: Iterable[Thread],
    outcome: Removal,
    *,
    dry_run: bool = False,
    drop_undelivered: bool = False,
) -> Removal:
    """Remove threads that are still as they were read, and add what happened to `outcome`."""
    threads, free = list(threads), []
    owing = {delivery.thread_id for delivery in inbox.deliveries(threads) if delivery.due is not None}
    for thread in threads:
        if thread.state.status == Status.SUBMITTING or thread.running:
            outcome.submitting += 1
        elif thread.id in owing and not drop_undelivered:
            outcome.undelivered += 1
        else:
            free.append(thread)
    removed = len(free) if dry_run or not free else _wipe(inbox.store, free)
    outcome.removed += removed
    outcome.changed += len(free) - removed
    return outcome


def _tombstone(thread: Thread) -> dict[str, Any]:
    state, version = thread.state, thread.row["version"]
    bare = state.emptied()
    blank: dict[str, Any] = dict.fromkeys(("name", "actor_id", "missed")) | {
        "about": {},
        "version": version + 1,
    }
    return state_columns(bare) | blank | released() | {"_id": thread.id, "_version": version}


def _wipe(store: Store, threads: list[Thread]) -> int:
    """Every thread is made a tombstone first: that conditional write is what settles a race with a step."""
    tables, execute, session = store.tables, store.threads.execute, store.db.session
    table, c = tables.threads, tables.threads.c
    session.commit()  # the writes must not rest on the snapshot that the threads were read in
    unchanged = table.update().where(c.id == sa.bindparam("_id"), c.version == sa.bindparam("_version"))
    execute(unchanged, list(map(_tombstone, threads)))
    ours = c.id.in_([thread.id for thread in threads]) & c.name.is_(None)
    wiped = execute(sa.select(c.id, c.status, c.name_key, c.realm_key).where(ours)).all()
    for child in (tables.turns, tables.deliveries):
        execute(child.delete().where(child.c.thread_id.in_([row.id for row in wiped])))
    scopes = [thread_scope(row.name_key, row.realm_key) for row in wiped]
    execute(tables.counters.delete().where(tables.counters.c.scope.in_(scopes)))
    execute(table.delete().where(c.id.in_([row.id for row in wiped if row.status not in FINAL])))
    session.commit()
    return len(wiped)
