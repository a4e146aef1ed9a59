"""A visitor in one browser and a member of staff in another."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.axe import violations
from tests.browser.chat import MINA, Chat
from tests.pages.apps import contact, intake_app


class Restartable:
    """One address. What is behind it can be stopped, and begun again with nothing but the database."""

    def __init__(self, folder):
        self.intake = contact(handoff=lambda self, values, context: None)
        self.folder, self.app, self.requests = folder, None, []
        self.start()

    def start(self):
        app = intake_app(self.folder, self.intake, body="{{ intake_widget('contact') }}")
        app.extensions["intake"]["intake"].hooks.staff = lambda: {"staff": "Sam"}
        self.app = app

    def stop(self):
        self.app = None

    def __call__(self, environ, start_response):
        self.requests.append(environ["PATH_INFO"])
        if app := self.app:
            return app(environ, start_response)
        start_response("502 Bad Gateway", [])
        return []


@pytest.fixture
def site(tmp_path, serve):
    site = Restartable(tmp_path)
    site.url = serve(site)
    return site


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def reply(page, text):
    page.get_by_label("Reply as Sam").fill(text)
    press(page, "Send")


def test_from_a_handoff_to_one_row_with_a_restart_in_the_middle(site, visit):
    staff, page = visit(), visit()
    staff.goto(f"{site.url}/llm/console/")
    chat = Chat(page, site.url)
    from_staff = chat.element.locator(".bubble.staff")
    chat.say("Mina Park")
    assert not any("messages" in path or "handoff" in path for path in site.requests)
    chat.say("get me a person")
    expect(chat.element.locator(".presence")).to_have_text("Someone is online now.")
    expect(staff.get_by_text("Waiting", exact=True)).to_be_visible()
    staff.get_by_role("link", name="Mina Park").click()
    transcript = staff.get_by_role("log")

    reply(staff, "Hello <b>Mina</b>")
    expect(from_staff).to_have_text(["Hello <b>Mina</b>"])
    expect(from_staff).to_have_attribute("data-who", "Sam")
    expect(page.get_by_role("button", name="Back to the form")).to_have_count(0)
    replies = chat.replies.count()

    # One reply is stored but not yet fetched as the server stops, and the visitor writes while it is away.
    page.route("**/messages", lambda route: route.abort())
    reply(staff, "How can I help?")
    expect(transcript).to_contain_text("How can I help?")
    site.stop()
    chat.type("I have lost my address")
    expect(chat.notice).to_contain_text(re.compile("Reconnecting|didn't get through"))
    reply(staff, "Take your time")
    expect(staff.get_by_role("alert")).to_be_visible()
    site.start()
    page.unroute("**/messages")
    page.evaluate("dispatchEvent(new Event('online'))")
    expect(transcript.get_by_text("I have lost my address")).to_have_count(1)
    press(staff, "Send")  # the draft is still in its box
    everything = ["Hello <b>Mina</b>", "How can I help?", "Take your time"]
    expect(from_staff).to_have_text(everything)
    assert chat.replies.count() == replies

    staff.get_by_text("Fill in or correct answers").click()
    staff.get_by_label("Email", exact=True).fill(MINA["email"])
    assert violations(staff) == violations(page) == []
    press(staff, "Save answers")
    expect(staff.locator("#answers")).to_contain_text(MINA["email"])
    chat.reload()
    expect(from_staff).to_have_text(everything)
    press(staff, "Hand back to the form")
    expect(chat.card).to_contain_text(MINA["email"])
    assert site.intake.submitted == []
    chat.press("Confirm")
    expect(staff.locator(".badge")).to_have_text("Submitted")
    assert site.intake.submitted == [MINA]
    expect(from_staff).to_have_text(everything)
    expect(chat.said).to_have_text(["Mina Park", "get me a person", "I have lost my address", "Confirm"])
    expect(transcript.locator(".staff p")).to_have_text(everything)
    assert violations(staff, ["light"]) == violations(page, ["light"]) == []


def test_a_visitor_who_has_left_comes_back_by_the_email(tmp_path, serve, visit):
    emails, form = [], contact(handoff=lambda self, values, context: None)
    mail = {"INTAKE_MAILER": emails.append, "MAIL_DEFAULT_SENDER": "forms@example.com"}
    app = intake_app(tmp_path, form, SECRET_KEY="s" * 32, INTAKE_PUBLIC_URL="https://acme.example", **mail)
    service, url, staff = app.extensions["intake"]["intake"], serve(app), app.test_client()
    service.hooks.staff = lambda: {"staff": "Sam"}
    first = Chat(visit(), f"{url}/llm/intakes/contact")
    first.say("get me a person", MINA["email"])
    first.page.close()
    staff.post("/llm/console/threads/1/reply", data={"text": "Sorry for the wait"})
    service.store.outbox.close()
    staff.post("/llm/console/threads/1/deliver")
    link = re.search(r"https://acme.example(\S+)", emails[0].get_content())[1]

    page = visit()
    page.goto(url + link)
    from_staff = page.locator(".bubble.staff")
    expect(from_staff).to_have_text(["Sorry for the wait"])
    staff.post("/llm/console/threads/1/reply", data={"text": "Are you there?"})
    expect(from_staff).to_have_text(["Sorry for the wait", "Are you there?"])
    service.store.outbox.close()


def test_neither_side_needs_javascript(site, visit):
    staff, page = (visit(java_script_enabled=False) for _ in range(2))
    page.goto(f"{site.url}/llm/intakes/contact")
    page.get_by_label("Name").fill("Mina Park")
    press(page, "Talk to a person")
    staff.goto(f"{site.url}/llm/console/")
    staff.get_by_role("link", name="Mina Park").click()
    press(staff, "Take this thread")
    reply(staff, "Hello")
    page.get_by_role("link", name="Check for replies").click()
    expect(page.get_by_role("listitem").last).to_have_text("Sam: Hello")
    page.get_by_label("Message").fill("Never mind")
    press(page, "Send")
    staff.reload()
    expect(staff.get_by_role("log")).to_contain_text("Never mind")
    press(staff, "Close the thread")
    page.reload()
    expect(page.get_by_text("Our staff have closed this conversation.")).to_be_visible()


def test_a_visitor_who_will_not_wait_goes_back_to_the_form(site, visit):
    chat = Chat(visit(), site.url)
    chat.say("Mina Park")
    chat.say("get me a person")
    expect(chat.element.locator(".presence")).to_have_text("Nobody is online right now.")
    chat.press("Back to the form")
    expect(chat.element.locator(".presence")).to_have_count(0)
    chat.say(MINA["email"])
    chat.press("Confirm")
    assert site.intake.submitted == [MINA]


def test_the_inbox_catches_up_with_a_thread_that_is_too_old_to_be_watched(site, visit, monkeypatch):
    monkeypatch.setattr("flask_intake.storage.staff.inbox.WATCHED", 1)
    staff, old = visit(), Chat(visit(), site.url)
    old.say("Mina Park")
    site.app.test_client().post("/llm/intakes/contact/step", json={"message": "Ava Ruiz"})
    staff.clock.install()
    staff.goto(f"{site.url}/llm/console/")
    old.say("get me a person")
    staff.clock.fast_forward(31_000)
    expect(staff.get_by_text("Waiting", exact=True)).to_be_visible()
    expect(staff).to_have_title(re.compile(r"^\(1 handed off\)"))
