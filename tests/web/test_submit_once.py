import gc
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
import sqlalchemy as sa
from flask_sqlalchemy import SQLAlchemy

from flask_intake import signals
from flask_intake.storage import submitting, transaction
from tests.console.office import Killed

from .conftest import LEAD

NO_LEASE = 1e-6  # seconds, so it has run out by the time that anyone looks


def test_simultaneous_confirms_make_one_row_and_all_get_its_receipt(site):
    site.step(values=LEAD)
    with ThreadPoolExecutor(10) as pool:
        replies = list(pool.map(lambda _: site.step(confirm=True), range(10)))
    assert [reply["execution_result"] for reply in replies] == [{"id": 1}] * 10
    assert (len(site.rows("lead")), len(site.contexts)) == (1, 1)


def commits(site, values):
    lead = site.add(values)
    site.db.session.commit()
    return lead


def commits_then_undoes_more(site, values):
    lead = commits(site, values)
    with suppress(sa.exc.IntegrityError):
        commits(site, {"name": None})
    site.db.session.rollback()
    return lead


def uses_a_block(site, values):
    with site.db.session.begin():
        return site.add(values)


def commits_in_a_context_of_its_own(site, values):
    site.db.session.query(site.Lead).count()
    with site.app.app_context():
        commits(site, values)


def closes_its_session_first(site, values):
    site.add(values)
    site.db.session.flush()
    site.db.session.close()
    return site.add(values)


def rolls_back_first(site, values):
    site.add(values)
    site.db.session.flush()
    site.db.session.rollback()
    return site.add(values)


def replaces_its_session(site, values):
    site.db.session.remove()
    commits(site, values)
    site.db.session.remove()


def returns_a_cycle(site, values):
    cycle = [site.add(values)]
    cycle.append(cycle)
    return cycle[1:]


@pytest.mark.parametrize(
    "submit",
    [
        commits,
        commits_then_undoes_more,
        uses_a_block,
        commits_in_a_context_of_its_own,
        closes_its_session_first,
        rolls_back_first,
        replaces_its_session,
        returns_a_cycle,
    ],
)
def test_whatever_submit_does_it_lands_once(site, submit):
    site.submit = lambda values: submit(site, values)
    site.step(values=LEAD)
    assert [site.step(confirm=True)["status"] for _ in range(2)] == ["executed"] * 2
    assert (len(site.rows("lead")), len(site.contexts)) == (1, 1)
    assert site.rows("intake_threads")[0]["claim"] is None


def fails_after_a_flush(site, values):
    site.add(values)
    site.db.session.flush()
    raise RuntimeError


def fails_after_a_savepoint(site, values):
    with site.db.session.begin_nested():
        site.add(values)
    raise RuntimeError


def fails_in_its_commit(site, values):
    site.add(values)
    commits(site, {"name": None})


def fails_after_an_empty_commit(site, values):
    site.db.session.commit()
    fails_after_a_savepoint(site, values)


def fails_after_its_commit(site, values):
    commits(site, values)
    raise RuntimeError


def fails_after_a_new_sessions_commit(site, values):
    replaces_its_session(site, values)
    raise RuntimeError


def commits_then_adds_a_broken_row(site, values):
    commits(site, values)
    return site.add({"name": None})


def undoes_another_contexts_commit(site, values):
    commits_in_a_context_of_its_own(site, values)
    site.db.session.rollback()


@pytest.mark.parametrize(
    "submit",
    [
        fails_after_a_flush,
        fails_after_a_savepoint,
        fails_in_its_commit,
        fails_after_an_empty_commit,
        fails_after_its_commit,
        fails_after_a_new_sessions_commit,
        commits_then_adds_a_broken_row,
        undoes_another_contexts_commit,
    ],
)
def test_an_attempt_that_fails_leaves_nothing_and_is_retried_with_the_same_key(make_site, submit):
    site = make_site(after_submit=lambda *_: None)
    site.submit = lambda values: submit(site, values)
    site.step(values=LEAD)
    failed = site.step(confirm=True)
    assert (failed["status"], failed["slots"], site.rows("lead")) == ("error", LEAD, [])
    assert "INSERT" not in str(failed)
    assert site.rows("intake_threads")[0]["failure"] and site.rows("intake_deliveries") == []
    site.submit = site.add
    assert site.step(confirm=True)["executed"]
    assert len(site.rows("lead")) == 1
    assert [context.idempotency_key for context in site.contexts] == [failed["idempotency_key"]] * 2


def test_commits_are_held_in_a_process_that_has_made_and_dropped_other_apps():
    for made in range(200):
        transaction.listen_to(db := SQLAlchemy())
        transaction.listen_to(db)
        assert len(db.session.session_factory().dispatch.after_commit) == 1
        if made % 3 == 0:
            gc.collect(made % 2)  # so that later ones reuse the addresses of earlier ones


@pytest.mark.parametrize("swallows", [False, True])
def test_a_submit_that_outlives_its_lease_loses_to_the_one_that_took_over(make_site, swallows):
    site = make_site({"INTAKE_SUBMIT_LEASE": 0.05})
    entered, overtaken = threading.Event(), threading.Event()

    def slow(values):
        site.submit = site.add
        entered.set()
        overtaken.wait(10)
        with suppress(*[Exception] * swallows):
            commits(site, values)

    site.submit = slow
    site.step(values=LEAD)
    with ThreadPoolExecutor(1) as pool:
        first = pool.submit(site.step, confirm=True)
        entered.wait(10)
        second = site.step(confirm=True)
        overtaken.set()
    assert first.result()["execution_result"] == second["execution_result"] == {"id": 1}
    assert len(site.rows("lead")) == 1


def test_a_slow_submit_holds_no_connection_and_stalls_nobody_else(make_site):
    site = make_site({"INTAKE_SUBMIT_WAIT": 0.05})
    entered, release = threading.Event(), threading.Event()
    site.submit = lambda values: (entered.set(), release.wait(10), site.add(values))[-1]
    site.step(values=LEAD)
    with ThreadPoolExecutor(1) as pool:
        slow = pool.submit(site.step, confirm=True, request_id="r")
        entered.wait(10)
        assert site.engine.pool.checkedout() == 0
        assert site.step(thread_id="other", message="Tova")["slots"] == {"name": "Tova"}
        assert site.step(confirm=True, request_id="r")["status"] == "submitting"
        assert site.step(values={"name": "Late"})["slots"] == LEAD
        release.set()
    assert slow.result()["executed"]
    assert site.step(confirm=True, request_id="r") == slow.result()


def die(values):
    raise Killed


def test_a_confirmed_submit_that_was_cut_short_is_finished_with_its_context(make_site):
    site = make_site({"INTAKE_SUBMIT_LEASE": NO_LEASE})

    site.submit = die
    about = {"context": {"tenant_id": 7, "actor_id": "ana"}}
    site.step(values=LEAD, timezone="Asia/Tokyo", **about)
    with pytest.raises(Killed):
        site.step(confirm=True, request_id="r", **about)
    site.submit = site.add
    with site.app.app_context():
        assert [outcome.reply.status for outcome in submitting.finish_cut_short(site.store)] == ["executed"]
    context = site.contexts[-1]
    assert (context.tenant_id, context.actor_id, context.now.tzname()) == (7, "ana", "JST")
    assert site.step(confirm=True, request_id="r", **about)["execution_result"] == {"id": 1}


@pytest.mark.parametrize("transcripts", [True, False])
def test_a_confirmation_that_comes_again_after_a_crash_gets_one_reply(make_sqlite_site, transcripts):
    site = make_sqlite_site({"INTAKE_SUBMIT_LEASE": NO_LEASE, "INTAKE_STORE_TRANSCRIPTS": transcripts})
    site.submit = die
    site.step(values=LEAD)
    with pytest.raises(Killed):
        site.step(confirm=True, request_id="r")
    site.submit = lambda values: 1 / 0
    told = site.step(confirm=True, request_id="r")
    assert told["status"] == "error" and "transcript" not in told
    assert site.step(confirm=True, request_id="r") == told
    assert [line["text"] for line in site.step()["transcript"]][-1:] == [told["short_message"]] * transcripts


def test_a_yes_that_loses_a_race_does_not_land_on_the_newer_summary(make_site):
    def validate(self, values, context):
        if race:
            with ThreadPoolExecutor(1) as pool:
                pool.submit(site.step, values=race.pop()).result()

    site, race = make_site(validate=validate), []
    site.step(values=LEAD)
    race.append({"name": "Tova"})
    reply = site.step(message="yes")
    assert (reply["status"], reply["slots"]["name"], site.rows("lead")) == ("needs_confirmation", "Tova", [])


def test_the_same_request_id_gives_the_same_reply_and_changes_nothing(site):
    first = site.step(thread_id=None, message="Mina", request_id="a")
    site.step(thread_id=first["thread_id"], message="mina@example.com", request_id="b")
    before = site.everything()
    assert site.step(thread_id=None, message="Mina", request_id="a") == first
    assert site.everything() == before


def test_a_handoff_runs_once_and_later_messages_are_kept(make_site):
    handed = []
    site = make_site(handoff=lambda self, values, context: handed.append(values))
    site.step(message="Mina")
    for message in ("get me a person", "get me a person", "my number is in the mail"):
        assert site.step(message=message)["status"] == "handed_off"
    assert handed == [{"name": "Mina"}]
    assert site.step()["transcript"][-2] == {"role": "visitor", "text": "my number is in the mail"}


def test_signals_are_sent_once_each_and_a_broken_receiver_harms_nothing(make_sqlite_site):
    site, heard = make_sqlite_site(handoff=lambda *_: None), []
    names = ("started", "submitted", "failed", "cancelled", "handed_off")
    receivers = {
        name: lambda app, name=name, **details: heard.append((name, details["thread_id"])) or 1 / 0
        for name in names
    }
    for name, receiver in receivers.items():
        getattr(signals, name).connect(receiver, site.app)
    site.submit = lambda values: 1 / 0
    site.step(values=LEAD)
    site.step(confirm=True)
    site.submit = site.add
    assert site.step(confirm=True)["executed"] and site.step(confirm=True)["executed"]
    site.step(thread_id="c", message="cancel")
    site.step(thread_id="h", message="get me a person")
    assert heard == [
        *(("started", "t"), ("failed", "t"), ("submitted", "t")),
        *(("started", "c"), ("cancelled", "c"), ("started", "h"), ("handed_off", "h")),
    ]


def test_a_confirmed_submit_whose_recheck_fails_can_still_be_retried(make_sqlite_site):
    def break_the_validator_and_die(values):
        divisors.append(0)
        raise Killed

    divisors = [1]
    site = make_sqlite_site({"INTAKE_SUBMIT_LEASE": NO_LEASE}, validate=lambda *_: 1 / divisors[-1])
    site.submit = break_the_validator_and_die
    site.step(values=LEAD)
    with pytest.raises(Killed):
        site.step(confirm=True)
    with site.app.app_context():
        assert [outcome.reply.status for outcome in submitting.finish_cut_short(site.store)] == ["error"]
        assert site.rows("intake_threads")[0]["failure"] == "ZeroDivisionError"
        site.submit = site.add
        divisors.pop()
        assert submitting.retry(site.store, site.store.threads.get(1)).reply.executed
