"""Parts of the widget that are fetched only when a reply needs them."""

from playwright.sync_api import expect

from tests.browser.chat import BOTH, Chat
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
    page.route("**/widget/summary.js*", lambda route: route.abort())
    chat = Chat(page, host(contact()).url)
    chat.type(BOTH)
    expect(chat.notice).to_contain_text("Reconnecting")
    expect(chat.card).to_have_count(0)
    page.unroute("**/widget/summary.js*")
    expect(chat.card).to_contain_text("Mina Park")
    chat.press("Confirm")
    expect(chat.receipt).to_be_visible()
