"""Lengths of time: "two weeks", "an hour and a half", "1 hour 20 minutes"."""

from __future__ import annotations

from dateutil.relativedelta import relativedelta

from ..language import Language


def length_of(words: str, language: Language) -> relativedelta | None:
    """`words` match the phrase `length`. None if it is no whole number of days, as half a week is not."""
    totals = {"months": 0.0, "days": 0.0, "minutes": 0.0}
    for part in language.pattern("counted_period").finditer(words):
        unit, size = language.look_up("periods", part["period"])
        named = language.look_up("fractions" if part["part"] else "amounts", part["part"] or part["count"])
        count = named or float(part["count"].replace(",", "."))
        totals[unit] += (count + 0.5 * bool(part["half"] or part["half_after"])) * size
    if totals["months"] % 1 or totals["days"] % 1:
        return None
    return relativedelta(**{unit: round(total) for unit, total in totals.items()})  # type: ignore[arg-type]
