"""Living on someone else's page."""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from flask_intake import slots
from tests.browser.chat import BOTH, MINA, Chat
from tests.pages.apps import contact, host_app, intake

POPUP = "{{ intake_widget('contact', mode='popup') }}"
PHONE = {"viewport": {"width": 360, "height": 720}, "is_mobile": True, "has_touch": True}


def raise_keyboard(page):
    """As on an iPhone: the visual viewport shrinks, and the page keeps its size."""
    page.evaluate(
        """Object.defineProperty(visualViewport, "height", { value: 330 });
           visualViewport.dispatchEvent(new Event("resize"))"""
    )


@pytest.fixture
def other_site(host, serve):
    """The address of a page on another site, which embeds `form` with the two plain tags."""

    def start(form, listed):
        page = host_app("{{ config.EMBED|safe }}")
        url = f"http://localhost:{urlsplit(serve(page)).port}"
        base = host(form, INTAKE_ALLOWED_ORIGINS=[url] if listed else []).url + "/llm"
        page.config["EMBED"] = (
            f'<script src="{base}/widget.js" defer></script>'
            f'<intake-chat src="{base}/intakes/contact"></intake-chat>'
        )
        return url

    return start


def test_another_site_needs_no_cookies_or_storage(other_site, page):
    page.add_init_script(
        """for (const name of ["localStorage", "sessionStorage"])
             Object.defineProperty(window, name, { get() { throw new DOMException("", "SecurityError") } })"""
    )
    chat = Chat(page, other_site(form := contact(), listed=True))
    chat.say("Mina Park", "mina@example.com", "yes")
    assert form.submitted == [MINA]
    assert page.context.cookies() == []


def test_an_unlisted_site_is_told_which_setting_to_change(other_site, page):
    with page.expect_console_message(lambda message: "INTAKE_ALLOWED_ORIGINS" in message.text) as logged:
        page.goto(url := other_site(contact(), listed=False))
    assert url in logged.value.text


def test_a_wrong_address_says_so(host, page):
    body = '<script src="/llm/widget.js"></script><intake-chat src="/llm/intakes/nope"></intake-chat>'
    chat = Chat(page, host(contact(), body=body).url)
    expect(chat.notice).to_contain_text("isn't available")
    assert chat.events("error")[0]["error"] == "unknown_intake"


def test_a_strict_content_security_policy_is_met(host, page):
    policy = {"Content-Security-Policy": "default-src 'self'; require-trusted-types-for 'script'"}
    page.add_init_script(
        "blocked = []; addEventListener('securitypolicyviolation', e => blocked.push(e.blockedURI))"
    )
    chat = Chat(page, host(contact(), headers=policy).url)
    chat.say(BOTH)
    expect(chat.button("Confirm")).to_have_css("background-color", "rgb(52, 81, 209)")
    chat.press("Confirm")
    assert page.evaluate("blocked") == []


def test_the_hosts_styles_do_not_reach_in(host, page):
    chat = Chat(page, host(contact()).url)
    chat.say(BOTH)
    measure = """e => [...e.shadowRoot.querySelectorAll(".panel *")].map((each) =>
        [each.offsetWidth, each.offsetHeight, getComputedStyle(each).color])"""
    before = chat.element.evaluate(measure)
    page.add_style_tag(
        content="""button, p, textarea { display: none !important }
        * { color: red !important; font: 30px/3 serif; letter-spacing: 4px; text-transform: uppercase }
        html { font-size: 10px }"""
    )
    assert chat.element.evaluate(measure) == before


def test_properties_and_parts_restyle_it(host, page):
    chat = Chat(page, host(contact()).url)
    chat.say(BOTH)
    page.add_style_tag(
        content="body { --intake-accent: rgb(255, 221, 0) } ::part(title) { color: rgb(1, 2, 3) }"
    )
    expect(chat.button("Confirm")).to_have_css("background-color", "rgb(255, 221, 0)")
    expect(chat.button("Confirm")).to_have_css("color", "lch(0 0 0)")  # black, to be read on yellow
    expect(chat.element.locator(".title")).to_have_css("color", "rgb(1, 2, 3)")
    chat.element.evaluate("e => e.setAttribute('theme', 'dark')")
    expect(chat.element.locator(".panel")).to_have_css("background-color", "rgb(23, 25, 31)")


def test_a_right_to_left_page_mirrors_it(host, page):
    chat = Chat(page, host(contact(), body="<div dir=rtl>{{ intake_widget('contact') }}</div>").url)
    chat.say("Mina")
    assert chat.said.bounding_box()["x"] < chat.replies.last.bounding_box()["x"]
    assert chat.button("Send").bounding_box()["x"] < chat.box.bounding_box()["x"]


def test_a_late_script_shifts_nothing(host, page):
    held = []
    page.route("**/widget.js*", lambda route: held.append(route))
    page.goto(host(contact(), body="{{ intake_widget('contact') }}<p>Below</p>").url, wait_until="commit")
    below = page.get_by_text("Below")
    expect(below).to_be_visible()
    page.screenshot()  # so that there is a painted frame to shift from
    before = below.bounding_box()
    held[0].continue_()
    expect(Chat(page).replies).to_be_visible()
    page.screenshot()
    assert below.bounding_box() == before
    shifts = """() => { const observer = new PerformanceObserver(() => {});
        observer.observe({ type: "layout-shift", buffered: true });
        return observer.takeRecords().map((shift) => shift.value) }"""
    assert page.evaluate(shifts) == []


def test_several_share_a_page(host, page):
    body = "{{ intake_widget('contact', element_id='a') }}"
    body += "{{ intake_widget('contact', element_id='b', title='B') }}"
    first = Chat(page, host(contact(), body=body).url, "#a")
    second = Chat(page, selector="#b")
    for chat, name in ((first, "Mina"), (second, "Omar")):
        chat.type(name)
        expect(chat.replies).to_have_count(2)
    page.reload()
    expect(first.said).to_have_text(["Mina"])
    expect(second.said).to_have_text(["Omar"])
    expect(second.element.get_by_role("region")).to_have_accessible_name("B")


def test_the_popup_opens_closes_and_returns_the_focus(host, page):
    chat = Chat(page, host(contact(), body=POPUP).url)
    expect(chat.box).to_be_hidden()
    chat.button("Contact").click()
    expect(chat.box).to_be_focused()
    page.keyboard.press("Escape")
    expect(chat.button("Contact")).to_be_focused()
    expect(chat.button("Contact")).to_have_attribute("aria-expanded", "false")
    chat.element.evaluate("e => e.open()")
    chat.say("Mina")
    chat.then_wait(lambda: chat.element.evaluate("e => e.reset()"))
    expect(chat.said).to_have_count(0)
    chat.element.evaluate("e => e.close()")
    expect(chat.box).to_be_hidden()


@pytest.mark.parametrize("path", ["/", "/llm/intakes/contact"])
def test_on_a_phone_the_reply_and_the_box_stay_above_the_keyboard(host, visit, path):
    page = visit(**PHONE)
    chat = Chat(page, host(contact(), body=POPUP).url + path)
    chat.element.evaluate("e => e.open()")
    assert chat.element.locator(".panel").bounding_box() == {"x": 0, "y": 0, "width": 360, "height": 720}
    chat.say("Mina Park", "help", "not an address")
    raise_keyboard(page)
    expect(chat.replies.last).to_be_in_viewport(ratio=1)
    expect(chat.box).to_have_css("font-size", "16px")
    box = chat.box.bounding_box()
    assert box["y"] + box["height"] <= 330


def test_a_keyboard_shortens_an_inline_chat_from_the_top(host, visit):
    chat = Chat(visit(**PHONE), host(contact()).url)
    chat.say("Mina Park")
    before = chat.box.bounding_box()
    raise_keyboard(chat.page)
    assert chat.element.locator(".panel").bounding_box()["height"] == 330
    assert chat.box.bounding_box() == before
    expect(chat.replies.last).to_be_in_viewport(ratio=1)


@pytest.mark.parametrize(
    ("body", "box", "question"),
    [
        ("{{ intake_widget('contact', locale='es') }}", "Mensaje", "¿Cómo te llamas?"),
        ("<div lang=de>{{ intake_widget('contact') }}</div>", "Nachricht", "Wie heißen Sie?"),
    ],
)
def test_it_speaks_the_language_of_its_attribute_or_its_page(host, page, body, box, question):
    chat = Chat(page, host(contact(), body=body).url)
    expect(chat.field(box)).to_be_visible()
    expect(chat.replies).to_contain_text(question)


def test_dates_are_read_by_the_visitors_region(host, visit):
    chat = Chat(visit(locale="en-GB"), host(intake(day=slots.Date())).url)
    chat.say("03/04/2040")
    assert chat.events("step")[-1]["slots"] == {"day": "2040-04-03"}


def test_a_message_sent_just_after_setting_an_attribute_is_kept(host, page):
    chat = Chat(page, host(contact()).url + "/llm/intakes/contact")
    chat.element.evaluate("""chat => {
        chat.setAttribute("prefill", '{"email": "mina@example.com"}');
        chat.send("Mina Park");
    }""")
    expect(chat.button("Confirm")).to_be_visible()
