"""A list as pieces: values that their shape gives away, and the stretches of other words between them."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any

from ...context import Context
from ...slots import List
from ..candidates import Candidate
from ..candidates.codes import find_codes
from ..candidates.options import find_options
from ..fields import Field
from ..result import Situation
from ..utterance import KINDS, Utterance
from .line import Line
from .roles import NUMERIC, Parts, is_worded, roles

LONGEST_NAME = 5  # words; a longer stretch is more likely a remark
_YEAR = re.compile(r"(19|20)\d\d")


class Gap(IntEnum):
    """What stands before a piece. Of several, the greatest counts."""

    NONE = 0
    COMMA = 1
    NOT = 2  # "20mg, not 10mg"
    CORRECTION = 3  # "10mg, sorry, 20mg"
    AND = 4
    END = 5  # of a line or a sentence


@dataclass
class Piece:
    span: range
    parts: list[str] = field(default_factory=list)  # those that it may be for; none, if it is mere words
    value: Any = None  # if that is not simply its words
    gap: Gap = Gap.NONE
    labelled: bool = False
    doubtful: bool = False
    remark: bool = False  # it reads as a sentence, and so is no value


def find_pieces(line: Line, span: range, parts: Parts) -> list[Piece]:
    span = _without_heading(line, span, parts)
    values = _values(line, span, parts)
    pieces: list[Piece] = []
    gap, start, at = Gap.NONE, span.start, span.start

    def keep(*found: Piece) -> None:
        nonlocal gap
        for piece in found:
            piece.gap, gap = gap, Gap.NONE
            pieces.append(piece)

    while at < span.stop:
        value = None if _numbers_a_line(line, at) else values.get(at)
        kind, size = (Gap.NONE, len(value.span)) if value else _gap(line, range(at, span.stop), start, values)
        if not size:
            at += 1
            continue
        words = range(start, at)
        if value:
            words = _take_label(line, words, value, parts)
        keep(*_worded(line, words, parts), *([value] if value else []))
        # "No, sorry" corrects what went before, and a full stop doesn't hide that.
        gap = kind if kind is Gap.CORRECTION and gap is Gap.END else max(gap, kind)
        start = at = at + size
    keep(*_worded(line, range(start, span.stop), parts))
    return _with_numbers_in_names(line, _joined(line, pieces, parts), parts)


def values_in(text: str, slot: List, context: Context) -> dict[str, list[Any]]:
    """For each part, whatever in a text has the shape of its values."""
    line, found = Line(text, context), defaultdict(list)
    for piece in _values(line, line.all, Parts(slot, context)).values():
        for key in piece.parts:
            found[key].append(line.quote(piece.span) if piece.value is None else piece.value)
    return found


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
    if not re.fullmatch(r"[0-9]{1,3}", line.keys[at]):
        return False
    marked = line.keys[at + 1 : at + 2] in (["."], [")"]) and at + 2 < len(line.keys)
    opens = at == 0 or line.keys[at - 1] in ";:"
    return marked and (
        opens
        or (
            line.keys[0] == "1"
            and line.keys[1] == line.keys[at + 1]
            and at > 2
            and line.keys[at - 1] != "("
            and int(line.keys[at]) <= at // 3 + 1
        )
    )


def _gap(line: Line, rest: range, start: int, values: dict[int, Piece]) -> tuple[Gap, int]:
    """What parts two pieces here, if anything does, and how many words it has."""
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
        in_name = at > start and (line.ends[at - 1] == line.starts[at] or (key in "en" and at + 1 in values))
        return (Gap.NONE, 0) if in_name else (Gap.AND, size)
    if at == start and (size := line.match("negation", rest)):
        if line.match("correction", line.skip(rest[size:])) or key in ("no", "non", "nein"):
            return Gap.CORRECTION, size
        return (Gap.NOT, size) if at + size in values else (Gap.NONE, 0)
    return Gap.NONE, 0


# Values with a shape


def _values(line: Line, span: range, parts: Parts) -> dict[int, Piece]:
    """By the word at which each begins. Of two that overlap, the longer is kept."""
    found: dict[range, Piece] = {}
    for piece in (*_by_role(line, span, parts), *_by_type(line, span, parts), *_flags(line, span, parts)):
        place = piece.span
        inside = place and span.start <= place.start and place.stop <= span.stop
        if (
            inside
            and not (line.is_joined(place.start) or _runs_on(line, place.stop))
            and (known := found.setdefault(place, piece)) is not piece
        ):
            known.parts = list(dict.fromkeys(known.parts + piece.parts))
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
                if line.starts[(place := line.span_at(*match.span()))[0]] == match.start():
                    yield Piece(place, [key])
        for at in span if role.words else ():
            if size := line.match(role.words, range(at, span.stop)):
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
            exact = place and line.starts[place[0]] == offset + first.start
            if exact and (each.kind not in NUMERIC or _suits(candidate, line.quote(place), each.name, parts)):
                yield Piece(place, [each.name], doubtful=candidate.form == "one" and not parts.are_people)


def _candidates(said: Utterance, part: Field) -> list[Candidate]:
    if part.options:
        found = find_options(said.message, said.option_names(part), said.candidates)
        return [each for each in found if not each.loose and not each.form.startswith(("akin", "word"))]
    codes = list(find_codes(said.message, part.item, said.context))
    kinds = KINDS.get(part.kind, ())
    return codes or [
        each for each in (said.candidates if kinds else ()) if each.kind in kinds and not each.loose
    ]


def _suits(number: Candidate, text: str, key: str, parts: Parts) -> bool:
    """Whether a number can be this part's: a price is no quantity, and 2015 no age."""
    role, kind = parts.roles[key].name, parts.slots[key].kind
    if number.currencies:
        return kind == "money"
    if role in ("year", "start", "end"):
        return bool(_YEAR.fullmatch(text))
    if role in ("age", "period"):
        return not _YEAR.fullmatch(text) and number.unit.partition(" ")[0] in ("", "time")
    dated = _YEAR.fullmatch(text) and parts.with_role("year")
    return not (dated or (number.unit and (kind == "money" or role == "quantity")))


def _flags(line: Line, span: range, parts: Parts) -> Iterator[Piece]:
    """A yes or a no that is given by its label: "insured", "not insured", "insured: no"."""
    labels = {name: key for name, key in parts.labels.items() if parts.slots[key].kind == "boolean"}
    for at in span if labels else ():
        if not (size := line.match(labels, range(at, span.stop))):
            continue
        key, rest = labels[tuple(line.keys[at : at + size])], range(at + size, span.stop)
        denial = line.match_end("negation", range(span.start, at))
        reply = rest[1:] if line.keys[rest.start : rest.start + 1] in ([":"], ["="]) else rest
        yes, no = line.match("yes", reply[:1]), line.match("negation", reply[:1])
        stop = reply.start + 1 if yes or no else rest.start
        yield Piece(range(at - denial, stop), [key], value=not (denial or no), labelled=True)


def _take_label(line: Line, words: range, value: Piece, parts: Parts) -> range:
    """The words before a value, less any that name its part: "tom age 7"."""
    stop = words.stop
    while stop > words.start and (line.is_mark(stop - 1) or line.match("into", range(stop - 1, stop))):
        stop -= 1
    for start in range(max(words.start, stop - 4), stop):
        key = parts.labels.get(tuple(line.keys[start:stop]))
        if key and (key in value.parts or ":" in line.keys[stop : words.stop]):
            value.parts, value.labelled = [key], True
            return range(words.start, start)
    return words


# Other words


def _worded(line: Line, span: range, parts: Parts) -> Iterator[Piece]:
    """A stretch with no shape is one piece, unless a label or a small word such as "at" begins another."""
    start, key, labelled = span.start, "", False
    at = span.start
    while at < span.stop:
        found, size, named = _introduction(line, range(at, span.stop), parts, opens=at == start)
        if not size:
            at += 1
            continue
        yield from _stretch(line, range(start, at), parts, key, labelled)
        key, labelled = found, named
        start = at = at + size
    yield from _stretch(line, range(start, span.stop), parts, key, labelled)


def _introduction(line: Line, rest: range, parts: Parts, opens: bool) -> tuple[str, int, bool]:
    """The part that these words introduce, how many they are, and whether they are its label."""
    if size := line.match(parts.labels, rest):
        key, after = parts.labels[tuple(line.keys[rest.start : rest.start + size])], rest[size:]
        linked = after and line.keys[after[0]] in (":", "=", "is", "was", "es", "est", "ist")
        if linked or (opens and after and key != parts.key and parts.roles[key].measure):
            return key, size + bool(linked), True
    for role in ("employer", "title", "reason"):
        size = line.match(f"before_{role}", rest[:-1])
        if size and _begins_name(line, rest, parts, opens=True):
            break
        if size and (key := parts.with_role(role) or ""):
            return key, size, False
        if size and role == "reason" and parts.with_role("dose"):
            return "?", size, False  # what it is for, which the form doesn't ask
    return "", 0, False


def _stretch(line: Line, whole: range, parts: Parts, key: str, labelled: bool) -> Iterator[Piece]:
    span = trimmed(line, whole, parts)
    if not span or (not key and tuple(line.keys[span.start : span.stop]) in parts.labels):
        return
    # "I swallow aspirin": what follows a bare "I" is a verb, and not a name.
    after_subject = span.start > whole.start and line.match("subjects", range(span.start - 1, span.start))
    # "...he is allergic to nuts" says something about an item, and names none.
    told_of = not key and line.has("third_persons", range(whole.start, span.start))
    prose = key in parts.slots and parts.slots[key].long
    telling = any(
        line.match("remark", span[at:]) and not line.is_capital(span[at]) for at in range(len(span))
    )
    remark = key == "?" or (
        not prose and bool(telling or after_subject or (told_of and whole.start) or len(span) > LONGEST_NAME)
    )
    piece = Piece(
        span, [key] if key in parts.slots else [], labelled=labelled, remark=remark and not labelled
    )
    verb = any(line.match(name, span) for name in ("name_openers", "change", "remove"))
    odd = (
        ":" in line.keys[span.start : span.stop]
        or (verb and not line.quote(span).istitle())
        or any(_is_wordy(line, at) for at in span[1:])
    )
    piece.doubtful = odd and not (labelled or prose)
    yield piece


def _is_wordy(line: Line, at: int) -> bool:
    """Whether a later word of a name looks more like grammar: "Tom recently turned", "aspirin with food"."""
    key, word = line.keys[at], range(at, at + 1)
    small = len(key) > 1 and line.match("lead", word) and not line.match("bridges", word)
    return not line.is_capital(at) and bool(small or (len(key) > 5 and key.endswith(("ed", "ly"))))


def _begins_name(line: Line, span: range, parts: Parts, opens: bool) -> bool:
    """Whether a small word is the start of a name: "AT&T", "The Mill", "An Nguyen", "de la Cruz"."""
    at, typed = span[0], line.typed[span[0]]
    if line.is_mark(at) or line.keys[at] in ("my", "yes", "i"):
        return False
    if line.is_capital(at) or (len(typed) > 1 and typed.isupper() and not line.text.isupper()):
        return True
    if len(span) == 1 or not opens:
        return False
    titled = typed.istitle() and line.is_capital(at + 1) and line.keys[at] in ("the", "an", "la", "el", "le")
    surname = parts.are_people and line.match("bridges", span) and line.keys[at] not in ("the", "of")
    return bool(titled or surname or line.match("name_openers", span) or line.keys[at + 1] == "&")


def trimmed(line: Line, span: range, parts: Parts) -> range:
    """Without "I take", "my son" or "who is" around it."""
    relations = roles()["relation"].words if parts.are_people and not parts.with_role("relation") else ()
    start = span.start
    colours = roles()["colour"].words if parts.with_role("make") and not parts.with_role("colour") else ()
    while span:
        size = max(int(line.is_mark(span[0])), *(line.match(each, span) for each in ("lead", "add", colours)))
        owned = span.start and line.match("own", range(span.start - 1, span.start))
        size = size or (line.match(relations, span) if owned else 0)
        if not size or _begins_name(line, span, parts, opens=span.start == start):
            break
        span = span[size:]
    while span:
        closing = line.is_mark(span[-1]) and line.keys[span[-1]] not in "+%#"
        size = max(int(closing), line.match_end("tail", span))
        letter = (
            len(line.keys[span[-1]]) == 1 and line.keys[span[-1]].isalpha() and len(span) == 2
        )  # vitamin a
        if not size or (letter and not parts.are_people and line.keys[span[-1]] != "i"):
            break
        if size == 1 and not closing and line.is_capital(span[-1]):
            break
        span = span[:-size]
    return span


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
        if last and small and named and not (parts.are_people or piece.labelled):
            if following and following.gap <= Gap.COMMA and following.parts == piece.parts:
                last.span = range(last.span.start, piece.span.stop)
                continue
            piece.doubtful = not (following and following.gap is Gap.NONE)
        if parts.are_people and small and following and following.gap is Gap.NONE and not following.parts:
            piece.doubtful |= not last or bool(piece.gap)  # "two boys" are no boy of two
        kept.append(piece)
    return kept
