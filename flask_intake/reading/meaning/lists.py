"""Lists as a whole: adding to one, taking from one, all of the options, or none."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from ..candidates import Candidate
from ..candidates.relations import is_range
from ..fields import Cue, Field
from ..message import Message
from ..result import Act
from ..utterance import Utterance
from .items import LONGEST_ITEM, held_as, is_only_about_items, named_items, speaks_of_an_item

_CHATTER = ("hesitation", "yes", "no", "thanks", "closer", "stalling", "doubt", "correction")


def edited_list(said: Utterance, field: Field, items: list[Any]) -> list[Any]:
    """The items by themselves, or the present answer with these added and any others taken out."""
    unwanted = ruled_out(said, field) + _replaced(said, field)
    adds, checked = said.message.has("adding"), said.situation.checking.get(field.name)
    # "yes, and branding" and "branding too" both accept the list that is being checked, and add to it.
    accepts = checked and (said.check_answer is Act.AGREE or (adds and said.check_answer is None))
    edits = (unwanted or adds or accepts) and not said.message.has("only")
    present = checked if accepts else said.items(field) if unwanted else said.current(field)
    if edits and not field.options:  # the "drill" of "and the drill" is "a drill", and no second one
        items = [held_as(said, field, item) for item in items]
    kept = [item for item in present or () if edits and item not in items]
    return [item for item in (*kept, *items) if item not in unwanted]


def _replaced(said: Utterance, field: Field) -> list[Any]:
    """The Monday of "swap Monday for Wednesday", which leaves the other days as they are."""
    rejected = (each for each in said.candidates_for(field) if each.rejected and each.kind == "option")
    values = (
        field.options[each.values[0]].value for each in rejected if not _spared(said.message, each.span)
    )
    return [value for value in values if value in (said.current(field) or ())]


def loses_items(said: Utterance, field: Field, value: Any) -> bool:
    """Whether a list would lose items, with nothing to show that it is meant to be replaced."""
    held = said.current(field) if field.many else None
    asked_anew = field is said.asked and field.name not in said.situation.checking
    if not held or asked_anew or said.names(field) or said.message.has("only"):
        return False
    accounted_for = (*value, *ruled_out(said, field))
    lost = any(item not in accounted_for for item in held)
    # Any words could be an item, so a "sorry" about something else must not be enough.
    replaces = said.message.has("change_verb") or (said.corrects and bool(field.options))
    return lost and (not replaces or speaks_of_an_item(said, field))


def is_only_a_remark(said: Utterance, field: Field, items: list[Any]) -> bool:
    """As "the laptop was a work one" is no new list, and nor is a stray word in reply to a check."""
    kept = [item in said.current(field) for item in items]
    stray = field is said.asked and not field.options
    return all(kept) or (not any(kept) and (stray or speaks_of_an_item(said, field)))


def options_between(message: Message, named: list[Candidate]) -> Iterator[Candidate]:
    """Those that a range passes over: "Monday to Thursday" has Tuesday too."""
    for first, last in pairwise(sorted(named, key=lambda each: each.span.start)):
        gap = range(first.span.stop, last.span.start)
        apart = first.kind == "option" and gap.start <= gap.stop
        if apart and not first.rejected and is_range(message, first, gap):
            between = range(first.values[0] + 1, last.values[0])
            yield from (Candidate("option", first.span, (place,), "between") for place in between)


def ruled_out(said: Utterance, field: Field) -> list[Any]:
    """As in "no onions" and "take off the aspirin"."""
    message = said.message
    if field.options:
        firm = (each for each in said.candidates_for(field) if not each.loose)
        places = [(each.span, field.options[each.values[0]].value) for each in firm]
    else:
        places = list(named_items(said, field))
    unwanted, last = [], range(0)
    for at, item in sorted(places, key=lambda place: place[0].start):
        marked = message.before(at.start, "dropping") or message.after(at.stop, "removed")
        # Not an option, which may be a new one: "drop the logo and branding".
        joined = last and not field.options and _only_and_between(message, last, at)
        if (marked or joined) and not _spared(message, at):
            unwanted.append(item)
            last = at
    return unwanted


def _only_and_between(message: Message, first: range, second: range) -> bool:
    between = message.trim(range(first.stop, second.start), None, "articles")
    closes = second.stop >= min(message.clause(second.start).stop, message.core.stop)
    return len(between) == 1 and message.is_in("list_and", between.start) and closes


def _spared(message: Message, item: range) -> bool:
    """As in "don't drop the painting"."""
    return message.has("sparing", message.clause(item.start))


def whole_list(said: Utterance, field: Field) -> list[Any] | None:
    """A list with nothing to pick out: "none that I know of", "all but the photos", "red, green, blue"."""
    message, held = said.message, said.current(field)
    core = message.trim(message.all, "hesitation", "command_tail")
    if field is said.asked and message.fullmatch("nothing_to_list", core):
        return []
    if not (held or field is said.asked):
        return None
    if not held and _is_bare_list(said, field):
        return list_items(said, message.text)
    unwanted = ruled_out(said, field)
    every = message.after(message.core.start, "every") if field.options and field is said.asked else None
    alone = every and every.stop >= message.clause(every.start).stop
    if every and (alone or unwanted) and bool(unwanted) == message.has("excepting"):
        return [option.value for option in field.options if option.value not in unwanted]
    present = said.items(field)
    remaining = [item for item in present if item not in unwanted]
    if remaining == present:
        return None
    meant = said.at_summary or said.corrects or message.has("removing")
    return remaining if meant or is_only_about_items(said, field) else None


def _is_bare_list(said: Utterance, field: Field) -> bool:
    """Three or more single words between commas, none of which can be meant as anything else."""
    message = said.message
    words, commas = message.all[::2], message.all[1::2]
    if field.kind != "string" or len(words) < 3 or any(message.keys[at] != "," for at in commas):
        return False
    chatter = message.covered_by(*_CHATTER)
    plain = all(message.kind(at) == "word" and not message.is_glue(at) and at not in chatter for at in words)
    return plain and not any(map(said.candidates_for, said.fields))


def plain_items(said: Utterance, field: Field, span: range) -> list[range]:
    """The items of a stretch that is only a list of things, with their counts: "a rug and 4 chairs"."""
    message = said.message
    items = _item_spans(message, span)
    others = {
        at
        for other in said.fields
        if other is not field
        for at, cue in said.cues[other].items()
        if cue is Cue.LABEL
    }
    others.update(*(each.span for each in said.candidates if each.kind != "number" and not each.loose))
    prose = message.covered_by(*_CHATTER, "sentence_words", "negations") | others | said.used
    plain = all(len(item) <= LONGEST_ITEM and prose.isdisjoint(item) for item in items)
    return (
        [message.trim(item, "item_lead_in", None) for item in items] if plain and not said.questions else []
    )


def list_items(said: Utterance, text: str) -> list[str]:
    """As in "salt and pepper, eggs and bread": only the last "and" parts two items."""
    message = Message(text, said.language)
    return [message.quote(item) for item in _item_spans(message, message.all)]


def _item_spans(message: Message, span: range) -> list[range]:
    span = message.trim(span, "list_lead_in", "closer")
    items = list(message.split(span, frozenset(";" if ";" in message.keys else ",")))
    joints = [at for item in items[-1:] for at in item if message.is_in("list_and", at)]
    if joints and ";" not in message.keys:
        last = items.pop()
        items += [range(last.start, joints[-1]), range(joints[-1] + 1, last.stop)]
    return list(filter(None, items))
