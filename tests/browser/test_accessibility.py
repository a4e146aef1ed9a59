"""axe-core in each state, light and dark; the keyboard; and what a screen reader is told."""

from playwright.sync_api import expect

from demo_app.models import BookingLead
from flask_intake import slots
from tests.browser.axe import violations
from tests.browser.chat import Chat
from tests.pages.apps import contact, intake


def everything():
    return intake(
        size=slots.Choice(["Small", "Large"], required=False, ask=True),
        extras=slots.MultiChoice(["Tea", "Jam"], description="Pick any."),
        floor=slots.Choice([f"Floor {n}" for n in range(20)]),
        day=slots.Date(),
        story=slots.Text(),
        pin=slots.String(sensitive=True),
        guests=slots.Integer(max=9, required=False),
    )


def test_no_state_of_the_chat_has_a_violation(host, page):
    chat = Chat(page, host(everything()).url + "/llm/intakes/sample")
    for answer in ("Large", "Tea", "Floor 3", "2040-06-20", "A long story", "4821", "guests: 4"):
        assert violations(page) == [], f"before {answer}"
        chat.say(answer)
    chat.button("Edit Guests").click()
    assert violations(page) == []
    chat.field("Guests").fill("12")
    chat.press("Save")
    chat.button("Start over").click()
    assert violations(page) == []
    held = []
    page.route("**/step", lambda route: held.append(route), times=1)
    chat.button("Confirm").click()
    expect(chat.element.locator(".typing")).to_be_visible()
    assert violations(page) == []
    held[0].continue_()
    expect(chat.receipt).to_be_visible()
    assert violations(page) == []


def test_no_other_ending_has_a_violation(host, page):
    sample = intake(name=slots.Name(), email=slots.Email(), handoff=lambda self, values, context: None)
    chat = Chat(page, host(sample).url + "/llm/intakes/sample")
    for messages in (["Mina", "cancel"], ["yes"], ["Start another", "get me a person"]):
        for message in messages:
            (chat.press if message == "Start another" else chat.say)(message)
        assert violations(page) == []
    page.route("**/step", lambda route: route.abort())
    chat.type("Hello?")
    expect(chat.button("Try again")).to_be_visible(timeout=15_000)
    assert violations(page) == []


def test_the_open_popup_has_no_violation(host, page):
    chat = Chat(page, host(contact(), body="{{ intake_widget('contact', mode='popup') }}").url)
    chat.button("Contact").click()
    assert violations(page) == []


def test_no_page_of_the_plain_form_has_a_violation(host, page):
    url = host(everything()).url
    page.goto(f"{url}/llm/intakes/sample?plain")
    page.get_by_role("button", name="Continue").click()
    expect(page.get_by_label("Tea")).to_be_focused()  # the first field with a problem
    assert violations(page) == []
    page.get_by_label("Tea").check()
    page.get_by_label("Floor").select_option("Floor 3")
    for label, value in (("Day", "2040-06-20"), ("Story", "Long"), ("Pin", "4821")):
        page.get_by_label(label).fill(value)
    for button, following in (("Continue", "Edit"), ("Confirm", "Start another")):
        page.get_by_role("button", name=button).click()
        expect(page.get_by_role("link", name=following)).to_be_visible()
        page.wait_for_load_state()
        assert violations(page) == []
    page.goto(f"{url}/llm/intakes/missing")
    assert violations(page) == []


def test_a_booking_by_keyboard_alone(demo, page):
    site = demo()
    chat, keys = Chat(page, f"{site.url}/llm/intakes/booking_lead"), page.keyboard

    def enter():
        chat.then_wait(lambda: keys.press("Enter"))

    for answer in ("Mina Park", "mina@example.com", "June 20", "6pm", "10pm", "The Old Mill"):
        keys.type(answer)
        enter()
    for key in ("Shift+Tab", "Shift+Tab", "Enter", "G", "Tab"):  # Confirm, Add Package, Gold, Save
        keys.press(key)
    enter()
    expect(chat.box).to_be_focused()
    keys.press("Shift+Tab")
    enter()
    expect(chat.box).to_be_focused()
    assert [lead.package for lead in site.rows(BookingLead)] == ["Gold"]


def test_each_reply_is_announced_once_and_nothing_else_is(host, page):
    chat = Chat(page, host(contact()).url)
    chat.say("Mina")
    chat.reload()
    expect(chat.element.get_by_role("log")).to_have_attribute("aria-live", "off")
    chat.element.evaluate(
        """({ shadowRoot }) => {
        window.announced = [];
        new MutationObserver((changes) => {
          for (const node of changes.flatMap((change) => [...change.addedNodes])) {
            const region = (node.closest ? node : node.parentElement)?.closest("[aria-live], [role=status]");
            if (region && region.ariaLive !== "off") announced.push(node.textContent);
          }
        }).observe(shadowRoot, { childList: true, subtree: true });
        }"""
    )
    chat.say("nonsense", "mina@example.com")
    *replies, card = page.evaluate("announced")
    assert replies == chat.replies.all_inner_texts()[-2:]
    assert "mina@example.com" in card
