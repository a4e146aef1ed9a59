import datetime as dt

import pytest

from flask_intake import slots
from flask_intake.storage.mentions import mentions
from flask_intake.storage.retention import Removal, erase, purge, remove
from flask_intake.storage.staff.inbox import Inbox, Selection
from flask_intake.storage.threads import Thread
from tests.console.office import MINA


def age_all(office):
    for thread in office.names():
        office.age(thread, days=91)


def test_purge_removes_the_old_and_says_what_it_kept(office, monkeypatch):
    monkeypatch.setattr("flask_intake.storage.staff.inbox.BATCH", 3)
    office.one_of_each()
    office.crash_while_submitting("submitting")
    age_all(office)
    office.submit("recent")
    office.age("recent", days=89)

    before = office.rows()
    assert "Would delete 5 threads." in office.run("purge", "--older-than", "90d", "--dry-run").stdout
    assert office.rows() == before

    result = office.run("purge", "--older-than", "90d")
    assert result.stdout.startswith("Deleted 5 threads.\nKept 1 thread: still being submitted.")
    assert "Kept 1 thread: not yet delivered" in result.stdout and "8 of 8 threads" in result.stderr
    assert office.names() == set(office.listed()) == {"recent", "submitting", "undelivered", "failed"}
    assert len(office.exported()) == 4
    tombstones = sorted(row["status"] for row in office.rows() if row["name"] is None)
    assert tombstones == ["cancelled", "executed", "handed_off"]

    assert "Deleted 1 thread." in office.run("purge", "--older-than", "90 Days", "--drop-undelivered").stdout
    assert office.names() == {"recent", "submitting", "failed"}


def test_a_tombstone_holds_nothing_that_the_person_said(office):
    office.submit("mina's booking", "acme", "mina", pin="zebra42")
    [row] = office.rows()
    with office.engine.begin() as connection:
        scope = Thread.read(row).counter
        connection.execute(office.store.tables.counters.insert().values(scope=scope, used=1))
    with office.app.app_context():
        assert purge(office.store, dt.timedelta()) == Removal(removed=1)
        assert purge(office.store, dt.timedelta()) == Removal()

    [tombstone] = office.rows()
    assert "mina" not in str(tombstone).lower() and tombstone["about"] == {}
    assert "values" not in tombstone["state"] and "result" not in tombstone["state"]
    assert tombstone["version"] > row["version"] and tombstone["tenant_id"] == "acme"
    assert office.rows("turns") == office.rows("deliveries") == office.rows("counters") == []
    assert office.client.get(f"/llm/console/threads/{row['id']}").status_code == 404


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
    late = office.step("b", message="Still there?")
    assert late["status"] == "handed_off" and "kept" not in late["short_message"]
    assert "start a new one" in late["short_message"]
    assert office.calls.count("submit") == 2 and office.rows("turns") == [] and office.names() == set()


def test_a_thread_that_is_submitted_during_a_purge_survives_it(office):
    for thread in "ab":
        office.step(thread, values=MINA)
    with office.app.app_context():
        inbox = Inbox(office.store, Selection())
        [read_earlier] = inbox.batches()
        with office.app.app_context():
            assert office.step("a", confirm=True)["executed"]
        assert remove(office.store, read_earlier, Removal()) == Removal(removed=1, changed=1)
    assert office.listed(status="submitted") == ["a"] and len(office.rows("turns")) == 3


def test_a_step_that_loses_to_an_erasure_brings_nothing_back(make_office):
    def validate_email(self, value, context):
        with office.app.app_context():
            erase(office.store, value="Odile Marsh")

    office = make_office(validate_email=validate_email)
    office.step("a", values={"name": "Odile Marsh"})
    assert office.step("a", values={"email": "new@example.com"})["slots"] == {"email": "new@example.com"}
    assert "Odile" not in str([office.rows(), office.rows("turns")])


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


def test_erase_finds_a_person_wherever_they_gave_their_details(make_office):
    office = make_office(phone=slots.Phone(required=False, region="US"))
    office.submit("answer", phone="(415) 555-0132")
    office.submit("in long text", notes="Ring 415.555.0132 after 6, or write to Zoe@example.com.")
    office.step("corrected", values=MINA | {"email": "zoe@example.com"})
    office.submit("corrected")
    office.step("prefilled", prefill={"email": "zoe@example.com"}, values={"name": "Z"}, request_id="a")
    office.submit("prefilled")
    for message in ("get me a person", "I'm on +1 415 555 0132"):
        office.step("after a handoff", message=message)
    office.client.post(
        "/llm/step", json={"thread_id": "before routing", "message": "hi, zoe@example.com here"}
    )
    office.submit("someone else", phone="+1 212 555 0132", notes="not.zoe@example.com")

    with office.app.app_context():
        assert office.intakes.erase(value="415-555-0132", dry_run=True).removed == 3
        assert office.intakes.erase(value="ZOE@example.com").removed == 4
        assert office.intakes.erase(value="+14155550132").removed == 2
    assert office.names() == {"someone else"}


@pytest.mark.parametrize("spelling", ["+44 (0)20 7946 0958", "020 7946 0958", "0044 20 7946 0958"])
def test_erase_finds_a_sensitive_number_that_has_been_dropped(make_office, spelling):
    office = make_office(phone=slots.Phone(sensitive=True))
    office.submit("hers", phone="+442079460958")
    office.submit("another", phone="+442079460959")
    assert "7946" not in str([row["state"]["values"] for row in office.rows()])
    assert office.run("erase", "--value", spelling).stdout == "Deleted 1 thread.\n"
    assert office.names() == {"another"}


UK = ["+44 20 7946 0958", "020 7946 0958", "+44 (0)20 7946-0958", "0044 2079460958", "442079460958"]
US = [
    "+14155550132",
    "(415) 555-0132",
    "1-415-555-0132",
    "415.555.0132",
    "４１５ ５５５ ０１３２",
    "415–555–0132",
]


@pytest.mark.parametrize("spellings", [UK, US, ["+49 30 901820", "030/901820"]])
def test_any_spelling_of_a_number_finds_any_other(spellings):
    missed = [(a, b) for a in spellings for b in spellings if not mentions(a)(f"On 3 May, call {b} 9 am.")]
    assert missed == []


@pytest.mark.parametrize(
    ("value", "text", "found"),
    [
        ("+14155550132", "+44 415 555 0132", False),
        ("+14155550132", "212 555 0132", False),
        ("+14155550132", "415 555 01329", False),
        ("4155550132", "order 94155550132", False),
        ("2079460958", "0161 7946 0958", False),
        ("00000000", "00000000", True),
        ("4155550132", "flat 12 415 555 0132", True),
        ("mina@example.com", "it's mina at example dot com", True),
        ("Mina <mina@example.com>", "('Mina@Example.com')", True),
        ("mina@bücher.example", "mina@xn--bcher-kva.example", True),
        ("mina@example.com", "mina@example.com.au", False),
        ("mina@example.com", "j.mina@example.com", False),
        ("Mina", "Mina Park", False),
    ],
)
def test_only_that_person_is_found(value, text, found):
    assert mentions(value)(text) == found


def test_an_erasure_that_is_incomplete_fails(office):
    office.fail("after_submit", "a")
    result = office.run("erase", "--value", MINA["email"])
    assert result.exit_code == 1 and "Kept 1 thread" in result.stdout


def test_nothing_is_deleted_on_an_unclear_request(office):
    office.submit("a")
    age_all(office)
    unclear = [
        ["purge"],
        *(["purge", "--older-than", age] for age in ("90", "-1d", "3m", "1.5d", "", "99999y")),
        ["purge", "--older-than", "1d", "--tenant", ""],
        ["purge", "--older-than", "1d", "--intake", "laed"],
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
        with pytest.raises(ValueError, match="no intake 'laed'"):
            office.intakes.purge(dt.timedelta(), intake="laed")
    assert office.run("purge", "--older-than", "1d", "--tenant", "other").stdout == "Deleted 0 threads.\n"
    assert office.names() == {"a"}


def test_deliver_finishes_what_a_crash_left_and_reports_failures(office):
    office.crash_while_submitting("a")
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


def test_a_dropped_number_is_found_only_with_the_apps_secret(make_office):
    office = make_office({"SECRET_KEY": "first"}, phone=slots.Phone(sensitive=True))
    office.submit("hers", phone="+442079460958")
    office.submit("another", phone="+442079460959")
    for key in (None, "second"):
        office.app.config["SECRET_KEY"] = key
        run = office.run("erase", "--value", "020 7946 0958")
        assert run.exit_code == 1 and "Kept 2 threads: not checked" in run.stdout
    assert office.run("erase", "--value", "Jo Lee").exit_code == 0
    office.app.config["SECRET_KEY_FALLBACKS"] = ["first"]
    assert office.run("erase", "--value", "020 7946 0958").stdout == "Deleted 1 thread.\n"
    assert office.names() == {"another"}
