"""Repeated groups, sections and endings: in the widget, and in the plain form with JavaScript off."""

from playwright.sync_api import expect

from flask_intake import Invalid, Stop, slots
from tests.browser.axe import violations
from tests.browser.chat import Chat
from tests.pages.apps import intake

PHONE = {"width": 360, "height": 740}


def household(**members):
    def validate_people_age(self, value, context):
        if value > 120:
            raise Invalid("Nobody is that old.")

    person = slots.Object(
        name=slots.Name(),
        age=slots.Integer(),
        school=slots.String(when=lambda values: values["age"] < 18),
        pin=slots.String(label="PIN", sensitive=True, required=False),
    )
    return intake(
        town=slots.String(section="Home"),
        people=slots.List(person, min=0, section="Household"),
        pets=slots.Boolean(section="Household"),
        validate_people_age=validate_people_age,
        **members,
    )


def test_items_by_chip_and_as_rows_of_the_card(host, visit):
    page = visit(viewport=PHONE)
    chat = Chat(page, host(sample := household()).url)
    chat.say("Ely")
    expect(chat.element.locator(".count")).to_have_text("Household · 1 of 3")
    chat.say("Ann Roy 40 and Bo Roy 38")
    chat.press("Yes")
    chat.say("Cy Roy", "70")
    chat.press("No")
    chat.press("No")
    expect(chat.card.get_by_role("heading")).to_have_text(["Home", "Household"])

    chat.button("Edit Person 2").click()
    expect(chat.field("Name")).to_be_focused()
    assert violations(page) == []
    chat.press("Remove")
    chat.button("Add Person").click()
    for label, text in {"Name": "Di Roy", "Age": "9", "PIN": "4821"}.items():
        chat.field(label).fill(text)
    chat.press("Save")
    expect(chat.replies.last).to_contain_text("What is the school for Di Roy?")
    chat.say("Hill School")
    chat.button("Edit Person 3").click()
    chat.field("Age").fill("19")
    chat.press("Save")
    expect(chat.card).to_contain_text("Di Roy, age 19, PIN ••••")
    expect(chat.element.locator(".log")).not_to_contain_text("4821")
    assert violations(page) == []
    chat.press("Confirm")
    assert sample.submitted[0]["people"] == [
        {"name": "Ann Roy", "age": 40},
        {"name": "Cy Roy", "age": 70},
        {"name": "Di Roy", "age": 19, "pin": "4821"},
    ]


def test_the_plain_form_adds_mends_and_removes_items(host, visit):
    site, page = host(sample := household()), visit(java_script_enabled=False, viewport=PHONE)
    page.goto(f"{site.url}/llm/intakes/sample")

    def fill(number, **texts):
        for label, text in texts.items():
            page.get_by_role("group", name=f"Person {number}").get_by_label(label).fill(text)

    def press(name):
        page.get_by_role("button", name=name).click()

    fill(1, Name="Ann Roy", Age="40")
    press("Add another")
    expect(page.locator(".problem")).to_have_count(0)
    expect(page.get_by_role("group", name="Person 2").get_by_label("Name")).to_be_focused()
    fill(2, Name="Di Roy", Age="900", PIN="4821")
    page.get_by_label("Town").fill("Ely")
    page.get_by_label("No", exact=True).check()
    page.get_by_label("Town").press("Enter")
    expect(page.get_by_text("Nobody is that old.")).to_be_visible()
    expect(page.get_by_role("group", name="Person 2").get_by_label("Age")).to_have_value("900")
    fill(2, Age="9")
    press("Continue")
    fill(2, School="Hill School")
    press("Continue")
    page.get_by_role("link", name="Edit").click()
    assert "4821" not in page.content()
    page.get_by_label("Remove Person 1").check()
    press("Continue")
    expect(page.get_by_role("heading", level=2)).to_have_text(["Home", "Household"])
    press("Confirm")
    expect(page.get_by_text("Start another")).to_be_visible()
    assert sample.submitted[0]["people"] == [
        {"name": "Di Roy", "age": 9, "school": "Hill School", "pin": "4821"}
    ]


def too_far(self, value, context):
    if value != "Ely":
        raise Stop("We only cover Ely.", outcome="too_far")


def no_pets(self, values, context):
    if values["pets"]:
        raise Stop("We can't take pets.")


def test_an_ending_can_be_corrected_by_its_button_or_on_the_card(host, page):
    chat = Chat(page, host(household(validate_town=too_far, validate=no_pets)).url)
    chat.say("Oslo")
    chat.reload()
    expect(chat.replies.last).to_contain_text("We only cover Ely.")
    chat.press("Edit Town")
    chat.say("Ely")
    chat.press("None")
    chat.press("Yes")
    expect(chat.replies.last).to_contain_text("We can't take pets.")
    expect(chat.button("Confirm")).to_have_count(0)
    assert violations(page) == []
    chat.button("Edit Pets").click()
    chat.field("Pets").select_option("No")
    chat.press("Save")
    chat.press("Confirm")
    expect(chat.receipt).to_be_visible()


def test_an_ending_in_the_plain_form(host, visit):
    site, page = host(household(validate_town=too_far)), visit(java_script_enabled=False)
    page.goto(f"{site.url}/llm/intakes/sample")
    page.get_by_label("Town").fill("Oslo")
    page.get_by_role("button", name="Continue").click()
    expect(page.get_by_text("We only cover Ely.")).to_be_visible()
    page.get_by_role("link", name="Edit").click()
    page.get_by_label("Town").fill("Ely")
    page.get_by_label("No", exact=True).check()
    page.get_by_role("button", name="Continue").click()
    expect(page.get_by_role("button", name="Confirm")).to_be_visible()
