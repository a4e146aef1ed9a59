import datetime as dt

import pytest

from flask_intake import slots
from flask_intake.storage.budget import thread_scope
from flask_intake.storage.inbox import Inbox, Selection
from flask_intake.storage.retention import Removal, erase, purge, remove
from tests.console.office import MINA, on_each_database, on_sqlite


def age_all(office):
    for thread in office.names():
        office.age(thread, days=91)


def crash_while_submitting(office, thread):
    office.fail("submit", thread)
    office.change(thread, status="submitting", failure=None, claim="x", lease_until=0)


@on_each_database
def test_purge_removes_the_old_and_says_what_it_kept(office, monkeypatch):
    monkeypatch.setattr("flask_intake.storage.inbox.BATCH", 3)
    office.one_of_each()
    crash_while_submitting(office, "submitting")
    age_all(office)
    office.submit("recent")
    office.age("recent", days=89)

    before = office.rows()
    assert "Would delete 6 threads." in office.run("purge", "--older-than", "90d", "--dry-run").stdout
    assert office.rows() == before

    result = office.run("purge", "--older-than", "90d")
    assert result.stdout.startswith("Deleted 6 threads.\nKept 1 thread: still being submitted.")
    assert "Kept 1 thread: not yet delivered" in result.stdout and "8 of 8 threads" in result.stderr
    assert office.names() == set(office.listed()) == {"recent", "submitting", "undelivered"}
    assert len(office.exported()) == 3
    tombstones = sorted(row["status"] for row in office.rows() if row["name"] is None)
    assert tombstones == ["cancelled", "executed", "handed_off"]

    assert "Deleted 1 thread." in office.run("purge", "--older-than", "90 Days", "--drop-undelivered").stdout
    assert office.names() == {"recent", "submitting"}


@on_each_database
def test_a_tombstone_holds_nothing_that_the_person_said(office):
    office.submit("mina's booking", "acme", "mina", pin="zebra42")
    [row] = office.rows()
    with office.engine.begin() as connection:
        scope = thread_scope(row["name_key"], row["realm_key"])
        connection.execute(office.store.tables.counters.insert().values(scope=scope, model_calls=1))
    with office.app.app_context():
        assert purge(office.store, dt.timedelta()) == Removal(removed=1)
        assert purge(office.store, dt.timedelta()) == Removal()

    [tombstone] = office.rows()
    assert "mina" not in str(tombstone).lower() and tombstone["about"] == {}
    assert tombstone["state"].keys() == {"format", "key", "ending"}
    assert tombstone["version"] > row["version"] and tombstone["tenant_id"] == "acme"
    assert office.rows("turns") == office.rows("deliveries") == office.rows("counters") == []
    assert office.client.get(f"/llm/console/threads/{row['id']}").status_code == 404


@on_each_database
def test_a_late_retry_submits_nothing_even_with_confirmation_off(make_office):
    office = make_office(confirm=False)

    def everyone_sends():
        visitor = {"X-Intake-Token": "a-long-random-token"}
        first = {"values": MINA, "request_id": "r1"}
        return [
            office.step("a", **first),
            office.client.post("/llm/intakes/lead/step", json=first, headers=visitor).json,
        ]

    keys = [reply["idempotency_key"] for reply in everyone_sends()]
    office.step("b", values={"name": "Mina Park"})
    office.step("b", message="get me a person")
    assert "Deleted 3 threads." in office.run("purge", "--older-than", "0d").stdout

    assert [(r["status"], r["idempotency_key"]) for r in everyone_sends()] == [("executed", k) for k in keys]
    assert office.step("b", message="Still there?")["status"] == "handed_off"
    assert office.calls.count("submit") == 2 and office.rows("turns") == [] and office.names() == set()


@on_each_database
def test_a_thread_that_is_submitted_during_a_purge_survives_it(office):
    for thread in "ab":
        office.step(thread, values=MINA)
    with office.app.app_context():
        inbox = Inbox(office.store, Selection())
        [read_earlier] = inbox.batches()
        with office.app.app_context():
            assert office.step("a", confirm=True)["executed"]
        assert remove(inbox, read_earlier, Removal()) == Removal(removed=1, changed=1)
    assert office.listed(status="submitted") == ["a"] and len(office.rows("turns")) == 2


@on_each_database
def test_a_step_that_loses_to_an_erasure_brings_nothing_back(make_office):
    def validate_email(self, value, context):
        with office.app.app_context():
            erase(office.store, value="Odile Marsh")

    office = make_office(validate_email=validate_email)
    office.step("a", values={"name": "Odile Marsh"})
    assert office.step("a", values={"email": "new@example.com"})["slots"] == {"email": "new@example.com"}
    assert "Odile" not in str([office.rows(), office.rows("turns")])


@on_each_database
def test_erase_by_actor_takes_only_that_persons_threads(office):
    for thread, tenant, actor in (
        ("a", "acme", 7),
        ("b", "globex", 7),
        ("c", "acme", 70),
        ("d", "acme", None),
    ):
        office.submit(thread, tenant, actor)
    assert office.run("erase", "--actor", "7", "--tenant", "acme").exit_code == 0
    assert office.names() == {"b", "c", "d"}
    with office.app.app_context():
        assert erase(office.store, actor_id=7).removed == 1
    assert office.names() == {"c", "d"}


@on_each_database
def test_erase_by_value_takes_whole_answers_wherever_they_are_held(make_office):
    office = make_office(copies=slots.List(slots.Email(), required=False))
    office.submit("plain", email="zoë@example.com")
    office.submit("sensitive", pin="Zoë@Example.com")
    office.submit("in a list", copies=["a@example.com", "zoë@example.com"])
    office.step("corrected", values={"email": "zoë@example.com"})
    office.step("corrected", values={"email": "z@example.com"})
    office.submit("by phone", phone="+442079460958")
    office.submit("longer", email="mazoë@example.com")
    office.submit("no accent", email="zoe@example.com")

    assert office.run("erase", "--value", " <ZOË@Example.COM> ").stdout == "Deleted 4 threads.\n"
    assert office.run("erase", "--value", "+44 20 7946 0958").stdout == "Deleted 1 thread.\n"
    assert office.run("erase", "--value", "email").stdout == "Deleted 0 threads.\n"
    assert office.names() == {"longer", "no accent"}


@on_sqlite
def test_an_erasure_that_is_incomplete_fails(office):
    office.fail("after_submit", "a")
    result = office.run("erase", "--value", MINA["email"])
    assert result.exit_code == 1 and "Kept 1 thread" in result.stdout


@on_sqlite
def test_nothing_is_deleted_on_an_unclear_request(office):
    office.submit("a")
    age_all(office)
    unclear = [
        ["purge"],
        *(["purge", "--older-than", age] for age in ("90", "-1d", "3m", "1.5d", "", "99999y")),
        ["purge", "--older-than", "1d", "--tenant", ""],
        ["erase"],
        ["erase", "--value", " "],
        ["erase", "--actor", "7", "--value", MINA["email"]],
    ]
    for arguments in unclear:
        assert office.run(*arguments).exit_code == 2, arguments
    with office.app.app_context():
        for who in ({}, {"actor_id": None, "tenant_id": "acme"}, {"value": ""}):
            with pytest.raises(ValueError, match="whose threads"):
                erase(office.store, **who)
    for narrowing in ("--tenant", "--intake"):
        assert office.run("purge", "--older-than", "1d", narrowing, "other").stdout == "Deleted 0 threads.\n"
    assert office.names() == {"a"}


@on_each_database
def test_deliver_finishes_what_a_crash_left_and_reports_failures(office):
    crash_while_submitting(office, "a")
    office.store.outbox.hurry = lambda thread: None
    office.broken.add("after_submit")
    result = office.run("deliver")
    assert result.stdout == "Submits: 1 finished, 0 failed.\nDeliveries: 0 delivered, 1 failed.\n"
    assert (result.exit_code, result.stderr) == (1, "after_submit: LookupError\n")

    office.broken.clear()
    with office.engine.begin() as connection:
        connection.execute(office.store.tables.deliveries.update().values(due=0))
    result = office.run("deliver")
    assert result.exit_code == 0 and "1 delivered, 0 failed" in result.stdout
    assert office.calls == ["submit", "after_submit"]
