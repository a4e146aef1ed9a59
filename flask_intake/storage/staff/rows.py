"""A thread's answers in the words that staff read, in the console and in email."""

from __future__ import annotations

import datetime as dt
from contextlib import suppress
from dataclasses import replace
from typing import Any
from zoneinfo import ZoneInfo

from ...context import Context
from ...dialogue import State
from ...dialogue.replies import stored_answers
from ...errors import Invalid
from ...intake import Spec
from ...settings import Settings
from ...slots import Appointment, Consent
from ...text import MASK
from ...wording import words_for
from ..threads import Thread


def staff_context(thread: Thread, settings: Settings) -> Context:
    """In the app's own language, whichever the visitor spoke."""
    return replace(thread.context(settings), words=words_for(None, settings.translations))


def staff_rows(spec: Spec | None, thread: Thread, state: State, settings: Settings) -> list[dict[str, Any]]:
    """Times are as the visitor saw them, and name their zone if it isn't the app's."""
    context = staff_context(thread, settings)
    rows, visitors_zone = stored_answers.rows(spec, state, context), str(context.now.tzinfo)
    for row in rows:
        slot = spec.fields.get(row["slot"]) if spec else None
        raw = state.values.get(row["slot"])  # an answer that was removed from a record has a row too
        if isinstance(slot, Consent) and isinstance(raw, dict):
            moment = dt.datetime.fromisoformat(raw["time"]).astimezone(ZoneInfo(settings.timezone))
            row["text"] += f" (version {raw['version']}, agreed {moment.day} {moment:%b %Y, %H:%M %Z})"
        elif not slot or row["text"] == MASK:
            continue
        elif isinstance(slot, Appointment):
            with suppress(Invalid):  # removed, or stored before a deploy made it one
                if row.get("was"):
                    was = slot.at_home(state.loaded["values"][slot.name], context)
                    row |= {"was": was, "change": row["change"].replace(row["was"], was)}
                row["text"] = slot.at_home(raw, context)
        elif raw is not None and visitors_zone != settings.timezone:
            with suppress(Exception):  # the slot has been retyped since, as `stored_answers.rows` allows
                if any(part.kind in ("time", "datetime") for _, part, _ in slot.walk(raw, slot.path)):
                    row["text"] += f" ({visitors_zone}{_in_zone(raw, settings.timezone)})"
    return rows


def _in_zone(raw: Any, zone: str) -> str:
    """A time with no day can't be converted, as the gap between two zones changes through the year."""
    if not (isinstance(raw, str) and "T" in raw):
        return ""
    moment = dt.datetime.fromisoformat(raw).astimezone(ZoneInfo(zone))
    return f"; {moment.day} {moment:%b, %H:%M %Z}"
