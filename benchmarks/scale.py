"""What a step costs in a large database and late in a long thread, against an empty one and an early turn."""

import argparse
import random
import secrets
import statistics
import time
from functools import partial

import sqlalchemy as sa

from benchmarks.booking import INTAKE, bookings, create_app, db
from benchmarks.hosting import Visitor
from benchmarks.throughput import DATABASES
from flask_intake.storage.tables import tables_for

LATE, EARLY = 200, 10


def timed(client, visitor, message):
    request = visitor.request(message=message)
    began = time.perf_counter()
    response = client.post(INTAKE, **request)
    elapsed = time.perf_counter() - began
    assert response.status_code == 200, response.json
    return elapsed


def book(client, messages):
    visitor = Visitor()
    return sum(timed(client, visitor, message) for message in messages) / len(messages)


def fill(app, messages):
    """Store one real booking, and copy it under random names. A turn holds two messages."""
    book(app.test_client(), next(bookings()))
    threads, turns = tables_for(db.metadata)[:2]
    with app.app_context():
        session = db.session
        row = dict(session.execute(sa.select(*(c for c in threads.c if c.name != "id"))).one()._mapping)
        first = session.scalar(sa.select(threads.c.id))
        copies = -(-messages // (2 * row["turns"]))
        for start in range(0, copies, 5000):
            names = [secrets.token_hex(16) for _ in range(min(5000, copies - start))]
            session.execute(threads.insert(), [row | {"name": name, "name_key": name} for name in names])
        columns = [threads.c.id if column.name == "thread_id" else column for column in turns.c]
        pairs = sa.select(*columns).join_from(threads, turns, turns.c.thread_id == first)
        session.execute(turns.insert().from_select(turns.c, pairs.where(threads.c.id != first)))
        session.commit()
        stored = 2 * session.scalar(sa.select(sa.func.count()).select_from(turns))
        if db.engine.name == "postgresql":  # as autovacuum and the checkpointer would have, long before
            session.execute(sa.text("ANALYZE"))
            session.execute(sa.text("CHECKPOINT"))
            session.commit()
    return stored


def in_either_order(measure, first, second):
    """Going second has its own effect, on caches and on the database's log."""
    times = {each: measure(each) for each in random.sample([first, second], 2)}
    return times[first], times[second]


def report(title, pairs):
    base, other = (1000 * statistics.median(times) for times in zip(*pairs, strict=True))
    print(f"  {title}: {other:.2f} ms against {base:.2f} ms, {other / base:.2f}x", flush=True)


def long_thread(client):
    """Pairs of times: for the same edit early in a new thread, and around the late turn of an old one."""
    pairs, script = [], bookings(seed=1)

    def brought_to(turn):
        visitor, opening = Visitor(), next(script)[:-1]
        for message in [*opening, *(f"make it {n} guests" for n in range(len(opening), turn - 5))]:
            timed(client, visitor, message)
        return visitor

    for _ in range(6):
        late, early = brought_to(LATE), brought_to(EARLY)
        for guests in range(300, 310):
            edit = partial(timed, client, message=f"make it {guests} guests")
            pairs.append(in_either_order(edit, early, late))
        assert client.post(INTAKE, **late.request()).json["slots"]["guest_count"] == guests
    return pairs


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--database", action="append", choices=DATABASES, help="default: both")
    parser.add_argument("--messages", type=int, default=1_000_000)
    options = parser.parse_args()
    for name in options.database or DATABASES:
        print(name, flush=True)
        with DATABASES[name] as server, server.database() as empty_url, server.database() as full_url:
            empty, full = (create_app(SQLALCHEMY_DATABASE_URI=url) for url in (empty_url, full_url))
            stored = fill(full, options.messages)
            script, clients = bookings(), [empty.test_client(), full.test_client()]
            pairs = [in_either_order(partial(book, messages=next(script)), *clients) for _ in range(100)]
            report(f"a step with {stored:,} stored messages, and in a new database", pairs)
            report(f"a step at turn {LATE}, and at turn {EARLY}", long_thread(clients[0]))


if __name__ == "__main__":
    main()
