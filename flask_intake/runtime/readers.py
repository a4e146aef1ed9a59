"""Reading a message with no model: the reader, with the rules that this form's slots and buttons add.

The code for groups, appointments and addresses is imported only for a form that has them.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from ..dialogue import Form, Phase, endings
from ..dialogue.slot_rules.addresses import addresses_of
from ..dialogue.slot_rules.attachments import read_attachments
from ..dialogue.slot_rules.consents import read_consents
from ..dialogue.slot_rules.measures import reread_measures
from ..intake import hook
from ..reading import Act, Proposal, Reading, Situation, read
from ..slots import Slot
from ..text import fold
from ..wording import Words


def read_message(form: Form, message: str) -> Reading:
    situation = form.situation()
    with form.context.trace.span("input", situation.awaiting.value) as span:
        reading = _button_pressed(form, message) or _read_words(form, message, situation)
        if form.state.ending:
            reading = endings.reread(form, message, reading)
        span.output = {"complete": reading.complete, "acts": [act.value for act in reading.acts]}
    for act in reading.acts.keys() & {Act.SKIP, Act.CLEAR}:
        reading.acts[act] = reading.acts[act] or form.context.asked
    return reading


def _button_pressed(form: Form, message: str) -> Reading | None:
    """A button sends its label, which may be in a language that the reader doesn't know."""
    words = form.context.words
    if hook(form.intake, "handoff") and message == words("Talk to a person"):
        return Reading(acts={Act.HANDOFF: None}, complete=True)
    if form.state.phase.yes_or_no:
        act = {fold(words("Yes")): Act.AGREE, fold(words("No")): Act.REFUSE}.get(fold(message))
        return Reading(acts={act: None}, complete=True) if act else None
    asked = form.slots.get(form.context.asked or "")
    if asked and asked.name not in form.spec.repeated and _says_none(message, asked, words):
        return Reading({asked.name: Proposal([], why="answer")}, complete=True)
    return None


def _says_none(message: str, slot: Slot, words: Words) -> bool:
    """Whether it is the catalogue's word for an empty list, and not one of the slot's options."""
    none = fold(words("None"))
    return slot.takes_empty and fold(message) == none and none not in map(fold, slot.option_labels(words))


def _read_words(form: Form, message: str, situation: Situation) -> Reading:
    reading = _reader_for(form)(message, situation)
    reading = read_consents(form, message, reading)
    reading = reread_measures(situation, message, reading)
    return read_attachments(form, message, reading)


def _reader_for(form: Form) -> Callable[[str, Situation], Reading]:
    """Each layer takes its own words out of a message, and hands the rest to the one before it."""
    reader: Callable[[str, Situation], Reading] = read
    if form.spec.repeated:
        from ..dialogue.groups.group import groups_in
        from ..reading.groups import read_with_groups

        asked = form.context.asked if form.state.phase in (Phase.OPENING, Phase.ASKING) else None
        listings = {each.name: each.listing(each.name == asked) for each in groups_in(form)}
        reader = partial(read_with_groups, listings=listings)
    if form.spec.appointments:
        from ..dialogue.appointments import reader_for

        reader = reader_for(form, reader)
    if addresses_of(form):
        from ..dialogue.slot_rules.address_finding import read_with_addresses

        reader = partial(read_with_addresses, form, read=reader)
    return reader
