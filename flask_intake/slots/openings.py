"""An app's free times, looked up by the visitor's days. Only the days that are asked for cost anything."""

from __future__ import annotations

import datetime as dt
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from itertools import compress, islice, repeat
from operator import attrgetter, itemgetter
from typing import Any, NamedTuple

from ..errors import SetupError
from ..memo import cached_property

DAY = dt.timedelta(days=1)
# Python orders the times of one zone by the clock's face, which goes back once a year.
_DISORDER = dt.timedelta(hours=2)
_TYPICAL = 7  # days that show an app's hours
_WANTED = "An Appointment's openings must be aware datetimes, or pairs of one and a label"


class Opening(NamedTuple):
    """A free time for an `Appointment`.

    Attributes:
        start: When it begins, as an aware datetime.
        label: What tells it from others at the same time, such as a dentist's name.
    """

    start: dt.datetime
    label: Any = None


class FreeTime(NamedTuple):
    """An opening as one visitor sees it."""

    instant: float
    name: str  # its label, or empty
    local: dt.datetime
    opening: Opening
    assumed: bool = False  # the visitor's zone is unknown, so `local` is on the app's clock

    @classmethod
    def of(
        cls, value: dt.datetime | tuple[dt.datetime, Any], zone: dt.tzinfo | None, assumed: bool = False
    ) -> FreeTime:
        """With no `zone`, it is seen in its own."""
        opening = Opening(value) if isinstance(value, dt.datetime) else Opening(*value)
        instant, name = opening.start.timestamp(), "" if opening.label is None else str(opening.label)
        local = dt.datetime.fromtimestamp(instant, zone or opening.start.tzinfo)
        return cls(instant, name, local, opening, assumed)

    @property
    def day(self) -> dt.date:
        return self.local.date()

    @property
    def minute(self) -> int:
        """Counted from the visitor's midnight."""
        return self.local.hour * 60 + self.local.minute

    @property
    def value(self) -> dt.datetime | Opening:
        """What the app gave."""
        return self.opening if self.name else self.opening.start

    @property
    def json(self) -> str:
        return f"{self.opening.start.isoformat()} {self.name}".strip()


class Openings:
    """Those of `given` that are still to come at `now`, whose zone is the visitor's.

    Nobody lives in UTC. It is the zone of a visitor whose own is unknown, as on the plain form or by SMS, and
    their "afternoon" is far more likely to be that of the openings.
    """

    def __init__(self, given: Iterable[Any], now: dt.datetime) -> None:
        if not isinstance(given, Iterable):
            raise SetupError(
                f"An Appointment's function must return a list of the free times, not {given!r}."
            )
        self._given, self._now = list(given), now
        self.zone_is_unknown = now.tzname() == "UTC"
        self._by_day: dict[dt.date, list[FreeTime]] = {}

    @cached_property
    def _sorted(self) -> tuple[list[dt.datetime], list[Any]]:
        """The starts, and the openings themselves. There may be thousands, so no Python runs for each."""
        given = self._given
        plain = [issubclass(kind, dt.datetime) for kind in set(map(type, given))]
        try:
            if all(plain):
                starts = given = sorted(given)
            else:
                if any(plain):
                    given = [(each, None) if isinstance(each, dt.datetime) else each for each in given]
                given = sorted(given, key=itemgetter(0))
                starts = list(map(itemgetter(0), given))
            aware = not starts or starts[0].utcoffset() is not None
        except (TypeError, AttributeError, LookupError) as error:
            raise SetupError(f"{_WANTED}.") from error
        if not aware:
            raise SetupError(f"{_WANTED}. Give {starts[0]} a tzinfo, such as ZoneInfo('Europe/Oslo').")
        if given and not all(plain) and isinstance(given[0][-1], dt.datetime):
            raise SetupError(f"{_WANTED}. Leave out each one's end, and set the slot's `minutes`.")
        return starts, given

    @cached_property
    def now(self) -> dt.datetime:
        """On the clock by which times are shown and typed."""
        starts = self._sorted[0] if self.zone_is_unknown else []
        return self._now.astimezone(starts[0].tzinfo) if starts else self._now

    def seen(self, value: dt.datetime | tuple[dt.datetime, Any]) -> FreeTime:
        """Any time, free or not, on that clock."""
        zone = None if self.zone_is_unknown and not self._given else self.now.tzinfo
        return FreeTime.of(value, zone, self.zone_is_unknown)

    @cached_property
    def labels(self) -> list[str]:
        starts, given = self._sorted
        found = () if starts is given else set(map(itemgetter(1), given)) - {None, ""}
        return sorted(map(str, found))

    def _midnight(self, day: dt.date) -> dt.datetime:
        return dt.datetime.combine(day, dt.time.min, self.now.tzinfo).astimezone(dt.UTC)

    def _within(self, low: dt.datetime, high: dt.datetime) -> Iterator[FreeTime]:
        starts, given = self._sorted
        near = given[bisect_left(starts, low - _DISORDER) : bisect_left(starts, high + _DISORDER)]
        first, last = max(low.timestamp(), self.now.timestamp()), high.timestamp()
        return (each for each in map(self.seen, near) if first <= each.instant < last)

    def _between(self, low: dt.datetime, high: dt.datetime) -> list[FreeTime]:
        once = {each[:2]: each for each in self._within(low, high)}
        return [once[key] for key in sorted(once)]

    def on(self, day: dt.date) -> list[FreeTime]:
        if day not in self._by_day:
            self._by_day[day] = self._between(self._midnight(day), self._midnight(day + DAY))
        return self._by_day[day]

    def at(self, moment: dt.datetime) -> list[FreeTime]:
        moment = moment.astimezone(dt.UTC)
        return self._between(moment, moment + dt.timedelta(seconds=1))

    def days_from(self, day: dt.date) -> Iterator[dt.date]:
        """The days that may have openings, from this one on. `on` tells for certain."""
        starts, day = self._sorted[0], max(day, self.now.date())
        while (at := bisect_left(starts, self._midnight(day) - _DISORDER)) < len(starts):
            yield (day := max(day, (starts[at] - _DISORDER).astimezone(self.now.tzinfo).date()))
            day += DAY

    def days_before(self, day: dt.date) -> Iterator[dt.date]:
        """The same, going back from the day before this one."""
        starts = self._sorted[0]
        while day > self.now.date() and (at := bisect_left(starts, self._midnight(day) + _DISORDER)):
            yield (day := min(day - DAY, (starts[at - 1] + _DISORDER).astimezone(self.now.tzinfo).date()))

    @cached_property
    def _weekly(self) -> tuple[list[dt.datetime], list[tuple[int, tuple[int, int], Any]]]:
        """The local starts, and each one's weekday, time of day and label. No Python runs for each."""
        starts, given = self._sorted
        local = list(map(dt.datetime.astimezone, starts, repeat(self.now.tzinfo)))
        labels = repeat(None) if starts is given else map(itemgetter(1), given)
        clocks = map(attrgetter("hour", "minute"), local)
        return local, list(zip(map(dt.datetime.weekday, local), clocks, labels, strict=False))

    def days_with(self, suits: Callable[[int, int, str], bool]) -> list[dt.date]:
        """The days with an opening whose weekday, minute and name suit. Each such pattern is tried once."""
        local, patterns = self._weekly
        suited = {
            (weekday, (hour, minute), label)
            for weekday, (hour, minute), label in set(patterns)
            if suits(weekday, hour * 60 + minute, "" if label is None else str(label))
        }
        found = compress(local, map(suited.__contains__, patterns)) if suited else ()
        return sorted(set(map(dt.datetime.date, found)))

    def first_days(self, days: Iterable[dt.date], count: int) -> list[dt.date]:
        """Of these, the first that do have openings."""
        open_days = (day for day in days if any(self._within(self._midnight(day), self._midnight(day + DAY))))
        return list(islice(open_days, count))

    def is_within_hours(self, minute: int) -> bool:
        """Whether the app has openings around that time of day."""
        days = self.first_days(self.days_from(dt.date.min), _TYPICAL)
        return any(self.on(day)[0].minute - 60 <= minute <= self.on(day)[-1].minute + 60 for day in days)
