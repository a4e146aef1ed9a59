"""An intake changes while its threads are open: they go on, and nothing is submitted unseen or invalid."""

from typing import NamedTuple

import pytest

from flask_intake import Intake, Invalid, slots
from tests.console.office import Killed
from tests.production.apps import deploy

pytestmark = pytest.mark.parametrize("database_url", ["sqlite-wal"], indirect=True)

GIVEN = {"name": "Mina Park", "guests": "40", "venue": "The boathouse", "package": "Gold"}

NO_LEASE = 1e-6  # seconds, so it has run out by the time that anyone looks


class Before(Intake):
    name = slots.Name()
    guests = slots.String()
    venue = slots.String()
    package = slots.Choice(["Gold", "Silver"])


def refuse_boathouses(self, value, context):
    if "boathouse" in value:
        raise Invalid("That venue has closed.")


class Change(NamedTuple):
    declared: dict
    answers: dict  # what the person now has to be asked for
    submitted: dict  # how the submission differs from GIVEN; None is left out


CHANGES = {
    "add a slot": Change({"deposit": slots.Integer()}, {"deposit": 50}, {"deposit": 50}),
    "add a slot with a default": Change({"deposit": slots.Integer(default=75)}, {}, {"deposit": 75}),
    "remove a slot": Change({"venue": None}, {}, {"venue": None}),
    "rename a slot": Change(
        {"venue": None, "place": slots.String()}, {"place": "Pier 4"}, {"venue": None, "place": "Pier 4"}
    ),
    "retype a slot whose answer fits": Change({"guests": slots.Integer()}, {}, {"guests": 40}),
    "retype a slot whose answer does not": Change({"venue": slots.Integer()}, {"venue": 4}, {"venue": 4}),
    "retype a slot as an object": Change(
        {"venue": slots.Object({"city": slots.String()})},
        {"venue.city": "Oslo"},
        {"venue": {"city": "Oslo"}},
    ),
    "tighten a limit": Change({"guests": slots.Integer(max=30)}, {"guests": 25}, {"guests": 25}),
    "rename a choice": Change(
        {"package": slots.Choice(["Premium", "Silver"])}, {"package": "Premium"}, {"package": "Premium"}
    ),
    "add a validator": Change({"validate_venue": refuse_boathouses}, {"venue": "Hall"}, {"venue": "Hall"}),
}


class Release:
    """One version of the app, and a visitor who comes back to the same thread."""

    def __init__(self, url, declared=None, crashes=False):
        self.submitted = []

        def submit(intake, values, context):
            if crashes:
                raise Killed
            self.submitted.append(dict(values))

        intake = type("Booking", (Before,), {"submit": submit, **(declared or {})})
        self.client = deploy(url, intake, INTAKE_API_KEYS=["key"], INTAKE_SUBMIT_LEASE=NO_LEASE).test_client()

    def step(self, **body):
        headers = {"Authorization": "Bearer key"}
        response = self.client.post(
            "/llm/intakes/booking/step", json={"thread_id": "t", **body}, headers=headers
        )
        assert response.status_code == 200, response.json
        return response.json

    def finish(self, reply, change):
        """Answer what is asked, and confirm. What is submitted must be the summary that was shown."""
        for name, value in change.answers.items():
            assert reply["prompt"]["slot"] == name, reply["assistant_message"]
            reply = self.step(values={name: value})
        assert reply["ready_to_confirm"], reply["assistant_message"]
        assert self.submitted == []
        assert self.step(confirm=True, revision=reply["revision"])["executed"]
        expected = {name: value for name, value in (GIVEN | change.submitted).items() if value is not None}
        assert self.submitted == [reply["slots"]] == [expected]


@pytest.fixture(params=CHANGES)
def change(request):
    return CHANGES[request.param]


def test_a_half_filled_form_goes_on(database_url, change):
    assert Release(database_url).step(values=GIVEN | {"name": None})["prompt"]["slot"] == "name"
    new = Release(database_url, change.declared)
    reply = new.step(message="Mina Park")
    if "validate_venue" in change.declared:  # stored answers meet the app's validators again at submit
        reply = new.step(confirm=True, revision=reply["revision"])
    new.finish(reply, change)


@pytest.mark.parametrize("by", ["button", "word"])
def test_a_summary_from_before_is_not_submitted(database_url, change, by):
    card = Release(database_url).step(values=GIVEN)
    new = Release(database_url, change.declared)
    yes = {"confirm": True, "revision": card["revision"]} if by == "button" else {"message": "yes"}
    new.finish(new.step(**yes), change)


def test_a_submit_that_the_deploy_cut_short_is_checked_again(database_url, change):
    old = Release(database_url, crashes=True)
    card = old.step(values=GIVEN)
    with pytest.raises(Killed):
        old.step(confirm=True, revision=card["revision"])
    new = Release(database_url, change.declared)
    new.finish(new.step(confirm=True, revision=card["revision"]), change)


def test_a_page_reloaded_after_the_deploy_can_be_confirmed(database_url):
    change = CHANGES["add a slot with a default"]
    Release(database_url).step(values=GIVEN)
    new = Release(database_url, change.declared)
    card = new.step()
    assert card["slots"]["deposit"] == 75
    reply = new.step(confirm=True, revision=card["revision"])
    new.finish(reply, change)  # looking stores nothing, so the summary is put once more
    assert new.submitted == [card["slots"]]


def test_old_and_new_workers_side_by_side_never_submit_each_others_summary(database_url):
    old, new = Release(database_url), Release(database_url, CHANGES["add a slot with a default"].declared)
    card = old.step(values=GIVEN)
    for release in (new, old, new):
        card = release.step(confirm=True, revision=card["revision"])
        assert card["status"] == "needs_confirmation"
    assert new.step(confirm=True, revision=card["revision"])["executed"]
    assert (old.submitted, new.submitted) == ([], [card["slots"]])


def test_an_object_retyped_as_a_plain_slot_is_asked_for_again(database_url):
    change = Change({}, {"venue": "Pier 4"}, {"venue": "Pier 4"})
    old = Release(database_url, {"venue": slots.Object({"city": slots.String()})})
    assert old.step(values=GIVEN | {"venue": {"city": "Oslo"}})["ready_to_confirm"]
    new = Release(database_url)
    new.finish(new.step(confirm=True), change)


def test_a_change_of_wording_alone_does_not_ask_again(database_url):
    card = Release(database_url).step(values=GIVEN)
    new = Release(
        database_url, {"venue": slots.String(question="Where?"), "notes": slots.Text(required=False)}
    )
    assert new.step(confirm=True, revision=card["revision"])["executed"]
    assert new.submitted == [GIVEN]


def test_a_choice_that_is_only_relabelled_keeps_its_answer(database_url):
    Release(database_url).step(values=GIVEN | {"name": None})
    new = Release(database_url, {"package": slots.Choice({"Gold": "Premium", "Silver": "Basic"})})
    card = new.step(message="Mina Park")
    assert "Premium" in card["assistant_message"]
    new.finish(card, Change({}, {}, {}))


def test_a_receipt_outlives_any_change(database_url, change):
    old = Release(database_url)
    old.step(values=GIVEN)
    old.step(confirm=True)
    new = Release(database_url, change.declared)
    receipt = new.step(message="yes")
    shown = {row["slot"]: row["text"] for row in receipt["summary"]}
    assert (receipt["executed"], shown, new.submitted) == (True, GIVEN, [])
