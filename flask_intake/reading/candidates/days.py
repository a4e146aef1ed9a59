"""A date with parts left unsaid, and the calendar date that it means."""

from __future__ import annotations

import datetime as dt
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import reduce
from operator import add
from typing import Self

from dateutil.easter import easter
from dateutil.relativedelta import relativedelta, weekday

SHORT_YEARS_AHEAD = 20  # "/45" is 2045 in 2027, and "/55" is 1955


@dataclass(frozen=True)
class Day:
    year: int | None = None
    month: int | None = None
    day: int | None = None
    weekday: int | None = None
    short_year: int | None = None  # without its century
    nth: int | None = None  # the nth `weekday` of the month, or its nth day; -1 is the last
    easter: bool = False
    shifts: tuple[relativedelta, ...] = ()  # from that day to the one that is meant: "two weeks after..."

    @classmethod
    def of(cls, date: dt.date) -> Self:
        return cls(date.year, date.month, date.day)

    @property
    def has_year(self) -> bool:
        return self.year is not None or self.short_year is not None

    @property
    def is_weekday(self) -> bool:
        return self == Day(weekday=self.weekday)

    def shifted(self, *shifts: relativedelta) -> Self:
        return replace(self, shifts=(*self.shifts, *shifts))

    def dates(self, anchor: dt.date, past: bool) -> list[dt.date]:
        """The nearest such date from `anchor`. None if there is no such day; two if its weekday disagrees."""
        try:
            return [reduce(add, self.shifts, day) for day in self._unshifted(anchor, -1 if past else 1)]
        except (ValueError, OverflowError):  # beyond the calendar
            return []

    def _unshifted(self, anchor: dt.date, step: int) -> list[dt.date]:
        if self.day is None and self.nth is None and self.weekday is not None:
            return [anchor + step * dt.timedelta(step * (self.weekday - anchor.weekday()) % 7 or 7)]
        found = (
            date for date in self._each(anchor, step) if self.has_year or step * (date - anchor).days >= 0
        )
        date = next(found, None)
        if date is None or self.weekday in (None, date.weekday()):
            return [date] if date else []
        fitting = (d for way in (step, -step) for d in self._each(anchor, way) if d.weekday() == self.weekday)
        if near := next((d for d in fitting if abs((d - anchor).days) < (120 if self.month else 35)), None):
            return [near]
        return sorted([date, date + dt.timedelta(((self.weekday or 0) - date.weekday() + 3) % 7 - 3)])

    def _each(self, anchor: dt.date, step: int) -> Iterator[dt.date]:
        for year, month in self._months(anchor, step):
            if not 1000 <= year < 9000:
                continue
            try:
                yield self._in(dt.date(year, month, 1))
            except ValueError:
                continue

    def _months(self, anchor: dt.date, step: int) -> list[tuple[int, int]]:
        if self.month is None:
            months = (anchor.year * 12 + anchor.month - 1 + step * count for count in range(4))
            return [(month // 12, month % 12 + 1) for month in months]
        if self.short_year is not None:
            latest = anchor.year + (SHORT_YEARS_AHEAD if step > 0 else 0)
            return [(latest - (latest - self.short_year) % 100, self.month)]
        if self.year is not None:
            return [(self.year, self.month)]
        return [(anchor.year + step * count, self.month) for count in range(5)]  # enough for 29 February

    def _in(self, first: dt.date) -> dt.date:
        if self.easter:
            return easter(first.year)
        if self.nth is None:
            return first.replace(day=self.day or 0)
        which = None if self.weekday is None else weekday(self.weekday, self.nth)
        date = first + relativedelta(day=31 if self.nth < 0 else 1, weekday=which)
        if date.month != first.month:
            raise ValueError("The month has no fifth such day.")
        return date
