"""The plain form, in what only a browser does: history, frames and focus."""

import pytest
from playwright.sync_api import expect

from flask_intake import slots
from tests.browser.axe import violations
from tests.pages.apps import contact, host_app, intake

FORM = "/llm/intakes/contact?plain"


@pytest.fixture
def page(visit):
    return visit(java_script_enabled=False)


def send(page, button="Continue", **fields):
    for label, value in fields.items():
        page.get_by_label(label).fill(value)
    page.get_by_role("button", name=button).click()


def test_back_leads_to_the_page_before_and_another_form_is_plain_too(host, page):
    page.goto(host(form := contact()).url + FORM)
    send(page, Name="Mina Park", Email="mina")
    expect(page.locator(".problem")).to_be_visible()
    send(page, Email="mina@example.com")
    expect(page.get_by_role("button", name="Confirm")).to_be_visible()
    page.go_back()
    send(page, Name="Mina Lee", Email="mina@example.com")
    send(page, "Confirm")
    expect(page.get_by_role("link", name="Start another")).to_have_attribute("href", f"{FORM}=1")
    assert form.submitted == [{"name": "Mina Lee", "email": "mina@example.com"}]


def test_it_works_in_a_listed_sites_frame_which_gets_no_cookie(host, serve, page):
    site = host(form := contact(), INTAKE_ALLOWED_ORIGINS=["*"])
    other = serve(host_app(f'<iframe title="Contact" height="600" src="{site.url}{FORM}"></iframe>'))
    page.goto(other.replace("127.0.0.1", "localhost"))
    frame = page.frame_locator("iframe")
    send(frame, Name="Mina Park", Email="mina@example.com")
    send(frame, "Edit")
    expect(frame.get_by_label("Name")).to_have_value("Mina Park")
    send(frame, Name="Mina Lee")
    send(frame, "Confirm")
    expect(frame.locator(".outcome")).to_be_visible()
    assert form.submitted == [{"name": "Mina Lee", "email": "mina@example.com"}]
    assert page.context.cookies() == []


def test_a_field_has_its_question_its_format_and_its_zone_and_a_new_one_says_so(host, visit):
    form = intake(
        "contact",
        remote=slots.Boolean(question="Will you work from home?"),
        call=slots.Time(required=False),
        pin=slots.String(label="Door PIN", example="4821", when=lambda values: values["remote"] is False),
    )
    page = visit()
    page.goto(host(form, INTAKE_TIMEZONE="America/Chicago").url + FORM)
    expect(page.get_by_label("No")).to_have_accessible_description("Will you work from home?")
    expect(page.get_by_label("Call")).to_have_accessible_description("Time zone: Central Time.")
    page.get_by_label("No").check()
    send(page)
    pin = page.get_by_label("Door PIN")
    expect(pin).to_be_focused()
    expect(pin).to_have_accessible_description("Your answers have added this question. For example: 4821.")
    assert violations(page) == []
