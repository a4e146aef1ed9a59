import datetime as dt

from flask_intake import Conversation
from flask_intake.llm.extraction import ModelAdapter
from tests.core.forms import BookingSlots

NOW = dt.datetime(2027, 3, 10, 9, tzinfo=dt.UTC)  # a Wednesday
ANSWERS = {
    "name": "Mina Park",
    "email": "mina@example.com",
    "event_date": "2027-06-20",
    "start_time": "18:00",
    "end_time": "22:00",
    "location": "Harbour Hall",
}


class Booking(BookingSlots):
    """Book an event."""

    def submit(self, values, context):
        return "booked"


def talk_to(model, intake=Booking, timeout=30, **options):
    talk = Conversation(intake, adapter=ModelAdapter(model, timeout=timeout), now=NOW, **options)
    talk.step()
    return talk


def up_to(name):
    """The answers that come before a slot, so that it is the one asked for."""
    names = list(ANSWERS)
    return {each: ANSWERS[each] for each in names[: names.index(name)]}


def dropped(trace):
    return {span.name: span.output for span in trace.spans if str(span.output).startswith("dropped")}
