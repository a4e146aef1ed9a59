"""Everyday answers whose plainest value is not the one meant. Today is Wednesday 10 March 2027."""

import pytest

from flask_intake import slots
from tests.reading.test_misreadings import after, answer, choice, talk_to

WEEK = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
DAYS = slots.MultiChoice(WEEK)
GRADES = slots.MultiChoice([f"Grade {number}" for number in range(2, 7)])
OFTEN = choice("Once", "Weekly", "Every two weeks", "Monthly")
CONTACT = choice("Email", "Phone", "Text")


@pytest.mark.parametrize(
    ("slot", "message", "meant"),
    [
        (DAYS, "weekends only", WEEK[5:]),
        (DAYS, "any weekday", WEEK[:5]),
        (DAYS, "weekends and fridays", WEEK[4:]),
        (DAYS, "any day but sunday", WEEK[:6]),
        (DAYS, "weekdays except wed", ["Monday", "Tuesday", "Thursday", "Friday"]),
        (DAYS, "fri-mon", ["Monday", *WEEK[4:]]),
        (DAYS, "wednesday onwards", WEEK[2:]),
        (GRADES, "grades 2 through 4", ["Grade 2", "Grade 3", "Grade 4"]),
        (GRADES, "grade 5 and up", ["Grade 5", "Grade 6"]),
        (GRADES, "up to grade 3", ["Grade 2", "Grade 3"]),
    ],
)
def test_a_run_of_options_is_spelled_out_and_checked(slot, message, meant):
    assert answer("wanted", slot, message) is None
    assert answer("wanted", slot, message, agreeing=True) == meant


@pytest.mark.parametrize(
    ("name", "slot", "message", "meant"),
    [
        ("often", OFTEN, "every week", "Weekly"),
        ("often", OFTEN, "bi-weekly", "Every two weeks"),
        ("often", OFTEN, "once a fortnight", "Every two weeks"),
        ("often", OFTEN, "once a month", "Monthly"),
        ("size", choice("Large", "Extra large"), "xl", "Extra large"),
        ("monthly_income", slots.Money(), "4000 a month", 4000),
        ("pain", slots.Integer(max=10), "8 out of 10", 8),
        ("injured", slots.Boolean(), "i dont think so", False),
        ("allergies", slots.List(slots.String(), min=0), "nka", []),
        ("allergies", slots.List(slots.String()), "nuts, eggs, etc", ["nuts", "eggs"]),
        ("day", slots.Date(), "2moro", "2027-03-11"),
        ("topic", choice("Billing", "Shipping"), "biling", "Billing"),
        ("topic", choice("Billing", "Shipping"), "its about shiping", "Shipping"),
    ],
)
def test_other_ways_to_say_it(name, slot, message, meant):
    assert answer(name, slot, message) == meant


@pytest.mark.parametrize(
    ("name", "slot", "messages"),
    [
        ("often", OFTEN, ["twice a month", "twice weekly"]),
        ("monthly_income", slots.Money(), ["60k a year", "1000 a week", "2000 every two weeks"]),
        ("annual_salary", slots.Money(), ["$25/hr", "5000 a month", "hourly 25"]),
        ("years_of_experience", slots.Integer(), ["less than 1", "since 2015", "2 in retail and 3 in sales"]),
        ("years_of_experience", slots.Integer(), ["started in 2019", "under a year"]),
        ("guests", slots.Integer(), ["6 maybe 7", "2 couples", "between 4 and 5"]),
        ("smoker", slots.Boolean(), ["ex smoker", "former smoker", "yeah no"]),
        ("policy_number", slots.String(), ["ends in 4471"]),
        ("start_date", slots.Date(), ["before june 1", "apr 1-5", "april 1 or 15", "between april 1 and 3"]),
        ("time", slots.Time(), ["2-3pm", "10 to 8 pm", "8pm at the latest"]),
        ("pets", slots.Boolean(), ["no dogs but a cat", "no just a cat"]),
        ("seating", choice("Indoor", "Outdoor", "Bar"), ["away from the bar"]),
        ("phone", slots.Phone(), ["415 555 267", "home 415 555 2671 cell 415 555 9999"]),
        ("email", slots.Email(), ["bob smith@gmail.com"]),
        ("requests", slots.Text(required=False, ask=True), ["im good", "nope thats it"]),
    ],
)
def test_nothing_is_stored_unasked(name, slot, messages):
    assert [message for message in messages if after({name: slot}, message)] == []


def test_an_email_that_is_mentioned_is_no_way_to_be_reached():
    assert after({"order_number": slots.String(), "reply_by": CONTACT}, "i lost the email") == {}


def test_a_change_to_one_option_keeps_the_others():
    form = {"days": DAYS, "hours": slots.Integer()}
    assert after(form, "mon and tue", "oh and friday") == {"days": ["Monday", "Tuesday", "Friday"]}
    assert after(form, "mon and tue", "swap monday for wednesday") == {"days": ["Tuesday", "Wednesday"]}


def test_a_bare_change_just_after_a_time_is_not_taken_for_a_count():
    form = {"guests": slots.Integer(), "time": slots.Time(), "seating": choice("Indoor", "Outdoor")}
    assert after(form, "4", "7pm", "make it 8")["guests"] == 4


def test_a_respelt_name_keeps_its_other_part():
    form = {"name": slots.Name(), "born": slots.Date()}
    assert after(form, "jon smith", "sorry its john") == {"name": "john smith"}


def test_a_title_is_no_first_name():
    form = {"first_name": slots.Name(), "last_name": slots.Name()}
    assert after(form, "dr. sam", "yes") == {"first_name": "sam"}


def test_a_name_before_the_street_is_checked():
    form = {"address": slots.Address(country="US")}
    assert "street" not in after(form, "John Smith\n12 Elm St\nSpringfield, IL 62704")["address"]
    found = after({"address": slots.Address()}, "berlin, friedrichstr 10, 10117", "yes")["address"]
    assert found == {"street": "Friedrichstr 10", "city": "Berlin", "postal_code": "10117"}


def test_a_birthday_may_come_before_its_year():
    form = {"born": slots.Date(label="Date of birth")}
    assert talk_to(form).step("june 4").short_message == "For the date of birth, which year is it?"
    assert after(form, "june 4", "1985") == {"born": "1985-06-04"}
    assert after(form, "june 4", "july 5 1985") == {"born": "1985-07-05"}
    assert after(form, "feb 29", "1985") == {}


def test_a_ticked_list_leaves_out_its_noes():
    symptoms = slots.MultiChoice(["Fever", "Cough", "Rash"])
    assert answer("symptoms", symptoms, "fever: no, cough: yes", agreeing=True) == ["Cough"]


def test_a_correction_is_no_story():
    form = {"phone": slots.Phone(), "problem": slots.Text()}
    assert "problem" not in after(form, "415 555 2671", "oops my number ends 457")


@pytest.mark.parametrize(
    "message",
    ["i'd rather not give my phone", "I'll pass", "we'd prefer not to say", "i'd like to skip this"],
)
def test_a_lost_apostrophe_changes_nothing(message):
    form = {"phone": slots.Phone(required=False, ask=True), "email": slots.Email()}
    for typed in (message, message.replace("'", "")):
        assert talk_to(form).step(typed).prompt["slot"] == "email"


def test_a_word_that_only_looks_like_a_contraction_keeps_its_meaning():
    assert answer("member_id", slots.String(), "my id is AB1234") == "AB1234"
    assert answer("day", slots.Date(), "next wed like we said", agreeing=True) == "2027-03-17"


@pytest.mark.parametrize(
    ("slot", "message"),
    [
        (choice("Front door", "Back door", "Window"), "when i got back the door was open"),
        (choice("Front door", "Back door", "Window"), "we came back to a mess"),
        (choice("Small van", "Large van", "Car"), "its a large sofa so some sort of van"),
    ],
)
def test_an_option_is_not_pieced_together_from_other_phrases(slot, message):
    assert answer("wanted", slot, message) is None


@pytest.mark.parametrize(
    "message",
    [
        "march 20 i think, no wait the 21st",
        "march 20 maybe, sorry march 21",
        "march 20 after the match, no wait march 21",
    ],
)
def test_a_hedge_does_not_hide_a_second_thought(message):
    assert answer("day", slots.Date(), message, agreeing=True) == "2027-03-21"


@pytest.mark.parametrize("message", ["ill give it later", "dont have it with me"])
def test_an_optional_question_can_be_put_off(message):
    form = {"phone": slots.Phone(required=False, ask=True), "email": slots.Email()}
    assert talk_to(form).step(message).prompt["slot"] == "email"


def test_a_phone_gives_an_example_from_its_region():
    reply = talk_to({"phone": slots.Phone(region="GB")}).step("123")
    assert "For example: +44 " in reply.assistant_message
