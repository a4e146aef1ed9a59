"""Deleting threads, when asked to.

A finished thread leaves a tombstone: digests and a status, with nothing that the person said. A late retry
finds it final, and so never submits again. An open thread has submitted nothing, and goes altogether.
"""

from __future__ import annotations

import datetime as dt
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from ..text import clean, leaves
from .attachments.files import early_key
from .mentions import contact_digests, mentions, salts
from .owners import VISITORS, digest
from .replies import answers_in
from .staff.inbox import Condition, Inbox, Selection
from .store import Store
from .threads import Thread, utcnow
from .turns import messages_of

Progress = Callable[[int, int], None]  # called with how many threads have been looked at, and of how many


@dataclass
class Removal:
    """What `purge` or `erase` did: how many threads were removed, and how many were kept for each reason.

    Attributes:
        removed: Threads that were removed, or in a dry run would be.
        submitting: Threads that were kept because they are being submitted.
        undelivered: Threads that were kept because an `after_submit`, a webhook or an email has yet to get
            through.
        changed: Threads that were kept because someone wrote to them just as they were to go.
        failed: Threads that `purge` kept because they wait for staff.
        unchecked: Threads that `erase` could not check, because their digests need a `SECRET_KEY` that the
            app no longer has.
        kept: The total of those that were kept.
    """

    removed: int = 0
    submitting: int = 0
    undelivered: int = 0
    changed: int = 0
    failed: int = 0
    unchecked: int = 0

    @property
    def kept(self) -> int:
        return self.submitting + self.undelivered + self.changed + self.failed + self.unchecked


def purge(
    store: Store,
    older_than: dt.timedelta,
    *,
    tenant_id: Any = None,
    intake: str | None = None,
    hidden: Collection[str] = (),
    **options: Any,
) -> Removal:
    """Remove the threads that have been idle for that long. Takes the options of `remove`, and commits."""
    if older_than < dt.timedelta():
        raise ValueError("older_than is an age, so it can't be negative.")
    if intake and not store.knows(intake):
        raise ValueError(f"There is no intake {intake!r}.")
    if not options.get("dry_run"):
        store.sweeper.sweep()
        store.mail.caps.forget_old_counts()
        store.signed_links.forget_old_revocations()
        store.handoffs.presence.forget_old()
        store.session.commit()
    inbox = Inbox(store, Selection(tenant_id, intake, hidden=hidden))
    idle = inbox.table.c.updated_at < utcnow() - older_than
    return _remove_in_batches(inbox, idle, list, keep_failed=True, **options)


def erase(
    store: Store, *, actor_id: Any = None, value: str | None = None, tenant_id: Any = None, **options: Any
) -> Removal:
    """Remove one person's threads: those of `actor_id`, or those that mention `value`.

    Takes the options of `remove`, and commits.
    """
    if (actor_id is None) == (value is None) or not clean(str(value if actor_id is None else actor_id)):
        raise ValueError("Say whose threads to erase, with either an actor id or a value.")
    inbox = Inbox(store, Selection(tenant_id))
    if value is None:
        return _remove_in_batches(inbox, inbox.exactly(inbox.table.c.actor_id, actor_id), list, **options)
    found_in, unchecked = mentions(text := str(value)), set()

    def was_secret(thread: Thread) -> bool:
        about = thread.row["about"]
        if not (about.get("contacts") and contact_digests(text, salt="")):
            return False
        for salt in salts(thread.state.key):
            if digest(salt) == about.get("salt"):
                return not contact_digests(text, salt).isdisjoint(about["contacts"])
        unchecked.add(thread.id)
        return False

    # Not through the `search` column, which has only the answers as they stand, and no sensitive ones.
    def theirs(batch: list[Thread]) -> list[Thread]:
        turns = store.turns.of_each([thread.id for thread in batch])
        return [t for t in batch if any(map(found_in, _given_by_them(t, turns[t.id]))) or was_secret(t)]

    outcome = _remove_in_batches(inbox, sa.true(), theirs, **options)
    outcome.unchecked = len(unchecked)
    return outcome


def _given_by_them(thread: Thread, turns: list[sa.Row[Any]]) -> Iterator[str]:
    """All that came from the person. The form's own words, which give the business's number, are not."""
    row, state = thread.row, thread.state
    yield from leaves([state.values, state.confirmed().values, state.undo, state.checks, state.opening])
    yield from leaves([state.loaded.get("values"), state.open_groups])
    yield from leaves(state.handoff.get("contact"))
    yield from leaves([row["name"], row["actor_id"], row["about"].get("client")])
    for turn in turns:
        for message in messages_of(turn):
            # What the system tells a visitor includes the answers that staff gave for them.
            if message.author in ("visitor", "staff") or (message.author == "system" and not message.note):
                yield message.text
        yield from leaves(answers_in(turn.reply))


def _remove_in_batches(
    inbox: Inbox,
    condition: Condition,
    chosen: Callable[[list[Thread]], list[Thread]],
    progress: Progress | None = None,
    **options: Any,
) -> Removal:
    outcome, seen, total = Removal(), 0, inbox.count(condition) if progress else 0
    for batch in inbox.batches(condition):
        remove(inbox.store, chosen(batch), outcome, **options)
        seen += len(batch)
        if progress:
            progress(seen, max(seen, total))
    return outcome


def remove(
    store: Store,
    threads: list[Thread],
    outcome: Removal,
    *,
    dry_run: bool = False,
    drop_undelivered: bool = False,
    keep_failed: bool = False,
) -> Removal:
    """Remove threads that are still as they were read, and add what happened to `outcome`."""
    deliveries, free = store.deliveries.of([thread.id for thread in threads]), []
    owing = {delivery.thread_id for delivery in deliveries if delivery.due is not None}
    for thread in threads:
        if thread.state.phase.running or thread.running:
            outcome.submitting += 1
        elif thread.id in owing and not drop_undelivered:
            outcome.undelivered += 1
        elif thread.state.failure and keep_failed:
            outcome.failed += 1
        else:
            free.append(thread)
    erased = free
    if free and not dry_run:
        store.session.commit()  # the writes must not rest on the snapshot that the threads were read in
        erased = store.threads.erase(free)
        # Stored format 1 left a second counter behind a visitor who signed in.
        earlier = [f"thread:{thread.row['name_key']}{VISITORS}" for thread in erased]
        store.counters.delete([*earlier, *(thread.counter for thread in erased)])
        files = store.files.disown([key for t in erased for key in (t.state.key, early_key(t.row))])
        store.session.commit()
        for id in files:
            store.files.discard(id)
    outcome.removed += len(erased)
    outcome.changed += len(free) - len(erased)
    return outcome
