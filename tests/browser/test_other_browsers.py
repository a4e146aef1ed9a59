"""One whole booking in each of the other two engines, by keyboard and mouse."""

import datetime as dt
import os
from contextlib import ExitStack

import pytest
from selenium.common import (
    ElementClickInterceptedException,
    NoSuchShadowRootException,
    StaleElementReferenceException,
)
from selenium.webdriver import Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from demo_app.models import BookingLead
from tests.browser.webdrivers import firefox, webkit
from tests.servers import NotInstalled

# Selenium's own WebKitGTK class sets this off.
pytestmark = pytest.mark.filterwarnings("ignore:setting remote_server_addr:DeprecationWarning")


@pytest.fixture(params=[firefox, webkit])
def browser(request, serve):  # `serve` is named so that the browser closes before its server does
    with ExitStack() as running:
        try:
            browser = running.enter_context(request.param())
        except NotInstalled as reason:
            (pytest.fail if os.getenv("CI") == "true" else pytest.skip)(str(reason))
        browser.set_window_size(1200, 1000)
        yield browser


class Widget:
    def __init__(self, browser):
        redrawing = (
            ElementClickInterceptedException,
            NoSuchShadowRootException,
            StaleElementReferenceException,
        )
        self.wait = WebDriverWait(browser, 60, 0.05, redrawing)

    def find(self, selector, text=""):
        """The last such element with that text, once it can be seen."""

        def found(browser):
            root = browser.find_element(By.TAG_NAME, "intake-chat").shadow_root
            elements = reversed(root.find_elements(By.CSS_SELECTOR, selector))
            fitting = (each for each in elements if text in each.get_property("textContent"))
            return next((each for each in fitting if each.is_displayed()), None)

        return self.wait.until(found, f"There is no {selector} with {text!r}")

    def press(self, selector, text=""):
        self.wait.until(lambda _: self.find(selector, text).click() is None, f"{selector} is covered")

    def asks(self, words):
        self.find(".assistant:last-child", words)

    def say(self, message):
        self.find(".composer .input").send_keys(message, Keys.ENTER)


def bottom(element):
    return element.parent.execute_script("return arguments[0].getBoundingClientRect().bottom", element)


def test_a_booking_with_a_reload_and_an_edit_is_one_row(demo, browser):
    site, chat = demo(), Widget(browser)
    browser.get(f"{site.url}/examples/booking_lead")
    chat.asks("name")
    chat.say("Hi, I'm Mina Park and my email is mina@example.com")
    chat.asks("date")
    chat.say("It's on June 20 from 6 to 10pm")
    chat.asks("Where")

    browser.refresh()
    chat.find(".visitor", "June 20")
    chat.say("Is there parking?")
    chat.asks("free parking")
    chat.say("How much is Gold?")
    chat.asks("$900")  # by now the transcript scrolls
    chat.find(".composer .input").send_keys("many words " * 12)  # the box grows, but not over the question
    chat.wait.until(lambda _: bottom(chat.find(".assistant")) <= bottom(chat.find(".scroller")))
    chat.find(".composer .input").clear()
    chat.say("The Old Mill")
    chat.press("[aria-label$='Package']")
    chat.press(".editor option", "Gold")
    chat.press(".editor button", "Save")
    chat.find(".card .row", "Gold")
    assert site.rows(BookingLead) == []
    chat.press(".card:enabled .confirm")
    chat.find(".receipt", "You're pencilled in")

    [lead] = site.rows(BookingLead)
    assert (lead.name, lead.email, lead.location) == ("Mina Park", "mina@example.com", "The Old Mill")
    assert (lead.event_date.month, lead.event_date.day, lead.package) == (6, 20, "Gold")
    assert (lead.start_time, lead.end_time) == (dt.time(18), dt.time(22))
