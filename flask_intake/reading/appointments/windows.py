"""What a visitor wants, as sets of days, hours and labels."""

from __future__ import annotations

import datetime as dt
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Any, NamedTuple

from ...slots import Appointment
from ...slots.openings import DAY, FreeTime

LAST_MINUTE = 24 * 60 - 1
MOST_WINDOWS = 24  # in a wish, so that neither a search nor the stored state grows with the conversation
WEEK = dt.timedelta(days=7)
NOBODY = ("?",)  # the labels of a name that no opening has
ASPECTS = {"day": ("first", "last", "weekdays"), "hour": ("start", "end"), "label": ("labels",)}


class Window(NamedTuple):
    """The times on some days, between two minutes of the visitor's clock. Every limit is inclusive."""

    first: dt.date = dt.date.min
    last: dt.date = dt.date.max
    weekdays: tuple[int, ...] = tuple(range(7))
    start: int = 0
    end: int = LAST_MINUTE
    labels: tuple[str, ...] | None = None

    @classmethod
    def at(cls, time: FreeTime) -> Window:
        return cls(time.day, time.day, start=time.minute, end=time.minute)

    @classmethod
    def week_of(cls, day: dt.date) -> Window:
        monday = day - day.weekday() * DAY
        return cls(monday, monday + 6 * DAY)

    @property
    def is_exact(self) -> bool:
        return self.start == self.end

    @property
    def is_one_day(self) -> bool:
        return self.first == self.last

    def has_day(self, day: dt.date) -> bool:
        return self.first <= day <= self.last and day.weekday() in self.weekdays

    def has(self, time: FreeTime) -> bool:
        day = time.day
        return self.first <= day <= self.last and self.has_weekly(day.weekday(), time.minute, time.name)

    def has_weekly(self, weekday: int, minute: int, name: str) -> bool:
        named = self.labels is None or name in self.labels
        return named and self.start <= minute <= self.end and weekday in self.weekdays

    def limits(self, aspect: str) -> bool:
        return self.only(aspect) != ANY

    def only(self, *aspects: str) -> Window:
        return Window(**{name: getattr(self, name) for aspect in aspects for name in ASPECTS[aspect]})

    def without(self, aspect: str) -> Window:
        return self.only(*ASPECTS.keys() - {aspect})

    def within(self, other: Window) -> Window | None:
        """What the two have in common, if anything."""
        first, last = max(self.first, other.first), min(self.last, other.last)
        weekdays = tuple(day for day in self.weekdays if day in other.weekdays)
        if (last - first).days < 7:  # so that "next week" and "Tuesday" make one day
            days = (first + dt.timedelta(count) for count in range((last - first).days + 1))
            if not (left := [day for day in days if day.weekday() in weekdays]):
                return None
            first, last = left[0], left[-1]
        labels = self.labels if other.labels is None else other.labels
        if labels and self.labels:
            labels = tuple(label for label in labels if label in self.labels)
        both = Window(first, last, weekdays, max(self.start, other.start), min(self.end, other.end), labels)
        return both if weekdays and both.start <= both.end and labels != () else None

    def covers(self, other: Window) -> bool:
        """Whether all of the other is in this one. A window with no limits is covered by none."""
        if other.is_one_day:
            other = other._replace(weekdays=(other.first.weekday(),))
        return other != ANY and other.within(self) == other.within(ANY)

    def to_json(self) -> dict[str, Any]:
        limits = {name: value for name, value in self._asdict().items() if value != getattr(ANY, name)}
        return {name: _as_json(value) for name, value in limits.items()}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Window:
        read: dict[type, Any] = {str: dt.date.fromisoformat, list: tuple, int: int}
        return cls(**{name: read[type(value)](value) for name, value in data.items()})


ANY = Window()


def _as_json(value: dt.date | int | tuple[Any, ...]) -> Any:
    if isinstance(value, tuple):
        return list(value)
    return value.isoformat() if isinstance(value, dt.date) else value


def next_weekday(today: dt.date, weekday: int) -> dt.date:
    """The first such day after today."""
    return today + ((weekday - today.weekday()) % 7 or 7) * DAY


def minute_of(time: dt.time | dt.datetime) -> int:
    return time.hour * 60 + time.minute


def common(some: Iterable[Window], others: Sequence[Window]) -> tuple[Window, ...]:
    return distinct(filter(None, (one.within(other) for one in some for other in others)))


def distinct(windows: Iterable[Window]) -> tuple[Window, ...]:
    return tuple(dict.fromkeys(windows))[-MOST_WINDOWS:]


@dataclass(frozen=True)
class Term:
    """A stretch of a message that names days, hours or labels, or points among the times on offer."""

    span: range
    aspect: str  # day, hour, label, or order: one that steers the search, as "later" and "the second" do
    windows: tuple[Window, ...] = ()  # its readings
    name: str = ""  # of an order, such as "later". A day that is only a weekday is "weekday"
    number: int = 0  # a position, or minutes to move by
    weak: bool = False  # it counts only where all the words around it are understood
    vague: bool = False  # it may have been meant otherwise, so its time is offered, and not taken
    zone: dt.tzinfo | None = None


class Take(Enum):
    """Which of the openings that fit a wish may be taken with no further question."""

    NONE = auto()
    ONLY = auto()  # "Tuesday at 2"
    FIRST = auto()  # "the earliest"


@dataclass(frozen=True)
class Wish:
    """Any time that is in a `wanted` window and in no `unwanted` one, and between two instants."""

    wanted: tuple[Window, ...] = (ANY,)
    unwanted: tuple[Window, ...] = ()
    after: float | None = None
    before: float | None = None
    backwards: bool = False  # the last that fit are the best
    near: bool = False  # it was for a time that is gone, so its neighbours are offered as well
    usual: str = ""  # the label of the time that is being changed, which is kept to where it can be
    take: Take = Take.NONE

    def allows(self, time: FreeTime) -> bool:
        """Whether it has not been ruled out."""
        early = self.after is not None and time.instant <= self.after
        late = self.before is not None and time.instant >= self.before
        return not (early or late or any(window.has(time) for window in self.unwanted))

    def fits(self, time: FreeTime) -> bool:
        return any(window.has(time) for window in self.wanted) and self.allows(time)

    def may_fit(self, weekday: int, minute: int, name: str) -> bool:
        """Whether such a time fits in some week."""
        always_out = (each for each in self.unwanted if (each.first, each.last) == (ANY.first, ANY.last))
        wanted = any(each.has_weekly(weekday, minute, name) for each in self.wanted)
        return wanted and not any(each.has_weekly(weekday, minute, name) for each in always_out)

    def with_the_usual(self) -> Wish:
        labels = (self.usual,)
        return replace(self, wanted=tuple(each._replace(labels=labels) for each in self.wanted), usual="")

    def without(self, aspect: str) -> Wish:
        return replace(self, wanted=distinct(window.without(aspect) for window in self.wanted))

    def to_json(self) -> dict[str, Any]:
        data = {name: value for name, value in vars(self).items() if value and name != "take"}
        return data | {name: [each.to_json() for each in data.get(name, ())] for name in _LISTS}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Wish:
        return cls(**{**data, **{name: tuple(map(Window.from_json, data[name])) for name in _LISTS}})


_LISTS = ("wanted", "unwanted")


@dataclass(frozen=True)
class Search:
    """How far the search for one slot's time has come."""

    slot: Appointment
    wish: Wish | None = None  # what has been said so far
    offered: Sequence[FreeTime] = ()
    certain: bool = False  # whether `offered` is known to be what the visitor saw
    held: FreeTime | None = None  # the answer that a new one would replace
    lost: FreeTime | None = None  # an answer that is no longer free, which the visitor has yet to hear
