"""What a conversation remembers between turns, and what a turn brings."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Self

from ..errors import SetupError
from ..reading import Awaiting

FORMAT = 1  # of stored state; a generated migration cannot move data, so `from_dict` must


class Status(StrEnum):
    COLLECTING = "collecting"
    NEEDS_CLARIFICATION = "needs_clarification"
    INVALID = "invalid"
    NEEDS_CONFIRMATION = "needs_confirmation"
    SUBMITTING = "submitting"
    ERROR = "error"
    EXECUTED = "executed"
    CANCELLED = "cancelled"
    HANDED_OFF = "handed_off"


FINAL = frozenset({Status.EXECUTED, Status.CANCELLED, Status.HANDED_OFF})
CLOSED = FINAL | {Status.SUBMITTING}  # the person can change nothing


@dataclass
class Step:
    """A person's input to one turn."""

    message: str = ""
    values: Mapping[str, Any] = field(default_factory=dict)  # typed: chips, pickers, card edits
    confirm: bool | None = None
    revision: int | None = None  # of the card that the person is looking at
    prefill: Mapping[str, Any] = field(default_factory=dict)  # for a new thread only; not input by itself
    earlier: Sequence[str] = ()  # what was said before a new thread began

    @property
    def has_input(self) -> bool:
        return bool(self.message or self.values or self.confirm is not None)


@dataclass
class State:
    """Plain JSON throughout. Values are in their JSON forms, under flat names such as `address.city`."""

    key: str = ""  # the idempotency key
    intake: str | None = None  # None until the one chat for everything has chosen
    version: str = ""
    status: str = Status.COLLECTING.value
    values: dict[str, Any] = field(default_factory=dict)
    revision: int = 0
    shown: str | None = None  # a digest of the summary that the person has seen
    awaiting: str = Awaiting.OPENING.value
    asked: str | None = None
    misses: int = 0  # replies in a row that got nowhere
    revisit: list[str] = field(default_factory=list)  # slots to ask for before any other
    doubts: dict[str, list[Any]] = field(default_factory=dict)
    halves: dict[str, str] = field(default_factory=dict)
    skipped: list[str] = field(default_factory=list)
    defaults: dict[str, Any] = field(default_factory=dict)  # computed once, so that the summary holds still
    undo: list[dict[str, Any]] = field(default_factory=list)  # for each recent turn, what it overwrote
    masked: list[str] = field(default_factory=list)  # these stay masked if their slots are ever removed
    labels: dict[str, str] = field(default_factory=dict)  # computed choices, as they were shown
    routed: bool = False  # whether it began in the one chat for everything
    opening: list[str] = field(default_factory=list)  # what was said there before an intake was chosen
    ending: str | None = None  # the status that the running, or just failed, submit or handoff leads to
    result: Any = None

    def to_dict(self) -> dict[str, Any]:
        kept = {name: value for name, value in vars(self).items() if value != _BLANK[name]}
        return {"format": FORMAT, **kept}

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        if data.get("format") != FORMAT:
            raise SetupError(
                f"This state has format {data.get('format')!r}. Upgrade flask-intake to open it."
            )
        return cls(**{name: _shallow(value) for name, value in data.items() if name != "format"})

    def copy(self) -> Self:
        return type(self)(**{name: _shallow(value) for name, value in vars(self).items()})


def _shallow(value: Any) -> Any:
    """Deep enough: a turn replaces the items of a state's lists and dicts, and never alters one."""
    return value.copy() if type(value) in (dict, list) else value


_BLANK = vars(State())
