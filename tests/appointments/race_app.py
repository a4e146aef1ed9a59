"""A diary with no constraint of its own, so that only the library stands between two bookings of one time."""

import datetime as dt
import time

from flask import Flask
from flask_sqlalchemy import SQLAlchemy

from flask_intake import Intake, IntakeBlueprint, slots

db = SQLAlchemy()
intakes = IntakeBlueprint(db)
TIMES = [dt.datetime(2090, 5, 2, hour, tzinfo=dt.UTC) for hour in range(9, 15)]


class Booked(db.Model):
    id = db.Column(db.Integer, primary_key=True)
    start = db.Column(db.String(40))
    name = db.Column(db.String(100))


def openings():
    taken = set(db.session.scalars(db.select(Booked.start)))
    return [start for start in TIMES if start.isoformat() not in taken]


@intakes.add
class VisitIntake(Intake):
    visit = slots.Appointment(openings)
    name = slots.Name()

    def submit(self, values, context):
        time.sleep(0.1)  # long enough for every rival to find the time still free
        db.session.add(Booked(start=values["visit"].isoformat(), name=values["name"]))


def create_app():
    app = Flask(__name__)
    app.config.from_prefixed_env()
    db.init_app(app)
    app.register_blueprint(intakes)
    return app
