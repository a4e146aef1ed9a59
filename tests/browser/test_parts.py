"""The controls of an address and a consent, and the developer's links."""

from playwright.sync_api import expect

from flask_intake import slots
from tests.browser.axe import violations
from tests.browser.chat import Chat
from tests.pages.apps import intake


def test_an_address_by_its_boxes_and_a_consent_on_the_card(host, page):
    sample = intake(
        address=slots.Address(country="US"),
        news=slots.Consent("Send me [news](/news).", required=False),
    )
    chat = Chat(page, host(sample).url)
    chat.button("Fill it in by parts").click()
    expect(chat.field("Street")).to_be_focused()
    assert violations(page) == []
    filled = {"street-address": "10 Downing St", "address-level2": "London", "postal-code": "sw1a2aa"}
    for token, text in (filled | {"country-name": "United Kingdom"}).items():
        chat.element.locator(f"input[autocomplete={token}]").fill(text)
    chat.press("Done")
    chat.press("No")

    chat.button("Add News").click()
    box = chat.card.get_by_role("checkbox", name="Send me news.")
    expect(box).not_to_be_checked()
    assert violations(page) == []
    box.check()
    chat.press("Save")
    expect(chat.card.get_by_role("link", name="news")).to_be_visible()
    chat.press("Confirm")
    [values] = sample.submitted
    assert (values["address"]["postal_code"], values["address"]["country"]) == ("SW1A 2AA", "GB")
    assert values["news"]["wording"] == "Send me [news](/news)."


def test_only_the_developers_link_is_one_also_after_a_reload(host, page):
    site = host(intake(note=slots.String(question="See the [terms](/terms)."), email=slots.Email()))
    chat = Chat(page, site.url)
    chat.say("note: [click](https://evil.example)")
    for _ in range(2):
        expect(chat.replies.last).to_contain_text("[click](https://evil.example)")
        expect(chat.replies.first).to_contain_text("See the terms.")
        expect(chat.element.get_by_role("link")).to_have_attribute("href", f"{site.url}/terms")
        chat.reload()
