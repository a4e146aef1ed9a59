"""Fits the reader's weights: `make train CORPORA=folder`. The same turns always give the same files."""

import argparse
import json
import lzma
import random
import sys
import zlib
from functools import partial
from pathlib import Path

from flask_intake.reading.scoring.contest import WEIGHTS, added, linear_scorer

from .corpora import CORPORA, is_held_out
from .examples import examples_of, verdicts_of
from .fitting import Examples, Problem
from .turns import FOLDER, load
from .variations import bare_answers, longer_yeses, restated, varied, wishes

MOST_WEIGHTS = 90_000
NEW_FORMS = 0.4  # the share of forms that the second look is fitted on


def form_number(turn):
    return zlib.crc32(turn["form"].encode()) % 10_007


def is_new(form):
    return form % 100 < 100 * NEW_FORMS


def examples_from(turns, source, start=None):
    examples = Examples(start and linear_scorer(start))
    for turn in turns:
        examples.form = form_number(turn)
        for guesses, right in source(turn, scorer=examples.score):
            examples.add(guesses, right, turn.get("importance", 1))
    return examples


def fit(turns, most_weights, start=None):
    """Weights for these turns, or with weights to `start` from, the changes to those."""
    rng = random.Random(0)
    made = [turn for make in (restated, bare_answers, wishes, longer_yeses) for turn in make(turns, rng)]
    turns = [varied(turn, rng) for turn in turns + made]
    problem = Problem(examples_from(turns, examples_of, start))
    # The second look has to learn from the first's mistakes on forms that are new to it.
    fitted = linear_scorer(added(start or {}, problem.fit(without=is_new)))
    unseen = [turn for turn in turns if is_new(form_number(turn)) and not turn.get("only_agreement")]
    verdicts = Problem(examples_from(unseen, partial(verdicts_of, fitted=fitted), start))
    return problem.fit(most_weights=most_weights) | verdicts.fit()


def save(weights, path):
    path.write_bytes(lzma.compress(json.dumps(weights, sort_keys=True, separators=",:").encode(), preset=9))
    print(f"{path.name}: {sum(map(len, weights.values())):,} weights, in {path.stat().st_size:,} bytes.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder with the public corpora")
    folder = parser.parse_args().corpora
    if missing := [name for name in CORPORA if not (folder / f"{name}.jsonl").is_file()]:
        needs = "".join(f"\n  {name}.jsonl: {CORPORA[name].source}" for name in missing)
        sys.exit(f"Training needs these in {folder}, with their forms.json (see docs/training.md):{needs}")

    turns = list(load(FOLDER, "training"))
    for name, corpus in CORPORA.items():
        own = (turn for turn in load(folder, name) if not is_held_out(name, turn))
        turns += [turn | {"importance": corpus.importance} for turn in own]
    save(fit(turns, MOST_WEIGHTS), WEIGHTS)


if __name__ == "__main__":
    main()
