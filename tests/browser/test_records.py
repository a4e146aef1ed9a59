"""Records, signed links and finishing later, in the widget and without JavaScript."""

import re

import pytest
from flask import request
from playwright.sync_api import expect

from tests.browser.axe import violations
from tests.browser.chat import MINA, Chat
from tests.pages.apps import contact
from tests.smtp import text_of


@pytest.fixture
def site(host):
    rows, sent, seen = {7: MINA, 8: {"name": "Tova Berg", "email": "tova@example.com"}}, [], []
    site = host(
        form := contact(load=lambda self, context: rows.get(context.record)),
        body="{{ intake_widget('contact', record=request.args.get('id', none)|int(none)) }}",
        identify=lambda: request.cookies.get("user"),
        SECRET_KEY="test",
        INTAKE_PUBLIC_URL="http://example.test",
        INTAKE_MAILER=sent.append,
        MAIL_DEFAULT_SENDER="desk@example.com",
    )
    site.app.before_request(lambda: seen.append(f"{request.url} {request.referrer}"))
    site.form, site.sent, site.seen, site.intakes = form, sent, seen, site.app.blueprints["intake"]
    site.here = lambda link: link.replace("http://example.test", site.url)
    return site


def link_to(site, record):
    with site.app.app_context():
        return site.here(site.intakes.link("contact", record=record))


def follow(page, link):
    chat = Chat(page)
    page.goto(link)
    expect(chat.replies.first).to_be_visible()
    return chat


def test_a_widget_edits_its_record(site, page):
    chat = Chat(page, f"{site.url}?id=7")
    chat.say("my email is now park@example.com")
    expect(chat.card).to_contain_text("Was: mina@example.com")
    assert violations(page) == []

    page.goto(f"{site.url}?id=8")
    expect(chat.card).to_contain_text("Tova Berg")
    expect(chat.said).to_have_count(0)
    page.goto(f"{site.url}?id=7")
    chat.press("Confirm")
    expect(chat.receipt).to_contain_text("Was: mina@example.com")
    assert site.form.submitted == [MINA | {"email": "park@example.com"}]


def test_a_link_leaves_its_token_in_no_address_and_can_be_revoked(site, page):
    chat = follow(page, link := link_to(site, 7))
    expect(chat.card).to_contain_text("Mina Park")
    stored = page.evaluate("JSON.stringify([localStorage, document.cookie, document.referrer])")
    assert link[-32:] not in page.url + stored + str(site.seen)

    with site.app.app_context():
        site.intakes.revoke_link(link)
    chat.type("yes")
    expect(chat.notice).to_contain_text("This link no longer works.")
    page.goto(link)
    expect(page.get_by_role("heading")).to_contain_text("This link no longer works.")
    assert violations(page) == [] and "Mina" not in page.content() and not site.form.submitted


def test_without_javascript_a_link_is_pasted_and_a_widget_is_a_button(site, visit):
    page = visit(java_script_enabled=False)
    page.goto(link := link_to(site, 7))
    page.get_by_label("paste the whole link").fill(link)
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Confirm")).to_be_visible()
    assert "Mina Park" in page.locator("dl").inner_text()

    page.goto(f"{site.url}?id=8")
    page.get_by_role("button", name="Contact").click()
    page.get_by_role("link", name="Edit").click()
    page.get_by_label("Name").fill("Tova Lind")
    page.keyboard.press("Enter")
    expect(page.locator("main")).to_contain_text("Was: Tova Berg")
    page.get_by_role("button", name="Confirm").click()
    expect(page.locator("main")).to_contain_text("been sent")


def test_the_button_mails_a_link_that_goes_on_in_another_browser(site, visit):
    chat = Chat(visit(), site.url)
    chat.say("Mina Park")
    chat.press("Finish later")
    assert violations(chat.page) == []
    chat.say("home@example.com")
    site.app.extensions["intake"]["intake"].store.outbox.close()
    link = re.search(r"http\S+", text_of(site.sent[0]))[0]

    other = follow(visit(), site.here(link))
    expect(other.said.first).to_have_text("Mina Park")
    other.type(MINA["email"])
    expect(other.card).to_be_visible()
    chat.reload()
    expect(chat.notice).to_contain_text("moved to another browser")
    expect(chat.said).to_have_count(0)
    other.button("Confirm").click()
    other.button("Start another").click()
    expect(other.replies.last).to_contain_text("name")
    assert site.form.submitted == [MINA]


def test_a_user_goes_on_in_another_browser_and_can_start_over(site, visit):
    laptop, phone = visit(), visit()
    for page in (laptop, phone):
        page.context.add_cookies([{"name": "user", "value": "7", "url": site.url}])
    Chat(laptop, site.url).say("Mina Park")
    chat = Chat(phone, site.url)
    chat.say(MINA["email"])
    expect(chat.card).to_contain_text("Mina Park")
    chat.then_wait(lambda: chat.element.evaluate("(chat) => chat.reset()"))
    expect(chat.said).to_have_count(0)
