"""What the reader leaves for the form to ask, or for a model to read, rather than guess."""

import datetime as dt

import pytest

from flask_intake.reading import Awaiting
from tests.reading.forms import (
    BOOKED,
    Booking,
    Meeting,
    Onboarding,
    Order,
    Payment,
    Quote,
    Stay,
    Ticket,
    Toy,
    Trip,
    heard,
    reading_of,
)


@pytest.mark.parametrize(
    ("form", "asked", "message"),
    [
        (Booking, "package", "I don't think Gold is enough"),
        (Booking, "package", "no Gold"),
        (Booking, "event_date", "not before June 20"),
        (Booking, "start_time", "we can't come until 7pm"),
        (Order, None, "no large ones"),
        (Meeting, None, "I rang yesterday about the printer"),
        (Trip, None, "I need one to take me home"),
        (Trip, None, "Hello! Sandra! I need a ticket"),
        (Stay, None, "a room in Paris early June"),
        (Stay, "rooms", "I don't care about breakfast"),
        (Payment, "amount", "it's her savings account"),
    ],
)
def test_a_weak_reading_stores_nothing_and_is_left_for_a_model(form, asked, message):
    reading = reading_of(form, message, asked)
    assert not reading.values
    assert not reading.complete


@pytest.mark.parametrize(
    ("form", "asked", "message", "expected"),
    [
        (Meeting, "title", "I want it to say Interview with Dr. Lee", {"title": "Interview with Dr. Lee"}),
        (Stay, None, "a room in Long beach", {"city": "Long beach"}),
        (Stay, "city", "Long beach", {"city": "Long beach"}),
        (Stay, "city", "it's in Stoke on Trent", {"city": "Stoke on Trent"}),
        (Order, None, "a large margherita please", {"size": "Large"}),
        (Trip, None, "to York next weekend", {"destination": "York"}),
        (Trip, "time", "for three at evening 7", {"passengers": 3, "time": "19:00"}),
        (Meeting, "title", "Call it Dinner at Luigi's", {"title": "Dinner at Luigi's"}),
        (Meeting, "title", "Label the meeting as Budget Review", {"title": "Budget Review"}),
        (Payment, "amount", "$20 to Priya's savings", {"amount": 20, "recipient_account": "Savings"}),
    ],
)
def test_a_well_founded_value_is_kept(form, asked, message, expected):
    assert heard(form, message, asked) == expected


@pytest.mark.parametrize(
    ("form", "asked", "message", "right"),
    [
        (Booking, "name", "I'm Will", {"name": "Will"}),
        (Booking, "location", "at my house", {"location": "my house"}),
        (Booking, "package", "I don't mind Gold", {"package": "Gold"}),
        (Booking, None, "my daughter turns 7 on June 20", {"event_date": dt.date(2027, 6, 20)}),
        (Booking, None, "Birthday Party", {}),
        (Booking, None, "My dog's name is Rex", {}),
        (Booking, "email", "mina at gmail", {}),
        (Quote, None, "the other day I saw your ad", {}),
        (Onboarding, "start_date", "I'm free on Monday", {"start_date": dt.date(2027, 3, 15)}),
        (Payment, "amount", "use my savings", {"source_account": "Savings"}),
        (Booking, "package", "let's go with the first", {"package": "Gold"}),
        (Meeting, "title", "The title is Quarterly planning", {"title": "Quarterly planning"}),
        (
            Ticket,
            None,
            "My printer jams on every page. I'm at mina@example.com",
            {"email": "mina@example.com"},
        ),
        (Toy, "name", "call it Red Racer", {"name": "Red Racer"}),
        (Trip, None, "from Leeds via Hull to York", {"origin": "Leeds", "destination": "York"}),
    ],
)
def test_a_misleading_message_may_cost_a_question_but_stores_nothing_wrong(form, asked, message, right):
    taken = {name: proposal.value for name, proposal in reading_of(form, message, asked).values.items()}
    assert taken.items() <= right.items()


@pytest.mark.parametrize(
    ("asked", "message", "complete"),
    [
        (None, "Mina Park, mina@example.com, 80 guests", True),
        (None, "I'd like to book a party", True),
        ("guest_count", "we'll be about 80, thanks", True),
        ("guest_count", "80. Is there parking?", True),
        ("event_date", "the weekend after Easter", False),
        ("event_date", "the Friday before June 20", True),
        ("start_time", "an hour before 7pm", False),
        ("start_time", "not before 7pm", False),
        ("package", "the cheapest", False),
        (Awaiting.SUMMARY, "Yes. Is there parking?", True),
        (Awaiting.SUMMARY, "push it back a week", False),
        (Awaiting.SUMMARY, "yes but double the guests", False),
    ],
)
def test_complete_means_that_a_model_has_nothing_to_add(asked, message, complete):
    known = BOOKED if asked == Awaiting.SUMMARY else {}
    reading = reading_of(Booking, message, asked, known=known)
    assert reading.complete == complete


def test_a_foreign_sentence_is_left_for_the_model():
    assert not reading_of(Booking, "Festeggiamo il 20 giugno con 80 ospiti", "name", locale="it").complete
    assert reading_of(Quote, "ja", "urgent", locale="de").complete


HOURS = [dt.time(7), dt.time(19)]
DAYS = [dt.date(2027, 4, 3), dt.date(2028, 3, 4)]


@pytest.mark.parametrize(
    ("asked", "offered", "message", "expected"),
    [
        *[
            ("start_time", HOURS, text, "19:00")
            for text in ("pm", "P.M.", "in the evening", "the second one", "7pm")
        ],
        *[("start_time", HOURS, text, "07:00") for text in ("am", "morning please", "the first")],
        ("start_time", HOURS, "actually 8pm", "20:00"),
        *[("event_date", DAYS, text, "2027-04-03") for text in ("April", "the first one", "3 April")],
        ("event_date", DAYS, "the latter", "2028-03-04"),
        ("guest_count", [2], "yes", 2),
        ("guest_count", [1, 2], "2", 2),
        ("guest_count", [2], "no, 3", 3),
    ],
)
def test_settling_a_doubt(asked, offered, message, expected):
    assert heard(Booking, message, asked, offered=offered) == {asked: expected}


def test_refusing_a_lone_candidate():
    assert heard(Booking, "no", "guest_count", offered=[2]) == {"REFUSE": None}
