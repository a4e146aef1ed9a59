"""One message to a form that has repeated groups: which of its words are theirs, and which the rest's."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from ..reader import read
from ..result import Act, Awaiting, Proposal, Reading, Situation
from .edits import Do, Edit, Listing, Question, Request
from .line import Line, Phrase
from .requests import Requests, read_items
from .roles import is_worded, names_of

LONGEST_ASIDE = 40  # words; a longer reply to a group's question is a list, and no command or remark


def read_with_groups(message: str, situation: Situation, listings: Mapping[str, Listing]) -> Reading:
    """As `read`. What is proposed for a group is a `Request`."""
    line = Line(message.strip(), situation.context)
    if asked := next((each for each in listings.values() if each.question), None):
        return _reply_to(asked, line, situation, listings)
    return _elsewhere(line, situation, listings)


def _propose(reading: Reading, listing: Listing, request: Request, words: str) -> Reading:
    request.sure &= not listing.checking or request.agrees is not None  # it may be about what was offered
    # A model may know better than a guess at the parts, but has no say in what is removed.
    guessed = not request.sure and all(edit.do in (Do.ADD, Do.CLOSE) for edit in request.edits)
    reading.values[listing.slot.name] = Proposal(request, words, "answer", sure=not guessed)
    reading.complete &= not guessed
    return reading


# While a group is being asked for


def _reply_to(listing: Listing, line: Line, situation: Situation, listings: Mapping[str, Listing]) -> Reading:
    requests = Requests(line, listing)
    span = range(_where_others_begin(line, requests, situation))
    reading = Reading(complete=True)
    if span != line.all:
        rest = Line(line.text[line.starts[span.stop] :], line.context)
        unasked = replace(situation, context=replace(line.context, asked=None), awaiting=Awaiting.CHANGE)
        reading = _elsewhere(rest, unasked, listings)
        reading.acts = {act: name for act, name in reading.acts.items() if act not in (Act.AGREE, Act.REFUSE)}
        if not requests.line.skip(span, "lead", "and", "correction", "change", "remove", "add"):
            return _elsewhere(line, unasked, listings) if span and not reading.answered else reading
    text = line.quote(span)
    request = requests.short_reply(span) or requests.command(span)
    if request and not request.unknown:
        return _propose(reading, listing, request, text)
    aside = _as_one_answer(text, listing, situation) if len(span) <= LONGEST_ASIDE else Reading()
    part = listing.part and listing.slot.parts[listing.part]
    given = part and aside.answered and not (is_worded(part) and not listing.offered)
    if (aside.acts.keys() - {Act.CHAT} or aside.question) and not given:
        found = None if aside.acts or listing.part else requests.answer(span)
        if not (found and requests.shaped):  # "aspirin 81mg, does that count?"
            aside.drop(aside.answered)
            return aside if span == line.all else reading
        reading.question = aside.question
    request = request or requests.answer(span)
    if part and given and not (request and _says_more(request, listing)):
        request = _from_reading(aside, listing) or request
    if request and not (Act.CHAT in aside.acts and not requests.shaped and len(span) < 4 and aside.complete):
        return _propose(reading, listing, request, text)
    if part and not (is_worded(part) or aside.acts):  # the part will say what is wrong with it
        reading.complete = False
        return _propose(
            reading, listing, Request([Edit(Do.SET, listing.position, {listing.part: text})]), text
        )
    reading.acts |= aside.acts
    reading.complete = bool(aside.acts) and aside.complete
    return reading


def _where_others_begin(line: Line, requests: Requests, situation: Situation) -> int:
    """Where a reply turns to another slot: "aspirin 81mg, and my email is...", "change my name"."""
    own, parts = requests.listing.slot.name, requests.parts
    others = (slot for name, slot in situation.slots.items() if name != own)
    labels: set[Phrase] = {name for slot in others for name in names_of(slot, slot.name, line.context)}
    for at in line.all:
        if not (size := line.match(labels, line.all[at:])):
            continue
        label, after = tuple(line.keys[at : at + size]), line.all[at + size :]
        owned = line.match_end("own", line.all[:at])
        mine = owned and line.keys[at - 1] in ("my", "mi", "mon", "ma", "mein", "meine", "meinen")
        before = line.all[: at - owned]
        verb = line.match_end("change", before) or line.match_end("remove", before)
        linked = line.match("into", after) or line.has("change", after[:2])
        shared = label in parts.labels or any(word in name for name in parts.labels for word in label)
        if (mine and (linked or verb)) or (
            not shared and (verb or (linked and (owned or line.is_mark(after[0]))))
        ):
            return at - owned - verb
    return len(line.all)


def _as_one_answer(text: str, listing: Listing, situation: Situation) -> Reading:
    """The ordinary reader's view, with one part as the asked slot. It knows commands and remarks."""
    name, parts = listing.slot.name, listing.slot.parts
    part = parts[listing.part] if listing.part else next(iter(parts.values()))
    context = replace(situation.context, asked=name)
    alone = Situation({name: part}, context, offered=listing.offered, misses=situation.misses)
    reading = read(text, alone)
    reading.acts = {act: name if act in (Act.SKIP, Act.CLEAR) else None for act in reading.acts}
    return reading


def _says_more(request: Request, listing: Listing) -> bool:
    """Whether a reply has the part that was asked for and others too, or corrects another."""
    first = request.edits[0] if request.edits else None
    return bool(first and (len(request.edits) > 1 or first.parts.keys() != {listing.part})) and request.sure


def _from_reading(reading: Reading, listing: Listing) -> Request | None:
    name = listing.slot.name
    if not (proposal := reading.values.get(name) or reading.checks.get(name)):
        return None
    return Request([Edit(Do.SET, listing.position, {listing.part: proposal.value})], name in reading.values)


# While something else is


def _elsewhere(line: Line, situation: Situation, listings: Mapping[str, Listing]) -> Reading:
    """A group is spoken of by its label, by one of its items, or with an "add"."""
    reading = read(line.text, situation)
    proposed = {name: (reading.values | reading.checks).get(name) for name in listings}
    reading.drop(listings)
    for name, proposal in proposed.items():
        if proposal and (request := _offered(proposal, listings[name], line)):
            _propose(reading, listings[name], request, proposal.words)
    if any(proposal and proposal.why == "label" for proposal in proposed.values()):
        return reading
    if situation.awaiting in (Awaiting.CANCEL, Awaiting.CHECK) or len(line.all) > LONGEST_ASIDE:
        return reading
    claims = [claim for listing in listings.values() if (claim := _claim(line, listing, situation, reading))]
    if not claims:
        return reading
    claims.sort(key=lambda claim: claim[0], reverse=True)
    strength, listing, request = claims[0]
    request.sure &= len(claims) == 1 or strength > claims[1][0]
    return _propose(Reading(complete=True), listing, request, line.text)


def _offered(proposal: Proposal, listing: Listing, line: Line) -> Request | None:
    """What the ordinary reader took for a group's value. After its label, that is the whole list."""
    empty = Listing(listing.slot, question=Question.FIRST)
    requests = Requests(words := Line(proposal.words or "", line.context), empty)
    if proposal.why == "label":
        request = read_items(words.text, empty, line.context)
        for edits in (request.edits, *request.otherwise) if request and listing.items else ():
            edits.insert(0, Edit(Do.CLEAR))
        return request
    request = None if listing.items else requests.answer(words.all)
    return replace(request, sure=False) if request and requests.shaped else None


def _claim(
    line: Line, listing: Listing, situation: Situation, reading: Reading
) -> tuple[int, Listing, Request] | None:
    """What a message would ask of this group, and how good the grounds are for thinking that it is meant."""
    requests, name = Requests(line, listing), listing.slot.name
    if name in situation.dormant or _where_others_begin(line, requests, situation) < len(line.all):
        return None
    named = any(line.match(requests.parts.own_names, line.all[at:]) for at in line.all)
    recent, asked = name in situation.recent, situation.slots.get(situation.context.asked or "")
    wording = bool(asked and asked.free_form)  # any words may be its answer
    if request := requests.command(line.all):
        refers = any(requests.references.at_start(line.all[at:]) for at in line.all)
        commanded = any(line.has(verb, line.all) for verb in ("remove", "change", "correction"))
        if request.unknown:
            return (0, listing, request) if refers and not (reading.answered or wording) else None
        if (
            (refers or named or not reading.answered)
            and (commanded or not asked)
            and (request.sure or not wording)
        ):
            by_name = any(line.match(requests.references.names, line.all[at:]) for at in line.all)
            return 4 * (named or by_name) + recent, listing, request
        return None
    adds = line.has("add", line.all[:6]) or line.match_end("add", line.all)
    also = not asked and line.has("and", line.all[:3])
    corrects = recent and line.has("correction", line.all[:3])
    if not (adds or also or corrects or not asked) or (asked and asked.long and not (named or recent)):
        return None
    request = requests.addition(line.all) if adds or also else requests.answer(line.all)
    taken = any(
        not situation.slots[each].free_form or situation.slots[each].kind == "list" for each in reading.values
    )
    if not request or (taken and not named and not (adds and requests.shaped)):
        return None
    if not (adds or named or requests.shaped) or (
        not adds and reading.acts.keys() - {Act.CHAT, Act.CHANGE, Act.REFUSE}
    ):
        return None
    if not (adds or also or corrects):  # "metformin 850mg", at the summary
        if not listing.items or reading.answered or not any(map(_is_about_an_item, request.edits)):
            return None
        request.sure = False
    if not (adds or requests.shaped):
        return None
    rivals = any(
        slot.kind in ("list", "text") and not getattr(slot, "parts", None)
        for slot in situation.slots.values()
    )
    request.sure &= named or requests.shaped or not (wording or (rivals and not recent))
    return 4 * named + 2 * requests.shaped + recent, listing, request


def _is_about_an_item(edit: Edit) -> bool:
    return edit.do is Do.SET or len(edit.parts) > 1
