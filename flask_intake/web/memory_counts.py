"""Rate limit counts for one worker. The stock `memory://` store starts a thread every 10 ms to sweep."""

from __future__ import annotations

import threading
import time

from limits.storage import Storage

SWEEP_EVERY = 60  # seconds


class MemoryCounts(Storage):
    def __init__(self) -> None:
        super().__init__()
        self._windows: dict[str, tuple[int, float]] = {}  # each key's count, and when it ends
        self._counting = threading.Lock()
        self._next_sweep = 0.0

    def _window(self, key: str, seconds: float = 0) -> tuple[int, float]:
        """The open one, or else a new one of that length."""
        count, end = self._windows.get(key, (0, 0.0))
        return (count, end) if end > time.time() else (0, time.time() + seconds)

    def incr(self, key: str, expiry: int, amount: int = 1) -> int:
        with self._counting:
            if (now := time.time()) >= self._next_sweep:
                self._windows = {name: each for name, each in self._windows.items() if each[1] > now}
                self._next_sweep = now + SWEEP_EVERY
            count, end = self._window(key, expiry)
            self._windows[key] = count + amount, end
            return count + amount

    def get(self, key: str) -> int:
        return self._window(key)[0]

    def get_expiry(self, key: str) -> float:
        return self._window(key)[1]

    def clear(self, key: str) -> None:
        self._windows.pop(key, None)

    def reset(self) -> None:
        self._windows.clear()

    def check(self) -> bool:
        return True

    @property
    def base_exceptions(self) -> tuple[()]:
        return ()
