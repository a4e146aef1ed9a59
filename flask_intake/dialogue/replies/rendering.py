"""The reply to a turn: its events, and the state that it left, in words and controls."""

from __future__ import annotations

from typing import Any

from ...slots import Slot
from .. import endings, loading, pausing
from ..answers import nest
from ..events import Answered, Changed, Event, Failed, Listed, Note, Noted, Refused
from ..form import Form
from ..phases import STATUSES, Phase, Status
from ..privacy import Gate
from . import controls, guidance, phrases, sections
from .result import StepResult, bare_result, closed_result, reasons

_MOST_SAID_BACK = 3  # new values; at the summary, any more are left to the card


def render(form: Form, gate: Gate, events: list[Event], asked: str | None, switch: str = "") -> StepResult:
    """`asked` is the slot that the visitor was replying to, and `switch` the title of an intake on offer."""
    state, context, words = form.state, form.context, form.context.words
    remarks = _remarks(form, gate, events)
    if not state.phase.open:
        return closed_result(form.spec, state, context, remarks, Noted(Note.CANCELLED) in events)

    invalid, failed = reasons(events, gate, context), any(isinstance(event, Failed) for event in events)
    errors = {event.slot: event.error for event in events if isinstance(event, Refused) and event.told}
    refusals = {name: phrases.refusal(form, name, invalid[name or "__all__"][0], asked) for name in errors}
    slot = form.slots.get(state.asked or "") if state.phase != Phase.CHECKING else None
    question = phrases.question(form, slot) if slot else _question(form, switch)
    app_has_asked = slot and list(refusals)[-1:] == [slot.name] and refusals[slot.name].endswith("?")
    if app_has_asked or (failed and state.phase == Phase.CHANGING):
        question = ""
    if slot and question and slot.name in errors:
        example = guidance.example(form, slot, errors[slot.name])
        refusals[slot.name] = f"{refusals[slot.name]} {example}".strip()
    if failed:
        remarks.append(words(phrases.APOLOGY))

    notes = guidance.each_once([*remarks, *_before_question(form, slot, events, refusals, asked)], question)
    listed = slot and (context.plain_text or any(phrases.lists_options(form, slot, text) for text in notes))
    asking = phrases.without_options(form, slot, question) if slot and listed else question
    result = bare_result(None, state, context, [*_acknowledgement(form, events, asked), *notes, asking])
    result.status = (Status.ERROR if failed else Status.INVALID if invalid else STATUSES[state.phase]).value
    result.title, result.slots = words(form.spec.title), dict(nest(form.spec, gate.values(form.dumped())))
    result.missing_slots, result.invalid_slots = form.missing, invalid
    result.progress, result.prompt = _progress(form, slot), _prompt(form, slot, question)
    _add_summary(result, form)
    return result


def _acknowledgement(form: Form, events: list[Event], asked: str | None) -> list[str]:
    """Which form was chosen, if one just was, and then what this turn took."""
    before = {event.slot: event.before for event in events if isinstance(event, Changed)}
    items = [event for event in events if isinstance(event, Listed)]
    if form.state.phase == Phase.REVIEWING and len(before) > _MOST_SAID_BACK:
        before = {name: old for name, old in before.items() if old is not None}
    if Noted(Note.UNDONE) in events or items or form.state.open_groups:  # a group's items are said one by one
        before = {name: old for name, old in before.items() if name not in form.spec.repeated}
    chosen = phrases.noted(form, Noted(Note.CHOSE)) if Noted(Note.CHOSE) in events else []
    return [*chosen, *phrases.understood(form, before, asked), *phrases.items_understood(form, items)]


def _remarks(form: Form, gate: Gate, events: list[Event]) -> list[str]:
    words = form.context.words
    remarks: list[str] = []
    for event in events:
        match event:
            case Changed():
                remarks += map(gate.text, phrases.conversion(form, event))
            case Noted():
                remarks += phrases.noted(form, event)
            case Answered(text):
                remarks.append(gate.text(text) if text else words("Sorry, I don't know the answer to that."))
    got_nowhere = Noted(Note.NOT_UNDERSTOOD) in events or Answered(None) in events
    changed = any(isinstance(event, Changed) for event in events)
    if form.state.phase == Phase.REVIEWING and got_nowhere and not changed:
        remarks += phrases.nothing_changed(form)
    return remarks


def _before_question(
    form: Form, slot: Slot | None, events: list[Event], refusals: dict[str, str], asked: str | None
) -> list[str]:
    """The refusals, any help for a visitor who is stuck, and where in the form the question stands."""
    state = form.state
    stuck = state.misses and state.asked == asked and not state.phase.yes_or_no and not _is_waiting(events)
    nudge = guidance.nudge(form, slot, state.misses, " ".join(refusals.values())) if stuck else ""
    if slot and nudge and Noted(Note.UNSURE, slot.name) in events:  # they have just been offered a way out
        nudge = slot.advice(form.context) if state.misses % 2 == 0 else ""
    refusal = refusals.get(slot.name, "") if slot and slot.name not in form.answers else ""
    if slot and all(phrases.lists_options(form, slot, text) for text in (nudge, refusal)):
        del refusals[slot.name]  # the options are given once
    ended = state.phase == Phase.ENDED
    heading = endings.message(form) if ended else sections.announcement(form, slot, asked)
    return [*refusals.values(), nudge, phrases.return_to(form, slot, asked), heading]


def _progress(form: Form, slot: Slot | None) -> dict[str, Any]:
    words, done = form.context.words, len(form.done)
    filled = [
        {"slot": name, "label": words(form.slots[name].label), "text": form.slots[name].show(value, words)}
        for name, value in form.values.items()
        if name in form.answers
    ]
    return {"done": done, "total": done + len(form.to_ask()), "filled": filled} | sections.progress(
        form, slot
    )


def _prompt(form: Form, slot: Slot | None, question: str) -> dict[str, Any] | None:
    phase, words = form.state.phase, form.context.words
    if slot:
        return controls.prompt(form, slot, question)
    if phase == Phase.PAUSING:
        return pausing.prompt(form, question)
    if phase == Phase.ENDED:
        return controls.quick_replies(question, endings.buttons(form))
    if phase == Phase.REVIEWING:
        return None
    return controls.quick_replies(question, [words("Yes"), words("No")] if phase.yes_or_no else [])


def _add_summary(result: StepResult, form: Form) -> None:
    state = form.state
    if state.shown and not state.phase.yes_or_no and state.shown == form.digest():
        result.summary = controls.card(form, (each.name for each in form.active))
    elif state.phase == Phase.ENDED and not endings.cause(form):
        result.summary = controls.card(form, form.values)
    changed = loading.changed(form) if result.summary else {}
    loading.mark(result.summary or [], changed)
    if state.phase == Phase.REVIEWING:
        result.ready_to_confirm = True
        result.assistant_message += "\n" + phrases.listing(form, form.values)
        result.assistant_message += loading.listing(form, changed) if changed else ""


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
