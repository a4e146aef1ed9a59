"""Steps a second for whole bookings over HTTP, in turn with a floor that only stores each message."""

import argparse
import statistics
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import sqlalchemy as sa

from benchmarks.booking import FLOOR, INTAKE, Lead, bookings, messages, typed_bookings
from benchmarks.hosting import Host, Visitor
from tests.servers import PostgreSQL, SQLite

DATABASES = {"sqlite-wal": SQLite("wal"), "postgresql": PostgreSQL(fsync=True)}
WORKERS, THREADS, CLIENTS = 2, 4, 8


def book(port, path, script):
    """One visitor's conversation. Returns how long each step took."""
    times = []
    with closing(Visitor(port)) as visitor:
        for step in script:
            body = {"message": step} if isinstance(step, str) else step
            began = time.perf_counter()
            response = visitor.post(path, **body)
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


SIDES = {"sentences": (INTAKE, bookings), "controls": (INTAKE, typed_bookings), "floor": (FLOOR, bookings)}


def measure(url, rounds, seconds):
    rates, times, finished = defaultdict(list), defaultdict(list), {INTAKE: [], FLOOR: []}
    scripts = {side: [script(seed) for seed in range(CLIENTS)] for side, (_, script) in SIDES.items()}
    with Host("benchmarks.booking", SQLALCHEMY_DATABASE_URI=url).serving(WORKERS, THREADS) as host:
        for round in range(rounds + 1):
            for side in sorted(SIDES, reverse=round % 2):
                path = SIDES[side][0]
                rate, conversations = load(host.port, path, scripts[side], seconds)
                finished[path] += conversations
                if round:  # the first only warms the workers up
                    rates[side].append(rate)
                    times[side] += conversations

    with sa.create_engine(url, poolclass=sa.NullPool).connect() as connection:
        leads = connection.scalar(sa.select(sa.func.count()).where(Lead.guest_count > 0, Lead.package != ""))
        turns = connection.scalar(sa.select(sa.func.count(messages.c.id)))
    assert leads == len(finished[INTAKE]), "Each booking must end in one full row"
    assert turns == sum(map(len, finished[FLOOR]))

    for side in SIDES:
        cuts = statistics.quantiles([1000 * step for steps in times[side] for step in steps], n=100)
        ratios = [ours / floor for ours, floor in zip(rates[side], rates["floor"], strict=True)]
        share = f"{statistics.median(ratios):.0%} of the floor ({min(ratios):.0%} to {max(ratios):.0%})"
        rate, latency = statistics.median(rates[side]), f"median {cuts[49]:.1f} ms   p99 {cuts[98]:.1f} ms"
        print(f"  {side:10}{rate:6.0f} steps/s   {latency}   {'' if side == 'floor' else share}")
    print(f"  {leads} bookings, each in one row")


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
