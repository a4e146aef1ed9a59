"""Reloads, other tabs, slow links and lost replies."""

import threading

import pytest
from playwright.sync_api import expect

from flask_intake import slots
from tests.browser.chat import BOTH, MINA, Chat
from tests.pages.apps import contact, count_threads, intake


def five_questions():
    return intake(**{name: slots.Integer() for name in ("one", "two", "three", "four", "five")})


def lose_reply(route):
    route.fetch()
    route.abort()


def test_loading_a_page_leaves_no_trace(host, page):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    site = host(contact(), body="{{ intake_widget('contact', prefill={'name': 'Mina'}) }}")
    expect(Chat(page, site.url).replies).to_contain_text("email")
    assert count_threads(site.app) == 0
    assert page.context.storage_state() == {"cookies": [], "origins": []}
    assert all(url.startswith(site.url) for url in requests)


def test_a_reload_resumes_with_no_second_greeting(host, page):
    chat = Chat(page, host(five_questions()).url)
    chat.say("1", "2", "3")
    before = chat.element.locator(".bubble").all_inner_texts()
    chat.reload()
    expect(chat.element.locator(".bubble")).to_have_text(before)
    expect(chat.replies.last).to_contain_text("four", ignore_case=True)
    chat.say("4", "5", "yes")
    chat.reload()
    expect(chat.receipt).to_be_visible()
    assert chat.events("submitted") == []


def test_three_presses_of_confirm_on_a_slow_submit_are_one_submit(host, page):
    release, calls = threading.Event(), []
    form = contact(submit=lambda self, values, context: calls.append(release.wait(15)))
    site = host(form, INTAKE_SUBMIT_WAIT=0.05)
    chat = Chat(page, site.url)
    chat.say(BOTH)
    other = Chat(page.context.new_page(), site.url)
    chat.button("Confirm").evaluate("button => [1, 2, 3].forEach(() => button.click())")
    expect(chat.element.locator(".typing")).to_be_visible()
    with other.page.expect_response("**/step") as waiting:
        other.button("Confirm").click()
    assert waiting.value.json()["status"] == "submitting"
    release.set()
    expect(chat.receipt).to_be_visible()
    expect(other.receipt).to_be_visible()
    expect(chat.said).to_have_count(2)
    assert calls == [True]


@pytest.mark.parametrize("agree", [lambda tab: tab.press("Confirm"), lambda tab: tab.say("yes")])
def test_an_old_card_in_another_tab_is_refused(host, page, agree):
    site = host(form := contact())
    old = Chat(page, site.url)
    old.say(BOTH)
    Chat(page.context.new_page(), site.url).say("name: Mina Lee")
    agree(old)
    expect(old.replies.last).to_contain_text("out of date")
    expect(old.card).to_contain_text("Mina Lee")
    assert form.submitted == []


def test_messages_typed_ahead_keep_their_order_and_confirm_nothing_unseen(host, page):
    chat = Chat(page, host(form := contact()).url)
    held = []
    page.route("**/step", lambda route: held.append(route), times=1)
    for message in ("Mina Park", "mina@example.com", "yes"):
        chat.type(message)
    expect(chat.said).to_have_count(3)
    held[0].continue_()
    expect(chat.replies).to_have_count(4)
    roles = chat.element.locator(".bubble").evaluate_all("all => all.map(each => each.classList[1])")
    assert roles == ["assistant", "visitor"] * 3 + ["assistant"]
    assert form.submitted == []


def test_a_lost_reply_is_fetched_again_and_applied_once(host, page):
    site = host(five_questions())
    chat = Chat(page, site.url)
    page.route("**/step", lose_reply, times=1)
    chat.say("7")
    assert chat.events("step")[-1]["slots"] == {"one": 7}
    expect(chat.said).to_have_text(["7"])
    assert count_threads(site.app) == 1


def test_after_a_long_outage_the_text_is_kept_for_try_again(host, page):
    chat = Chat(page, host(five_questions()).url)
    sent = []
    page.on("request", lambda each: each.post_data and sent.append(each.post_data_json["request_id"]))
    page.route("**/step", lose_reply)
    page.evaluate("{ const real = setTimeout; setTimeout = (f, ms) => real(f, ms < 5000 ? ms / 50 : ms) }")
    chat.say("7")
    assert chat.events("error")[0]["error"] == "network"
    expect(chat.said).to_have_text(["7"])
    page.unroute("**/step")
    chat.press("Try again")
    assert chat.events("step")[-1]["slots"] == {"one": 7}
    assert (len(sent), len(set(sent))) == (5, 1)
    expect(chat.notice).to_be_empty()


def test_a_rate_limit_is_waited_out(host, page):
    chat = Chat(page, host(five_questions()).url)
    refusal = {"status": 429, "headers": {"Retry-After": "40"}, "json": {"error": "rate_limited"}}
    page.route("**/step", lambda route: route.fulfill(**refusal), times=1)
    page.clock.install()
    chat.type("1")
    expect(chat.notice).to_have_text("Reconnecting…")
    page.clock.fast_forward(10_000)
    expect(chat.replies).to_have_count(1)
    page.clock.fast_forward(30_000)
    expect(chat.replies).to_have_count(2)


def test_a_refusal_in_the_apps_own_json_is_shown_and_the_chat_goes_on(host, page):
    chat = Chat(page, host(contact()).url)
    page.route("**/step", lambda route: route.fulfill(status=401, json={"msg": "Token expired"}), times=1)
    chat.say("Mina Park")
    expect(chat.notice).to_have_text("That didn't get through.")
    expect(chat.box).to_have_value("Mina Park")
    chat.say("Mina Park")
    expect(chat.replies.last).to_contain_text("email")


def test_a_message_that_is_too_long_goes_back_in_the_box(host, page):
    chat = Chat(page, host(contact()).url)
    chat.say(essay := "word " * 2100 + "end")
    expect(chat.notice).to_contain_text("too long")
    expect(chat.box).to_have_value(essay)
    expect(chat.said).to_have_count(0)


def test_a_failed_submit_keeps_the_card(host, page):
    outcomes = [lambda: 1 / 0, lambda: "ok"]
    chat = Chat(page, host(contact(submit=lambda self, values, context: outcomes.pop(0)())).url)
    chat.say(BOTH)
    chat.press("Confirm")
    expect(chat.replies.last).to_contain_text("Your answers are safe")
    chat.press("Confirm")
    assert chat.events("submitted")[0]["execution_result"] == "ok"


def test_signing_out_starts_afresh_and_keeps_what_was_typed(host, page):
    user = ["mina"]
    chat = Chat(page, host(contact(), identify=lambda: user[0]).url)
    chat.say("Mina Park")
    user[0] = None
    chat.say("mina@example.com")
    expect(chat.replies).to_have_text(["Hello! What is your name?"])
    expect(chat.box).to_have_value("mina@example.com")


def test_a_form_that_prefill_completes_takes_one_press(host, page):
    site = host(form := contact(), body="{{ intake_widget('contact', prefill=" + repr(MINA) + ") }}")
    Chat(page, site.url).press("Confirm")
    assert form.submitted == [MINA]


def test_a_time_zone_that_the_server_lacks_is_left_out(host, page):
    page.add_init_script(
        "Intl.DateTimeFormat.prototype.resolvedOptions = () => ({ timeZone: 'Etc/Unknown' })"
    )
    expect(Chat(page, host(contact()).url).replies).to_contain_text("What is your name?")
