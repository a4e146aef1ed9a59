"""Which terms are wanted and which are ruled out, and whether anything else was said about them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from .terms import Term
from .words import Said

_BREAKS = frozenset(".!?;,()")
_HARMLESS_MARKS = _BREAKS | frozenset("-:'\"@/")


@dataclass
class Clause:
    span: range
    wanted: list[Term] = field(default_factory=list)
    unwanted: list[Term] = field(default_factory=list)
    understood: bool = True  # every word of it is known
    hedged: bool = False  # it asks, doubts, or denies something else
    corrects: bool = False  # it follows "no wait", or the like

    @property
    def terms(self) -> list[Term]:
        return self.wanted + self.unwanted


def clauses_of(said: Said, terms: list[Term]) -> list[Clause]:
    message = said.message
    covered = {at for term in terms for at in term.span}
    corrections = said.covered_by("second_thoughts") - covered
    joints = (said.covered_by("but") - covered) | corrections
    denials = said.covered_by("not") - covered - joints
    known = joints | denials | said.covered_by("or", "that_one", "yes", "with", "every")
    breaks = joints | {at for at in message.all if message.keys[at] in _BREAKS and at not in covered}

    found: list[Clause] = []
    for span in _split(message.all, breaks):
        gap = range(found[-1].span.stop if found else 0, span.start)
        waiting = bool(found and found[-1].corrects and not found[-1].terms)
        clause = Clause(span, corrects=waiting or not corrections.isdisjoint(gap))
        rest = [at for at in span if at not in covered and at not in known]
        rest = [at for at in rest if not (said.is_a("filler", at) or message.keys[at] in _HARMLESS_MARKS)]
        clause.understood = all(said.is_a("hedge", at) for at in rest)
        own = [term for term in terms if term.span.start in span and (clause.understood or not term.weak)]
        denied = [at for at in span if at in denials]
        clause.hedged = bool(rest or denied)
        # A "not" is about what follows it, or else about what came before: "Friday doesn't work".
        turn = denied[0] if denied else span.stop
        turn = turn if not denied or any(term.span.start > turn for term in own) else span.start
        listed = bool(found and found[-1].unwanted) and _goes_on_a_list(said, gap, clause, own, found[-1])
        for term in own:
            (clause.unwanted if listed or term.span.start >= turn else clause.wanted).append(term)
        clause.hedged &= bool(rest) or not (clause.unwanted and len(denied) < 3)
        found.append(clause)
    if (
        found
        and not found[-1].corrects
        and not corrections.isdisjoint(range(found[-1].span.stop, len(message.all)))
    ):
        found[-1].hedged = True  # "Tuesday at 2, no wait"
    return found


def _split(span: range, breaks: set[int]) -> Iterator[range]:
    start = span.start
    for at in (*sorted(breaks), span.stop):
        if at > start:
            yield range(start, at)
        start = at + 1


def _goes_on_a_list(said: Said, gap: range, clause: Clause, own: list[Term], previous: Clause) -> bool:
    """As in "not Monday, Tuesday or Friday". "Not Monday, Tuesday" is a correction."""
    alike = len(own) > 1 and all(term.aspect == previous.unwanted[-1].aspect for term in own)
    covered = {at for term in own for at in term.span}
    bare = all(at in covered or said.after(at, "or") for at in clause.span)
    return alike and bare and said.message.words(gap) == ","
