"""Answering: the text box, the controls beside it, and the summary card."""

import datetime as dt

import pytest
from playwright.sync_api import expect

from flask_intake import slots
from tests.browser.chat import BOTH, MINA, Chat
from tests.pages.apps import contact, intake

MARKUP = "<img src=x onerror=alert(1)>"


def test_each_kind_of_slot_has_its_control(host, page):
    form = intake(
        size=slots.Choice({1: "Small", 2: "Large"}),
        gift=slots.Boolean(),
        extras=slots.MultiChoice(["Tea", "Jam", "Oil"]),
        floor=slots.Choice([f"Floor {n}" for n in range(20)]),
        day=slots.Date(),
        start=slots.Time(),
        call=slots.DateTime(),
        note=slots.String(required=False, ask=True),
        email=slots.Email(),
    )
    chat = Chat(page, host(form).url)
    chat.press("Large")
    chat.press("No")
    chat.field("Tea").check()
    chat.field("Oil").check()
    chat.press("Done")
    chat.field("Floor").select_option("Floor 13")
    chat.press("Done")
    for label, value in (("Day", "2040-06-20"), ("Start", "07:00"), ("Call", "2040-06-19T09:30")):
        chat.field(label).fill(value)
        chat.press("Done")
    chat.press("Skip")
    expect(chat.element.get_by_role("progressbar")).to_have_accessible_name("7 of 8")
    expect(chat.field("Your answers so far")).to_contain_text("Tea and Oil")
    expect(chat.box).to_have_attribute("inputmode", "email")
    expect(chat.box).to_have_attribute("autocomplete", "email")
    chat.say("mina@example.com", "yes")
    assert form.submitted == [
        {
            "size": 2,
            "gift": False,
            "extras": ["Tea", "Oil"],
            "floor": "Floor 13",
            "day": dt.date(2040, 6, 20),
            "start": dt.time(7),
            "call": dt.datetime(2040, 6, 19, 9, 30, tzinfo=dt.UTC),
            "email": "mina@example.com",
        }
    ]


def test_the_shared_chat_offers_its_intakes_as_chips(host, page):
    site = host(contact(), intake("order", size=slots.Integer()), body="{{ intake_widget() }}", prefix=None)
    chat = Chat(page, site.url)
    chat.press("Contact")
    expect(chat.replies.last).to_contain_text("What is your name?")


def test_the_box_grows_and_shift_enter_breaks_a_line(host, page):
    chat = Chat(page, host(form := intake(story=slots.Text())).url)
    before = chat.box.bounding_box()["height"]
    for word in "abcd":
        chat.box.press(word)
        chat.box.press("Shift+Enter")
    assert chat.box.bounding_box()["height"] > before
    chat.then_wait(lambda: chat.box.press("Enter"))
    chat.press("Confirm")
    assert form.submitted == [{"story": "a\nb\nc\nd"}]


@pytest.mark.parametrize("key", [{"isComposing": True}, {"keyCode": 229}])
def test_enter_that_accepts_an_ime_candidate_sends_nothing(host, page, key):
    chat = Chat(page, host(contact()).url)
    chat.box.fill("みな")
    chat.box.dispatch_event("keydown", {"key": "Enter", **key})
    expect(chat.said).to_have_count(0)
    expect(chat.box).to_have_value("みな")


def test_a_secret_is_never_shown_or_stored(host, page):
    chat = Chat(page, host(form := intake(name=slots.Name(), pin=slots.String(sensitive=True))).url)
    chat.say("Mina")
    expect(chat.box).to_have_attribute("type", "password")
    expect(chat.box).to_be_focused()
    held = []
    page.route("**/step", lambda route: held.append(route), times=1)
    chat.type("zq4821")
    expect(chat.said.last).to_have_text("••••")
    expect(chat.element.locator(".typing")).to_be_visible()
    chat.then_wait(held[0].continue_)
    chat.button("Edit Pin").click()
    expect(chat.field("Pin")).to_have_value("")
    chat.field("Pin").fill("zq9977")
    chat.press("Save")
    page.route("**/step", lambda route: held.append(route), times=1)
    chat.type("my pin is zq9977")
    expect(chat.element.locator(".typing")).to_be_visible()
    expect(chat.said.last).to_have_text("…")
    chat.then_wait(held[1].continue_)
    chat.press("Confirm")
    everything = "e => e.shadowRoot.innerHTML + JSON.stringify([localStorage, sessionStorage, events])"
    assert "zq" not in chat.element.evaluate(everything)
    assert form.submitted == [{"name": "Mina", "pin": "zq9977"}]


def test_rows_are_edited_added_and_removed_in_place(host, page):
    form = contact(guests=slots.Integer(max=9, required=False), note=slots.String(required=False))
    chat = Chat(page, host(form).url)
    chat.say(f"{BOTH} note: hello")
    chat.button("Edit Name").click()
    expect(chat.button("Confirm")).to_have_count(0)
    page.keyboard.press("Escape")
    expect(chat.button("Edit Name")).to_be_focused()

    chat.button("Add Guests").click()
    chat.field("Guests").fill("four")
    chat.press("Save")
    chat.button("Edit Note").click()
    chat.press("Remove")
    chat.button("Edit Guests").click()
    chat.field("Guests").fill("12")
    chat.press("Save")
    expect(chat.card).to_contain_text("at most 9")
    expect(chat.element.locator(".old-card[inert]")).to_have_count(2)
    chat.press("Confirm")
    assert form.submitted == [MINA | {"guests": 4}]


def test_start_another_begins_a_new_thread(host, page):
    chat = Chat(page, host(form := contact(meta={"success_message": "Welcome, {name}."})).url)
    chat.say(BOTH, "yes", "yes please")
    expect(chat.receipt).to_contain_text("Welcome, Mina Park.")
    assert len(chat.events("submitted")) == 1
    chat.press("Start another")
    expect(chat.said).to_have_count(0)
    chat.say(BOTH, "yes")
    assert form.submitted == [MINA, MINA]


def test_starting_over_asks_first(host, page):
    chat = Chat(page, host(contact()).url)
    chat.say("Mina")
    chat.button("Start over").click()
    expect(chat.said).to_have_count(1)
    chat.then_wait(chat.notice.get_by_role("button", name="Start over").click)
    chat.reload()
    expect(chat.said).to_have_count(0)


def test_markup_typed_as_a_name_stays_text(demo, page):
    site = demo()
    chat = Chat(page, f"{site.url}/llm/intakes/quote_request")
    chat.say("Branding", "$900", "skip", f"name: {MARKUP}")
    expect(chat.said.last).to_contain_text(MARKUP)
    expect(chat.field("Your answers so far")).to_contain_text(MARKUP)
    chat.say("mina@example.com")
    expect(chat.card).to_contain_text(MARKUP)
    chat.press("Confirm")
    expect(chat.receipt).to_contain_text(MARKUP)
    expect(page.locator("img")).to_have_count(0)
