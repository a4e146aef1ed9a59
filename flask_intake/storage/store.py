"""The coordinator: what is read, run and committed, and in which order.

A step reads the row, plays the turn with no lock held, and writes if nobody else has. If the turn is a
confirmation, that write is a claim with a lease, and `submit` runs next. An expired claim has committed
nothing, so it can be taken over; doing so raises the row's version, and the old holder's commit then fails.
"""

from __future__ import annotations

import logging
import secrets
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

import sqlalchemy as sa
from blinker import Signal
from flask import Flask
from flask_sqlalchemy import SQLAlchemy

from .. import signals
from ..dialogue import Form, Gate, Phase, State, Step, close_failure, controls, forget_secrets
from ..errors import Invalid
from ..intake import Spec, spec_of
from ..registry import Registry
from ..runtime.exchange import Exchange, Outcome
from ..runtime.understanding import Listener
from ..settings import Settings
from ..text import leaves
from . import replies, transaction
from .counters import Counters
from .deliveries import Deliveries
from .errors import Busy, Conflict, TooManyTurns, is_passing
from .mentions import contact_digests
from .outbox import Outbox
from .replies import Reply
from .tables import LONGEST_MISSED, tables_for
from .threads import Thread, Threads, utcnow
from .turns import Entry, Mask, Message, Turns, messages_of, note

log = logging.getLogger("flask_intake")

MAX_TRIES = 50  # each lost race means that a rival got through, so only a flood runs out of these
_SPARE_CONFIRMS = 10  # a thread at its cap of turns can still be confirmed


class Store:
    """One app's stored conversations."""

    def __init__(
        self, app: Flask, db: SQLAlchemy, registry: Registry, listener: Listener, settings: Settings
    ) -> None:
        self.app, self.db, self.registry, self.listener, self.settings = app, db, registry, listener, settings
        self.session = session = db.session
        self.tables = tables = tables_for(db.metadata)
        self.threads = Threads(session, tables)
        self.turns = Turns(session, tables, tables.turns)
        self.deliveries = Deliveries(session, tables, tables.deliveries)
        self.counters = Counters(session, tables, tables.counters)
        self.outbox = Outbox(app, db, registry, settings, self.threads, self.deliveries)
        transaction.listen_to(db)

    def spec(self, state: State) -> Spec | None:
        intake = self.registry.get(state.intake, state.version)
        return spec_of(intake) if intake else None

    def knows(self, intake_id: str) -> bool:
        """Whether that intake is served, or has left threads behind."""
        stored = sa.exists().where(self.tables.threads.c.intake_id == intake_id)
        return bool(self.registry.get(intake_id) or self.threads.execute(sa.select(stored)).scalar())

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
                self.retry(thread, told=bool(thread.repeats) and not self._replay(thread))
                self.outbox.hurry()
            self.session.rollback()
            thread = load()
        raise Busy

    def _exchange(self, thread: Thread, step: Step) -> Exchange:
        context, may_call = thread.context(self.settings), lambda: self._count_model_call(thread)
        return Exchange(self.registry, self.listener, step, context, may_call, self.session.rollback)

    def _answer(self, thread: Thread, exchange: Exchange, request_key: str | None) -> Reply:
        state = thread.state
        if thread.repeats:
            if reply := self._replay(thread):
                return reply
            exchange.step = Step()  # it was applied, but its reply was never given or is no longer kept
        elif thread.id and state.intake:
            exchange.step = replace(exchange.step, prefill={}, earlier=())

        step = exchange.step
        for_staff = state.phase is Phase.HANDED_OFF and step.message and not state.erased
        stores = step.has_input and (state.phase.open or for_staff)
        if stores and thread.row["turns"] >= self.settings.max_turns + _SPARE_CONFIRMS * bool(state.shown):
            raise TooManyTurns
        outcome = exchange.advance(state)
        if stores:
            return self._take_turn(thread, exchange, outcome, request_key)
        if step.has_input:
            return outcome.reply.to_dict()
        self.session.rollback()  # the app's code may have hidden a failed statement
        said = (message for turn in self.turns.of(thread.id) for message in messages_of(turn))
        transcript = [{"role": each.author, "text": each.text} for each in said if not each.note]
        return outcome.reply.to_dict() | {"transcript": transcript}

    def _replay(self, thread: Thread) -> Reply | None:
        def options_of(name: str) -> list[Any]:
            intake = self.registry.get(thread.state.intake, thread.state.version)
            assert intake
            form = Form(intake(), thread.state.copy(), thread.context(self.settings))
            return controls.describe(form, form.slots[name]).get("options", []) if name in form.slots else []

        kept = []
        for turn in self.turns.of(thread.id):
            kept.append(turn.reply)
            if turn.number >= (thread.repeats or 0) and not replies.is_pending(turn.reply):
                return replies.unpack(kept, options_of)
        return None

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
        if state.phase.running:
            entry.reply = replies.PENDING
        else:
            entry.tell(outcome.reply, keep=bool(request_key))

        if used_model:
            self.session.rollback()  # whatever a model had its tools write
        try:
            saved = self._record(thread, state, entry, outcome.redact, **columns)
            self.session.commit()
        except sa.exc.SQLAlchemyError as fault:
            if is_passing(fault):
                raise
            # The app's code left a bad row or a failed transaction, which must not cost the visitor's turn.
            self.session.rollback()
            exchange.log(fault)
            saved = self._record(thread, state, entry, outcome.redact, **columns)
            self.session.commit()

        if state.intake and not (thread.id and thread.state.intake):
            self._send(signals.started, exchange)
        if state.phase is Phase.CANCELLED:
            self._send(signals.cancelled, exchange)
        if state.phase.running:
            outcome = self._submit(saved, exchange, told=True, keep_reply=bool(request_key))
            self.outbox.hurry()
        return outcome.reply.to_dict()

    def _record(
        self, thread: Thread, state: State, entry: Entry, redact: Mask | None = None, **columns: Any
    ) -> Thread:
        """Write the thread and append a turn. A state that is to be submitted takes the claim."""
        spec, outline = self.spec(state), thread.row["outline"] or {}
        gate = Gate(spec, state)
        if state.phase.final and gate.needed:
            # Turns of format 1, or from before a slot was made sensitive, may hold a secret.
            if thread.row["outline"] is None or not all(
                name in state.masked for name in state.values if gate.hides(name)
            ):
                redact = gate.redactor(State(), thread.context(self.settings))
            columns["about"] = _with_contacts(thread, spec, thread.state.values | state.values)
            state = forget_secrets(spec, state)  # what is still owed holds a copy of its own
        if not self.settings.store_transcripts:
            state, entry = replace(state, opening=[]), entry.without_words()
        if redact or not self.settings.store_transcripts:
            outline = {}  # the rows that it describes are about to change
        reply, outline = replies.pack(entry.reply, outline)
        claim = secrets.token_hex(16) if state.phase.running else None
        if claim or thread.row["claim"]:
            columns |= {"claim": claim, "lease_until": claim and time.time() + self.settings.submit_lease}
        saved = self.threads.write(thread, state, outline={} if state.phase.final else outline, **columns)

        if thread.id and redact:
            self.turns.redact(thread.id, redact)
        if thread.id and not self.settings.store_transcripts:
            self.turns.forget_replies(thread.id)
        for span in entry.trace if gate.needed else ():
            span.input, span.output = gate.json([span.input, span.output])
        trace = [span.to_dict() for span in entry.trace]
        self.turns.add(saved.row, entry.request_key, messages=entry.messages, reply=reply, trace=trace)
        return saved

    def _count_model_call(self, thread: Thread) -> bool:
        """Whether both caps allow one. Either way, the connection goes back to the pool."""
        caps = {
            thread.counter: self.settings.model_calls_per_thread,
            f"day:{utcnow().date()}": self.settings.model_calls_per_day,
        }
        for _ in range(len(caps) + 1):  # a counter's first row can be lost to a rival, once each
            self.session.rollback()
            try:
                if all(cap is None or self.counters.count(scope, cap) for scope, cap in caps.items()):
                    self.session.commit()
                    return True
                log.info("Going on without the model: its cap for this thread or day is reached")
                break
            except sa.exc.IntegrityError:
                continue
            except sa.exc.SQLAlchemyError as error:
                if not is_passing(error):
                    raise
                break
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
            self._record(claimed, outcome.state, entry)

        try:
            with transaction.one_transaction(self.db):
                returned = exchange.perform()
                self.session.flush()  # so that a returned model has its key, and a broken one fails here
                outcome = exchange.succeeded(returned)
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
            outcome, refused = exchange.failed(fault), isinstance(fault, Invalid)
            self.session.rollback()
            record(outcome, [] if refused and told else [_failure_note(outcome.state)])
            self.session.commit()
            if not refused:
                self._send(signals.failed, exchange, error=fault)
            return outcome

        if outcome.state.phase is Phase.HANDED_OFF:
            self._send(signals.handed_off, exchange, values=exchange.context.values)
        else:
            self._send(
                signals.submitted, exchange, values=exchange.context.values, result=outcome.state.result
            )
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
        """Submit what was confirmed, if it is still valid. `why` words a note, given the state to be sent."""
        if not self.can_retry(thread):
            raise Conflict
        exchange = self._exchange(thread, Step())
        outcome = exchange.retry(thread.state, corrections or {})
        if busy := next(filter(is_passing, outcome.faults), None):
            raise Busy from busy
        self.session.rollback()  # whatever the validators wrote, they wrote when it was confirmed
        state = outcome.state
        notes = [why(state)] if state.phase.running else [why(state), _failure_note(state)]
        saved = self._record(thread, state, Entry(notes, exchange.context.trace.spans), outcome.redact)
        self.session.commit()
        return self._submit(saved, exchange, told=told, keep_reply=told) if state.phase.running else outcome

    def close(self, thread: Thread, why: Message) -> None:
        """Take a failure off the list, without submitting it."""
        if not thread.state.failure or thread.state.phase.running:
            raise Conflict
        self._record(thread, close_failure(thread.state), Entry([why]))
        self.session.commit()

    def finish_cut_short(self) -> Iterator[Outcome]:
        """Finish each confirmed submit whose lease has run out."""
        for id in self.threads.ids(self.threads.cut_short()):
            self.session.rollback()
            if (thread := self.threads.get(id)) and thread.cut_short:
                with suppress(Conflict, Busy):
                    yield self.retry(thread)
        self.session.rollback()

    def forget_old_secrets(self) -> None:
        """Stored format 1 kept a finished thread's secrets, and gave its deliveries no copy of them."""
        specs = map(spec_of, self.registry)
        private = [spec.id for spec in specs if any(slot.sensitive for slot in spec.fields.values())]
        for id in self.threads.finished_in_format_1(private):
            with suppress(Conflict):
                if thread := self.threads.get(id):
                    self._record(thread, thread.state, Entry([]), updated_at=thread.row["updated_at"])
            self.session.commit()


def _with_contacts(thread: Thread, spec: Spec | None, values: dict[str, Any]) -> dict[str, Any]:
    """The thread's `about`, with digests of the sensitive contact details, so that `erase` still finds it."""
    about, fields = thread.row["about"], spec.fields if spec else {}
    found = set(about.get("contacts", ()))
    for name, slot in fields.items():
        for text in leaves(values.get(name)) if slot.sensitive else ():
            if "@" in text or slot.kind == "phone":  # a digest of a PIN would give it away
                found |= contact_digests(text, thread.state.key)
    return {**about, "contacts": sorted(found)} if found else dict(about)


def _failure_note(state: State) -> Message:
    assert state.failure
    return note(f"The {state.failure.action} failed: {state.failure.reason or state.failure.error}")
