"""What a visitor has entered is never lost, and never goes twice."""

import pytest
from playwright.sync_api import expect

from flask_intake import slots
from tests.browser.chat import BOTH, Chat
from tests.browser.network import fail_once_then_hold, release
from tests.pages.apps import contact, intake


def two_times():
    return intake(start=slots.Time(), end=slots.Time())


@pytest.mark.parametrize(("again", "left"), [("6pm", ""), ("6 pm", "6 pm")])
def test_a_message_typed_again_while_it_is_stuck_answers_no_other_question(host, page, again, left):
    chat = Chat(page, host(two_times()).url)
    held = fail_once_then_hold(page, "**/step")
    chat.type("6pm")
    expect(chat.notice).to_contain_text("Reconnecting")
    chat.type(again)
    chat.then_wait(lambda: release(page, held))
    expect(chat.said).to_have_text(["6pm"])
    expect(chat.box).to_have_value(left)
    assert chat.events("step")[-1]["slots"] == {"start": "18:00"}


def test_a_draft_and_a_stuck_message_outlive_a_reload(host, page):
    chat = Chat(page, host(two_times()).url)
    chat.box.fill("about 6")
    chat.reload()
    expect(chat.box).to_have_value("about 6")
    page.route(
        "**/step", lambda route: route.abort() if "6pm" in route.request.post_data else route.fallback()
    )
    chat.type("6pm")
    chat.reload()
    expect(chat.box).to_have_value("6pm")
    assert "6pm" not in page.evaluate("JSON.stringify([localStorage, sessionStorage])")


def test_no_draft_is_left_by_a_form_with_a_secret(host, page):
    chat = Chat(page, host(contact(pin=slots.String(sensitive=True))).url)
    chat.box.fill("my pin is 4821")
    chat.reload()
    expect(chat.box).to_have_value("")


def test_ok_with_a_row_open_shows_the_edit_and_submits_nothing(host, page):
    chat = Chat(page, host(form := contact()).url)
    chat.say(BOTH)
    chat.button("Edit Name").click()
    chat.field("Name").fill("Mina Lee")
    chat.say("ok")
    assert form.submitted == []
    chat.say("ok")
    assert form.submitted[0]["name"] == "Mina Lee"


def test_ticked_boxes_go_with_what_is_typed(host, page):
    chat = Chat(page, host(intake(extras=slots.MultiChoice(["Cake", "Band", "Flowers"]))).url)
    chat.field("Cake").check()
    chat.say("and flowers")
    assert chat.events("step")[-1]["slots"] == {"extras": ["Cake", "Flowers"]}


def test_each_tab_keeps_its_own_conversation(host, page):
    site = host(contact())
    first, second = Chat(page, site.url), Chat(page.context.new_page(), site.url)
    first.say("Mina Park")
    second.say("Ava Smith")
    for tab, name in ((first, "Mina Park"), (second, "Ava Smith")):
        tab.reload()
        expect(tab.said).to_have_text([name])
    first.then_wait(lambda: first.element.evaluate("chat => chat.reset()"))
    first.reload()
    expect(first.said).to_have_text(["Ava Smith"])
    expect(Chat(page.context.new_page(), site.url).said).to_have_text(["Ava Smith"])
