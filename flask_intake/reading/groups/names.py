"""The words in a list that have no shape: which are a name, and which only lead up to one."""

from __future__ import annotations

from collections.abc import Iterator

from ..lexicon import english_entry
from .line import Line
from .pieces import Piece
from .roles import Parts, roles

LONGEST_NAME = 5  # words; a longer stretch is more likely a remark
_NOT_ASKED = "?"  # in place of a part's key, for what a drug is for when the form doesn't ask that


def find_names(line: Line, span: range, parts: Parts) -> Iterator[Piece]:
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
        key, after = parts.labels[line.phrase(rest[:size])], rest[size:]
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
            return _NOT_ASKED, size, False
    return "", 0, False


def _stretch(line: Line, whole: range, parts: Parts, key: str, labelled: bool) -> Iterator[Piece]:
    prose = key in parts.slots and parts.slots[key].long  # which may be any words at all
    asides = (at for at in whole[1:] if line.match("asides", range(at, whole.stop)))
    aside = None if prose or labelled else next(asides, None)  # "an inhaler when I need it"
    span = trimmed(line, range(whole.start, aside or whole.stop), parts)
    if not span or (not key and line.phrase(span) in parts.labels):
        return
    piece = Piece(span, [key] if key in parts.slots else [], labelled=labelled)
    if not (labelled or prose):
        piece.remark = key == _NOT_ASKED or _is_remark(line, whole, span, key)
        piece.doubtful = bool(aside) or _is_odd_name(line, span, parts)
    yield piece


def _is_remark(line: Line, whole: range, span: range, key: str) -> bool:
    """Whether `span`, which is `whole` trimmed, reads as a sentence."""
    lead_in = range(whole.start, span.start)
    if len(span) > LONGEST_NAME or line.match("subjects", lead_in[-1:]):  # "I swallow aspirin"
        return True
    if line.has("subjects", lead_in) and line.quote(span).isdigit():  # "I was about 8"
        return True
    if not key and whole.start and line.has("third_persons", lead_in):  # "...he is allergic to nuts"
        return True
    return any(line.match("remark", range(at, span.stop)) and not line.is_capital(at) for at in span)


def _is_odd_name(line: Line, span: range, parts: Parts) -> bool:
    text = line.quote(span)
    opens_with_verb = any(line.match(name, span) for name in ("name_openers", "change", "remove"))
    if line.match("pointing", span) == len(span):  # "another one in 2022"
        return True
    if ":" in text or "@" in text or (opens_with_verb and not text.istitle()):
        return True
    if line.match_end("bounds", span) or (parts.are_people and _is_more_than_a_name(line, span)):
        return True
    return any(_is_wordy(line, at) for at in span[1:])


def _is_more_than_a_name(line: Line, span: range) -> bool:
    """As in "twins Mia", "son Ben" and "ana ruiz seat"."""
    if line.match("plurals", span[:-1]) or line.match(roles()["relation"].words, span[:-1]):
        return True
    entry = english_entry(line.keys[span[-1]])
    return len(span) > 2 and not line.is_capital(span[-1]) and bool(entry and not entry.case)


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
    surname = parts.are_people and line.match("bridges", span) and line.keys[at] != "of"
    return bool(titled or surname or line.match("name_openers", span) or line.keys[at + 1] == "&")


def trimmed(line: Line, span: range, parts: Parts) -> range:
    """Without "I take", "my son" or "who is" around it."""
    relations = roles()["relation"].words if parts.are_people and not parts.with_role("relation") else ()
    colours = roles()["colour"].words if parts.with_role("make") and not parts.with_role("colour") else ()
    start = span.start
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
        letter = len(span) == 2 and len(line.keys[span[1]]) == 1 and not line.is_mark(span[1])  # vitamin a
        if not size or (letter and not parts.are_people and line.keys[span[-1]] != "i"):
            break
        if size == 1 and not closing and line.is_capital(span[-1]):
            break
        span = span[:-size]
    return span
