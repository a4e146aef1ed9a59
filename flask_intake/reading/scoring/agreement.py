"""Scores for whether a reply to the summary is a yes.

Every word gets the chance to object, so that no number of kind words can outweigh one doubt.
"""

from __future__ import annotations

from ..candidates import NOTHING, UNREADABLE, Candidate
from .clues import Clues, bag_of
from .contest import Guess

_APPROVING = ("yes", "no_objection", "assenting", "thanks")


def objections(clues: Clues) -> list[Guess]:
    """The first guess is that nothing objects. The second is that there was no yes at all."""
    said, message, words = clues.said, clues.message, clues.words
    signs = [name for name in ("yes_word", *_APPROVING) if message.has(name)]
    glosses = map(said.language.lexicon.gloss, message.keys)
    stated = [key for at, key in enumerate(glosses) if at not in said.asking][:20]
    overall = [*clues.tone, f"signs={signs}", " ".join(filter(str.isalnum, stated)), *bag_of(stated)]
    guesses = [Guess(NOTHING, clues.score((), ())), Guess(UNREADABLE, clues.score(overall, ("no yes",)))]

    approving = message.covered_by(*_APPROVING)
    for at in message.all:
        word, (second, last, key, then) = words[at], (words[at + step].key for step in (-2, -1, 0, 1))
        features = ["bias", f"={key}", f":{word.broad}", f":{word.narrow}", f"/{word.shape}", f"<{last}"]
        features += [f">{then}", f"<{last} {key}", f">{key} {then}", f"<{last} :{word.broad}"]
        features += [f"<>{last} {key} {then}", f"<<{second} {last} {key}", f"approving{at in approving}"]
        features.append(f"cue{clues.pointers.other(None, at)}{message.stems[at] in said.purpose}")
        score = clues.score(features, ("objects", f"objects {said.asking.get(at)}"))
        guesses.append(Guess(Candidate("words", range(at, at + 1)), score))
    return guesses
