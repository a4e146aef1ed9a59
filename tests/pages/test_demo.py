import flask_migrate.cli
import pytest

from demo_app import create_app
from demo_app.intakes.booking_lead import BookingLeadIntake
from demo_app.models import db
from demo_app.showcase import EXAMPLES
from flask_intake.testing import Chat
from tests.pages.test_plain_form import Visitor

MINA = {
    "name": "Mina",
    "phone": "202 555 0143",
    "email": "mina@example.com",
    "address": "12 Elm St, Springfield, IL 62704",
}
ANSWERS = {
    "clinic_booking": {"visit": "the earliest", "name": "Mina Park", "email": "mina@example.com"},
    "car_claim": MINA
    | {
        "story": "It was gone in the morning.",
        "cause": "Theft",
        "date": "yesterday",
        "time": "23:00",
        "location": "Oak Road",
        "injuries": False,
        "police": False,
        "witnesses": [],
        "car": "Honda Civic",
        "year": 2019,
        "plate": "AB 1234",
        "mileage": "50,000 km",
        "photos": None,
        "policyholder": True,
        "policy_number": "AC-123456",
        "declaration": True,
    },
    "dental_patient": MINA
    | {
        "story": "A checkup.",
        "pain": False,
        "born": "1990-04-23",
        "weight": "150 lbs",
        "conditions": [],
        "medications": [],
        "allergies": [],
        "insured": False,
        "privacy": True,
        "reminders": False,
    },
    "booking_lead": {
        "name": "<b>Mina</b>",
        "email": "mina@example.com",
        "event_date": "2040-06-20",
        "start_time": "18:00",
        "end_time": "22:00",
        "location": "Oslo",
    },
    "quote_request": {
        "services": ["Branding"],
        "budget": 900,
        "deadline": None,
        "name": "Mina",
        "email": "mina@example.com",
    },
    "support_ticket": {
        "topic": "Delivery",
        "order_number": "A-1042",
        "description": "It never came.",
        "email": "mina@example.com",
        "call_back": True,
        "phone": "+1 202 555 0143",
        "call_at": "2040-06-20T10:00",
    },
    "onboarding": {
        "name": "Mina",
        "start_date": "2040-06-20",
        "remote": True,
        "address": {"street": "1 High St", "city": "Oslo"},
        "languages": ["Korean"],
        "pin": "4821",
    },
    "create_toy": {"name": "Supra", "category": "car", "price_cents": 1200, "color": "red"},
}


@pytest.fixture
def app(tmp_path):
    app = create_app({"SQLALCHEMY_DATABASE_URI": f"sqlite:///{tmp_path}/demo.db"})
    with app.app_context():
        flask_migrate.upgrade()
    yield app
    with app.app_context():
        db.engine.dispose()


def test_the_migration_matches_the_models(app):
    result = app.test_cli_runner().invoke(flask_migrate.cli.db, ["check"])
    assert result.exit_code == 0, result.output


@pytest.mark.parametrize("id", EXAMPLES)
def test_each_example_writes_a_row_that_only_its_key_finds(app, id):
    client = app.test_client()
    assert "values, context" in client.get(f"/examples/{id}").text
    for body in ({"values": ANSWERS[id]}, {"confirm": True}):
        reply = client.post(f"/llm/intakes/{id}/step", json={"thread_id": "t", **body}).json
    assert reply["execution_result"] == {"id": 1}
    row = client.post("/row", data={"intake": id, "key": reply["idempotency_key"]})
    assert EXAMPLES[id].model.__tablename__ in row.text
    assert "<b>" not in row.text
    assert client.post("/row", data={"intake": id, "key": "1"}).status_code == 404


def test_the_console_opens_after_the_demo_sign_in(app):
    client = app.test_client()
    refused = client.get("/llm/console/")
    assert refused.status_code == 403 and '<a href="/staff">Sign in as staff</a>' in refused.text
    assert "No threads yet" in client.post("/staff", follow_redirects=True).text


def test_with_no_mail_server_the_emails_are_on_a_page(app):
    client = app.test_client()
    for body in ({"values": ANSWERS["booking_lead"]}, {"confirm": True}):
        client.post("/llm/intakes/booking_lead/step", json=body | {"thread_id": "t"})
    app.extensions["intake"]["intake"].store.outbox.close()
    page = client.get("/mail").text
    assert "New submission: Book an event" in page and "Your copy: Book an event" in page
    assert "&lt;b&gt;Mina" in page and '<a href="http://localhost/llm/console/threads/1">' in page


def test_a_key_in_the_environment_turns_a_model_on_unless_a_config_is_given(monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "not-a-key")
    monkeypatch.setenv("DATABASE_URL", "sqlite://")
    monkeypatch.setenv("INTAKE_ALLOWED_ORIGINS", '["https://example.com"]')
    config = create_app().config
    assert config["INTAKE_MODEL"].startswith("claude-")
    assert config["INTAKE_ALLOWED_ORIGINS"] == ["https://example.com"]
    assert "INTAKE_MODEL" not in create_app({"SQLALCHEMY_DATABASE_URI": "sqlite://"}).config


@pytest.mark.parametrize(
    ("changed", "refused"),
    [
        ({"event_date": "2020-06-20"}, ["event_date"]),
        ({"event_date": "2027-03-10", "start_time": "09:00"}, ["start_time"]),
        ({"end_time": "17:00"}, ["end_time"]),
        ({"end_time": "18:00"}, ["end_time"]),
        ({"end_time": "01:00"}, []),
    ],
)
def test_a_booking_is_in_the_future_and_ends_after_it_starts(changed, refused):
    chat = Chat(BookingLeadIntake, submit=False).fill(**ANSWERS["booking_lead"] | changed)
    assert list(chat.reply.invalid_slots) == refused


def test_a_patient_with_nothing_to_declare_can_use_the_plain_form(app):
    visitor = Visitor(app, "dental_patient")
    given = {"story": "A checkup.", "pain": "False", "born": "1990-04-23", "weight": "150 lbs"}
    visitor.post(MINA | given | {"address.street": MINA["address"], "insured": "False", "privacy": "True"})
    visitor.post()
    assert "You're registered." in visitor.text
