"""The tutorial's steps add up to its whole app, which does what the tutorial says."""

import re

import pytest

from .test_docs import ROOT, blocks
from .transcripts import app_from, replay

PAGE = ROOT / "docs/tutorial.md"
FIRST, WHOLE = blocks(PAGE, "python")
FORM = "/llm/intakes/new_patient"


@pytest.fixture
def clinic(tmp_path, monkeypatch):
    monkeypatch.setenv("STAFF_PASSWORD", "letmein")
    with app_from(WHOLE, tmp_path) as names:
        yield names


def test_the_steps_make_the_whole_app_in_under_80_lines():
    steps = set("".join([FIRST, *blocks(PAGE, "py")]).splitlines())
    whole = WHOLE.splitlines()
    assert steps ^ set(whole) == {"        pass", "import os", "import secrets"}  # the prose deals with these
    assert len(whole) < 80


def test_the_conversation_goes_as_shown(clinic):
    [transcript] = blocks(PAGE, "text")
    with clinic["app"].app_context():
        chat = replay(transcript, clinic["NewPatientIntake"], timezone="America/New_York", locale="en-US")
    assert chat.reply.executed


def test_a_patient_books_and_staff_see_it(clinic, capsys):
    app, browser = clinic["app"], clinic["app"].test_client()

    def step(**body):
        return browser.post(f"{FORM}/step", json={"thread_id": "t", **body}).json

    assert "<intake-chat" in browser.get("/").text
    for message in (
        "I'm Mina Park, born 4 May 1990. My email is mina@example.com",
        "aspirin 81mg",
        "that's all",
    ):
        step(message=message)
    headers = {"Content-Type": "application/octet-stream", "X-File-Name": "card.pdf"}
    card = browser.post(
        f"{FORM}/files?thread_id=t&slot=insurance_card", data=b"%PDF-1.4 card", headers=headers
    )
    step(values={"insurance_card": [card.json["file"]["id"]]})
    step(message="the earliest")
    assert step(confirm=True)["execution_result"] == {"id": 1}

    with app.app_context():
        clinic["intakes"].store.outbox.close()
    emails = capsys.readouterr().out
    assert sorted(re.findall(r"^To: (\S+)", emails, re.M)) == ["desk@example.com", "mina@example.com"]
    assert "text/calendar" in emails

    thread = "/llm/console/threads/1"
    assert browser.get(thread).status_code == browser.get(thread, auth=("sam", "guess")).status_code == 401
    page = browser.get(thread, auth=("sam", "letmein")).text
    assert all(answer in page for answer in ("Mina Park", "aspirin", "card.pdf"))
