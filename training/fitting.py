"""Fits a weight for each pair of a feature and a trait, so that right guesses get the most probability."""

from array import array
from collections import defaultdict
from itertools import count

import numpy as np
from scipy import sparse
from scipy.optimize import minimize

from flask_intake.reading.scoring.contest import SCALE

FEWEST_FORMS = 3  # a feature that fewer forms have says nothing about a new one
PENALTY = 8.0  # on the square of each weight
# Agreement turns on single rare words, and the second look has few features, so these are held back less.
LIGHT_PENALTY, LIGHTLY_HELD = 1.5, ("objects", "no yes", "trust")
ROUNDS = 70


class Examples:
    """Its `score` stands in for the scorer, and returns a list that says which call this was.

    With a `start`, which is a scorer, the weights that are fitted are changes to its own.
    """

    def __init__(self, start=None):
        self.start, self.start_scores = start, array("f")
        self.features, self.traits = defaultdict(count().__next__), defaultdict(count().__next__)
        self.trait_sets, self.call_sets = defaultdict(count().__next__), array("i")
        self.calls, self.guesses = _Rows(), _Rows()
        self.call_forms, self.right = array("i"), array("b")
        self.sizes, self.importance = array("i"), array("f")
        self.form, self.forms = 0, array("i")

    def score(self, features, traits):
        self.calls.add(map(self.features.__getitem__, features))
        self.call_sets.append(self.trait_sets[traits])
        self.call_forms.append(self.form)
        self.start_scores.append(self.start(features, traits) / SCALE if self.start else 0)
        return [len(self.call_forms) - 1]

    def add(self, guesses, right, importance):
        if right and len(right) < len(guesses):
            for guess in guesses:
                self.guesses.add(guess.score)
                self.right.append(guess in right)
            self.forms.append(self.form)
            self.sizes.append(len(guesses))
            self.importance.append(importance)


class _Rows:
    """A sparse matrix of ones, built a row at a time."""

    def __init__(self):
        self.columns, self.ends = array("i"), array("q", [0])

    def add(self, columns):
        self.columns.extend(columns)
        self.ends.append(len(self.columns))

    def matrix(self, width):
        ones = np.ones(len(self.columns), np.float32)
        return sparse.csr_matrix((ones, self.columns, self.ends), shape=(len(self.ends) - 1, width))


def _by_trait_set(examples):
    """The calls, sorted by their set of traits, with a column for each feature that is used with each set.

    Also returns, for each such column, the numbers of the pairs of a trait and a feature that it adds up.
    """
    width, forms = len(examples.features), np.array(examples.call_forms)
    calls = examples.calls.matrix(width)
    made_by = sparse.csr_matrix((np.ones(len(forms), np.float32), (forms, np.arange(len(forms)))))
    common = np.asarray(((made_by @ calls) > 0).sum(axis=0)).ravel() >= FEWEST_FORMS
    calls.data *= common[calls.indices]
    calls.eliminate_zeros()

    order = np.argsort(examples.call_sets, kind="stable")
    groups = np.split(order, np.cumsum(np.bincount(examples.call_sets))[:-1])
    blocks, pairs, start = [], [], 0
    for traits, rows in zip(examples.trait_sets, groups, strict=True):
        block = calls[rows]
        features = np.flatnonzero(np.bincount(block.indices, minlength=width))
        places = np.zeros(width, np.int32)
        places[features] = start + np.arange(len(features))
        blocks.append((block.data, places[block.indices], np.diff(block.indptr)))
        pairs += [(places[features], examples.traits[trait] * width + features) for trait in traits]
        start += len(features)
    data, columns, lengths = map(np.concatenate, zip(*blocks, strict=True))
    calls = sparse.csr_matrix((data, columns, np.r_[0, np.cumsum(lengths)]), shape=(len(order), start))
    return calls, order, *map(np.concatenate, zip(*pairs, strict=True))


class Problem:
    """Scores are `guesses @ calls @ spread @ weights`, which is far smaller than the product of the three."""

    def __init__(self, examples):
        self.examples = examples
        self.calls, order, columns, pairs = _by_trait_set(examples)
        self.pairs, index = np.unique(pairs, return_inverse=True)
        self.spread = sparse.csr_matrix((np.ones(len(index), np.float32), (columns, index)))
        self.guesses = examples.guesses.matrix(len(order))
        self.start = self.guesses @ np.array(examples.start_scores)
        self.guesses.indices = np.argsort(order).astype(np.int32)[self.guesses.indices]
        self.right, self.sizes = np.array(examples.right, bool), np.array(examples.sizes)
        self.starts, self.importance = np.cumsum(self.sizes) - self.sizes, np.array(examples.importance)

        # Most pairs are seen only a few times, with guesses that are plainly wrong, and need no weight.
        rights = self._each(np.add.reduceat(self.right, self.starts, dtype=np.float32))
        ever_right = self._back(self.right / rights) > 0.3
        uses = self.spread.T @ np.bincount(self.calls.indices, minlength=self.calls.shape[1])
        needed = uses >= np.where(ever_right, 2, 25)
        self.pairs, self.spread = self.pairs[needed], self.spread[:, needed]

        by_trait = [LIGHT_PENALTY if trait.startswith(LIGHTLY_HELD) else PENALTY for trait in examples.traits]
        self.penalty = np.array(by_trait)[self.pairs // len(examples.features)]
        self.weights = np.zeros(len(self.pairs))

    def fit(self, without=None, most_weights=None):
        """The weights by trait and feature. `without` says which forms to leave out."""
        examples, kept = self.examples, np.ones(len(self.pairs), bool)
        self.importance = np.array(examples.importance)
        if without:
            self.importance[without(np.array(examples.forms))] = 0
        rounds = ROUNDS * 2 // 3 if self.weights.any() else ROUNDS  # a second fit goes on from the first
        weights = self.weights = self.solve(self.weights, kept, rounds)
        if most_weights:  # those that matter most are kept, and fitted again
            effect = np.abs(weights) * np.sqrt(self.curvature(weights) + self.penalty)
            kept = effect >= np.sort(effect)[-most_weights:][0]
            weights = self.solve(weights * kept, kept, ROUNDS // 2)
        whole = np.rint(SCALE * weights).astype(int)
        features, traits, tables = list(examples.features), list(examples.traits), defaultdict(dict)
        for pair, weight in zip(self.pairs[whole != 0].tolist(), whole[whole != 0].tolist(), strict=True):
            tables[traits[pair // len(features)]][features[pair % len(features)]] = weight
        return tables

    def _errors(self, weights):
        """The loss, and for each guess its probability and how far that is from what it should be."""
        scores = self.start + self.guesses @ (self.calls @ (self.spread @ weights.astype(np.float32)))
        odds = np.exp(np.maximum(scores - self._each(np.maximum.reduceat(scores, self.starts)), -60))
        total, right = np.add.reduceat(odds, self.starts), np.add.reduceat(odds * self.right, self.starts)
        probabilities = odds / self._each(total)
        errors = (probabilities - odds * self.right / self._each(right)) * self._each(self.importance)
        return np.dot(self.importance, np.log(total) - np.log(right).astype(float)), probabilities, errors

    def _each(self, by_contest):
        return np.repeat(by_contest, self.sizes)

    def _back(self, by_guess):
        return self.spread.T @ (self.calls.T @ (self.guesses.T @ by_guess))

    def curvature(self, weights):
        probabilities = self._errors(weights)[1]
        return self._back(probabilities * (1 - probabilities))

    def solve(self, weights, kept, rounds):
        # Common features would otherwise take all the steps, so each weight is measured on its own scale.
        penalty = self.penalty[kept]
        for _ in range(2):
            scale = 1 / np.sqrt(self.curvature(weights)[kept] / 4 + 2 * penalty)

            def loss(scaled, scale=scale):
                weights[kept] = own = scaled * scale
                total, _, errors = self._errors(weights)
                gradient = (self._back(errors)[kept] + penalty * own) * scale
                return total + np.sum(penalty * own * own) / 2, gradient

            options = {"maxiter": rounds // 2, "maxcor": 6}
            found = minimize(loss, weights[kept] / scale, jac=True, method="L-BFGS-B", options=options)
            weights[kept] = found.x * scale
        return weights
