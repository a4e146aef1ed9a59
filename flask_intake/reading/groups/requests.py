"""What some words ask of a group: new items, a part of one, a change, a removal, or that there be no more."""

from __future__ import annotations

from collections.abc import Sequence

from ...context import Context
from ...text import fold
from .edits import Do, Edit, Item, Listing, Question, Request
from .line import Line
from .pieces import trimmed
from .references import References, is_same, positions_by_key
from .roles import Parts, is_worded, key_part
from .splitting import Split, split

_VERBS = ("remove", "change", "add")
_MOST_OFFERED = 5  # items that are offered in turn, when the words fit several


def read_items(text: str, listing: Listing, context: Context) -> Request | None:
    """Text that is all meant for this group, as from a control or after its label."""
    line = Line(text, context)
    return Requests(line, listing).read(line.all)


def as_edits(items: Sequence[Item], listing: Listing, replace: bool = False) -> Request:
    """Items as edits. One that is named like an earlier item is about that item, or else is asked about."""
    key, request, added = key_part(listing.slot), Request(), []
    known = positions_by_key(listing.items, key)
    for item in items:
        matches = known.get(fold(str(item.get(key, ""))), [])
        unfinished = [at for at in matches if all(listing.items[at].get(k) is None for k in item if k != key)]
        if not matches:
            request.edits.append(Edit(Do.ADD, parts=item))
        else:
            position = (unfinished or matches)[-1]
            held = listing.items[position]
            new = {k: value for k, value in item.items() if not is_same(value, held.get(k))}
            request.edits.append(Edit(Do.SET, position, new))
            request.sure &= bool(unfinished or not new or (replace and len(matches) == 1))
        added.append(Edit(Do.ADD, parts=item))
    request.otherwise = [] if request.sure else [added]
    return request


class Requests:
    def __init__(self, line: Line, listing: Listing) -> None:
        self.line, self.listing = line, listing
        self.parts = Parts(listing.slot, line.context)
        self.references = References(line, listing, self.parts)
        self.shaped = False  # whether anything that was read has the shape of one of the parts

    def read(self, span: range) -> Request | None:
        return self.short_reply(span) or self.command(span) or self.answer(span)

    # Yes, no and no more

    def short_reply(self, span: range) -> Request | None:
        line, question = self.line, self.listing.question
        if self.listing.checking:
            return self._reply_to_check(span)
        if question in (Question.PART, Question.CHANGE):
            # A bare "no" or "none" may answer the part, unless it takes back a yes to "Any others?".
            part = self.parts.slots.get(self.listing.part)
            unbegun = part and part.free_form and not self.listing.items[self.listing.position]
            closing = unbegun or any(line.match("done", span[at:]) > 1 for at in range(min(len(span), 4)))
            return Request([Edit(Do.CLOSE)]) if closing and self.says_no_more(span) else None
        if self.says_no_more(span):
            return Request([Edit(Do.CLOSE)])
        more = line.has("yes", span) or line.has("add", span)
        return Request([Edit(Do.ADD)]) if more and self._only(span, "yes", "add") else None

    def _reply_to_check(self, span: range) -> Request | None:
        line = self.line
        if size := line.match("yes", span) or line.match({("ok",), ("okay",)}, span):
            rest = line.skip(span[size:], "yes")
            if self.says_no_more(rest) and not line.has("negation", rest):
                return Request([Edit(Do.CLOSE)], agrees=True)
            if self._only(rest, "yes") and "but" not in line.keys:
                return Request(agrees=True)
            more = line.match("and", rest) and self.addition(rest)
            return Request(more.edits, agrees=True) if more and more.sure else None
        denies = line.has("negation", span) or line.has("change", span) or line.match("done", span[:1])
        return (
            Request(agrees=False)
            if denies and self._only(span, "negation", "change", "yes", "done")
            else None
        )

    def says_no_more(self, span: range) -> bool:
        line = self.line
        denies = any(line.match(name, span[at:]) for name in ("done", "negation") for at in range(len(span)))
        pausing = line.has("correction", span) and not line.match_end("done", line.without_marks(span))
        return (
            denies
            and not pausing
            and self._only(span, "done", "negation", "correction")
            and not self._doubts(span)
        )

    def _doubts(self, span: range) -> bool:
        return any(self.line.keys[at] in ("sure", "maybe", "?") for at in span)

    def _only(self, span: range, *names: str) -> bool:
        """Whether it has nothing but these phrases, small words and the group's own name."""
        line = self.line
        while span := line.skip(span, *names, "lead", "idle", "and"):
            if not (size := line.match(self.parts.own_names, span)):
                return False
            span = span[size:]
        return True

    # Commands

    def command(self, span: range) -> Request | None:
        """Removals and changes, with any additions beside them: "drop the second and add aspirin"."""
        clauses = self._clauses(span)
        if not any(verb in ("remove", "change") for verb, _ in clauses):
            return self._statement(span)
        whole = Request()
        for verb, words in clauses:
            reader = {"remove": self._removal, "change": self._change}.get(verb, self.addition)
            if not (request := reader(words)):
                return None
            if request.unknown:
                return request
            whole.otherwise = request.otherwise if len(clauses) == 1 else []
            whole.edits += request.edits
            whole.sure &= request.sure
        return whole

    def _clauses(self, span: range) -> list[tuple[str, range]]:
        """Each verb with the words that it governs, which in German come before it."""
        line, verbs, at = self.line, [], span.start
        while at < span.stop:
            rest = range(at, span.stop)
            size, verb = max((line.match(verb, rest), verb) for verb in _VERBS)
            # "Make that 20mg" is a correction, and "make: Ford" a label.
            other = max(line.match("correction", rest), line.match(self.parts.labels, rest))
            if size > other and not line.is_capital(at):
                verbs.append((verb, range(at, at + size)))
            at += max(size, other, 1)
        if not verbs:
            return []
        before = range(span.start, verbs[0][1].start)
        stops = [place.start for _, place in verbs[1:]] + [span.stop]
        clauses = [(verb, range(place.stop, stop)) for (verb, place), stop in zip(verbs, stops, strict=True)]
        clauses = [each for each in clauses if self._has_content(each[1])]
        if not self._has_content(before):
            return clauses or [(verbs[0][0], range(verbs[0][1].stop, stops[0]))]
        return [("add", before), *clauses] if clauses else [(verbs[0][0], before)]

    def _has_content(self, span: range) -> bool:
        return bool(self.line.skip(span, "lead", "tail", "and", "correction", "negation"))

    def _pointed(self, span: range) -> range:
        """The span from where a reference may begin."""
        line = self.line
        while span and not line.match(self.references.names, span):
            names = ("lead", "tail", "and", "pointing", "correction", "negation")
            size = max(line.match(self.parts.own_names, span), *(line.match(name, span) for name in names))
            if not (size := max(size, int(line.is_mark(span[0])))):
                break
            span = span[size:]
        return span

    def _part_named(self, span: range) -> tuple[str, range]:
        size = self.line.match(self.parts.labels, span)
        key = self.parts.labels.get(tuple(self.line.keys[span.start : span.start + size]), "")
        return key, span[size:]

    def _removal(self, span: range) -> Request | None:
        line, listing, request = self.line, self.listing, Request()
        part, rest = self._part_named(self._pointed(span))
        rest = self._pointed(rest)
        if line.has("every", span) and not line.skip(rest, "every", "pointing", "tail"):
            return Request([Edit(Do.CLEAR)], sure=False) if listing.items else None
        if not rest and listing.items and listing.question:  # "remove it"
            only = Edit(Do.SET, listing.position, {part: None}) if part else Edit(Do.REMOVE, listing.position)
            return Request([only], sure=line.has("it", span) or listing.question is not Question.MORE)
        while rest:
            if not (found := self.references.at_start(rest)) or not found[0]:
                if request.edits and not line.match_end("and", range(span.start, rest.start)):
                    request.sure = False  # "remove aspirin 81mg", "remove the second wardrobe"
                    request.sure |= self._restates(request.edits[-1].position, rest)
                    break
                return Request(unknown=True)
            edits = [Edit(Do.SET, at, {part: None}) if part else Edit(Do.REMOVE, at) for at in found[0]]
            rest = self._pointed(found[1])
            if len(edits) > 1 and len(meant := [e for e in edits if self._restates(e.position, rest)]) == 1:
                edits, rest = meant, rest[:0]
            request.edits.append(edits[0])
            request.sure &= len(edits) == 1
            request.otherwise = [[*request.edits[:-1], edit] for edit in edits[1:_MOST_OFFERED]]
        return request if request.edits else None

    def _restates(self, position: int, span: range) -> bool:
        said = self.line.quote(trimmed(self.line, span, self.parts))
        return any(is_same(said, value) for value in self.listing.items[position].values())

    def _statement(self, span: range) -> Request | None:
        """A change with no verb: "the second one is 20mg", "not aspirin, ibuprofen"."""
        line = self.line
        for at in span[1:]:
            if (size := line.match("instead", range(at, span.stop))) and (
                found := self.references.at_start(self._pointed(range(at + size, span.stop)))
            ):
                return self._changed(found[0], "", range(span.start, at), linked=True)
        rest = self._pointed(span)
        part, rest = self._part_named(rest)
        if not (found := self.references.at_start(self._pointed(rest))):
            return None
        positions, after, by_place = found
        lead_in = range(span.start, rest.start)
        denial = line.match_end("negation", lead_in) or line.has("negation", line.skip(lead_in, "done")[1:])
        if denial and positions and not (part or by_place):
            if self._has_content(after):
                return self._changed(positions, "", after, linked=False)
            return Request([Edit(Do.REMOVE, positions[-1])], sure=False)
        # "2 chairs" and "second bedroom" are new items.
        linked = line.match("into", after) or self._part_named(self._pointed(after))[0]
        counted = (
            by_place and line.keys[self._pointed(rest)[0]].isdigit() and not line.has("pointing", lead_in)
        )
        bare = (
            by_place
            and not counted
            and not self._has_content(after)
            and self.listing.question is Question.MORE
        )
        return self._change(span) if positions and (part or bare or (linked and not counted)) else None

    def _change(self, span: range) -> Request | None:
        """The words after "change": an item, a part or both, and then perhaps a value."""
        line, listing = self.line, self.listing
        part, rest = self._part_named(self._pointed(span))
        linked = line.match("into", rest) and line.keys[rest[0]] not in ("for", "de")
        found = None if part and linked else self.references.at_start(self._pointed(rest))
        if found:
            positions, rest = found[0], found[1]
            if not part and (named := self._part_named(line.skip(rest, "pointing", "own")))[0]:
                part, rest = named
        elif listing.items and (part or (listing.question and line.has("it", span[:2]))):
            positions = [listing.position] if listing.question else list(range(len(listing.items)))
        else:
            return None
        if not positions:
            return Request(unknown=True)
        return self._changed(positions, part, rest, linked=bool(line.match("into", line.skip(rest))))

    def _changed(self, positions: list[int], part: str, value: range, linked: bool) -> Request | None:
        line, parts = self.line, self.parts
        links = [at for at in value[1:] if line.keys[at] in ("to", "a", "auf")]
        if links and line.keys[value[0]] in ("from", "de", "von"):  # "from 10mg to 20mg"
            value = range(links[0], value.stop)
        value = value[line.match("into", value) :]
        sure, do = len(positions) == 1, Do.SET
        if not self._has_content(value) and not (part and line.has("negation", value)):
            do, new = Do.ASK, {part: None} if part else {}
        else:
            found = split(line, value, parts, part)
            if part and not (found.sure and len(found.items) == 1 and part in found.items[0]):
                found = Split(
                    [{part: line.quote(line.without_marks(value))}], sure=not is_worded(parts.slots[part])
                )
            if len(found.items) != 1:
                return None
            new = found.items[0]
            sure &= found.sure and (linked or bool(part) or parts.key not in new)
        edits = [self._replacement(Edit(do, at, new), whole=not part) for at in positions[:_MOST_OFFERED]]
        return Request([edits[0]], sure, [[edit] for edit in edits[1:]]) if edits else Request(unknown=True)

    def _replacement(self, edit: Edit, whole: bool) -> Edit:
        """Another drug doesn't inherit the dose of the one that it replaces. A name that is respelt does."""
        from rapidfuzz.distance import OSA

        key, held = self.parts.key, self.listing.items[edit.position]
        if not (whole and edit.do is Do.SET and key in edit.parts and held.get(key)):
            return edit
        old, new = fold(str(held[key])), fold(str(edit.parts[key]))
        respelt = OSA.distance(old, new) <= 1 + len(old) // 8 or old in new
        return edit if respelt else Edit(Do.REPLACE, edit.position, edit.parts)

    # Items, and parts of them

    def addition(self, span: range) -> Request | None:
        """The words after "add". They are new, even if an item like them is there."""
        line = self.line
        if self._only(span, "add"):
            return Request([Edit(Do.ADD)])
        span = line.skip(span, "lead", "add", "correction", "and") if line.has("add", span[:6]) else span
        while size := line.match(self.parts.own_names, span[:-1]):  # "add a medication: aspirin"
            span = line.skip(span[size:])
        for at in span[1:]:  # "add aspirin to my medications"
            if line.keys[at] in ("to", "as", "a", "zu") and self._only(
                range(at, span.stop), "add", "pointing"
            ):
                span = range(span.start, at)
                break
        span = span[: len(span) - line.match_end("add", span[1:])]
        return self._items(span, new=True)

    def answer(self, span: range) -> Request | None:
        """A reply to the group's own question that is no command."""
        line, listing = self.line, self.listing
        span, closes = self._without_closing(span)
        if line.has("add", span[:6]) or line.match_end("add", span) or line.match("yes", span) > 1:
            request = self.addition(span)
        elif listing.question is Question.CHANGE:
            part, rest = self._part_named(self._pointed(span))
            request = self._changed([listing.position], part, rest if part else span, linked=True)
        elif listing.question is Question.PART:
            request = self._part(span)
        else:
            request = self._items(span)
        if request and closes:
            for edits in (request.edits, *request.otherwise):
                edits.append(Edit(Do.CLOSE))
        return request or self._last_resort(span)

    def _without_closing(self, span: range) -> tuple[range, bool]:
        """As in "aspirin 81mg, and that's it"."""
        line = self.line
        for at in span[1:][-8:]:
            rest = range(at, span.stop)
            if (
                line.match("done", rest) > 1 or line.keys[at] in ("done", "nothing", "fertig", "listo")
            ) and self.says_no_more(rest):
                return range(span.start, at), True
        return span, False

    def _last_resort(self, span: range) -> Request | None:
        line, listing = self.line, self.listing
        if (
            listing.question in (Question.FIRST, Question.MORE)
            and line.has("negation", span)
            and len(span) < 10
            and not self.shaped
            and not self._doubts(span)
        ):
            return Request([Edit(Do.CLOSE)], sure=False)  # "I don't have kids"
        if (
            listing.question
            and listing.literal
            and self.parts.key in self.parts.worded
            and listing.question in (Question.FIRST, Question.MORE)
        ):
            return Request([Edit(Do.ADD, parts={self.parts.key: line.quote(span)})], sure=False)
        return None

    def _split(self, span: range, asked: str = "") -> Split:
        found = split(self.line, span, self.parts, asked)
        self.shaped |= found.shaped
        return found

    def _items(self, span: range, new: bool = False) -> Request | None:
        line, listing, key = self.line, self.listing, self.parts.key
        found = self._split(span)
        if not found.items or (
            found.corrects and not found.shaped and line.match("done", span) and not listing.items
        ):
            return None
        if (
            found.corrects
            and listing.items
            and not new
            and len(found.items) == 1
            and not positions_by_key(listing.items, key).get(fold(str(found.items[0].get(key))))
        ):
            return self._correction(found, span)
        if len(found.items) == 1 and key not in found.items[0] and listing.items and not new:
            return self._correction(found, span)
        if any(key not in item for item in found.items[1:]):  # "tom and sue, 7 and 9": ask whose is which
            found.items, found.sure = [{key: item[key]} for item in found.items if key in item], False
        if new or line.match("yes", span) or line.match("and", span):
            request = Request([Edit(Do.ADD, parts=item) for item in found.items])
        else:
            request = as_edits(found.items, listing, replace=found.corrects)
            if len(found.items) == 1 and request.edits[0] == Edit(Do.SET, request.edits[0].position):
                only = line.keys[span[0]] in ("just", "only") or line.match("done", span)
                request = Request([Edit(Do.CLOSE if only else Do.ADD, parts=found.items[0])], sure=False)
        request.sure &= found.sure
        if found.at_and:
            whole = split(line, span, self.parts, keep_and=True).items
            request.otherwise.append([Edit(Do.ADD, parts=item) for item in whole])
        elif len(found.items) == 1 and not found.sure and not found.shaped and key in self.parts.worded:
            request.otherwise.append([Edit(Do.ADD, parts={key: line.quote(trimmed(line, span, self.parts))})])
        return request if request.edits else None

    def _correction(self, found: Split, span: range) -> Request:
        """Words that name no item, or follow a "sorry", are most likely about the latest one."""
        [item], position = found.items, self.listing.position
        held, named = self.listing.items[position], self.parts.key in item
        edit = self._replacement(Edit(Do.SET, position, item), whole=True)
        fills = all(held.get(key) is None for key in item)
        sure = found.sure and (fills or (found.corrects and not named))
        if named and not (
            self.line.has("negation", span[:1]) or "meant" in self.line.keys or edit.do is Do.SET
        ):
            return Request([Edit(Do.ADD, parts=item)], False, [[edit]])  # "oh wait, aspirin too"
        return Request([edit], sure, [[Edit(Do.ADD, parts=item)]])

    def _part(self, span: range) -> Request | None:
        """The reply to a question about one part, which may say more than was asked."""
        line, listing, parts = self.line, self.listing, self.parts
        asked, slot, position = listing.part, parts.slots[listing.part], listing.position
        held = listing.items[position]
        if slot.long or (slot.sensitive and is_worded(slot) and not listing.slot.sensitive):
            return Request([Edit(Do.SET, position, {asked: line.quote(span)})])
        found = self._split(span, asked)
        words = trimmed(line, span, parts) or (line.without_marks(span) if listing.literal else span[:0])
        as_typed = [Edit(Do.SET, position, {asked: line.quote(words)})]
        if found.corrects and not found.shaped and asked != parts.key and (again := self._split(span)).items:
            return self._correction(Split(again.items[:1], False, True), span)  # "sorry, I meant ibuprofen"
        if (
            is_worded(slot)
            and not found.shaped
            and (asked != parts.key or listing.literal or not found.items)
        ):
            if found.items and not (found.corrects or line.has("correction", span)):
                return Request(as_typed, sure=not line.has("remark", words))
            if not found.items:
                return Request(as_typed, sure=False) if listing.literal and words else None
        if not found.items:
            return None
        request = self._spread(found, held)
        if not request.sure and is_worded(slot):
            request.otherwise = [as_typed]
        if (
            not is_worded(slot) and not found.shaped
        ):  # no date, number or option: it is for the part to say why
            return None
        return request

    def _spread(self, found: Split, held: Item) -> Request:
        """The first item that has no other's name is the one that was asked about. Then come later ones."""
        listing, key = self.listing, self.parts.key
        request = Request(sure=found.sure)
        waiting = [
            at
            for at in range(listing.position, len(listing.items))
            if listing.items[at].get(listing.part) is None
        ]
        waiting = list(dict.fromkeys([listing.position, *waiting]))
        named = []
        for at, item in enumerate(found.items):
            renames = not at and (listing.part == key or held.get(key) is None)
            if key in item and not renames:
                named.append(item)
            elif waiting:
                position = waiting.pop(0)
                replaces = any(k != listing.part and listing.items[position].get(k) is not None for k in item)
                request.sure &= not at and (found.corrects or not replaces)
                request.edits.append(Edit(Do.SET, position, item))
            else:
                request.sure = False
        others = as_edits(named, listing, replace=found.corrects)
        request.edits += others.edits
        request.sure &= others.sure
        return request
