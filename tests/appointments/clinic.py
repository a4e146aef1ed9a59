"""A clinic in New York, on Wednesday 6 January 2027 at 8 am."""

import datetime as dt
from zoneinfo import ZoneInfo

from flask_intake import Conversation, Intake, slots

NEW_YORK = ZoneInfo("America/New_York")
NOW = dt.datetime(2027, 1, 6, 8, tzinfo=NEW_YORK)
HOURS = ("09:00", "09:30", "10:00", "11:00", "14:00", "15:00", "15:30", "16:30")


def at(day, clock, month=1):
    return dt.datetime.combine(dt.date(2027, month, day), dt.time.fromisoformat(clock), NEW_YORK)


def weekdays(count=40, hours=HOURS):
    days = (NOW.date() + dt.timedelta(number) for number in range(1, count))
    return [at(day.day, clock, day.month) for day in days if day.weekday() < 5 for clock in hours]


def with_dentists():
    """Dr Lee works every day, and Dr Patel joins her in the afternoons."""
    return [(time, "Dr Lee") for time in weekdays()] + [(t, "Dr Patel") for t in weekdays() if t.hour > 12]


def booking(free, language="en", first=None, **more):
    """An intake over a list of openings, which the test may change."""
    declared = {**(first or {}), "visit": slots.Appointment(lambda: free), "name": slots.Name(), **more}

    class Booking(Intake, slots=declared):
        booked = []

        def submit(self, values, context):
            self.booked.append(values)

    Booking.__spec__.language = language
    return Booking


def chat(free=None, locale="en-US", now=NOW, **more):
    """A conversation that has greeted the visitor and offered its first times."""
    talk = Conversation(
        booking(weekdays() if free is None else free, locale[:2], **more), now=now, locale=locale
    )
    talk.step(values={"name": "Mina Park"})
    return talk


def short(value):
    """ "12 14:00" for the 12th of January at 2 pm, with the month or the label if there is one."""
    text, _, label = value.partition(" ")
    time = dt.datetime.fromisoformat(text)
    return f"{f'{time.month}/' * (time.month > 1)}{time.day} {time:%H:%M} {label.removeprefix('Dr ')}".strip()


def outcome(reply):
    """The time that was taken, or a list of those on offer."""
    if reply.prompt and reply.prompt["slot"] == "visit":
        return [short(option["value"]) for option in reply.prompt.get("options", ())]
    return short(reply.slots["visit"]) if "visit" in reply.slots else None
