"""Finding a message's terms. Where two overlap, the plainer one is kept."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence

from ...text import fold, meant_by
from ..candidates import Candidate
from .days import find_dates, find_months, find_spans, is_a_number
from .hours import find_parts_of_day, find_times
from .limits import BOUNDS, bounded, narrowed
from .windows import NOBODY, Term, Window
from .words import Said

MOST_TERMS = 40  # of each sort; a longer list is no wish
# By their first two letters, the ordinals that a language doesn't read as numbers: "primero", "erste".
_ORDINALS = {"pr": 1, "er": 1, "se": 2, "te": 3, "cu": 4}


def find_terms(said: Said, labels: Mapping[str, str]) -> list[Term]:
    """In the message's order. `labels` are the openings', each with its translation."""
    mornings = {span for _, span in said.find("part.morning")}  # "cualquier mañana" is no tomorrow
    candidates = [_without_bound(said, each) for each in said.candidates if each.span not in mornings]
    # In "change Tuesday to Wednesday", Tuesday is neither wanted nor ruled out.
    candidates = [e for e in candidates if not (e.rejected and said.message.after(e.span.stop, "changed_to"))]
    candidates = [each for each in candidates if not _is_a_stretch(said, each)]
    firm = [each for each in candidates if not each.loose]
    loose = [each for each in candidates if each.loose]
    terms: list[Term] = []
    taken: set[int] = set()

    def add(found: Iterator[Term]) -> None:
        for count, term in enumerate(found):
            if count < MOST_TERMS and taken.isdisjoint(term.span):
                terms.append(term)
                taken.update(term.span)

    add(_labels(said, labels, introduced=True))
    add(_orders(said, firm))
    add(find_dates(said, firm))
    in_dates = {at for term in terms if term.aspect == "day" for at in term.span}
    add(find_spans(said))
    add(find_times(said, firm))
    taken -= in_dates  # a date may hold a part of the day: "this afternoon"
    add(find_parts_of_day(said))
    taken |= in_dates
    add(find_times(said, [each for each in loose if each.side or said.before(each.span.start, "at")]))
    add(find_dates(said, [each for each in loose if not is_a_number(said, each)]))
    add(find_times(said, loose))
    add(find_dates(said, loose))
    add(find_months(said))
    add(_labels(said, labels, introduced=False))
    terms.sort(key=lambda term: term.span.start)
    return [bounded(said, narrowed(said, term, taken), taken) for term in terms]


def _is_a_stretch(said: Said, candidate: Candidate) -> bool:
    """To the reader, "the end of the month" is one day."""
    leads = (said.after(at, phrase) for at in candidate.span for phrase in ("early", "middle", "late"))
    return candidate.kind == "date" and any(lead and lead.stop in candidate.span for lead in leads)


def _without_bound(said: Said, candidate: Candidate) -> Candidate:
    """To the reader, "ab 15 Uhr" is a time, with its "ab"."""
    start = max(said.after(candidate.span.start, phrase).stop for phrase in BOUNDS)
    if start not in candidate.span:
        return candidate
    return candidate._replace(span=range(start, candidate.span.stop))


def _orders(said: Said, firm: Sequence[Candidate]) -> Iterator[Term]:
    values = [each.span for each in firm if each.kind in ("date", "time")]
    ends = {each.span.stop for each in said.candidates if each.kind in ("date", "time")}
    for name in said.names("order"):
        for match, span in said.find(f"order.{name}"):
            # "The day after tomorrow" is a date, and "3 or later" a bound.
            inside = any(span != value and span.start in value and span[-1] in value for value in values)
            follows = span.start - 1 in ends and said.after(span.start - 1, "or")
            if inside or (follows and name in ("later", "earlier")):
                continue
            if name != "position":
                yield Term(span, "order", name=name, weak=name not in ("earliest", "latest"))
            elif len(span) > 1 or said.message.tokens[span.start].typed[0].isalpha():  # "the 2nd" is a day
                yield Term(span, "order", name=name, number=_position_number(match), weak=True)


def _position_number(match: re.Match[str]) -> int:
    if match["last"]:
        return -1
    words = match["number"] or match["nth"]
    return int(words[0]) if words[0].isdigit() else _ORDINALS[words[:2]]


def _labels(said: Said, labels: Mapping[str, str], introduced: bool) -> Iterator[Term]:
    """Those that follow "with" or a title or are given whole, or else any word that tells labels apart."""
    message, titles = said.message, said.covered_by("titles")
    own = {label: set(re.findall(r"\w+", fold(f"{label} {shown}"))) for label, shown in labels.items()}
    at = 0
    while own and at < len(message.all):
        start, fitting = at, list(own)
        while at in titles:
            at += 1
        named = at
        while at in message.all:
            fewer = [label for label in fitting if _is_among(message.keys[at], own[label])]
            if not fewer:
                break
            at, fitting = at + 1, fewer
        lead = said.before(start, "with") if at > start else range(0)
        plain = named > start or bool(lead) or at - named > 1
        telling = any(message.kind(i) == "word" and not message.is_glue(i) for i in range(named, at))
        if (telling or (at > named > start)) and plain == introduced:
            yield Term(range(lead.start, at), "label", (Window(labels=tuple(fitting)),), weak=not plain)
        elif at == named > start and lead and introduced and message.kind(at) == "word":
            yield Term(range(lead.start, at + 1), "label", (Window(labels=NOBODY),))
        at = max(at, start + 1)


def _is_among(key: str, words: set[str]) -> bool:
    if key in words or key.removesuffix("'s") in words:
        return True
    return bool(meant_by(key, (word for word in words if len(word) > 4)))
