"""The words that a thread is found by.

They have a column of their own because databases cannot search the JSON: it escapes what isn't ASCII,
mixes keys with values, and holds the sensitive ones too.
"""

from __future__ import annotations

import re

from ..dialogue import Gate, State
from ..intake import Spec
from ..text import clean, fold, leaves

_LONGEST = 16_000  # characters; MariaDB's TEXT holds 65,535 bytes
_PHONE = re.compile(r"\+?[\d ().-]{7,}")


def search_text(state: State, spec: Spec | None = None) -> str:
    """Each distinct word of the unmasked answers. Short answers go first, so that they always fit."""
    gate, states = Gate(spec, state), (state, state.confirmed()) if state.failure else (state,)
    answers = (item for each in states for item in (*each.values.items(), *each.labels.items()))
    shown = [value for name, value in answers if not gate.hides(name)]
    words = fold(" ".join(sorted(leaves(shown), key=len))).split()
    return " ".join(dict.fromkeys(words))[:_LONGEST]


def readings(query: str) -> list[list[str]]:
    """Ways to take a query. A thread matches if its text has every word of any one of them."""
    text = fold(clean(query))
    found = [text.split()]
    # A phone number is stored with its country's code, and with no spaces or trunk zero.
    if _PHONE.fullmatch(text) and len(digits := re.sub(r"\D", "", text).lstrip("0")) > 6:
        found.append([digits])
    return found
