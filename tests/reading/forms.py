"""Forms of the kinds that the product is for, and short ways to put messages to them.

`value_of` and `heard` ask the reader alone. `talk_to`, `reply_to`, `after` and `answer` hold a conversation.
"""

import datetime as dt
from zoneinfo import ZoneInfo

from flask_intake import Conversation, Intake, slots
from flask_intake.context import Context
from flask_intake.intake import spec_of
from flask_intake.reading import Awaiting, Situation, read, read_value
from flask_intake.wording import parse_locale, words_for

NOW = dt.datetime(2027, 3, 10, 9, tzinfo=dt.UTC)  # a Wednesday
NEW_YORK = ZoneInfo("America/New_York")
NEW_YORK_NOW = NOW.replace(tzinfo=NEW_YORK)
REFUSED = "(refused)"


class Base(Intake):
    def submit(self, values, context):
        return "done"


class Booking(Base):
    """Collect event details for a booking lead."""

    name = slots.Name()
    email = slots.Email()
    event_date = slots.Date()
    start_time = slots.Time()
    end_time = slots.Time()
    location = slots.String(question="Where is the event?")
    guest_count = slots.Integer(min=1, max=500, required=False)
    package = slots.Choice(["Gold", "Platinum", "Emerald"], required=False)


BOOKED = {
    "name": "Mina Park",
    "email": "mina@example.com",
    "event_date": "2027-06-20",
    "start_time": "18:00",
    "end_time": "22:00",
    "location": "Community Hall",
    "guest_count": 80,
    "package": "Gold",
}


class Quote(Base):
    """Request a quote for a home repair."""

    name = slots.Name()
    phone = slots.Phone()
    service = slots.Choice(
        ["Plumbing", "Roofing", "Electrical", "Other"], synonyms={"Plumbing": ["plumber", "leak"]}
    )
    address = slots.String()
    budget = slots.Money()
    area = slots.Number(label="Floor area", description="In square metres")
    urgent = slots.Boolean()
    visit = slots.DateTime()
    extras = slots.MultiChoice(["Cleaning", "Painting", "Waste removal"], required=False, ask=True)


class Ticket(Base):
    """Report a problem to support."""

    email = slots.Email()
    subject = slots.String()
    order_number = slots.String(required=False)
    ticket = slots.String(pattern=r"[A-Z]{2}-\d{4}", required=False)
    priority = slots.Choice(["Low", "Medium", "High"])
    description = slots.Text()
    noticed = slots.Date(question="When did you first notice it?")
    cc = slots.List(slots.Email(), label="Copy to", required=False)
    pin = slots.String(sensitive=True, required=False)


class Onboarding(Base):
    """Set up a new account."""

    first_name = slots.Name()
    last_name = slots.Name()
    company = slots.String()
    job_title = slots.String()
    website = slots.Url()
    team_size = slots.Choice(["1-10", "11-50", "51-200", "200+"])
    plan = slots.Choice(["Free", "Pro", "Pro Plus"])
    date_of_birth = slots.Date()
    start_date = slots.Date()
    shirt_size = slots.Choice(["S", "M", "L"])
    newsletter = slots.Boolean()
    tools = slots.List()


class Stay(Base):
    """Book a hotel room."""

    city = slots.String()
    check_in = slots.Date()
    check_out = slots.Date()
    adults = slots.Integer()
    children = slots.Integer()
    rooms = slots.Integer()
    breakfast = slots.Boolean()


class Trip(Base):
    """Buy a train ticket."""

    origin = slots.String()
    destination = slots.String()
    date = slots.Date()
    time = slots.Time()
    passengers = slots.Integer()
    trip_protection = slots.Boolean(required=False)


class Order(Base):
    """Order a pizza."""

    size = slots.Choice(["Small", "Medium", "Large"])
    quantity = slots.Integer()
    address = slots.Object(street=slots.String(), city=slots.String(), zip=slots.String())
    country = slots.Choice(["United States", "United Kingdom", "Germany"])
    pickup = slots.Choice(["9:00 AM", "10:30 AM", "2:00 PM"])
    tip_cents = slots.Cents()


class Meeting(Base):
    """Schedule a meeting."""

    title = slots.String()
    date = slots.Date()
    time = slots.Time()
    location = slots.String()


class Toy(Base):
    """Add a toy to the catalogue."""

    name = slots.String()
    category = slots.Choice(["plush", "puzzle", "doll", "car", "lego", "other"])
    price = slots.Money()
    color = slots.Choice(["red", "blue", "green", "yellow"])


class Payment(Base):
    """Transfer money."""

    source_account = slots.Choice(["Current", "Savings"])
    recipient_account = slots.Choice(["Current", "Savings"])
    amount = slots.Money()


class Claim(Base):
    """File an insurance claim."""

    incident_date = slots.Date(require="past")
    description = slots.Text(question="What happened?")
    amount = slots.Money(question="How much are you claiming?")
    injured = slots.Boolean(question="Was anyone injured?")
    pain = slots.Integer(min=0, max=10)
    insurer = slots.String()
    phone = slots.Phone()
    visit = slots.Date(require="future")
    pin = slots.String(sensitive=True)


class Contents(Base):
    """Make a home contents claim."""

    items = slots.List(slots.String(), question="Which items were lost or damaged?")
    room = slots.String(question="Which room was it in?")


class Burglary(Base):
    """Report a burglary."""

    stolen_items = slots.List(slots.String(), question="What was taken?")
    phone = slots.Phone(region="GB")
    description = slots.Text(question="Please describe what happened.")


def choice(*options):
    return slots.Choice(list(options))


def context_for(locale=None, asked=None):
    parsed = parse_locale(locale)
    return Context(NOW, locale=parsed, words=words_for(parsed), asked=asked)


def reading_of(form, message, asked=None, *, known=None, locale=None, **situation):
    """`asked` is a slot's name or an Awaiting. With neither, it is the first message."""
    fields = spec_of(form).fields
    awaiting = asked if isinstance(asked, Awaiting) else Awaiting.ANSWER if asked else Awaiting.OPENING
    slot = {Awaiting.ANSWER: asked, Awaiting.OPENING: next(iter(fields))}.get(awaiting)
    context = context_for(locale, slot)
    fields = {name: slot.resolved(context) for name, slot in fields.items()}
    values = {name: fields[name].parse(value, context) for name, value in (known or {}).items()}
    purpose = f"{spec_of(form).title}. {spec_of(form).description}"
    return read(message, Situation(fields, context, values, awaiting, purpose=purpose, **situation))


def outcome(reading, fields, locale=None):
    """A reading in short: values taken or checked, a tuple for a doubt, REFUSED, acts, and "?"."""
    context = context_for(locale)

    def dumped(name, value):
        return fields[name].dump(fields[name].parse(value, context))

    return {
        **{
            name: dumped(name, proposal.value) for name, proposal in (reading.values | reading.checks).items()
        },
        **{name: tuple(dumped(name, v) for v in values) for name, values in reading.doubts.items()},
        **{name: f"half {half.isoformat()}" for name, half in reading.halves.items()},
        **dict.fromkeys(reading.refused, REFUSED),
        **{act.name: name for act, name in reading.acts.items()},
        **({"?": True} if reading.question else {}),
    }


def heard(form, message, asked=None, **situation):
    reading = reading_of(form, message, asked, **situation)
    return outcome(reading, spec_of(form).fields, situation.get("locale"))


def value_of(slot, text, locale=None):
    """The outcome of text that was typed into the slot's own control."""
    slot = slot.named("answer").resolved(context_for())
    return outcome(read_value(slot, text, context_for(locale)), {"answer": slot}).get("answer")


def talk_to(form, known=None, *, now=NEW_YORK_NOW, locale="en-US", **options):
    """A conversation that has asked its first question. `form` is an intake, or the body of one as a dict."""
    intake = type("Form", (Base,), form) if isinstance(form, dict) else form
    talk = Conversation(intake, values=known, now=now, locale=locale, **options)
    talk.step()
    return talk


def say(talk, *messages):
    """The reply to the last message."""
    return [talk.step(message) for message in messages][-1]


def reply_to(slot, *messages, **options):
    """The last reply, when `slot` is asked for as "answer" and another question is still to come."""
    return say(talk_to({"answer": slot, "email": slots.Email()}, **options), *messages)


def after(form, *messages, known=None, **options):
    """What the messages stored or changed, starting at the first question that `known` leaves.

    A dict of slots is put in the middle of a form, so that the messages meet neither opening nor summary.
    """
    known = known or {}
    if isinstance(form, dict):
        form = {"contact": slots.Url()} | form | {"copy_to": slots.Url()}
        known = {"contact": "https://example.com"} | known
    stored = say(talk_to(form, known, **options), *messages).slots
    return {name: value for name, value in stored.items() if value != known.get(name)}


def answer(name, slot, *messages, **options):
    """What the messages stored in one slot, or None."""
    return after({name: slot}, *messages, **options).get(name)
