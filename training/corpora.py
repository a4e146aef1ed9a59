"""The public corpora that the weights are also fitted on. Their licences keep them out of this repository."""

import zlib
from typing import NamedTuple


class Corpus(NamedTuple):
    source: str
    importance: float  # of one of its turns, against a model-labelled one
    held_out: tuple[str, ...] = ()  # forms, by the start of their names


CORPORA = {
    "sgd": Corpus(
        "Schema-Guided Dialogue (Rastogi et al., Google), train and dev parts, CC BY-SA 4.0",
        0.5,
        ("Alarm_1", "Banks_2", "Hotels_4", "Media_2", "Services_4"),
    ),
    "desks": Corpus(
        "MultiDoGO (Peskov et al., Amazon), train part, CDLA-Permissive 1.0", 0.4, ("insurance",)
    ),
    "restaurants8k": Corpus("Restaurants-8k (Coope et al., PolyAI), train part, CC BY 4.0", 0.5),
}


def is_held_out(name, turn):
    """Whole forms are. A corpus of one form has a fifth of its turns held out instead."""
    forms = CORPORA[name].held_out
    return turn["form"].startswith(forms) if forms else zlib.crc32(turn["text"].encode()) % 5 == 0
