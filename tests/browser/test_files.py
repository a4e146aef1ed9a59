"""Attaching files in the chat, on the card and in the plain form."""

import pytest
from playwright.sync_api import expect

from flask_intake import slots
from tests.browser.axe import violations
from tests.browser.chat import Chat
from tests.files.samples import BLUE, HTML, PDF, RED
from tests.pages.apps import contact, host_app, intake

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}

_GIVE = """(box, [kind, name, bytes]) => {
  const data = new DataTransfer();
  data.items.add(new File([new Uint8Array(bytes)], name));
  const options = { bubbles: true, cancelable: true, dataTransfer: data, clipboardData: data };
  box.dispatchEvent(kind === "drop" ? new DragEvent(kind, options) : new ClipboardEvent(kind, options));
}"""


def file(name, content):
    return {"name": name, "mimeType": "image/png", "buffer": content}


@pytest.fixture
def claim():
    def submit(self, values, context):
        for upload in values["photos"]:
            with upload.open() as content:
                self.submitted.append((upload.name, content.read()))

    return intake(photos=slots.File(accept=["image/*", ".pdf"], max=3, max_size=1_000_000), submit=submit)


def attached(chat, count):
    expect(chat.element.locator(".file")).to_have_count(count)
    expect(chat.element.locator("progress")).to_have_count(0)


def test_a_form_with_no_file_does_not_fetch_the_control(host, page):
    fetched = []
    page.on("request", lambda request: fetched.append(request.url))
    Chat(page, host(contact()).url).say("Mina Park", "mina@example.com")
    assert not [url for url in fetched if "file" in url]


def test_files_are_chosen_dropped_pasted_removed_and_edited_on_the_card(host, page, claim, tmp_path):
    policy = {"Content-Security-Policy": "default-src 'self'"}
    chat = Chat(page, host(claim, headers=policy, INTAKE_UPLOADS=tmp_path / "uploads").url)
    chat.field("Choose files").set_input_files([file("<b>front.png", RED), file("fake.png", HTML)])
    expect(chat.element).to_contain_text("I can't take “fake.png”. I can take: images, PDF.")
    chat.box.evaluate(_GIVE, ["drop", "side.png", list(BLUE)])
    chat.box.evaluate(_GIVE, ["paste", "quote.pdf", list(PDF)])
    attached(chat, 3)
    expect(chat.element.locator("canvas")).to_have_count(2)
    chat.box.evaluate(_GIVE, ["drop", "fourth.png", list(RED)])
    expect(chat.element).to_contain_text("at most 3 files")
    assert violations(page) == []
    chat.button("Remove side.png").click()
    chat.press("Done")

    chat.reload()
    expect(chat.card.locator("canvas")).to_have_count(1)
    chat.button("Edit Photos").click()
    chat.button("Remove quote.pdf").click()
    chat.field("Choose files").set_input_files(file("rear.png", BLUE))
    attached(chat, 2)
    assert violations(page) == []
    chat.press("Save")
    chat.press("Confirm")
    assert claim.submitted == [("<b>front.png", RED), ("rear.png", BLUE)]


def test_a_phone_on_another_site_takes_a_photo_and_typing_sends_it(host, serve, visit, claim, tmp_path):
    site = host(claim, INTAKE_ALLOWED_ORIGINS=["*"], INTAKE_UPLOADS=tmp_path / "uploads")
    body = (
        f'<script src="{site.url}/llm/widget.js"></script><intake-chat src="{site.url}/llm/intakes/sample">'
    )
    policy = f"default-src 'self'; script-src {site.url}; connect-src {site.url}"
    chat = Chat(visit(**PHONE), serve(host_app(body + "</intake-chat>", {"Content-Security-Policy": policy})))
    expect(chat.field("Take a photo")).to_have_attribute("capture", "environment")
    chat.field("Take a photo").set_input_files(file("huge.png", RED + bytes(1_000_000)))
    expect(chat.element).to_contain_text("“huge.png” is too large")
    chat.field("Take a photo").set_input_files(file("image.png", RED))
    attached(chat, 1)
    chat.say("here you go")
    chat.reload()
    expect(chat.card.locator("canvas")).to_have_count(1)
    chat.press("Confirm")
    assert claim.submitted == [("image.png", RED)]


def test_done_waits_for_an_upload_and_a_failed_one_costs_no_other(host, page, claim, tmp_path):
    chat, held = Chat(page, host(claim, INTAKE_UPLOADS=tmp_path / "uploads").url), []
    chat.field("Choose files").set_input_files(file("front.png", RED))
    attached(chat, 1)
    page.route("**/files?*", lambda route: held.append(route))
    with page.expect_request("**/files?*"):
        chat.field("Choose files").set_input_files(file("side.png", BLUE))
    chat.button("Done").click()
    expect(chat.element.get_by_role("progressbar", name="side.png")).to_be_visible()
    expect(chat.said).to_have_count(0)
    held[0].abort()
    expect(chat.element).to_contain_text("“side.png” didn't arrive whole")
    chat.press("Done")
    expect(chat.card).to_contain_text("front.png")


def test_attached_files_outlive_a_reload_and_one_is_removed_by_typing(host, page, claim, tmp_path):
    chat = Chat(page, host(claim, INTAKE_UPLOADS=tmp_path / "uploads").url)
    chat.field("Choose files").set_input_files([file("front.png", RED), file("side.png", BLUE)])
    attached(chat, 2)
    chat.reload()
    expect(chat.element.locator("canvas")).to_have_count(2)
    chat.press("Done")
    chat.say("add another photo")
    attached(chat, 2)
    chat.say("remove the first photo")
    chat.press("Confirm")
    assert claim.submitted == [("side.png", BLUE)]


def test_a_sensitive_file_leaves_nothing_in_the_tab(host, page, tmp_path):
    form = intake(passport=slots.File(sensitive=True))
    chat = Chat(page, host(form, INTAKE_UPLOADS=tmp_path / "uploads").url)
    chat.field("Choose a file").set_input_files(file("passport.png", RED))
    attached(chat, 1)
    chat.reload()
    expect(chat.field("Choose a file")).to_be_attached()
    attached(chat, 0)


def test_the_plain_form_takes_files_without_javascript(host, visit, claim, tmp_path):
    page = visit(java_script_enabled=False)
    page.goto(host(claim, INTAKE_UPLOADS=tmp_path / "uploads").url + "/llm/intakes/sample")
    page.locator("[type=file]").set_input_files(
        [file("huge.png", RED + bytes(1_000_000)), file("a.png", RED)]
    )
    page.get_by_role("button", name="Continue").click()
    expect(page.locator(".problem")).to_contain_text("too large")
    expect(page.get_by_role("checkbox", name="a.png")).to_be_checked()
    page.get_by_role("button", name="Continue").click()
    page.get_by_role("button", name="Confirm").click()
    expect(page.locator(".outcome")).to_be_visible()
    assert claim.submitted == [("a.png", RED)]


def test_an_item_of_a_group_has_a_file_in_the_chat_and_on_the_card(host, page, tmp_path):
    form = intake(expenses=slots.List(slots.Object(what=slots.String(), receipt=slots.File())))
    chat = Chat(page, host(form, INTAKE_UPLOADS=tmp_path / "uploads").url)
    chat.say("Taxi")
    chat.field("Choose a file").set_input_files(file("wrong.png", RED))
    attached(chat, 1)
    chat.press("Done")
    chat.say("no")
    chat.reload()
    chat.element.get_by_role("button", name="Edit").click()
    chat.field("Choose a file").set_input_files(file("taxi.png", BLUE))
    expect(chat.element.locator(".file")).to_have_text(["taxi.png"])
    chat.press("Save")
    chat.press("Confirm")
    assert [(each["what"], each["receipt"][0].name) for each in form.submitted[0]["expenses"]] == [
        ("Taxi", "taxi.png")
    ]
