"""The console, export and purge with many threads.

    python -m benchmarks.console [--threads 100000] [--database sqlite|postgresql|mariadb]

A few conversations are played through the real routes, and their rows are copied with other names and times.
It is the hard case: every thread is in one intake and in the last 30 days, so no page can skip any.
"""

import argparse
import datetime as dt
import logging
import random
import resource
import statistics
import time
from dataclasses import replace

import sqlalchemy as sa
from flask import Flask, request
from flask_sqlalchemy import SQLAlchemy

from flask_intake import Intake, IntakeBlueprint, slots
from flask_intake.storage.owners import digest
from flask_intake.storage.retention import purge
from flask_intake.storage.threads import Thread, state_columns, utcnow
from tests.servers import DATABASES

LIMIT = 0.3  # seconds for a page
FIRST = ["Mina", "Odile", "José", "Tova", "Søren", "Amara", "Дарья", "Siobhán", "Kenji", "Noor"]
LAST = ["Park", "Marsh", "Núñez", "Berg", "Okafor", "Lindqvist", "O'Neil", "Haddad", "Sato"]
OPENING = ["Mina Park", "mina@example.com"]
WHOLE = [*OPENING, "2031-06-20", "80", "The Old Boathouse, 12 Harbour Road"]
SCRIPTS = [  # (weight, messages)
    (50, [*WHOLE, "yes"]),
    (15, ["Mina Park", "mina@", *WHOLE[1:3], "900", *WHOLE[3:], "yes"]),
    (9, OPENING[:1]),
    (12, [*OPENING, "2031-02-30"]),
    (4, WHOLE[:4]),
    (4, WHOLE),
    (3, [*OPENING, "cancel", "yes"]),
    (2, [*OPENING, "get me a person"]),
    (1, [*WHOLE[:4], "Nowhere", "yes"]),
]
PAGES = [
    "/",
    "/news",
    "/?status=submitted",
    "/?status=failed",
    "/?status=abandoned",
    "/?status=handed_off&intake=booking",
    "/?after={middle}",
    "/?q=example.com",
    "/?q=ДАРЬЯ+núñez",
    "/?q=nobody+at+all",
    "/?q=%2B1+415+555+0132",
    "/threads/500",
    "/threads/500/news",
    "/reports",
    "/reports?range=12m",
    "/reports/misses",
]


class BookingIntake(Intake):
    name = slots.Name()
    email = slots.Email()
    event_date = slots.Date()
    guests = slots.Integer(min=1, max=500)
    location = slots.String()

    def submit(self, values, context):
        if values["location"] == "Nowhere":
            raise LookupError
        return {"id": 1}

    def handoff(self, values, context):
        pass


def create_app(url):
    app = Flask(__name__, template_folder=None)
    app.config["SQLALCHEMY_DATABASE_URI"] = url
    intakes = IntakeBlueprint(db := SQLAlchemy(app))
    intakes.add(BookingIntake)
    intakes.staff(
        lambda: {"tenant_id": request.headers["X-Tenant"]} if "X-Tenant" in request.headers else True
    )
    app.register_blueprint(intakes)
    with app.app_context():
        db.create_all()
        return app, intakes.store


def play_scripts(app, store):
    client = app.test_client()
    for number, (_, messages) in enumerate(SCRIPTS):
        for turn, message in enumerate(messages):
            body = {"thread_id": f"script-{number}", "message": message, "request_id": str(turn)}
            assert client.post("/intakes/booking/step", json=body).status_code == 200
    with app.app_context():
        rows = store.threads.execute(store.tables.threads.select().order_by("id")).mappings().all()
        return [(row, [turn._asdict() for turn in store.turns.of(row["id"])]) for row in rows]


def fill(app, store, count):
    played, chance, now = play_scripts(app, store), random.Random(1), utcnow()
    ids, weights = range(len(played) + 1, count + 1), [weight for weight, _ in SCRIPTS]
    for start in range(0, len(ids), 500):
        threads, turns = [], []
        for id in ids[start : start + 500]:
            [(row, its_turns)] = chance.choices(played, weights)
            first, last, state = chance.choice(FIRST), chance.choice(LAST), Thread.read(row).state
            person = {"name": f"{first} {last}", "email": f"{first}{id}@example.com".lower()}
            values = {name: person.get(name, value) for name, value in state.values.items()}
            began = now - dt.timedelta(days=28 * (1 - id / count), minutes=10)
            model_turns = chance.choice([0, 0, 1])
            threads.append(
                {**row, **state_columns(replace(state, values=values))}
                | {"id": id, "name": digest(id), "name_key": digest(digest(id)), "tenant_id": f"t{id % 2}"}
                | {"created_at": began, "updated_at": began + dt.timedelta(minutes=chance.uniform(0, 9))}
                | {"model_turns": model_turns, "tokens": model_turns * chance.randint(300, 700)}
            )
            turns += [{**turn, "thread_id": id} for turn in its_turns]
        with app.app_context():
            store.threads.execute(store.tables.threads.insert(), threads)
            store.threads.execute(store.tables.turns.insert(), turns)
            store.db.session.commit()
    with app.app_context():
        # A server gathers these statistics by itself, given a minute. SQLite never does.
        analyze = {"postgresql": "ANALYZE", "mysql": "ANALYZE TABLE intake_threads, intake_turns"}
        if statement := analyze.get(store.db.engine.name.replace("mariadb", "mysql")):
            store.db.session.execute(sa.text(statement))
            store.db.session.commit()


def time_pages(app):
    client, slowest = app.test_client(), 0
    middle = f"{(utcnow() - dt.timedelta(days=14)).isoformat()}_1"
    print(f"{'Median of 5, in ms':40}{'all':>8}{'tenant':>8}")
    for path in PAGES:
        medians = []
        for headers in ({}, {"X-Tenant": "t0"}):
            times = []
            for _ in range(5):
                began = time.perf_counter()
                assert client.get("/console" + path.format(middle=middle), headers=headers).status_code == 200
                times.append(time.perf_counter() - began)
            medians.append(statistics.median(times))
        print(f"{path:40}{medians[0] * 1000:8.0f}{medians[1] * 1000:8.0f}")
        slowest = max(slowest, *medians)
    print(f"The slowest page takes {slowest / LIMIT:.2f} of the {LIMIT * 1000:.0f} ms allowed.")


def time_job(name, run):
    """`run` calls its argument after each batch."""
    peaks, began = [], time.perf_counter()
    run(lambda *_: peaks.append(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss))
    growth = peaks[-1] / peaks[len(peaks) // 10]
    print(f"{name}: {time.perf_counter() - began:.1f} s; peak memory, at the end over 10% in: {growth:.2f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--threads", type=int, default=100_000)
    parser.add_argument("--database", choices=list(DATABASES), default="sqlite")
    options = parser.parse_args()
    logging.getLogger("flask_intake").disabled = True  # one script fails on purpose
    with DATABASES[options.database]() as server, server.database() as url:
        app, store = create_app(url)
        fill(app, store, options.threads)
        with app.app_context():
            turns = store.db.session.scalar(sa.select(sa.func.count()).select_from(store.tables.turns))
        print(f"{options.database}: {options.threads:,} threads, {turns:,} turns")
        time_pages(app)
        for path in ("export.csv", "export.jsonl", "reports/turns.jsonl"):
            with app.test_client().get(f"/console/{path}") as response:
                time_job(path, lambda note: list(map(note, response.iter_encoded())))
        with app.app_context():
            time_job("purge", lambda note: purge(store, dt.timedelta(), progress=note))
            store.db.session.close()
            store.db.engine.dispose()


if __name__ == "__main__":
    main()
