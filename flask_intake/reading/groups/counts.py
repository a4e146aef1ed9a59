"""A number that counts items, and so is no part of one: "two cats" are no cat of two."""

from __future__ import annotations

from ..lexicon import english_entry
from .line import Line
from .pieces import Piece
from .roles import Parts


def as_count(line: Line, number: Piece, stop: int, values: dict[int, Piece], parts: Parts) -> Piece:
    """What stands in place of a value that opens a clause. If it counts nothing, that is the value itself."""
    one, after = line.match("one", number.span), range(number.span.stop, stop)
    about = {parts.roles[key].name for key in number.parts}
    if (
        len(number.span) > 1
        or not (one or line.match("counts", number.span))
        or about & {"quantity", "amount"}
    ):
        return number
    for at in after[: 1 if one else 3]:  # "two old black cats"
        if line.is_mark(at) or any(line.match(small, range(at, stop)) for small in ("tail", "and")):
            break
        whole, kind = range(number.span.start, at + 1), _kind_at(line, at, values, parts)
        if kind and (one or line.keys[kind.span[-1]][-1] in "senx"):  # as a plural ends, in any of the four
            whole = range(whole.start, kind.span.stop)
            return Piece(whole, kind.parts, kind.value, doubtful=not one, shared=not one)
        if _is_plural(line, at) and not one:
            if "" in about:  # a part that we know nothing of may well be how many there are
                return Piece(number.span, number.parts, doubtful=True)
            return Piece(whole if parts.are_people else number.span, remark=True)  # "twins" is no name
    return number


def _kind_at(line: Line, at: int, values: dict[int, Piece], parts: Parts) -> Piece | None:
    """An option, a species or the like, in the singular or the plural."""
    found = values.get(at)
    if found and any(parts.slots[key].kind == "choice" for key in found.parts):
        return Piece(found.span, found.parts, line.quote(found.span))
    for key in parts.worded:
        for size in (len(line.keys[at]), -1):
            if (line.keys[at][:size],) in parts.roles[key].words and parts.roles[key].name != "colour":
                return Piece(range(at, at + 1), [key], line.typed[at][:size])
    return None


def _is_plural(line: Line, at: int) -> bool:
    entry = english_entry(line.keys[at])
    is_name = line.is_capital(at) or (entry and entry.case)  # "7 james"
    return bool(line.match("plurals", range(at, at + 1))) or (line.keys[at].endswith("s") and not is_name)
