"""One step against the database: read the row, play the turn with no lock held, write if nobody else has."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

import sqlalchemy as sa
from blinker import Signal
from flask import Flask
from flask_sqlalchemy import SQLAlchemy

from .. import signals
from ..dialogue import Status, Step, StepResult
from ..dialogue.state import CLOSED
from ..registry import Registry
from ..runtime.exchange import Exchange, Outcome
from ..runtime.understanding import Listener
from ..settings import Settings
from . import attempt, budget
from .faults import Busy, Conflict, TooManyTurns, is_passing
from .misses import with_miss
from .outbox import Outbox
from .submission import Submission, new_claim, released
from .tables import tables_for
from .threads import Thread, Threads

MAX_TRIES = 50  # each lost race means that a rival got through, so only a flood runs out of these
_SPARE_CONFIRMS = 10  # a thread at its cap of turns can still be confirmed
_TRANSCRIPT_KEYS = ("echo", "short_message")


class Store:
    """One app's stored conversations."""

    def __init__(
        self, app: Flask, db: SQLAlchemy, registry: Registry, listener: Listener, settings: Settings
    ) -> None:
        self.app, self.db, self.registry, self.listener, self.settings = app, db, registry, listener, settings
        self.tables = tables_for(db.metadata)
        self.threads = Threads(db.session, self.tables)
        self.outbox = Outbox(self)
        attempt.listen_to(db.session)

    def missing_tables(self) -> list[str]:
        inspector = sa.inspect(self.db.engine)
        return [table.name for table in self.tables if not inspector.has_table(table.name, table.schema)]

    def exchange(self, thread: Thread, step: Step) -> Exchange:
        def may_call() -> bool:
            return budget.spend(self.threads, thread, self.settings)

        return Exchange(
            self.registry,
            self.listener,
            step,
            thread.context(self.settings),
            may_call,
            self.db.session.rollback,
        )

    def step(
        self, thread: Thread, exchange: Exchange, request_key: str | None, reload: Callable[[], Thread]
    ) -> dict[str, Any]:
        """The reply to a request. `reload` reads the thread again after losing a race."""
        patience = time.monotonic() + self.settings.submit_wait
        for _ in range(MAX_TRIES):
            with suppress(Conflict):
                thread = self._wait_for_rival(thread, reload, patience)
                if thread.abandoned:
                    self.finish(thread)
                else:
                    return self._answer(thread, exchange, request_key)
            self.db.session.rollback()
            thread = reload()
        raise Busy

    def _wait_for_rival(self, thread: Thread, reload: Callable[[], Thread], patience: float) -> Thread:
        pause = 0.005
        while thread.running and time.monotonic() < patience:
            self.db.session.rollback()
            time.sleep(pause)
            pause = min(pause * 2, 0.2)
            thread = reload()
        return thread

    def _answer(self, thread: Thread, exchange: Exchange, request_key: str | None) -> dict[str, Any]:
        state, step = thread.state, exchange.step
        if thread.replay and thread.replay.get("status", Status.SUBMITTING) != Status.SUBMITTING:
            return {key: value for key, value in thread.replay.items() if key != "greeting"}
        if thread.replay is not None:  # applied, but its reply was never known or is no longer kept
            exchange.step = step = Step()
        elif thread.id and state.intake:
            exchange.step = step = replace(step, prefill={}, earlier=())

        for_staff = state.status == Status.HANDED_OFF and step.message and not thread.erased
        stores = step.has_input and (for_staff or state.status not in CLOSED)
        if stores and thread.row["turns"] >= self.settings.max_turns + _SPARE_CONFIRMS * bool(state.shown):
            raise TooManyTurns
        outcome = exchange.advance(state)
        result = outcome.reply
        if stores:
            return self._save(thread, exchange, outcome, request_key).to_dict()
        if step.has_input:
            return result.to_dict()
        return result.to_dict() | {"transcript": self.threads.transcript(thread)}

    def _save(
        self, thread: Thread, exchange: Exchange, outcome: Outcome, request_key: str | None
    ) -> StepResult:
        session, row, state, trace = self.db.session, thread.row, exchange.state, exchange.context.trace
        used_model = any(span.kind == "model" for span in trace.spans)
        result = outcome.reply
        if used_model:
            session.rollback()  # the app's code may have left a failed transaction behind
        if not self.settings.store_transcripts:
            state.opening = []
        claiming = state.status == Status.SUBMITTING
        saved = self.threads.write(
            thread,
            state,
            turns=row["turns"] + 1,
            missed=with_miss(row.get("missed"), state),
            failure=None,
            model_turns=row["model_turns"] + used_model,
            tokens=row["tokens"] + trace.input_tokens + trace.output_tokens,
            **(new_claim(self.settings.submit_lease) if claiming else {}),
        )
        reply = result.to_dict() if request_key else {key: getattr(result, key) for key in _TRANSCRIPT_KEYS}
        if outcome.greeting and not thread.id:
            reply["greeting"] = outcome.greeting
        turn = self._as_kept(reply, [span.to_dict() for span in trace.spans])
        self.threads.add_turn(saved, request_key, **turn)
        if not self.settings.store_transcripts and thread.id:
            self.threads.amend_turn(saved, row["turns"], reply={})
        session.commit()

        if state.intake and not (thread.id and thread.state.intake):
            self.send(signals.started, exchange)
        if state.status == Status.CANCELLED:
            self.send(signals.cancelled, exchange)
        return Submission(self, saved, exchange, turn).run() if claiming else result

    def _as_kept(self, reply: dict[str, Any], spans: list[dict[str, Any]]) -> dict[str, Any]:
        """With no transcripts, only the latest reply is kept, for a retry, without the visitor's words."""
        if not self.settings.store_transcripts:
            reply = reply | {"echo": None, "greeting": None} if "status" in reply else {}
            spans = [
                {key: value for key, value in span.items() if key not in ("input", "output")}
                for span in spans
            ]
        return {"reply": reply, "trace": spans}

    def amend_turn(
        self, thread: Thread, turn: dict[str, Any], exchange: Exchange, result: StepResult
    ) -> None:
        """Put the outcome of a submit in the turn that began it."""
        if result.echo is None:
            result.echo = turn["reply"].get("echo")
        outcome = result.to_dict()
        reply = {key: outcome.get(key, value) for key, value in turn["reply"].items()}
        spans = [span.to_dict() for span in exchange.context.trace.spans]
        self.threads.amend_turn(
            thread, thread.row["turns"], **self._as_kept(reply, turn.get("earlier", []) + spans)
        )

    def finish(self, thread: Thread) -> StepResult:
        """Take over a submit that a crash left behind, or retry one that failed. May raise Conflict."""
        if not (thread.id and (thread.abandoned or thread.failed_submit)):
            raise Conflict
        exchange = self.exchange(thread, Step())
        outcome = exchange.retry(thread.state)
        result, fault = outcome.reply, next(iter(outcome.faults), None)
        sound = exchange.state.status == Status.SUBMITTING
        columns = new_claim(self.settings.submit_lease) if sound else released(fault)
        if fault and is_passing(fault):
            raise Busy from fault
        held = self.threads.write(thread, exchange.state, **columns)
        [last] = self.threads.turns(thread.id, thread.row["turns"])
        turn = {"reply": last["reply"], "earlier": last["trace"]}
        if not sound:
            self.amend_turn(held, turn, exchange, result)
        self.db.session.commit()
        return Submission(self, held, exchange, turn).run() if sound else result

    def finish_abandoned(self) -> Iterator[StepResult]:
        """Finish each confirmed submit whose lease has run out."""
        threads = self.tables.threads
        abandoned = (threads.c.status == Status.SUBMITTING.value) & (threads.c.lease_until < time.time())
        for id in self.threads.execute(sa.select(threads.c.id).where(abandoned)).scalars().all():
            self.db.session.rollback()
            thread = self.threads.get(id)
            if thread and thread.abandoned and self.registry.get(thread.state.intake):
                with suppress(Conflict, Busy):
                    yield self.finish(thread)
        self.db.session.rollback()

    def send(self, signal: Signal, exchange: Exchange, **details: Any) -> None:
        """What a signal reports is already committed, so one receiver's fault stops nothing else."""
        context = exchange.context
        for receiver in signal.receivers_for(self.app) if signal.receivers else ():
            try:
                receiver(
                    self.app, intake=exchange.intake, thread_id=context.thread_id, context=context, **details
                )
                self.db.session.commit()  # so that none of its work is mixed with a submit that follows
            except Exception as fault:
                self.db.session.rollback()
                exchange.log(fault)
