"""Running `submit` or `handoff` once for a claimed thread, and putting a failure right.

A claim has a lease. An expired claim has committed nothing, so it can be taken over; doing so raises the
row's version, and the old holder's commit then fails.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import Any

from .. import signals
from ..dialogue import Masker, Phase, State, Step, close_failure
from ..errors import Invalid
from ..runtime.exchange import Exchange
from ..runtime.playing import Outcome
from . import bookings, replies, transaction
from .errors import Busy, Conflict, is_passing
from .journal import Entry
from .store import Store
from .threads import Thread, utcnow
from .turns import Message, note


def submit(
    store: Store, claimed: Thread, exchange: Exchange, *, visitor_waits: bool, keep_reply: bool
) -> Outcome:
    """Run `submit` or `handoff`. Its reply is stored only if a visitor waits for it.

    Raises Conflict if a rival took the claim, and Busy if the database got in the way.
    """
    spans = exchange.context.trace.spans
    earlier = len(spans)

    def record(outcome: Outcome, notes: list[Message]) -> None:
        entry = Entry(notes, spans[earlier:])
        if visitor_waits:
            entry.tell(outcome.reply, keep=keep_reply)
        store.handoffs.tell_staff(claimed, store.journal.record(claimed, outcome.state, entry))

    locks = bookings.locks_for(exchange)
    try:
        store.counters.prepare(locks)
        with transaction.one_transaction(store.db):
            bookings.claim_times(exchange, store.counters, locks)
            returned = exchange.perform()
            store.session.flush()  # so that a returned model has its key, and a broken one fails here
            outcome = exchange.succeeded(returned)
            store.handoffs.complete_reply(claimed, outcome, None, exchange.context)
            record(outcome, [] if visitor_waits else [note("It went through.")])
            store.outbox.queue(claimed, outcome.state, utcnow())
    except Conflict:
        raise
    except Exception as fault:
        if is_passing(fault):
            # Still confirmed: end the lease, so that the next request or `deliver` can finish it at once.
            store.threads.write(claimed, claimed.state, lease_until=0)
            store.session.commit()
            raise Busy from fault
        fault = bookings.as_lost_time(fault, exchange) if locks else fault
        outcome = exchange.failed(fault)
        failed = outcome.state.failure is not claimed.state.failure or not isinstance(fault, Invalid)
        store.session.rollback()
        record(outcome, [failure_note(outcome.state)] if failed else [])
        store.session.commit()
        if failed:  # and not merely refused, to a visitor who can mend it
            store.send_signal(signals.failed, exchange, error=fault)
        return outcome

    values = exchange.context.values
    if outcome.state.phase is Phase.HANDED_OFF:
        store.send_signal(signals.handed_off, exchange, values=values)
    else:
        store.send_signal(signals.submitted, exchange, values=values, result=outcome.state.result)
    return outcome


# Putting a failure right. Each raises Conflict if the thread has changed since it was read.


def can_retry(store: Store, thread: Thread) -> bool:
    return (thread.cut_short or thread.state.can_retry) and store.spec(thread.state) is not None


def retry(
    store: Store,
    thread: Thread,
    corrections: Mapping[str, Any] | None = None,
    why: Callable[[State], Message] = lambda state: note("It had been cut short, and was tried again."),
    visitor_waits: bool = False,
) -> Outcome:
    """Submit what was confirmed, if it is still valid. `why` words a note, given the state to be sent.

    `visitor_waits` if the request that confirmed it has come again.
    """
    if not can_retry(store, thread):
        raise Conflict
    exchange = store.exchange(thread, Step())
    outcome = exchange.retry(thread.state, corrections or {})
    if busy := next(filter(is_passing, outcome.faults), None):
        raise Busy from busy
    store.session.rollback()  # whatever the validators wrote, they wrote when it was confirmed
    state = outcome.state
    entry = Entry([why(state)], exchange.context.trace.spans)
    if state.phase.running:
        entry.reply = replies.PENDING if visitor_waits else {}
    elif state.failure is thread.state.failure:
        entry.messages.append(note(f"The correction was refused. {outcome.reply.short_message}"))
    else:
        entry.messages.append(failure_note(state))
    redact = Masker(exchange.spec, state).redactor(thread.state, exchange.context)
    saved = store.journal.record(thread, state, entry, redact)
    store.session.commit()
    return (
        submit(store, saved, exchange, visitor_waits=visitor_waits, keep_reply=visitor_waits)
        if state.phase.running
        else outcome
    )


def close(store: Store, thread: Thread, why: Message) -> None:
    """Take a failure off the list, without submitting it."""
    state = thread.state.copy()
    if thread.cut_short:
        state.fail(Busy())
    if not state.failure or state.phase.running:
        raise Conflict
    store.journal.record(thread, close_failure(state), Entry([why]))
    store.session.commit()


def finish_cut_short(store: Store) -> Iterator[Outcome]:
    """Finish each confirmed submit whose lease has run out."""
    for id in store.threads.ids(store.threads.cut_short()):
        store.session.rollback()
        if (thread := store.threads.get(id)) and thread.cut_short:
            with suppress(Conflict, Busy):
                yield retry(store, thread)
    store.session.rollback()


def failure_note(state: State) -> Message:
    assert state.failure
    action, reason, error = state.failure.action, state.failure.reason, state.failure.error
    return note(f"The {action} was refused. {reason}" if reason else f"The {action} failed with {error}.")
