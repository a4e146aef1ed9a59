"""Pages and browsers that the widget doesn't expect."""

from playwright.sync_api import expect

from tests.browser.chat import Chat
from tests.pages.apps import contact


def test_a_page_whose_script_fails_leads_to_the_plain_form(host, page):
    page.route("**/widget.js*", lambda route: route.abort())
    page.goto(host(contact()).url + "/llm/intakes/contact")
    page.get_by_role("link", name="Contact").click()
    expect(page.get_by_label("Email")).to_be_visible()


def test_a_browser_without_light_dark_gets_a_solid_panel(host, page):
    def as_if_unknown(route):
        route.fulfill(
            body=route.fetch().text().replace("light-dark(", "unknown("), content_type="text/javascript"
        )

    page.route("**/widget.js*", as_if_unknown)
    chat = Chat(page, host(contact()).url)
    expect(chat.element.locator(".panel")).to_have_css("background-color", "rgb(255, 255, 255)")


def test_a_popup_inside_a_transformed_ancestor_stays_in_the_windows_corner(host, page):
    widget = "{{ intake_widget('contact', mode='popup') }}"
    body = f'<div style="transform: translateZ(0); height: 3000px"><button>Buy</button>{widget}</div>'
    chat = Chat(page, host(contact(), body=body).url)
    expect(chat.element.locator(".launcher")).to_be_in_viewport(ratio=1)
    page.get_by_role("button", name="Buy").click()  # the page is still within reach
    chat.element.locator(".launcher").click()
    expect(chat.box).to_be_in_viewport(ratio=1)
