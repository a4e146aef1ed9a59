"""The demo, from end to end."""

import datetime as dt
import socket
from importlib import import_module

import pytest
from playwright.sync_api import expect

from demo_app.models import BookingLead, Toy
from tests.browser.axe import violations
from tests.browser.chat import Chat


def test_a_booking_in_natural_sentences_is_one_row(demo, page):
    site = demo()
    chat = Chat(page, f"{site.url}/examples/booking_lead")
    chat.say("Hi, I'm Mina Park and my email is mina@example.com", "Is there parking?")
    expect(chat.replies.last).to_contain_text("free parking")
    chat.say("How much is Gold?")
    expect(chat.replies.last).to_contain_text("$900")
    chat.say("It's on June 20 from 6 to 10pm", "The Old Mill", "We're expecting 80 guests")
    assert site.rows(BookingLead) == []
    chat.press("Confirm")

    [lead] = site.rows(BookingLead)
    assert (lead.name, lead.email, lead.location) == ("Mina Park", "mina@example.com", "The Old Mill")
    assert (lead.event_date.month, lead.event_date.day, lead.guest_count) == (6, 20, 80)
    assert (lead.start_time, lead.end_time) == (dt.time(18), dt.time(22))
    expect(chat.receipt).to_contain_text("You're pencilled in")
    expect(page.get_by_role("table")).to_contain_text("18:00:00")
    assert violations(page) == []


def test_the_shared_chat_creates_one_toy(demo, page):
    site = demo()
    chat = Chat(page, site.url)
    chat.say("I want a red race car toy for $12", "Supra", "what other categories are there?")
    expect(chat.replies.last).to_contain_text("puzzle")
    chat.say("make it lego", "yes")
    [toy] = site.rows(Toy)
    assert (toy.name, toy.category, toy.price_cents, toy.color) == ("Supra", "lego", 1200, "red")


def test_each_suggestion_on_the_home_page_is_understood(demo, page):
    chat = Chat(page, demo().url)
    for suggestion, answers in zip(page.locator(".tries button").all(), (6, 3, 2, 3), strict=True):
        suggestion.click()
        expect(chat.said).to_have_text([suggestion.inner_text()])
        expect(chat.element.locator(".answer")).to_have_count(answers)
        chat.then_wait(lambda: chat.element.evaluate("chat => chat.reset()"))


def test_a_suggestion_does_not_throw_away_a_form_in_progress(demo, page):
    chat = Chat(page, demo().url)
    chat.say("I want a red race car toy for $12")
    chat.then_wait(page.get_by_role("button", name="I need a quote").click)
    expect(chat.said).to_have_count(2)
    expect(chat.element.locator(".answers")).to_contain_text("$12")


def test_a_booking_completes_while_the_model_hangs(demo, page):
    import_module("openai.resources.chat")  # or, on a busy machine, loading it would use up the time-out
    with socket.create_server(("127.0.0.1", 0)) as silent:
        site = demo(
            INTAKE_MODEL="any",
            INTAKE_MODEL_BASE_URL=f"http://127.0.0.1:{silent.getsockname()[1]}/v1",
            INTAKE_MODEL_TIMEOUT=1,
            INTAKE_MODEL_ALWAYS=True,
        )
        chat = Chat(page, f"{site.url}/llm/intakes/booking_lead")
        chat.say("Mina Park", "mina@example.com", "June 20 from 6 to 10pm", "The Old Mill", "yes")
        silent.settimeout(1)
        silent.accept()[0].close()  # the model really was called
    assert len(site.rows(BookingLead)) == 1


def test_a_booking_without_javascript(demo, visit):
    site, page = demo(), visit(java_script_enabled=False)
    page.goto(f"{site.url}/llm/intakes/booking_lead")
    for label, value in {
        "Name": "Mina Park",
        "Email": "mina@example.com",
        "Event date": "2040-06-20",
        "Start time": "18:00",
        "End time": "22:00",
        "Location": "The Old Mill",
    }.items():
        page.get_by_label(label).fill(value)
    page.get_by_label("Gold").check()
    page.get_by_role("button", name="Continue").click()
    page.get_by_role("button", name="Confirm").click()
    expect(page.get_by_role("link", name="Start another")).to_be_visible()
    page.reload()
    [lead] = site.rows(BookingLead)
    assert (lead.package, lead.guest_count) == ("Gold", None)


@pytest.mark.parametrize("path", ["/", "/popup", "/themed"])
def test_the_showcase_is_accessible_and_fits_a_phone(demo, visit, path):
    page = visit(viewport={"width": 360, "height": 720})
    chat = Chat(page, demo().url + path)
    if path != "/popup":
        expect(chat.box).to_be_in_viewport(ratio=1)
    assert violations(page) == []
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_on_a_phone_a_long_summary_leads_to_its_confirm_button(demo, visit):
    chat = Chat(visit(viewport={"width": 360, "height": 760}), f"{demo().url}/examples/booking_lead")
    more, confirm = chat.button("Scroll down to confirm"), chat.button("Confirm")
    expect(more).to_be_hidden()
    chat.say("name: Mina Park", "email: mina@example.com", "event date: August 14", "start time: 5pm")
    chat.say("end time: 11pm", "location: Lakeside Pavilion", "guest count: 120")
    chat.element.scroll_into_view_if_needed()
    expect(chat.card.locator(".row").first).to_be_in_viewport(ratio=1)
    expect(more).to_be_in_viewport(ratio=1)
    assert violations(chat.page) == []
    more.click()
    expect(confirm).to_be_in_viewport(ratio=1)
    expect(more).to_be_hidden()
    assert chat.events("submitted") == []
