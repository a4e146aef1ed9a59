"""Addresses, consent, links and units in the plain form, over HTTP, and on the ways out."""

import csv
import io
import json

import pytest

from flask_intake import slots
from tests.pages.apps import intake, intake_app
from tests.pages.test_plain_form import Visitor

LINE = "12 Elm St, Springfield, IL 62704"
ELM = {"street": "12 Elm St", "city": "Springfield", "region": "IL", "postal_code": "62704", "country": "US"}
TERMS = '<a href="/terms" target="_blank" rel="noopener noreferrer">terms</a>'


@pytest.fixture
def form():
    return intake(
        address=slots.Address(country="US"),
        weight=slots.Number(unit="kg", description="See [why](https://example.com/?a=1&b=2)."),
        note=slots.String(required=False),
        terms=slots.Consent("I accept the [terms](/terms).", version="7"),
    )


@pytest.fixture
def app(tmp_path, form):
    return intake_app(tmp_path, form, INTAKE_API_KEYS=["key"])


def test_the_plain_form_can_be_autofilled_and_starts_unticked(app):
    page = Visitor(app, "sample").text
    assert all(
        f'autocomplete="{each}"' in page for each in ("street-address", "address-level2", "postal-code")
    )
    assert "Weight (kg)" in page and f"I accept the {TERMS}." in page and ">why</a>" in page
    assert " checked" not in page


def test_the_plain_form_needs_the_tick_and_keeps_a_visitors_link_as_text(app, form):
    visitor = Visitor(app, "sample")
    given = {"address.street": LINE, "weight": "11 stone 4", "note": "<a href=x>[x](https://evil.example)"}
    visitor.post(given | {"address.country": "United States"})
    assert "I need this one to go on." in visitor.text and 'value="Springfield"' in visitor.text
    given |= {f"address.{part}": text for part, text in ELM.items()} | {"weight": "71.67 kg"}
    visitor.post(given | {"terms": "True"})
    assert TERMS in visitor.response.text and 'href="https://evil' not in visitor.response.text
    assert "<a href=x>" not in visitor.response.text
    visitor.edit()
    visitor.post(given)  # unticked again
    assert "I can't send this without your agreement." in visitor.text
    visitor.post(given | {"terms": "True"})
    visitor.post()
    [values] = form.submitted
    assert (values["address"], values["weight"], values["terms"]["version"]) == (ELM, 71.67, "7")


def test_in_the_plain_form_the_parts_follow_a_new_country(app):
    visitor = Visitor(app, "sample")
    parts = {"street": "10 Downing Street", "city": "London", "postal_code": "sw1a2aa", "country": "UK"}
    visitor.post(
        {f"address.{part}": text for part, text in parts.items()} | {"weight": "70", "terms": "True"}
    )
    assert "SW1A 2AA" in visitor.text and "Shall I send it?" in visitor.text


def test_over_http_and_in_exports(app):
    client, headers = app.test_client(), {"Authorization": "Bearer key"}

    def step(**body):
        return client.post("/llm/intakes/sample/step", json=body | {"thread_id": "t"}, headers=headers).json

    reply = step(prefill={"terms": True}, values={"address": LINE, "weight": "150 lbs"})
    assert reply["missing_slots"] == ["terms"]
    assert {"text": "terms (/terms)", "label": "terms", "url": "/terms"} in reply["links"]
    step(values={"terms": True})
    assert step(confirm=True)["executed"]

    def export(format):
        return app.test_cli_runner().invoke(args=["intake", "export", "--format", format]).stdout

    values = json.loads(export("jsonl"))["values"]
    assert (values["address"], values["weight"]) == (ELM, 68.04)
    assert values["terms"].keys() == {"wording", "version", "time"}
    [row] = csv.DictReader(io.StringIO(export("csv")))
    assert row["address.city"] == "Springfield" and "I accept the" in row["terms"]
