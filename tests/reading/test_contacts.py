"""Email addresses, phone numbers and postal addresses."""

from zoneinfo import ZoneInfo

import pytest

from flask_intake import slots
from tests.reading.forms import NOW, Booking, after, answer, reply_to, talk_to


@pytest.mark.parametrize("message", ["Mina@Example.COM.", "<mina@example.com>", "mina at example dot com"])
def test_an_email_loses_its_punctuation(message):
    assert talk_to(Booking, {"name": "Mina"}).step(message).slots["email"] == "mina@example.com"


@pytest.mark.parametrize(
    ("name", "slot", "message", "expected"),
    [
        ("email", slots.Email(), "r&d@example.org", {"email": "r&d@example.org"}),
        ("email", slots.Email(), "tova. brandt@example.org", {}),
        ("email", slots.Email(), "bob smith@gmail.com", {}),
        ("phone", slots.Phone(), "415 555 0132 9-5", {"phone": "+14155550132"}),
        ("phone", slots.Phone(), "415 555 267", {}),
        ("phone", slots.Phone(), "home 415 555 2671 cell 415 555 9999", {}),
    ],
)
def test_a_contact_is_read_whole_or_not_at_all(name, slot, message, expected):
    assert after({name: slot}, message) == expected


def test_a_slip_in_a_well_known_host_is_queried_once():
    talk = talk_to({"email": slots.Email()})
    reply = talk.step("jo@gmial.com")
    assert reply.slots == {}
    assert reply.assistant_message == "For the email, do you mean jo@gmail.com or jo@gmial.com?"
    assert talk.step("jo@gmial.com").slots == {"email": "jo@gmial.com"}


@pytest.mark.parametrize(
    ("message", "domain"),
    [
        ("gmail", "gmail.com"),
        ("oh sorry gmail", "gmail.com"),
        ("the gmail one", "gmail.com"),
        ("gmail.com", "gmail.com"),
        ("its gmial", "gmial.com"),
        ("not gmail", None),
    ],
)
def test_a_doubted_email_address_is_picked_by_its_domain(message, domain):
    stored = after({"email": slots.Email()}, "jon@gmial.com", message)
    assert stored.get("email") == (domain and f"jon@{domain}")


def test_a_phone_number_is_not_given_the_browsers_country_against_its_clock():
    now = NOW.astimezone(ZoneInfo("Asia/Kolkata"))
    assert answer("phone", slots.Phone(), "98450 12345", now=now) is None
    assert answer("phone", slots.Phone(), "+91 98450 12345", now=now) == "+919845012345"


@pytest.mark.parametrize(("locale", "number"), [("fr-FR", "06 12 34 56 78"), ("es-ES", "612 345 678")])
def test_a_number_from_the_visitors_country_does_not_get_the_forms_country_code(locale, number):
    phone = slots.Phone(region="US")
    reply = reply_to(phone, number, locale=locale, now=NOW)
    assert reply.slots == {}
    assert reply.short_message.startswith("Please start with the country code, such as +1 or +44.")
    assert reply_to(phone, "415 555 0132", locale=locale, now=NOW).slots == {"answer": "+14155550132"}


def test_a_phone_gives_an_example_from_its_region():
    reply = talk_to({"phone": slots.Phone(region="GB")}).step("123")
    assert "For example: +44 " in reply.assistant_message


@pytest.mark.parametrize(
    ("locale", "address"),
    [
        ("es", "Calle de la Paz 4"),
        ("de", "Straße des 17. Juni 135"),
        ("de", "Am Markt 3"),
        ("fr", "12 rue de l'Église"),
        ("it", "Via della Pace 4"),
        ("nl", "Aan de Gracht 12"),
    ],
)
@pytest.mark.parametrize("case", [str, str.lower])
def test_an_address_is_never_cut(locale, address, case):
    talk = talk_to({"address": slots.String(), "email": slots.Email()}, locale=locale)
    assert talk.step(case(address)).slots == {"address": case(address)}


@pytest.mark.parametrize("address", ["Rua do Ouro 7", "rua do ouro 7"])
def test_an_address_that_is_checked_is_whole(address):
    reply = talk_to({"address": slots.String(), "email": slots.Email()}, locale="pt").step(address)
    assert (reply.slots, reply.short_message) == ({}, f"Is the address {address}?")


@pytest.mark.parametrize(
    ("locale", "lead_in", "address"),
    [
        ("de", "", "Hauptstr. 5, 10115 Berlin"),
        ("de", "", "an der alten muhle 3a, 60311 frankfurt am main"),
        ("de", "ich wohne in der ", "goethestr 12 in mainz"),
        ("fr", "c'est le ", "8 place du 14 juillet"),
        ("fr", "j'habite au ", "5 bis avenue foch a lyon"),
        ("es", "vivo en la ", "calle sol 3, sevilla"),
    ],
)
def test_an_address_keeps_its_town(locale, lead_in, address):
    talk = talk_to({"address": slots.String(), "date": slots.Date()}, locale=locale)
    assert talk.step(lead_in + address).slots == {"address": address}


def test_what_follows_an_address_may_be_for_another_slot():
    talk = talk_to({"address": slots.String(), "date": slots.Date()}, locale="es")
    assert talk.step("calle sol 3, mañana").slots == {"address": "calle sol 3", "date": "2027-03-11"}


def test_a_name_before_the_street_is_checked():
    form = {"address": slots.Address(country="US")}
    assert "street" not in after(form, "John Smith\n12 Elm St\nSpringfield, IL 62704")["address"]
    found = after({"address": slots.Address()}, "berlin, friedrichstr 10, 10117", "yes")["address"]
    assert found == {"street": "Friedrichstr 10", "city": "Berlin", "postal_code": "10117"}


def test_a_flat_number_is_no_date():
    form = {"address": slots.String(), "move_date": slots.Date()}
    assert after(form, "3/14 Smith St, Fitzroy") == {"address": "3/14 Smith St, Fitzroy"}


@pytest.mark.parametrize(
    ("locale", "message"),
    [("en-US", "3 may 1980"), ("fr", "le 3 mai 1980"), ("de", "3 Mai 1980"), ("es", "3 de mayo de 1980")],
)
def test_a_date_is_no_street(locale, message):
    form = {"born": slots.Date(), "address": slots.Address(country="US")}
    assert talk_to(form, locale=locale).step(message).slots == {
        "born": "1980-05-03",
        "address": {"country": "US"},
    }
