"""What some words ask of a group. It is a short reply, a command, or an answer, tried in that order."""

from __future__ import annotations

from ...context import Context
from .adding import addition, new_items, one_part
from .changing import change, changed, removal, statement
from .edits import Do, Edit, Listing, Question, Request
from .line import Line
from .speech import Speech
from .verbs import find_verbs, forbidden

_VERBS = {"remove": removal, "change": change, "add": addition}
_LONGEST_WITH_A_NOT = 60  # words; each negated verb has the rest read again


def read_items(text: str, listing: Listing, context: Context) -> Request | None:
    """Text that is all meant for this group, as from a control or after its label."""
    line = Line(text, context)
    said = Speech(line, listing)
    return short_reply(said, line.all) or command(said, line.all) or answer(said, line.all)


# Yes, no and no more


def short_reply(said: Speech, span: range) -> Request | None:
    listing = said.listing
    if listing.checking:
        return _reply_to_check(said, span)
    if listing.question in (Question.PART, Question.CHANGE):
        return _reply_within_item(said, span)
    if said.says_no_more(span):
        return Request([Edit(Do.CLOSE)])
    return Request([Edit(Do.ADD)]) if _says_there_are_more(said, span) else None


def _reply_within_item(said: Speech, span: range) -> Request | None:
    line, listing = said.line, said.listing
    part, item = said.parts.slots.get(listing.part), listing.items[listing.position]
    retracts = line.has("retraction", span) and said.is_only(span, "retraction", "correction")
    if part and part.kind not in ("boolean", "integer") and not item:  # it takes back a yes to "Any others?"
        if retracts or said.says_no_more(span):
            # After a wrong guess, a second "no" may be to that guess again.
            return Request([Edit(Do.CLOSE)], sure=not (listing.literal and len(listing.items) == 1))
        return Request([Edit(Do.ADD)]) if len(span) > 1 and _says_there_are_more(said, span) else None
    if part and retracts and listing.part not in item:
        return Request([Edit(Do.REMOVE, listing.position)], sure=False)
    # A bare "no" or "none" may answer the part.
    return Request([Edit(Do.CLOSE)]) if line.has("closing", span) and said.says_no_more(span) else None


def _says_there_are_more(said: Speech, span: range) -> bool:
    """As in "yes", "one more" and "I have two kids"."""
    line = said.line
    counts = [at for at in span if line.match("counts", range(at, at + 1))]
    if not counts:
        return (line.has("yes", span) or line.has("add", span)) and said.is_only(span, "yes", "add")
    # A number by itself may be a part: the first to be asked for, or one that the last item lacks.
    alone = not line.skip(span, "counts", "lead", "correction", "negation")
    unclear = alone and (bool(said.listing.items) or next(iter(said.parts.slots)) != said.parts.key)
    return len(counts) == 1 and not unclear and said.is_only(span, "yes", "add", "counts")


def _reply_to_check(said: Speech, span: range) -> Request | None:
    line = said.line
    if size := line.match("yes", span) or line.match("assent", span):
        rest = line.skip(span[size:], "yes", "assent")
        if said.says_no_more(rest) and not line.has("negation", rest):
            return Request([Edit(Do.CLOSE)], agrees=True)
        if said.is_only(rest, "yes", "assent") and not ("but" in line.keys or "?" in line.keys):
            return Request(agrees=True)
        more = addition(said, rest) if line.match("and", rest) else None
        return Request(more.edits, more.sure, agrees=True) if more else None
    if line.match("and", span) and (more := addition(said, span)):  # the list goes on, and is checked whole
        return Request(more.edits, sure=False, agrees=True)
    denies = line.has("negation", span) or line.has("change", span) or line.match("done", span[:1])
    plain = said.is_only(span, "negation", "change", "yes", "done") and not line.has("hedges", span)
    return Request(agrees=False) if denies and plain else None


# Commands


def command(said: Speech, span: range) -> Request | None:
    """Removals and changes, with any additions beside them: "drop the second and add aspirin"."""
    if found := forbidden(said, span):
        return _apart_from(said, span, *found) if len(span) <= _LONGEST_WITH_A_NOT else None
    clauses = _clauses(said, span)
    if all(verb == "add" for verb, _ in clauses):
        return statement(said, span)
    line, lead_in = said.line, range(span.start, max(clauses[0][1].start - 1, span.start))
    denied = line.has("negation", line.skip(lead_in, "done", "correction"))  # "I can't say, remove it"
    whole = Request(sure=not (denied or line.has("wondering", lead_in)))
    for verb, words in clauses:
        verbless = verb == "add" and words.start == span.start
        if verbless and said.references.within(words) and not said.split(words).shaped:
            said, whole.sure = said.after(words), False  # "keep Ana, remove Ben" gives no new item
            continue
        request = _VERBS[verb](said, words)
        if not request or request.unknown:
            # In the middle of a sentence, "forget" or "drop" may be just a word.
            return request if words == clauses[0][1] else None
        whole.otherwise = request.otherwise if len(clauses) == 1 else []
        whole.edits += request.edits
        whole.sure &= request.sure
    return whole


def _apart_from(said: Speech, span: range, verb: str, clause: range) -> Request:
    """What is left to do beside a clause that forbids something. It is checked, as a "not" may reach it."""
    edits: list[Edit] = []
    said = said.after(clause)
    for rest in (range(span.start, clause.start), range(clause.stop, span.stop)):
        request = command(said, rest) or (addition(said, rest) if said.split(rest).shaped else None)
        edits += request.edits if request else []
    if edits:
        return Request(edits, sure=False)
    # "You didn't add zinc" may be a complaint, so that is left as not understood.
    return Request(agrees=None if verb == "add" and not said.listing.checking else False)


def _clauses(said: Speech, span: range) -> list[tuple[str, range]]:
    """Each verb with the words that it governs, which in German come before it."""
    line, verbs = said.line, find_verbs(said, span)
    if not verbs:
        return []
    before = range(span.start, verbs[0][1].start)
    stops = [place.start for _, place in verbs[1:]] + [span.stop]
    every = [(verb, range(place.stop, stop)) for (verb, place), stop in zip(verbs, stops, strict=True)]
    clauses = [each for each in every if said.has_content(each[1]) or line.has("it", each[1])]
    if not said.has_content(before):
        return clauses or every[:1]
    return [("add", before), *clauses] if clauses else [(verbs[0][0], before)]


# Answers


def answer(said: Speech, span: range) -> Request | None:
    """A reply to the group's own question."""
    line, listing = said.line, said.listing
    span, closes = _without_closing(said, span)
    verbatim = listing.part and said.parts.slots[listing.part].long
    adds = line.match("add", line.skip(span, "lead", "and", "correction")) or line.match_end("add", span)
    if (adds or line.match("yes", span) > 1) and not verbatim:
        request = addition(said, span)
    elif listing.question is Question.CHANGE:
        part, rest = said.part_at(said.to_reference(span))
        request = changed(said, [listing.position], part, rest if part else span, linked=True)
    elif listing.question is Question.PART:
        request = one_part(said, span)
    else:
        request = new_items(said, span)
    if not request:
        return _last_resort(said, span)
    request.denies = not adds and bool(
        line.match("negation", line.skip(span, "lead")) or line.has("only", span[:2])
    )
    if closes:
        for edits in (request.edits, *request.otherwise):
            edits.append(Edit(Do.CLOSE))
    return request


def _without_closing(said: Speech, span: range) -> tuple[range, bool]:
    """As in "aspirin 81mg, and that's it"."""
    line = said.line
    for at in span[1:][-8:]:
        rest = range(at, span.stop)
        if line.match("closing", rest) and said.says_no_more(rest):
            return range(span.start, at), True
    return span, False


def _last_resort(said: Speech, span: range) -> Request | None:
    line, listing, key = said.line, said.listing, said.parts.key
    if listing.question not in (Question.FIRST, Question.MORE):
        return None
    if line.has("negation", span) and len(span) < 10 and not (said.shaped or line.has("hedges", span)):
        return Request([Edit(Do.CLOSE)], sure=False)  # "I don't see a doctor"
    if listing.literal and key in said.parts.worded:
        return Request([Edit(Do.ADD, parts={key: line.quote(span)})], sure=False)
    return None
