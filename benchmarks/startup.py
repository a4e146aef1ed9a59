"""The time that flask-intake adds to the start of an app that has Flask-SQLAlchemy, and to its first step."""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile

from benchmarks.booking import INTAKE, bookings
from benchmarks.hosting import ROOT

# Both apps are built in one process, so the second is charged only for what the first didn't need.
PROGRAM = f"""
import json, time
marks = [time.perf_counter()]

import flask, flask_sqlalchemy
bare = flask.Flask("bare")
bare.config["SQLALCHEMY_DATABASE_URI"] = "sqlite://"
with bare.app_context():
    flask_sqlalchemy.SQLAlchemy(bare).create_all()
marks.append(time.perf_counter())

from benchmarks.booking import create_app
app = create_app(SQLALCHEMY_DATABASE_URI="sqlite:///" + input())
marks.append(time.perf_counter())

client = app.test_client()
for message in {next(bookings())!r}:
    reply = client.post({INTAKE!r}, json={{"thread_id": "first", "message": message, "locale": "en-US"}}).json
marks.append(time.perf_counter())
assert reply["executed"], reply
print(json.dumps([after - before for before, after in zip(marks, marks[1:])]))
"""


def start_once(cache):
    with tempfile.NamedTemporaryFile(suffix=".db") as database:
        # As for an installed package, the source is compiled once, whatever the environment says.
        command = [sys.executable, "-E", "-X", f"pycache_prefix={cache}", "-c", PROGRAM]
        return json.loads(subprocess.check_output(command, input=database.name, cwd=ROOT, text=True))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=9)
    runs = parser.parse_args().runs
    with tempfile.TemporaryDirectory() as cache:
        start_once(cache)
        bare, added, first = map(
            statistics.median, zip(*(start_once(cache) for _ in range(runs)), strict=True)
        )
    print(f"Flask and Flask-SQLAlchemy start in {bare:.3f} s")
    print(f"flask-intake adds {added:.3f} s ({added / bare:.0%}), with its intake, routes and tables")
    print(f"A worker's first whole booking takes {first:.3f} s, with all that is loaded on first use")


if __name__ == "__main__":
    main()
