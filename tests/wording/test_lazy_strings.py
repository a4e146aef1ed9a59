"""Flask-Babel's lazy strings can stand wherever an intake takes text."""

import pytest
import wtforms
from babel.messages.catalog import Catalog
from babel.messages.mofile import write_mo
from flask import request
from flask_babel import Babel
from flask_babel import lazy_gettext as _
from wtforms.fields import SelectChoice

from flask_intake import Invalid, Stop, slots
from flask_intake.derive import from_form
from flask_intake.testing import Chat
from tests.core.forms import form
from tests.pages.apps import intake_app

SPANISH = {
    "A table": "Una mesa",
    "Welcome!": "¡Buenas!",
    "Booked for {party}.": "Reservado para {party}.",
    "Seating": "Zona",
    "Where would you sit?": "¿Dónde te sientas?",
    "Indoors": "Dentro",
    "Terrace": "Terraza",
    "Party": "Grupo",
    "To lay the table.": "Para poner la mesa.",
    "Too many.": "Demasiados.",
    "Home": "Casa",
    "Door": "Puerta",
    "Dogs allowed?": "¿Se admiten perros?",
    "Dogs are welcome.": "Los perros son bienvenidos.",
}


def validate_party(self, value, context):
    if value > 8:
        raise Invalid(_("Too many."))


TABLE = form(
    called="Table",
    meta={
        "title": _("A table"),
        "greeting": _("Welcome!"),
        "success_message": _("Booked for {party}."),
        "faq": {_("Dogs allowed?"): _("Dogs are welcome.")},
    },
    seating=slots.Choice(
        [_("Indoors"), ("out", _("Terrace"))], label=_("Seating"), question=_("Where would you sit?")
    ),
    party=slots.Integer(label=_("Party"), description=_("To lay the table."), help=_("To lay the table.")),
    home=slots.Object(door=slots.String(), label=_("Home"), required=False),
    validate_party=validate_party,
)


@pytest.fixture
def client_of(tmp_path):
    catalogue = Catalog("es")
    for text, translation in SPANISH.items():
        catalogue.add(text, translation)
    (tmp_path / "es/LC_MESSAGES").mkdir(parents=True)
    with (tmp_path / "es/LC_MESSAGES/messages.mo").open("wb") as file:
        write_mo(file, catalogue)

    def make(intake):
        app = intake_app(tmp_path, intake, BABEL_TRANSLATION_DIRECTORIES=str(tmp_path))
        Babel(app, locale_selector=lambda: request.headers.get("X-Language"))
        return app.test_client()

    return make


@pytest.mark.parametrize(("body", "headers"), [({"locale": "es"}, {}), ({}, {"X-Language": "es"})])
def test_a_whole_conversation(client_of, body, headers):
    client = client_of(TABLE)

    def step(**given):
        return client.post(
            "/llm/intakes/table/step", json=body | given | {"thread_id": "a"}, headers=headers
        ).json

    first = step()
    assert (first["title"], first["short_message"]) == ("Una mesa", "¡Buenas! ¿Dónde te sientas?")
    assert first["words"]["send"] == "Enviar"
    assert step(message="¿Se admiten perros?")["short_message"].startswith("Los perros son bienvenidos.")
    assert step(message="dentro")["prompt"]["description"] == "Para poner la mesa."
    assert step(message="12")["invalid_slots"] == {"party": ["Demasiados."]}
    assert "- Zona: Dentro\n- Grupo: 4" in step(message="4")["assistant_message"]
    assert step(confirm=True)["assistant_message"] == "Reservado para 4."
    assert TABLE.sent[-1] == {"seating": "Indoors", "party": 4}


@pytest.mark.parametrize("locale", ["en", "de"])
def test_they_follow_the_conversation_and_not_the_apps_own_choice(client_of, locale):
    reply = client_of(TABLE).post(
        "/llm/intakes/table/step", json={"locale": locale}, headers={"X-Language": "es"}
    )
    assert reply.json["short_message"] == "Welcome! Where would you sit?"


def test_a_stop(client_of):
    def validate_party(self, value, context):
        raise Stop(_("Too many."), outcome="full")

    client = client_of(form(TABLE, called="Full", validate_party=validate_party))
    reply = client.post("/llm/intakes/full/step", json={"locale": "es", "values": {"party": 3}}).json
    assert reply["status"] == "ended" and "Demasiados." in reply["short_message"]


def test_a_stop_in_load(client_of):
    def load(self, context):
        raise Stop(_("Too many."), outcome="full")

    full = form(TABLE, called="Full", load=load)
    with client_of(full).application.test_request_context():
        Chat(full, record=7, locale="es").expect("ended", says="Demasiados.")


def test_the_schema_and_the_plain_form(client_of):
    client = client_of(TABLE)
    assert client.get("/llm/intakes/table/schema").json["properties"]["party"]["title"] == "Party"
    assert "Terraza" in client.get("/llm/intakes/table?plain&locale=es").text


def test_a_wtforms_form_keeps_them_lazy(client_of):
    class Seat(wtforms.Form):
        seating = wtforms.SelectField(
            _("Seating"), choices=[SelectChoice("in", _("Indoors")), SelectChoice("out", _("Terrace"))]
        )

    client = client_of(from_form(Seat, ["seating"], id="seat", handler=lambda values, context: None))
    prompt = client.post("/llm/intakes/seat/step", json={"locale": "es"}).json["prompt"]
    assert (prompt["label"], prompt["options"][1]["label"]) == ("Zona", "Terraza")
