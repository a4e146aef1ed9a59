"""A secret that is planted in a random conversation is found in its own slot and nowhere else."""

import itertools
import json
import os
import random
import re

import pytest

from flask_intake import Conversation, Invalid, Proposal, Reading, cli, slots
from flask_intake.dialogue import Phase
from flask_intake.runtime import readers
from tests.servers import http_server
from tests.web.conftest import Site

from .forms import NOW, form

SEED = os.environ.get("SECRETS_SEED", "")
CONVERSATIONS = 12  # for each kind of secret, with each reader

# A slot, its label in Spanish, and the ways to write a value for it. The first is also as it is given.
KINDS = {
    "pin": (
        lambda **o: slots.String(pattern=r"\d{4}", **o),
        "Door PIN",
        "Clave de la puerta",
        ["5937", "59 37", "５９３７"],
    ),
    "number": (slots.Integer, "Member No.", "N.º de socio", ["7365194", "7,365,194", "736-5194"]),
    "code": (slots.String, "Passport number", "Pasaporte", ["XK4471902", "xk 4471902", "XK-4471902"]),
    "word": (slots.String, "口令", "Palabra secreta", ["Zwergquokka", "ZWERGQUOKKA"]),
    "name": (slots.Name, "First teacher", "Primera maestra", ["Kowalczyk", "kowalczyk"]),
    "date": (slots.Date, "Date of birth", "Nacimiento", ["1961-08-23", "23/08/1961", "August 23rd, 1961"]),
    "phone": (slots.Phone, "Private line", "Línea privada", ["+12025550186", "(202) 555-0186"]),
    "email": (
        slots.Email,
        "Recovery address",
        "Correo de rescate",
        ["qxvault@example.org", "QXVault@example.org"],
    ),
    "money": (slots.Money, "Salary", "Sueldo", ["86413", "$86,413"]),
    "list": (slots.List, "Backup codes", "Códigos de respaldo", ["RT88213", "rt 88213"]),
    "text": (slots.Text, "Diagnosis", "Diagnóstico", ["kleptoquartz syndrome", "Kleptoquartz Syndrome"]),
}
# What no text may hold.
TRACES = {
    "pin": "59 ?37|５９３７",
    "number": "736.?5.?194|7,365",
    "code": "4471902",
    "word": "zwergquokka",
    "name": "kowalczyk",
    "date": "1961",
    "phone": "555.?0186",
    "email": "qxvault",
    "money": "86,?413",
    "list": "88213",
    "text": "kleptoquartz",
}
ORDINARY = {
    "name": (slots.Name, "Mina Park"),
    "languages": (slots.List, "English, French"),
    "employer": (slots.String, "Acme"),
    "story": (slots.Text, "The parcel was soaked."),
    "guests": (slots.Integer, "4"),
    "plan": (lambda: slots.Choice(["Gold", "Silver"]), "Gold"),
}
NAMED = [
    "{label}: {secret}",
    "my {label} is {secret}",
    "change my {label} to {secret}",
    "{answer}, {label} {secret}",
    "{answer}. By the way the {label} is {secret}. Is that a problem?",
    "mi {label} es {secret}",
    "mein {label} ist {secret}",
    "我的{label}是{secret}",
]
AT_ITS_QUESTION = ["oops i meant {secret}", "it's {secret} I think", "{secret}?", "pues {secret} creo"]
REPEATED = [
    "{secret}",
    "thanks, {secret}",
    "{answer}, {secret}",
    "is {secret} ok?",
    "nun ja {secret} war doch richtig",
]
ASIDES = ["never mind", "no", "undo", "what do you have so far?", "help", "blorp", "skip"]


class Gullible:
    """A model that takes the whole of its last message for every slot, and keeps what it was sent."""

    def __init__(self):
        self.requests = []

    def invoke(self, messages):
        self.requests.append(messages)
        said = messages[-1]["content"].splitlines()[-1]
        return json.dumps({"values": [{"slot": name, "value": said, "quote": said} for name in ORDINARY]})


def careless(read, dice):
    """A reader that often takes a whole message as the answer to this question, or to the last."""

    def misread(message, situation):
        targets = [name for name in (situation.context.asked, *situation.recent) if name in ORDINARY]
        targets = targets or [name for name in situation.values if name in ORDINARY]
        if not targets or dice.random() < 0.3:
            return read(message, situation)
        found = {dice.choice(targets): Proposal(message, message)}
        return Reading(found) if dice.random() < 0.7 else Reading(checks=found)

    return misread


@pytest.fixture(scope="module")
def receiver():
    def receive(handler, body):
        server.received.append(body.decode())
        handler.send_response(204)
        handler.end_headers()

    with http_server(receive) as server:
        server.received = []
        yield server


class Plant:
    """An intake with one kind of secret among ordinary slots, and random visitors who let it slip."""

    def __init__(self, kind, reader, folder, monkeypatch):
        self.make, self.english, self.spanish, self.spellings = KINDS[kind]
        self.trace, self.dice = TRACES[kind], random.Random(f"{kind} {reader} {SEED}")
        self.model, self.given, self.said = Gullible(), [], []
        if reader == "careless":
            monkeypatch.setattr(readers, "read", careless(readers.read, self.dice))
        (folder := folder / "es" / "LC_MESSAGES").mkdir(parents=True)
        (folder / "flask_intake.po").write_text(f'msgid "{self.english}"\nmsgstr "{self.spanish}"\n', "utf-8")

    def body(self):
        def validate_secret(intake, value, context):
            if self.dice.random() < 0.1:
                raise self.dice.choice([Invalid, RuntimeError])(f"{value} will not do.")

        declared = [(name, slot()) for name, (slot, _) in ORDINARY.items()]
        declared.append(("secret", self.make(label=self.english, sensitive=True)))
        self.dice.shuffle(declared)
        return dict(declared, validate_secret=validate_secret)

    def submit(self, values):
        if self.dice.random() < 0.3:
            raise RuntimeError(f"Could not store {values}")
        self.given.append(values["secret"])
        return {"values": values, "note": f"for {values['secret']}"}

    def converse(self, send, locale):
        """Answers each question in turn, and now and then says the secret where it doesn't belong."""
        dice, spellings, self.said = self.dice, self.spellings, []

        def step(**body):
            reply = send(**body)
            self.said += [body, reply["short_message"]]
            self.absent_from(reply=reply, model=self.model.requests[-1:])
            return reply

        reply, held = step(), False
        for _ in range(dice.randrange(2, 12)):
            asked = (reply["prompt"] or {}).get("slot")
            answer = ORDINARY.get(asked, (None, "English"))[1]
            wordings = NAMED + AT_ITS_QUESTION * 3 * (asked == "secret") + REPEATED * 2 * held
            label = dice.choice(
                [self.english, self.english.lower(), self.spanish if locale == "es" else self.english]
            )
            said = dice.choice(wordings).format(label=label, secret=dice.choice(spellings), answer=answer)
            match dice.randrange(8):
                case 0:
                    reply = step(message=(aside := dice.choice(ASIDES)))
                    held = held and aside != "undo"
                case 1 if asked in ORDINARY and label in said:
                    reply = step(values={asked: said})
                case 2 | 3 | 4 if asked == "secret":
                    reply = step(values={"secret": spellings[0]})
                    held = reply["status"] not in ("invalid", "error")
                case 2 | 3 | 4:
                    reply = step(message=answer if asked else "Yes" if reply["intake"] else "Lead")
                case _:
                    reply = step(message=said)
        if not reply["intake"]:
            reply = step(message="Lead")
        missing = {name: answer for name, (_, answer) in ORDINARY.items() if name not in reply["slots"]}
        step(values=missing | {"secret": spellings[0]})
        if step(confirm=True)["executed"] or step(confirm=True)["executed"]:
            step(message=f"thanks {spellings[-1]}")
        step()

    def absent_from(self, **places):
        for place, content in places.items():
            text = re.sub(
                r"[0-9a-f]{16,}|\b(0|\d{10})\.\d+|datetime\(.*?\)", "", repr(content)
            )  # keys and clocks
            if found := re.search(self.trace, text, re.IGNORECASE):
                near = text[max(0, found.start() - 90) : found.end() + 30]
                pytest.fail("\n".join([f"It is in {place}: {near}", *map(str, self.said)]), pytrace=False)


def outside_its_slot(state):
    """An unfinished thread still needs the secret. A finished one has only the mask there."""
    if not Phase(state["phase"]).final:
        for values in (
            state.get("values", {}),
            *state.get("undo", ()),
            state.get("failure", {}).get("values", {}),
        ):
            values.pop("secret", None)
        state.get("doubts", {}).pop("secret", None)
    return state


@pytest.mark.parametrize("reader", ["own", "careless"])
@pytest.mark.parametrize("kind", KINDS)
def test_no_reply_trace_log_or_model_has_it(kind, reader, tmp_path, caplog, monkeypatch):
    plant = Plant(kind, reader, tmp_path, monkeypatch)
    for _ in range(CONVERSATIONS):
        intake = form(called="Lead", submit=lambda _, values, context: plant.submit(values), **plant.body())
        locale, among = plant.dice.choice(["en", "es"]), plant.dice.choice([intake, [intake]])
        talk = Conversation(among, model=plant.model, locale=locale, translations=tmp_path, now=NOW)

        def send(talk=talk, **body):
            reply = talk.step(**body).to_dict()
            return reply | {"trace": talk.trace.to_dict(), "state": outside_its_slot(talk.state)}

        plant.converse(send, locale)
    plant.absent_from(log=caplog.text)
    assert any(re.search(plant.trace, str(value), re.IGNORECASE) for value in plant.given)


@pytest.mark.parametrize("kind", KINDS)
def test_no_table_export_or_webhook_has_it(kind, tmp_path, receiver, caplog, monkeypatch):
    plant = Plant(kind, "careless", tmp_path, monkeypatch)
    webhook = {"url": f"http://127.0.0.1:{receiver.server_port}/", "secret": "whsec_" + "c2VjcmV0" * 4}
    config = {
        "INTAKE_MODEL": plant.model,
        "INTAKE_TRANSLATIONS": str(tmp_path),
        "INTAKE_WEBHOOKS": {"crm": webhook},
    }
    site = Site(
        f"sqlite:///{tmp_path}/site.db", config, email=None, after_submit=lambda *_: None, **plant.body()
    )
    site.submit, requests = plant.submit, itertools.count()
    receiver.received.clear()
    try:
        for thread, path in enumerate(["/llm/intakes/lead/step", "/llm/step"] * 2):
            about = {"thread_id": f"t{thread}", "path": path, "locale": plant.dice.choice(["en", "es"])}
            plant.converse(
                lambda about=about, **body: site.step(request_id=f"r{next(requests)}", **about, **body),
                about["locale"],
            )
    finally:
        site.store.outbox.close()
    site.app.test_cli_runner().invoke(cli.intake, ["export", "-o", str(tmp_path / "all.jsonl")])
    export = (tmp_path / "all.jsonl").read_text()
    tables = {name: [dict(row) for row in site.rows(name)] for name in site.db.metadata.tables}
    site.engine.dispose()
    for thread in tables["intake_threads"]:
        outside_its_slot(thread["state"])
    plant.absent_from(export=export, webhooks=receiver.received, log=caplog.text, **tables)
    assert len(receiver.received) == len(plant.given)
    assert export.count("thread_id") == 4
