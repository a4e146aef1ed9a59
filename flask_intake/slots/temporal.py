"""Slots for dates and times."""

from __future__ import annotations

import datetime as dt
import re
from functools import lru_cache
from typing import Any, Literal, TypeVar

from babel.dates import format_date

from ..context import Context
from ..errors import Invalid, SetupError
from ..spotting import dates
from ..wording import Words
from .bounded import Bounded

Tense = Literal["past", "future"]
_BIRTH = re.compile(r"birth(?!day)|\b(born|dob)\b|naci|naissance|geburtsd|geboren", re.IGNORECASE)
T = TypeVar("T", dt.date, dt.time, dt.datetime)


def _from_iso(kind: type[T], raw: Any, refusal: Invalid) -> T:
    if kind is not dt.date and isinstance(raw, str) and ":" not in raw:
        raise refusal  # Python would read "07" as 7 am, and a bare date as midnight
    try:
        return raw if isinstance(raw, kind) else kind.fromisoformat(raw)
    except (TypeError, ValueError):
        raise refusal from None


@lru_cache(maxsize=64)
def _ways_to_write(day: dt.date) -> list[str]:
    suffix = "th" if 3 < day.day < 21 else {1: "st", 2: "nd", 3: "rd"}.get(day.day % 10, "th")
    days = ["d", "dd", f"d'{suffix}'", f"d'{suffix}' 'of'"]
    english = [f"{a} {b} y" for d in days for m in ("M", "MM", "MMM", "MMMM") for a, b in ((d, m), (m, d))]
    return [
        *{format_date(day, pattern, "en") for pattern in (*english, "dd MM yy", "MM dd yy")},
        *(format_date(day, "long", language) for language in ("es", "fr", "de")),
    ]


@lru_cache(maxsize=1024)
def _names_a_birth(name: str, label: str, question: str | None, prefer: Tense | None) -> bool:
    named = f"{name.replace('_', ' ')} {label} {question}"
    return bool(_BIRTH.search(named)) or (prefer == "past" and "birthday" in named.lower())


class _Temporal(Bounded):
    self_evident = True

    def control_details(self, context: Context) -> dict[str, Any]:
        bounds = {"min": self.min, "max": self.max}
        return {end: self.entry(value, context) for end, value in bounds.items() if value is not None}

    def dump(self, value: Any) -> Any:
        return value.isoformat()

    def too_low(self, bound: str | None) -> Invalid:
        return Invalid("The earliest I can take is {min}.", min=bound)

    def too_high(self, bound: str | None) -> Invalid:
        return Invalid("The latest I can take is {max}.", max=bound)


class Date(_Temporal):
    """A day, as a `date`. Its JSON form is `"2027-06-20"`.

    Args:
        prefer: `"past"` or `"future"`, to say which way "Monday" or "3 May" points.
        require: The same, but a date that lies the other way is refused. Today counts as both.
        **options: `min` and `max`, which are inclusive and may be functions, and the options of `Slot`.
    """

    kind = control = "date"
    json_type = {"type": "string", "format": "date"}

    def __init__(self, *, prefer: Tense | None = None, require: Tense | None = None, **options: Any) -> None:
        if not {prefer, require} <= {"past", "future", None}:
            raise SetupError('`prefer` and `require` take "past" or "future".')
        self.prefer, self.require = require or prefer, require
        super().__init__(**options)

    def parse(self, raw: Any, context: Context) -> Any:
        value = _from_iso(dt.date, raw, Invalid("That isn't a date I can read."))
        return value.date() if isinstance(value, dt.datetime) else value

    def present(self, context: Context) -> Any:
        return context.now.date()

    def check(self, value: Any, context: Context) -> None:
        # A browser's date control takes a keyed "27" for the year 27.
        if value.year < 1000 and (self.min is None or self.min.year >= 1000):
            raise Invalid("Please give the year with all four digits.")
        if self.require == "future" and value < self.present(context):
            raise Invalid("That is in the past.")
        if self.require == "past" and value > self.present(context):
            raise Invalid("That is in the future.")
        super().check(value, context)

    def format(self, value: Any, words: Words) -> str:
        # The weekday shows up a misread "next Friday". Nobody knows the one that they were born on.
        return words.date(value, weekday=not self._is_birth)

    @property
    def _is_birth(self) -> bool:
        return _names_a_birth(self.name, self.label, self.question, self.prefer)

    def spellings(self, raw: Any) -> list[str]:
        try:
            return [str(raw), *_ways_to_write(dt.date.fromisoformat(str(raw)[:10]))]
        except ValueError:  # stored before a deploy made this slot a date
            return super().spellings(raw)

    def lookalikes(self, text: str, context: Context) -> list[str]:
        return dates(text, context.locale.language if context.locale else "en")

    def control_details(self, context: Context) -> dict[str, Any]:
        end = "min" if self.require == "future" else "max"
        present = {end: self.entry(self.present(context), context)} if self.require else {}
        return present | super().control_details(context)

    def sample(self, context: Context) -> Any:
        if self._is_birth:
            return self.parse(dt.datetime(1990, 4, 23, 12), context)
        week = dt.timedelta(days=-7 if self.prefer == "past" else 7)
        return self.parse(context.now.replace(hour=18, minute=30) + week, context)


class Time(_Temporal):
    """A time of day, as a `time` to the minute with no zone. Its JSON form is `"18:00"`.

    It takes `min` and `max`, which are inclusive and may be functions, and the options of `Slot`.
    """

    kind = control = "time"
    json_type = {"type": "string", "pattern": r"^([01]\d|2[0-3]):[0-5]\d$"}

    def parse(self, raw: Any, context: Context) -> dt.time:
        value = _from_iso(dt.time, raw, Invalid("That isn't a time I can read."))
        return dt.time(value.hour, value.minute)

    def dump(self, value: dt.time) -> str:
        return value.isoformat("minutes")

    def format(self, value: dt.time, words: Words) -> str:
        return words.time(value)

    def sample(self, context: Context) -> dt.time:
        return dt.time(18, 30)


class DateTime(Date):
    """A moment, as an aware `datetime`. Its JSON form is ISO 8601 with an offset.

    It is in the visitor's zone, which is also assumed for a value that is given with no offset.

    Args:
        min: The earliest moment, or a function that returns it.
        max: The latest moment, or a function that returns it.
        **options: The options of `Date`.
    """

    kind = control = "datetime"
    json_type = {"type": "string", "format": "date-time"}

    def __init__(self, *, min: Any = None, max: Any = None, **options: Any) -> None:
        # Functions, so that a bound with no offset is read in each visitor's zone.
        low, high = (end if end is None or callable(end) else lambda end=end: end for end in (min, max))
        super().__init__(min=low, max=high, **options)

    def parse(self, raw: Any, context: Context) -> dt.datetime:
        from dateutil import tz

        refusal = Invalid("I need both a day and a time.")
        value = _from_iso(dt.datetime, raw, refusal)
        if not dt.MINYEAR < value.year < dt.MAXYEAR:
            raise refusal
        if value.tzinfo is None:
            value = value.replace(tzinfo=context.now.tzinfo)
        if not tz.datetime_exists(value):
            raise Invalid("The clocks skip that time on that day.")
        return value.replace(microsecond=0).astimezone(context.now.tzinfo)

    def entry(self, value: dt.datetime, context: Context) -> str:
        return value.astimezone(context.now.tzinfo).replace(tzinfo=None).isoformat(timespec="minutes")

    def present(self, context: Context) -> dt.datetime:
        return context.now.astimezone(dt.UTC)  # within one zone, Python compares only the clock's face

    def format(self, value: dt.datetime, words: Words) -> str:
        return words("{date} at {time}", date=words.date(value.date()), time=clock(value, words))


def clock(moment: dt.datetime, words: Words) -> str:
    """The time of day, with the zone's name in the hour that comes twice as the clocks go back."""
    twice = moment.utcoffset() != moment.replace(fold=1 - moment.fold).utcoffset()
    return f"{words.time(moment.time())} {moment.tzname()}" if twice else words.time(moment.time())
