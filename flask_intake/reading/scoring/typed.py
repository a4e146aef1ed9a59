"""Scores for slots that a grammar finds values for: dates, times, numbers, contact details and codes."""

from __future__ import annotations

import datetime as dt
from decimal import Decimal
from typing import Any

from ...errors import Invalid
from ..candidates import Candidate
from ..fields import Field
from ..meaning import is_held, values_of
from ..utterance import KINDS
from .clues import Clues
from .contest import Contest, Guess, bucket

# These share weights. No labelled turn has a slot with a pattern, and a code is as plain as an address.
_SORTS = {"code": "email", "url": "email", "moment": "time", "party": "number"}


def typed_contests(clues: Clues, field: Field) -> list[Contest]:
    """None for a slot that takes any words, unless it has recognised a code of its own."""
    found = [] if field.options else clues.said.candidates_for(field)
    found = [each for each in found if each.kind != "code" or not each.loose or field is clues.said.asked]
    if field.many and found:  # a list may take them all, so each is weighed by itself
        groups = [[each] for each in found]
    elif field.kind == "datetime":
        groups = [[each for each in found if (each.kind == "date") == is_day] for is_day in (True, False)]
    else:
        groups = [found] if found or field.kind in KINDS else []
    return [_contest(clues, field, group) for group in groups]


def _contest(clues: Clues, field: Field, candidates: list[Candidate]) -> Contest:
    said, guesses = clues.said, clues.no_candidate(field, str(min(len(candidates), 2)))
    if not candidates:
        return Contest(field, guesses)
    sort = "money" if field.kind == "money" else _SORTS.get(candidates[0].kind, candidates[0].kind)
    by_role = (f"typed {clues.role(field)}", f"type={sort} {field is said.asked}")
    traits = ("typed", f"type={sort}", f"typed topic={field.topic}", f"side={field.side}", *by_role)
    overall = clues.overall(field, by_role)
    rivals = [each for each in clues.alike(field) if said.is_open(each) == said.is_open(field)]
    rank = f"rank{min(rivals.index(field), 2)}/{min(len(rivals), 3)}"
    starts = [each.span.start for each in candidates if not each.loose]
    old = [] if said.is_open(field) else [each for each in candidates if is_held(said, field, each)]
    start, end = said.ranges.get(field.kind, (None, None))
    other_side = "end" if field is start else "start" if field is end else None
    # In "7pm instead of 6pm", the slot is the one that holds 6pm.
    replaced = [each for each in candidates if each.rejected]
    if not old and any(is_held(said, other, each) for other in rivals for each in replaced):
        return Contest(field, guesses)
    for candidate in candidates:
        if start and end and candidate.side == other_side:
            continue
        try:
            values = values_of(said, field, candidate)
            fit = _fit(clues, field, candidate, values[0]) if values else None
        except Invalid:
            fit = ["refused"] if field is said.asked or said.cues[field] or len(rivals) == 1 else None
        if fit:
            place = f"place{min(bucket(candidate.span.start, *starts), 2)}/{min(len(starts), 3)}"
            features = [place, rank + place, rank + candidate.side, f"old{bool(old)}{candidate in old}", *fit]
            score = clues.score(features + clues.placing(field, candidate), traits)
            guesses.append(Guess(candidate, overall + score))
    return Contest(field, guesses)


def _fit(clues: Clues, field: Field, candidate: Candidate, value: Any) -> list[str]:
    """Whether the value is a likely one for this slot. Raises Invalid if the slot would refuse it."""
    said, span, held = clues.said, candidate.span, clues.said.current(field)
    if field.kind != "datetime":
        field.item.clean(value, said.context)
    cue = max(said.cues[field].get(at, 0) for at in span)
    features = [f"f={clues.keys[span.start]}", f"l={clues.keys[span[-1]]}", f"in{cue}"]
    features += ["another's"] if any(said.current(other) == value for other in clues.alike(field)) else []
    if isinstance(value, int | Decimal):
        unit, wanted = candidate.unit, field.profile.unit
        size = f"size{bucket(value, 0, 1, 4, 12, 31, 120, 1900, 2035, 20_000)}{value == int(value)}"
        features += [size, size + field.kind, f"priced{bool(candidate.currencies)}"]
        features.append(f"unit={unit.split()[:1]}/{wanted.split()[:1]}{unit == wanted}")
        features.append(f"per{bool(said.message.after(span.stop, 'per'))}{field.about('rate')}")
        if held and not field.many:  # a correction is seldom far from what it corrects
            features.append(f"change{bucket(float(value) / float(held), 0.4, 0.75, 1.3, 2.5)}")
    elif type(value) is dt.date:
        days = bucket((value - said.context.now.date()).days, -6000, -700, -200, -30, -1, 0, 30, 200)
        features.append(f"days{days}{getattr(field.item, 'prefer', None)}")
        if type(held) is dt.date:
            features.append(f"moved{bucket(abs((value - held).days), 10, 45, 400, 4000)}")
    return features
