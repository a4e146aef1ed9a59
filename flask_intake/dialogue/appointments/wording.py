"""The question that offers times."""

from __future__ import annotations

import datetime as dt
import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from typing import Any

from babel import Locale, dates

from ...errors import Invalid
from ...reading.appointments import Search, Wish
from ...slots import Appointment
from ...slots.appointment import foreign_zone
from ...slots.openings import FreeTime
from ...slots.temporal import clock
from ...wording import Words
from ..form import Form
from .search import day_in, search_for

_MOST_NAMED = 6  # labels, such as dentists' names, in one sentence


def question(form: Form, slot: Appointment) -> str:
    search, words = search_for(form, slot), form.context.words
    offered, wish = search.offered, search.wish
    if not offered and search.held:
        return words("Sorry, there are no other free times.")
    if not offered:
        return words("Sorry, there are no free times at the moment.")
    fits = not wish or (not wish.near and any(map(wish.fits, offered)))
    times = _in_a_sentence(offered, slot.free.now.date(), words)
    offer = words("I have {times}." if fits else "The nearest I have is {times}.", times=times)
    if not wish:
        lead = slot.own_question(words)
    else:
        lead = "" if fits or wish.near else _nothing_fits(search, wish, words)
    if len(offered) == 1:
        asking = words("Would you like it?")
    elif form.context.plain_text:  # a numbered list follows
        offer, asking = "", words("Pick one of these, or name another day or time.")
    else:
        asking = words("Which would you like?" if wish else "You can also name another day or time.")
    return " ".join(filter(None, [lead, offer, asking]))


def _nothing_fits(search: Search, wish: Wish, words: Words) -> str:
    known = search.slot.free.labels
    if known and all(each.labels and not set(each.labels) & set(known) for each in wish.wanted):
        if len(known) > _MOST_NAMED:
            return words("I have no times for that name.")
        return words("I only have times for {names}.", names=words.join([*map(words, known)], "or"))
    if wish.after is not None:
        return words("I have nothing later.")
    if wish.before is not None:
        return words("I have nothing earlier.")
    return words("That time isn't free.") if wish.wanted[0].is_exact else words("I have nothing free then.")


def _in_a_sentence(times: Sequence[FreeTime], today: dt.date, words: Words) -> str:
    """Each day is named once, and so are the zone and a label that all of them have."""
    names = {time.name for time in times}

    def entry(time: FreeTime) -> str:
        text = clock(time.local, words)
        return f"{text} ({words(time.name)})" if time.name and len(names) > 1 else text

    days = [
        words(
            "{date} at {time}", date=day_name(day, today, words), time=words.join([*map(entry, same)], "or")
        )
        for day, same in groupby(times, key=lambda time: time.day)
    ]
    zone = next(filter(None, (foreign_zone(time, words) for time in times)), "")
    notes = ", ".join(filter(None, [zone, words(times[0].name) if len(names) == 1 and times[0].name else ""]))
    text = days[0] if len(days) == 1 else words("{some}, or {last}", some="; ".join(days[:-1]), last=days[-1])
    if not notes:
        return text
    return f"{text}, {notes}" if text.endswith(")") else f"{text} ({notes})"


def day_name(day: dt.date, today: dt.date, words: Words, short: bool = False) -> str:
    if (day - today).days > 300:
        return words.date(day)
    return _without_year(day, words.locale, short)


@lru_cache(maxsize=1024)
def _without_year(day: dt.date, locale: Locale, short: bool) -> str:
    skeletons = locale.datetime_skeletons
    pattern = skeletons["MMMEd"].pattern
    if not short:  # Spanish has a "de" only with the month in full
        pattern = skeletons.get("MMMMEd", skeletons["MMMEd"]).pattern
        pattern = re.sub("E+", "EEEE", re.sub("M{3,}", "MMMM", pattern))
    return dates.format_date(day, pattern, locale)


def echo(form: Form, slot: Appointment, raw: Any) -> str | None:
    """What a chip sent, for the transcript. None for anything else."""
    words = form.context.words
    if day := day_in(raw):
        return words("More times") if day.start else words.date(day.first)
    try:
        opening = slot.unpack(raw, form.context)
    except Invalid:
        return None
    if opening and slot.seen(opening).name in ("", *slot.free.labels):
        return slot.format(opening, words)
    return None
