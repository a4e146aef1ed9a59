"""A visitor's step: what is read, run and committed, and in which order.

A step reads the row, plays the turn with no lock held, and writes if nobody else has. If the turn is a
confirmation, that write is a claim, and `submitting.py` goes on from there.
"""

from __future__ import annotations

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

import sqlalchemy as sa

from .. import signals
from ..dialogue import Phase, Step, handoffs
from ..runtime.exchange import Exchange
from ..runtime.playing import Outcome
from . import replies, submitting
from .attachments.files import claim_early_files
from .errors import Busy, Conflict, TooManyTurns, is_passing
from .journal import Entry
from .replies import Reply
from .store import Store
from .tables import LONGEST_MISSED
from .threads import Thread
from .turns import Message

MAX_TRIES = 50  # each lost race means that a rival got through, so only a flood runs out of these
_SPARE_CONFIRMS = 10  # a thread at its cap of turns can still be confirmed


def step(store: Store, load: Callable[[], Thread], step: Step, request_key: str | None = None) -> Reply:
    """The reply to a request. `load` reads the thread, and is called again after a lost race."""
    thread, deadline = load(), time.monotonic() + store.settings.submit_wait
    exchange = store.exchange(thread, step)
    for _ in range(MAX_TRIES):
        pause = 0.005
        while thread.running and time.monotonic() < deadline:
            store.session.rollback()
            time.sleep(pause)
            thread, pause = load(), min(pause * 2, 0.2)
        with suppress(Conflict):
            if not thread.cut_short:
                return _answer(store, thread, exchange, request_key)
            submitting.retry(
                store, thread, visitor_waits=bool(thread.repeats) and not store.journal.replay(thread)
            )
            store.outbox.hurry()
        store.session.rollback()
        thread = load()
    raise Busy


def _answer(store: Store, thread: Thread, exchange: Exchange, request_key: str | None) -> Reply:
    state = thread.state
    if thread.repeats:
        if reply := store.journal.replay(thread):
            return reply
        exchange.step = Step()  # it was applied, but its reply was never given or is no longer kept
    elif thread.id and state.intake:
        exchange.step = replace(exchange.step, prefill={}, earlier=())

    step = exchange.step
    for_staff = state.phase is Phase.HANDED_OFF and step.message and not state.erased
    stores = step.has_input and (state.phase.open or for_staff)
    most_turns = store.settings.max_turns + (_SPARE_CONFIRMS if state.shown else 0)
    if stores and thread.row["turns"] >= most_turns:
        raise TooManyTurns
    if for_staff and handoffs.stops_waiting(step.message, state, exchange.context):
        exchange = store.exchange(thread, Step())
        outcome = exchange.advance(handoffs.taken_back(state))
        outcome.reply.echo = step.message
        store.watch_files(state)
    else:
        outcome = exchange.advance(state)
    store.handoffs.complete_reply(thread, outcome, step, exchange.context)
    # Even with no input, a numbered list must be remembered, or its numbers would mean nothing.
    if stores or (state.phase.open and outcome.state.listed != state.listed):
        return _take_turn(store, thread, exchange, outcome, request_key)
    if step.has_input:
        return outcome.reply.to_dict()
    store.session.rollback()  # the app's code may have hidden a failed statement
    return outcome.reply.to_dict() | {"transcript": store.journal.transcript(thread)}


def _take_turn(
    store: Store, thread: Thread, exchange: Exchange, outcome: Outcome, request_key: str | None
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
        if state.failure and not thread.state.failure:
            entry.messages.append(submitting.failure_note(state))
        entry.tell(outcome.reply, keep=bool(request_key))

    def record() -> Thread:
        saved = store.journal.record(thread, state, entry, outcome.redact, **columns)
        if outcome.link_to:
            store.resuming.mail_link(saved, outcome.link_to, thread.link)
        return saved

    if used_model:
        store.session.rollback()  # whatever a model had its tools write
    try:
        saved = record()
        claim_early_files(exchange.context.files)
        store.handoffs.tell_staff(thread, saved)
        store.session.commit()
    except sa.exc.SQLAlchemyError as fault:
        if is_passing(fault):
            raise
        # The app's code left a bad row or a failed transaction, which must not cost the visitor's turn.
        store.session.rollback()
        exchange.log(fault)
        saved = record()
        store.session.commit()

    if outcome.link_to or (state.phase is Phase.HANDED_OFF and state.handoff != thread.state.handoff):
        store.outbox.hurry()
    if state.intake and not (thread.id and thread.state.intake):
        store.send_signal(signals.started, exchange)
    if state.phase is Phase.CANCELLED:
        store.send_signal(signals.cancelled, exchange)
    if state.phase.running:
        outcome = submitting.submit(store, saved, exchange, visitor_waits=True, keep_reply=bool(request_key))
        store.outbox.hurry()
    if (reason := outcome.state.ending.get("outcome")) and reason != row.get("outcome"):
        store.send_signal(signals.ended, exchange, outcome=reason)
    return outcome.reply.to_dict()
