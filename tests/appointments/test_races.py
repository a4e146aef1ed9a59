"""One time goes to one visitor."""

import datetime as dt
from collections import Counter
from contextlib import closing

import pytest
import sqlalchemy as sa

from benchmarks.faults.trial import at_once
from benchmarks.hosting import Host, Visitor
from flask_intake import Invalid, slots
from tests.appointments import race_app
from tests.web.conftest import LEAD

FIRST, SECOND, THIRD = TIMES = [dt.datetime(2090, 5, 2, hour, tzinfo=dt.UTC) for hour in (9, 10, 11)]


def test_twenty_visitors_on_four_workers_give_one_booking_and_nineteen_offers(database_url):
    engine = sa.create_engine(database_url, poolclass=sa.NullPool)
    race_app.db.metadata.create_all(engine)
    wanted, *others = (each.isoformat() for each in race_app.TIMES)
    host = Host("tests.appointments.race_app", SQLALCHEMY_DATABASE_URI=database_url, INTAKE_RATE_LIMIT=None)

    def step(name, **body):
        with closing(Visitor(host.port, f"{name} has a long token".replace(" ", "-") * 2, name * 4)) as tab:
            for _ in range(20):  # the widget, too, tries again while the database is busy
                response = tab.post("/intakes/visit/step", request_id=str(sorted(body)), **body)
                if response.status != 503:
                    break
        assert response.status == 200, response.json
        return response.json

    with host.serving(workers=4, threads=5):
        names = [f"Visitor{letter}" for letter in "abcdefghijklmnopqrst"]
        cards = {name: step(name, values={"visit": wanted, "name": name}) for name in names}
        assert all(card["ready_to_confirm"] for card in cards.values())
        replies = at_once(lambda name: step(name, confirm=True, revision=cards[name]["revision"]), names)

        assert Counter(reply["status"] for reply in replies) == {"executed": 1, "invalid": 19}
        losers = [(name, reply) for name, reply in zip(names, replies, strict=True) if not reply["executed"]]
        for name, reply in losers:
            assert "that time was just taken" in reply["short_message"]
            assert reply["slots"] == {"name": name}
            assert [option["value"] for option in reply["prompt"]["options"]] == others[:3]
        card = step(losers[0][0], message="the first one")
        assert step(losers[0][0], message="yes", revision=card["revision"])["executed"]

    with engine.connect() as connection:
        assert sorted(connection.scalars(sa.select(race_app.Booked.start))) == [wanted, others[0]]


@pytest.fixture
def site(make_sqlite_site):
    free = list(TIMES)
    site = make_sqlite_site(visit=slots.Appointment(lambda: free))
    site.free = free
    assert site.step(values=LEAD | {"visit": FIRST.isoformat()})["ready_to_confirm"]
    return site


def offered(reply):
    return [dt.datetime.fromisoformat(option["value"]) for option in reply["prompt"]["options"]]


def test_a_constraint_that_stops_a_double_booking_is_a_lost_race_and_no_failure(site):
    def collide(values):
        site.free.remove(FIRST)
        site.db.session.add(site.Lead(name=None))

    site.submit = collide
    reply = site.step(confirm=True)
    assert (reply["status"], reply["slots"], offered(reply)) == ("invalid", LEAD, [SECOND, THIRD])
    assert "failure" not in str(site.rows("intake_threads")[0]["state"])


def test_any_other_broken_constraint_is_still_a_failure(site):
    site.submit = lambda values: site.db.session.add(site.Lead(name=None))
    reply = site.step(confirm=True)
    assert (reply["status"], reply["slots"]["visit"]) == ("error", FIRST.isoformat())


def test_submit_can_refuse_a_time_that_its_openings_still_list(site):
    def refuse(values):
        raise Invalid("The diary says no.", "visit")

    site.submit = refuse
    reply = site.step(confirm=True)
    assert "The diary says no." in reply["short_message"]
    assert offered(reply) == [SECOND, THIRD]


def test_a_reload_repeats_the_offers_that_a_position_refers_to(site):
    site.step(values={"visit": "2090-05-02"})
    site.free.remove(SECOND)
    assert offered(site.step()) == TIMES
    reply = site.step(message="the second one")
    assert "just taken" in reply["short_message"]
    assert reply["slots"]["visit"] == FIRST.isoformat()
