"""Threads as CSV or JSON Lines, a batch at a time, with sensitive values masked."""

from __future__ import annotations

import csv
import datetime as dt
import io
import json
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any
from zoneinfo import ZoneInfo

from ...dialogue import Masker
from ...dialogue.answers import nest
from ...slots.files import files_in
from ..threads import Thread
from .inbox import Inbox
from .misses import eval_turns

Batches = Iterable[list[Thread]]

_FIRST = ("thread_id", "intake", "status", "started_at", "updated_at")
_LAST = ("other_values", "result", "tenant_id", "actor_id", "outcome")

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r\n]")
# Where the list separator is ";", Excel ignores the quotes and starts a cell at each of these.
_INNER_FORMULA = re.compile(r'(?<=[;\t\r\n])(?=[ "]*(?:=|[-+@][^;\t\r\n]*[(|!]))')
# What a spreadsheet would take for a number or a date, and those of them that it leaves as they were.
_NUMERIC = re.compile(r"[\d\s.,:/()%-]+|\d[\d.]*[eE][-+]?\d+")
_SURVIVES = re.compile(r"0|[1-9]\d{0,10}|\d{4}-\d\d-\d\d(?: \d\d:\d\d:\d\d)?|\d\d:\d\d")


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def cell(value: Any) -> str:
    """A value as a spreadsheet should get it. A leading apostrophe marks what must stay text."""
    match value:
        case None:
            return ""
        case bool():
            return str(value).upper()
        case int() | float():
            return f"'{value}" if isinstance(value, int) and abs(value) >= 10**11 else str(value)
        case list() if all(isinstance(item, str) for item in value):
            value = ", ".join(value)
        case list() if list(files_in(value)) == value:
            value = ", ".join(file["name"] for file in value)
        case list() | dict():
            value = _json(value)
    risky = _FORMULA.match(value) or (_NUMERIC.fullmatch(value) and not _SURVIVES.fullmatch(value))
    text = _INNER_FORMULA.sub("'", value)
    return f"'{text}" if risky else text


def _entry(inbox: Inbox, thread: Thread, time: Callable[[dt.datetime], str]) -> dict[str, Any]:
    row, state = thread.row, thread.state
    masker = Masker(inbox.store.spec(state), state)
    return {
        "thread_id": row["name"],
        "intake": state.intake,
        "status": row["stage"],
        "started_at": time(row["created_at"].replace(tzinfo=dt.UTC)),
        "updated_at": time(row["updated_at"].replace(tzinfo=dt.UTC)),
        "values": masker.values(thread.state.confirmed().values),
        "result": masker.json(state.result),
        "tenant_id": row["tenant_id"],
        "actor_id": row["actor_id"],
        "outcome": row["outcome"],
    }


def json_lines(inbox: Inbox, batches: Batches) -> Iterator[bytes]:
    def line(thread: Thread) -> str:
        entry = _entry(inbox, thread, lambda moment: moment.isoformat(timespec="seconds"))
        if spec := inbox.store.spec(thread.state):
            entry["values"] = nest(spec, entry["values"])
        return json.dumps(entry) + "\n"  # escaped, as some readers end a line at U+2028

    for batch in batches:
        yield "".join(map(line, batch)).encode()


def _csv(rows: Iterable[Iterable[Any]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(map(cell, row) for row in rows)
    return text.getvalue()


def spreadsheet(inbox: Inbox, batches: Batches) -> Iterator[bytes]:
    """A column for each declared slot. Answers to slots that have since gone are in `other_values`."""
    zone, wanted = ZoneInfo(inbox.store.settings.timezone), inbox.selection.intake
    specs = [spec for spec in inbox.store.registry.specs if wanted in (None, spec.id)]
    slots = dict.fromkeys(name for spec in specs for name in spec.fields)

    def row(thread: Thread) -> list[Any]:
        entry = _entry(inbox, thread, lambda moment: f"{moment.astimezone(zone):%Y-%m-%d %H:%M:%S}")
        answers = [entry["values"].pop(name, None) for name in slots]
        entry["other_values"] = entry["values"] or None
        return [*map(entry.get, _FIRST), *answers, *map(entry.get, _LAST)]

    headers = [f"values.{name}" if name in _FIRST + _LAST else name for name in slots]
    yield _csv([[*_FIRST, *headers, *_LAST]]).encode("utf-8-sig")  # Excel needs the BOM to read UTF-8
    for batch in batches:
        yield _csv(map(row, batch)).encode()


FORMATS = {"csv": spreadsheet, "jsonl": json_lines, "turns": eval_turns}
