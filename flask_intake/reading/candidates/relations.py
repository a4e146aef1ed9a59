"""What the words around and between values say: "not Friday", "6 or 7", "June 20 to July 3"."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace

from ..message import Message
from .candidate import Candidate
from .days import Day

FARTHEST = 8  # tokens between two values that have to do with each other


def relate(message: Message, alike: list[Candidate], covered: Collection[int] = ()) -> list[Candidate]:
    """`alike` are of one kind, in order. `covered` are the tokens that any plain value accounts for."""
    related = [_alone(message, each, covered) for each in alike]
    for at in range(1, len(related)):
        earlier, later = related[at - 1 : at + 1]
        gap = range(earlier.span.stop, later.span.start)
        if earlier.span.stop <= later.span.start and len(gap) <= FARTHEST:
            related[at - 1 : at + 1] = _together(message, earlier, later, gap)
    return related


def _alone(message: Message, each: Candidate, covered: Collection[int]) -> Candidate:
    start, stop = each.span.start, each.span.stop
    if message.before(start, "rejecting") or message.after(stop, "rejected"):
        each = each._replace(rejected=True)
    if message.after(stop, "runs_until"):  # "7pm till late"
        each = each._replace(side="start")
    if each.kind in ("date", "time", "moment", "number", "option"):
        kind = "time" if each.kind == "moment" else each.kind
        before = message.before(start, f"alters_next_{kind}")
        touching = [*before, *message.after(stop, f"alters_last_{kind}")]
        if any(at not in covered for at in touching):
            return each._replace(whole=False)
    return each


def _together(message: Message, earlier: Candidate, later: Candidate, gap: range) -> list[Candidate]:
    offered = message.fullmatch("alternative", gap)
    if earlier.rejected and (offered or message.fullmatch("range_and", gap)):
        return [earlier, later._replace(rejected=True)]
    if message.fullmatch("self_correction", gap) or _is_replaced(message, earlier, gap):
        earlier = earlier._replace(rejected=earlier.rejected or not later.rejected)
    if later.rejected or earlier.rejected:  # "Feb 19, no, the 20th" stays in February
        return [earlier, _shared(message, earlier, later)[1] if later.kind == "date" else later]
    ranged = earlier.side != "end" and earlier.kind != "option" and is_range(message, earlier, gap)
    if not (offered or ranged):
        return [earlier, later]
    earlier, later = _shared(message, earlier, later)
    if ranged:
        earlier, later = earlier._replace(side="start"), later._replace(side="end")
    if offered or later.kind == "number" or (later.kind == "date" and message.fullmatch("range_and", gap)):
        group = earlier.span.start if earlier.group is None else earlier.group
        earlier, later = earlier._replace(group=group), later._replace(group=group)
    return [earlier, later]


def is_range(message: Message, earlier: Candidate, gap: range) -> bool:
    if message.fullmatch("range_and", gap):
        return bool(message.before(earlier.span.start, "between"))
    return bool(message.fullmatch("range_to", gap)) or (not gap and message.is_hyphened(gap.start))


def _is_replaced(message: Message, earlier: Candidate, gap: range) -> bool:
    """Whether it is "change it from 4 to 6", as opposed to "change it to 6 to 10pm"."""
    start = earlier.span.start
    changes = message.has("change_verb", message.lead_up(start)) and not message.before(start, "new_value")
    return bool(message.fullmatch("changed_to", gap)) and (changes or message.has("change_verb", gap))


def _shared(message: Message, earlier: Candidate, later: Candidate) -> tuple[Candidate, Candidate]:
    """What is said once for two values: "the 3rd to the 5th of May", "$120-130k"."""
    if later.kind == "date":
        first, last = earlier.values[0], later.values[0]
        same_month = earlier.rejected or (last.day or 0) > (first.day or 31)
        if first.day and not first.month and last.month and first.day < (last.day or 0):
            first = Day(last.year, last.month, first.day)
        elif last.day and not last.month and first.month and same_month:
            last = Day(first.year, first.month, last.day)
        elif last.year and first.month and not first.has_year:
            first = replace(first, year=last.year - (first.month > last.month))
        else:
            return earlier, later
        loose = earlier.loose and later.loose
        return earlier._replace(values=(first,), loose=loose), later._replace(values=(last,), loose=loose)
    if later.kind == "number":
        size = message.before(later.span.stop, "multipliers")
        if size and len(later.span) > 1:
            scaled = earlier.values[0] * message.language.look_up("multipliers", message.words(size))
            earlier = earlier._replace(values=(scaled,)) if scaled < later.values[0] else earlier
        shared = {"currencies": earlier.currencies or later.currencies, "unit": later.unit or earlier.unit}
        return earlier._replace(**shared), later._replace(**shared)  # type: ignore[arg-type]
    return earlier, later
