"""Steps a second for whole bookings over HTTP, in turn with a floor that only stores each message."""

import argparse
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import sqlalchemy as sa

from benchmarks.booking import FLOOR, INTAKE, Lead, bookings, messages
from benchmarks.hosting import Host, Visitor
from tests.servers import PostgreSQL, SQLite

DATABASES = {"sqlite-wal": SQLite("wal"), "postgresql": PostgreSQL(fsync=True)}
WORKERS, THREADS, CLIENTS = 2, 4, 8


def book(port, path, script):
    """One visitor's conversation. Returns how long each step took."""
    times = []
    with closing(Visitor(port)) as visitor:
        for message in script:
            began = time.perf_counter()
            response = visitor.post(path, message=message)
            times.append(time.perf_counter() - began)
            assert response.status == 200, response.json
    assert path == FLOOR or response.json["executed"], (script, response.json)
    return times


def load(port, path, scripts, seconds):
    """Keep one client busy for each script. Returns the steps a second, and each conversation's times."""
    began = time.perf_counter()

    def client(script):
        done = []
        while time.perf_counter() < began + seconds:
            done.append(book(port, path, next(script)))
        return done

    with ThreadPoolExecutor(len(scripts)) as pool:
        conversations = [times for done in pool.map(client, scripts) for times in done]
    return sum(map(len, conversations)) / (time.perf_counter() - began), conversations


def measure(url, rounds, seconds):
    rates, times = {INTAKE: [], FLOOR: []}, {INTAKE: [], FLOOR: []}
    scripts = [bookings(seed) for seed in range(CLIENTS)]
    with Host("benchmarks.booking", SQLALCHEMY_DATABASE_URI=url).serving(WORKERS, THREADS) as host:
        warm_up = {path: load(host.port, path, scripts, 1)[1] for path in rates}
        for round in range(rounds):
            for path in sorted(rates, reverse=round % 2):
                rate, conversations = load(host.port, path, scripts, seconds)
                rates[path].append(rate)
                times[path] += conversations

    with sa.create_engine(url, poolclass=sa.NullPool).connect() as connection:
        leads = connection.scalar(sa.select(sa.func.count()).where(Lead.guest_count > 0, Lead.package != ""))
        turns = connection.scalar(sa.select(sa.func.count(messages.c.id)))
    assert leads == len(warm_up[INTAKE] + times[INTAKE]), "Each booking must end in one full row"
    assert turns == sum(map(len, warm_up[FLOOR] + times[FLOOR]))

    for label, path in (("flask-intake", INTAKE), ("floor", FLOOR)):
        cuts = statistics.quantiles([1000 * step for steps in times[path] for step in steps], n=100)
        rate = statistics.median(rates[path])
        print(f"  {label:13}{rate:6.0f} steps/s   median {cuts[49]:.1f} ms   p99 {cuts[98]:.1f} ms")
    ratios = [ours / floor for ours, floor in zip(rates[INTAKE], rates[FLOOR], strict=True)]
    spread = f"rounds from {min(ratios):.0%} to {max(ratios):.0%}"
    print(f"  {statistics.median(ratios):.0%} of the floor ({spread}); {leads} bookings, each in one row")


def main(measure, description, rounds):
    """Call `measure` on each database that the command line names."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--database", action="append", choices=DATABASES, help="default: both")
    parser.add_argument("--rounds", type=int, default=rounds)
    parser.add_argument("--seconds", type=float, default=3, help="for each side of a round")
    options = parser.parse_args()
    for name in options.database or DATABASES:
        print(f"{name}: {WORKERS} workers x {THREADS} threads, {CLIENTS} clients", flush=True)
        with DATABASES[name] as server, server.database() as url:
            measure(url, options.rounds, options.seconds)


if __name__ == "__main__":
    main(measure, __doc__, rounds=5)
