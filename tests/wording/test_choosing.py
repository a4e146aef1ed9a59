"""One language to a conversation: the best of the visitor's that the intake has wording for."""

import pytest

from flask_intake import Conversation, SetupError, slots
from flask_intake.cli import intake as commands
from flask_intake.errors import Invalid
from tests.core.forms import form
from tests.pages.apps import contact, intake_app

from .test_catalogue_files import save

ENGLISH = form(called="Hall", venue=slots.String(question="Where is the event?"), name=slots.Name())
EVERYDAY = form(called="Lead", name=slots.Name(), zip_code=slots.String(), email=slots.Email())
WHERE = 'msgid "Where is the event?"\nmsgstr "Wo ist die Feier?"\n'


def opening(intake, locale, **options):
    return Conversation(intake, locale=locale, **options).step().short_message


@pytest.mark.parametrize(
    ("locale", "said"),
    [
        ("de-AT", "Hallo! Wie heißen Sie?"),
        ("nl,de;q=0.9", "Hallo! Wie heißen Sie?"),
        ("de;q=0.5, es;q=0.8, *", "¡Hola! ¿Cómo te llamas?"),
        ("nl,en;q=0.9,de;q=0.8", "Hello! What is your name?"),
        ("de;q=0,nonsense,;;", "Hello! What is your name?"),
    ],
)
def test_everyday_labels_are_in_the_best_language_that_ships(locale, said):
    assert opening(EVERYDAY, locale) == said


def test_everyday_labels_are_translated_on_the_card():
    values = {"name": "Ana", "zip_code": "28013", "email": "ana@example.com"}
    card = Conversation(EVERYDAY, locale="es", values=values).step().summary
    assert [row["label"] for row in card] == ["Nombre", "Código postal", "Correo electrónico"]


def test_an_english_form_stays_english_and_still_reads_by_the_visitors_locale():
    intake = form(amount=slots.Number(question="How heavy?"), day=slots.Date())
    talk = Conversation(intake, locale="de-DE")
    assert talk.step("1.200").short_message == "Got it: 1200. What is the day?"
    assert talk.step("03.04.2031").slots["day"] == "2031-04-03"


def test_a_catalogue_counts_for_the_intake_that_it_translates(tmp_path):
    save(tmp_path, "de", WHERE + 'msgid "Venue"\nmsgstr "Ort"\n')
    other = form(called="Gig", venue=slots.String(), band=slots.String(question="Who is playing?"))
    client = intake_app(tmp_path, ENGLISH, other, INTAKE_TRANSLATIONS=str(tmp_path)).test_client()

    def said(path):
        return client.post(f"/llm{path}/step", json={"locale": "fr,de;q=0.5"}).json["short_message"]

    assert said("/intakes/hall") == "Hallo! Wo ist die Feier?"
    assert said("/intakes/gig") == "Hello! What is the venue?"
    assert said("") == "Hello! What can I help you with?"  # the shared chat may lead to either


@pytest.mark.parametrize(
    ("question", "locale", "hello"),
    [
        ("¿Cuál es la matrícula del coche?", "es", "¡Hola!"),
        ("Wie lautet das Kennzeichen?", "de", "Hallo!"),
        ("Amtliches Kennzeichen?", "de", "Hallo!"),
        ("Quelle est votre date d’arrivée ? Dans quelle ville ?", "en-US", "Bonjour"),
        ("Alte Adresse? Gibt es einen Aufzug?", "en-US", "Hallo!"),
        ("Nombre de la mascota y fecha de la cita", "en-US", "¡Hola!"),
        ("Which wine: Cotes du Rhone or Rioja?", "en-US", "Hello!"),
        ("Metformin or lisinopril dose?", "es", "Hello!"),
        ("Which café, and what is on your résumé?", "fr", "Hello!"),
    ],
)
def test_the_language_that_a_form_is_written_in_is_guessed(question, locale, hello):
    assert opening(form(name=slots.String(question=question)), locale).startswith(hello)


def test_meta_language_settles_it():
    intake = form(meta={"language": "de"}, hobby=slots.String())
    assert opening(intake, "es") == opening(intake, None) == "Hallo! Was soll ich bei „Hobby“ eintragen?"
    with pytest.raises(SetupError, match=r"Meta\.language"):
        Conversation(form(meta={"language": "German"}, name=slots.Name()))


def test_pages_and_the_widgets_words_follow_the_conversation(tmp_path):
    client = intake_app(tmp_path, ENGLISH, contact()).test_client()
    headers = {"Accept-Language": "nl,de;q=0.9"}
    english = client.get("/llm/intakes/hall?plain", headers=headers).text
    assert '<html lang="en"' in english and ">Continue<" in english
    german = client.get("/llm/intakes/contact?plain", headers=headers).text
    assert '<html lang="de"' in german and ">Weiter<" in german and "E-Mail" in german
    look = client.post("/llm/intakes/hall/step", json={"locale": "de"}).json
    assert (look["locale"], look["words"]["send"]) == ("en", "Send")


def test_a_refusal_before_the_first_reply_brings_the_visitors_words(tmp_path):
    client = intake_app(tmp_path, contact()).test_client()
    refusal = client.post("/llm/intakes/gone/step", json={"locale": "es"})
    assert refusal.status_code == 404 and refusal.json["words"]["retry"] == "Reintentar"
    assert "Ese formulario no existe." in client.get("/llm/intakes/gone?locale=es").text


def test_after_submit_has_the_conversations_language_and_the_visitors_locale(tmp_path):
    seen = []
    intake = contact(
        after_submit=lambda _, values, context: seen.append((context.words("Send"), str(context.locale)))
    )
    app = intake_app(tmp_path, intake)
    client, body = app.test_client(), {"thread_id": "a", "locale": "nl-BE,fr;q=0.9"}
    client.post(
        "/llm/intakes/contact/step", json=body | {"values": {"name": "An", "email": "an@example.com"}}
    )
    client.post("/llm/intakes/contact/step", json={"thread_id": "a", "confirm": True})
    app.extensions["intake"]["intake"].store.outbox.close()
    assert seen == [("Envoyer", "nl_BE")]


def refuse_mondays(self, value, context):
    raise Invalid("We're closed on Mondays.")


def test_translate_lists_the_apps_own_sentences_and_keeps_what_is_there(tmp_path):
    save(tmp_path, "de", ("# Anna's note\n" + WHERE.replace("Feier", "Fête")).encode("cp1252"))
    intake = form(
        ENGLISH,
        called="Hall",
        size=slots.Choice(["Small", "12"], help="So that we can lay the tables."),
        validate_size=refuse_mondays,
        __module__=__name__,
    )
    run = intake_app(tmp_path, intake, INTAKE_TRANSLATIONS=str(tmp_path)).test_cli_runner().invoke
    assert "Sentences to translate: 7 of 8." in run(commands, ["translate", "de"]).output
    path = tmp_path / "de/LC_MESSAGES/flask_intake.po"
    written = path.read_text("utf-8")
    for text in ("Anna's note", "Wo ist die Fête?", "lay the tables", '"Small"', "closed on Mondays"):
        assert text in written
    assert '"Name"' not in written and '"12"' not in written
    run(commands, ["translate", "de"])
    assert path.read_text("utf-8").partition("\n\n")[2] == written.partition("\n\n")[2]
    assert "lack a translation: 7. Run `flask intake translate de`" in run(commands, ["doctor"]).output

    run(commands, ["translate", "pt-BR"])
    assert "What is your name?" in (tmp_path / "pt_BR/LC_MESSAGES/flask_intake.po").read_text("utf-8")
    assert "There is no language" in run(commands, ["translate", "../../elsewhere"]).output


def test_translate_lists_no_english_question_for_a_form_in_another_language(tmp_path):
    intake = form(called="Cita", meta={"language": "es"}, mascota=slots.String())
    app = intake_app(tmp_path, intake, INTAKE_TRANSLATIONS=str(tmp_path))
    app.test_cli_runner().invoke(commands, ["translate", "fr"])
    written = (tmp_path / "fr/LC_MESSAGES/flask_intake.po").read_text("utf-8")
    assert '"Mascota"' in written and "What" not in written


def test_a_translated_placeholder_is_reported_and_never_shown(tmp_path):
    save(tmp_path, "de", b'msgid "Bye, {name}."\nmsgstr "Tschau, {Vorname}."\n')
    intake = form(meta={"success_message": "Bye, {name}."}, name=slots.Name())
    talk = Conversation(intake, values={"name": "Ana"}, locale="de", translations=tmp_path)
    talk.step()
    reply = talk.step("ja")
    assert reply.executed and "{" not in reply.assistant_message
    run = intake_app(tmp_path, intake, INTAKE_TRANSLATIONS=str(tmp_path)).test_cli_runner().invoke
    assert "has no {Vorname}" in run(commands, ["doctor"]).output
