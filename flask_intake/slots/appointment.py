"""A slot for one of the app's free times."""

from __future__ import annotations

import copy
import datetime as dt
import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import lru_cache
from typing import Any, Self

from babel import Locale
from babel.dates import get_timezone_location

from ..context import Context, parameters, resolve
from ..errors import Invalid, SetupError
from ..wording import N_, Words, as_text
from .base import Slot, humanize
from .openings import FreeTime, Opening, Openings
from .temporal import DateTime, clock

TAKEN = N_("Sorry, that time was just taken.")
_JSON_FORM = r"^(\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::[\d.]+)?(?:Z|[+-]\d\d:\d\d)?)(?: (.+))?$"


class Appointment(Slot):
    """One of the app's free times. The answer is the opening as the app gave it.

    The options from `minutes` to `cancels` describe the calendar file in the visitor's email. All but
    `cancels` may be functions.

    Args:
        openings: A function that returns the free times in any order, as aware datetimes or as `Opening`
            pairs. It may take `values`, `context` or both. It is called on every step, and again just before
            `submit`.
        minutes: How long the appointment lasts.
        title: What the calendar entry is called, which is the intake's title unless you give it. A subclass
            that loads a record keeps its parent's. The opening's label is added.
        location: Where the appointment is.
        event_id: Files with the same id and slot name update one entry. Unless you give it, it is made from
            the booking intake's id, and the record whose time `load` gave or the `id` that `submit` returned.
        cancels: Whether the file removes the entry.
        **options: The options of `Slot`.
    """

    kind = control = "appointment"
    json_type = {"type": "string", "pattern": _JSON_FORM, "x-control": "appointment"}
    free_form = False
    self_evident = True

    def __init__(
        self,
        openings: Callable[..., Iterable[dt.datetime | tuple[dt.datetime, Any]]],
        *,
        minutes: int | Callable[..., int] = 30,
        title: str | Callable[..., str] | None = None,
        location: str | Callable[..., str] | None = None,
        event_id: Callable[..., Any] | None = None,
        cancels: bool = False,
        **options: Any,
    ) -> None:
        super().__init__(**options)
        if not callable(openings) or len(parameters(openings)) > 2:
            raise SetupError(
                "Give slots.Appointment a function that returns the free times, without calling it."
            )
        if not (callable(minutes) or (isinstance(minutes, int) and minutes > 0)):
            raise SetupError("`minutes` is how long an appointment lasts, such as minutes=45.")
        if self.sensitive:
            raise SetupError("An Appointment can't be sensitive, as its times are offered in the chat.")
        self.openings, self.minutes, self.event_id, self.cancels = openings, minutes, event_id, cancels
        self.title, self.location = as_text(title), as_text(location)
        self.free = Openings((), dt.datetime.now(dt.UTC))  # until it is resolved
        self.booked: str | None = None  # the time that the thread's record holds, which is its own to keep

    @property
    def dynamic(self) -> bool:
        return True

    def resolved(self, context: Context) -> Self:
        slot = copy.copy(self)
        slot.free = Openings(resolve(self.openings, context), context.now)
        return slot

    def as_datetime(self) -> DateTime:
        """What stands in for it before the reader and a model, which know days and times but no openings."""
        about = {"label": self.label, "question": self.question, "description": self.description}
        slot = DateTime(prefer="future", required=self.required, **about)
        slot.name, slot.path = self.name, self.path
        return slot

    def seen(self, value: Any) -> FreeTime:
        """A value in the visitor's zone."""
        return self.free.seen(value)

    def on_its_clock(self, context: Context) -> Context:
        """The context in which its times are typed."""
        return replace(context, now=context.now.astimezone(self.free.now.tzinfo))

    def unpack(self, raw: Any, context: Context) -> Opening | None:
        """The time and label in a Python or JSON form, free or not. None if it is neither."""
        if isinstance(raw, str) and (match := re.match(_JSON_FORM, raw)):
            raw = match.groups()
        start, label = raw if isinstance(raw, tuple | list) and len(raw) == 2 else (raw, None)
        if not isinstance(start, dt.datetime) and (isinstance(raw, str) or not isinstance(start, str)):
            return None
        moment = _MOMENT.parse(start, self.on_its_clock(context))
        given = start if isinstance(start, dt.datetime) else dt.datetime.fromisoformat(start)
        return Opening(given if given.tzinfo else moment, label)

    def matching(self, value: Any) -> list[FreeTime]:
        """The openings at a value's time, with its label if it has one."""
        wanted = self.seen(value)
        return [each for each in self.free.at(wanted.local) if wanted.name in ("", each.name)]

    def parse(self, raw: Any, context: Context) -> Any:
        if not (opening := self.unpack(raw, context)):
            raise Invalid("I need both a day and a time.")
        found = self.matching(opening)
        exact = [each for each in found if each.name == self.seen(opening).name]
        return (exact or (found if len(found) == 1 else [self.seen(opening)]))[0].value

    def check(self, value: Any, context: Context) -> None:
        wanted = self.seen(value)
        if wanted.instant < context.now.timestamp():
            raise Invalid("That is in the past.")
        if wanted.json != self.booked and not any(each.name == wanted.name for each in self.matching(value)):
            raise Invalid(TAKEN)

    def dump(self, value: Any) -> str:
        return self.seen(value).json

    def format(self, value: Any, words: Words) -> str:
        return describe(self.seen(value), words)

    def at_home(self, raw: Any, context: Context) -> str:
        """A JSON form for staff: on the clock of the place where it is."""
        if not (opening := self.unpack(raw, context)):
            raise Invalid("I need both a day and a time.")
        text, offset = describe(FreeTime.of(opening, None), context.words), f"{opening.start:%z}"
        theirs = Openings((), context.now).seen(opening).local
        if theirs.utcoffset() == opening.start.utcoffset():
            return text
        return f"{text} (UTC{offset[:3]}:{offset[3:5]}; the visitor is in {context.now.tzinfo})"

    def default_question(self, words: Words) -> str:
        if self.label != humanize(str(self.path[-1])) or self.name.lower() not in _PLAIN_NAMES:
            return words("{label}: when would suit you?", label=words.bare(self.label))
        return words("When would suit you?")

    def advice(self, context: Context) -> str:
        usual = N_('You can name a day or a time, as in "Tuesday at 2", or say "the earliest".')
        return super().advice(context) or context.words(usual)

    def objection(self, message: str, context: Context) -> Invalid | None:
        return None  # any part of a day or a time would have done


_MOMENT = DateTime()
_PLAIN_NAMES = ("appointment", "visit", "time", "when", "slot", "booking", "start", "starts_at")


def describe(time: FreeTime, words: Words) -> str:
    """In full: the day, the time, the zone if it is not the opening's own, and the label."""
    text = words("{date} at {time}", date=words.date(time.day), time=clock(time.local, words))
    if zone := foreign_zone(time, words):
        text += f" ({zone})"
    return f"{text}, {words(time.name)}" if time.name else text


def foreign_zone(time: FreeTime, words: Words) -> str:
    """The name of the visitor's zone, if its clocks differ from those where the opening is, or may."""
    may_differ = time.assumed and time.local.tzname() != "UTC"
    if time.local.utcoffset() == time.opening.start.utcoffset() and not may_differ:
        return ""
    key = getattr(time.local.tzinfo, "key", "")
    return _place(key, words.locale) if "/" in key and not key.startswith("Etc/") else f"{time.local:%Z}"


@lru_cache(maxsize=256)
def _place(key: str, locale: Locale) -> str:
    city = get_timezone_location(key, locale, return_city=True)
    # It is itself put in brackets, and German has some in it.
    return re.sub("[()]", "", locale.zone_formats["region"] % city)
