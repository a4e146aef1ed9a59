"""The questions about a repeated group, and what is said back."""

from __future__ import annotations

from collections.abc import Sequence

from ...errors import Invalid
from ...reading.groups import Do, Edit, Item, Listing, Question, key_part
from ...slots import Number, Slot
from ...slots.items import stored_line
from ...wording import Words
from ...wording.grammar import Shape
from ..events import Listed
from .group import Group, is_blank

MOST_SAID = 6  # items that are said back; any more are counted
_LONGEST_NAME = 60


def item_text(group: Group, item: Item, labelled: bool = False) -> str:
    shown = {key: item.get(key) for key in group.applying(item)} if not labelled else item
    return stored_line(group.parts, shown, group.form.context, labelled)


def item_name(group: Group, position: int, item: Item) -> str:
    """What to call an item in a sentence: "lisinopril", or else "Medication 2"."""
    key = key_part(group.slot)
    nameable = not group.parts[key].sensitive and group.parts[key].kind in ("string", "name", "choice")
    name = stored_line(group.parts, {key: item.get(key)}, group.form.context) if nameable else ""
    return name if 0 < len(name) <= _LONGEST_NAME else group.label(position)


def _described(group: Group, position: int, item: Item) -> str:
    return group.label(position) if group.slot.sensitive else item_text(group, item) or group.label(position)


def numbered(group: Group) -> str:
    return "\n".join(f"{at}. {item_text(group, item)}" for at, item in enumerate(group.items, 1))


# Questions


def question(group: Group) -> str:
    words, slot, listing = group.form.context.words, group.slot, group.listing()
    if group.checks:
        return _check(group, group.checks[0])
    match listing.question:
        case Question.FIRST:
            none = words('If there are none, say "none".') if slot.takes_empty or not slot.required else ""
            first = Listing(slot, [{}], part=group.lacks({}) or "")
            asking = words(slot.question) if slot.question else _part_question(group, first)
            return f"{asking} {none}".strip()
        case Question.PART:
            return _part_question(group, listing)
        case Question.CHANGE:
            item = _described(group, listing.position, group.items[listing.position])
            return words("What should I change about “{item}”?", item=item)
    if group.more:
        return words("Any others?")
    return f"{words('What would you like to add, change or remove?')}\n{numbered(group)}"


def _part_question(group: Group, listing: Listing) -> str:
    words, part, item = group.form.context.words, group.parts[listing.part], listing.items[listing.position]
    name = item_name(group, listing.position, item)
    numbered = name == group.label(listing.position)
    if listing.offered and not part.sensitive:
        options = words.join([part.format(value, words) for value in listing.offered], "or")
        asking = words.about("For the {label}, do you mean {options}?", part.label, options=options)
    elif not _is_plain(part, words):
        asking = part.own_question(words)
    elif numbered or listing.part == key_part(group.slot):
        asking = words.about("What is the {label}?", part.label)
    else:
        return _with_unit(words.about("What is the {label} for {item}?", part.label, item=name), part, words)
    asking = asking if listing.offered else _with_unit(asking, part, words)
    return words("{item}. {question}" if numbered else "About {item}: {question}", item=name, question=asking)


def _with_unit(question: str, part: Slot, words: Words) -> str:
    return part.with_unit(question, words) if isinstance(part, Number) else question


def _is_plain(part: Slot, words: Words) -> bool:
    """Such a slot's own default may be "What is your name?", which is wrong for a passenger."""
    typed_in = part.control in ("text", "textarea", "date", "time", "datetime")
    return typed_in and not part.question and words.shape(part.label) == Shape.SINGULAR


def _check(group: Group, edits: Sequence[Edit]) -> str:
    words, lines = group.form.context.words, []
    for do, position, parts in edits:
        held = group.items[position] if position < len(group.items) else {}
        old, new = _described(group, position, held), item_text(group, parts, labelled=True)
        if new and (do is Do.ADD or is_blank(held)):
            lines.append(words("Add {item}", item=new))
        elif do is Do.REMOVE:
            lines.append(words("Take out {item}", item=old))
        elif do is Do.CLEAR and group.items:
            lines.append(words("Remove all that I have so far"))
        elif do is Do.REPLACE:
            lines.append(words("In place of “{old}”, put {item}", old=old, item=new))
        elif do in (Do.SET, Do.ASK) and new:
            lines.append(words("For “{old}”, put {item}", old=old, item=new))
        elif do in (Do.SET, Do.ASK):
            lines.append(words("Change {item}", item=old))
    if not lines:
        return words("Are there no more?" if group.items else "Shall I put “None”?")
    return "\n".join([words("Have I got this right?"), *(f"- {line}" for line in lines)])


# Replies


def understood(group: Group, events: Sequence[Listed]) -> list[str]:
    words, sentences = group.form.context.words, []
    for do in (Do.REMOVE, Do.SET, Do.ADD):
        own = (event for event in events if (event.slot, event.do) == (group.name, do))
        items = [_described(group, event.position, event.item) for event in own]
        listed = words("{count} entries", count=len(items)) if len(items) > MOST_SAID else "; ".join(items)
        if not items:
            continue
        if do is Do.REMOVE:
            sentences.append(words("I've removed {values}.", values=listed))
        elif group.slot.sensitive:
            sentences.append(words("Got it."))
        elif do is Do.SET:
            sentences.append(words("That's now {values}.", values=listed))
        else:
            sentences.append(words("Got it: {values}.", values=listed))
    return sentences


def incomplete(group: Group) -> Invalid:
    words = group.form.context.words
    return Invalid(
        "Each one needs: {parts}.", parts=words.join([words(part.label) for part in group.parts.values()])
    )


def needed(group: Group, key: str) -> str:
    words, part = group.form.context.words, group.parts[key]
    way_out = words('You can say "remove it" to leave this one out.')
    return f"{words.about('I need the {label} for each one.', part.label)} {way_out}"


def part_refusal(group: Group, item: str, key: str, error: Invalid) -> str:
    """`item` is left empty where the part is the one that was just asked for."""
    words = group.form.context.words
    reason = words.reason(error)
    label = f"{item}, {words.inline(words.bare(group.parts[key].label))}"
    return words("{label}: {value}", label=label, value=reason) if item else reason
