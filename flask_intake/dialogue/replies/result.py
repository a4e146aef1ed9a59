"""The reply to a step: a turn's events and the state that it left, in words."""

from __future__ import annotations

import logging
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from ...context import Context
from ...intake import Spec
from ...wording import PLACEHOLDER
from .. import endings, loading, pausing
from ..answers import nest
from ..events import Answered, Changed, Event, Failed, Listed, Note, Noted, Refused
from ..form import Form
from ..phases import STATUSES, Phase, Status
from ..privacy import Gate
from ..state import State
from . import controls, guidance, phrases, sections, stored_answers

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
        result.slots = dict(nest(spec, Gate(spec, state).values(state.values)))
    return result


def reasons(events: list[Event], gate: Gate, context: Context) -> dict[str, list[str]]:
    """The app's own refusal may quote any value."""
    refusals = (event for event in events if isinstance(event, Refused))
    return {each.slot or "__all__": [gate.text(context.words.reason(each.error))] for each in refusals}


def render(form: Form, gate: Gate, events: list[Event], asked: str | None, switch: str = "") -> StepResult:
    """`asked` is the slot that the visitor was replying to, and `switch` the title of an intake on offer."""
    state, context, words = form.state, form.context, form.context.words
    invalid, failed = reasons(events, gate, context), any(isinstance(event, Failed) for event in events)
    remarks: list[str] = []
    refusals, errors = {}, {}
    for event in events:
        match event:
            case Changed():
                remarks += map(gate.text, phrases.conversion(form, event))
            case Noted():
                remarks += phrases.noted(form, event)
            case Answered(text):
                remarks.append(gate.text(text) if text else words("Sorry, I don't know the answer to that."))
            case Refused(name, error, told=True):
                errors[name] = error
                refusals[name] = phrases.refusal(form, name, invalid[name or "__all__"][0], asked)
    if not state.phase.open:
        return closed_result(form.spec, state, context, remarks, Noted(Note.CANCELLED) in events)

    slot = form.slots.get(state.asked or "") if state.phase != Phase.CHECKING else None
    at_summary, yes_or_no = state.phase == Phase.REVIEWING, state.phase.yes_or_no
    question = phrases.question(form, slot) if slot else _question(form, switch)
    app_has_asked = slot and list(refusals)[-1:] == [slot.name] and refusals[slot.name].endswith("?")
    if app_has_asked or (failed and state.phase == Phase.CHANGING):
        question = ""
    before = {event.slot: event.before for event in events if isinstance(event, Changed)}
    if at_summary and not before and (Noted(Note.NOT_UNDERSTOOD) in events or Answered(None) in events):
        remarks += phrases.nothing_changed(form)
    if at_summary and len(before) > 3:  # a long list of new values is left to the summary
        before = {name: old for name, old in before.items() if old is not None}
    items = [event for event in events if isinstance(event, Listed)]
    if Noted(Note.UNDONE) in events or items or state.open_groups:  # a group's items are said one by one
        before = {name: old for name, old in before.items() if name not in form.spec.repeated}
    taken = phrases.understood(form, before, asked) + phrases.items_understood(form, items)
    chose = Noted(Note.CHOSE)
    lead = phrases.noted(form, chose) if chose in events else []  # the form is named before anything else
    if slot and question and slot.name in errors:
        refusals[slot.name] = (
            f"{refusals[slot.name]} {guidance.example(form, slot, errors[slot.name])}".strip()
        )
    stuck = state.misses and state.asked == asked and not yes_or_no and not _is_waiting(events)
    nudge = guidance.nudge(form, slot, state.misses, " ".join(refusals.values())) if stuck else ""
    if slot and nudge and Noted(Note.UNSURE, slot.name) in events:  # they have just been offered a way out
        nudge = slot.advice(context) if state.misses % 2 == 0 else ""
    apology = words(phrases.APOLOGY) if failed else ""
    refusal = refusals.get(slot.name, "") if slot and slot.name not in form.answers else ""
    if slot and all(phrases.lists_options(form, slot, text) for text in (nudge, refusal)):
        del refusals[slot.name]  # the options are given once
    ended = state.phase == Phase.ENDED
    heading = endings.message(form) if ended else sections.announcement(form, slot, asked)
    notes = [*remarks, apology, *refusals.values(), nudge, phrases.return_to(form, slot, asked), heading]
    notes = guidance.each_once(notes, question) if any(notes) else []
    listed = slot and (context.plain_text or any(phrases.lists_options(form, slot, text) for text in notes))
    said = [
        *lead,
        *taken,
        *notes,
        phrases.without_options(form, slot, question) if slot and listed else question,
    ]

    result = bare_result(None, state, context, said)
    result.status = (Status.ERROR if failed else Status.INVALID if invalid else STATUSES[state.phase]).value
    result.title, result.slots = words(form.spec.title), dict(nest(form.spec, gate.values(form.dumped())))
    result.missing_slots, result.invalid_slots = form.missing, invalid
    filled = [
        {"slot": name, "label": words(form.slots[name].label), "text": form.slots[name].show(value, words)}
        for name, value in form.values.items()
        if name in form.answers
    ]
    done = len(form.done)
    result.progress = {"done": done, "total": done + len(form.to_ask()), "filled": filled}
    result.progress |= sections.progress(form, slot)
    if slot:
        result.prompt = controls.prompt(form, slot, question)
    elif state.phase == Phase.PAUSING:
        result.prompt = pausing.prompt(form, question)
    elif ended:
        result.prompt = controls.quick_replies(question, endings.buttons(form))
        result.summary = None if endings.cause(form) else controls.card(form, form.values)
    elif not at_summary:
        result.prompt = controls.quick_replies(question, [words("Yes"), words("No")] if yes_or_no else [])
    if state.shown and not yes_or_no and state.shown == form.digest():
        result.summary = controls.card(form, (each.name for each in form.active))
    if changed := loading.changed(form) if result.summary else {}:
        loading.mark(result.summary or [], changed)
    if at_summary:
        result.ready_to_confirm = True
        result.assistant_message += "\n" + phrases.listing(form, form.values)
        result.assistant_message += loading.listing(form, changed) if changed else ""
    return result


def _is_waiting(events: list[Event]) -> bool:
    return any(isinstance(event, Noted) and event.note == Note.WAITING for event in events)


def _question(form: Form, switch: str) -> str:
    words = form.context.words
    match form.state.phase:
        case Phase.CHECKING:
            return phrases.check(form)
        case Phase.REVIEWING if form.spec.cancels:
            return words("Do you want to cancel this?")
        case Phase.REVIEWING if form.state.loaded and _is_as_loaded(form):
            return words("Here's what I have. Tell me what to change, or confirm it as it is.")
        case Phase.REVIEWING:
            return words("Here's what I have. Shall I send it?")
        case Phase.PAUSING:
            return pausing.question(form)
        case Phase.ENDED:
            return endings.way_back(form)
        case Phase.CANCELLING if form.state.record is not None:  # they may mean to cancel a booking
            return words("Do you want to end this chat? Nothing will be changed or cancelled.")
        case Phase.CANCELLING:
            return words("Do you want to cancel this form? Nothing will be sent.")
        case Phase.SWITCHING:
            return words("Switch to “{title}”? I'll keep the answers that fit.", title=words(switch))
    return words("What would you like to change?")


def _is_as_loaded(form: Form) -> bool:
    return form.answers.keys() <= form.state.loaded["values"].keys() and not loading.changed(form)


def _success_message(spec: Spec | None, state: State, context: Context, rows: list[dict[str, Any]]) -> str:
    """The intake's own message, unless one of its placeholders has nothing to stand for."""
    if not (spec and spec.success_message):
        return ""
    returned = state.result if isinstance(state.result, Mapping) else {"result": state.result}
    known = {key: value for key, value in returned.items() if value is not None}
    known |= {row["slot"]: row["text"] for row in rows}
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
    finished = words("This conversation is finished. To make another request, start a new one.")
    result = bare_result(
        spec, state, context, [*remarks, text, finished * (again and phase.final and not kept)]
    )
    if phase in (Phase.SUBMITTING, Phase.SUBMITTED):
        result.summary, result.ready_to_execute = rows, True
    if phase == Phase.SUBMITTED:
        result.executed, result.execution_result = True, state.result
    result.progress = {"done": len(rows), "total": len(rows), "filled": rows}
    return result
