"""Words that may stand for a value, before it is known which slot they are for."""

from __future__ import annotations

import datetime as dt
from typing import Any, NamedTuple

from ...errors import Invalid


class Candidate(NamedTuple):
    kind: str  # date, time, moment, number, email, phone, url, code, option, boolean or words
    span: range
    values: tuple[Any, ...] = ()  # several, if it can be read in several ways: 7 am or 7 pm
    form: str = ""  # how it was written, for the scorer
    loose: bool = False  # the words are as likely to be something else: "7" as a time
    whole: bool = True  # False if words that the grammar can't explain would change it: "two moons after..."
    rejected: bool = False  # "not Friday"
    side: str = ""  # "start" or "end", in a range
    group: int | None = None  # shared by values that are offered together: "6 or 7", "80-100"
    refusal: Invalid | None = None  # why it is no value: "25:00"
    currencies: tuple[str, ...] = ()  # those that its sign may stand for
    unit: str = ""  # what a number measures
    relative: bool = False  # "two more", "3 hours later"
    zone: dt.tzinfo | None = None

    @property
    def is_hint(self) -> bool:
        """Whether it is an option that was found by only one of its words, or by a word of like meaning."""
        return self.form.startswith(("word", "akin"))


# What a slot can get in place of a candidate.
NOTHING = Candidate("nothing", range(0))
UNREADABLE = Candidate("unreadable", range(0))  # the message gives it a value, but no candidate is that value
