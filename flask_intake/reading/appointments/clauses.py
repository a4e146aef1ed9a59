"""Which terms are wanted and which are ruled out, and whether anything else was said about them."""

from __future__ import annotations

from dataclasses import dataclass, field

from ..message import CLAUSE_ENDS, split_at
from .windows import Term
from .words import Said

_HARMLESS_MARKS = CLAUSE_ENDS | frozenset("-:'\"@/")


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
    noes = said.covered_by("no") - covered
    if 0 in noes and message.key(1) in CLAUSE_ENDS:  # "no, Tuesday" turns down the offers
        joints.add(0)
    denials = said.covered_by("not") - covered - joints
    doubts = said.covered_by("doubt") | (noes - denials)
    known = covered | joints | denials | doubts | said.covered_by("or", "that_one", "yes", "with", "every")
    breaks = joints | {at for at in message.all if message.keys[at] in CLAUSE_ENDS and at not in covered}

    found: list[Clause] = []
    for span in split_at(message.all, breaks):
        previous = found[-1] if found else Clause(range(0))
        gap = range(previous.span.stop, span.start)
        rest = [at for at in span if not (at in known or _is_harmless(said, at))]
        clause = Clause(span, understood=all(said.is_a("hedge", at) for at in rest))
        clause.corrects = (previous.corrects and not previous.terms) or not corrections.isdisjoint(gap)
        own = [term for term in terms if term.span.start in span and (clause.understood or not term.weak)]
        denied = [at for at in span if at in denials]
        if previous.unwanted and _goes_on_a_list(said, gap, clause, own, previous):
            clause.unwanted = own
        else:
            clause.wanted, clause.unwanted = _sides(own, denied)
        clause.hedged = bool(rest or (denied and not own) or not doubts.isdisjoint(span))
        found.append(clause)
    if found and not corrections.isdisjoint(range(found[-1].span.stop, len(message.all))):
        found[-1].hedged = True  # "Tuesday at 2, no wait"
    return found


def _is_harmless(said: Said, at: int) -> bool:
    return said.is_a("filler", at) or said.message.keys[at] in _HARMLESS_MARKS


def _sides(terms: list[Term], denied: list[int]) -> tuple[list[Term], list[Term]]:
    """A "not" is about what follows it, or else about what came before: "Friday doesn't work"."""
    if not denied:
        return terms, []
    later = [term for term in terms if term.span.start > denied[0]]
    return ([term for term in terms if term not in later], later) if later else ([], terms)


def _goes_on_a_list(said: Said, gap: range, clause: Clause, own: list[Term], previous: Clause) -> bool:
    """As in "not Monday, Tuesday or Friday". "Not Monday, Tuesday" is a correction."""
    alike = len(own) > 1 and all(term.aspect == previous.unwanted[-1].aspect for term in own)
    covered = {at for term in own for at in term.span}
    bare = all(at in covered or said.after(at, "or") for at in clause.span)
    return alike and bare and said.message.words(gap) == ","
