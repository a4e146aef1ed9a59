"""The slot itself: what it takes, what it says, and intakes that are derived with one."""

import io
import zipfile

import jsonschema
import pytest
import sqlalchemy as sa
import wtforms
from flask_wtf import file as wtf

from flask_intake import Conversation, SetupError, Upload, slots
from flask_intake.derive import from_form, from_model, from_schema
from flask_intake.testing import Chat, ScriptedAdapter
from tests.files.samples import HEIC, HTML, JPEG, PDF, RED, SVG
from tests.pages.apps import intake

PHOTO = Upload.from_bytes("front.png", RED)


def archive():
    with zipfile.ZipFile(content := io.BytesIO(), "w") as file:
        file.writestr("docProps/app.xml", "")
    return content.getvalue()


@pytest.mark.parametrize(
    ("accept", "name", "content", "type"),
    [
        ("image/*", "IMG_1.HEIC", HEIC, "image/heic"),
        ("image/*", "no extension", JPEG, "image/jpeg"),
        ("image/*", "a.svg", SVG, None),
        ("image/*", "a.gif", b"GIF89a" + HTML, None),
        ("image/jpg", "a.jpg", JPEG, "image/jpeg"),
        (".JPEG", "a.png", JPEG, "image/jpeg"),
        (".png", "a.png", JPEG, None),
        (".pdf", "a.pdf", PDF, "application/pdf"),
        (".pdf", "a.pdf", b"MZ\x90\x00" + bytes(99), None),
        (".csv", "a.csv", "BMI,név\n20,Éva".encode("cp1252"), "text/csv"),
        (".csv", "a.csv", RED, None),
        (".txt", "a.txt", "Hello".encode("utf-16"), "text/plain"),
        (
            ".docx",
            "a.docx",
            archive(),
            "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
        ),
        (".docx", "a.docx", HTML, None),
        (".stl", "a.stl", b"\x01\x07" * 50, "application/octet-stream"),
    ],
    ids=lambda each: "" if isinstance(each, bytes) else None,
)
def test_a_type_is_known_by_content(accept, name, content, type):
    reply = Chat(intake(file=slots.File(accept=accept))).fill(file=Upload.from_bytes(name, content)).reply
    assert [each["type"] for each in reply.slots.get("file", ())] == ([type] if type else [])


def test_the_number_of_files_is_checked_and_a_refusal_keeps_the_answer():
    chat = Chat(intake(photos=slots.File(min=2, max=2)))
    three = [Upload.from_bytes(f"{name}.png", RED) for name in "abc"]
    chat.fill(photos=three[0]).expect("invalid", says="at least 2")
    chat.fill(photos=three[:2]).fill(photos=three).expect("invalid", says="at most 2")
    assert [each["name"] for each in chat.reply.slots["photos"]] == ["a.png", "b.png"]


@pytest.mark.parametrize("message", ["front.png", "photos: front.png", "I have a picture of it somewhere"])
def test_words_are_no_file(message):
    Chat(intake(photos=slots.File())).say(message, message, message).expect(
        asks="photos", values={"photos": None}
    )


@pytest.mark.parametrize("message", ["skip", "none", "no", "I don't have any"])
def test_an_optional_file_is_asked_for_and_can_be_passed_over(message):
    chat = Chat(intake(name=slots.Name(), photos=slots.File(required=False))).say("Mina Park")
    chat.expect(asks="photos").say(message).confirm()
    assert chat.submitted == {"name": "Mina Park"}


def test_a_conversation_resumes_with_its_files(tmp_path):
    (path := tmp_path / "front.png").write_bytes(RED)
    first = Conversation(claim := intake(photos=slots.File()))
    first.step(values={"photos": path})
    assert Conversation(claim, state=first.state).step().missing_slots == ["photos"]
    assert Conversation(claim, state=first.state, files=first.files).step("yes").executed
    assert claim.submitted[0]["photos"][0].open().read() == RED


def test_a_model_is_told_nothing_of_a_file():
    adapter = ScriptedAdapter({"photos": "front.png"})
    chat = Chat(intake(photos=slots.File(), size=slots.Integer()), adapter=adapter).fill(photos=PHOTO)
    chat.say("somewhat more than the other one was")
    [call] = adapter.calls
    assert "photos" not in {**call.slots, **call.context.slots, **call.context.values}


@pytest.mark.parametrize("options", [{"accept": ["pdf"]}, {"min": 3}, {"max_size": "5MB"}, {"default": "a"}])
def test_a_mistake_in_the_declaration_is_named(options):
    with pytest.raises(SetupError, match=r"slots\.File"):
        slots.File(**options)


def test_its_schema_describes_its_answer_and_gives_the_slot_back():
    schema, given = intake(photos=slots.File(accept=["image/*"], max=2)).json_schema(), []

    def handler(values, context):
        given.append(context.files.open(values["photos"][0]["id"]).read())

    chat = Chat(from_schema("claim", schema=schema, handler=handler))
    chat.fill(photos=Upload.from_bytes("a.pdf", PDF)).expect("invalid").fill(photos=PHOTO).confirm()
    jsonschema.validate(chat.reply.slots, schema)
    assert given == [RED]


def test_a_wtforms_file_field_gets_what_a_browser_would_post():
    class Claim(wtforms.Form):
        photo = wtf.FileField(validators=[wtf.FileRequired(), wtf.FileAllowed(["png"]), wtf.FileSize(5000)])
        papers = wtf.MultipleFileField()

    given = []

    def handler(values, context):
        given.extend((each.filename, each.read()) for each in (values["photo"], *values["papers"]))

    chat = Chat(from_form(Claim, ["photo", "papers"], handler=handler))
    chat.fill(photo=Upload.from_bytes("a.png", HTML)).expect("invalid", says="PNG")
    chat.fill(photo=Upload.from_bytes("a.png", RED + bytes(5000))).expect("invalid", says="5 kB")
    chat.fill(photo=PHOTO, papers=[Upload.from_bytes("a.pdf", PDF)]).confirm()
    assert given == [("front.png", RED), ("a.pdf", PDF)]


def test_a_binary_column_gets_the_files_content(site):
    class Scan(site.db.Model):
        id = sa.Column(sa.Integer, primary_key=True)
        content = sa.Column(sa.LargeBinary(5000), nullable=False)

    with site.app.app_context():
        site.db.create_all()
        chat = Chat(from_model(Scan, ["content"]))
        chat.fill(content=Upload.from_bytes("a.png", RED + bytes(5000))).expect("invalid", says="5 kB")
        chat.fill(content=PHOTO).confirm()
        assert site.db.session.scalar(sa.select(Scan.content)) == RED


NAMES = ["dent.pdf", "side view.pdf", "quote.pdf"]


def with_three_files():
    files = [Upload.from_bytes(name, PDF + name.encode()) for name in NAMES]
    return Chat(intake(photos=slots.File(max=4))).fill(photos=files)


def names_in(chat):
    return [each["name"] for each in chat.reply.slots["photos"]]


@pytest.mark.parametrize(
    ("said", "gone"),
    [
        ("remove the second photo", "side view.pdf"),
        ("remvoe Side View.pdf please", "side view.pdf"),
        ("delete the last pic", "quote.pdf"),
        ("take out file 1", "dent.pdf"),
    ],
)
def test_a_file_is_removed_by_its_place_or_its_name(said, gone):
    chat = with_three_files().say(said).expect("needs_confirmation")
    assert names_in(chat) == [name for name in NAMES if name != gone]
    assert names_in(chat.say("undo")) == NAMES


@pytest.mark.parametrize(
    "said",
    [
        "remove the photo",
        "remove 2 photos",
        "remove the fifth photo",
        "I forgot to attach a picture",
        "wrong file",
    ],
)
def test_any_other_wish_about_files_gets_their_question_and_loses_none(said):
    assert names_in(with_three_files().say(said).expect(asks="photos")) == NAMES


def test_a_file_that_is_not_to_be_removed_stays():
    assert names_in(with_three_files().say("don't remove the second photo")) == NAMES


@pytest.mark.parametrize("said", ["can i send them later", "I'll upload those later"])
def test_files_can_wait_until_the_end(said):
    chat = Chat(intake(email=slots.Email(), photos=slots.File(), name=slots.Name())).say("mina@example.com")
    chat.say(said).expect(asks="name").say("Mina Park").expect(asks="photos")
