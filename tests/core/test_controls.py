"""What a browser's own controls send."""

import pytest

from flask_intake import slots
from flask_intake.testing import Chat
from tests.pages.apps import contact, intake


@pytest.mark.parametrize(
    ("kind", "keyed"), [(slots.Date, "0027-03-10"), (slots.DateTime, "0027-03-10T18:00")]
)
def test_a_year_of_two_digits_is_asked_for_again(kind, keyed):
    Chat(intake(day=kind())).fill(day=keyed).expect("invalid", says="four digits", values={"day": None})


def test_an_early_year_is_taken_where_the_slot_reaches_back_to_it():
    Chat(intake(day=slots.Date(min="0001-01-01"))).fill(day="0800-12-25").expect("needs_confirmation")


def test_clearing_a_row_is_not_shown_as_a_skip():
    chat = Chat(contact(location=slots.String(required=False)))
    chat.fill(name="Mina Park", email="mina@example.com", location="Oslo").fill(location=None)
    assert chat.reply.echo == "Location: Remove"
