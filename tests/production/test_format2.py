"""A database that was written in stored format 2 opens, and each of its threads carries on."""

import datetime as dt
import re
from decimal import Decimal

import pytest

from flask_intake import Intake, Stop, slots
from tests.production.apps import deploy
from tests.production.dumps import migrate, restore
from tests.smtp import text_of

pytestmark = pytest.mark.parametrize("database_url", ["sqlite", "postgresql", "mariadb"], indirect=True)

VISIT = dt.datetime(2131, 6, 20, 9, tzinfo=dt.UTC)
ASPIRIN = {"name": "aspirin", "dose": "81mg"}
LETTER = b"A letter from the doctor."
KEY = {"Authorization": "Bearer key"}


class Opened:
    """The app that wrote the dump."""

    def __init__(self, url, uploads):
        self.submitted, self.mail = submitted, mail = [], []

        class Patient(Intake):
            name = slots.Name()
            email = slots.Email()
            age = slots.Integer()
            weight = slots.Number(unit="kg")
            address = slots.Address(country="US")
            medications = slots.List(slots.Object(name=slots.String(), dose=slots.String()), min=0)
            letter = slots.File(accept=[".txt"], required=False)
            visit = slots.Appointment(lambda context: [VISIT])
            code = slots.String(sensitive=True)
            terms = slots.Consent("I accept the terms.", version="1")

            class Meta:
                receipt_to = "email"

            def validate_age(self, value, context):
                if value < 18:
                    raise Stop("We only see adults.", outcome="minor")

            def submit(self, values, context):
                submitted.append(dict(values))
                return {"id": 1}

            def handoff(self, values, context):
                pass

        config = {"INTAKE_API_KEYS": ["key"], "INTAKE_MAILER": mail.append, "INTAKE_UPLOADS": uploads}
        self.app = deploy(url, Patient, MAIL_DEFAULT_SENDER="clinic@example.com", **config)
        self.app.blueprints["intake"].staff(lambda: True)
        self.store, self.client = self.app.extensions["intake"]["intake"].store, self.app.test_client()

    def step(self, thread_id, **body):
        body["thread_id"] = thread_id
        return self.client.post("/llm/intakes/patient/step", json=body, headers=KEY).json

    def page(self, thread_id):
        """Its address in the console."""
        with self.app.app_context():
            rows = self.store.threads.execute(self.store.tables.threads.select()).all()
        return next(f"/llm/console/threads/{row.id}" for row in rows if row.name == thread_id)


@pytest.fixture
def site(database_url, tmp_path):
    migrate(restore("format2.sql", database_url))
    yield (site := Opened(database_url, tmp_path))
    site.store.outbox.close()  # before its database goes


def assert_whole(submitted):
    [values] = submitted
    assert (values["name"], values["age"], values["weight"]) == ("Zoë Park", 40, Decimal("68.5"))
    assert (values["medications"], values["visit"], values["code"]) == ([ASPIRIN], VISIT, "4821")
    assert (values["address"]["postal_code"], values["terms"]["version"]) == ("62704", "1")


@pytest.mark.parametrize(
    ("thread_id", "body"),
    [
        ("confirming", {}),
        ("mid_item", {"message": "81mg"}),
        ("ended", {"values": {"age": 40}}),
    ],
)
def test_an_open_thread_is_finished(site, thread_id, body):
    if not site.step(thread_id, **body)["ready_to_confirm"]:
        site.step(thread_id, message="no")  # to "Any others?"
    assert site.step(thread_id, confirm=True)["executed"]
    assert_whole(site.submitted)


def test_a_request_is_not_applied_twice(site):
    again = site.step("confirming", values={"age": 99}, request_id="first")
    assert (again["slots"]["age"], site.step("confirming")["slots"]["age"]) == (40, 40)


def test_a_failed_submit_can_be_retried(site):
    assert site.page("failed") in site.client.get("/llm/console/?status=failed").text
    site.client.post(f"{site.page('failed')}/retry")
    assert_whole(site.submitted)


def test_a_handoff_keeps_its_messages_and_can_be_handed_back(site):
    said = [(line["role"], line["text"]) for line in site.step("handed_off")["transcript"]]
    assert ("staff", "Is nine all right?") in said and said[-1] == ("visitor", "Yes, thanks")
    site.client.post(f"{site.page('handed_off')}/hand-back")
    site.step("handed_off", values={"code": "4821"})
    assert site.step("handed_off", confirm=True)["executed"]
    assert_whole(site.submitted)


def test_a_submitted_thread_keeps_its_receipt_and_file_and_owed_emails_are_sent(site, tmp_path):
    assert site.step("submitted", confirm=True)["execution_result"] == {"id": 1} and not site.submitted
    address = re.search(r'href="([^"]*/files/(\w{32})[^"]*)"', site.client.get(site.page("submitted")).text)
    (tmp_path / address[2]).write_bytes(LETTER)
    assert site.client.get(address[1], buffered=True).data == LETTER
    with site.app.app_context():
        site.store.outbox.close()
        list(site.store.outbox.deliver_due())
    texts = [text_of(mail) for mail in site.mail if mail["To"] == "zoe@example.com"]
    assert sorted(("aspirin" in text, "Is nine" in text) for text in texts) == [(False, True), (True, False)]
