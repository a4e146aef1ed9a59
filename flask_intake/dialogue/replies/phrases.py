"""The sentences that a turn's events and its next question are put into."""

from __future__ import annotations

import datetime as dt
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from ...links import plain
from ...reading.candidates.measures import is_converted
from ...slots import Appointment, Number, Slot
from ...slots.choices import MAX_LISTED
from ...text import MAX_MESSAGE
from ...wording import N_
from ..answers import flatten
from ..events import Changed, Listed, Note, Noted
from ..form import Form
from ..phases import Phase
from ..state import Step
from . import guidance
from .sections import in_order

_ECHO_LIMIT = 80

APOLOGY = N_("Sorry, something went wrong on our side. Your answers are safe, so please try again.")
NOTES = {
    Note.RESTARTED: N_("Let's start over."),
    Note.UNDONE: N_("Undone."),
    Note.NOTHING_TO_UNDO: N_("There's nothing to undo."),
    Note.POSTPONED: N_("I'll come back to that."),
    Note.GAVE_UP: N_("Let's leave that for now."),
    Note.WAITING: N_("No rush. Take your time."),
    Note.HELD_BACK: N_("I won't send it until you're sure."),
    Note.NEEDS_A_YES: N_("I haven't sent it yet. Say “yes” when you want me to."),
    Note.NOT_UNDERSTOOD: N_("Sorry, I didn't catch that."),
    Note.NOTHING_CHANGED: N_("I haven't changed or sent anything."),
    Note.OUT_OF_DATE: N_("That summary is out of date, so nothing was sent."),
    Note.NOBODY_HERE: N_("Sorry, I can't bring in a person here."),
    Note.CHOSE: N_("The form for that is “{title}”."),
}


def brief(text: str) -> str:
    """A long text is cut between words, unless its last word would take most of it away."""
    if len(text) <= _ECHO_LIMIT:
        return text
    gaps = (at for at in range(_ECHO_LIMIT // 2, _ECHO_LIMIT) if text[at].isspace())
    return text[: max(gaps, default=_ECHO_LIMIT - 1)].rstrip(" \n.,;:…") + "…"


def _answer(form: Form, name: str) -> str:
    return brief(form.slots[name].show(form.answers[name], form.context.words)).rstrip(".")


def noted(form: Form, event: Noted) -> list[str]:
    words, slot = form.context.words, form.slots.get(event.slot or "")
    match event.note:
        case Note.GREETING:
            return [words(form.spec.greeting) if form.spec.greeting else words("Hello!")]
        case Note.HELP:
            return guidance.explanation(form, slot)
        case Note.WHY:
            return guidance.reason(form, slot)
        case Note.OPTIONS:
            listed = [slot] if slot else [each for each in form.active if each.option_labels(words)]
            return [guidance.choices(form, each) for each in listed] or [guidance.ways_out(form, slot)]
        case Note.NEEDED if slot:
            return guidance.needed(form, slot)
        case Note.UNSURE if (
            slot
            and slot.name == form.state.asked
            and (slot.name not in form.answers or slot.name in form.state.open_groups)
        ):
            return [words("No problem."), guidance.offer(form, slot)]
        case Note.CLEARED if slot:
            return [words.about("I've cleared the {label}.", slot.label)]
        case Note.ANSWERS_SO_FAR if not form.values:
            return [words("I don't have any answers yet.")]
        case Note.ANSWERS_SO_FAR:  # unless the summary follows
            return [f"{words('So far I have:')}\n{listing(form, form.values)}\n"] if form.state.asked else []
    return [words(NOTES.get(event.note, ""), title=words(form.spec.title))]


def nothing_changed(form: Form) -> list[str]:
    """A message that got nowhere at the summary may have been a change, and the next "ok" would lose it."""
    words = form.context.words
    how = N_('To change an answer, give its name and the new value, as in "{label}: …".')
    examples = (words(how, label=words(slot.label)) for slot in form.active)
    return [words(NOTES[Note.NOTHING_CHANGED]), next(examples, "")]


def opening(form: Form, slot: Slot | None) -> str:
    return plain(" ".join([*noted(form, Noted(Note.GREETING)), *([question(form, slot)] if slot else [])]))


def typed(form: Form, step: Step, asked: Slot | None, echo: Callable[[str], str]) -> list[str]:
    """Typed input as lines of the transcript. What was not taken is shown as `echo` gives it."""
    words, lines = form.context.words, []
    for name, raw in flatten(form.spec, step.values):
        if not (slot := form.slots.get(name)) or name in form.spec.repeated:
            continue
        if raw in (None, "", []) and form.answers.get(name) != []:
            text = words("Skip") if slot is asked else words("Remove")
        elif slot.sensitive or (name in form.answers and name not in form.state.revisit):
            text = slot.show(form.answers.get(name), words)
        elif isinstance(slot, Appointment):
            from .. import appointments

            text = appointments.echo(form, slot, raw) or brief(echo(str(raw)[:MAX_MESSAGE]))
        elif isinstance(raw, bool):
            text = words("Yes") if raw else words("No")
        else:
            text = brief(echo(str(raw)[:MAX_MESSAGE]))
        lines.append(text if slot is asked else labelled(form, name, text))
    if form.spec.repeated and step.values:
        from ..groups import controls, group

        given = dict(flatten(form.spec, step.values))
        lines += [line for each in group.groups_in(form) for line in controls.typed(each, given, echo)]
    if step.confirm is not None and not step.message:
        lines.append(words("Confirm") if step.confirm else words("No"))
    return lines


def items_understood(form: Form, events: Sequence[Listed]) -> list[str]:
    if not events:
        return []
    from ..groups import group, wording

    return [sentence for each in group.groups_in(form) for sentence in wording.understood(each, events)]


def question(form: Form, slot: Slot) -> str:
    if slot.name in form.spec.repeated:
        from ..groups import group, wording

        return wording.question(group.Group(form, slot))
    if isinstance(slot, Appointment):
        from .. import appointments

        return appointments.question(form, slot)
    words = form.context.words
    if (candidates := form.candidates(slot.name)) and not slot.sensitive:
        options = words.join([slot.format(value, words) for value in candidates], "or")
        return words.about("For the {label}, do you mean {options}?", slot.label, options=options)
    if (half := form.half(slot.name)) is not None and not slot.sensitive:
        if slot.kind == "date":
            return words.about("For the {label}, which year is it?", slot.label)
        if isinstance(half, dt.date):
            return words("What time on {date}?", date=words.date(half))
        return words("At {time} on which day?", time=words.time(half))
    opened = [
        each for each in form.spec.objects_around(slot.name) if form.spec.parts_of(each.name)[0] == slot.name
    ]
    return " ".join([*(words(each.question) for each in opened if each.question), slot.own_question(words)])


def lists_options(form: Form, slot: Slot, text: str) -> bool:
    """Whether the text names each of the slot's options, or both yes and no."""
    options = slot.control_details(form.context).get("options", ()) if text else ()
    patterns = (rf"(?<!\w){re.escape(option['label'])}(?!\w)" for option in options[:MAX_LISTED])
    return len(options) > 1 and all(re.search(pattern, text, re.IGNORECASE) for pattern in patterns)


def without_options(form: Form, slot: Slot, asking: str) -> str:
    words = form.context.words
    return asking.replace(slot.default_question(words), slot.short_question(words))


def check(form: Form) -> str:
    words, likely = form.context.words, form.likely(form.state.checking)
    if len(likely) != 1:
        return f"{words('Have I got these right?')}\n{listing(form, likely, checking=True)}"
    [(name, value)] = likely.items()
    slot, held = form.slots[name], form.answers.get(name)
    if slot.long and held and value.startswith(f"{held}\n"):  # cut short, the two would look the same
        added = brief(value.removeprefix(f"{held}\n"))
        return words("{label}: add “{value}”?", label=words.bare(slot.label), value=added)
    return slot.check_question(
        brief(slot.format(value, words)), _answer(form, name) if name in form.answers else None, words
    )


def understood(form: Form, before: Mapping[str, Any], asked: str | None) -> list[str]:
    """Say back what this turn took: new values in one sentence, then each correction."""
    words, sentences = form.context.words, []
    new = [form.slots[name] for name in form.values if before.get(name, "") is None and name in form.answers]
    if new and not new[0].sensitive and (thanks := new[0].acknowledgement(form.values[new[0].name], words)):
        sentences, new = [thanks], new[1:]
    if parts := _value_phrases(form, new, asked):
        between = "; " if any(", " in part for part in parts) else ", "
        sentences.append(words("Got it: {values}.", values=between.join(parts).rstrip(".")))
    elif new and not sentences:
        sentences.append(words("Got it."))
    for name, old in before.items():
        if old is None or name not in form.answers:
            continue
        label = words.bare(form.slots[name].label)
        label = label if words.is_noun(form.slots[name].label) or not words.english else f"“{label}”"
        if form.slots[name].long and form.answers[name].startswith(str(old).rstrip(".")):
            sentences.append(words("I've added that."))
        else:
            sentences.append(words("{label} changed to {value}.", label=label, value=_answer(form, name)))
    return sentences


def conversion(form: Form, event: Changed) -> list[str]:
    """Says that an amount was given in another unit than it is kept in."""
    slot, context = form.slots.get(event.slot), form.context
    if not (isinstance(slot, Number) and slot.unit and isinstance(event.said, str)) or slot.sensitive:
        return []
    if not is_converted(event.said, slot.unit, context.locale):
        return []
    unit = slot.unit.label(context.words.locale)
    return [context.words("I've converted {amount} to {unit}.", amount=brief(event.said), unit=unit)]


def _value_phrases(form: Form, new: list[Slot], asked: str | None) -> list[str]:
    words, parts = form.context.words, []
    slots = [slot for slot in new if not (slot.long or slot.sensitive)]
    while slots:
        slot = slots.pop(0)
        value = form.values[slot.name]
        if (
            slots
            and type(value) is type(form.values[slots[0].name]) is dt.time
            and "end" in slots[0].name.lower()
        ):
            parts.append(words.time_range(value, form.values[slots.pop(0).name]))
        else:
            text = brief(slot.format(value, words))
            evident = slot.self_evident and sum(type(each) is type(slot) for each in form.active) == 1
            bare = evident or (slot.name == asked and len(new) == 1)
            if isinstance(value, bool):  # after a yes to a check, a bare "no" would read as a mishearing
                text, bare = words.inline(text), bare and form.began_in != Phase.CHECKING
            parts.append(text if bare else slot.phrase(value, text, words))
    return parts


def labelled(form: Form, name: str, text: str) -> str:
    words, slot = form.context.words, form.slots.get(name) or form.spec.fields.get(name)
    label = words(slot.label) if slot else brief(name)
    return text if name in ("", "__all__") else words("{label}: {value}", label=label, value=text)


def refusal(form: Form, name: str, reason: str, asked: str | None) -> str:
    """Why a value was refused, naming the slot unless it is the one that was asked for."""
    reason = reason if name == asked else labelled(form, name, reason)
    if name in form.spec.repeated:
        return reason
    kept = form.context.words("I've kept {value}.", value=_answer(form, name)) if name in form.answers else ""
    return f"{reason} {kept}".strip()


def return_to(form: Form, slot: Slot | None, asked: str | None) -> str:
    """Says why an earlier question comes up again."""
    back = slot and slot.name != asked and slot.name in form.state.postponed and slot.name not in form.answers
    return form.context.words("Back to one that we left.") if back else ""


def listing(form: Form, values: Mapping[str, Any], checking: bool = False) -> str:
    words, section = form.context.words, None
    lines: list[str] = []
    for name in in_order(form.spec, values):
        value = values[name]
        if not checking and form.slots[name].section != section:
            section = form.slots[name].section
            if lines:
                lines.append("")
            if section:
                lines.append(words(section))
        text = form.slots[name].show(value, words)
        if checking and isinstance(value, str):  # the summary shows it whole
            text = brief(text)
        if checking and name in form.answers:
            text = words("{new}, in place of {old}", new=text, old=_answer(form, name))
        line = words("{label}: {value}", label=words(form.slots[name].label), value=text)
        lines.append(f"- {line}".replace("\n", "\n  "))
    return "\n".join(lines)
