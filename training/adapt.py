"""Fits another language's weights, as changes to the English ones: `make adapt`. It needs no corpus."""

import argparse
import random
from pathlib import Path

from flask_intake.reading.scoring.contest import WEIGHTS, load_weights

from .train import fit, save
from .turns import FOLDER, LANGUAGES, load
from .variations import bare_names

MOST_CHANGES = 25_000
OTHER_LANGUAGES = 0.5  # how much one of their turns counts


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("languages", nargs="*", default=LANGUAGES)
    parser.add_argument("--turns", type=Path, default=FOLDER, help="has a folder of turns for each language")
    parser.add_argument("--pack", type=Path, help="an app's folder that has the pack, and gets the weights")
    given = parser.parse_args()
    for code in given.languages:
        turns = [turn | {"pack": given.pack} for turn in load(given.turns / code, "training")]
        # Words are seen as their English glosses, so each language has something to learn from the others.
        others = (turn for other in LANGUAGES if other != code for turn in load(FOLDER / other, "training"))
        turns += [turn | {"importance": OTHER_LANGUAGES} for turn in others]
        turns += list(bare_names(turns, random.Random(0)))
        changes = fit(turns, MOST_CHANGES, start=load_weights(WEIGHTS))
        save(changes, (given.pack or WEIGHTS.parent) / f"{code}.weights.xz")


if __name__ == "__main__":
    main()
