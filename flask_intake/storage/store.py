"""One app's repositories and services, wired together. `stepping.py` and `submitting.py` work through it."""

from __future__ import annotations

import logging
import time
from contextlib import suppress
from functools import partial
from typing import Any

import sqlalchemy as sa
from blinker import Signal
from flask import Flask
from flask_sqlalchemy import SQLAlchemy

from ..dialogue import Masker, State, Step
from ..intake import Spec
from ..mail.links import Links
from ..registry import Registry
from ..runtime.exchange import Exchange
from ..runtime.understanding import Listener
from ..settings import Settings
from . import transaction
from .attachments.backends import backend_for
from .attachments.files import DAY, EXTENSION, FileRecords
from .attachments.sweeping import Sweeper
from .counters import Counters
from .delivery.deliveries import Deliveries
from .delivery.mail import Mail
from .delivery.mail_caps import MailCaps
from .delivery.outbox import Outbox
from .errors import Conflict, is_passing
from .handoffs import Handoffs
from .journal import Entry, Journal
from .resuming import Resuming
from .signed_links import SignedLinks
from .staff.presence import Presence
from .tables import tables_for
from .threads import Thread, Threads, utcnow
from .turns import Turns

log = logging.getLogger("flask_intake")


class Store:
    """One app's stored conversations."""

    def __init__(
        self,
        app: Flask,
        name: str,
        db: SQLAlchemy,
        registry: Registry,
        listener: Listener,
        settings: Settings,
    ) -> None:
        """`name` is the one under which the blueprint is registered."""
        self.app, self.db, self.registry, self.listener, self.settings = app, db, registry, listener, settings
        self.session = session = db.session
        self.tables = tables = tables_for(db.metadata)
        self.threads = Threads(session, tables)
        self.turns = Turns(session, tables, tables.turns)
        self.deliveries = Deliveries(session, tables, tables.deliveries)
        self.counters = Counters(session, tables, tables.counters)
        backend = backend_for(settings.uploads, settings.upload_options, app.instance_path)
        self.files = app.extensions[EXTENSION] = FileRecords(session, tables, backend)
        self.sweeper = Sweeper(registry, settings, self.files, self.threads, self.deliveries)
        self.journal = Journal(registry, settings, self.threads, self.turns)
        self.links = Links(app, name, settings.public_url)
        caps = MailCaps(settings, self.counters)
        self.mail = Mail(app, registry, settings, self.links, self.deliveries, caps)
        self.signed_links = SignedLinks(app, self.links, session, tables)
        self.resuming = Resuming(settings, self.signed_links, self.mail)
        presence = Presence(session, tables, name)
        self.handoffs = Handoffs(registry, settings, self.turns, self.deliveries, presence, self.resuming)
        self.outbox = Outbox(
            app, db, registry, settings, self.threads, self.deliveries, self.mail, self.sweeper
        )
        transaction.listen_to(db)

    def spec(self, state: State) -> Spec | None:
        return self.registry.spec(state.intake, state.version)

    def knows(self, intake_id: str) -> bool:
        """Whether that intake is served, or has left threads behind."""
        return bool(self.registry.get(intake_id) or self.threads.any_of(intake_id))

    def exchange(self, thread: Thread, step: Step) -> Exchange:
        context, may_call = thread.context(self.settings), partial(self._count_model_call, thread)
        may_mail = partial(self.resuming.may_mail, thread) if self.resuming.can_mail else None
        return Exchange(
            self.registry, self.listener, step, context, may_call, self.session.rollback, may_mail
        )

    def _count_model_call(self, thread: Thread) -> bool:
        """Whether both caps allow one. Either way, the connection goes back to the pool."""
        caps = {
            thread.counter: self.settings.model_calls_per_thread,
            f"day:{utcnow().date()}": self.settings.model_calls_per_day,
        }
        try:
            if self.counters.take({scope: cap for scope, cap in caps.items() if cap is not None}):
                self.session.commit()
                return True
            log.info("Going on without the model: its cap for this thread or day is reached")
        except sa.exc.SQLAlchemyError as error:
            if not is_passing(error):
                raise
        self.session.rollback()
        return False

    def send_signal(self, signal: Signal, exchange: Exchange, **details: Any) -> None:
        """What a signal reports is already committed, so one receiver's fault stops nothing else."""
        context = exchange.context
        details |= {"intake": exchange.intake, "thread_id": context.thread_id, "context": context}
        for receiver in signal.receivers_for(self.app) if signal.receivers else ():
            try:
                receiver(self.app, **details)
                self.session.commit()  # so that none of its work is mixed with a submit that follows
            except Exception as fault:
                self.session.rollback()
                exchange.log(fault)

    def watch_files(self, state: State) -> None:
        """A handoff keeps files for good, but a thread that is back with the form may be left unfinished."""
        self.files.change(self.files.table.c.thread_key == state.key, due=time.time() + DAY)

    def forget_old_secrets(self) -> None:
        """Stored format 1 left secrets in finished threads and in turns, and gave deliveries no copy."""
        private = [spec.id for spec in self.registry.specs if Masker(spec, State()).needed]
        for id in self.threads.at_rest_in_format_1(private):
            with suppress(Conflict):
                if (thread := self.threads.get(id)) and not thread.state.phase.running:
                    self.journal.record(thread, thread.state, Entry([]), updated_at=thread.row["updated_at"])
            self.session.commit()
