import re

import pytest
from babel import Locale
from babel.messages.pofile import read_po

from demo_app.languages import FOLDER
from flask_intake import slots
from flask_intake.wording import CATALOGUES, PLACEHOLDER, words_for
from scripts import demo_catalogues
from scripts.catalogues import TEMPLATE, messages
from tests.pages.apps import contact, intake_app

LANGUAGES = ["es", "fr", "de"]
FIX = "Run `python -m scripts.catalogues`, then translate what it adds."


def entries(path):
    with path.open("rb") as file:
        return {message.id: message.string for message in read_po(file) if message.id and not message.fuzzy}


@pytest.fixture(scope="module")
def wanted():
    return messages()


def test_the_template_lists_every_message(wanted):
    assert entries(TEMPLATE).keys() == wanted, FIX


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_message_is_translated_with_the_same_placeholders(wanted, language):
    found = entries(CATALOGUES / language / "LC_MESSAGES" / "flask_intake.po")
    assert {message for message, text in found.items() if text} == wanted, FIX
    for message, text in found.items():
        assert set(PLACEHOLDER.findall(text)) == set(PLACEHOLDER.findall(message)), message


def test_the_demo_is_whole_in_every_language():
    placeholders = re.compile(r"\{[\w.]+\}|%\(\w+\)s")
    for name, wanted in demo_catalogues.messages().items():
        for language in LANGUAGES:
            found = entries(FOLDER / language / "LC_MESSAGES" / name)
            translated = {message for message, text in found.items() if text}
            assert translated == wanted, "Run `python -m scripts.demo_catalogues`."
            for message, text in found.items():
                assert set(placeholders.findall(text)) == set(placeholders.findall(message)), message


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_word_that_a_visitor_is_told_to_say_is_understood(tmp_path, language):
    words = words_for(Locale(language))
    client = intake_app(tmp_path, contact(note=slots.String(required=False, ask=True))).test_client()

    def step(thread="a", **body):
        body |= {"thread_id": thread, "locale": language}
        return client.post("/llm/intakes/contact/step", json=body).json

    def quoted(message):
        return re.findall(r"[«„]\s?(.*?)\s?[»“]", words(message))

    undo, skip, restart, cancel = quoted(
        'You can change any answer, or say "undo", "skip", "start over" or "cancel".'
    )
    [yes] = quoted('You can say "yes" to send it, or tell me what to change.')
    without_skip = 'You can come back later, change any answer, or say "undo", "start over" or "cancel".'
    assert quoted(without_skip) == [undo, restart, cancel]
    assert quoted('If there are none, say "none".') == [words("None").lower()]
    mina = {"name": "Mina", "email": "mina@example.com"}
    for command in (undo, restart):
        step(values=mina)
        assert step(message=command)["slots"] == {}, command
    step(values=mina)
    assert step(message=skip)["slots"] == mina
    step(message=cancel)
    assert step(message=words("No"))["status"] == "needs_confirmation"
    assert step(message=yes)["status"] == "executed"
    step("b", values=mina)
    step("b", message=cancel)
    assert step("b", message=words("Yes"))["status"] == "cancelled"


def test_the_hosted_page_follows_the_browser_unless_its_address_names_a_locale(tmp_path):
    client = intake_app(tmp_path, contact()).test_client()
    french = {"Accept-Language": "fr-CA,fr;q=0.9,en;q=0.5"}
    assert '<html lang="fr-CA"' in client.get("/llm/intakes/contact", headers=french).text
    assert ">Weiter<" in client.get("/llm/intakes/contact?locale=de", headers=french).text
