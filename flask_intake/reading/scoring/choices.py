"""Scores for a slot's options."""

from __future__ import annotations

from ..fields import Field
from .clues import Clues
from .contest import Contest, Guess


def option_contests(clues: Clues, field: Field) -> list[Contest]:
    said, found = clues.said, clues.said.candidates_for(field)
    by_role = (f"option {clues.role(field)}", f"option {field.many}")
    overall = clues.overall(field, by_role) if found else None
    firm = [each for each in found if not each.loose]
    held = said.current(field) or [] if field.many else [said.current(field)]

    guesses = []
    for candidate in found:
        how, start = candidate.form.rstrip("0123456789-"), candidate.span.start
        rivals = [each for each in firm if each.values != candidate.values]
        own, *others = (field.options[each.values[0]].value in held for each in (candidate, *rivals))
        details = ["", clues.words[start].shape, clues.keys[start], clues.size, clues.kinds[start] + "@"]
        details.append(f"rivals{min(len(rivals), 2)}{any(each.form == 'name' for each in rivals)}")
        details.append(f"cue{said.cues[field].get(start, 0)}/{clues.pointers.other(field, start)}")
        features = [f"{how} {each}" for each in details] + clues.placing(field, candidate)
        features += [f"later{any(each.span.start > start for each in rivals)}", f"held{own}{any(others)}"]
        features.append(f"len{min(len(candidate.span), 3)}")
        score = clues.score(features, ("option", f"option {how}", *by_role))
        guesses.append(Guess(candidate, overall + score))
    nothing, unread = clues.no_candidate(field, min((each.form[:4] for each in firm), default=""))
    unread.score += clues.score(clues.bag, (f"unread choice {field is said.asked}",))
    if not field.many:
        return [Contest(field, [nothing, unread, *guesses])]
    # Several can be right, so each option is weighed by itself.
    options = dict.fromkeys(each.values for each in found)
    groups = [[unread], *([each for each in guesses if each.candidate.values == one] for one in options)]
    return [Contest(field, [Guess(nothing.candidate, nothing.score), *group]) for group in groups]
