"""Visitors who speak Spanish, French or German."""

import calendar
import re

import pytest
from babel import Locale
from playwright.sync_api import expect

from demo_app.languages import FOLDER
from demo_app.models import BookingLead
from flask_intake.wording import CATALOGUES, words_for
from flask_intake.wording.catalogues import open_catalogue
from tests.browser.axe import violations
from tests.browser.chat import Chat
from tests.pages.apps import contact


@pytest.mark.parametrize("answer", ["abort", "refuse"])
def test_an_error_before_the_first_reply_is_in_the_pages_language(host, page, answer):
    source = "/llm/intakes/contact" if answer == "abort" else "/llm/intakes/gone"
    body = f'<script src="/llm/widget.js"></script><div lang="de"><intake-chat src="{source}"></div>'
    site = host(contact(), body=body)
    if answer == "abort":
        page.add_init_script("const wait = setTimeout; window.setTimeout = (then) => wait(then)")  # no pauses
        page.route("**/step", lambda route: route.abort())
    page.goto(site.url)
    expect(page.get_by_role("status")).to_contain_text("Dieser Chat ist gerade nicht verfügbar.")
    expect(page.get_by_role("button", name="Senden")).to_be_visible()


BOOKINGS = {
    "es": (
        "Español",
        "Hola, soy Ana Ruiz y mi correo es ana@example.com",
        "Es el 20 de junio, de 18:00 a 22:00",
        "En el Molino Viejo",
        "Seremos 80 invitados",
        "Sí, envíalo",
    ),
    "fr": (
        "Français",
        "Bonjour, je m’appelle Ana Ruiz et mon e-mail est ana@example.com",
        "C’est le 20 juin, de 18 h à 22 h",
        "Au Vieux Moulin",
        "Nous attendons 80 invités",
        "Oui, envoyez-le",
    ),
    "de": (
        "Deutsch",
        "Hallo, ich heiße Ana Ruiz und meine E-Mail ist ana@example.com",
        "Am 20. Juni von 18 bis 22 Uhr",
        "In der Alten Mühle",
        "Wir erwarten 80 Gäste",
        "Ja, bitte absenden",
    ),
}
# All that can be seen or heard, inside the widget too. Code and column names are left out.
READ_THE_PAGE = """() => {
  const read = (node) => {
    if (node.nodeType === Node.TEXT_NODE) return [node.data];
    if (node.matches?.("[translate=no], code, script, style, noscript, .languages, .code")) return [];
    const spoken = ["aria-label", "placeholder", "title", "data-who"].map((at) => node.getAttribute?.(at));
    return [...spoken, ...[...(node.shadowRoot ?? node).childNodes].flatMap(read)];
  };
  return read(document.documentElement).filter(Boolean).join("\\n");
}"""


def words_of(texts):
    return set(re.findall(r"[^\W\d_]{3,}", re.sub(r"\{\w+\}|%\(\w+\)s|<.*?>", " ", " ".join(texts)).lower()))


def english_words(language):
    """Those of our sentences and the demo's that no translation has, as it has "chat" or "budget"."""
    paths = [path for folder in (CATALOGUES, FOLDER) for path in folder.glob(f"{language}/*/*.po")]
    messages = [message for path in paths for message in open_catalogue(path) if message.id]
    english = words_of([*(message.id for message in messages), *calendar.month_name, *calendar.day_name])
    return english - words_of(message.string for message in messages) - {"flask", "intake"}


@pytest.mark.parametrize("language", BOOKINGS)
def test_a_booking_in_sentences_with_no_english_on_the_page(demo, page, language):
    site, (switch, *sentences) = demo(), BOOKINGS[language]
    chat, english = Chat(page, f"{site.url}/examples/booking_lead"), english_words(language)
    assert {"your", "event", "booking"} <= english & words_of([page.evaluate(READ_THE_PAGE)])
    with page.expect_navigation():
        page.get_by_role("link", name=switch).click()
    chat.wait_for_event(0)
    chat.box = chat.element.get_by_label(words_for(Locale(language))("Message"), exact=True)
    for sentence in sentences:
        assert site.rows(BookingLead) == []
        chat.say(sentence)
        assert english & words_of([page.evaluate(READ_THE_PAGE)]) == set()

    [lead] = site.rows(BookingLead)
    assert (lead.name, lead.email, lead.guest_count) == ("Ana Ruiz", "ana@example.com", 80)
    assert (lead.event_date.month, lead.event_date.day) == (6, 20)
    assert (lead.start_time.hour, lead.end_time.hour) == (18, 22)
    assert sentences[2].endswith(lead.location) and len(lead.location.split()) >= 2
    assert violations(page) == []
    page.goto(site.url)  # the choice is remembered
    expect(page.locator("html")).to_have_attribute("lang", language)
