"""Carrying out what a person asks of the conversation itself: undo, skip, help and the like."""

from __future__ import annotations

from ..reading import Act, Awaiting
from ..slots import Choice, Slot
from . import phrases
from .changes import Changes


def obey(changes: Changes, act: Act, name: str | None, asked: Slot | None) -> list[str]:
    """Do one act, on the slot that it names or else the one asked for. Returns what to say."""
    form, words = changes.form, changes.context.words
    at_summary = form.state.awaiting == Awaiting.SUMMARY
    named = form.slots.get(name or "")
    slot = named or asked
    match act:
        case Act.RESTART:
            changes.restart()
            return [words("Let's start over.")]
        case Act.UNDO if not changes.undo():
            return [words("There's nothing to undo.")]
        case Act.UNDO if not any(name in form.answers for name in changes.before):
            return [words("Undone.")]  # a value that came back is reported as a change
        case Act.CHANGE if named:
            form.state.revisit.insert(0, named.name)
        case Act.CLEAR if slot:
            if not changes.skip(slot):
                changes.remove(slot.name)
            return [words("I've cleared the {label}.", label=words.inline(words(slot.label)))]
        case Act.SKIP if slot:
            return skip(changes, slot)
        case Act.REFUSE if asked:  # "no" to "do you mean ...?"
            form.state.doubts.pop(asked.name, None)
        case Act.HELP:
            return [
                phrases.about(form, slot),
                phrases.options(form, slot) if slot else "",
                phrases.ways_out(form),
            ]
        case Act.OPTIONS:
            listed = [slot] if slot else [each for each in form.active if isinstance(each, Choice)]
            return [phrases.options(form, each) for each in listed] or [phrases.ways_out(form)]
        case Act.REVIEW if not form.values:
            return [words("I don't have any answers yet.")]
        case Act.REVIEW if asked or form.to_ask():  # otherwise the summary follows
            return [f"{words('So far I have:')}\n{phrases.listing(form)}\n"]
        case Act.UNSURE if at_summary:
            return [words("I won't send it until you're sure.")]
        case Act.UNSURE if slot and not form.needs(slot):
            return [words('If you\'re not sure, you can say "skip".')]
    return []


def skip(changes: Changes, slot: Slot) -> list[str]:
    form, words = changes.form, changes.context.words
    if slot.name in form.answers:
        changes.let_be(slot.name)
    elif not changes.skip(slot):
        label = words.inline(words(slot.label))
        return [words("I can't complete this without the {label}.", label=label), phrases.about(form, slot)]
    return []
