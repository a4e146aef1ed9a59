"""Stops calling a failing provider for a while, and keeps the log to one line a cause."""

from __future__ import annotations

import logging
import threading
import time

log = logging.getLogger("flask_intake.llm")

LIMIT = 3  # outages in a row
PAUSE = 30  # seconds


class Breaker:
    def __init__(self, name: str) -> None:
        self.name = name
        self._lock = threading.Lock()
        self._outages = 0  # in a row
        self._reopens = 0.0
        self._logged: set[str] = set()

    @property
    def paused(self) -> bool:
        return self._outages >= LIMIT and time.monotonic() < self._reopens

    def admit(self) -> bool:
        """Whether a call may go ahead. After a pause, one call tries the provider for everyone."""
        with self._lock:
            if self.paused:
                return False
            self._reopens = time.monotonic() + PAUSE
            return True

    def record(self, error: str | None, *, outage: bool) -> None:
        """Only outages count: a visitor who provokes refusals must not switch the model off for others."""
        with self._lock:
            self._outages = self._outages + 1 if outage else 0
            self._reopens = time.monotonic() + PAUSE
            if error is None:
                self._logged.clear()
            elif (kind := error.partition(":")[0]) not in self._logged:
                self._logged.add(kind)
                log.warning("Model %s failed (%s)", self.name, error)
