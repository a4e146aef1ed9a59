"""Changing one's mind, commands, and above all what is and is not a yes."""

import datetime as dt

import pytest

from flask_intake import slots
from flask_intake.reading import Act, Awaiting, Situation, read
from tests.reading.forms import BOOKED, Base, Booking, Quote, Stay, Ticket, context_for, heard, reading_of

SUMMARY = Awaiting.SUMMARY


@pytest.mark.parametrize(
    "message",
    [
        *(
            "y",
            "YES!!",
            "yesss",
            "ok",
            "k",
            "👍🏽",
            "confirm",
            "submit",
            "send it",
            "lgtm",
            "try again",
            "go for it",
        ),
        *(
            "Looks good to me, thanks!",
            "that's all correct",
            "Perfect :)",
            "all good",
            "please do",
            "Yep, book it",
        ),
        *("no changes", "sure, no problem", "yes that's the one"),
        *(
            "That will work great for us.",
            "Yes please, go ahead and make the booking",
        ),
        *("Yes. How much is it?", "Great, can you give me the address?", "Correct. Can I bring my dog?"),
        *("What's the price? And yes, that's right", "Yes, that's right. Is there parking at the venue?"),
    ],
)
def test_a_clear_yes_agrees(message):
    assert heard(Booking, message, SUMMARY, known=BOOKED).keys() - {"?"} == {"AGREE"}


@pytest.mark.parametrize(
    "message",
    [
        *(
            "no",
            "not ok",
            "that's not right",
            "not quite",
            "yes and no",
            "yeah, no",
            "yeah right",
            "ok 👎",
            "yes?",
        ),
        *("ok...", "almost right", "mostly correct", "looks good except the time", "good morning", "thanks"),
        *(
            "I guess",
            "I think so",
            "maybe",
            "probably fine",
            "yes if it's free",
            "yes, provided it's indoors",
        ),
        *("ok but", "yes, but later", "sure, once I've checked", "ok wait", "ok hold on", "yes, one moment"),
        *("let me confirm with my wife", "I'll confirm tomorrow", "I need to make sure", "I will book it"),
        *("don't send it", "do not submit yet", "ok, don't", "send it later", "ok I'll think about it"),
        *(
            "correct the email",
            "correct it",
            "ok, now the date",
            "ok the email",
            "right, the name",
            "fine, cancel it",
        ),
        *("is that right?", "is it correct?", "are you sure?", "ok, how much is it?", "should I confirm?"),
        *("what happens if I say yes?", "yes, can you make it vegetarian?", "Yes. Can we move it?"),
        *(
            "yes, can you add a DJ",
            "Yes, how about Saturday?",
            "yes, is 7pm possible?",
            "Yes. Is it at the Town Hall?",
        ),
        *(
            "yes, how much is Platinum?",
            "yes, with a cake",
            "yes 90",
            "yes, two more",
            "ok Platinun",
            "yes, Tova",
        ),
        *(
            "Yes, I need the address changed",
            "yes, give me the total first",
            "great, but why Gold?",
            "I'm good",
        ),
        *(
            "it was fine",
            "that would have been great",
            "I said yes to the date only",
            "ok bye",
            "yes to the date",
        ),
        *(
            "good, and the email",
            "ok I want a good one",
            "I want to be sure",
            "I need it to be perfect",
            "right now",
        ),
        *(
            "send me that",
            "send it to me",
            "book it for me too",
            "is good?",
            "how do I confirm",
            "ok so",
            "ok I have to go",
            "fine, let me have a look",
            "ok, I'll try",
            "Ok. Who are you?",
            "Cool. Do I have to confirm now?",
            "ok, for both of us",
            "yes, at our place",
            "ok, I need it now",
            "yes, book it for them",
            "ok go with that one",
            "sure is pricey",
        ),
        *(
            "I want the right one",
            "make it right",
            "make it good",
            "ok, start over",
            "great, go back",
            "okay well",
        ),
        *(
            "yes, sorry, no",
            "oui mais non",
            "yes 不对",
            "please confirm the date",
            "can you confirm the details?",
        ),
    ],
)
def test_anything_less_does_not(message):
    assert Act.AGREE not in reading_of(Booking, message, SUMMARY, known=BOOKED).acts


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("no, 90", {"guest_count": 90}),
        ("make it 90 guests", {"guest_count": 90}),
        ("change the guests from 80 to 90", {"guest_count": 90}),
        ("90 people, not 80", {"guest_count": 90}),
        ("add 5 more guests", {"guest_count": 85}),
        ("yes, but Platinum", {"package": "Platinum"}),
        ("switch from gold to emerald", {"package": "Emerald"}),
        ("can we do the 21st instead?", {"event_date": "2027-06-21"}),
        ("June 20 doesn't work, June 27 please", {"event_date": "2027-06-27"}),
        ("start at 7", {"start_time": "19:00"}),
        ("end time should be 11", {"end_time": "23:00"}),
        ("make it 7 to 11pm", {"start_time": "19:00", "end_time": "23:00"}),
        ("change 6pm to 7pm", {"start_time": "19:00"}),
        ("7pm instead of 6pm", {"start_time": "19:00"}),
        ("my name is Tova Marsh", {"name": "Tova Marsh"}),
        ("change the name to tova marsh", {"name": "tova marsh"}),
        ("it's Mina Parks", {"name": "Mina Parks"}),
        ("no, it's at the Town Hall", {"location": "Town Hall"}),
        ("change the venue to my house", {"location": "my house"}),
        ("the email is wrong, it's tova@example.org", {"email": "tova@example.org"}),
        ("use tova@example.org not mina@example.com", {"email": "tova@example.org"}),
        ("I rang yesterday about this", {}),
        ("no", {"REFUSE": None}),
        ("that's wrong", {"REFUSE": None}),
        ("ok, as long as it's refundable", {"UNSURE": None}),
        ("not June 20", {"CHANGE": "event_date"}),
        ("change the date", {"CHANGE": "event_date"}),
        ("can I edit my email address please?", {"CHANGE": "email"}),
        ("no, the location is wrong", {"CHANGE": "location"}),
        ("wrong number of guests", {"CHANGE": "guest_count"}),
        ("yes, but change the package", {"CHANGE": "package"}),
        ("change the time", {"CHANGE": None}),
        ("I want to change something", {"CHANGE": None}),
        ("remove the package", {"CLEAR": "package"}),
        ("what packages are there?", {"OPTIONS": "package"}),
    ],
)
def test_changes_at_the_summary(message, expected):
    assert heard(Booking, message, SUMMARY, known=BOOKED) == expected


@pytest.mark.parametrize(
    ("act", "messages"),
    [
        (
            "SKIP",
            [
                "skip",
                "Skip this one please",
                "n/a",
                "I'd rather not say",
                "I don't have one",
                "no thanks",
                "pass",
            ],
        ),
        ("UNDO", ["undo", "go back", "oops, undo that", "scratch that"]),
        ("RESTART", ["start over", "can we start again?", "reset"]),
        ("CANCEL", ["STOP", "cancel", "never mind", "I want to cancel", "forget it", "quit."]),
        ("HELP", ["help", "what do you mean?", "I don't understand", "what should I type?"]),
        ("REPEAT", ["repeat that", "sorry, what?", "can you say that again", "huh?"]),
        ("REVIEW", ["what do you have so far?", "show my answers", "summary", "where were we"]),
        ("OPTIONS", ["what are the options?", "options", "what can I choose from?"]),
        (
            "HANDOFF",
            [
                "get me a person",
                "human",
                "I want to talk to a real person!",
                "This is useless. Let me speak to someone",
            ],
        ),
        ("UNSURE", ["not sure", "I don't know yet", "idk"]),
        ("CHAT", ["thanks", "hi there"]),
        ("WAIT", ["one moment", "hang on, let me find it", "1 sec"]),
    ],
)
@pytest.mark.parametrize("asked", ["name", "location", "guest_count", "package"])
def test_commands_work_at_any_question(act, messages, asked):
    assert {message: heard(Booking, message, asked) for message in messages} == {
        m: {act: None} for m in messages
    }


def test_an_option_outranks_a_command_of_the_same_name():
    class Account(Base):
        action = slots.Choice(["Renew", "Cancel", "Help"])

    assert heard(Account, "cancel please", "action") == {"action": "Cancel"}


def test_a_command_beside_a_value():
    expected = {"SKIP": "package", "email": "a@example.com"}
    assert heard(Booking, "skip the package, my email is a@example.com", "package") == expected


def test_a_form_with_no_slots_still_hears_commands():
    assert read("never mind", Situation({}, context_for())).acts == {Act.CANCEL: None}


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("email", {"CHANGE": "email"}),
        ("the start time please", {"CHANGE": "start_time"}),
        ("nothing", {"AGREE": None}),
        ("that's all", {"AGREE": None}),
        ("ok", {"AGREE": None}),
        ("90 guests", {"guest_count": 90}),
    ],
)
def test_what_to_change(message, expected):
    assert heard(Booking, message, Awaiting.CHANGE, known=BOOKED) == expected


@pytest.mark.parametrize(
    ("message", "act"),
    [
        *[(message, "AGREE") for message in ("yes", "Yes, cancel it", "yep, thanks", "I'm sure")],
        *[
            (message, "REFUSE")
            for message in ("no", "don't cancel", "ok, carry on", "yes, submit it", "never mind")
        ],
        ("cancel", "CANCEL"),
    ],
)
def test_whether_to_cancel(message, act):
    assert heard(Booking, message, Awaiting.CANCEL, known=BOOKED) == {act: None}


@pytest.mark.parametrize("message", ["yes", "ok", "sounds good"])
def test_a_yes_to_a_question_is_no_agreement(message):
    assert Act.AGREE not in reading_of(Booking, message, "package", known=BOOKED).acts


def test_a_bare_correction_goes_to_what_changed_last():
    known = {"adults": 2, "rooms": 1}
    assert heard(Stay, "no, make it 3", "children", known=known, recent=["rooms"]) == {"rooms": 3}
    assert heard(Stay, "3", "children", known=known, recent=["rooms"]) == {"children": 3}
    assert not reading_of(Stay, "make it 3", SUMMARY, known=known | {"children": 0}).values
    assert heard(Booking, "sorry, I meant Tova Marsh", "email", known={"name": "Mina"}, recent=["name"]) == {
        "name": "Tova Marsh"
    }


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("add painting", ["Cleaning", "Painting", "Waste removal"]),
        ("remove cleaning", ["Waste removal"]),
        ("just painting", ["Painting"]),
    ],
)
def test_editing_several_choices(message, expected):
    known = {"extras": ["Cleaning", "Waste removal"]}
    assert heard(Quote, message, SUMMARY, known=known) == {"extras": expected}


@pytest.mark.parametrize(
    ("recent", "message", "expected"),
    [
        ("pin", "sorry, I meant 078-05-9999", {"pin": "078-05-9999"}),
        ("pin", "no, 4412", {"pin": "4412"}),
        ("order_number", "oops, A-77", {"order_number": "A-77"}),
        ("priority", "sorry, I meant whatever", {}),
        ("priority", "sorry, I meant low", {"priority": "Low"}),
    ],
)
def test_a_correction_is_no_answer_to_a_question_that_takes_any_words(recent, message, expected):
    known = {"pin": "1", "order_number": "A-7", "priority": "High"}
    assert heard(Ticket, message, "subject", known=known, recent=[recent]) == expected


@pytest.mark.parametrize("message", ["keep it", "ok fine", "never mind", "yes"])
def test_keeping_an_answer_that_is_asked_for_again(message):
    assert heard(Booking, message, "location", known=BOOKED) == {"SKIP": None}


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


def test_two_halves_make_a_moment():
    halves = {"visit": dt.date(2027, 6, 19)}
    assert heard(Quote, "3pm", "visit", halves=halves) == {"visit": "2027-06-19T15:00:00+00:00"}


@pytest.mark.parametrize("message", ["no deadline", "No rush, thanks", "whenever", "don't have one"])
def test_waiving_an_optional_question(message):
    class Job(Base):
        deadline = slots.Date(required=False, ask=True)

    assert heard(Job, message, "deadline") == {"SKIP": None}
