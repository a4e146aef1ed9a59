"""Blinker signals, sent after the commit that they report. The sender is the Flask app.

Each carries `intake` (the class), `thread_id` and `context`.
"""

from __future__ import annotations

from blinker import Namespace

__all__ = ["cancelled", "ended", "failed", "handed_off", "started", "submitted"]

_signals = Namespace()

started = _signals.signal("intake-started", "A thread has begun.")
submitted = _signals.signal(
    "intake-submitted", "A thread was submitted. It also carries `values`, and the `result` of `submit`."
)
failed = _signals.signal(
    "intake-failed", "`submit` or `handoff` raised an exception, which it carries as `error`."
)
ended = _signals.signal(
    "intake-ended",
    "The app raised `Stop`, whose `outcome` it carries. The visitor may yet correct an answer and go on.",
)
cancelled = _signals.signal("intake-cancelled", "The visitor cancelled.")
handed_off = _signals.signal(
    "intake-handed-off", "The visitor asked for a person. It also carries the `values` so far."
)
