"""What follows a submit: `after_submit` and webhooks. Queued in its commit, delivered at least once."""

from __future__ import annotations

import logging
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

import sqlalchemy as sa

from ..dialogue import Gate, Phase, record
from ..dialogue.answers import nest
from ..intake import hook, spec_of
from . import webhooks
from .owners import digest
from .threads import Thread

if TYPE_CHECKING:
    from .store import Store

log = logging.getLogger("flask_intake")

AFTER_SUBMIT = "after_submit"
BACKOFF = (5, 60, 300, 1800, 7200, 21600, 86400)  # seconds; the last is repeated until it gets through


class Outbox:
    def __init__(self, store: Store) -> None:
        self.store, self.threads, self.table = store, store.threads, store.tables.deliveries
        self._workers = ThreadPoolExecutor(4, "intake-outbox")  # its threads start on first use

    def _targets(self, thread: Thread) -> list[str]:
        state = thread.state
        intake = self.store.registry.get(state.intake, state.version)
        if state.phase not in (Phase.SUBMITTING, Phase.SUBMITTED) or not intake:
            return []
        hooks = self.store.settings.webhooks.items()
        targets = [
            f"webhook:{name}" for name, to in hooks if state.intake in to.get("intakes", [state.intake])
        ]
        return [AFTER_SUBMIT, *targets] if hook(intake, AFTER_SUBMIT) else targets

    def queue(self, thread: Thread) -> None:
        """Part of the submit's own transaction."""
        due = {"thread_id": thread.id, "attempts": 0, "due": time.time()}
        if rows := [due | {"target": target} for target in self._targets(thread)]:
            self.threads.execute(self.table.insert(), rows)

    def hurry(self, thread: Thread) -> None:
        """Try a new submission's deliveries now, without keeping the visitor waiting."""
        if not self._targets(thread):
            return
        if isinstance(self.store.db.engine.pool, sa.StaticPool):
            self._deliver_for(thread.id)  # an in-memory database has one connection, which can't be shared
        else:
            self._workers.submit(self._deliver_for, thread.id)

    def close(self) -> None:
        """Wait for the deliveries that are under way."""
        self._workers.shutdown()

    def _deliver_for(self, thread_id: int | None) -> None:
        with self.store.app.app_context():
            try:
                list(self.deliver(thread_id))
            except Exception:
                log.exception("A delivery could not be recorded. `flask intake deliver` will try it again.")

    def deliver(self, thread_id: int | None = None) -> Iterator[tuple[str, str | None]]:
        """Try what is due, or all that one thread still owes. Yields each target, with any error."""
        table = self.table
        owed = (
            table.c.due <= time.time()
            if thread_id is None
            else table.c.due.is_not(None) & (table.c.thread_id == thread_id)
        )
        for row in self.threads.execute(sa.select(table).where(owed).order_by(table.c.due)).all():
            this = table.update().where(table.c.thread_id == row.thread_id, table.c.target == row.target)
            lease = {"attempts": row.attempts + 1, "due": time.time() + self.store.settings.submit_lease}
            claim = this.where(table.c.attempts == row.attempts, table.c.due.is_not(None)).values(lease)
            thread = self.threads.get(row.thread_id)
            # An intake that isn't ours may be another blueprint's, on the same database.
            ready = thread and not thread.running and self.store.registry.get(thread.state.intake)
            claimed = ready and self.threads.execute(claim).rowcount
            self.threads.session.commit()
            if thread and claimed:
                error = self._attempt(thread, row.target)
                retry_at = time.time() + BACKOFF[min(row.attempts, len(BACKOFF) - 1)]
                outcome = this.where(table.c.due.is_not(None))  # a rival's success stands
                self.threads.execute(outcome.values(error=error, due=retry_at if error else None))
                self.threads.session.commit()
                yield row.target, error

    def _attempt(self, thread: Thread, target: str) -> str | None:
        state, settings = thread.state, self.store.settings
        intake = self.store.registry.get(state.intake, state.version)
        assert intake
        spec, context = spec_of(intake), thread.context(settings)
        try:
            if to := settings.webhooks.get(target.partition(":")[2]):
                event = webhooks.submitted(spec, state, context, thread.row["updated_at"])
                return webhooks.post(to, f"msg_{digest(state.key, target)}", event)
            if not (after_submit := hook(intake(), target)):
                return "No longer configured"
            context.values = nest(spec, record.python_values(spec, state, context))
            context.result = state.result
            after_submit(context.values, context)
            self.threads.session.flush()
        except Exception as fault:
            self.threads.session.rollback()
            Gate(spec, state).log(fault)
            return type(fault).__name__[:200]
        return None
