"""What a client needs to draw days and times. Its size is the same however many openings there are."""

from __future__ import annotations

import datetime as dt
from itertools import islice
from typing import Any

from ...reading.appointments import Search, Window, Wish
from ...slots import Appointment
from ...slots.appointment import describe, foreign_zone
from ...slots.openings import DAY
from ...slots.temporal import clock
from ...wording import Words
from ..form import Form
from .matching import fitting
from .search import search_for
from .wording import day_name

DAYS = 5
TIMES = 24
LISTED = 100  # in a plain form's menu


def details(form: Form, slot: Appointment, asking: bool) -> dict[str, Any]:
    """`days` to choose from. A question also has `options` on offer, and their first day's `times`."""
    search, words = search_for(form, slot), form.context.words
    shown = search.offered[0] if search.offered and (asking or not search.held) else search.held
    if not shown:
        return {"days": [], "options": [], "times": []} if asking else {"days": []}
    found = _days(slot, shown.day, words)
    if asking:
        found["options"] = [{"value": time.json, "label": describe(time, words)} for time in search.offered]
        found |= _times(search, words)
    return found


def _days(slot: Appointment, chosen: dt.date, words: Words) -> dict[str, Any]:
    """They begin with the week, so that they hold still while one after another is pressed."""
    free, monday = slot.free, chosen - chosen.weekday() * DAY
    days = free.first_days(free.days_from(monday), DAYS + 1)
    if len(days) > DAYS and chosen > days[DAYS - 1]:
        days = free.first_days(free.days_from(days[DAYS]), DAYS + 1)
    before = free.first_days(free.days_before(days[0] if days else chosen), DAYS)
    today, later = free.now.date(), days[DAYS:]
    return {
        "day": chosen.isoformat(),
        "days": [
            {"value": day.isoformat(), "label": day_name(day, today, words, short=True)}
            for day in days[:DAYS]
        ],
        "earlier_days": {"value": before[-1].isoformat(), "label": words("Earlier days")} if before else None,
        "later_days": {"value": later[0].isoformat(), "label": words("Later days")} if later else None,
    }


def _times(search: Search, words: Words) -> dict[str, Any]:
    first, wish = search.offered[0], search.wish or Wish()
    whole_day = search.slot.free.on(first.day)
    allowed = Wish(tuple(each.only("label") for each in wish.wanted), wish.unwanted)
    times = list(filter(allowed.fits, whole_day)) if allowed.fits(first) else whole_day
    if len(times) > TIMES:
        times = [time for time in times if time.instant >= first.instant]
    rest = next((time for time in times[TIMES:] if time.minute > first.minute), None)
    return {
        "times": [
            {"value": time.json, "label": clock(time.local, words)}
            | ({"group": words(time.name)} if time.name else {})
            for time in times[:TIMES]
        ],
        "more_times": rest and {"value": f"{rest.local:%Y-%m-%dT%H:%M}/..", "label": words("More times")},
        "zone": foreign_zone(first, words) or None,
    }


def listing(form: Form, slot: Appointment) -> list[dict[str, str]]:
    """The options of a plain form's menu: the answer, the offers, and the times from their first day on."""
    search, words = search_for(form, slot), form.context.words
    onwards = Wish((Window(search.offered[0].day),)) if search.offered else Wish()
    wish = search.wish
    if not (wish and any(map(wish.fits, search.offered)) and len(search.offered) > 1):
        wish = onwards
    times = [*filter(None, [search.held]), *search.offered, *islice(fitting(slot.free, wish), LISTED)]
    once = {(time.instant, time.name): time for time in times}
    return [{"value": once[key].json, "label": describe(once[key], words)} for key in sorted(once)]
