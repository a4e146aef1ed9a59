"""Free text: a line such as a reference or a town, and a story."""

import pytest

from flask_intake import slots
from tests.reading.forms import Claim, after, answer, choice, heard, reading_of, say, talk_to, value_of


@pytest.mark.parametrize(
    ("name", "slot", "answers"),
    [
        ("reference", slots.String(), {"confirmation number kqd 731": "kqd 731", "sure 5412": "5412"}),
        ("reference", slots.String(), {"my id is AX-449201": "AX-449201"}),
        (
            "order",
            slots.String(pattern=r"A-\d{4}"),
            dict.fromkeys(["a 1042", "A1042", "its A-1042 please"], "A-1042"),
        ),
        ("street", slots.String(), {"123 main street": "123 main street"}),
        ("city", slots.String(), {"new york": "new york"}),
        ("member_id", slots.String(), {"my id is AB1234": "AB1234"}),
    ],
)
def test_a_line_loses_its_wrapping(name, slot, answers):
    assert {message: answer(name, slot, message) for message in answers} == answers


def test_a_line_typed_into_a_control_keeps_its_wrapping():
    assert value_of(slots.String(), "it's cancel, thanks") == "it's cancel, thanks"


def test_the_end_of_a_reference_is_not_stored_unasked():
    assert after({"policy_number": slots.String()}, "ends in 4471") == {}


def test_an_email_address_is_another_slots_line_of_text_only_after_a_check():
    form = {"surgery": slots.String(), "email": slots.Email()}
    assert after(form, "al@example.com") == {}
    assert after(form, "al@example.com", "yes") == {"surgery": "al@example.com"}


def test_another_slots_label_is_not_taken_for_a_secret():
    assert heard(Claim, "pain: 4", "pin") == {"pain": 4}
    assert heard(Claim, "x: 4", "pin") == {"pin": "x: 4"}


def test_long_text_is_kept_whole():
    text = "Cancel button gives error 500 since Monday. Help!"
    report = {"problem": slots.Text(), "since": slots.Date(), "count": slots.Integer()}
    for before in ([], ["hello"]):
        reply = say(talk_to(report), *before, text)
        assert (reply.slots, reply.status) == ({"problem": text}, "needs_clarification")


@pytest.mark.parametrize("message", ["i changed my mind, cancel it", "i was charged twice, cancel it"])
def test_a_story_may_ask_for_something_else_to_be_cancelled(message):
    assert heard(Claim, message, "description") == {"description": message}


@pytest.mark.parametrize(
    "story",
    [
        "no hot water since monday",
        "it was stolen and my old number was 415 555 0188",
        "bike taken from shed. paid $1200 for it in 2024",
        "a van hit me, his number is 415 555 0188 he says",
    ],
)
def test_what_a_story_only_mentions_is_not_taken(story):
    assert reading_of(Claim, story, "description").values.keys() == {"description"}


@pytest.mark.parametrize(
    "story", ["i chipped a tooth yesterday", "need a cleaning, havent been to a dentist since March 3"]
)
def test_a_story_offers_nothing_that_is_beside_the_point(story):
    declared = {
        "__doc__": "A first visit to the dental clinic.",
        "story": slots.Text(question="What brings you in?"),
        "born": slots.Date(label="Date of birth"),
        "insured": slots.Boolean(question="Do you have dental insurance?"),
    }
    reply = talk_to(declared).step(story)
    assert (reply.slots, reply.prompt["slot"]) == ({"story": story}, "born")


def test_anothers_name_in_a_story_is_not_offered_as_the_visitors():
    story = "A van hit me at the lights. His name is Greg Olsen and he was on the phone."
    reply = talk_to({"story": slots.Text(question="What happened?"), "name": slots.Name()}).step(story)
    assert (reply.slots, reply.prompt["slot"]) == ({"story": story}, "name")


ACCIDENT = {
    "name": slots.Name(),
    "phone": slots.Phone(),
    "incident_date": slots.Date(prefer="past"),
    "incident_time": slots.Time(),
    "location": slots.String(question="Where did it happen?"),
}
REPORTED = {
    "name": "Dana Whitfield",
    "phone": "+15125550101",
    "incident_date": "2027-03-08",
    "incident_time": "17:30",
    "location": "Elm Street",
}


def test_a_story_is_kept_whole_and_fills_the_other_slots():
    story = "My name is Dana Whitfield. On March 8 a van hit my car on Elm Street. Its driver is Tom Bell."
    stored = after({"what_happened": slots.Text(question="What happened?")} | ACCIDENT, story)
    assert stored.pop("location", "Elm Street") == "Elm Street"  # a place in a story is often left to ask for
    assert stored == {"what_happened": story, "name": "Dana Whitfield", "incident_date": "2027-03-08"}


@pytest.mark.parametrize(
    ("name", "question", "message"),
    [
        (
            "witnesses",
            "Were there any witnesses?",
            "yes, her name is Linda Park and her phone is 512-555-0166",
        ),
        ("police_called", "Were the police called?", "yes they came at 6pm"),
    ],
)
def test_other_peoples_details_replace_nothing(name, question, message):
    assert after(ACCIDENT | {name: slots.Boolean(question=question)}, message, known=REPORTED) == {name: True}


COMPLAINT = {
    "topic": choice("Billing", "Delivery", "Account"),
    "order_number": slots.String(pattern=r"A-\d{4}"),
    "description": slots.Text(question="What happened?"),
    "email": slots.Email(),
}


@pytest.mark.parametrize(
    ("message", "change"),
    [
        ("actually its about billing not delivery", {"topic": "Billing"}),
        ("oops i meant A-1043", {"order_number": "A-1043"}),
    ],
)
def test_a_correction_is_no_story(message, change):
    expected = {"topic": "Delivery", "order_number": "A-1042"} | change
    talk = talk_to(COMPLAINT)
    reply = say(talk, "delivery", "A-1042", message)
    assert reply.slots == expected and reply.assistant_message.endswith("What happened?")


def test_half_a_correction_is_no_story():
    form = {"phone": slots.Phone(), "problem": slots.Text()}
    assert "problem" not in after(form, "415 555 2671", "oops my number ends 457")


def test_an_afterthought_is_added_to_the_story():
    stored = after(COMPLAINT, "delivery", "A-1042", "it came three days late", "also the box was soaked")
    assert stored["description"] == "it came three days late\nalso the box was soaked"


VET = {"reason": slots.Text(), "email": slots.Email(), "phone": slots.Phone(region="GB")}


@pytest.mark.parametrize(
    ("messages", "expected"),
    [
        (["priya@example.com", "yes"], {"email": "priya@example.com"}),
        (["its priya@example.com"], {"email": "priya@example.com"}),
        (["my email is priya@example.com"], {"email": "priya@example.com"}),
        (["07911 123456"], {"phone": "+447911123456"}),
    ],
)
def test_another_slots_contact_is_no_story(messages, expected):
    assert say(talk_to(VET), *messages).slots == expected


def test_a_second_contact_is_a_story_only_after_a_check():
    known = {"email": "priya@example.com"}
    reply = talk_to(VET, known).step("shah@example.com")
    assert (reply.slots, reply.short_message) == (known, "Reason: shah@example.com. Is that right?")


def test_a_story_may_have_a_contact_in_it():
    story = "he keeps limping, write to priya@example.com"
    assert talk_to(VET).step(story).slots == {"reason": story, "email": "priya@example.com"}
