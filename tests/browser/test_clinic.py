"""The demo's clinic, from the first message to the emails and their links."""

import datetime as dt
import re

from icalendar import Calendar
from playwright.sync_api import expect

from demo_app.intakes import clinic
from demo_app.intakes.clinic import ZONE
from demo_app.models import Visit
from tests.browser.axe import violations
from tests.browser.chat import BOTH, Chat
from tests.smtp import smtp_server, text_of


def calendar_in(message):
    [file] = message.iter_attachments()
    return Calendar.from_ical(file.get_content())


def mondays_around_a_change_of_clocks():
    """At 9 am, a week apart."""
    today, week = dt.datetime.now(ZONE).date(), dt.timedelta(7)
    monday = dt.datetime.combine(today + dt.timedelta(21 - today.weekday()), dt.time(9), ZONE)
    while monday.utcoffset() == (monday + week).utcoffset():
        monday += week
    return monday, monday + week


def test_a_patient_books_by_typing_and_moves_and_cancels_by_link(demo, visit, monkeypatch):
    monkeypatch.setattr(clinic, "DAYS_AHEAD", 300)
    first, second = mondays_around_a_change_of_clocks()
    monday = first.date()

    def open_chat(url):
        return Chat(visit(timezone_id=ZONE.key), url)

    def link_in(message, label):
        return site.url + re.search(rf"{label}.*\s+http://localhost:5000(\S+)", text_of(message))[1]

    def follow(message, label):
        return open_chat(link_in(message, label))

    with smtp_server() as inboxes:
        site = demo(**inboxes.config)
        chat = open_chat(f"{site.url}/examples/clinic_booking")
        chat.say(f"any morning in the week of {monday:%B} {monday.day}", "monday at 9", BOTH)
        chat.press("Confirm")
        assert [row.opening(ZONE) for row in site.rows(Visit)] == [(first, "Dr Lee")]
        assert "Dr Lee" in text_of(inboxes.wait_for("clinic@example.com"))
        [booked] = calendar_in(copy := inboxes.wait_for("mina@example.com")).events
        assert (booked.start, booked.end) == (first, first + dt.timedelta(minutes=45))

        other = open_chat(f"{site.url}/examples/clinic_booking")
        other.say(asking := f"{monday:%B} {monday.day} at 9am")
        expect(other.replies.last).to_contain_text("That time isn't free.")

        chat = follow(copy, "Move it")
        chat.say("the week after at the same time")
        chat.press("Confirm")
        assert [row.opening(ZONE) for row in site.rows(Visit)] == [(second, "Dr Lee")]
        [moved] = calendar_in(copy := inboxes.wait_for("mina@example.com", 2)).events
        assert (moved["uid"], moved.start) == (booked["uid"], second)
        assert abs(moved.start - booked.start - dt.timedelta(7)) == dt.timedelta(hours=1)
        assert moved["sequence"] >= booked["sequence"]
        other.say(asking)
        expect(other.replies.last).to_contain_text("Got it")

        chat.page.goto(link_in(copy, "Move it"))  # in the browser that has just used such a link
        expect(chat.button("Confirm")).to_be_visible()

        chat = follow(copy, "Cancel it")
        expect(chat.replies.last).to_contain_text("Do you want to cancel this?")
        chat.say("yes, cancel it")
        assert site.rows(Visit) == []
        cancelled = calendar_in(copy := inboxes.wait_for("mina@example.com", 3))
        assert text_of(copy).startswith("This has been cancelled.")
        assert (cancelled["method"], cancelled.events[0]["uid"]) == ("CANCEL", booked["uid"])


def test_a_day_and_a_time_are_picked_from_chips_in_the_visitors_zone(demo, visit):
    site, page = demo(), visit(timezone_id="Pacific/Honolulu", viewport={"width": 360, "height": 740})
    chat = Chat(page, f"{site.url}/llm/intakes/clinic_booking")
    days, times = chat.element.locator(".offers .day"), chat.element.locator(".time")
    chat.press("Later days")
    chat.then_wait(days.last.click)
    expect(days.last).to_have_attribute("aria-pressed", "true")
    expect(chat.element.locator(".offers")).to_contain_text("Honolulu Time")
    assert violations(page) == []
    chat.then_wait(times.last.click)
    chat.say(BOTH)

    chat.button("Edit Visit").click()
    chat.then_wait(chat.card.locator(".day").first.click)
    chat.then_wait(times.first.click)
    chat.press("Confirm")
    [(start, dentist)] = (row.opening(ZONE) for row in site.rows(Visit))
    assert (start.weekday(), start.hour, dentist) == (0, 9, "Dr Lee")
