"""Which slots the words near a place point at, and how hard: "my policy number is ..."."""

from __future__ import annotations

from collections import defaultdict
from typing import Any, NamedTuple

from ...memo import cached_method
from ..fields import Cue, Field
from ..message import CLAUSE_ENDS, SENTENCE_ENDS
from ..utterance import Utterance
from .contest import bucket

BEFORE, AFTER = 7, 4  # tokens: a word further off says little about a value


class Pull(NamedTuple):
    strength: float
    cue: int  # of the strongest word
    distance: int
    link: str  # the word next to the value, if that is not the strongest itself


class Pointers:
    """`keys` and `kinds` are those of `Clues`."""

    def __init__(self, said: Utterance, keys: list[str], kinds: list[str]) -> None:
        self._keys, self._kinds = keys, kinds
        self._cues: dict[int, list[tuple[Field, Cue]]] = defaultdict(list)
        for field, cues in said.cues.items():
            for at, cue in cues.items():
                self._cues[at].append((field, cue))
        self.best = max((cue for cues in said.cues.values() for cue in cues.values()), default=0)
        self.memo: dict[Any, Any] = {}

    def features(self, field: Field, at: int, step: int) -> list[str]:
        """For the words before a place (step -1), or from it onwards (step 1)."""
        way, pulls = "<" if step < 0 else ">", self._pulls(at, step)
        if not pulls:
            return []
        rivals = (f for f, pull in pulls.items() if f.family == field.family or pull.cue > Cue.QUESTION)
        rival = max((pulls[f].strength for f in rivals if f is not field), default=0)
        if not (own := pulls.get(field)):
            return [f"{way}rival{int(rival)}"]
        lead, plain = bucket(own.strength - rival, -2, -0.2, 0.2, 2), own.cue > 2
        features = [f"{way}{own.cue}@{own.distance}", f"{way}{plain}{own.link}", f"{way}lead{lead}{plain}"]
        return [*features, f"{way}pull{int(own.strength)}"]

    def other(self, field: Field | None, at: int) -> int:
        """How plainly a token points at any slot but this one."""
        return max((cue for other, cue in self._cues.get(at, ()) if other is not field), default=0)

    @cached_method
    def _pulls(self, at: int, step: int) -> dict[Field, Pull]:
        pulls: dict[Field, Pull] = {}
        first, fading = at - (step < 0), 1.0
        for distance in range(BEFORE if step < 0 else AFTER):
            key = self._keys[place := first + step * distance]
            if key == "^" or (step > 0 and key in SENTENCE_ENDS):
                break
            for field, cue in self._cues.get(place, ()):
                pull = Pull(cue * fading, int(cue), min(distance, 3), self._keys[first] if distance else "")
                weaker, stronger = sorted([pull, pulls.get(field, Pull(0, 0, 0, ""))])
                pulls[field] = Pull(stronger.strength + weaker.strength / 3, *stronger[1:])
            fading *= 0.6 if key in CLAUSE_ENDS or key == "and" or self._kinds[place] else 0.9
        return pulls
