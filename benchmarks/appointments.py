"""What a booking costs with 5,000 openings, against the same booking with 36 of one dentist's."""

import datetime as dt
import json
import statistics
import string
import tempfile
import time
from itertools import islice
from zoneinfo import ZoneInfo

from flask import Flask
from flask_sqlalchemy import SQLAlchemy

from benchmarks.hosting import Visitor
from flask_intake import Intake, IntakeBlueprint, slots

FEW, MANY, ROUNDS = 36, 5000, 40
TALKS = {
    "a booking": ["any morning", "later than that", "not friday", "the earliest", "Mina Park", "yes"],
    "a wish that nothing fits": ["after 9pm"],
    "a name that nobody has": ["with dr nobody"],
}
DIARIES = {"one dentist": 1, "twenty dentists": 20}  # so 5,000 openings span two years, or six weeks


def openings(count, dentists):
    """Six a day for each, from tomorrow. They are made once, since making them is the app's own cost."""
    start = dt.datetime.combine(dt.date.today(), dt.time(9), ZoneInfo("America/New_York"))
    times = (start + dt.timedelta(days=1 + number // 6, hours=number % 6) for number in range(count))
    names = [f"Dr {letter}ley" for letter in string.ascii_uppercase[:dentists]]
    return list(islice((slots.Opening(time, name) for time in times for name in names), count))


def client_for(free, folder):
    class VisitIntake(Intake):
        visit = slots.Appointment(lambda: free)
        name = slots.Name()

        def submit(self, values, context):
            pass

    app = Flask(__name__)
    app.config.update(SQLALCHEMY_DATABASE_URI=f"sqlite:///{folder}/{len(free)}.db", INTAKE_RATE_LIMIT=None)
    intakes = IntakeBlueprint(db := SQLAlchemy(app))
    intakes.add(VisitIntake)
    app.register_blueprint(intakes)
    with app.app_context():
        db.create_all()
    return app.test_client()


def talk(client, messages):
    """CPU seconds for each step, and the bytes of the largest reply."""
    visitor, began = Visitor(), time.process_time()
    replies = [client.post("/intakes/visit/step", **visitor.request(message=each)).json for each in messages]
    elapsed = time.process_time() - began
    assert replies[-1]["executed"] or replies[-1]["prompt"]["options"], replies[-1]
    return elapsed / len(messages), max(len(json.dumps(reply)) for reply in replies)


def main():
    for diary, dentists in DIARIES.items():
        with tempfile.TemporaryDirectory() as folder:
            clients = [client_for(free, folder) for free in (openings(FEW, 1), openings(MANY, dentists))]
            for name, messages in TALKS.items():
                few, many = zip(
                    *([talk(each, messages) for each in clients] for _ in range(ROUNDS)), strict=True
                )
                slow, fast = (statistics.median(seconds for seconds, _ in each) for each in (many, few))
                print(
                    f"{name}, {diary}:"
                    f" {fast * 1000:.1f} ms a step with {FEW},"
                    f" {slow / fast:.2f} times that with {MANY};"
                    f" largest reply {few[0][1]} and {many[0][1]} bytes"
                )


if __name__ == "__main__":
    main()
