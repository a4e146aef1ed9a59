"""A second look at each winning candidate, once the whole message has been shared out.

A contest is too sure of an indirect yes, and not sure enough of a bare name that could also be cut short.
These weights learn from forms that the first ones had not seen, so they say how often a pick is really right.
"""

from __future__ import annotations

from collections.abc import Container

from ..candidates import NOTHING, Candidate
from .booleans import reply
from .clues import Clues
from .contest import Contest, Guess, bucket

_STEPS = (0.02, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.87, 0.93, 0.96, 0.98, 0.99, 0.997)


def right_or_not(
    clues: Clues, contest: Contest, won: Candidate, chance: float, claimed: Container[int]
) -> list[Guess]:
    """`claimed` are the tokens of every slot's winner."""
    field, span = contest.field, won.span
    likely = (each for each in contest.guesses if each.candidate.span and each.probability > 0.001)
    inside = sum(each.probability for each in likely if set(each.candidate.span) <= set(span))
    left = [at for at in clues.message.around(span) if at not in claimed and clues.words[at].is_content]
    features = [f"p>{step}" for step in _STEPS if chance > step]
    features += [f"inside>{step}" for step in _STEPS[5::2] if inside > step]
    features += [f"none>{step}" for step in _STEPS[:7] if contest.guesses[0].probability > step]
    features += ["bias", clues.size, clues.said.awaiting.value, f"form={won.form[:5]}", *clues.edges(span)]
    features += [f"len{min(len(span), 6)}", f"left{bucket(len(left), 0, 1, 3)}"]
    features.append(f"touched{span.start - 1 in left}{span.stop in left}")
    features.append(f"alike{min(len(clues.alike(field)), 3)}")
    features.append(f"cue{max(clues.said.cues[field].values(), default=0)}")
    features += [f"{each}{won.values}" for each in reply(clues)[:2]] if won.form == "reply" else []
    sort, role = "list" if field.many else field.family, clues.role(field)
    traits = ("trust", f"trust {role}", f"trust {sort}", f"trust {sort} {role == 'asked'}")
    return [Guess(NOTHING, clues.score((), ())), Guess(won, clues.score(features, traits))]
