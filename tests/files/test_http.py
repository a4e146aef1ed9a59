import io

import pytest

from flask_intake import slots
from tests.files.conftest import MINA, OTHER, URL
from tests.files.samples import BLUE, HTML, PDF, RED
from tests.web.conftest import KEY, LEAD


def test_files_are_uploaded_shown_confirmed_and_submitted(make_site_on_each_database):
    site = make_site_on_each_database()
    first, second = site.upload().json["file"], site.upload(PDF, "quote é.pdf").json["file"]
    assert first == {"id": first["id"], "name": "front.png", "type": "image/png", "size": len(RED)}
    reply = site.step(MINA, values=LEAD | {"photos": [first["id"], second]})
    assert reply["slots"]["photos"] == [first, second]
    assert "front.png (1 kB), quote é.pdf (1 kB)" in reply["assistant_message"]
    assert site.step(MINA, confirm=True, revision=reply["revision"])["executed"]
    assert site.received == [("front.png", RED), ("quote é.pdf", PDF)]
    assert site.upload(BLUE).json["error"] == "thread_closed"
    assert site.sweep_a_day_later() == 0
    with site.app.app_context():
        assert site.intakes.erase(value=LEAD["email"]).removed == 1
    assert (site.stored(), site.rows("intake_files")) == (set(), [])


def test_a_yes_to_an_earlier_card_does_not_cover_another_file_of_the_same_name(site):
    site.attach(RED)
    seen = site.step(MINA)["revision"]
    site.attach(BLUE)
    assert not site.step(MINA, confirm=True, revision=seen)["executed"]


def test_only_the_owner_can_fetch_or_attach_a_file(site):
    id = site.attach()
    assert site.fetch(id).data == RED
    others = [(OTHER, "t"), (OTHER, "u"), (MINA, "u"), (KEY, "t"), ({}, "t")]
    assert [site.fetch(id, *other).status_code for other in others] == [403, 404, 404, 404, 403]
    assert site.upload(headers=OTHER).status_code == 403
    described = site.step(MINA)["slots"]["photos"]
    for given in ([id], described):
        assert "photos" in site.step(OTHER, thread_id="u", values={"photos": given})["invalid_slots"]


def test_a_file_from_before_the_thread_is_its_senders_alone_and_follows_them_when_they_sign_in(site):
    id = site.upload().json["file"]["id"]
    assert site.fetch(id, OTHER).status_code == 404
    site.step(MINA, values={"photos": id})
    site.step(MINA | {"X-User": "7"}, values=LEAD)
    assert site.step({"X-User": "7"}, confirm=True)["executed"]
    assert site.received == [("front.png", RED)]


@pytest.mark.parametrize("lie", [{"type": "application/pdf"}, {"name": "other.png"}, {"size": 1}])
def test_a_caller_cannot_describe_a_file_as_something_else(site, lie):
    file = site.upload().json["file"]
    assert "photos" in site.step(MINA, values={"photos": [file | lie]})["invalid_slots"]


def test_text_is_never_taken_for_a_path(site):
    assert "photos" in site.step(KEY, values={"photos": __file__})["invalid_slots"]
    assert site.stored() == set()


@pytest.mark.parametrize(
    ("content", "name", "served_as", "saved_as"),
    [
        (HTML, "page.html", "application/octet-stream", "page.html.txt"),
        (RED + HTML, "../../evil.html", "image/png", "evil.html.png"),
        (RED, "a\r\nSet-Cookie: x\u202egnp.png", "image/png", '"a Set-Cookie: xgnp.png"'),
    ],
    ids=["page", "picture named as a page", "header in the name"],
)
def test_a_file_is_never_served_as_active_content(make_site, content, name, served_as, saved_as):
    site = make_site(photos=slots.File())
    id = site.attach(content, name)
    headers = site.fetch(id).headers
    assert headers["Content-Type"] == served_as
    assert headers["Content-Disposition"] == f"attachment; filename={saved_as}"
    assert headers["X-Content-Type-Options"] == "nosniff"
    assert "sandbox" in headers["Content-Security-Policy"]
    assert site.stored() == {id}
    assert (site.folder / id).stat().st_mode & 0o077 == site.folder.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(
    ("content", "status", "said"),
    [
        (HTML, 415, "I can't take “front.png”. I can take: images, PDF."),
        (RED + bytes(1_000_000), 413, "“front.png” is too large. A file can be at most 1 MB."),
        (b"", 400, "“front.png” is empty."),
    ],
    ids=["type", "size", "empty"],
)
def test_a_refusal_names_the_cause_and_loses_nothing_else(site, content, status, said):
    id = site.attach()
    refusal = site.upload(content)
    assert (refusal.status_code, refusal.json["message"]) == (status, said)
    assert site.stored() == {id}
    assert site.step(MINA, confirm=True)["executed"]


def test_a_file_that_is_cut_short_is_not_kept(site):
    cut = {"wsgi.input": io.BytesIO(RED), "CONTENT_LENGTH": "9000", "wsgi.input_terminated": True}
    assert site.upload(environ_overrides=cut).json["error"] == "bad_file"
    assert (site.stored(), site.rows("intake_files")) == (set(), [])


def test_an_upload_that_is_sent_again_is_the_same_file(site):
    assert site.upload().json == site.upload().json
    assert len(site.stored()) == len(site.rows("intake_files")) == 1


def test_a_thread_and_an_address_have_limits(make_site):
    site = make_site({"INTAKE_UPLOAD_BYTES_PER_THREAD": 250_000, "INTAKE_UPLOAD_BYTES_PER_ADDRESS": 350_000})
    assert [site.upload(name=name).status_code for name in "abc"] == [201, 201, 413]
    assert [site.upload(name=name, thread_id="u").status_code for name in "ab"] == [201, 413]
    assert site.upload(thread_id="v", environ_overrides={"REMOTE_ADDR": "127.0.0.2"}).status_code == 201
    assert site.upload(thread_id="w", headers=KEY).status_code == 201
    assert len(site.stored()) == 5


def test_another_site_can_upload_only_if_it_is_listed(make_site):
    site = make_site({"INTAKE_ALLOWED_ORIGINS": ["https://shop.example"]})
    assert site.upload(headers=MINA | {"Origin": "https://other.example"}).status_code == 403
    listed = site.upload(headers=MINA | {"Origin": "https://shop.example"})
    assert listed.headers["Access-Control-Allow-Origin"] == "https://shop.example"


def post_form(site, *files, kept=(), **typed):
    fields = {f"slot.{name}": value for name, value in (LEAD | typed).items()}
    photos = ["", *kept, *((io.BytesIO(content), name) for name, content in files)]
    body = {"token": "the-token-of-mina", **fields, "slot.photos": photos}
    return site.client.post(
        f"{URL}?thread=t", data=body, content_type="multipart/form-data", follow_redirects=True
    )


def test_the_plain_form_takes_keeps_and_removes_files(site):
    assert 'enctype="multipart/form-data"' in site.client.get(f"{URL}?plain").text
    for _ in range(2):  # a double click
        assert "a.png (1 kB), b.png (1 kB)" in post_form(site, ("a.png", RED), ("b.png", BLUE)).text
    first = site.step(MINA)["slots"]["photos"][0]["id"]
    assert f'value="{first}" checked' in site.client.get(f"{URL}?thread=t&edit=1").text
    post_form(site, ("c.pdf", PDF), kept=[first])
    assert site.step(MINA, confirm=True)["executed"]
    assert site.received == [("a.png", RED), ("c.pdf", PDF)]


def test_a_file_that_the_plain_form_refuses_holds_back_the_submit_and_costs_nothing_else(make_site):
    photos = slots.File(accept=["image/*"], max=2, required=False)
    site = make_site(photos=photos, meta={"confirm_before_submit": False})
    page = post_form(site, ("a.html", HTML), ("b.png", BLUE)).text
    assert "take “a.html”" in page
    [kept] = site.stored()
    assert f'value="{kept}" checked' in page and 'value="Mina Park"' in page
    assert not site.contexts
    post_form(site, kept=[kept])
    assert site.received == [("b.png", BLUE)]


def test_a_first_upload_needs_no_token_and_sets_the_cookie(site):
    file = site.upload(RED + bytes(500_000), headers={}).json["file"]
    assert site.post(values={"photos": file["id"]}).json["slots"] == {"photos": [file]}


def test_the_plain_form_takes_a_file_for_an_item_of_a_group(make_site):
    site = make_site(photos=slots.List(slots.Object(what=slots.String(), picture=slots.File(accept=".png"))))
    site.submit = lambda values: [[each["what"], each["picture"][0].name] for each in values["photos"]]
    assert "multipart/form-data" in site.client.get(f"{URL}?plain").text

    def post(content):
        typed = {f"slot.{name}": value for name, value in LEAD.items()} | {"token": MINA["X-Intake-Token"]}
        item = {
            "slot.photos.0.what": "Door",
            "slot.photos.0.picture": ["", (io.BytesIO(content), "door.png")],
        }
        return site.client.post(f"{URL}?thread=t", data=typed | {"slot.photos": "0"} | item).text

    refused = post(HTML)
    assert "take “door.png”" in refused and 'value="Door"' in refused
    post(RED)
    assert site.step(MINA, confirm=True)["execution_result"] == [["Door", "door.png"]]


def test_a_folder_that_cannot_be_written_costs_nothing_that_was_typed_and_doctor_names_it(site):
    site.folder.write_text("not a folder")
    assert "didn&#39;t arrive whole" in post_form(site, ("a.png", RED)).text
    assert site.step(MINA)["slots"] == LEAD
    assert "Check INTAKE_UPLOADS" in site.app.test_cli_runner().invoke(args="intake doctor").output


def test_files_go_with_a_thread_to_another_device(make_site):
    site = make_site({"SECRET_KEY": "only for tests" * 3}, photos=slots.File(max=2))
    first = site.attach()
    with site.app.app_context():
        headers = OTHER | {"X-Intake-Link": site.intakes.resume_link("t").partition("#")[2]}
    thread_id = site.step(headers, thread_id=None, resume=True)["thread_id"]
    assert site.fetch(first, headers, thread_id).data == RED
    second = site.upload(BLUE, "side.png", headers, thread_id).json["file"]["id"]
    site.step(headers, thread_id=thread_id, values={"photos": [first, second]})
    assert site.step(headers, thread_id=thread_id, confirm=True)["executed"]
    assert site.received == [("front.png", RED), ("side.png", BLUE)]


def test_a_saved_copy_is_as_private_as_the_original(make_site, tmp_path):
    site = make_site(photos=slots.File())
    id = site.attach(b"A referral", "letter.txt")
    with site.app.app_context():
        assert site.intakes.file(id).save(tmp_path / "copies").stat().st_mode & 0o077 == 0
