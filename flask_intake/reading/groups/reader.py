"""One message to a form that has repeated groups: which of its words are theirs, and which the rest's."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from ..fields import NUMERIC
from ..reader import read
from ..result import Act, Awaiting, Reading, Situation
from .edits import Do, Edit, Listing, Request
from .line import Line
from .mentions import LONGEST_ASIDE, for_another_group, propose, read_in_passing, where_others_begin
from .requests import answer, command, short_reply
from .roles import is_worded
from .speech import Speech

_ABOUT_A_SLOT = (Act.SKIP, Act.CLEAR)
_HESITANT = {Act.CHAT, Act.WAIT, Act.UNSURE}  # beside an item, these are only a way of speaking


def read_with_groups(message: str, situation: Situation, listings: Mapping[str, Listing]) -> Reading:
    """As `read`. What is proposed for a group is a `Request`."""
    line = Line(message.strip(), situation.context)
    if not (asked := next((each for each in listings.values() if each.question), None)):
        return read_in_passing(line, situation, listings)
    said = Speech(line, asked)
    unasked = replace(situation, context=replace(line.context, asked=None), awaiting=Awaiting.CHANGE)
    label = line.match(said.parts.own_names, line.all)
    if label and line.keys[label : label + 1] == [":"]:  # "medications: ..." gives the whole list
        return read_in_passing(line, unasked, listings)
    if elsewhere := for_another_group(said, unasked, listings):
        return elsewhere
    if earlier := _second_thought(said, unasked, listings):
        return earlier

    own = range(where_others_begin(said, situation))
    if own == line.all:
        return _reply(said, own, situation, Reading(complete=True))
    rest = read_in_passing(Line(line.text[line.starts[own.stop] :], line.context), unasked, listings)
    rest.acts = {act: name for act, name in rest.acts.items() if act not in (Act.AGREE, Act.REFUSE)}
    if line.skip(own, "lead", "and", "correction", "change", "remove", "add"):
        return _reply(said, own, situation, rest)
    return rest


def _second_thought(said: Speech, unasked: Situation, listings: Mapping[str, Listing]) -> Reading | None:
    """Before the group has any item, "sorry, I meant..." can only be about an earlier answer."""
    line = said.line
    if said.listing.items or said.listing.checking or not line.has("correction", line.all[:3]):
        return None
    reading = read(line.text, unasked)
    reading.drop(name for name in reading.answered if name in listings or name not in unasked.values)
    reading.acts = {}
    return reading if reading.has_answers else None


def _reply(said: Speech, span: range, situation: Situation, reading: Reading) -> Reading:
    """Adds what the span says to the group's own question."""
    listing, text = said.listing, said.line.quote(span)
    commanded = short_reply(said, span) or command(said, span)
    if commanded and not commanded.unknown:
        return propose(reading, listing, commanded, text)
    ordinary = _ordinary_reading(text, listing, situation) if len(span) <= LONGEST_ASIDE else Reading()
    part = listing.slot.parts.get(listing.part)
    request = answer(said, span)
    if part and ordinary.answered and (listing.offered or not is_worded(part)):  # a date, a number, an option
        if not (request and said.shaped and part.kind != "multichoice" and _says_more(request, listing)):
            request = _as_asked_part(ordinary, said, span) or request
    elif (ordinary.acts or ordinary.question) and not (
        request and said.shaped and ordinary.acts.keys() <= _HESITANT
    ):
        if ordinary.acts.keys() == {Act.CHAT} and not ordinary.complete and request:
            request.sure = False
        elif not (request := _unknown_part(said, ordinary, text)):
            reading.acts |= ordinary.acts
            reading.question, reading.complete = ordinary.question, ordinary.complete
            return reading
    elif request and not said.shaped and not ordinary.values and len(span) <= LONGEST_ASIDE:
        request.sure &= _is_list(request)  # the ordinary reader knows a remark from a name
    if commanded and not (request and said.shaped and request.sure):
        request = commanded
    if part and not (request or is_worded(part)):  # the part will say what is wrong with it
        request, reading.complete = Request([Edit(Do.SET, listing.position, {listing.part: text})]), False
    reading.question = reading.question or ordinary.question
    reading.complete &= bool(request)
    return propose(reading, listing, request, text) if request else reading


def _ordinary_reading(text: str, listing: Listing, situation: Situation) -> Reading:
    """The ordinary reader's view, with one part as the asked slot. It knows commands and remarks."""
    name, parts = listing.slot.name, listing.slot.parts
    part = parts[listing.part] if listing.part else next(iter(parts.values()))
    context = replace(situation.context, asked=name)
    reading = read(text, Situation({name: part}, context, offered=listing.offered, misses=situation.misses))
    reading.acts = {act: name if act in _ABOUT_A_SLOT else None for act in reading.acts}
    return reading


def _says_more(request: Request, listing: Listing) -> bool:
    """Whether a reply has other parts than the one that was asked for, or is about another item."""
    asked = [(listing.position, {listing.part})]
    return [(edit.position, set(edit.parts)) for edit in request.edits] != asked


def _as_asked_part(reading: Reading, said: Speech, span: range) -> Request | None:
    listing, name = said.listing, said.listing.slot.name
    if not (proposal := reading.values.get(name) or reading.checks.get(name)):
        return None
    # "No" may mean nought, or else that they have no more to say.
    declines = listing.slot.parts[listing.part].kind in NUMERIC and said.line.has("negation", span[:1])
    edit = Edit(Do.SET, listing.position, {listing.part: proposal.value})
    return Request([edit], sure=name in reading.values and not declines)


def _unknown_part(said: Speech, ordinary: Reading, text: str) -> Request | None:
    """A part that isn't known is left out. If it is required, then at the second try it may say just that."""
    listing = said.listing
    part = listing.slot.parts.get(listing.part)
    if not part or listing.part == said.parts.key or ordinary.acts.keys() != {Act.UNSURE}:
        return None
    if not part.required and ordinary.complete and listing.part not in listing.items[listing.position]:
        return Request([Edit(Do.SET, listing.position, {listing.part: None})])
    as_typed = Request([Edit(Do.SET, listing.position, {listing.part: text})], sure=False)
    return as_typed if part.required and part.free_form and listing.literal else None


def _is_list(request: Request) -> bool:
    return len(request.edits) > 1 or not any(edit.parts for edit in request.edits)
