"""Several options that are given without naming each: "weekdays except Wed", "Fri-Mon", "grade 3 and up"."""

from __future__ import annotations

from typing import Any

from ..candidates import Candidate
from ..candidates.relations import is_range
from ..fields import Field
from ..utterance import Utterance

Run = tuple[range, list[int]]  # some words, and the positions of the options that they stand for


def options_in_runs(said: Utterance, field: Field) -> list[Any] | None:
    """None unless the message has such a run, and every one of its words is accounted for."""
    message, last = said.message, len(field.options) - 1
    days = [said.language.weekdays.get(option.label.lower()) for option in field.options]
    groups = _day_groups(said, days)
    runs = _joined(said, sorted(groups + _named(said, field, groups), key=lambda run: run[0].start), days)
    for at, (span, places) in enumerate(runs):
        if more := message.after(span.stop, "and_onwards"):
            runs[at] = range(span.start, more.stop), [*places, *range(places[-1] + 1, last + 1)]
        elif more := message.before(span.start, "up_to"):
            runs[at] = range(more.start, span.stop), [*range(places[0]), *places]
    known = message.covered_by("run_filler", "excepting").union(*(span for span, _ in runs))
    if not (known.issuperset(message.core) and any(len(places) > 1 for _, places in runs)):
        return None
    but = min(message.covered_by("excepting"), default=len(message.all))
    wanted = {place for span, places in runs if span.start < but for place in places}
    unwanted = {place for span, places in runs if span.start > but for place in places}
    # "Weekends but Friday" takes nothing out, so it means something else.
    wanted = wanted - unwanted if unwanted <= wanted else set()
    return [field.options[place].value for place in sorted(wanted)] or None


def _day_groups(said: Utterance, days: list[int | None]) -> list[Run]:
    """As in "weekends", among options that are days of the week."""
    groups = []
    for match, span in said.message.find("day_groups"):
        meant = said.language.look_up("day_groups", match[0])
        groups.append((span, [place for place, day in enumerate(days) if day in meant]))
    return [group for group in groups if group[1]]


def _named(said: Utterance, field: Field, groups: list[Run]) -> list[Run]:
    """Single options: by name, or by a number, which is the one in the label if labels have them."""
    message, taken = said.message, {at for span, _ in groups for at in span}
    found = [each for each in said.candidates_for(field) if each.form in ("name", "plain", "short0")]
    runs = [(each.span, [each.values[0]]) for each in found if taken.isdisjoint(each.span)]
    taken = taken.union(*(span for span, _ in runs))
    numbers = ["".join(filter(str.isdigit, option.label)) for option in field.options]
    numbers = numbers if any(numbers) else [str(place + 1) for place in range(len(numbers))]
    for at in message.all:
        if at not in taken and numbers.count(key := message.keys[at].removesuffix("th")) == 1:
            runs.append((range(at, at + 1), [numbers.index(key)]))
    return runs


def _joined(said: Utterance, runs: list[Run], days: list[int | None]) -> list[Run]:
    """With the two ends of each range made one. Only a range of days goes round: "Friday to Monday"."""
    joined = runs[:1]
    for span, places in runs[1:]:
        before, earlier = joined[-1]
        start, end, gap = earlier[-1], places[0], range(before.stop, span.start)
        if is_range(said.message, Candidate("option", before), gap) and (start < end or None not in days):
            between = ((start + step) % len(days) for step in range(1, (end - start) % len(days)))
            joined[-1] = range(before.start, span.stop), [*earlier, *between, *places]
        else:
            joined.append((span, places))
    return joined
