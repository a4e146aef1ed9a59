from datetime import datetime

from flask import current_app

from demo_app.models import BookingLead, db
from flask_intake import Intake, Invalid, slots


class BookingLeadIntake(Intake):
    """Collect event details for a booking lead."""

    name = slots.Name()
    email = slots.Email()
    event_date = slots.Date(require="future")
    start_time = slots.Time(question="What time does it start?")
    end_time = slots.Time(question="And when does it end?")
    location = slots.String(question="Where is the event?")
    guest_count = slots.Integer(min=1, max=500, required=False)
    package = slots.Choice(["Gold", "Platinum", "Emerald"], required=False)

    class Meta:
        title = "Book an event"
        keywords = ["party", "wedding", "birthday", "reserve"]
        greeting = "Hello! Let's get your event booked."
        success_message = "You're pencilled in. We'll write to {email}."
        notify = ["events@example.com"]
        receipt_to = "email"
        faq = {
            "What is the price of a Gold, Platinum or Emerald package? "
            "How much does it cost?": (
                "Gold is $900, Platinum $1,400 and Emerald $2,200."
            ),
            "Is there parking?": "Yes, we arrange free parking for guests.",
        }

    def validate_event_date(self, value, context):
        if (value.month, value.day) == (12, 25):
            raise Invalid("We're closed that day. Could you pick another?")

    def validate(self, values, context):
        day, start = values["event_date"], values["start_time"]
        if datetime.combine(day, start, context.now.tzinfo) < context.now:
            raise Invalid("That time has already passed.", "start_time")
        overnight = start.hour >= 12 and values["end_time"].hour < 5
        if values["end_time"] <= start and not overnight:
            raise Invalid("It has to end after it starts.", "end_time")

    def submit(self, values, context):
        lead = BookingLead(**values, key=context.idempotency_key)
        db.session.add(lead)
        return lead

    def handoff(self, values, context):
        current_app.logger.warning("%s wants a person", context.thread_id)
