"""A group that is spoken of while something else is asked: by its label, by an item, or with an "add"."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

from ..reader import read
from ..result import Act, Awaiting, Proposal, Reading, Situation
from .adding import addition, new_items
from .edits import Do, Edit, Listing, Question, Request
from .line import Line, keys_of
from .requests import answer, command, read_items
from .roles import key_part, names_of
from .speech import Speech

LONGEST_ASIDE = 40  # words; anything longer is a list or a story, and no command or remark


class _Grounds(NamedTuple):
    """For thinking that a group is the one that is meant. They are compared in this order."""

    named: bool  # the message has its label, or one of its items
    shaped: bool  # it has a value with the shape of one of its parts
    recent: bool


class _Claim(NamedTuple):
    grounds: _Grounds
    listing: Listing
    request: Request


def propose(reading: Reading, listing: Listing, request: Request, words: str) -> Reading:
    if listing.checking and request.agrees is None:  # unless it begins anew, it is about what was offered
        anew = listing.part or key_part(listing.slot)
        request.sure &= all(
            anew in edit.parts and (edit.do is Do.ADD or listing.part) for edit in request.edits
        )
    part = listing.slot.parts.get(listing.part)
    request.sure &= "?" not in words or bool(part and (part.long or part.sensitive))  # it may only wonder
    # A model may know better than a guess at the parts, but has no say in what is removed.
    guessed = not request.sure and all(edit.do in (Do.ADD, Do.CLOSE) for edit in request.edits)
    reading.values[listing.slot.name] = Proposal(request, words, "answer", sure=not guessed)
    reading.complete &= not guessed
    return reading


def where_others_begin(said: Speech, situation: Situation) -> int:
    """Where a message turns to another slot: "aspirin 81mg, and my email is...", "change my name"."""
    line, own = said.line, said.listing.slot.name
    others = (slot for name, slot in situation.slots.items() if name != own)
    labels = {name for slot in others for name in names_of(slot, slot.name, line.context)}
    shared = {word for name in said.parts.labels for word in name}
    for at in line.all:
        if not (size := line.match(labels, line.all[at:])):
            continue
        after, owned = line.all[at + size :], line.match_end("own", line.all[:at])
        before = line.all[: at - owned]
        verb = line.match_end("change", before) or line.match_end("remove", before)
        linked = line.match("into", after) or line.has("change", after[:2])
        # "The name is Tom" may be about an item, as "my name is Tom" is not.
        theirs = line.match_end("my", line.all[:at]) or shared.isdisjoint(line.keys[at : at + size])
        if theirs and line.has("add", before) and line.match_end("into", before):  # "add nuts to allergies"
            return 0
        if theirs and (verb or (linked and (owned or not before or line.is_mark(after[0])))):
            return at - owned - verb
    return len(line.all)


def for_another_group(said: Speech, unasked: Situation, listings: Mapping[str, Listing]) -> Reading | None:
    """As in "add aspirin 81mg", in reply to a question about allergies."""
    line = said.line
    has_verb = any(line.has(verb, line.all) for verb in ("add", "remove", "change"))
    if not has_verb or len(line.all) > LONGEST_ASIDE:
        return None
    others = [listing for listing in listings.values() if listing is not said.listing]
    if not (claims := _claims(line, others, unasked, Reading())):
        return None
    best, own = claims[0], _claim(said, unasked, Reading())
    # The group that is being asked about counts as recent, so being recent is not enough for another.
    if best.grounds <= (own.grounds._replace(recent=True) if own else _Grounds(False, False, recent=True)):
        return None
    return propose(Reading(complete=True), best.listing, best.request, line.text)


def read_in_passing(line: Line, situation: Situation, listings: Mapping[str, Listing]) -> Reading:
    reading = read(line.text, situation)
    proposed = {name: found for name in listings if (found := (reading.values | reading.checks).get(name))}
    reading.drop(listings)
    for name, proposal in proposed.items():
        if request := _as_a_whole(proposal, listings[name], line):
            propose(reading, replace(listings[name], checking=False), request, proposal.words)
    for name, listing in listings.items():
        if listing.items or name in reading.values or name in situation.dormant or line.has("add", line.all):
            continue
        said = Speech(line, listing)
        span = _volunteered(said)
        if span and (request := new_items(said, span)) and _is_telling(request):
            _read_without(span, line, situation, reading)
            propose(reading, listing, replace(request, sure=False), line.text)
    labelled = any(each.why == "label" for each in (*reading.values.values(), *proposed.values()))
    if labelled or situation.awaiting is Awaiting.CANCEL or len(line.all) > LONGEST_ASIDE:
        return reading
    if not (claims := _claims(line, listings.values(), situation, reading)):
        return reading
    grounds, listing, request = claims[0]
    request.sure &= len(claims) == 1 or grounds > claims[1].grounds
    return propose(Reading(complete=True), listing, request, line.text)


def _as_a_whole(proposal: Proposal, listing: Listing, line: Line) -> Request | None:
    """What the ordinary reader took for a group's value. After its label, that is the whole list."""
    empty = Listing(listing.slot, question=Question.FIRST)
    if proposal.why == "label":
        request = read_items(proposal.words, empty, line.context)
        if request:
            for edits in (request.edits, *request.otherwise):
                edits[:] = [Edit(Do.CLEAR), *edits, Edit(Do.CLOSE)]
        return request
    said = Speech(Line(proposal.words, line.context), empty)
    request = None if listing.items else answer(said, said.line.all)
    return replace(request, sure=False) if request and said.shaped and _is_telling(request) else None


def _volunteered(said: Speech) -> range | None:
    """As in "I'm Mina, and I take aspirin 81mg". Only a dose stands out among other answers."""
    line, dose = said.line, said.parts.with_role("dose")
    pattern = dose and said.parts.roles[dose].pattern
    if not (pattern and (found := pattern.search(line.text))):
        return None
    at = line.span_at(*found.span()).start

    def says_i(place: int) -> bool:
        return bool(line.match("speakers", line.all[place:]))

    starts = [place for place in line.all[:at][-8:] if says_i(place)]
    ends = (place for place in line.all[at:] if line.keys[place] in ".;!?" or says_i(place))
    return range(starts[-1], next(ends, len(line.all))) if starts else None


def _read_without(span: range, line: Line, situation: Situation, reading: Reading) -> None:
    """Words that are a group's serve no other slot, except one that keeps the whole message."""
    taken = {line.keys[at] for at in span} - line.vocabulary.known
    rivals = [
        name
        for name, proposal in (reading.values | reading.checks).items()
        if not (situation.slots[name].long or taken.isdisjoint(keys_of(proposal.words)))
    ]
    if rivals:
        rest = read(line.text[: line.starts[span[0]]] + line.text[line.ends[span[-1]] :], situation)
        reading.drop(rivals)
        reading.update(rest, rivals)


def _is_telling(request: Request) -> bool:
    """Whether it has more than a bare name or number, which could be anything."""
    return any(edit.do is Do.SET or len(edit.parts) > 1 for edit in request.edits)


def _claims(line: Line, listings: Iterable[Listing], situation: Situation, reading: Reading) -> list[_Claim]:
    """The best grounded comes first."""
    possible = (_claim(Speech(line, listing), situation, reading) for listing in listings)
    return sorted(filter(None, possible), key=lambda claim: claim.grounds, reverse=True)


def _claim(said: Speech, situation: Situation, reading: Reading) -> _Claim | None:
    """What a message would ask of this group. `reading` is what it would otherwise mean."""
    line, listing = said.line, said.listing
    if listing.slot.name in situation.dormant or where_others_begin(said, situation) < len(line.all):
        return None
    named = line.has(said.parts.own_names, line.all)
    recent = listing.slot.name in situation.recent
    if request := command(said, line.all):
        by_name = line.has(said.references.names, line.all)
        meant = _is_meant_as_command(said, request, situation, reading, named)
        return _Claim(_Grounds(named or by_name, False, recent), listing, request) if meant else None
    request = _unasked_items(said, situation, reading, named, recent)
    return _Claim(_Grounds(named, said.shaped, recent), listing, request) if request else None


def _is_meant_as_command(
    said: Speech, request: Request, situation: Situation, reading: Reading, named: bool
) -> bool:
    line, asked = said.line, situation.slots.get(situation.context.asked or "")
    any_words_answer = bool(asked and asked.free_form)
    refers = any(said.references.at_start(line.all[at:]) for at in line.all)
    if request.unknown:
        return refers and not (reading.answered or any_words_answer)
    if (
        any_words_answer and said.shaped and refers and not line.has("change", line.all)
    ):  # "the aspirin is 100mg"
        request.sure = False
        return True
    commanded = any(line.has(verb, line.all) for verb in ("remove", "change", "correction"))
    return (
        (refers or named or not reading.answered)
        and (commanded or not asked)
        and (bool(request.sure and request.edits) or not any_words_answer)
    )


def _unasked_items(
    said: Speech, situation: Situation, reading: Reading, named: bool, recent: bool
) -> Request | None:
    line, asked = said.line, situation.slots.get(situation.context.asked or "")
    adds = bool(line.has("add", line.all[:6]) or line.match_end("add", line.all))
    also = line.has("and", line.all[:4]) and not said.has_content(line.all[:1])
    corrects = recent and line.has("correction", line.all[:3])
    if not (adds or also or corrects or not asked) or (asked and asked.long and not (named or recent)):
        return None
    request = addition(said, line.all) if adds or also else answer(said, line.all)
    if not request:
        return None
    slots = situation.slots
    taken = any(not slots[name].free_form or slots[name].kind == "list" for name in reading.values)
    if adds and asked and asked.kind in ("list", "multichoice") and not (named or said.shaped):
        return None
    if adds:
        # "Add flowers" may be for another list, or answer "What would you like done?".
        rivals = any(
            slot.kind in ("list", "text") and not getattr(slot, "parts", None) for slot in slots.values()
        )
        request.sure &= named or said.shaped or not ((asked and asked.free_form) or (rivals and not recent))
        return None if taken and not (named or said.shaped) else request
    commands = reading.acts.keys() - {Act.CHAT, Act.CHANGE, Act.REFUSE, Act.WAIT}
    if commands or (taken and not named) or not (said.shaped and _is_telling(request)):
        return None
    if not (also or corrects):  # "metformin 850mg", at the summary
        return replace(request, sure=False) if said.listing.items and not reading.values else None
    request.sure &= not (asked and also and asked.free_form)
    return request
