"""The published document is true: no request gets a 500, and each reply is as it is described."""

import dataclasses
import itertools

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from flask_intake import Intake, StepResult, slots
from flask_intake.web import requests
from tests.production.apps import deploy

CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_headers_conformance,
    checks.response_schema_conformance,
]
STEP, CHAT, SCHEMA = "/intakes/{intake_id}/step", "/step", "/intakes/{intake_id}/schema"
KEY = {"Authorization": "Bearer key"}
ANSWERS = {
    "name": "Mina Park",
    "email": "mina@example.com",
    "phone": "+44 20 7946 0958",
    "site": "https://example.com",
    "day": "2031-06-20",
    "start": "18:00",
    "call": "2031-06-01T09:00",
    "guests": 40,
    "hours": 2.5,
    "budget": 900,
    "outdoors": True,
    "package": "Gold",
    "extras": ["Cake"],
    "songs": ["Waterloo"],
    "venue": {"city": "Oslo"},
    "code": "4821",
    "notes": "No nuts",
}


class Party(Intake):
    """Plan a party."""

    name = slots.Name(description="As on your passport")
    email = slots.Email()
    phone = slots.Phone()
    site = slots.Url()
    day = slots.Date(min="2020-01-01")
    start = slots.Time(max="23:00")
    call = slots.DateTime()
    guests = slots.Integer(min=1)
    hours = slots.Number()
    budget = slots.Money()
    outdoors = slots.Boolean()
    package = slots.Choice(["Gold", "Silver"])
    extras = slots.MultiChoice(["Cake", "Band"])
    songs = slots.List(slots.String())
    venue = slots.Object({"city": slots.String()})
    code = slots.String(sensitive=True)
    notes = slots.Text(required=False, ask=True)

    def submit(self, values, context):
        return values

    def handoff(self, values, context):
        pass


class Refund(Intake):
    """Ask for money back."""

    order = slots.Integer()

    def submit(self, values, context):
        raise RuntimeError("on purpose")


on_sqlite = pytest.mark.parametrize("database_url", ["sqlite-wal"], indirect=True)


@pytest.fixture
def api(database_url):
    app = deploy(database_url, Party, Refund, INTAKE_API_KEYS=["key"], INTAKE_RATE_LIMIT=None)
    return schemathesis.openapi.from_wsgi("/llm/openapi.json", app)


def bounded(examples):
    """The same examples on every run."""
    quiet = {"database": None, "deadline": None, "suppress_health_check": list(HealthCheck)}
    return lambda test: seed(0)(settings(max_examples=examples, phases=[Phase.generate], **quiet)(test))


def step(api, body, path=STEP, intake="party", headers=KEY):
    where = {"intake_id": intake} if path == STEP else {}
    case = api[path]["POST"].Case(path_parameters=where, body=body, headers=dict(headers))
    response = case.call_and_validate(checks=CHECKS)
    return response.json() | {"code": response.status_code}


@on_sqlite
def test_the_document_is_valid_and_lists_every_key(api):
    api.validate()
    schemas = api.raw_schema["components"]["schemas"]
    assert set(schemas["Step"]["properties"]) == set(requests._TYPES)
    assert set(schemas["Reply"]["required"]) == {field.name for field in dataclasses.fields(StepResult)}
    assert set(schemas["Reply"]["properties"]) == step(api, {}).keys() - {"code"}
    assert api.raw_schema["servers"] == [{"url": "/llm"}]


@on_sqlite
def test_whole_conversations_match_it(api):
    def say(thread_id, intake="party", **body):
        return step(api, {"thread_id": thread_id, **body}, intake=intake)["status"]

    assert say("a") == "collecting"
    assert say("a", values={"guests": 0}) == "invalid"
    statuses = [say("a", values={name: value}) for name, value in ANSWERS.items()]  # each kind of prompt
    assert statuses[-2:] == ["needs_clarification", "needs_confirmation"]
    assert [say("a", confirm=True), say("a")] == ["executed", "executed"]
    assert say("b", message="cancel") == "cancelled"
    assert say("c", message="talk to a human") == "handed_off"
    assert step(api, {"thread_id": "c", "after": 0}, "/messages")["handoff"]["staff"] is None
    assert [say("d", "refund", values={"order": 1}), say("d", "refund", confirm=True)][-1] == "error"

    chat = [{}, {"message": "Hm"}, {"message": "Party", "prefill": ANSWERS}, {"confirm": True}]
    kinds = [step(api, {"thread_id": "e", **body}, CHAT)["type"] for body in chat]
    assert kinds == ["assistant", "assistant", "assistant", "tool_ran"]


@on_sqlite
def test_refusals_match_it(api):
    step(api, {"thread_id": "taken", "values": {"guests": 3}})
    refusals = [
        step(api, {"confirm": "no"}),
        step(api, {}, headers={"Authorization": "Bearer wrong"}),
        step(api, {"thread_id": "taken"}, headers={}),
        step(api, {}, intake="unknown"),
        step(api, {"thread_id": "taken"}, intake="refund"),
        step(api, {"message": "a" * 10_001}),
    ]
    assert [refusal["code"] for refusal in refusals] == [400, 401, 403, 404, 409, 413]


@on_sqlite
@pytest.mark.parametrize(
    ("path", "mode"), [(SCHEMA, "positive"), *itertools.product([STEP, CHAT], ["positive", "negative"])]
)
def test_generated_requests(api, path, mode):
    operation, codes = api[path]["GET" if path == SCHEMA else "POST"], set()
    cases = operation.as_strategy(schemathesis.GenerationMode(mode))

    @bounded(40)
    @given(cases, st.sampled_from([KEY, {}, None]), st.booleans())
    def check(case, headers, as_generated):
        if not as_generated and path != CHAT:
            case.path_parameters = {"intake_id": "party"}
        if headers is not None:
            case.headers = dict(headers)
        codes.add(case.call_and_validate(checks=CHECKS).status_code)

    check()
    assert (200 if mode == "positive" else 400) in codes


@pytest.mark.parametrize("database_url", ["sqlite-wal", "postgresql", "mariadb"], indirect=True)
def test_any_input_can_be_stored(api):
    """Generated requests seldom name a real slot or zone. These do, so that they reach the database."""
    text = st.text(st.characters(exclude_categories=()), max_size=30)
    scalars = (
        st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | text
    )
    anything = st.recursive(
        scalars, lambda inner: st.lists(inner) | st.dictionaries(text, inner), max_leaves=5
    )
    values = st.dictionaries(st.sampled_from([*ANSWERS, "venue.city"]), anything, max_size=6)
    context = st.fixed_dictionaries({"tenant_id": text | st.integers(), "other": anything})
    optional = {"message": text, "request_id": text, "locale": text, "context": context, "prefill": values}
    optional |= {"confirm": st.booleans(), "revision": st.integers()}

    @bounded(100)
    @given(st.fixed_dictionaries({"thread_id": st.just("same") | text, "values": values}, optional=optional))
    def check(body):
        reply = step(api, body)
        assert reply["code"] == 200, reply
        assert reply["status"] != "error", reply

    check()
