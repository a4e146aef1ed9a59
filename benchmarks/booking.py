"""The app that the speed benchmarks run: a booking intake, and beside it a floor that only stores."""

import datetime as dt
import itertools
import random
import sqlite3

import sqlalchemy as sa
from flask import Flask, request
from flask_sqlalchemy import SQLAlchemy

from flask_intake import Intake, IntakeBlueprint, slots

INTAKE, FLOOR = "/intakes/booking/step", "/floor"
FIRST_NAMES = ["Mina", "Omar", "Lucia", "Tom", "Priya", "Jonas", "Grace", "Wei"]
LAST_NAMES = ["Park", "Haddad", "Moreno", "Baker", "Nair", "Lindqvist", "Okafor", "Chen"]
STREETS = ["Harbour", "Mill", "Station", "Orchard"]
PACKAGES = ["Gold", "Platinum", "Emerald"]

db = SQLAlchemy()
intakes = IntakeBlueprint(db)


class Lead(db.Model):
    id = db.Column(db.Integer, primary_key=True)
    name = db.Column(db.String(200))
    email = db.Column(db.String(254))
    event_date = db.Column(db.Date)
    start_time = db.Column(db.Time)
    end_time = db.Column(db.Time)
    location = db.Column(db.String(500))
    guest_count = db.Column(db.Integer)
    package = db.Column(db.String(20))


@intakes.add
class Booking(Intake):
    """Collect event details for a booking lead."""

    name = slots.Name()
    email = slots.Email()
    event_date = slots.Date()
    start_time = slots.Time()
    end_time = slots.Time()
    location = slots.String(question="Where is the event?")
    guest_count = slots.Integer(min=1, max=500, required=False)
    package = slots.Choice(PACKAGES, required=False)

    def submit(self, values, context):
        lead = Lead(**values)
        db.session.add(lead)
        return lead

    def handoff(self, values, context):
        pass


chats = db.Table("chat", sa.Column("id", sa.String(64), primary_key=True), sa.Column("state", sa.JSON))
messages = db.Table(
    "message",
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("chat_id", sa.ForeignKey(chats.c.id), index=True),
    sa.Column("lines", sa.JSON),
)
_THIS_CHAT = chats.c.id == sa.bindparam("chat")
_FIND, _CHANGE = sa.select(chats.c.state).where(_THIS_CHAT), chats.update().where(_THIS_CHAT)
_BEGIN, _APPEND = chats.insert(), messages.insert()


def floor():
    """The least that any stored chat must do, in SQLAlchemy Core: read a row, write it, append a turn."""
    thread_id, text, answer = request.json["thread_id"], request.json["message"], "And what else?"
    connection, state = db.session.connection(), {"last": text}
    if connection.execute(_FIND, {"chat": thread_id}).first():
        connection.execute(_CHANGE, {"chat": thread_id, "state": state})
    else:
        connection.execute(_BEGIN, {"id": thread_id, "state": state})
    connection.execute(_APPEND, {"chat_id": thread_id, "lines": [text, answer]})
    db.session.commit()
    return {"thread_id": thread_id, "assistant_message": answer}


def create_app(**config):
    app = Flask(__name__)
    app.config["INTAKE_RATE_LIMIT"] = "10000000/minute"  # on, as it is by default, but never reached
    app.config.from_prefixed_env()
    app.config.update(config)
    db.init_app(app)
    app.register_blueprint(intakes)
    app.post(FLOOR)(floor)
    with app.app_context():
        sa.event.listen(db.engine, "connect", _tune_sqlite)
        db.create_all()
        db.engine.dispose()  # workers are forked from here
    return app


def _tune_sqlite(connection, record):
    if isinstance(connection, sqlite3.Connection):
        connection.execute("PRAGMA synchronous=normal")


def bookings(seed=0):
    """Endless conversations. Each has its own address and figures, so that no cache can flatter a run."""
    pick = random.Random(seed).choice
    for number in itertools.count():
        first, last = pick(FIRST_NAMES), pick(LAST_NAMES)
        day = f"{pick(['March', 'April', 'June', 'July', 'September', 'October'])} {pick(range(1, 29))}"
        yield [
            f"Hi, I'm {first} {last}",
            f"you can reach me at {first.lower()}.{seed}.{number}@example.com",
            f"It's on {day} from {pick(range(2, 8))}pm to {pick(range(8, 12))}pm",
            f"{pick(range(1, 900))} {pick(STREETS)} Road",
            f"Add the {pick(PACKAGES)} package for {pick(range(10, 400))} guests",
            "yes please",
        ]


def typed_bookings(seed=0):
    """The same six steps as the widget's controls would send them, so that no sentence has to be read."""
    pick = random.Random(seed).choice
    for number in itertools.count():
        day = dt.date.today() + dt.timedelta(pick(range(30, 200)))
        answers = [
            {"name": f"{pick(FIRST_NAMES)} {pick(LAST_NAMES)}"},
            {"email": f"typed.{seed}.{number}@example.com"},
            {
                "event_date": day.isoformat(),
                "start_time": f"{pick(range(14, 20))}:00",
                "end_time": f"{pick(range(20, 24))}:00",
            },
            {"location": f"{pick(range(1, 900))} {pick(STREETS)} Road"},
            {"package": pick(PACKAGES), "guest_count": pick(range(10, 400))},
        ]
        yield [*({"values": values} for values in answers), {"confirm": True}]
