"""Cutting a list into pieces, at its commas, its "and"s and the edges of its values."""

from __future__ import annotations

import re

from .counts import as_count
from .line import Line
from .names import find_names
from .pieces import Gap, Piece
from .roles import Parts, roles
from .shapes import find_values, take_label


def find_pieces(line: Line, span: range, parts: Parts) -> list[Piece]:
    span = _without_heading(line, span, parts)
    values = find_values(line, span, parts)
    pieces: list[Piece] = []
    gap, start, at = Gap.NONE, span.start, span.start

    def keep(*found: Piece) -> None:
        nonlocal gap
        for piece in found:
            piece.gap, gap = gap, Gap.NONE
            pieces.append(piece)

    while at < span.stop:
        value = None if _numbers_a_line(line, at) else values.get(at)
        if value and (gap or not pieces) and not line.skip(range(start, at), "lead", "add"):
            value = as_count(line, value, span.stop, values, parts)
        kind, size = (Gap.NONE, len(value.span)) if value else _gap(line, range(at, span.stop), start, values)
        if not size:
            at += 1
            continue
        words = range(start, at)
        if value:
            words = take_label(line, words, value, parts)
        keep(*find_names(line, words, parts), *([value] if value else []))
        # "No, sorry" corrects what went before, and a full stop doesn't hide that.
        gap = kind if kind is Gap.CORRECTION and gap is Gap.END else max(gap, kind)
        start = at = at + size
    keep(*find_names(line, range(start, span.stop), parts))
    return _with_numbers_in_names(line, _joined(line, pieces, parts), parts)


def _without_heading(line: Line, span: range, parts: Parts) -> range:
    """Without "I have two kids:" or "my medications are"."""
    rest = line.skip(span, "lead")
    size = line.match(parts.own_names, rest)
    if size and (link := line.match("copula", rest[size:])):
        return rest[size + link :]
    if not line.match("counts", rest):
        return span
    size = max(line.match("plurals", rest[1:]), line.match(parts.own_names, rest[1:]))
    return rest[1 + size :] if size else span


def _numbers_a_line(line: Line, at: int) -> bool:
    """As in "1. aspirin 2. metformin"."""
    keys = line.keys
    if not (re.fullmatch(r"[0-9]{1,3}", keys[at]) and at + 2 < len(keys) and keys[at + 1] in (".", ")")):
        return False
    if at == 0 or keys[at - 1] in ";:":
        return True
    like_the_first = keys[:2] == ["1", keys[at + 1]] and keys[at - 1] != "("
    return like_the_first and at > 2 and int(keys[at]) <= at // 3 + 1  # an item has three words or more


def _gap(line: Line, rest: range, start: int, values: dict[int, Piece]) -> tuple[Gap, int]:
    """What separates two pieces here, if anything does, and how many words it has."""
    at, key = rest.start, line.keys[rest.start]
    if _numbers_a_line(line, at):
        return Gap.END, 2
    if key in ";!?•" or (key == "." and at and len(line.keys[at - 1]) > 3):  # not after "Dr" or "St"
        return Gap.END, 1
    if key in ",()|–—" or (key in "-/" and line.text[line.ends[at] : line.ends[at] + 1] == " "):
        return Gap.COMMA, 1
    if size := line.match("correction", rest):
        return Gap.CORRECTION, size
    if size := line.match("instead", rest):
        return Gap.NOT, size
    if (size := line.match("and", rest)) and not (len(key) == 1 and line.typed[at].isupper()):
        # "Vitamina e 400 ui" and "AT&T" have no "and" in them.
        letter = key in ("e", "n") and at + 1 in values
        in_name = at > start and (line.ends[at - 1] == line.starts[at] or letter)
        return (Gap.NONE, 0) if in_name else (Gap.AND, size)
    if at == start and (size := line.match("negation", rest)):
        if line.match("correction", line.skip(rest[size:])) or key in ("no", "non", "nein"):
            return Gap.CORRECTION, size
        return (Gap.NOT, size) if at + size in values else (Gap.NONE, 0)
    return Gap.NONE, 0


# Pieces that belong together


def _joined(line: Line, pieces: list[Piece], parts: Parts) -> list[Piece]:
    """The several measures of one part are one value: "10mg, two tablets twice a day"."""
    kept: list[Piece] = []
    dose, frequency = parts.with_role("dose"), roles()["frequency"].pattern
    for piece in pieces:
        last = kept[-1] if kept else None
        same = last and last.parts == piece.parts and piece.parts in ([dose], [parts.with_role("frequency")])
        timing = same and frequency and frequency.fullmatch(line.quote(piece.span))
        if last and same and (piece.gap is Gap.NONE or (timing and piece.gap in (Gap.COMMA, Gap.AND))):
            last.span = range(last.span.start, piece.span.stop)
        else:
            kept.append(piece)
    return kept


def _with_numbers_in_names(line: Line, pieces: list[Piece], parts: Parts) -> list[Piece]:
    """The 2 of "bedroom 2 14 sqm" is a part of the name. Where no other number follows, it may be."""
    kept: list[Piece] = []
    for at, piece in enumerate(pieces):
        last, following = kept[-1] if kept else None, pieces[at + 1] if at + 1 < len(pieces) else None
        small = len(piece.span) == 1 and re.fullmatch(r"\d", line.keys[piece.span.start])
        named = last and last.parts in ([], [parts.key]) and last.span.stop == piece.span.start
        piece.doubtful |= bool(named and piece.unsigned)  # "iphone 13"
        if last and small and named and not (parts.are_people or piece.labelled):
            if following and following.gap <= Gap.COMMA and following.parts == piece.parts:
                last.span = range(last.span.start, piece.span.stop)
                continue
            piece.doubtful = not (following and following.gap is Gap.NONE)
        aged = parts.are_people or parts.with_role("age") in piece.parts
        counts = small or line.match("counts", piece.span) == len(piece.span)
        if aged and counts and following and following.gap is Gap.NONE:
            piece.doubtful |= not last or bool(piece.gap)  # "two boys" are no boy of two
        kept.append(piece)
    return kept
