"""The figures for forms that the weights were not fitted on. A change that lowers one fails here."""

import json
import lzma
import random

import pytest

from flask_intake.reading import assignment
from flask_intake.reading.lexicon import PATH as LEXICON
from flask_intake.reading.scoring.contest import WEIGHTS, linear_scorer
from training.score import figures, play
from training.turns import FOLDER, LANGUAGES, load

HELD_OUT = list(load(FOLDER, "held-out"))
FOLDERS = [FOLDER, *(FOLDER / code for code in LANGUAGES)]


@pytest.mark.parametrize("folder", FOLDERS, ids=["en", *LANGUAGES])
def test_no_held_out_form_is_among_those_fitted_on(folder):
    fitted = {turn["form"] for turn in load(folder, "training")}
    assert fitted.isdisjoint(turn["form"] for name in ("held-out", "doubts") for turn in load(folder, name))


def test_with_no_model():
    found = figures([play(turn) for turn in HELD_OUT])
    assert found["exact"] >= 74 and found["wrong"] <= 3
    assert found["settled"] >= 45 and found["settled_ok"] >= 98.5
    assert found["false_submits"] == 0


@pytest.mark.parametrize("code", LANGUAGES)
def test_another_language_with_no_model(code):
    found = figures([play(turn) for turn in load(FOLDER / code, "held-out")])
    assert found["exact"] >= 68 and found["wrong"] <= 3.5
    assert found["false_submits"] == 0


def test_with_a_strong_models_recorded_replies():
    found = figures([play(turn, recorded=True) for turn in HELD_OUT if "reply" in turn])
    assert found["exact"] >= 94 and found["wrong"] <= 1.5
    assert found["false_submits"] == 0


@pytest.mark.parametrize("folder", FOLDERS, ids=["en", *LANGUAGES])
def test_no_doubt_or_change_submits(folder):
    assert [turn["text"] for turn in load(folder, "doubts") if play(turn)["false_submit"]] == []


def test_it_is_the_weights_that_do_the_reading(monkeypatch):
    rng, shuffled = random.Random(0), {}
    for trait, table in json.loads(lzma.decompress(WEIGHTS.read_bytes())).items():
        shuffled[trait] = dict(zip(table, rng.sample(list(table.values()), len(table)), strict=True))
    monkeypatch.setattr(assignment, "scorer_for", lambda path: linear_scorer(shuffled))
    assert figures([play(turn) for turn in HELD_OUT[::3]])["exact"] < 55


def test_the_weights_and_the_lexicon_are_small():
    assert WEIGHTS.stat().st_size + LEXICON.stat().st_size < 1_000_000
