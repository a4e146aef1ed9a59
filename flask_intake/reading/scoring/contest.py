"""Candidates that compete for a slot, and the model that scores them."""

from __future__ import annotations

import json
import lzma
import math
from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import repeat
from pathlib import Path
from typing import Any

from ...memo import loaded_once
from ..candidates import Candidate
from ..fields import Field

WEIGHTS = Path(__file__).parent.parent / "languages" / "en.weights.xz"
SCALE = 50  # weights are stored as whole fiftieths

# Features describe some words, and traits a slot; each pair of the two has a weight. The code that calls a
# scorer only ever adds its results up, so training can pass one that records what it was asked.
Score = Any
Weights = dict[str, dict[str, int]]  # by trait, and then by feature
Scorer = Callable[[Sequence[str], Sequence[str]], Score]


@dataclass(slots=True, eq=False)
class Guess:
    candidate: Candidate
    score: Score
    probability: float = 0.0


@dataclass(eq=False)
class Contest:
    """Exactly one of the guesses is right. The first is always that the slot gets nothing."""

    field: Field
    guesses: list[Guess]


def bucket(number: Any, *limits: float) -> int:
    """How many of the limits it is above, since a feature is either there or not."""
    return bisect_left(limits, number)


def weigh(guesses: Sequence[Guess]) -> None:
    """Turn scores into probabilities that add up to one."""
    top = max(guess.score for guess in guesses)
    odds = [math.exp((guess.score - top) / SCALE) for guess in guesses]
    total = sum(odds)
    for guess, own in zip(guesses, odds, strict=True):
        guess.probability = own / total


def linear_scorer(weights: Weights) -> Scorer:
    tables = {trait: table.get for trait, table in weights.items()}
    zeros = repeat(0)

    def score(features: Sequence[str], traits: Sequence[str]) -> int:
        total = 0
        for trait in traits:
            if weight_of := tables.get(trait):
                total += sum(map(weight_of, features, zeros))
        return total

    return score


@cache
def load_weights(path: Path) -> Weights:
    weights: Weights = json.loads(lzma.decompress(path.read_bytes()))
    return weights


def added(base: Weights, changes: Weights) -> Weights:
    sums = {trait: base.get(trait, {}).copy() for trait in changes}
    for trait, table in changes.items():
        sums[trait] |= {feature: sums[trait].get(feature, 0) + change for feature, change in table.items()}
    return base | sums


@loaded_once
def scorer_for(path: Path | None) -> Scorer:
    """Another language's file holds how its weights differ from the English ones."""
    english = load_weights(WEIGHTS)
    return linear_scorer(
        added(english, load_weights.__wrapped__(path)) if path and path != WEIGHTS else english
    )
