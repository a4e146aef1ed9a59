"""Fitting, on a few turns."""

import random
from itertools import islice

from flask_intake.reading.assignment import Assignment
from flask_intake.reading.scoring.contest import linear_scorer
from training.examples import examples_of, utterance_of
from training.fitting import Problem
from training.train import examples_from
from training.turns import FOLDER, fits, load

ANSWERS = [turn for turn in islice(load(FOLDER, "training"), 3000) if turn["stage"] == "answer"]


def test_the_same_turns_give_the_same_weights_and_those_read_the_turns():
    turns = random.Random(0).sample(ANSWERS, 250)
    first, second = (Problem(examples_from(turns, examples_of)).fit(most_weights=5000) for _ in range(2))
    assert first == second

    named = [turn for turn in turns if turn["declared"]["slots"][turn["asked"]]["type"] == "Name"]
    right = 0
    for turn in named:
        said = utterance_of(turn)
        picks = [
            pick
            for pick in Assignment(said, linear_scorer(first)).winners.values()
            if pick.field is said.asked
        ]
        right += any(
            fits(said.message.quote(pick.candidates[0].span), turn["values"].get(turn["asked"], []))
            for pick in picks
        )
    assert right > 0.7 * len(named) > 10
