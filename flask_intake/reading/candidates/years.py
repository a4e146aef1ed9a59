"""For a slot that wants a calendar year, the years that aren't written out: "last year", "in 85"."""

from __future__ import annotations

import datetime as dt
from collections.abc import Sequence
from decimal import Decimal

from ...slots import Slot
from ..message import Message
from .candidate import Candidate

_CENTURIES = (1900, 2000)


def in_years(
    message: Message, numbers: list[Candidate], others: Sequence[Candidate], slot: Slot, today: dt.date
) -> list[Candidate]:
    """`others` are all of the message's candidates. Only its `min` tells such a slot from a school year."""
    low, high = getattr(slot, "min", None) or 0, getattr(slot, "max", None) or today.year + 100
    if low < 1000:
        return numbers

    def year(span: range, value: int) -> Candidate:
        return Candidate("number", span, (Decimal(value),), "digits")

    found = [
        year(span, today.year + message.language.look_up("weeks", match["which"]))
        for match, span in message.find("which_year")
    ]
    for each in others:
        if each.kind == "date" and "ago" in each.form:
            found += [year(each.span, day.year) for day in each.values[0].dates(today, past=True)]
    for each in numbers:
        typed = message.words(each.span)
        readings = (century + int(typed) for century in _CENTURIES if len(typed) == 2 and typed.isdigit())
        fitting = [Decimal(value) for value in readings if low <= value <= min(high, today.year + 20)]
        found.append(each._replace(values=tuple(fitting)) if fitting else each)
    return found
