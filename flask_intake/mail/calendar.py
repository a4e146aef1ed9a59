"""An appointment as an iCalendar file."""

from __future__ import annotations

import datetime as dt

from icalendar import Calendar, Event, vCalAddress

from ..text import clean

_EPOCH = dt.datetime(2025, 1, 1, tzinfo=dt.UTC)


def invitation(
    *,
    uid: str,
    start: dt.datetime,
    minutes: int,
    title: str,
    location: str | None,
    organizer: str,
    attendee: str,
    written_at: dt.datetime,
    cancelled: bool,
) -> tuple[str, str]:
    """Its content type and text. A later one with the same `uid` replaces it in the attendee's calendar."""
    start = start.astimezone(dt.UTC)  # which no change of clocks can move, nor make longer or shorter
    event = Event()
    event.add("uid", uid)
    event.add("dtstamp", written_at)
    # It only has to rise from one file to the next, so nothing need be stored.
    event.add("sequence", int((written_at - _EPOCH).total_seconds()))
    event.add("dtstart", start)
    event.add("dtend", start + dt.timedelta(minutes=minutes))
    event.add("summary", clean(title))
    if location:
        event.add("location", clean(location))
    event.add("status", "CANCELLED" if cancelled else "CONFIRMED")
    event.add("organizer", vCalAddress(f"mailto:{organizer}"))
    event.add("attendee", vCalAddress(f"mailto:{attendee}"), {"partstat": "ACCEPTED", "rsvp": "FALSE"})

    calendar, method = Calendar(), "CANCEL" if cancelled else "REQUEST"
    calendar.add("prodid", "-//flask-intake//EN")
    calendar.add("version", "2.0")
    calendar.add("method", method)
    calendar.add_component(event)
    return f"text/calendar; method={method}", calendar.to_ical().decode()
