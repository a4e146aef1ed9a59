"""What happened in a turn. `phrases.py` words these, and reports count them."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from typing import Any

from ..errors import Invalid


class Note(Enum):
    """Something to tell the visitor, other than a value or a question."""

    GREETING = auto()
    CHOSE = auto()
    RESTARTED = auto()
    UNDONE = auto()
    NOTHING_TO_UNDO = auto()
    CLEARED = auto()
    NEEDED = auto()
    UNSURE = auto()
    POSTPONED = auto()
    WHY = auto()
    GAVE_UP = auto()
    HELP = auto()
    OPTIONS = auto()
    ANSWERS_SO_FAR = auto()
    WAITING = auto()
    HELD_BACK = auto()
    NEEDS_A_YES = auto()
    NOT_UNDERSTOOD = auto()
    NOTHING_CHANGED = auto()
    OUT_OF_DATE = auto()
    NOBODY_HERE = auto()
    CANCELLED = auto()


@dataclass(frozen=True)
class Changed:
    slot: str
    before: Any  # its JSON form, which may be a secret, or None
    said: Any = None  # what the new value was read from, which may be one too


@dataclass(frozen=True)
class Listed:
    """An item of a repeated group has been finished, changed or removed."""

    slot: str
    do: str  # "add", "set" or "remove"
    position: int
    item: dict[str, Any]  # its JSON forms, which may be secrets


@dataclass(frozen=True)
class Refused:
    slot: str  # empty for the form as a whole
    error: Invalid
    told: bool = True  # a stray name in a prefill is the developer's mistake, and isn't read out


@dataclass(frozen=True)
class Missed:
    slot: str | None  # what had been asked for, when a message got nowhere


@dataclass(frozen=True)
class Noted:
    note: Note
    slot: str | None = None


@dataclass(frozen=True)
class Answered:
    text: str | None  # the reply to the visitor's own question, if one is known


@dataclass(frozen=True)
class Failed:
    fault: Exception  # raised by the app's code


Event = Changed | Listed | Refused | Missed | Noted | Answered | Failed


class Trouble(StrEnum):
    """Why a message got nowhere. Reports list such messages."""

    MISUNDERSTOOD = auto()
    UNANSWERED = auto()


def trouble_in(events: list[Event], at_yes_or_no: bool) -> Trouble | None:
    """The "no" that turns down a check is a miss, but was itself understood."""
    if Answered(None) in events:
        return Trouble.UNANSWERED
    kinds = set(map(type, events))
    return Trouble.MISUNDERSTOOD if Missed in kinds and Changed not in kinds and not at_yes_or_no else None
