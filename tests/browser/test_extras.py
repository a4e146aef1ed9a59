"""Parts of the widget that are fetched only when a reply needs them."""

from playwright.sync_api import expect

from tests.browser.chat import BOTH, MINA, Chat
from tests.browser.network import fail_once_then_hold, release, wait_until_held
from tests.pages.apps import contact


def test_no_extra_is_fetched_with_the_page(page, host):
    fetched = []
    page.on("request", lambda request: fetched.append(request.url))
    chat = Chat(page, host(contact()).url)
    assert not [url for url in fetched if "/widget/" in url]
    chat.say(BOTH)
    expect(chat.card).to_have_css("border-top-width", "1px")
    assert len([url for url in fetched if "/widget/" in url]) == 1


def test_a_summary_that_does_not_load_waits_for_another_try(page, host):
    held = fail_once_then_hold(page, "**/widget/summary.js*")
    chat = Chat(page)
    page.goto(
        host(contact(), body=f"{{{{ intake_widget('contact', prefill={MINA}) }}}}").url, wait_until="commit"
    )
    wait_until_held(page, held)
    expect(chat.card).to_have_count(0)
    release(page, held)
    expect(chat.card).to_contain_text("Mina Park")
    chat.button("Confirm").click()
    expect(chat.receipt).to_be_visible()
