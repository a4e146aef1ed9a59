"""Blinker signals, sent after the commit that they report. The sender is the Flask app.

Each carries `intake` (the class), `thread_id` and `context`. `submitted` adds `values` and `result`,
`handed_off` adds `values`, `ended` adds `outcome`, and `failed` adds `error`.
"""

from __future__ import annotations

from blinker import Namespace

_signals = Namespace()

started = _signals.signal("intake-started")
submitted = _signals.signal("intake-submitted")
failed = _signals.signal("intake-failed")
ended = _signals.signal("intake-ended")
cancelled = _signals.signal("intake-cancelled")
handed_off = _signals.signal("intake-handed-off")
