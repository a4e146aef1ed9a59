"""`StepResult`, and the replies that need only the stored state."""

from __future__ import annotations

import logging
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from ...context import Context
from ...intake import Spec
from ...slots.strings import Name, as_addressed
from ...wording import PLACEHOLDER
from ..answers import nest
from ..events import Event, Refused
from ..masking import Masker
from ..phases import Phase
from ..state import State
from . import stored_answers

log = logging.getLogger("flask_intake")


@dataclass
class StepResult:
    """The reply to a step. The HTTP API returns the same fields as JSON.

    Attributes:
        status: Where the conversation stands, as a `Status`.
        assistant_message: The whole reply as text, for a channel that shows nothing else.
        short_message: The same without the list of values, for a client that draws `summary`.
        idempotency_key: A key that is the same on every attempt to submit. It is settled by the thread's
            first input.
        revision: A number that rises whenever a yes would mean something else. Send it back with the next
            step.
        thread_id: The name of the conversation.
        intake: The intake's id, or None while the shared chat has yet to choose one.
        title: The intake's title.
        echo: The person's input as the transcript has it, with secrets masked.
        has_sensitive: Whether the form has secrets. If so, show `echo` and not what was typed.
        slots: The valid answers, in their JSON forms. Sensitive ones are `••••`.
        missing_slots: The names of the slots that still need an answer.
        invalid_slots: The reasons for each refusal, by slot name, with `__all__` for the form as a whole.
        ready_to_confirm: Whether the summary is showing.
        ready_to_execute: Whether the summary has been confirmed.
        executed: Whether the form has been submitted.
        execution_result: What `submit` returned, as JSON.
        prompt: The question, with its `slot`, `control` and `options`. If `slot` is None, send an option's
            label as the message.
        summary: The rows of the summary card.
        progress: How many questions are `done` of the `total`, what is `filled` so far, and any `sections`.
        links: The links in the intake's own wording, if it has any. Each has its `text`, `label` and `url`.
        handoff: How things stand with staff. It is None until the visitor has asked for a person.
        finish_later: None unless a link can be asked for. It has a button's `label`, whether the form is
            `asking` for the address, and a `message` about this turn's request.
    """

    status: str
    assistant_message: str
    short_message: str
    idempotency_key: str
    revision: int
    thread_id: str | None = None
    intake: str | None = None
    title: str | None = None
    echo: str | None = None
    has_sensitive: bool = False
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
    links: list[dict[str, str]] | None = None
    handoff: dict[str, Any] | None = None
    finish_later: dict[str, Any] | None = None

    def to_dict(self) -> dict[str, Any]:
        """Return the fields as a dict that is fit for JSON."""
        return dict(vars(self))


def bare_result(spec: Spec | None, state: State, context: Context, said: Iterable[str]) -> StepResult:
    """A reply from the stored state alone."""
    text = " ".join(dict.fromkeys(filter(None, said))).replace("\n ", "\n")
    result = StepResult(state.status, text, text, state.key, state.revision, context.thread_id, state.intake)
    if spec:
        result.title = context.words(spec.title)
        result.slots = dict(nest(spec, Masker(spec, state).values(state.values)))
    return result


def reasons(events: list[Event], masker: Masker, context: Context) -> dict[str, list[str]]:
    """The app's own refusal may quote any value."""
    refusals = (event for event in events if isinstance(event, Refused))
    return {each.slot or "__all__": [masker.text(context.words.reason(each.error))] for each in refusals}


def _success_message(spec: Spec | None, state: State, context: Context, rows: list[dict[str, Any]]) -> str:
    """The intake's own message, unless one of its placeholders has nothing to stand for."""
    if not (spec and spec.success_message):
        return ""
    returned = state.result if isinstance(state.result, Mapping) else {"result": state.result}
    known = {key: value for key, value in returned.items() if value is not None}
    for row in rows:
        slot, text = spec.fields.get(row["slot"]), row["text"]
        known[row["slot"]] = as_addressed(text) if isinstance(slot, Name) else text
    missing = set(PLACEHOLDER.findall(context.words(spec.success_message))) - known.keys()
    for name in missing - spec.fields.keys() - returned.keys():
        log.warning("%s: {%s} in success_message is no slot, and submit didn't return it.", spec.id, name)
    return "" if missing else context.words(spec.success_message, **known)


def closed_result(
    spec: Spec | None,
    state: State,
    context: Context,
    remarks: Iterable[str] = (),
    cancelled: bool = False,
    again: bool = False,
) -> StepResult:
    """The reply once the visitor has nothing left to do.

    `cancelled`: they have just given up answers. `again`: they wrote after it had ended.
    """
    words, phase = context.words, state.phase
    rows = stored_answers.rows(spec, state, context)
    kept = again and phase == Phase.HANDED_OFF and not state.erased
    match phase:
        case Phase.SUBMITTED if again:  # thanks would pass for a receipt for this message
            earlier = words("Your answers were sent earlier, and nothing has been added since.")
            text = f"{earlier} {_success_message(spec, state, context, rows)}".strip()
        case Phase.SUBMITTED:
            text = _success_message(spec, state, context, rows) or words("Thank you, that's been sent.")
        case Phase.CANCELLED if cancelled and state.record is None:
            text = words("That's cancelled, and nothing was sent.")
        case Phase.CANCELLED:  # "cancel" may have been about a booking, which still stands
            text = words("This chat has ended. Nothing was sent or changed.")
        case Phase.CLOSED if state.handoff.get("closed"):
            text = "" if again else words("Our staff have closed this conversation.")
        case Phase.CLOSED:
            text = words("Our staff have taken this over, so there is nothing more to do here.")
        case Phase.HANDED_OFF if kept:
            text = words("I've kept that for the person who picks this up.")
        case Phase.HANDED_OFF:
            text = "" if again else words("I've passed this on to a person, with your answers so far.")
        case _:
            text = words("That's being sent. One moment, please.")
    said = [*remarks, text]
    if again and phase.final and not kept:
        said.append(words("This conversation is finished. To make another request, start a new one."))
    result = bare_result(spec, state, context, said)
    if phase in (Phase.SUBMITTING, Phase.SUBMITTED):
        result.summary, result.ready_to_execute = rows, True
    if phase == Phase.SUBMITTED:
        result.executed, result.execution_result = True, state.result
    result.progress = {"done": len(rows), "total": len(rows), "filled": rows}
    return result
