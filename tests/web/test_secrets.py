"""A secret is stored as its own answer, and only for as long as something needs it."""

import pytest

from flask_intake import slots

from .conftest import LEAD

PIN = "zebra42"


@pytest.fixture
def site(make_site):
    def after_submit(self, values, context):
        site.followed_up.append(values["pin"])
        if len(site.followed_up) == 1:
            raise ConnectionError

    site = make_site(pin=slots.String(sensitive=True), after_submit=after_submit, handoff=lambda *_: None)
    site.submit, site.followed_up = lambda values: site.add(LEAD), []
    return site


def tables_with_it(site):
    return {table for table in site.db.metadata.tables if PIN in str(site.rows(table))}


def test_it_moves_to_the_delivery_that_needs_it_and_goes_with_that(site):
    site.step(values=LEAD | {"pin": PIN}, request_id="a")
    assert tables_with_it(site) == {"intake_threads"}
    receipt = site.step(confirm=True, request_id="b")
    site.store.outbox.close()
    assert tables_with_it(site) == {"intake_deliveries"}
    with site.app.app_context():
        list(site.store.outbox.deliver(site.store.outbox.owed()))
    assert (tables_with_it(site), site.followed_up) == (set(), [PIN, PIN])
    assert site.step()["summary"] == receipt["summary"]


def test_a_failed_submit_keeps_it_for_the_retry(site):
    site.submit = lambda values: 1 / 0
    site.step(values=LEAD | {"pin": PIN})
    site.step(confirm=True)
    assert tables_with_it(site) == {"intake_threads"}


@pytest.mark.parametrize("ending", [["cancel", "yes"], ["get me a person"]])
def test_any_other_ending_drops_it(site, ending):
    site.step(values={"name": "Mina", "pin": PIN})
    for message in ending:
        site.step(message=message)
    assert tables_with_it(site) == set()


def test_cancelling_leaves_no_answer_and_no_word_of_the_visitors(site):
    site.step(message="I'm Mina Park", request_id="a")
    site.step(message="cancel", request_id="b")
    receipt = site.step(message="yes", request_id="c")
    assert "mina" not in str(site.everything()).lower()
    assert site.step(message="yes", request_id="c") == receipt
    assert site.step(message="I'm Mina Park", request_id="a")["status"] == "cancelled"


def test_what_was_said_before_it_became_the_secret_is_masked(site):
    site.step(values=LEAD, request_id="a")
    site.step(values={"name": f"Mina {PIN}"}, request_id="b")
    site.step(values={"name": "Mina Park", "pin": PIN}, request_id="c")
    assert "intake_turns" not in tables_with_it(site)
    assert site.step(values=LEAD, request_id="b")["slots"]["name"] == "Mina ••••"
    assert site.step(values=LEAD, request_id="c")["slots"] == LEAD | {"pin": "••••"}


def test_turns_from_before_a_slot_was_made_sensitive_are_masked_at_the_end(make_site):
    make_site(pin=slots.String()).step(values=LEAD | {"pin": PIN}, request_id="a")
    site = make_site(pin=slots.String(sensitive=True))
    site.submit = lambda values: site.add(LEAD)
    assert "intake_turns" in tables_with_it(site)
    assert site.step(confirm=True)["executed"] and tables_with_it(site) == set()
