"""Whole messages, whose values each have to find their slot."""

import pytest

from flask_intake import Conversation, slots
from flask_intake.reading import Awaiting
from tests.reading.forms import (
    BOOKED,
    NOW,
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
    say,
    talk_to,
)

MINA = {"name": "Mina Park"}
CONTACT = MINA | {"email": "mina@example.com"}
EVENING = {"start_time": "18:00", "end_time": "22:00"}
JUNE_20 = {"event_date": "2027-06-20"}
HALL = {"location": "Community Hall"}
CHAT, QUESTION = {"CHAT": None}, {"?": True}


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        (
            "Hi, I'm Mina Park, mina@example.com. We're planning a party on June 20 from 6 to 10pm "
            "at the Community Hall for about 80 guests, Gold package",
            BOOKED,
        ),
        ("Mina Park, mina@example.com, June 20, 6-10pm, Community Hall, 80 guests, gold", BOOKED),
        ("name: Mina Park email: mina@example.com", CONTACT),
        (
            "Name: Mina Park\nE-mail: mina@example.com\nDate: June 20\nGuests: 80",
            CONTACT | JUNE_20 | {"guest_count": 80},
        ),
        ("name=Mina Park; email=mina@example.com", CONTACT),
        ('{"name": "Mina Park", "email": "mina@example.com"}', CONTACT),
        (
            "event_date: 2027-06-20 start_time: 10:30 end_time: 22:00",
            JUNE_20 | {"start_time": "10:30", "end_time": "22:00"},
        ),
        ("name: Mina Park phone: 555 0100", MINA),
        ("name: Mina Park, we are 80 people", MINA | {"guest_count": 80}),
        (
            "location: The Barn, 12 Elm St. package: platinum",
            {"location": "The Barn, 12 Elm St.", "package": "Platinum"},
        ),
        ("my name is mina park and my email is mina@example.com", CONTACT | {"name": "mina park"}),
        (
            "hey its mina, need a venue for 80 ppl on the 20th of june",
            JUNE_20 | {"guest_count": 80, "name": "mina"},
        ),
        ("hi im mina", {"name": "mina"}),
        ("This is Mina Park (mina@example.com)", CONTACT),
        ("Mina Park <mina@example.com>", CONTACT),
        ("Mina Park here, looking to book June 20th", MINA | JUNE_20),
        ("Mina Park", MINA),
        ("Mina", {"name": "Mina"}),
        ("MY NAME IS MINA PARK AND WE ARE 80 PEOPLE", {"name": "MINA PARK", "guest_count": 80}),
        (
            "Wedding reception at Rose Garden Inn on Sat 19 June, 5pm till midnight",
            {
                "location": "Rose Garden Inn",
                "event_date": "2027-06-19",
                "start_time": "17:00",
                "end_time": "00:00",
            },
        ),
        ("starts at 6pm and ends at 10", EVENING),
        ("we finish at 10pm, start at 6", EVENING),
        ("between 6 and 10 in the evening", EVENING),
        ("9 to 5 on June 20", JUNE_20 | {"start_time": "09:00", "end_time": "17:00"}),
        ("11 to 2pm", {"start_time": "11:00", "end_time": "14:00"}),
        ("9pm to 1", {"start_time": "21:00", "end_time": "01:00"}),
        ("from 6 to 10", {"start_time": ("06:00", "18:00"), "end_time": ("10:00", "22:00")}),
        ("until 10pm", {"end_time": "22:00"}),
        ("her 40th birthday, about 60 guests", {"guest_count": 60}),
        ("80-100 guests", {"guest_count": (80, 100)}),
        ("Can I book the Platinum package for June 20?", JUNE_20 | {"package": "Platinum"}),
        ("Is June 20 available?", JUNE_20),
        ("Are you open on Sundays?", QUESTION),
        ("how much is Gold?", QUESTION),
        ("What's the difference between Gold and Platinum?", QUESTION),
        ("I'm Mina Park. Is there parking?", MINA | QUESTION),
        ("I'd like to book a party", CHAT),
        ("hello", CHAT),
        ("Good morning!", CHAT),
        ("Can you help me with a booking?", CHAT),
        ("I'm interested in booking an event", CHAT),
        ("I'm planning a Christmas party", {}),
        ("birthday party", {}),
        ("my mum's 60th on the 3rd of July", {"event_date": "2027-07-03"}),
        ("Mina Park mina@example.com 555-123-4567", CONTACT),
        ("This is Tom from Acme", {"name": "Tom"}),
        ("hi, john smith here", {"name": "john smith"}),
        ("I am getting married", {}),
        ("I'm in a hurry", {}),
    ],
)
def test_first_message_of_a_booking(message, expected):
    assert heard(Booking, message) == expected


def test_a_first_message_is_not_asked_for_again():
    table = {"name": slots.Name(), "guests": slots.Integer(), "date": slots.Date()}
    reply = talk_to(table).step("table for 5, I'm Odile Marsh")
    assert (reply.slots, reply.missing_slots) == ({"name": "Odile Marsh", "guests": 5}, ["date"])


@pytest.mark.parametrize(
    ("form", "asked", "message", "expected"),
    [
        (Booking, "name", "Mina Park, mina@example.com", CONTACT),
        (Booking, "name", "mina park mina@example.com", CONTACT | {"name": "mina park"}),
        (Booking, "name", "mina@example.com", {"email": "mina@example.com"}),
        (
            Booking,
            "email",
            "mina@example.com, June 20 from 6 to 10pm",
            {"email": "mina@example.com"} | JUNE_20 | EVENING,
        ),
        (Booking, "event_date", "June 20 6-10pm", JUNE_20 | EVENING),
        (Booking, "event_date", "20 June, 80 guests", JUNE_20 | {"guest_count": 80}),
        (
            Booking,
            "location",
            "Community Hall, 80 guests, Gold",
            HALL | {"guest_count": 80, "package": "Gold"},
        ),
        (
            Booking,
            "location",
            "the community hall for 80 people",
            {"location": "community hall", "guest_count": 80},
        ),
        (Booking, "location", "Community Hall. Do you do catering?", HALL | QUESTION),
        (Booking, "start_time", "6pm for 80", {"start_time": "18:00", "guest_count": 80}),
        (
            Quote,
            None,
            "Need a plumber at 7 Elm Street, budget $300, call 202-555-0143",
            {"service": "Plumbing", "address": "7 Elm Street", "budget": 300, "phone": "2025550143"},
        ),
        (Quote, None, "It's urgent. My budget is about 2000", {"urgent": True, "budget": 2000}),
        (Quote, "phone", "202 555 0143, and it's not urgent", {"phone": "2025550143", "urgent": False}),
        (Ticket, None, "Hi, I need help", {"HELP": None}),
        (
            Ticket,
            "email",
            "a@example.com, order #55012, high priority",
            {"email": "a@example.com", "order_number": "55012", "priority": "High"},
        ),
        (Ticket, "email", "the subject is Broken login page", {"subject": "Broken login page"}),
        (Ticket, "email", "this is about AB-1234", {"ticket": "AB-1234"}),
        (Ticket, "subject", "Login fails, priority high", {"subject": "Login fails", "priority": "High"}),
        (Ticket, "description", "oops, my email is b@example.com", {"email": "b@example.com"}),
        (Ticket, "description", "priority: low", {"priority": "Low"}),
        (Ticket, "description", "are you a robot?", QUESTION),
        (Ticket, "description", "cancel", {"CANCEL": None}),
        (Ticket, "pin", "why do you need that?", {"WHY": None}),
        (
            Onboarding,
            None,
            "I'm Mina Park from Acme",
            {"first_name": "Mina", "last_name": "Park", "company": "Acme"},
        ),
        (
            Onboarding,
            None,
            "I'm a designer at Acme Labs, acme.io",
            {"job_title": "designer", "company": "Acme Labs", "website": "https://acme.io"},
        ),
        (Onboarding, "first_name", "Mina", {"first_name": "Mina"}),
        (
            Onboarding,
            "first_name",
            "Ludwig van Beethoven",
            {"first_name": "Ludwig", "last_name": "van Beethoven"},
        ),
        (Onboarding, "last_name", "García López", {"last_name": "García López"}),
        (Onboarding, "company", "my last name is Park", {"last_name": "Park"}),
        (
            Onboarding,
            "plan",
            "Pro, size M, no newsletter",
            {"plan": "Pro", "shirt_size": "M", "newsletter": False},
        ),
        (
            Onboarding,
            "plan",
            "born 14 May 1991, starting next Monday",
            {"date_of_birth": "1991-05-14", "start_date": "2027-03-15"},
        ),
        (
            Stay,
            None,
            "2 adults and 1 child, one room in Lisbon, June 20-23, with breakfast",
            {
                "adults": 2,
                "children": 1,
                "rooms": 1,
                "city": "Lisbon",
                "check_in": "2027-06-20",
                "check_out": "2027-06-23",
                "breakfast": True,
            },
        ),
        (
            Stay,
            "check_in",
            "from the 3rd to the 5th of May",
            {"check_in": "2027-05-03", "check_out": "2027-05-05"},
        ),
        (Stay, "check_in", "Dec 30 to Jan 2", {"check_in": "2027-12-30", "check_out": "2028-01-02"}),
        (Stay, "check_in", "Friday to Sunday", {"check_in": "2027-03-12", "check_out": "2027-03-14"}),
        (
            Stay,
            "check_in",
            "leaving on the 23rd, arriving June 20",
            {"check_in": "2027-06-20", "check_out": "2027-06-23"},
        ),
        (Stay, "adults", "two, and two kids", {"adults": 2, "children": 2}),
        (Stay, "children", "none", {"children": 0}),
        (Stay, "children", "no kids", {"children": 0}),
        (Stay, "city", "Paris, France", {"city": "Paris, France"}),
        (Stay, "city", "new york", {"city": "new york"}),
        (Stay, "city", "Nice", {"city": "Nice"}),
        (
            Trip,
            None,
            "Oslo to Bergen tomorrow at 8am for 2",
            {
                "origin": "Oslo",
                "destination": "Bergen",
                "date": "2027-03-11",
                "time": "08:00",
                "passengers": 2,
            },
        ),
        (Trip, None, "i need to get to bergen from oslo", {"origin": "oslo", "destination": "bergen"}),
        (Trip, "origin", "I'm going to Bergen", {"destination": "Bergen"}),
        (Trip, "origin", "oslo to bergen", {"origin": "oslo", "destination": "bergen"}),
        (Trip, "time", "ten to six in the evening", {"time": "17:50"}),
        (
            Toy,
            Awaiting.OPENING,
            "I want a red race car toy for $12",
            {"color": "red", "category": "car", "price": 12},
        ),
        (Order, None, "2 large pizzas", {"quantity": 2, "size": "Large"}),
        (
            Order,
            "address.street",
            "12 Elm St, Springfield, 62704",
            {"address.street": "12 Elm St", "address.city": "Springfield", "address.zip": "62704"},
        ),
        (Order, "size", "tip_cents: 150", {"tip_cents": 150}),
        (Order, "size", "tip: 2", {"tip_cents": 200}),
        (Ticket, "description", "what is this form for?", QUESTION),
        (Ticket, "pin", "get me a person", {"HANDOFF": None}),
        (Booking, "guest_count", "4, but wait don't send it yet", {"guest_count": 4, "UNSURE": None}),
        (
            Meeting,
            None,
            "a meeting called Budget review on Friday at Cafe Roma",
            {"title": "Budget review", "date": "2027-03-12", "location": "Cafe Roma"},
        ),
        (Trip, "destination", "My trip ends in Bergen", {"destination": "Bergen"}),
        (
            Trip,
            "destination",
            "Bergen, with trip protection",
            {"destination": "Bergen", "trip_protection": True},
        ),
        (Trip, "trip_protection", "please add that", {"trip_protection": True}),
        (Quote, None, "I'm Wei Chen, totally urgent", {"name": "Wei Chen", "urgent": True}),
        (Toy, "name", "Supra, red, $12", {"name": "Supra", "color": "red", "price": 12}),
    ],
)
def test_several_values_find_their_slots(form, asked, message, expected):
    assert heard(form, message, asked) == expected


def test_a_toy_from_start_to_finish():
    talk = Conversation(Toy, now=NOW)
    assert talk.step("I want a red race car toy for $12").missing_slots == ["name"]
    assert say(talk, "Supra", "what other categories are there?").slots["category"] == "car"
    reply = say(talk, "make it lego", "yes")
    assert reply.executed
    assert reply.slots == {"name": "Supra", "category": "lego", "price": 12, "color": "red"}
