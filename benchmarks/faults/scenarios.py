"""Each scenario does its worst to a site, and returns the customers for the audit."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from benchmarks.faults.trial import PATIENCE, Customer, at_once
from tests.servers import DATABASES


class Size(NamedTuple):
    threads: int  # for the plain race; the other scenarios take a share of it
    confirms: int  # at once, for each thread
    lease: float

    def share(self, part):
        return range(max(1, self.threads // part))


FULL, SHORT = Size(200, 20, lease=3), Size(6, 6, lease=1)


def race(customers, size, width):
    """Confirm each thread from many tabs at once. All of them must get the same receipt."""

    def crowd(customer):
        customer.fill()
        replies = at_once(lambda _: customer.confirm(), range(size.confirms))
        assert all(reply["executed"] for reply in replies), [reply["status"] for reply in replies]
        assert len({reply["idempotency_key"] for reply in replies}) == 1

    at_once(crowd, customers, width)
    return customers


def wait_for(condition, what):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, f"Waited in vain for {what}"
        time.sleep(0.02)


def simultaneous_confirms(site, size):
    return race([Customer(site) for _ in range(size.threads)], size, width=1)


def submit_manages_its_transaction(site, size):
    styles = ["commits", "rolls back", "rolls back, commits", "savepoint", "savepoint, commits"]
    return race([Customer(site, style=style) for style in styles for _ in size.share(20)], size, width=1)


def submit_returns_no_json(site, size):
    styles = ["no JSON", "commits, no JSON"]
    return race([Customer(site, style=style) for style in styles for _ in size.share(20)], size, width=1)


def submit_raises(site, size):
    cases = [
        {"fault": "raise before writing"},
        {"fault": "raise after writing"},
        {"fault": "raise after writing", "style": "savepoint"},
        {"fault": "raise after its own commit", "style": "commits"},
        {"fault": "raise after submit"},
    ]
    return race([Customer(site, **case) for case in cases for _ in size.share(20)], size, width=1)


def submit_commits_early(site, size):
    """Before it has written the sale, which must still land once, after a retry if need be."""
    faults = [{}, {"fault": "raise before writing"}, {"fault": "raise after writing"}]
    styles = ["audits", "empty commit", "audits, rolls back", "empty commit, savepoint"]
    cases = [{"style": style} | fault for style in styles for fault in faults]
    return race([Customer(site, **case) for case in cases for _ in size.share(40)], size, width=1)


def deliveries_in_the_background(site, size):
    customers = race([Customer(site, "announced") for _ in size.share(4)], size, width=2)
    wait_until_delivered(site, customers)
    return customers


def wait_until_delivered(site, customers):
    wait_for(
        lambda: all(c.thread_id in site.webhooks and c.marked("followed up") for c in customers), "deliveries"
    )
    for customer in customers:
        sent = [event["data"]["values"] for event in site.webhooks[customer.thread_id]]
        assert all(values == customer.accepted for values in sent), (customer.orders, sent)


def submit_outlives_its_lease(site, size):
    cases = [{"fault": "outlive before writing", "style": style} for style in ("", "commits")]
    cases.append({"fault": "outlive after its own commit", "style": "commits"})
    cases.append({"fault": "outlive after writing"})
    return race([Customer(site, **case) for case in cases for _ in size.share(100)], size, width=4)


_KILLS = [
    {"fault": "kill before writing"},
    {"fault": "kill after writing"},
    {"fault": "kill after writing", "style": "savepoint"},
    {"fault": "kill after its own commit", "style": "commits"},
    {"fault": "kill before writing", "style": "audits"},
    {"fault": "kill after submit"},
]


def workers_killed(site, size):
    """Each kill also cuts whatever else that worker was doing."""
    cases = [{"fault": "kill before the claim"}, *_KILLS]
    customers = [Customer(site, **case).fill() for _ in size.share(40) for case in cases]

    def crowd(customer):
        at_once(lambda _: customer.confirm(), range(size.confirms))

    # These strike in a signal, which is never sent if another thread's kill comes just after the commit.
    alone = [customer for customer in customers if customer.orders["fault"] == "kill after submit"]
    at_once(crowd, [customer for customer in customers if customer not in alone], width=6)
    at_once(crowd, alone, width=1)
    return customers


def killed_and_the_visitor_gone(site, size):
    """Nobody asks again, so `flask intake deliver` has to finish the submit and what follows it."""
    customers = [Customer(site, "announced", **case).fill() for case in _KILLS for _ in size.share(40)]
    for customer in customers:
        customer.confirmed = True
        assert customer.ask(confirm=True, revision=customer.card["revision"]) is None
    time.sleep(site.lease)
    run = site.host.flask("intake", "deliver")
    assert run.returncode == 0, run.stdout + run.stderr
    wait_until_delivered(site, customers)
    return customers


def two_tabs_edit(site, size):
    customers = [Customer(site) for _ in size.share(2)]
    for customer in customers:
        edits = [{"quantity": 2}, {"colour": "blue"}, {"size": "small"}, {"note": "no hurry"}]
        at_once(lambda values, customer=customer: customer.answer(**values), edits)
        customer.card = customer.insist()
        customer.confirm()
    return customers


def one_tab_edits_as_another_confirms(site, size):
    customers = [Customer(site).fill() for _ in size.share(2)]
    for customer in customers:
        tabs = [customer.confirm, lambda customer=customer: customer.answer(colour="green")]
        customer.confirmed = at_once(lambda act: act(), tabs)[0]["executed"]
    return customers


def database_restarted(site, size):
    """It is crashed, not shut down, while whole conversations run."""
    customers, over = [], threading.Event()

    def keep_ordering(style):
        deadline = time.monotonic() + 2 * PATIENCE
        while not over.is_set() and time.monotonic() < deadline:
            customers.append(customer := Customer(site, style=style))
            for values in ({"quantity": 3}, {"colour": "red"}, {"size": "small"}, {"note": "gift"}):
                customer.card = customer.answer(**values)
            assert customer.confirm()["executed"]

    def turned_away():
        return sum(customer.outcomes.count(503) for customer in customers)

    with ThreadPoolExecutor(8) as pool:
        running = [pool.submit(keep_ordering, style) for style in ("", "commits") * 4]
        try:
            for _ in size.share(20):
                goal = len(customers) + 12
                wait_for(lambda goal=goal: len(customers) >= goal, "orders")
                before = turned_away()
                site.server.stop()
                try:
                    wait_for(lambda before=before: turned_away() > before + 4, "a 503")
                finally:
                    site.server.start()
        finally:
            over.set()
    for each in running:
        each.result()
    return customers


def slow_submit_holds_the_write_lock(site, size):
    """On SQLite others get a 503 and lose nothing. On a server they don't notice."""
    slow, others = Customer(site, fault="hold after writing").fill(), [Customer(site) for _ in range(3)]
    with ThreadPoolExecutor() as pool:
        running = [pool.submit(slow.confirm)]
        try:
            wait_for(lambda: slow.marked("struck"), "the slow submit")
            running += [pool.submit(lambda other=other: other.fill().confirm()) for other in others]
            wait_for(lambda: all(other.outcomes for other in others), "the others' first replies")
        finally:
            (site.marks / "release").touch()
    assert all(each.result()["executed"] for each in running)
    assert {other.outcomes[0] for other in others} == {503 if site.engine.name == "sqlite" else 200}
    return [slow, *others]


SCENARIOS = [
    simultaneous_confirms,
    submit_manages_its_transaction,
    submit_returns_no_json,
    submit_raises,
    submit_commits_early,
    deliveries_in_the_background,
    submit_outlives_its_lease,
    workers_killed,
    killed_and_the_visitor_gone,
    two_tabs_edit,
    one_tab_edits_as_another_confirms,
    database_restarted,
    slow_submit_holds_the_write_lock,
]


# Each kind of database under threads, and under gevent, with the app loaded before gevent's patch.
SETUPS = [(name, False) for name in DATABASES] + [
    (name, True) for name in ("sqlite-wal", "postgresql", "mariadb")
]


def scenarios_for(database, gevent):
    """SQLite has no server to restart. Its driver waits for a lock without letting another greenlet run."""
    unfit = [database_restarted, *[submit_outlives_its_lease, slow_submit_holds_the_write_lock] * gevent]
    return [each for each in SCENARIOS if not (each in unfit and database.startswith("sqlite"))]
