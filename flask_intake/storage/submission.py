"""Running `submit` under a claim, and recording how it ended.

The claim is committed first, with a lease. An expired claim has committed nothing, so it can be taken
over; doing so raises the row's version, and the old holder's commit then fails.
"""

from __future__ import annotations

import logging
import secrets
import time
from typing import TYPE_CHECKING, Any

from .. import signals
from ..dialogue import Status, StepResult
from ..dialogue.phases import Move
from ..errors import Invalid
from ..runtime.exchange import Exchange
from .attempt import Attempt, watching
from .faults import Busy, Conflict, is_passing
from .threads import Thread

if TYPE_CHECKING:
    from .store import Store

log = logging.getLogger("flask_intake")


def new_claim(lease: float) -> dict[str, Any]:
    return {"claim": secrets.token_hex(16), "lease_until": time.time() + lease}


def released(fault: BaseException | None = None) -> dict[str, Any]:
    return {"claim": None, "lease_until": None, "failure": fault and type(fault).__name__[:200]}


class Submission:
    """One attempt, by the holder of `thread`'s claim. `turn` is what its latest turn has stored."""

    def __init__(self, store: Store, thread: Thread, exchange: Exchange, turn: dict[str, Any]) -> None:
        self.store, self.threads, self.session = store, store.threads, store.threads.session
        self.claimed, self.exchange, self.turn = thread, exchange, turn
        self.marked = thread  # the row as the submission's own commit left it
        self.attempt = Attempt(self._mark_done)

    def run(self) -> StepResult:
        """Raises Conflict if a rival took the claim, and Busy if the database got in the way."""
        exchange, returned = self.exchange, None
        try:
            with watching(self.attempt):
                returned = exchange.perform()
            self.session.flush()  # so that a returned model has its key, and a broken one fails here
            if not self.attempt.committed:
                result = exchange.succeeded(returned).reply
                self._record(self.claimed, result, queue=True)
        except Exception as fault:
            self.session.rollback()
            if not self.attempt.committed:
                return self._give_up(fault)
            exchange.log(fault)
            log.error(
                "That came after submit's own commit, so the thread counts as submitted and is not retried"
            )
            returned = None
        return self._announce(self._record_late(returned) if self.attempt.committed else result)

    def _mark_done(self) -> None:
        """`submit` is committing by itself. The claim stays until its result is known."""
        state = self.claimed.state.copy()
        state.move(Move.SUCCEED)
        self.marked = self.threads.write(self.claimed, state)
        self.store.outbox.queue(self.marked)

    def _record_late(self, returned: Any) -> StepResult:
        """Commit what `submit` wrote after its first commit, and its result. Neither can undo it."""
        result = self.exchange.succeeded(returned).reply
        try:
            self._record(self.marked, result)
        except Exception as fault:
            self.session.rollback()
            self.exchange.log(fault)
        return result

    def _record(
        self, thread: Thread, result: StepResult, queue: bool = False, fault: Exception | None = None
    ) -> None:
        written = self.threads.write(thread, self.exchange.state, **released(fault))
        if queue:
            self.store.outbox.queue(written)
        self.store.amend_turn(written, self.turn, self.exchange, result)
        self.session.commit()

    def _give_up(self, fault: Exception) -> StepResult:
        exchange = self.exchange
        if isinstance(fault, Conflict):
            raise fault
        if is_passing(fault):
            # Still confirmed: end the lease, so that the next request or `deliver` can finish it at once.
            self.threads.write(self.claimed, self.claimed.state, lease_until=0)
            self.session.commit()
            raise Busy from fault
        result = exchange.failed(fault).reply
        self.session.rollback()
        refused = isinstance(fault, Invalid)
        self._record(self.claimed, result, fault=None if refused else fault)
        if not refused:
            self.store.send(signals.failed, exchange, error=fault)
        return result

    def _announce(self, result: StepResult) -> StepResult:
        exchange = self.exchange
        if result.status == Status.HANDED_OFF:
            self.store.send(signals.handed_off, exchange, values=exchange.context.values)
        else:
            self.store.send(
                signals.submitted, exchange, values=exchange.context.values, result=result.execution_result
            )
            self.store.outbox.hurry(self.claimed)
        return result
