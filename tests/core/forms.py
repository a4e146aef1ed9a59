import datetime as dt
from zoneinfo import ZoneInfo

from flask_intake import Conversation, Intake, Invalid, Proposal, Reading, slots

NOW = dt.datetime(2027, 3, 10, 9, tzinfo=ZoneInfo("Europe/London"))  # a Wednesday

UNREADABLE = "das wäre uns dann doch etwas lieber gewesen"
BOOKING = {
    "name": "Mina Park",
    "email": "mina@example.com",
    "event_date": "2027-06-19",
    "start_time": "18:00",
    "end_time": "22:00",
    "location": "Community Hall",
}


class BookingSlots(Intake):
    name = slots.Name()
    email = slots.Email()
    event_date = slots.Date()
    start_time = slots.Time()
    end_time = slots.Time()
    location = slots.String(question="Where is the event?")
    guest_count = slots.Integer(min=1, max=500, required=False)
    package = slots.Choice(["Gold", "Platinum", "Emerald"], required=False)

    def validate(self, values, context):
        if values["end_time"] <= values["start_time"]:
            raise Invalid("It has to end after it starts.", slot="end_time")


def form(base=Intake, meta=None, called="Form", **body):
    """An intake that lists what it submits in `.sent`."""
    sent = []

    def submit(self, values, context):
        sent.append(values)
        return len(sent)

    return type(
        called, (base,), {"submit": submit, "sent": sent, "Meta": type("Meta", (), meta or {}), **body}
    )


def talk_to(intake, **options):
    talk = Conversation(intake, **{"now": NOW} | options)
    talk.step()
    return talk


def reading(values=(), checks=(), act=None, **more):
    """A reading made by hand, from slot-to-value dicts."""
    proposed = [{name: Proposal(value) for name, value in dict(each).items()} for each in (values, checks)]
    return Reading(*proposed, acts={act: None} if act else {}, **more)
