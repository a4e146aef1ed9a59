"""How likely each candidate is for each slot. The features are written here, and `make train` weighs them."""

from __future__ import annotations

from ..fields import CHOSEN
from ..utterance import KINDS
from .booleans import boolean_contest
from .choices import option_contests
from .clues import Clues
from .contest import Contest, weigh
from .typed import typed_contests
from .worded import WordedScores, text_contest

UNLIKELY = 0.015


def contests_for(clues: Clues, glance: bool = True) -> list[Contest]:
    """Scoring every stretch of words is most of the work, so a `glance` passes over what is unlikely."""
    said, worded, contests = clues.said, WordedScores(clues), []
    for field in said.fields:
        unasked = glance and field is not said.asked
        if unasked and field.kind in KINDS and not (said.candidates_for(field) or said.cues[field]):
            continue
        if own := typed_contests(clues, field):
            contests += own
        elif field.kind == "boolean":
            contests.append(boolean_contest(clues, field))
        elif field.kind in CHOSEN:
            contests += option_contests(clues, field)
        elif field.kind == "text":
            contests.append(text_contest(clues, field))
        elif field.kind in ("string", "name"):
            if brief := unasked and worded.glance(field):
                weigh(brief.guesses)
            unlikely = brief and brief.guesses[1].probability < UNLIKELY
            contests.append(brief if brief and unlikely else worded.contest(field, prune=glance))
    return contests
