"""What the reader leaves for the form to ask, or for a model to read, rather than guess."""

import datetime as dt

import pytest

from flask_intake import slots
from flask_intake.reading import Act, Awaiting
from tests.core.forms import BOOKING, BookingSlots, form, talk_to
from tests.reading.forms import (
    BOOKED,
    Base,
    Booking,
    Meeting,
    Onboarding,
    Order,
    Quote,
    Stay,
    Ticket,
    Toy,
    Trip,
    heard,
    reading_of,
)


class Payment(Base):
    """Transfer money."""

    source_account = slots.Choice(["Current", "Savings"])
    recipient_account = slots.Choice(["Current", "Savings"])
    amount = slots.Money()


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
    "message",
    [
        *("Yes, the date is right", "yes, 80 guests", "Yes, Gold on June 20"),
        *("the name is right", "just the date is right", "most of it is right", "it would be better"),
        *("yes, one more thing", "yes, quick question", "ok, by the way", "yes, with", "yes, my"),
        *("just to confirm", "to be confirmed", "will confirm", "correct me", "Yes, I think"),
        *("oh great", "wow, just perfect", "sure you will", "deal with it", "ok, that is a lot"),
        *(
            "Sure, when pigs fly.",
            "That's my work account!",
            "Great. How do I back out?",
            "Sure, count us out.",
            "It looks good, which makes me suspicious",
        ),
        *("ok I am out", "right, enough of this", "ok, see you", "we are all good thanks", "yes I am here"),
        *("yes, when my wife agrees", "yes, where possible", "yes, can my sister come?"),
        *("yes, is there room for more?", "Yes. Is the garden available?", "yes, do you have my new email?"),
        *("yes, how do I go back?", "yes, how can I stop this?", "great, are you kidding me?"),
        *("fine for now", "you're great", "send it back", "yes..", "great, where did the DJ go?"),
        *("Yes. Do you mind if we come an hour early?", "looks right, is that the old address?"),
    ],
)
def test_what_only_resembles_a_yes_does_not_agree(message):
    assert Act.AGREE not in reading_of(Booking, message, Awaiting.SUMMARY, known=BOOKED).acts


@pytest.mark.parametrize(
    "message",
    ["Yes, transfer it", "great, thanks a lot", "Yes. What is the fee for"],
)
def test_a_whole_yes_still_agrees(message):
    known = {"source_account": "Current", "recipient_account": "Savings", "amount": 20}
    assert Act.AGREE in reading_of(Payment, message, Awaiting.SUMMARY, known=known).acts


@pytest.mark.parametrize(
    ("said", "submits"),
    [
        ("yes…", False),
        ("great, who handles questions about my email?", False),
        ("spot on", True),
        ("carry on", True),
    ],
)
def test_a_yes_that_trails_off_or_queries_an_answer_is_no_yes(said, submits):
    assert talk_to(form(BookingSlots), values=BOOKING).step(said).executed is submits
