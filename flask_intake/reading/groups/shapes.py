"""The values in a list that their shape gives away: doses, dates, numbers, options and codes."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from ...context import Context
from ...slots import List
from ..candidates import Candidate
from ..candidates.codes import find_codes
from ..candidates.options import find_options
from ..candidates.years import in_years
from ..fields import NUMERIC, Field
from ..result import Situation
from ..utterance import KINDS, Utterance
from .line import Line
from .pieces import Piece
from .roles import Parts, is_worded, roles

_YEAR = re.compile(r"(19|20)\d\d")


def values_in(text: str, slot: List, context: Context) -> dict[str, list[Any]]:
    """For each part, whatever in a text has the shape of its values."""
    line, found = Line(text, context), defaultdict(list)
    for piece in find_values(line, line.all, Parts(slot, context)).values():
        for key in piece.parts:
            found[key].append(line.quote(piece.span) if piece.value is None else piece.value)
    return found


def find_values(line: Line, span: range, parts: Parts) -> dict[int, Piece]:
    """By the word at which each begins. Of two that overlap, the longer is kept."""
    found: dict[range, Piece] = {}
    for piece in (*_by_role(line, span, parts), *_by_type(line, span, parts), *_flags(line, span, parts)):
        place = piece.span
        inside = place and span.start <= place.start and place.stop <= span.stop
        if not inside or line.is_joined(place.start) or _runs_on(line, place.stop):
            continue
        if place in found:
            found[place].parts = list(dict.fromkeys(found[place].parts + piece.parts))
        else:
            found[place] = piece
    kept, taken = {}, set[int]()
    for place in sorted(found, key=len, reverse=True):
        if taken.isdisjoint(place):
            taken.update(place)
            kept[place.start] = found[place]
    return kept


def _runs_on(line: Line, at: int) -> bool:
    return line.is_joined(at) and not line.match("tail", range(at, at + 1))  # "7yo" is an age


def _by_role(line: Line, span: range, parts: Parts) -> Iterator[Piece]:
    about = {key: role for key, role in parts.roles.items() if is_worded(parts.slots[key])}
    kinds = list(about.items())
    if (dose := parts.with_role("dose")) in about and not parts.with_role("frequency"):
        kinds.append((str(dose), roles()["frequency"]))  # "10mg twice a day" is then all the dose
    for key, role in kinds:
        if role.pattern and span and not getattr(parts.slots[key], "pattern", None):
            for match in role.pattern.finditer(line.text, line.starts[span[0]], line.ends[span[-1]]):
                place = line.span_at(*match.span())
                if line.starts[place[0]] == match.start():
                    yield Piece(place, [key])
        for at in span:
            if role.words and (size := line.match(role.words, range(at, span.stop))):
                yield Piece(range(at, at + size), [key])


def _by_type(line: Line, span: range, parts: Parts) -> Iterator[Piece]:
    """Dates, numbers, options and codes, as the ordinary reader finds them."""
    if not span:
        return
    said, offset = Utterance(line.quote(span), Situation(parts.slots, line.context)), line.starts[span[0]]
    for each in said.fields:
        for candidate in _candidates(said, each):
            first, last = (said.message.tokens[at] for at in (candidate.span[0], candidate.span[-1]))
            place = line.span_at(offset + first.start, offset + last.end)
            if not place or line.starts[place[0]] != offset + first.start:
                continue
            if each.kind in NUMERIC and not _suits(candidate, line.quote(place), each.name, parts):
                continue
            unsigned = each.kind == "money" and not candidate.currencies
            if not unsigned or _ends_clause(line, range(place.stop, span.stop), parts):  # not "2 gold rings"
                doubtful = candidate.form == "one" and not parts.are_people
                yield Piece(place, [each.name], doubtful=doubtful, unsigned=unsigned)


def _ends_clause(line: Line, rest: range, parts: Parts) -> bool:
    rest = rest[line.match("tail", rest) :]
    parted = any(line.match(listed, rest) for listed in ("and", "correction", "negation", parts.labels))
    return not rest or parted or line.keys[rest[0]] in ",;.!?)"


def _candidates(said: Utterance, part: Field) -> list[Candidate]:
    if part.options:
        found = find_options(said.message, said.option_names(part), said.candidates)
        return [each for each in found if not (each.loose or each.is_hint)]
    codes = list(find_codes(said.message, part.item, said.context))
    if codes or part.kind not in KINDS:
        return codes
    found = [each for each in said.candidates if each.kind in KINDS[part.kind] and not each.loose]
    if part.about("year"):  # a bare "85" may be a part of a name
        years = in_years(said.message, found, said.candidates, part.item, said.context.now.date())
        return [each for each in years if len(each.span) > 1 or _is_dated(said, each)]
    return found


def _is_dated(said: Utterance, year: Candidate) -> bool:
    return len(said.message.words(year.span)) > 2 or said.message.key(year.span.start - 1) in ("in", "'")


def _suits(number: Candidate, text: str, key: str, parts: Parts) -> bool:
    """Whether a number can be this part's: a price is no quantity, and 2015 no age."""
    role, kind = parts.roles[key].name, parts.slots[key].kind
    if number.currencies:
        return kind == "money"
    if role in ("year", "start", "end"):
        return bool(_YEAR.fullmatch(str(number.values[0])))
    if role in ("age", "period"):
        return not _YEAR.fullmatch(text) and number.unit.partition(" ")[0] in ("", "time")
    dated = _YEAR.fullmatch(text) and parts.with_role("year")
    return not (dated or (number.unit and (kind == "money" or role == "quantity")))


def _flags(line: Line, span: range, parts: Parts) -> Iterator[Piece]:
    """A yes or a no that is given by its label: "insured", "not insured", "insured: no"."""
    labels = {name: key for name, key in parts.labels.items() if parts.slots[key].kind == "boolean"}
    if not labels:
        return
    for at in span:
        if not (size := line.match(labels, range(at, span.stop))):
            continue
        key, rest = labels[line.phrase(range(at, at + size))], range(at + size, span.stop)
        denial = line.match_end("negation", range(span.start, at))
        reply = rest[1:] if line.keys[rest.start : rest.start + 1] in ([":"], ["="]) else rest
        yes, no = line.match("yes", reply[:1]), line.match("negation", reply[:1])
        stop = reply.start + 1 if yes or no else rest.start
        yield Piece(range(at - denial, stop), [key], value=not (denial or no), labelled=True)


def take_label(line: Line, words: range, value: Piece, parts: Parts) -> range:
    """The words before a value, less any that name its part: "tom age 7"."""
    stop = words.stop
    while stop > words.start and (line.is_mark(stop - 1) or line.match("into", range(stop - 1, stop))):
        stop -= 1
    for start in range(max(words.start, stop - 4), stop):
        key = parts.labels.get(line.phrase(range(start, stop)))
        if key and (key in value.parts or ":" in line.keys[stop : words.stop]):
            value.parts, value.labelled = [key], True
            return range(words.start, start)
    return words
