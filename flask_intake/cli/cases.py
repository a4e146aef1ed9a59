"""The turns that `flask intake eval` scores, one JSON object a line."""

from __future__ import annotations

import datetime as dt
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import click

from ..text import MAX_MESSAGE
from ..wording import parse_locale
from .common import printable

_TEXT, _OBJECT = (str, "a string"), (dict, "an object")
_KEYS: dict[str, tuple[type, str]] = {
    "text": _TEXT,
    "intake": _TEXT,
    "known": _OBJECT,
    "asked": _TEXT,
    "values": _OBJECT,
    "submits": (bool, "true or false"),
    "today": _TEXT,
    "locale": _TEXT,
    "stage": _TEXT,
}
_ALIASES = {"message": "text", "form": "intake"}


@dataclass
class Case:
    line: int
    text: str
    submits: bool
    intake: str | None = None
    known: dict[str, Any] = field(default_factory=dict)  # the answers before the turn
    asked: str | None = None
    values: dict[str, Any] = field(default_factory=dict)  # the answers that it should change
    today: dt.date | None = None
    locale: str | None = None
    stage: str | None = None  # a group to report it in


class BadCase(click.ClickException):
    def __init__(self, problem: str) -> None:
        super().__init__(printable(problem))


@contextmanager
def at_line(number: int) -> Iterator[None]:
    try:
        yield
    except click.ClickException as error:
        raise BadCase(f"line {number}: {error.message}") from None


def read_cases(lines: Iterable[str]) -> list[Case]:
    cases = []
    try:
        for number, line in enumerate(lines, 1):
            if line.strip():
                with at_line(number):
                    cases.append(_case(number, line))
    except UnicodeDecodeError:
        raise BadCase("The file is not UTF-8. Save it as UTF-8.") from None
    if not cases:
        raise BadCase("The file has no turns.")
    return cases


def _case(number: int, line: str) -> Case:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError) as error:
        cause = f"{error.msg}, column {error.pos + 1}" if isinstance(error, json.JSONDecodeError) else error
        raise BadCase(f"not JSON ({cause}). Write each turn as one object on one line.") from None
    if not isinstance(record, dict):
        raise BadCase('write each turn as one object on one line, such as {"text": "...", "values": {}}.')
    given: dict[Any, Any] = {
        _ALIASES.get(key, key): value for key, value in record.items() if value is not None
    }
    for key, value in given.items():
        if key not in _KEYS:
            raise BadCase(f"unknown key {key!r}. Use: {', '.join(_KEYS)}.")
        if not isinstance(value, _KEYS[key][0]):
            raise BadCase(f"{key!r} must be {_KEYS[key][1]}.")
    text = given.get("text", "")
    if not text.strip() or len(text) > MAX_MESSAGE:
        raise BadCase(f"'text' must be what the person says, in at most {MAX_MESSAGE:,} characters.")
    if "locale" in given and not parse_locale(given["locale"]):
        raise BadCase(f"'locale' is {given['locale']!r}. Use a tag such as en-GB.")
    if "today" in given:
        try:
            given["today"] = dt.date.fromisoformat(given["today"].strip())
        except ValueError:
            raise BadCase(f"'today' is {given['today']!r}. Write it as YYYY-MM-DD.") from None
    given.setdefault("submits", given.get("stage") == "confirm")
    return Case(number, **given)
