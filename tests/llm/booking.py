import datetime as dt

from flask_intake import Conversation, Intake, slots
from flask_intake.llm.extraction import ModelAdapter

NOW = dt.datetime(2027, 3, 10, 9, tzinfo=dt.UTC)  # a Wednesday
ANSWERS = {
    "name": "Mina Park",
    "email": "mina@example.com",
    "event_date": "2027-06-20",
    "start_time": "18:00",
    "end_time": "22:00",
    "location": "Harbour Hall",
}


class Booking(Intake):
    """Book an event."""

    name = slots.Name()
    email = slots.Email()
    event_date = slots.Date()
    start_time = slots.Time()
    end_time = slots.Time()
    location = slots.String(question="Where is the event?")
    guest_count = slots.Integer(min=1, max=500, required=False)
    package = slots.Choice(["Gold", "Platinum", "Emerald"], required=False)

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
