"""What a conversation remembers between turns, and what a turn brings."""

from __future__ import annotations

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Self

from ..errors import SetupError
from ..intake import Spec
from .phases import NEXT, STATUSES, Move, Phase, Status

FORMAT = 2  # of stored state; a generated migration cannot move data, so `from_dict` must

FINAL = frozenset(STATUSES[phase] for phase in Phase if phase.final)
CLOSED = FINAL | {Status.SUBMITTING}  # the visitor can change nothing


@dataclass
class Step:
    """A visitor's input to one turn."""

    message: str = ""
    values: Mapping[str, Any] = field(default_factory=dict)  # typed: chips, pickers, card edits
    confirm: bool | None = None
    revision: int | None = None  # of the reply that the visitor is looking at
    prefill: Mapping[str, Any] = field(default_factory=dict)  # for a new thread only; not input by itself
    earlier: Sequence[str] = ()  # what was said before a new thread began
    finish_later: bool | str = False  # a request for a link, with the address if that is known

    @property
    def has_input(self) -> bool:
        return bool(self.message or self.values or self.confirm is not None or self.finish_later)


@dataclass(frozen=True)
class Failure:
    """A submit or a handoff that did not go through, with the answers as they were confirmed."""

    action: Literal["submit", "handoff"]
    values: dict[str, Any]
    labels: dict[str, str]
    digest: str | None
    error: str  # the exception's class
    reason: str = ""  # why the answers were refused, if they were


@dataclass
class State:
    """Values are in their JSON forms, under flat names such as `address.city`."""

    key: str = ""  # the idempotency key
    intake: str | None = None  # None until the shared chat has chosen
    version: str = ""
    phase: Phase = Phase.OPENING
    values: dict[str, Any] = field(default_factory=dict)
    revision: int = 0
    shown: str | None = None  # a digest of the summary that the visitor has seen
    asked: str | None = None  # the slot that the open question is about
    misses: int = 0  # replies in a row that got nowhere
    remarked: bool = False  # the summary came with a remark, which an "ok" may only acknowledge
    revisit: list[str] = field(default_factory=list)  # slots to ask for before any other
    checks: dict[str, Any] = field(default_factory=dict)  # likely values that await a yes
    checking: list[str] = field(default_factory=list)  # those of them that the open question is about
    doubts: dict[str, list[Any]] = field(default_factory=dict)
    halves: dict[str, str] = field(default_factory=dict)
    open_groups: dict[str, dict[str, Any]] = field(default_factory=dict)  # see `groups/`
    searches: dict[str, dict[str, Any]] = field(default_factory=dict)  # see `appointments/`
    skipped: list[str] = field(default_factory=list)
    postponed: list[str] = field(default_factory=list)  # slots to ask for after all others
    defaults: dict[str, Any] = field(default_factory=dict)  # computed once, so that the summary holds still
    undo: list[dict[str, Any]] = field(default_factory=list)  # for each recent turn, what it overwrote
    masked: list[str] = field(default_factory=list)  # these stay masked if their slots are ever removed
    wary: bool = False  # a secret was the last thing asked for or given, so the next message may hold one
    labels: dict[str, str] = field(default_factory=dict)  # computed choices, as they were shown
    routed: bool = False  # whether it began in the shared chat
    opening: list[str] = field(default_factory=list)  # what was said there, for an intake yet to be chosen
    offered: str | None = None  # the intake that it has offered to switch to
    ending: dict[str, Any] = field(default_factory=dict)  # a `Stop`: its message, params, outcome and slot
    listed: dict[str, Any] = field(default_factory=dict)  # numbered options: see `replies/plain_text.py`
    handoff: dict[str, Any] = field(default_factory=dict)  # see `handoffs.py`
    failure: Failure | None = None  # it stays, whatever is said next, until it is made good or closed
    record: Any = None  # the app's record that the thread is about, as `dump_record` gives it
    loaded: dict[str, Any] = field(default_factory=dict)  # that record's `values` and `labels`: see `loading`
    result: Any = None
    erased: bool = False
    language: str | None = None  # of the replies, if it is not the visitor's first; "" is plain English

    @classmethod
    def begin(cls, spec: Spec | None) -> Self:
        """With no intake, the visitor's words will choose one."""
        key = f"intake-{secrets.token_hex(16)}"
        return cls(key, spec.id, spec.version) if spec else cls(key, phase=Phase.CHOOSING, routed=True)

    def can(self, move: Move) -> bool:
        return (self.phase, move) in NEXT

    def move(self, move: Move) -> None:
        self.phase = NEXT[self.phase, move]

    @property
    def status(self) -> str:
        if self.failure and self.phase.open:
            return Status.ERROR.value
        if self.ending and self.phase.open:  # also while a correction is being asked for
            return Status.ENDED.value
        if self.phase == Phase.CHOOSING and not self.misses:
            return Status.COLLECTING.value
        return STATUSES[self.phase].value

    @property
    def can_retry(self) -> bool:
        return bool(self.failure) and self.phase.open

    def clear(self, *names: str) -> None:
        """Put these attributes back as they are in a new thread."""
        for name in names:
            setattr(self, name, _shallow(_BLANK[name]))

    def clear_questions(self) -> None:
        self.clear(
            "asked", "revisit", "checks", "checking", "doubts", "halves", "searches", "opening", "offered"
        )

    def clear_answers(self) -> None:
        self.clear_questions()
        self.clear("values", "labels", "defaults", "open_groups", "loaded", "undo")
        self.clear("shown", "misses", "skipped", "postponed", "ending")

    def fail(self, fault: BaseException, reason: str = "", values: dict[str, Any] | None = None) -> None:
        """Record that what was confirmed did not go through. A failed handoff never hides a failed submit."""
        action: Any = "handoff" if self.phase == Phase.HANDING_OFF else "submit"
        if not (action == "handoff" and self.failure and self.failure.action == "submit"):
            error = type(fault).__name__[:200]
            self.failure = Failure(
                action, dict(values or self.values), self.labels, self.shown, error, reason
            )
        if self.phase.running:
            self.move(Move.FAIL)

    def confirmed(self) -> Self:
        """A copy with the answers that a failure is about. A handoff takes the latest, if there are any."""
        state, failure = self.copy(), self.failure
        if failure and not self.phase.running and (failure.action == "submit" or not self.values):
            state.values, state.labels, state.shown = dict(failure.values), failure.labels, failure.digest
        return state

    def emptied(self) -> Self:
        """What is left of a thread that has been erased: enough to know that it has ended."""
        return type(self)(self.key, self.intake, phase=self.phase, erased=True)

    def copy(self) -> Self:
        return type(self)(*[v.copy() if type(v) in (dict, list) else v for v in vars(self).values()])

    def to_dict(self) -> dict[str, Any]:
        kept = {name: value for name, value in vars(self).items() if value != _BLANK[name]}
        failure = {"failure": dict(vars(self.failure))} if self.failure else {}
        return {"format": FORMAT, **kept, "phase": self.phase.value, **failure}

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        if data.get("format") not in (1, FORMAT):
            raise SetupError(
                f"This state has format {data.get('format')!r}. Upgrade flask-intake to open it."
            )
        data = _from_format_1(data) if data["format"] == 1 else data
        kept = {name: _shallow(value) for name, value in data.items() if name in _BLANK}
        kept["phase"] = Phase(data["phase"])
        kept["failure"] = Failure(**data["failure"]) if data.get("failure") else None
        return cls(**kept)


def close_failure(state: State) -> State:
    """Staff have dealt with a failure. A failed submit ends there, so that it is not also sent later."""
    closed = state.copy() if state.phase == Phase.CANCELLED else state.confirmed()
    if state.failure and state.failure.action == "submit" and state.phase.open:
        closed.clear_questions()
        closed.move(Move.CLOSE)
    closed.failure = None
    return closed


def _from_format_1(data: Mapping[str, Any]) -> dict[str, Any]:
    """It had a status, the kind of prompt that was open, and the status that a submit or handoff led to."""
    status, handoff = data.get("status"), data.get("ending") == "handed_off"
    prompts = {"answer": "asking", "summary": "reviewing", "change": "changing", "cancel": "cancelling"}
    phase = prompts.get(data.get("awaiting", ""), "opening") if data.get("intake") else "choosing"
    if status in CLOSED:
        renamed = {"executed": "submitted", "submitting": "handing_off" if handoff else "submitting"}
        phase = renamed.get(status, status)
    failure = None
    if status == Status.ERROR and data.get("ending"):
        answers = data.get("values", {}), data.get("labels", {}), data.get("shown")
        failure = vars(Failure("handoff" if handoff else "submit", *answers, error="Exception"))
    return {**data, "phase": phase, "failure": failure, "ending": {}}  # `ending` now means a `Stop`


def _shallow(value: Any) -> Any:
    """Deep enough: a turn replaces the items of a state's lists and dicts, and never alters one."""
    return value.copy() if type(value) in (dict, list) else value


_BLANK = vars(State())
