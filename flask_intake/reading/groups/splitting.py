"""Which pieces make up each item, and which part each piece is for. Any guess makes the whole unsure."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from ..lexicon import english_entry
from .cutting import find_pieces
from .edits import Item
from .line import Line
from .pieces import Gap, Piece
from .roles import Parts


@dataclass
class Split:
    items: list[Item] = field(default_factory=list)
    sure: bool = True
    corrects: bool = False  # it opens with "sorry" or the like
    shaped: bool = False  # something in it has the shape of one of the parts
    cued: set[str] = field(default_factory=set)  # the parts that a shape, a label or a small word told
    at_and: bool = False  # it was parted at an "and" that may belong to a name


@dataclass
class _Draft:
    """An item's pieces. Mere words wait for the end, when it is known which parts are left for them."""

    gap: Gap = Gap.NONE
    placed: dict[str, Piece] = field(default_factory=dict)
    words: list[Piece] = field(default_factory=list)

    def copy(self) -> _Draft:
        return _Draft(self.gap, dict(self.placed), list(self.words))


def split(line: Line, span: range, parts: Parts, asked: str = "", keep_and: bool = False) -> Split:
    """`asked` is the part that the first item is a reply about. `keep_and` takes "A and B" for one name."""
    pieces = find_pieces(line, span, parts)
    return _Splitter(line, parts, asked).split(_with_and(pieces) if keep_and else pieces)


def _is_bare(piece: Piece) -> bool:
    return piece.value is None and not piece.parts


def _with_and(pieces: list[Piece]) -> list[Piece]:
    """The same pieces, with "Marks" and "Spencer" joined into one."""
    kept: list[Piece] = []
    for piece in pieces:
        last = kept[-1] if kept else None
        after_and = piece.gap is Gap.AND and _is_bare(piece)
        if (
            last
            and after_and
            and last.value is None
            and (_is_bare(last) or last.span.stop + 1 == piece.span.start)
        ):
            last.span = range(last.span.start, piece.span.stop)
        else:
            kept.append(piece)
    return kept


def _clauses(pieces: list[Piece]) -> Iterator[list[Piece]]:
    starts = [at for at, piece in enumerate(pieces) if piece.gap or not at]
    return (pieces[start:stop] for start, stop in pairwise([*starts, len(pieces)]))


class _Splitter:
    def __init__(self, line: Line, parts: Parts, asked: str) -> None:
        self.line, self.parts, self.asked = line, parts, asked
        self.found = Split()
        self.drafts = [_Draft()]

    def split(self, pieces: list[Piece]) -> Split:
        found = self.found
        found.corrects = bool(pieces) and pieces[0].gap is Gap.CORRECTION
        found.shaped = any(piece.parts for piece in pieces)
        found.cued = {key for piece in pieces if not piece.doubtful for key in piece.parts}
        found.sure = not any(piece.doubtful or piece.remark for piece in pieces)
        previous: Piece | None = None
        for clause in _clauses(pieces):
            gap, first = clause[0].gap, clause[0]
            if gap is Gap.AND and previous and _is_bare(first) and self._is_words(previous):
                found.at_and |= self._may_be_one_name(previous, clause)
            previous = clause[-1]
            if gap is not Gap.NOT and (clause := [piece for piece in clause if not piece.remark]):
                self._place(clause, gap)
        drafts = [draft for draft in self.drafts if draft.placed or draft.words]
        for before, after in pairwise(drafts):
            after.placed = {key: piece for key, piece in before.placed.items() if piece.shared} | after.placed
        found.items = [item for at, draft in enumerate(drafts) if (item := self._item(draft, first=not at))]
        if any(piece.remark for piece in pieces):  # its numbers are no item: "I used to take aspirin 81mg"
            found.items = [item for item in found.items if self.parts.key in item or self.asked]
        found.sure &= not found.at_and and self._is_regular(drafts)
        return found

    def _is_words(self, piece: Piece) -> bool:
        if len(piece.parts) != 1:
            return not piece.parts
        role = self.parts.roles[piece.parts[0]]
        return piece.parts[0] in self.parts.worded and not (role.pattern or role.words)

    def _may_be_one_name(self, previous: Piece, clause: list[Piece]) -> bool:
        """As in "Marks and Spencer", "pain and swelling"; but not "nurse at Mercy and cook at Joe's"."""
        first = clause[0]
        if self.line.has("articles", range(previous.span.stop, first.span.start)):
            return False
        if not previous.parts:  # "John and Jane Smith" may share a name
            shared = self.parts.are_people and len(previous.span) == 1 < len(first.span)
            return shared or not self.parts.have_short_names
        taken = self.drafts[-1].placed.keys()
        return not any(piece.parts and taken >= set(piece.parts) for piece in clause)

    # Pieces into items

    def _place(self, clause: list[Piece], gap: Gap) -> None:
        current = self.drafts[-1]
        if gap is Gap.CORRECTION and (current.placed or current.words):
            return self._correct(current, clause)
        shaped = all(piece.parts and self.parts.key not in piece.parts for piece in clause)
        goes_on = gap <= Gap.COMMA or (shaped and gap is Gap.AND) or all(piece.labelled for piece in clause)
        trial = current.copy()
        if goes_on and all(self._put(trial, piece) for piece in clause):
            self.drafts[-1] = trial
            return None
        if current.placed or current.words:
            self.drafts.append(_Draft(gap))
        for piece in clause:
            if not self._put(self.drafts[-1], piece):
                self.drafts.append(_Draft())
                if not self._put(self.drafts[-1], piece):
                    self.found.sure = False  # mere words, where every part has a type
        return None

    def _open_to_words(self, draft: _Draft) -> list[str]:
        """The parts that words of no known shape may be for."""
        parts = self.parts
        asked = self.asked if len(self.drafts) == 1 else ""
        return [
            key
            for key in parts.worded
            if key not in draft.placed
            and (key == asked or not (parts.roles[key].measure or getattr(parts.slots[key], "pattern", None)))
        ]

    def _put(self, draft: _Draft, piece: Piece) -> bool:
        room = self._open_to_words(draft)
        if not piece.parts:
            names = [key for key in room if self.parts.roles[key].name in ("forename", "surname")]
            whole_name = len(names) == 2 and any(len(each.span) > 1 for each in (*draft.words, piece))
            if fits := len(draft.words) < len(room) - whole_name:
                draft.words.append(piece)
            return fits
        free = [key for key in piece.parts if key not in draft.placed]
        free = [key for key in free if key not in room or len(draft.words) < len(room)]
        if not free:
            return False
        if self.asked in free and len(self.drafts) == 1:
            free = [self.asked]
        elif len(free) > 1 and {self.parts.roles[key].name for key in free} != {"start", "end"}:
            typed = [key for key in free if key not in self.parts.worded]
            counts = [key for key in free if self.parts.slots[key].kind != "money"]  # a price has its sign
            plain = len(counts) == 1 and self.parts.roles[counts[0]].name == "quantity"
            free = counts if plain else free
            self.found.sure &= plain or (len(typed) == 1 and self.parts.slots[typed[0]].kind == "phone")
        draft.placed[free[0]] = piece
        return True

    def _correct(self, draft: _Draft, clause: list[Piece]) -> None:
        """What follows "sorry" takes the place of what was said for the same parts."""
        new = _Draft(draft.gap)
        for piece in clause:
            self.found.sure &= self._put(new, piece)
        if new.words or self.parts.key in new.placed:  # it names another item, or spells this one anew
            restated = draft.placed.keys() <= new.placed.keys() and len(new.words) >= len(draft.words)
            self.found.sure &= restated
            self.drafts[-1] = new
        else:
            draft.placed |= new.placed

    def _is_regular(self, drafts: list[_Draft]) -> bool:
        """With no "and" between them, it takes the same parts on both sides to be sure of two items."""
        for before, after in pairwise(drafts):
            if before.placed and not after.placed and self._may_describe(after.words[0].span):
                return False
            if after.gap >= Gap.AND:
                continue
            alike = before.placed.keys() == after.placed.keys() and len(before.words) == len(after.words)
            if alike and after.placed:
                continue
            if after.gap is not Gap.COMMA:
                return False
            full_names = self.parts.are_people and all(len(p.span) > 1 for p in before.words + after.words)
            listed = alike and (len(drafts) > 2 or self.parts.with_role("dose") or full_names)
            named = before.placed and after.placed and (after.words or self.parts.key in after.placed)
            if not (listed or named):
                return False
        return True

    def _may_describe(self, words: range) -> bool:
        """Whether bare words may be about the item before: "rex, 4 and neutered", but not "and Tom"."""
        line, at = self.line, words.start
        entry = english_entry(line.keys[at])
        is_name = line.is_capital(at) or bool(entry and entry.case)
        introduced = any(line.match(small, range(at - 1, at)) for small in ("articles", "own"))
        return not (is_name or introduced or self.parts.with_role("dose"))  # drugs have lower-case names

    # Pieces into parts

    def _item(self, draft: _Draft, first: bool) -> Item:
        line, parts = self.line, self.parts
        item = {key: line.quote(p.span) if p.value is None else p.value for key, p in draft.placed.items()}
        asked = self.asked if first else ""
        room = [
            key for key in parts.worded if key not in item and (key == asked or not parts.roles[key].measure)
        ]
        words = list(draft.words)
        title = parts.with_role("title")
        for piece in draft.words:
            if title and title in room and line.match(parts.roles[title].endings, piece.span[-1:]):
                # With no employer beside it, "acme engineer" may hold one.
                self.found.sure &= len(piece.span) == 1 or len(draft.words) + len(item) > 1 or title == asked
                item[title] = line.quote(piece.span)
                room.remove(title)
                words.remove(piece)
        if asked in room:
            room.insert(0, room.pop(room.index(asked)))
        if len(words) == 1 and room:
            item |= self._one_stretch(words[0], room, item, asked)
        else:
            item |= {key: line.quote(piece.span) for key, piece in zip(room, words, strict=False)}
            self.found.sure &= not words
        return {key: item[key] for key in parts.slots if key in item}

    def _one_stretch(self, piece: Piece, room: list[str], item: Item, asked: str) -> Item:
        line, parts, span, found = self.line, self.parts, piece.span, self.found
        first, last = parts.with_role("forename"), parts.with_role("surname")
        if first in room and last in room and len(span) > 1 and asked != last:
            found.sure &= len(span) == 2
            return {str(first): line.quote(span[:-1]), str(last): line.quote(span[-1:])}
        key = room[0]
        dose = parts.with_role("dose") or ""
        numeral = len(span) > 1 and re.fullmatch(r"[\d.,/]+", line.keys[span[-1]])
        # "lisinopril 10" and "ozempic 0.5 weekly", but also "omega 3"
        lacks_amount = dose in parts.worded and key != dose and not re.search(r"\d", item.get(dose, ""))
        if numeral and lacks_amount:
            found.sure = False
            return {key: line.quote(span[:-1]), dose: f"{line.quote(span[-1:])} {item.get(dose, '')}".strip()}
        if parts.roles[key].name == "make" and len(room) > 1:  # one that we don't know, or else a model
            found.sure &= key == asked and len(span) == 1
            return {key: line.quote(span[:1])} | ({room[1]: line.quote(span[1:])} if len(span) > 1 else {})
        # A number, or a long name where other parts are left, may well be more than one part.
        digits = [line.keys[at].isdigit() for at in span]
        counted = digits[0] and len(span) > 1  # "3 laptops at $500 each"
        numbered = key != asked and (counted or (any(digits) and not item))
        found.sure &= not (numbered and len(parts.slots) > 1) and (len(room) == 1 or len(span) < 4)
        found.sure &= key in (parts.key, asked) or len(room) == 1 or parts.roles[parts.key].name == "make"
        found.sure &= key == asked or not parts.roles[key].endings or not item  # "Habitat for Humanity"
        return {key: line.quote(span)}
