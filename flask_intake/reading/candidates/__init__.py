"""Every date, time, amount and address in a message, and how each stands to its neighbours.

The grammars know nothing of the form, so candidates may overlap: "7" is a number, an hour and a day.
"""

from __future__ import annotations

from collections.abc import Iterable
from itertools import groupby

from ...context import Context
from ..message import Message
from .candidate import NOTHING, UNREADABLE, Candidate
from .contacts import find_contacts
from .dates import find_dates
from .numbers import find_numbers
from .parties import find_parties
from .relations import relate
from .times import find_times

__all__ = ["NOTHING", "UNREADABLE", "Candidate", "find_candidates"]


def find_candidates(message: Message, context: Context) -> list[Candidate]:
    found = list(find_contacts(message))
    # No part of a plain date or time is anything else: there is no 20 in "June 20".
    for find in (find_dates, find_times, find_numbers):
        found += find(message, context, _covered(found))
    found += find_parties(message)
    found.sort(key=lambda each: (each.kind, each.span.start))
    covered = _covered(found)
    kinds = groupby(found, key=lambda each: each.kind)
    return [each for _, alike in kinds for each in relate(message, list(alike), covered)]


def _covered(candidates: Iterable[Candidate]) -> set[int]:
    return {at for each in candidates if not each.loose for at in each.span}
