"""What a candidate would mean for one slot: its value, given the slot's type and the other answers."""

from __future__ import annotations

from typing import Any

from ...errors import Invalid
from ..candidates import Candidate
from ..fields import NUMERIC, Field
from ..utterance import Utterance
from .amounts import amounts_for
from .texts import emails_for, text_for
from .timing import dates_for, times_for


def values_of(said: Utterance, field: Field, candidate: Candidate) -> list[Any]:
    """Several if it can be read in several ways. Raises Invalid if it is no value, such as February 30."""
    if candidate.refusal:
        raise candidate.refusal
    match candidate.kind:
        case "date":
            return dates_for(said, field, candidate)
        case "time" | "moment":
            return times_for(said, field, candidate)
        case "option":
            return [field.options[candidate.values[0]].value]
        case "words":
            return [text_for(said, field, candidate)]
        case "email":
            return emails_for(said, candidate)
        case _ if field.kind in NUMERIC and candidate.kind != "code":
            return amounts_for(said, field, candidate)
    return list(candidate.values)


def is_held(said: Utterance, field: Field, candidate: Candidate) -> bool:
    """Whether it only says again what the slot holds."""
    try:
        return any(said.same(field, each, said.current(field)) for each in values_of(said, field, candidate))
    except Invalid:
        return False
