"""What is said to a visitor who is stuck, unsure or curious: examples, reasons and ways out."""

from __future__ import annotations

import re
from collections.abc import Iterable

from ...errors import Invalid
from ...intake import hook
from ...slots import Slot
from ...wording import N_
from ..form import Form

MAY_SKIP = N_('If you\'re not sure, you can say "skip".')
AT_SUMMARY = N_('You can say "yes" to send it, or tell me what to change.')
# These say what is wrong, but not what would be right.
_WANT_AN_EXAMPLE = {
    N_("I couldn't read that."),
    N_("I need both a day and a time."),
    N_("I need the day, the month and the year."),
    N_("That doesn't look like a name."),
    N_("That doesn't look like a phone number."),
    N_("That doesn't look like a web address."),
    N_("That doesn't look like an email address."),
    N_("That is in the future."),
    N_("That is in the past."),
    N_("That isn't a date I can read."),
    N_("That isn't a time I can read."),
    N_("That isn't a time of day."),
    N_("That isn't in the format I need."),
    N_("That isn't one of the options."),
    N_("That needs to be a number."),
    N_("That needs to be a whole number."),
    N_("There is no such day in the calendar."),
}
_BETWEEN_SENTENCES = re.compile(r"(?<=[.!?]) (?=[^a-z])")


def _sentence(form: Form, text: str | None) -> str:
    said = form.context.words(text).strip() if text else ""
    return f"{said}." if said and said[-1] not in ".!?…。" else said


def example(form: Form, slot: Slot, error: Invalid) -> str:
    """What would be taken instead of a value that was refused."""
    if error.message not in _WANT_AN_EXAMPLE:
        return ""
    return slot.advice(form.context) or _sentence(form, slot.description)


def explanation(form: Form, slot: Slot | None) -> list[str]:
    """The reply to "help"."""
    if not slot:
        return [ways_out(form, None)]
    about = [_sentence(form, slot.description), _sentence(form, slot.help)]
    return [*about, choices(form, slot), ways_out(form, slot)]


def choices(form: Form, slot: Slot) -> str:
    return slot.advice(form.context) or form.context.words("There's no fixed list. Answer in your own words.")


def reason(form: Form, slot: Slot | None) -> list[str]:
    """The reply to "why do you ask?". It gives no reason that the app hasn't given."""
    words = form.context.words
    if not slot:
        return [words(AT_SUMMARY) if form.state.shown else ways_out(form, None)]
    own = _sentence(form, slot.help or slot.description)
    if not form.can_skip(slot):
        return [own or words("It's part of this form, and I can't finish without it.")]
    being_asked = slot.name == form.state.asked and slot.name not in form.answers
    return [own, words('It\'s optional, so you can say "skip".') if being_asked else words("It's optional.")]


def can_wait(form: Form, slot: Slot) -> bool:
    """Whether there is another question to go on with."""
    return any(other.name != slot.name for other in form.to_ask())


def offer(form: Form, slot: Slot) -> str:
    """For a visitor who doesn't know the answer."""
    words = form.context.words
    if form.can_skip(slot):
        return words(MAY_SKIP)
    if can_wait(form, slot):
        return words('You can say "later", and I\'ll come back to it.')
    return words("It's the last thing I need, so take your time.")


def needed(form: Form, slot: Slot) -> list[str]:
    """For a visitor who would skip what the form can't do without."""
    words = form.context.words
    return [
        words.about("I can't complete this without the {label}.", slot.label),
        _sentence(form, slot.help or slot.description),
        words('If there are none, say "none".') if slot.takes_empty else "",
        _or_a_person(form, offer(form, slot)) if can_wait(form, slot) else ways_out(form, slot),
    ]


def nudge(form: Form, slot: Slot | None, misses: int, said: str) -> str:
    """More help with each miss, so that the same reply never comes twice running. `said` goes before it."""
    words = form.context.words
    if slot is None:
        return words(AT_SUMMARY) if misses % 2 == 0 else ""
    if slot.name in form.spec.repeated:
        at_part = "unfinished" in form.state.open_groups.get(slot.name, {})
        return slot.advice(form.context) if misses % 2 == 0 and not at_part else ""
    if misses < 2:
        return "" if form.needs(slot) or slot.name in form.answers else words(MAY_SKIP)
    advice = slot.advice(form.context)
    given = advice in said or (slot.example and words(slot.example) in said)
    if given and (advice or not slot.free_form):  # there is nothing new to suggest
        return "" if misses % 2 else ways_out(form, slot)
    if misses % 2:
        return ways_out(form, slot)
    return advice or words('You can write it as "{label}: …".', label=words(slot.label))


def ways_out(form: Form, slot: Slot | None) -> str:
    words = form.context.words
    if form.context.plain_text:  # by SMS, "cancel" would unsubscribe them
        text = words('You can change any answer, or say "undo" or "start over".')
    elif slot and form.can_skip(slot):
        text = words('You can change any answer, or say "undo", "skip", "start over" or "cancel".')
    else:
        text = words('You can come back later, change any answer, or say "undo", "start over" or "cancel".')
    return _or_a_person(form, text)


def _or_a_person(form: Form, text: str) -> str:
    offered = form.context.words("You can also ask for a person.") if hook(form.intake, "handoff") else ""
    return f"{text} {offered}".strip()


def each_once(notes: Iterable[str], question: str) -> list[str]:
    """The notes, without any sentence that an earlier one or the question has."""
    seen, kept = set(_BETWEEN_SENTENCES.split(question)), []
    for note in filter(None, notes):
        sentences = [note] if "\n" in note else _BETWEEN_SENTENCES.split(note)
        kept.append(" ".join(sentence for sentence in sentences if sentence not in seen))
        seen.update(sentences)
    return kept
