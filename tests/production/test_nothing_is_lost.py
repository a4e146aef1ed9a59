"""Whatever people, the app and the machine do, a confirmed thread is submitted once or Failed."""

import itertools
import json
import logging
from collections import defaultdict
from contextlib import suppress

import pytest
import sqlalchemy as sa
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from flask_intake import Invalid
from tests.console.office import MINA, Killed, Office

THREADS = st.sampled_from("ab")
NAMES = st.sampled_from(["Mina Park", "Odile Marsh", "Tova Berg"])
MESSAGES = st.sampled_from(["thanks, bye", "yes", "no", "undo", "cancel", "start over", "get me a person"])
SUBMITS = st.sampled_from(
    ["works", "commits", "raises", "commits, raises", "dies", "commits, dies", "refuses"]
)
# The process dies, or the database goes away, at that statement of the next action.
MISHAPS = st.none() | st.tuples(st.integers(1, 9), st.sampled_from([Killed, sa.exc.TimeoutError]))


class Shop(Office):
    """An app whose `submit` writes a row, and then behaves as `style` says."""

    def __init__(self, url):
        self.style, self.blocked, self.mishap = "works", None, None
        self.attempts, self.followed_up = defaultdict(list), set()

        def submit(_, values, context):
            if self.style == "refuses":
                raise Invalid("Not today.")
            self.attempts[context.thread_id].append(values["name"])
            self.db.session.execute(sales.insert().values(thread=context.thread_id, name=values["name"]))
            if "commits" in self.style:
                self.db.session.commit()
            if self.style.endswith(("raises", "dies")):
                raise Killed if "dies" in self.style else LookupError

        def validate_name(_, value, context):
            if value == self.blocked:
                raise Invalid("That name is blocked.")

        def after_submit(_, values, context):
            self.followed_up.add(context.thread_id)

        super().__init__(url, submit=submit, validate_name=validate_name, after_submit=after_submit)
        columns = (sa.Column(name, sa.String(40)) for name in ("thread", "name"))
        self.sales = sales = sa.Table("sales", sa.MetaData(), *columns)
        sales.create(self.engine)

        @sa.event.listens_for(self.engine, "before_execute")
        def strike(*details):
            if self.mishap:
                statements, fault = self.mishap
                self.mishap = (statements - 1, fault) if statements > 1 else None
                if not self.mishap:
                    raise fault


class Day(RuleBasedStateMachine):
    tenants = map(str, itertools.count())

    def __init__(self, shop):
        super().__init__()
        self.shop, self.tenant = shop, next(self.tenants)
        shop.staff, shop.blocked = {"tenant_id": self.tenant}, None
        self.owed = {}  # thread -> the names that may be submitted for it, once it has been confirmed
        self.closed, self.replies, self.turns = set(), [], []

    def act(self, action, mishap=None):
        """None if it was cut off. Afterwards, any lease has run out."""
        shop, result = self.shop, None
        shop.mishap = mishap
        with suppress(Killed):
            result = action()
        shop.mishap, threads = None, shop.store.tables.threads
        with shop.engine.begin() as connection:
            connection.execute(threads.update().where(threads.c.claim.is_not(None)).values(lease_until=0))
        return result

    def row(self, thread):
        return next(row for row in self.shop.rows() if row["name"] == thread + self.tenant)

    def post(self, thread, mishap=None, **body):
        body |= {"thread_id": thread + self.tenant, "context": {"tenant_id": self.tenant}}
        path, key = "/llm/intakes/lead/step", {"Authorization": "Bearer key"}
        response = self.act(lambda: self.shop.app.test_client().post(path, json=body, headers=key), mishap)
        assert response is None or response.status_code in (200, 503), response.json
        return response.json if response and response.status_code == 200 else None

    def step(self, thread, style="works", mishap=None, **body):
        shop, before = self.shop, self.row(thread)
        shop.style, attempts = style, len(shop.attempts[thread + self.tenant])
        body["request_id"] = f"{len(self.replies)}-{before['version']}"
        reply, after = self.post(thread, mishap, **body), self.row(thread)
        if reply and after["turns"] > before["turns"]:
            self.replies.append((thread, body, reply))
        if reply and reply["executed"]:
            assert self.sold(thread), "a receipt with no row"
        tried = len(shop.attempts[thread + self.tenant]) > attempts
        if after["turns"] > before["turns"] and (tried or after["state"]["phase"] == "submitting"):
            self.owed[thread] = {before["state"]["values"]["name"]}

    def sold(self, thread):
        with self.shop.engine.connect() as connection:
            sales = self.shop.sales.c
            return connection.scalars(sa.select(sales.name).where(sales.thread == thread + self.tenant)).all()

    @initialize()
    def fill_in(self):
        for thread in "ab":
            self.post(thread, values=MINA)

    @rule(thread=THREADS, style=SUBMITS, mishap=MISHAPS)
    def confirm(self, thread, style, mishap):
        self.step(thread, style, mishap, confirm=True)

    @rule(thread=THREADS, name=NAMES, style=SUBMITS)
    def edit(self, thread, name, style):
        self.step(thread, style, values=MINA | {"name": name})

    @rule(thread=THREADS, message=MESSAGES, style=SUBMITS, mishap=MISHAPS)
    def say(self, thread, message, style, mishap):
        self.step(thread, style, mishap, message=message)

    @rule(choose=st.randoms())
    def send_again(self, choose):
        if self.replies:
            thread, body, reply = choose.choice(self.replies)
            self.shop.style = "works"  # it first finishes a submit that was cut short
            assert self.post(thread, **body) == reply

    @rule(name=st.none() | NAMES)
    def block(self, name):
        self.shop.blocked = name

    @rule(thread=THREADS, name=st.none() | NAMES, style=SUBMITS, mishap=MISHAPS)
    def staff_retry(self, thread, name, style, mishap):
        self.shop.style, address = style, f"{self.shop.url(thread + self.tenant)}/retry"
        if name and thread in self.owed:
            self.owed[thread].add(name)
        self.act(lambda: self.shop.client.post(address, data={"slot.name": name or ""}), mishap)

    @rule(thread=THREADS)
    def staff_close(self, thread):
        if "has been closed" in self.shop.press(thread + self.tenant, "close"):
            self.closed.add(thread)

    @rule(style=SUBMITS)
    def cron(self, style):
        self.shop.style = style
        self.act(lambda: self.shop.run("deliver"))

    @invariant()
    def each_confirmed_thread_is_submitted_once_or_failed_and_whole(self):
        entries = map(json.loads, self.shop.get("export.jsonl", status="failed").splitlines())
        failed = {entry["thread_id"][0]: entry["values"] for entry in entries}
        for thread in "ab":
            sold, names = self.sold(thread), self.owed.get(thread, set())
            assert len(sold) <= 1 and names >= set(sold)
            assert sold or thread + self.tenant not in self.shop.followed_up
            if names and not sold and thread not in self.closed:
                assert failed.get(thread) in [MINA | {"name": name} for name in names]

    @invariant()
    def messages_are_only_appended(self):
        earlier, self.turns = self.turns, self.shop.rows("turns")
        assert all(turn in self.turns for turn in earlier)

    def teardown(self):
        shop = self.shop
        with shop.app.app_context():
            list(shop.store.outbox.deliver(shop.store.outbox.owed()))
        assert all(thread + self.tenant in shop.followed_up for thread in "ab" if self.sold(thread))
        with shop.engine.begin() as connection:
            for table in reversed(shop.db.metadata.sorted_tables):
                connection.execute(table.delete())


@pytest.mark.parametrize("database_url", ["sqlite-wal", "postgresql", "mariadb"], indirect=True)
def test_a_confirmed_thread_is_submitted_once_or_listed_as_failed(database_url, caplog):
    caplog.set_level(logging.CRITICAL, "flask_intake")
    shop = Shop(database_url)
    seeded = settings(
        max_examples=25,
        stateful_step_count=20,
        derandomize=True,
        database=None,
        phases=[Phase.generate],  # shrinking a failure takes minutes
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(lambda: Day(shop), settings=seeded)
