"""`after_submit`, webhooks and emails: queued in the commit that causes them, delivered at least once."""

from __future__ import annotations

import datetime as dt
import logging
import threading
import time
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import sqlalchemy as sa
from flask import Flask
from flask_sqlalchemy import SQLAlchemy

from ...context import Context
from ...dialogue import Masker, Phase, State
from ...dialogue.answers import nest
from ...dialogue.replies import stored_answers
from ...intake import Intake, hook, spec_of
from ...registry import Registry
from ...settings import Settings
from ..attachments.sweeping import Sweeper
from ..errors import cause_of
from ..owners import digest
from ..threads import Thread, Threads
from . import mail_sending, webhooks
from .deliveries import STAFF_REPLIED, AskedToWait, Deliveries, GivenUp
from .mail import PREFIX as MAIL
from .mail import Mail

log = logging.getLogger("flask_intake")

AFTER_SUBMIT = "after_submit"
BACKOFF = (5, 60, 300, 1800, 7200, 21600, 86400)  # seconds; the last is repeated until it gets through
LOOK_EVERY = 15  # seconds between looks, while requests come, for what another process left
_UNCONFIGURED = "No longer configured"
_WORKERS, _ROUND = 4, 10  # threads at once, and the deliveries that one takes before it looks again


class Outbox:
    """No thread or lock is made before it is needed: that may be after a fork, or after gevent's patch."""

    def __init__(
        self,
        app: Flask,
        db: SQLAlchemy,
        registry: Registry,
        settings: Settings,
        threads: Threads,
        deliveries: Deliveries,
        mail: Mail,
        sweeper: Sweeper,
    ) -> None:
        self.app, self.db, self.registry, self.settings = app, db, registry, settings
        self.threads, self.deliveries, self.mail = threads, deliveries, mail
        self.sweeper = sweeper  # it shares the background work, so that it needs no cron job either
        # Threads share these with no lock, so they are changed in place, and copied to be gone through.
        self._workers: set[threading.Thread] = set()
        self._alarms: set[threading.Timer] = set()
        self._next_look = 0.0
        app.before_request(self._look)

    def queue(self, thread: Thread, state: State, when: dt.datetime) -> None:
        """Part of the submit's own transaction."""
        if state.phase is Phase.SUBMITTED:
            if events := self._events(thread, state, when):
                self.deliveries.add(thread.id, events)
            self.mail.submitted(replace(thread, state=state))

    def _events(self, thread: Thread, state: State, when: dt.datetime) -> dict[str, Any]:
        intake = self.registry.get(state.intake, state.version)
        assert intake
        events = {AFTER_SUBMIT: state.to_dict()} if hook(intake, AFTER_SUBMIT) else {}
        for name, to in self.settings.webhooks.items():
            if state.intake in to.get("intakes", [state.intake]):
                context = thread.context(self.settings)
                events[f"webhook:{name}"] = webhooks.submitted(spec_of(intake), state, context, when)
        return events

    def owed(self, limit: int | None = None) -> list[sa.Row[Any]]:
        """Another blueprint, on the same database, delivers for its own intakes."""
        return self.deliveries.owed([spec.id for spec in self.registry.specs], limit)

    def deliver_due(self, limit: int | None = None) -> Iterator[tuple[str, str | None]]:
        return self.deliver([row for row in self.owed(limit) if row.due <= time.time()])

    def deliver(self, rows: Iterable[sa.Row[Any]]) -> Iterator[tuple[str, str | None]]:
        """Try each that no rival has taken. Yields its target, with any error."""
        session, held_up = self.db.session, set()
        for row in rows:
            if (in_order := row.target.startswith(STAFF_REPLIED)) and row.thread_id in held_up:
                continue
            session.rollback()
            # Read first: a migration locks threads and then deliveries, and the other order would deadlock.
            thread, event = self.threads.get(row.thread_id), self.deliveries.event(row)
            session.rollback()
            claimed = self.deliveries.claim(row, time.time() + self.settings.submit_lease)
            session.commit()
            if claimed and thread:
                error, retry_at = self._try(thread, row, event)
                if in_order and retry_at:
                    held_up.add(row.thread_id)
                self.deliveries.settle(row, error, retry_at)
                session.commit()
                yield row.target, error

    def _try(self, thread: Thread, row: sa.Row[Any], event: Any) -> tuple[str | None, float | None]:
        """Any error, and when to try again, if ever."""
        pause = BACKOFF[min(row.attempts, len(BACKOFF) - 1)]
        try:
            error = self._send(thread, row.target, event, row.attempts)
        except AskedToWait as asked:
            now = time.time()
            return str(asked), min(max(asked.until, now + pause), now + BACKOFF[-1])
        except GivenUp as reason:
            log.warning("%s of intake %r. %s.", row.target, thread.state.intake, reason)
            return str(reason), None
        return error, time.time() + pause if error else None

    def _send(self, thread: Thread, target: str, event: Any, attempts: int) -> str | None:
        state, context = thread.state, thread.context(self.settings)
        if not (intake := self.registry.get(state.intake, state.version)):
            return _UNCONFIGURED
        # Stored format 1 kept no event.
        event = event or self._events(thread, state, thread.row["updated_at"]).get(target)
        try:
            if target.startswith(MAIL):
                return mail_sending.send(self.mail, thread, target, event, attempts)
            if target.startswith(STAFF_REPLIED):
                return self._pass_on_reply(intake(), event["text"], context)
            if event and (to := self.settings.webhooks.get(target.partition(":")[2])):
                return webhooks.post(to, f"msg_{digest(state.key, target)}", event)
            if not (after_submit := hook(intake(), target)):
                return _UNCONFIGURED
            spec, state = spec_of(intake), State.from_dict(event)
            context.values = nest(spec, stored_answers.python_values(spec, state, context))
            context.result, context.summary = state.result, stored_answers.rows(spec, state, context)
            after_submit(context.values, context)
            self.db.session.flush()
        except (AskedToWait, GivenUp):
            raise
        except Exception as fault:
            self.db.session.rollback()
            Masker(spec_of(intake), state).log(fault)
            return type(fault).__name__[:200]
        return None

    def _pass_on_reply(self, intake: Intake, text: str, context: Context) -> str | None:
        if not (staff_replied := hook(intake, STAFF_REPLIED)):
            return _UNCONFIGURED
        staff_replied(text, context)
        self.db.session.flush()
        return None

    # In the background

    def _look(self) -> None:
        if time.monotonic() >= self._next_look:
            self._next_look = time.monotonic() + LOOK_EVERY
            self.hurry()

    @property
    def _in_use(self) -> bool:
        """Whether anything can be owed. An app with nothing to deliver gets no background thread."""
        names = [AFTER_SUBMIT, STAFF_REPLIED, *(["handoff"] if self.mail.can_send else [])]
        hooked = any(hook(intake, name) for intake in self.registry for name in names)
        mails = self.mail.in_use or self.mail.has_queued
        return hooked or mails or self.sweeper.in_use or bool(self.settings.webhooks)

    def hurry(self) -> None:
        """Try what is due now, without keeping a visitor waiting."""
        if not self._in_use:
            return
        if isinstance(self.db.engine.pool, sa.StaticPool):
            self._work(again=False)  # an in-memory database has one connection, which can't be shared
        else:
            self._start_worker()

    def _start_worker(self) -> None:
        self._workers -= {worker for worker in self._workers.copy() if not worker.is_alive()}
        if len(self._workers) < _WORKERS:  # or else one of them finds it, when it looks again
            worker = threading.Thread(target=self._work, name="intake-outbox", daemon=False)
            worker.start()
            self._workers.add(worker)

    def _work(self, again: bool = True) -> None:
        with self.app.app_context():
            try:
                list(self.deliver_due(_ROUND))
                if self.sweeper.in_use:
                    self.sweeper.sweep()
                following = self.owed(1)
            except sa.exc.SQLAlchemyError as error:
                log.warning("Deliveries must wait for the database (%s)", cause_of(error))
                return
        if following and again:
            self._cancel_alarms()
            alarm = threading.Timer(max(following[0].due - time.time(), 0.05), self._start_worker)
            alarm.daemon = True
            alarm.start()
            self._alarms.add(alarm)

    def _cancel_alarms(self) -> None:
        for alarm in self._alarms.copy():
            alarm.cancel()
            alarm.join()  # it may be starting a worker
            self._alarms.discard(alarm)

    def close(self) -> None:
        """Wait for the deliveries that are under way, and leave the rest."""
        while self._workers or self._alarms:  # each can start the other
            self._cancel_alarms()
            for worker in self._workers.copy():
                worker.join()
                self._workers.discard(worker)
