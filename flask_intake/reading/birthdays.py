"""A date of birth that comes in two messages: "June 4", and then "1985"."""

from __future__ import annotations

import datetime as dt
import re
from contextlib import suppress

from .candidates.days import Day
from .plain import as_typed
from .result import Reading
from .utterance import Utterance

LEAP_YEAR = 2000  # stands in until the year is given, and has every day


def read_birthday_in_two(said: Utterance) -> Reading | None:
    field, message = said.asked, said.message
    if not (field and field.about("birth") and said.is_open(field)) or field.many or field.slot.sensitive:
        return None
    half, words = said.situation.halves.get(field.name), message.words(message.core)
    days = [day for each in said.candidates_for(field) if each.span == message.core for day in each.values]
    with suppress(ValueError):  # no such day, which is refused as it always is
        if isinstance(half, dt.date) and re.fullmatch(r"(?:19|20)\d\d", words):
            return as_typed(field, half.replace(year=int(words)), words)
        match days:
            case [Day(month=int(month), day=int(day)) as found] if found == Day(month=month, day=day):
                return Reading(halves={field.name: dt.date(LEAP_YEAR, month, day)}, complete=True)
    return None
