from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

from demo_app.chat import intakes
from demo_app.models import Visit, db
from flask_intake import Intake, slots

ZONE = ZoneInfo("America/New_York")
DAYS_AHEAD = 84
HOURS = {"Dr Lee": (9, 10, 11, 14, 15), "Dr Patel": (11, 14, 15, 16)}


def openings(context):
    """Weekdays ahead, less what has been booked."""
    booked = db.select(Visit).where(Visit.starts_at > Visit.utc(context.now))
    taken = {visit.opening(ZONE) for visit in db.session.scalars(booked)}
    today = context.now.astimezone(ZONE).date()
    days = [today + timedelta(days) for days in range(1, DAYS_AHEAD + 1)]
    times = [
        slots.Opening(datetime.combine(day, time(hour), ZONE), dentist)
        for day in days
        if day.weekday() < 5
        for dentist, hours in HOURS.items()
        for hour in hours
    ]
    return [opening for opening in times if opening not in taken]


def no_others():
    return []


def appointment(openings, **options):
    return slots.Appointment(
        openings, minutes=45, title="Dental check-up", **options
    )


def links(context):
    id = context.result["id"]
    return {
        "Move it": intakes.link("clinic_reschedule", record=id),
        "Cancel it": intakes.link("clinic_cancel", record=id),
    }


class ClinicBookingIntake(Intake):
    """Book a check-up at the dental clinic."""

    visit = appointment(openings)
    name = slots.Name()
    email = slots.Email()

    class Meta:
        title = "Book a check-up"
        keywords = ["appointment", "checkup", "cleaning"]
        success_message = "You're booked. We've written to {email}."
        notify = ["clinic@example.com"]
        receipt_to = "email"
        receipt_links = links

    def submit(self, values, context):
        visit = Visit(key=context.idempotency_key)
        visit.starts_at, visit.dentist = values["visit"]
        visit.name, visit.email = values["name"], values["email"]
        db.session.add(visit)
        return visit


class ClinicRescheduleIntake(ClinicBookingIntake):
    name = None

    class Meta:
        title = "Move your check-up"
        success_message = "It's moved. We've written to {email}."
        routable = False

        def allow(context):  # only a signed link gives a record
            return context.record is not None

    def load(self, context):
        if not (visit := db.session.get(Visit, context.record)):
            return None
        return {"visit": visit.opening(ZONE), "email": visit.email}

    def submit(self, values, context):
        visit = db.session.get_one(Visit, context.record)
        visit.starts_at, visit.dentist = values["visit"]
        visit.email = values["email"]
        return visit


class ClinicCancelIntake(ClinicRescheduleIntake):
    visit = appointment(no_others, cancels=True, label="Visit to cancel")

    class Meta:
        title = "Cancel your check-up"
        success_message = "It's cancelled, and the time is free again."
        receipt_links = None

    def submit(self, values, context):
        db.session.delete(db.session.get_one(Visit, context.record))
