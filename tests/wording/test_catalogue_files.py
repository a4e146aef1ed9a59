"""Catalogues work as people really save them."""

import codecs

import pytest

from flask_intake import Conversation, SetupError, slots
from tests.core.forms import form
from tests.pages.apps import contact, intake_app

HEADER = 'msgid ""\nmsgstr ""\n"Content-Type: text/plain; charset={}\\n"\n\n'
ENTRY = 'msgid "What is your name?"\nmsgstr "{}"\n\n'
ASKED = "Comment t’appelles-tu, déjà ?"


def save(folder, name, data):
    (folder / name / "LC_MESSAGES").mkdir(parents=True)
    (folder / name / "LC_MESSAGES" / "flask_intake.po").write_bytes(
        data.encode() if isinstance(data, str) else data
    )


def first_reply(folder, locale):
    return Conversation(form(name=slots.Name()), locale=locale, translations=folder).step()


@pytest.mark.parametrize("header", ["", *map(HEADER.format, ("UTF-8", "CHARSET", "ISO-8859-1"))])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-be"])
def test_any_usual_encoding_whatever_the_header_says(tmp_path, header, encoding):
    save(tmp_path, "fr", (header + ENTRY.format(ASKED)).replace("\n", "\r\n").encode(encoding))
    reply = first_reply(tmp_path, "fr")
    assert (reply.title, reply.prompt["question"]) == ("Form", ASKED)


def test_a_charset_that_the_header_names(tmp_path):
    save(tmp_path, "ru", (HEADER.format("KOI8-R") + ENTRY.format("Как вас зовут?")).encode("koi8-r"))
    assert first_reply(tmp_path, "ru").prompt["question"] == "Как вас зовут?"


def test_a_file_that_is_no_catalogue_stops_the_app_at_start_up(tmp_path):
    save(tmp_path, "fr", b"\xde\x12\x04\x95\0\0\0\0" + codecs.BOM_UTF8)  # a compiled one, renamed
    with pytest.raises(SetupError, match=r"fr.LC_MESSAGES.flask_intake\.po can't be read"):
        intake_app(tmp_path, contact(), INTAKE_TRANSLATIONS=str(tmp_path))


@pytest.mark.parametrize(
    ("folders", "locale", "used"),
    [
        ("zh_CN zh_TW", "zh-CN", "zh_CN"),
        ("zh_CN zh_TW", "zh", "zh_CN"),
        ("zh_CN zh_TW", "zh-TW", "zh_TW"),
        ("zh_CN zh_TW", "zh-HK", "zh_TW"),
        ("zh_Hans zh_Hant", "zh-CN", "zh_Hans"),
        ("sr sr_Latn", "sr-Latn-RS", "sr_Latn"),
        ("sr sr@latin", "sr-Latn", "sr@latin"),
        ("sr sr_Latn", "sr-RS", "sr"),
        ("pt pt-BR", "pt-BR", "pt-BR"),
        ("pt pt_BR", "pt-PT", "pt"),
        ("de_DE", "de", "de_DE"),
        ("en en_GB", "en-US", "en"),
        ("en", "nl", "en"),
    ],
)
def test_the_closest_folder_is_used(tmp_path, folders, locale, used):
    for name in folders.split():
        save(tmp_path, name, ENTRY.format(name))
    assert first_reply(tmp_path, locale).prompt["question"] == used


@pytest.mark.parametrize(("least", "said"), [(21, "21 знак"), (3, "3 знака"), (5, "5 знаков")])
def test_a_plural_follows_the_number(tmp_path, least, said):
    message = "That's too short. It needs at least {min} characters."
    forms = (f'msgstr[{at}] "{{min}} {word}"\n' for at, word in enumerate(("знак", "знака", "знаков")))
    save(tmp_path, "ru", f'msgid "One character."\nmsgid_plural "{message}"\n{"".join(forms)}')
    talk = Conversation(form(name=slots.String(min_length=least)), locale="ru", translations=tmp_path)
    assert talk.step(values={"name": "x"}).invalid_slots == {"name": [said]}


def test_an_entry_with_a_context_never_replaces_a_plain_one(tmp_path):
    other = 'msgctxt "{}"\n' + ENTRY.format("other")
    save(tmp_path, "fr", other.format("before") + ENTRY.format("plain") + other.format("after"))
    assert first_reply(tmp_path, "fr").prompt["question"] == "plain"
