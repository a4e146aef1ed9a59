"""The coordinator: what is read, run and committed, and in which order.

A step reads the row, plays the turn with no lock held, and writes if nobody else has. If the turn is a
confirmation, that write is a claim with a lease, and `submit` runs next. An expired claim has committed
nothing, so it can be taken over; doing so raises the row's version, and the old holder's commit then fails.
"""

from __future__ import annotations

import logging
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import sqlalchemy as sa
from blinker import Signal
from flask import Flask
from flask_sqlalchemy import SQLAlchemy

from .. import signals
from ..dialogue import Gate, Phase, State, Step, close_failure, handoffs
from ..errors import Invalid
from ..intake import Spec
from ..mail.links import Links
from ..registry import Registry
from ..runtime.exchange import Exchange, Outcome
from ..runtime.understanding import Listener
from ..settings import Settings
from . import bookings, replies, transaction
from .attachments.backends import shelf_for
from .attachments.files import DAY, EXTENSION, FileRecords, claim_early_files
from .attachments.sweeping import Sweeper
from .counters import Counters
from .delivery.deliveries import Deliveries
from .delivery.mail import Mail
from .delivery.outbox import Outbox
from .errors import Busy, Conflict, TooManyTurns, is_passing
from .handoffs import Handoffs
from .journal import Entry, Journal
from .replies import Reply
from .resuming import Resuming
from .signed_links import SignedLinks
from .staff.presence import Presence
from .tables import LONGEST_MISSED, tables_for
from .threads import Thread, Threads, utcnow
from .turns import Message, Turns, note

log = logging.getLogger("flask_intake")

MAX_TRIES = 50  # each lost race means that a rival got through, so only a flood runs out of these
_SPARE_CONFIRMS = 10  # a thread at its cap of turns can still be confirmed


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
        shelf = shelf_for(settings.uploads, settings.upload_options, app.instance_path)
        self.files = app.extensions[EXTENSION] = FileRecords(session, tables, shelf)
        self.sweeper = Sweeper(registry, settings, self.files, self.threads, self.deliveries)
        self.journal = Journal(registry, settings, self.threads, self.turns)
        self.links = Links(app, name, settings.public_url)
        self.mail = Mail(app, registry, settings, self.links, self.deliveries, self.counters)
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

    # A visitor's step

    def step(self, load: Callable[[], Thread], step: Step, request_key: str | None = None) -> Reply:
        """The reply to a request. `load` reads the thread, and is called again after a lost race."""
        thread, patience = load(), time.monotonic() + self.settings.submit_wait
        exchange = self._exchange(thread, step)
        for _ in range(MAX_TRIES):
            pause = 0.005
            while thread.running and time.monotonic() < patience:
                self.session.rollback()
                time.sleep(pause)
                thread, pause = load(), min(pause * 2, 0.2)
            with suppress(Conflict):
                if not thread.cut_short:
                    return self._answer(thread, exchange, request_key)
                self.retry(thread, told=bool(thread.repeats) and not self.journal.replay(thread))
                self.outbox.hurry()
            self.session.rollback()
            thread = load()
        raise Busy

    def _exchange(self, thread: Thread, step: Step) -> Exchange:
        context, may_call = thread.context(self.settings), lambda: self._count_model_call(thread)
        may_mail = partial(self.resuming.may_mail, thread) if self.resuming.can_mail else None
        return Exchange(
            self.registry, self.listener, step, context, may_call, self.session.rollback, may_mail
        )

    def _answer(self, thread: Thread, exchange: Exchange, request_key: str | None) -> Reply:
        state = thread.state
        if thread.repeats:
            if reply := self.journal.replay(thread):
                return reply
            exchange.step = Step()  # it was applied, but its reply was never given or is no longer kept
        elif thread.id and state.intake:
            exchange.step = replace(exchange.step, prefill={}, earlier=())

        step = exchange.step
        for_staff = state.phase is Phase.HANDED_OFF and step.message and not state.erased
        stores = step.has_input and (state.phase.open or for_staff)
        if stores and thread.row["turns"] >= self.settings.max_turns + _SPARE_CONFIRMS * bool(state.shown):
            raise TooManyTurns
        if for_staff and handoffs.stops_waiting(step.message, state, exchange.context):
            exchange = self._exchange(thread, Step())
            outcome = exchange.advance(handoffs.taken_back(state))
            outcome.reply.echo = step.message
            self.watch_files(state)
        else:
            outcome = exchange.advance(state)
        self.handoffs.word(thread, outcome, step, exchange.context)
        # Even with no input, a numbered list must be remembered, or its numbers would mean nothing.
        if stores or (state.phase.open and outcome.state.listed != state.listed):
            return self._take_turn(thread, exchange, outcome, request_key)
        if step.has_input:
            return outcome.reply.to_dict()
        self.session.rollback()  # the app's code may have hidden a failed statement
        return outcome.reply.to_dict() | {"transcript": self.journal.transcript(thread)}

    def _take_turn(
        self, thread: Thread, exchange: Exchange, outcome: Outcome, request_key: str | None
    ) -> Reply:
        row, state, trace = thread.row, outcome.state, exchange.context.trace
        used_model = any(span.kind == "model" for span in trace.spans)
        # Sorted, so that a report groups the threads with the same misses.
        missed = "\n".join(sorted({*(row["missed"] or "").splitlines(), *outcome.missed}))
        columns = {
            "turns": row["turns"] + 1,
            "missed": missed if len(missed) <= LONGEST_MISSED else row["missed"],
            "model_turns": row["model_turns"] + used_model,
            "tokens": row["tokens"] + trace.input_tokens + trace.output_tokens,
        }
        lines = [("assistant", not thread.id and outcome.greeting), ("visitor", outcome.reply.echo)]
        entry = Entry([Message(author, text) for author, text in lines if text], trace.spans, request_key)
        entry.trouble = outcome.trouble
        if state.phase.running:
            entry.reply = replies.PENDING
        else:
            entry.messages += [_failure_note(state)] if state.failure and not thread.state.failure else []
            entry.tell(outcome.reply, keep=bool(request_key))

        def record() -> Thread:
            saved = self.journal.record(thread, state, entry, outcome.redact, **columns)
            if outcome.link_to:
                self.resuming.mail_link(saved, outcome.link_to, thread.link)
            return saved

        if used_model:
            self.session.rollback()  # whatever a model had its tools write
        try:
            saved = record()
            claim_early_files(exchange.context.files)
            self.handoffs.tell_staff(thread, saved)
            self.session.commit()
        except sa.exc.SQLAlchemyError as fault:
            if is_passing(fault):
                raise
            # The app's code left a bad row or a failed transaction, which must not cost the visitor's turn.
            self.session.rollback()
            exchange.log(fault)
            saved = record()
            self.session.commit()

        if outcome.link_to or (state.phase is Phase.HANDED_OFF and state.handoff != thread.state.handoff):
            self.outbox.hurry()
        if state.intake and not (thread.id and thread.state.intake):
            self._send(signals.started, exchange)
        if state.phase is Phase.CANCELLED:
            self._send(signals.cancelled, exchange)
        if state.phase.running:
            outcome = self._submit(saved, exchange, told=True, keep_reply=bool(request_key))
            self.outbox.hurry()
        if (reason := outcome.state.ending.get("outcome")) and reason != row.get("outcome"):
            self._send(signals.ended, exchange, outcome=reason)
        return outcome.reply.to_dict()

    def watch_files(self, state: State) -> None:
        """A handoff keeps files for good, but a thread that is back with the form may be left unfinished."""
        self.files.change(self.files.table.c.thread_key == state.key, due=time.time() + DAY)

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

    # Submitting

    def _submit(self, claimed: Thread, exchange: Exchange, *, told: bool, keep_reply: bool) -> Outcome:
        """Run `submit` or `handoff`. `told`: a visitor is waiting for the reply.

        Raises Conflict if a rival took the claim, and Busy if the database got in the way.
        """
        spans = exchange.context.trace.spans
        earlier = len(spans)

        def record(outcome: Outcome, notes: list[Message]) -> None:
            entry = Entry(notes, spans[earlier:])
            if told:
                entry.tell(outcome.reply, keep=keep_reply)
            self.handoffs.tell_staff(claimed, self.journal.record(claimed, outcome.state, entry))

        locks = bookings.locks_for(exchange)
        try:
            self.counters.prepare(locks)
            with transaction.one_transaction(self.db):
                bookings.claim_times(exchange, self.counters, locks)
                returned = exchange.perform()
                self.session.flush()  # so that a returned model has its key, and a broken one fails here
                outcome = exchange.succeeded(returned)
                self.handoffs.word(claimed, outcome, None, exchange.context)
                record(outcome, [] if told else [note("It went through.")])
                self.outbox.queue(claimed, outcome.state, utcnow())
        except Conflict:
            raise
        except Exception as fault:
            if is_passing(fault):
                # Still confirmed: end the lease, so that the next request or `deliver` can finish it at once.
                self.threads.write(claimed, claimed.state, lease_until=0)
                self.session.commit()
                raise Busy from fault
            fault = bookings.cause_of(fault, exchange) if locks else fault
            outcome = exchange.failed(fault)
            failed = outcome.state.failure is not claimed.state.failure or not isinstance(fault, Invalid)
            self.session.rollback()
            record(outcome, [_failure_note(outcome.state)] if failed else [])
            self.session.commit()
            if failed:  # and not merely refused, to a visitor who can mend it
                self._send(signals.failed, exchange, error=fault)
            return outcome

        values = exchange.context.values
        if outcome.state.phase is Phase.HANDED_OFF:
            self._send(signals.handed_off, exchange, values=values)
        else:
            self._send(signals.submitted, exchange, values=values, result=outcome.state.result)
        return outcome

    def _send(self, signal: Signal, exchange: Exchange, **details: Any) -> None:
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

    # Putting a failure right. Each raises Conflict if the thread has changed since it was read.

    def can_retry(self, thread: Thread) -> bool:
        return (thread.cut_short or thread.state.can_retry) and self.spec(thread.state) is not None

    def retry(
        self,
        thread: Thread,
        corrections: Mapping[str, Any] | None = None,
        why: Callable[[State], Message] = lambda state: note("It had been cut short, and was tried again."),
        told: bool = False,
    ) -> Outcome:
        """Submit what was confirmed, if it is still valid. `why` words a note, given the state to be sent.

        `told`: the request that confirmed it has come again, and is waiting for its reply.
        """
        if not self.can_retry(thread):
            raise Conflict
        exchange = self._exchange(thread, Step())
        outcome = exchange.retry(thread.state, corrections or {})
        if busy := next(filter(is_passing, outcome.faults), None):
            raise Busy from busy
        self.session.rollback()  # whatever the validators wrote, they wrote when it was confirmed
        state = outcome.state
        entry = Entry([why(state)], exchange.context.trace.spans)
        if state.phase.running:
            entry.reply = replies.PENDING if told else {}
        elif state.failure is thread.state.failure:
            entry.messages.append(note(f"The correction was refused. {outcome.reply.short_message}"))
        else:
            entry.messages.append(_failure_note(state))
        redact = Gate(exchange.spec, state).redactor(thread.state, exchange.context)
        saved = self.journal.record(thread, state, entry, redact)
        self.session.commit()
        return self._submit(saved, exchange, told=told, keep_reply=told) if state.phase.running else outcome

    def close(self, thread: Thread, why: Message) -> None:
        """Take a failure off the list, without submitting it."""
        state = thread.state.copy()
        if thread.cut_short:
            state.fail(Busy())
        if not state.failure or state.phase.running:
            raise Conflict
        self.journal.record(thread, close_failure(state), Entry([why]))
        self.session.commit()

    def forget_old_secrets(self) -> None:
        """Stored format 1 left secrets in finished threads and in turns, and gave deliveries no copy."""
        private = [spec.id for spec in self.registry.specs if Gate(spec, State()).needed]
        for id in self.threads.at_rest_in_format_1(private):
            with suppress(Conflict):
                if (thread := self.threads.get(id)) and not thread.state.phase.running:
                    self.journal.record(thread, thread.state, Entry([]), updated_at=thread.row["updated_at"])
            self.session.commit()

    def finish_cut_short(self) -> Iterator[Outcome]:
        """Finish each confirmed submit whose lease has run out."""
        for id in self.threads.ids(self.threads.cut_short()):
            self.session.rollback()
            if (thread := self.threads.get(id)) and thread.cut_short:
                with suppress(Conflict, Busy):
                    yield self.retry(thread)
        self.session.rollback()


def _failure_note(state: State) -> Message:
    assert state.failure
    action, reason, error = state.failure.action, state.failure.reason, state.failure.error
    return note(f"The {action} was refused. {reason}" if reason else f"The {action} failed with {error}.")
