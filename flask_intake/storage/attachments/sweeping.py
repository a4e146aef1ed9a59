"""Clearing away files that were never submitted. Each is first looked at a day after its upload began."""

from __future__ import annotations

import datetime as dt
import time
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import sqlalchemy as sa

from ...dialogue import Phase
from ...intake import Intake, spec_of
from ...registry import Registry
from ...settings import Settings
from ...slots.files import file_slots, files_in
from ..delivery.deliveries import Deliveries
from ..threads import Thread, Threads, utcnow
from .files import DAY, FileRecords, early_key

_BATCH = 100
_SHOWN_TO_STAFF = (Phase.SUBMITTED, Phase.HANDED_OFF, Phase.CLOSED)


@dataclass
class Sweeper:
    registry: Registry
    settings: Settings
    files: FileRecords
    threads: Threads
    deliveries: Deliveries

    @property
    def in_use(self) -> bool:
        return any(_takes_files(intake) for intake in self.registry)  # type: ignore[arg-type]

    def sweep(self) -> int:
        """Look at each file that is due, and return how many were deleted. Commits."""
        deleted = 0
        while rows := self.files.due(_BATCH):
            deleted += sum(map(self._settle, rows))
        self.files.session.rollback()
        return deleted

    def _settle(self, row: sa.Row[Any]) -> bool:
        thread = self._thread_of(row) if row.checksum else None
        if not (thread and self._is_needed(row.id, thread)):
            return self.files.discard(row.id)
        state, c = thread.state, self.files.table.c
        # Not after a handoff, which staff may hand back.
        for_good = state.phase in (Phase.SUBMITTED, Phase.CLOSED) and _holds(state.values, row.id)
        due = None if for_good else time.time() + DAY
        self.files.change(
            (c.id == row.id) & c.thread_key.is_not(None), thread_key=state.key, sender_key=None, due=due
        )
        self.files.session.commit()
        return False

    def _thread_of(self, row: sa.Row[Any]) -> Thread | None:
        named = map(self.threads.get, self.threads.ids(self.threads.table.c.name_key == row.name_key))
        for thread in named:
            if thread and row.thread_key in (thread.state.key, early_key(thread.row)):
                return thread
        return None

    def _is_needed(self, id: str, thread: Thread) -> bool:
        state = thread.state
        if state.failure and _holds(state.failure.values, id):
            return True
        if state.phase.running or state.phase in _SHOWN_TO_STAFF:
            # A sensitive answer has left the thread by now, but `after_submit` may still be owed it.
            return _holds(state.values, id) or any(
                row.due is not None for row in self.deliveries.of([thread.id])
            )
        recent = utcnow() - thread.row["updated_at"] < dt.timedelta(days=self.settings.upload_days)
        return recent and _holds([state.values, state.open_groups], id)


@lru_cache(maxsize=1024)
def _takes_files(intake: type[Intake]) -> bool:
    return any(file_slots(spec_of(intake).slots.values()))


def _holds(answers: Any, id: str) -> bool:
    return any(each["id"] == id for each in files_in(answers))
