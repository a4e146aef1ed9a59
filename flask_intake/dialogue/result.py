"""The reply to a step."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from ..context import Context
from ..intake import Spec
from ..reading import Awaiting
from ..wording import PLACEHOLDER
from . import controls, phrases, record
from .answers import nest
from .state import FINAL, State, Status
from .turn import Turn


@dataclass
class StepResult:
    status: str
    assistant_message: str  # complete in itself, for a channel that shows nothing else
    short_message: str  # the same without the list of values, for a client that draws `summary`
    idempotency_key: str
    revision: int
    thread_id: str | None = None
    intake: str | None = None
    title: str | None = None
    echo: str | None = None  # the person's input as the transcript has it, masked where sensitive
    slots: dict[str, Any] = field(default_factory=dict)
    missing_slots: list[str] = field(default_factory=list)
    invalid_slots: dict[str, list[str]] = field(default_factory=dict)
    ready_to_confirm: bool = False
    ready_to_execute: bool = False
    executed: bool = False
    execution_result: Any = None
    prompt: dict[str, Any] | None = None
    summary: list[dict[str, Any]] | None = None
    progress: dict[str, Any] | None = None

    def to_dict(self) -> dict[str, Any]:
        return dict(vars(self))


def _sentences(parts: Iterable[str]) -> str:
    return " ".join(part for part in parts if part).replace("\n ", "\n")


def bare_result(spec: Spec | None, state: State, context: Context, *said: str) -> StepResult:
    """A reply from the stored state alone."""
    text = _sentences(said)
    result = StepResult(state.status, text, text, state.key, state.revision, context.thread_id, state.intake)
    if spec:
        result.title = context.words(spec.title)
        result.slots = dict(nest(spec, record.masked(spec, state, state.values)))
    return result


def open_result(turn: Turn) -> StepResult:
    """The reply while there is still something to ask or to confirm."""
    form, state, words = turn.form, turn.state, turn.words
    result = bare_result(form.spec, state, form.context, *turn.remarks, turn.question)
    result.slots = dict(nest(form.spec, record.masked(form.spec, state, form.dumped())))
    result.missing_slots = form.missing
    refused = turn.changes.refused.items()
    result.invalid_slots = {name or "__all__": [words.reason(error)] for name, error in refused}

    filled = [
        {"slot": name, "label": words(form.slots[name].label), "text": form.slots[name].show(value, words)}
        for name, value in form.values.items()
        if name in form.answers
    ]
    result.progress = {"done": len(filled), "total": len(filled) + len(form.to_ask()), "filled": filled}
    if state.asked:
        result.prompt = controls.prompt(form, form.slots[state.asked], turn.question)
    elif state.awaiting != Awaiting.SUMMARY:
        cancelling = state.awaiting == Awaiting.CANCEL
        result.prompt = controls.quick_replies(
            turn.question, [words("Yes"), words("No")] if cancelling else []
        )
    if state.shown and state.awaiting != Awaiting.CANCEL and state.shown == form.digest():
        result.summary = [controls.describe(form, slot) for slot in form.active]
    if state.awaiting == Awaiting.SUMMARY:
        result.ready_to_confirm = True
        result.assistant_message += "\n" + phrases.listing(form)
    return result


def look(turn: Turn) -> StepResult:
    """The reply to a step with no input. Showing a summary is the only mark that it leaves."""
    state = turn.state
    status = state.status
    turn.look()
    result = open_result(turn)
    if state.awaiting == Awaiting.OPENING:
        state.asked = None
    if status in (Status.INVALID, Status.ERROR):
        state.status = status
    return result


def _success_message(spec: Spec | None, state: State, context: Context, rows: list[dict[str, Any]]) -> str:
    """The intake's own message, unless one of its placeholders has nothing to stand for."""
    if not (spec and spec.success_message):
        return ""
    returned = state.result if isinstance(state.result, Mapping) else {"result": state.result}
    known = {key: value for key, value in returned.items() if value is not None}
    known |= {row["slot"]: row["text"] for row in rows}
    fillable = set(PLACEHOLDER.findall(spec.success_message)) <= known.keys()
    return context.words(spec.success_message, **known) if fillable else ""


def closed_result(
    spec: Spec | None, state: State, context: Context, *said: str, again: bool = False
) -> StepResult:
    """The reply once the person has nothing left to do. `again`: they wrote after it had ended."""
    words = context.words
    rows = record.rows(spec, state, context)
    match state.status:
        case Status.EXECUTED:
            text = _success_message(spec, state, context, rows) or words("Thank you, that's been sent.")
        case Status.CANCELLED:
            text = words("That's cancelled, and nothing was sent.")
        case Status.HANDED_OFF if again:
            text = words("I've kept that for the person who picks this up.")
        case Status.HANDED_OFF:
            text = words("I've passed this on to a person, with your answers so far.")
        case _:
            text = words("That's being sent. One moment, please.")
    anew = again and state.status in FINAL - {Status.HANDED_OFF}
    closing = (
        words("This conversation is finished. To make another request, start a new one.") if anew else ""
    )
    result = bare_result(spec, state, context, *said, text, closing)
    if state.status in (Status.EXECUTED, Status.SUBMITTING) and state.ending != Status.HANDED_OFF:
        result.summary, result.ready_to_execute = rows, True
    if state.status == Status.EXECUTED:
        result.executed, result.execution_result = True, state.result
    result.progress = {"done": len(rows), "total": len(rows), "filled": rows}
    return result
