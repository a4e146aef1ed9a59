"""People's names: kept whole, without their lead-in, and parted where the form asks for parts."""

import pytest

from flask_intake import slots
from tests.reading.forms import BOOKED, Booking, after, answer, reply_to, talk_to

CONTACT = {"name": slots.Name(), "email": slots.Email()}
PARTS = {"first_name": slots.Name(), "last_name": slots.Name()}


@pytest.mark.parametrize("name", ["siobhán o'neil-ruiz", "李明", "May Day", "<img src=x onerror=alert(1)>"])
def test_names_are_kept_as_typed(name):
    assert talk_to(Booking).step(name).slots == {"name": name}


@pytest.mark.parametrize("name", ["april summers", "so-yeon kim"])
def test_a_name_may_begin_with_a_common_word(name):
    assert answer("name", slots.Name(), name) == name


@pytest.mark.parametrize("name", ["Ella", "ella mason", "Les Brown", "Son Mai"])
def test_a_name_that_is_a_word_elsewhere_stays_a_name(name):
    assert reply_to(slots.Name(), name, locale="en").slots == {"answer": name}


def test_a_name_ends_where_the_next_clause_begins():
    reply = talk_to(Booking).step("My name is Mina Park and my email is mina@example.com")
    assert reply.slots == {"name": "Mina Park", "email": "mina@example.com"}


@pytest.mark.parametrize(
    ("locale", "message", "name"),
    [
        ("fr", "je m'appelle jean-luc de la tour", "jean-luc de la tour"),
        ("es", "Me llamo María del Carmen López", "María del Carmen López"),
        ("es", "me llamo María de los Ángeles Soto", "María de los Ángeles Soto"),
        ("es", "Me llamo Rocío del Carmen Vega", "Rocío del Carmen Vega"),
        ("es", "me llamo pedro del valle y mi correo es p@example.com", "pedro del valle"),
        ("de", "I'm Tom Baker", "Tom Baker"),
        ("fr", "I’m Tom Baker", "Tom Baker"),
        ("fr", "jm'appelle lea", "lea"),
        ("es", "Soy Ana Ruiz, de Sevilla", "Ana Ruiz"),
    ],
)
def test_a_name_is_whole_and_has_no_other_words(locale, message, name):
    assert talk_to(CONTACT, locale=locale).step(message).slots["name"] == name


@pytest.mark.parametrize(
    ("locale", "message", "name"),
    [
        ("es", "soy jose luis de la fuente", "jose luis de la fuente"),
        ("es", "soy María de la Luz Ortega", "María de la Luz Ortega"),
        ("de", "ich bin ursula von der heide", "ursula von der heide"),
    ],
)
def test_a_name_that_is_checked_is_whole(locale, message, name):
    talk = talk_to(CONTACT, locale=locale)
    assert talk.step(message).slots == {}
    assert talk.step("ok").slots == {"name": name}


@pytest.mark.parametrize(
    ("locale", "messages", "first", "last"),
    [
        ("en-US", ["Walter Ames Jr."], "Walter", "Ames Jr."),
        ("en-US", ["Ames, Walter"], "Walter", "Ames"),
        ("en-US", ["Oh Minjun", "yes"], "Minjun", "Oh"),
        ("es", ["Ana Ruiz López"], "Ana", "Ruiz López"),
        ("es", ["José Luis Ruiz"], "José Luis", "Ruiz"),
        ("fr", ["DUPONT Marie"], "Marie", "DUPONT"),
    ],
)
def test_a_whole_name_is_parted_as_its_language_does(locale, messages, first, last):
    assert after(PARTS, *messages, locale=locale) == {"first_name": first, "last_name": last}


def test_a_title_is_no_first_name():
    assert after(PARTS, "dr. sam", "yes") == {"first_name": "sam"}


def test_a_respelt_name_keeps_its_other_part():
    form = {"name": slots.Name(), "born": slots.Date()}
    assert after(form, "jon smith", "sorry its john") == {"name": "john smith"}


def test_one_part_of_a_name_is_corrected():
    assert after(Booking, "last name is leigh", known=BOOKED | {"name": "Kim Lee"}) == {"name": "Kim Leigh"}


def test_a_breed_is_not_stored_as_the_pets_name():
    form = {"pet_name": slots.String(), "animal": slots.Choice(["Dog", "Cat"])}
    assert "pet_name" not in after(form, "his name is max, hes a chihuahua")
