"""Taking a time, or narrowing the search for one. `State.searches` has each slot's wish and offers."""

from __future__ import annotations

import datetime as dt
import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any

from ...errors import Invalid
from ...reading import Reading, Situation
from ...reading.appointments import Search, Take, Window, Wish, read_wish, read_with_appointments
from ...slots import Appointment
from ...slots.appointment import TAKEN
from ...slots.openings import FreeTime
from ...text import MAX_MESSAGE
from ..form import Form
from ..phases import Phase
from .matching import fitting, offers

_AWAKE = range(6 * 60, 22 * 60)
_DAY = re.compile(r"([2-8]\d{3}-\d\d-\d\d)(?:T(\d\d:\d\d)/\.\.)?")


def search_for(form: Form, slot: Appointment) -> Search:
    """With nothing stored, as before a thread's first step, the offers are those that would be made now."""
    name, context = slot.name, form.context
    kept = form.state.searches.get(name, {})
    held = slot.seen(form.values[name]) if name in form.values else None
    wish = Wish.from_json(kept["wish"]) if "wish" in kept else None
    lost = _seen(form, slot, form.state.values[name]) if name in form.lapsed else None
    if lost:
        wish, kept = _instead_of(lost), {}
    if "offered" in kept:
        return Search(
            slot, wish, [slot.seen(slot.unpack(raw, context)) for raw in kept["offered"]], True, held
        )
    around = Wish((Window(held.day),), (Window.at(held),)) if held else Wish()
    return Search(slot, wish, offers(slot.free, wish or around), False, held, lost)


def note_offers(form: Form, slot: Appointment, anew: bool) -> None:
    """Keep what is about to be offered, for "the second one". An unstored reply repeats the old list."""
    kept = form.state.searches.get(slot.name, {})
    if anew or "offered" not in kept:
        form.state.searches[slot.name] = kept = {key: kept[key] for key in kept.keys() - {"offered"}}
        kept["offered"] = [time.json for time in search_for(form, slot).offered]


def note_loss(form: Form, slot: Appointment, raw: Any, error: Invalid, changed: Iterable[str]) -> Invalid:
    """An answer has been dropped, so the times around it will be offered. Returns the reason to give."""
    if lost := _seen(form, slot, raw):
        _keep(form, slot, _instead_of(lost))
    if error.message == TAKEN and not form.depends_on(slot.name).isdisjoint(changed):
        return Invalid("With that change, your time isn't free.")
    return error


def reader_for(form: Form, read: Callable[[str, Situation], Reading]) -> Callable[[str, Situation], Reading]:
    """The reader `read`, with wishes for the form's appointments."""
    slots = (slot for slot in form.slots.values() if isinstance(slot, Appointment))
    searches = {slot.name: search_for(form, slot) for slot in slots}
    asking = form.state.phase in (Phase.OPENING, Phase.ASKING) and form.context.asked in searches
    return partial(
        read_with_appointments, read=read, searches=searches, asked=form.context.asked if asking else None
    )


def _instead_of(lost: FreeTime) -> Wish:
    itself = Window.at(lost)._replace(labels=(lost.name,))
    return Wish((Window.at(lost),), (itself,), near=True)


def _seen(form: Form, slot: Appointment, raw: Any) -> FreeTime | None:
    try:
        opening = slot.unpack(raw, form.context)
    except Invalid:  # stored before a deploy made this slot an Appointment
        return None
    return slot.seen(opening) if opening else None


def _keep(form: Form, slot: Appointment, wish: Wish) -> None:
    form.state.searches[slot.name] = {"wish": wish.to_json()}


def day_in(raw: Any) -> Window | None:
    """What a day's chip sends, such as "2027-01-05", or "2027-01-05T14:00/.." for the rest of that day."""
    if not (match := _DAY.fullmatch(str(raw))):
        return None
    try:
        start = dt.datetime.fromisoformat(f"{match[1]}T{match[2] or '00:00'}")
    except ValueError:
        return None
    return Window(start.date(), start.date(), start=start.hour * 60 + start.minute)


def choose(form: Form, slot: Appointment, raw: Any) -> Any:
    """The opening that `raw` settles on, or None if times are to be offered. Raises Invalid."""
    if not isinstance(raw, Wish):
        if opening := slot.unpack(raw, form.context):
            return _take_exactly(form, slot, slot.seen(opening), raw)
        search = search_for(form, slot)
        if day := day_in(raw):
            labels = {each.labels for each in search.wish.wanted} if search.wish else set()
            raw = Wish((day._replace(labels=labels.pop() if len(labels) == 1 else None),))
        elif (
            isinstance(raw, str)
            and len(raw) <= MAX_MESSAGE
            and (said := read_wish(raw, search, form.context))
        ):
            return choose(form, slot, said)
        else:
            raise Invalid("I need both a day and a time.")
    # A time with someone other than the usual is offered, and not taken.
    if taken := _settled_by(slot, raw.with_the_usual() if raw.usual else raw):
        return taken.value
    return _keep(form, slot, raw)


def _settled_by(slot: Appointment, wish: Wish) -> FreeTime | None:
    found = list(islice(fitting(slot.free, wish), 2)) if wish.take != Take.NONE else []
    if not found or wish.take == Take.FIRST:
        return next(iter(found), None)
    # "At 8" is not 8 pm merely because 8 am has gone.
    others = {window.start for window in wish.wanted} - {found[0].minute}
    if others and found[0].minute not in _AWAKE:
        awake = replace(wish, wanted=tuple(each for each in wish.wanted if each.start in _AWAKE))
        return _settled_by(slot, awake) if awake.wanted else None
    in_doubt = any(minute in _AWAKE and slot.free.is_within_hours(minute) for minute in others)
    rivals = [time for time in found[1:] if time.minute in _AWAKE or not others]
    return None if in_doubt or rivals else found[0]


def _take_exactly(form: Form, slot: Appointment, wanted: FreeTime, raw: Any) -> Any:
    if wanted.json == slot.booked:
        return wanted.value
    found, search = slot.matching(wanted.value), search_for(form, slot)
    if not wanted.name and search.wish:  # a model gives a time, and they may have said who with
        found = list(filter(Wish(tuple(each.only("label") for each in search.wish.wanted)).fits, found))
    if len(found) == 1:
        return found[0].value
    if found:
        return _keep(form, slot, Wish((Window.at(wanted),)))
    _keep(form, slot, _instead_of(wanted))
    if wanted.instant < form.context.now.timestamp():
        raise Invalid("That is in the past.")
    offered = wanted.json in [time.json for time in search.offered] or slot.name in form.lapsed
    from_a_chip = raw == wanted.json and slot.free.is_within_hours(wanted.minute)
    raise Invalid(TAKEN) if offered or from_a_chip else Invalid("That time isn't free.")
