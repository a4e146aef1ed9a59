"""The sentences that replies are made of."""

from __future__ import annotations

import datetime as dt
from collections.abc import Mapping
from typing import Any

from ..context import Context
from ..errors import Invalid
from ..intake import hook
from ..slots import Choice, Date, DateTime, Number, Slot, Time
from ..slots.base import Bounded
from ..slots.choices import MAX_LISTED
from .answers import flatten
from .form import Form
from .state import Step

_SELF_EVIDENT = {"email", "phone", "url", "date", "time", "datetime"}  # clear with no label
_ECHO_LIMIT = 80


def greeting(form: Form) -> str:
    words = form.context.words
    return words(form.spec.greeting) if form.spec.greeting else words("Hello!")


def apology(context: Context) -> str:
    return context.words(
        "Sorry, something went wrong on our side. Your answers are safe, so please try again."
    )


def typed(form: Form, step: Step, asked: Slot | None) -> list[str]:
    """Typed input as lines of the transcript."""
    words, lines = form.context.words, []
    for name, raw in flatten(form.spec, step.values):
        if not (slot := form.slots.get(name)):
            continue
        if raw in (None, "", []):
            text = words("Skip")
        elif slot.sensitive or (name in form.answers and name not in form.state.revisit):
            text = slot.show(form.answers.get(name), words)
        else:
            text = _brief(str(raw))
        lines.append(
            text if slot is asked else words("{label}: {value}", label=words(slot.label), value=text)
        )
    if step.confirm is not None and not step.message:
        lines.append(words("Confirm") if step.confirm else words("No"))
    return lines


def question(form: Form, slot: Slot) -> str:
    words = form.context.words
    label = words.inline(words(slot.label))
    if (candidates := form.candidates(slot.name)) and not slot.sensitive:
        options = words.join([slot.format(value, words) for value in candidates], "or")
        return words("For the {label}, do you mean {options}?", label=label, options=options)
    if (half := form.half(slot.name)) is not None and not slot.sensitive:
        if isinstance(half, dt.date):
            return words("What time on {date}?", date=words.date(half))
        return words("At {time} on which day?", time=words.time(half))
    if isinstance(slot, Choice) and not slot.options:
        return words("Sorry, there's nothing to choose from for the {label} right now.", label=label)
    leads = [
        group.question for group in form.groups_of(slot.name) if form.parts_of(group.name)[0] == slot.name
    ]
    return " ".join([*(words(lead) for lead in leads if lead), _own_question(form, slot, label)])


def _own_question(form: Form, slot: Slot, label: str) -> str:
    words = form.context.words
    if slot.question:
        return words(slot.question)
    if isinstance(slot, Choice) and 0 < len(slot.options) <= MAX_LISTED // 2:
        return words("Which {label}: {options}?", label=label, options=slot.listing(words))
    return slot.default_question(words)


def understood(form: Form, before: Mapping[str, Any], asked: str | None) -> list[str]:
    """Say back what this turn took: new values in one breath, then each correction."""
    words = form.context.words
    new = [name for name in form.values if name in before and before[name] is None and name in form.answers]
    sentences = []
    if (
        new
        and (first := form.slots[new[0]]).kind == "name"
        and first.label.lower() in ("name", "full name")
        and not first.sensitive
    ):
        sentences.append(words("Thanks, {name}.", name=form.values[new.pop(0)].rstrip(".")))
    if parts := _value_phrases(form, new, asked):
        sentences.append(words("Got it: {values}.", values=", ".join(parts).rstrip(".")))
    elif new:
        sentences.append(words("Got it."))
    for name, old in before.items():
        slot = form.spec.fields[name]
        if old is not None and name in form.answers and name in form.slots:
            text = _brief(form.slots[name].show(form.answers[name], words)).rstrip(".")
            sentences.append(words("{label} changed to {value}.", label=words(slot.label), value=text))
    return sentences


def _brief(text: str) -> str:
    return text if len(text) <= _ECHO_LIMIT else text[: _ECHO_LIMIT - 1] + "…"


def _value_phrases(form: Form, names: list[str], asked: str | None) -> list[str]:
    words, parts = form.context.words, []
    slots = [
        form.slots[name]
        for name in names
        if form.slots[name].kind != "text" and not form.slots[name].sensitive
    ]
    kinds = [slot.kind for slot in form.active]
    while slots:
        slot = slots.pop(0)
        value = form.values[slot.name]
        if slots and slot.kind == slots[0].kind == "time" and "end" in slots[0].name.lower():
            parts.append(words.time_range(value, form.values[slots.pop(0).name]))
            continue
        if slot.kind == "boolean" and slot.name == asked:
            continue  # "Got it: No." says nothing more
        text = _brief(slot.format(value, words))
        evident = slot.kind in _SELF_EVIDENT and kinds.count(slot.kind) == 1
        if not (evident or (slot.name == asked and len(names) == 1)):
            text = words("{label} {value}", label=words.inline(words(slot.label)), value=text)
        parts.append(text)
    return parts


def refusal(form: Form, name: str, error: Invalid, asked: str | None) -> str:
    """Why a value was refused, naming the slot unless it is the one that was asked for."""
    words = form.context.words
    text = words.reason(error)
    if name and name != asked:
        slot = form.spec.fields.get(name)
        text = words("{label}: {value}", label=words(slot.label) if slot else _brief(name), value=text)
    if name in form.answers and name in form.slots:
        kept = _brief(form.slots[name].show(form.answers[name], words)).rstrip(".")
        text += " " + words("I've kept {value}.", value=kept)
    return text


def why_unreadable(form: Form, slot: Slot, message: str) -> Invalid | None:
    """What is wrong with a message as the answer to `slot`, if the slot can tell."""
    words = form.context.words
    if isinstance(slot, Number) and slot.min is not None and slot.max is not None:
        low, high = slot.format(slot.min, words), slot.format(slot.max, words)
        return Invalid("I need a number between {min} and {max}.", min=low, max=high)
    try:
        slot.clean(message, form.context)
    except Invalid as error:
        return error
    return None


def options(form: Form, slot: Slot) -> str:
    words = form.context.words
    if isinstance(slot, Choice) and slot.options:
        label = words.inline(words(slot.label))
        return words("For the {label}, you can choose {options}.", label=label, options=slot.listing(words))
    return example(form, slot) or words("There's no fixed list. Answer in your own words.")


def example(form: Form, slot: Slot) -> str:
    context, words = form.context, form.context.words
    if slot.example:
        return words("For example: {example}.", example=words(slot.example))
    if slot.kind == "boolean":
        return words("A plain yes or no will do.")
    if not isinstance(slot, Bounded):
        return ""
    sample: Any = 2
    if isinstance(slot, Date):
        day = context.now.replace(hour=18, minute=30) + dt.timedelta(days=-7 if slot.prefer == "past" else 7)
        sample = day if isinstance(slot, DateTime) else day.date()
    elif isinstance(slot, Time):
        sample = dt.time(18, 30)
    if slot.min is not None:
        sample = max(sample, slot.min)
    if slot.max is not None:
        sample = min(sample, slot.max)
    return words("For example: {example}.", example=slot.format(sample, words))


def nudge(form: Form, slot: Slot | None, misses: int) -> str:
    """More help with each miss, so that the same sentence never comes twice running."""
    words = form.context.words
    if slot is None:
        return words('You can say "yes" to send it, or tell me what to change.') if misses % 2 == 0 else ""
    if misses < 2:
        optional = not (form.needs(slot) or slot.name in form.answers)
        return words('If you\'re not sure, you can say "skip".') if optional else ""
    if misses % 2 or (isinstance(slot, Choice) and not slot.options):
        return ways_out(form)
    spelled_out = words('You can write it as "{label}: …".', label=words(slot.label))
    return options(form, slot) if isinstance(slot, Choice) else example(form, slot) or spelled_out


def ways_out(form: Form) -> str:
    words = form.context.words
    text = words('You can change any answer, or say "undo", "skip", "start over" or "cancel".')
    return f"{text} {words('You can also ask for a person.')}" if hook(form.intake, "handoff") else text


def about(form: Form, slot: Slot | None) -> str:
    return form.context.words(slot.description).rstrip(". ") + "." if slot and slot.description else ""


def listing(form: Form) -> str:
    words = form.context.words
    return "\n".join(
        f"- {words(form.slots[name].label)}: {form.slots[name].show(value, words)}".replace("\n", "\n  ")
        for name, value in form.values.items()
    )
