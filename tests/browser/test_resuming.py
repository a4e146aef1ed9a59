"""One browser, several records and several people."""

import pytest
from flask import request
from playwright.sync_api import expect

from tests.browser.axe import violations
from tests.browser.chat import MINA, Chat
from tests.pages.apps import contact


def test_each_record_has_a_thread_of_its_own(host, page):
    saved = []
    form = contact(submit=lambda self, values, context: saved.append((context.client["id"], values["email"])))
    body = (
        "{{ intake_widget('contact', context={'id': request.args.id}, prefill={'name': request.args.name}) }}"
    )
    url = host(form, body=body).url
    Chat(page, f"{url}?id=1&name=Mina").say("mina@example.com")

    page.goto(f"{url}?id=2&name=Tova")
    (chat := Chat(page)).wait_for_event(0)
    expect(chat.said).to_have_count(0)
    chat.say("tova@example.com", "yes")

    page.goto(f"{url}?id=1&name=Mina")
    chat.wait_for_event(0)
    chat.press("Confirm")
    assert saved == [("2", "tova@example.com"), ("1", "mina@example.com")]
    assert "Mina" not in page.evaluate("JSON.stringify(localStorage)")


@pytest.mark.parametrize("answer", ["Continue", "Start over", "typing"])
def test_whoever_signs_in_is_asked_about_a_visitors_answers(host, page, answer):
    site = host(form := contact(), identify=lambda: request.cookies.get("user"))
    chat = Chat(page, site.url)
    chat.say("Mina Park")
    page.context.add_cookies([{"name": "user", "value": "7", "url": site.url}])
    page.reload()
    expect(chat.notice).to_contain_text("before you signed in")
    expect(chat.element).not_to_contain_text("Mina")
    assert violations(page) == []

    if answer != "typing":
        chat.then_wait(chat.notice.get_by_role("button", name=answer).click)
    if answer != "Continue":
        chat.type("Tova Berg")
        expect(chat.replies.last).to_contain_text("email")
    chat.say("mina@example.com", "yes")
    assert form.submitted == [MINA if answer == "Continue" else MINA | {"name": "Tova Berg"}]
