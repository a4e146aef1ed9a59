"""What the app's own code leaves in `db.session` during a turn."""

from contextlib import suppress

import pytest
import sqlalchemy as sa

from flask_intake import Invalid
from tests.core.forms import UNREADABLE

from .conftest import LEAD


@pytest.mark.parametrize("flushes", [False, True])
def test_a_validators_writes_stay_only_if_it_accepts(make_site, flushes):
    def validate_email(self, value, context):
        site.add({"name": value})
        if flushes:
            site.db.session.flush()
        if value.startswith("taken"):
            raise Invalid("That is taken.")

    site = make_site(validate_email=validate_email)
    assert site.step(values={"email": "taken@example.com"})["status"] == "invalid"
    site.step(values={"email": "free@example.com"})
    assert [row["name"] for row in site.rows("lead")] == ["free@example.com"]


def adds_a_bad_row(site):
    site.add({"name": None})


def hides_a_failed_flush(site):
    adds_a_bad_row(site)
    with suppress(sa.exc.DBAPIError):
        site.db.session.flush()


def hides_a_failed_statement(site):
    with suppress(sa.exc.DBAPIError):
        site.db.session.execute(sa.text("SELECT * FROM missing"))


@pytest.mark.parametrize("slip", [adds_a_bad_row, hides_a_failed_flush, hides_a_failed_statement])
def test_a_spoilt_session_does_not_cost_the_turn(make_site, slip):
    site = make_site(validate=lambda *_: slip(site))
    assert site.step(values=LEAD)["status"] == "needs_confirmation"
    assert site.step()["slots"] == LEAD
    assert site.step(confirm=True)["executed"] and len(site.rows("lead")) == 1


def test_an_adapters_failed_statement_does_not_cost_the_turn(make_site):
    class Broken:
        def extract(self, **request):
            site.db.session.execute(sa.text("SELECT * FROM missing"))

    site = make_site(adapter=Broken())
    assert site.step(message=UNREADABLE)["status"] == "needs_clarification"
    assert len(site.rows("intake_turns")) == 1
