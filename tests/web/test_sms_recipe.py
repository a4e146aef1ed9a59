"""The manual's own code, between Twilio's signature validator and a stand-in for its API."""

import json
from itertools import count
from types import SimpleNamespace
from urllib.parse import parse_qsl
from xml.etree import ElementTree

import pytest
from twilio.request_validator import RequestValidator

from tests.servers import http_server
from tests.test_docs import ROOT, blocks

MINA = "+14155550132"
SIDS = (f"SM{number}" for number in count())


@pytest.fixture
def api():
    def receive(handler, body):
        status, code = server.errors.pop(0) if server.errors else (201, None)
        server.sent += [] if code else [(handler.path, dict(parse_qsl(body.decode())))]
        handler.send_response(status)
        handler.end_headers()
        handler.wfile.write(json.dumps({"sid": "SM1", "code": code, "message": ""}).encode())

    with http_server(receive) as server:
        server.sent, server.errors = [], []
        yield server


@pytest.fixture
def recipe(api, monkeypatch):
    for name in ("TWILIO_REGION", "TWILIO_EDGE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    exec("\n".join(blocks(ROOT / "docs/recipes/sms.md", "python")), names := {"__name__": __name__})
    recipe = SimpleNamespace(**names, submitted=[])
    recipe.twilio.api.base_url = f"http://127.0.0.1:{api.server_port}"
    recipe.RepairIntake.submit = lambda self, values, context: recipe.submitted.append(values)
    recipe.intakes.staff(lambda: {"staff": "Desk"})
    with recipe.app.app_context():
        recipe.db.create_all()
        engine = recipe.db.engine
    yield recipe
    recipe.twilio.http_client.session.close()
    engine.dispose()


def post(recipe, body, sid=None, number=MINA, token="your-auth-token"):
    form = {"From": number, "Body": body, "MessageSid": sid or next(SIDS), "NumMedia": "0"}
    signature = RequestValidator(token).compute_signature("https://example.com/sms", form)
    return recipe.app.test_client().post("/sms", data=form, headers={"X-Twilio-Signature": signature})


def text(recipe, *args, **options):
    response = post(recipe, *args, **options)
    assert (response.status_code, response.mimetype) == (200, "text/xml")
    return "".join(message.text for message in ElementTree.fromstring(response.data))


def test_a_conversation_submits_once_and_the_next_begins_anew(recipe):
    [shown] = blocks(ROOT / "docs/recipes/sms.md", "text")
    assert text(recipe, "Hi, I'm Mina Park") == "\n".join(shown.splitlines()[1:-1])
    assert "Mina" not in text(recipe, "hello", number="+14155550199")
    assert "Heating" in text(recipe, "2")
    receipts = {text(recipe, "Yes", sid="SMyes") for _ in range(3)}
    assert receipts == {"Thank you, that's been sent."}
    assert "1. Plumbing" in text(recipe, "I'm Ava Park")
    assert recipe.submitted == [{"name": "Mina Park", "trade": "Heating"}]


def press(recipe, action, **form):
    response = recipe.app.test_client().post(f"/llm/console/threads/1/{action}", data=form)
    assert response.status_code == 303


def test_staff_answer_by_text_and_hand_the_thread_back(recipe, api):
    text(recipe, "I'm Mina Park")
    assert "Their reply will come here." in text(recipe, "Can I talk to a person?")
    press(recipe, "take")
    press(recipe, "reply", text="Hello Mina, is it the boiler?")
    assert [(form["To"], form["Body"]) for _, form in api.sent] == [(MINA, "Hello Mina, is it the boiler?")]
    assert text(recipe, "yes") == ""  # the form is silent
    press(recipe, "hand-back")
    assert api.sent[-1][1]["Body"].endswith("1. Plumbing\n2. Heating\n3. Electrics")
    assert "Shall I send it?" in text(recipe, "2")
    text(recipe, "yes")
    assert recipe.submitted == [{"name": "Mina Park", "trade": "Heating"}]


def test_a_number_can_begin_again_after_staff_close_its_thread(recipe):
    text(recipe, "Can I talk to a person?")
    press(recipe, "take")
    press(recipe, "end")
    assert "is finished" in text(recipe, "Hello again")
    assert "1. Plumbing" in text(recipe, "I'm Mina Park")


def test_only_twilio_is_heard(recipe):
    assert post(recipe, "I'm Mina Park", token="another").status_code == 403
    assert recipe.app.test_client().post("/sms", data={"From": MINA}).status_code == 403
    assert "No threads yet" in recipe.app.test_client().get("/llm/console/").text


@pytest.mark.parametrize("word", ["STOP", "Cancel", " quit. ", "End"])
def test_opting_out_gets_no_reply_and_leaves_nothing_to_confirm(recipe, word):
    assert "Shall I send it?" in text(recipe, "I'm Mina Park and it's the heating")
    assert text(recipe, word) == ""
    assert "name" in text(recipe, "YES")  # one of the words that opt people back in
    assert recipe.submitted == []


def test_a_long_text_goes_in_pieces_and_an_opt_out_is_not_retried(recipe, api):
    api.errors = [(400, 21610), (500, 20500)]
    recipe.send_text(MINA, "Hello")
    with pytest.raises(recipe.TwilioRestException):
        recipe.send_text(MINA, "Hello")
    recipe.send_text(MINA, said := "<😀>" * 600)
    assert "".join(form["Body"] for _, form in api.sent) == said
    assert all(len(form["Body"].encode("utf-16-le")) <= 3200 for _, form in api.sent)
    assert {(path, form["To"]) for path, form in api.sent} == {
        ("/2010-04-01/Accounts/AC123/Messages.json", MINA)
    }


def test_what_staff_filled_in_is_shown_before_a_yes_counts(recipe, api):
    text(recipe, "Hi, I'm Mina Park")
    text(recipe, "get me a person")
    press(recipe, "correct", **{"slot.trade": "Heating"})
    assert api.sent[-1][1]["Body"] == "Desk has changed these answers:\nTrade: Heating"
    press(recipe, "hand-back")
    assert "Reply to this message" in api.sent[-1][1]["Body"]
    assert "Heating" in text(recipe, "yes") and recipe.submitted == []
    text(recipe, "yes")
    assert recipe.submitted == [{"name": "Mina Park", "trade": "Heating"}]
    assert {form["To"] for _, form in api.sent} == {MINA}


def test_a_thread_at_its_cap_of_turns_gives_way_to_a_new_one(recipe):
    with recipe.app.app_context():
        store = recipe.intakes.store
        text(recipe, "I'm Mina Park")
        store.session.execute(store.tables.threads.update().values(turns=store.settings.max_turns))
        store.session.commit()
    assert all("too long" in text(recipe, "2", sid="SMover") for _ in range(2))
    assert "Thanks, Ava Park" in text(recipe, "I'm Ava Park")


def test_opting_back_in_is_no_answer(recipe):
    text(recipe, "STOP")
    assert text(recipe, "START") == "Hello! What is your name?"


def test_someone_who_is_waiting_is_told_how_to_go_on_alone(recipe):
    text(recipe, "I'm Mina Park")
    assert 'say "Back to the form"' in text(recipe, "Can I talk to a person?")
    assert "1. Plumbing" in text(recipe, "back to the form")
    assert "Heating" in text(recipe, "2")


def test_thanks_after_a_submit_begins_nothing(recipe):
    for message in ("Hi, I'm Mina Park", "2", "yes"):
        text(recipe, message)
    assert text(recipe, "Thanks!") == ""
    assert len(recipe.submitted) == 1
