"""Kinds of message that have been misread, each played through a conversation.

Today is Wednesday 10 March 2027, in New York. Where nothing is expected, nothing may be stored.
"""

import datetime as dt
import re
from zoneinfo import ZoneInfo

import pytest

from flask_intake import Conversation, Invalid, slots
from tests.reading.forms import BOOKED, Base, Booking

NEW_YORK = ZoneInfo("America/New_York")
NOW = dt.datetime(2027, 3, 10, 9, tzinfo=NEW_YORK)


def talk_to(declared, known=None, *, now=NOW, locale="en-US"):
    form = declared if isinstance(declared, type) else type("Form", (Base,), declared)
    talk = Conversation(form, values=known, now=now, locale=locale)
    talk.step()
    return talk


def after(declared, *messages, known=None, agreeing=False, **options):
    """What the messages stored or changed, at the first question that `known` leaves."""
    if not isinstance(declared, type):
        declared = {"contact": slots.Url()} | declared | {"copy_to": slots.Url()}
        known = {"contact": "https://example.com"} | (known or {})
    talk = talk_to(declared, known, **options)
    reply = [talk.step(message) for message in messages][-1]
    if agreeing and reply.prompt and not reply.prompt["slot"]:  # a check, which is second best
        reply = talk.step("yes")
    stored = reply.slots
    return {name: value for name, value in stored.items() if value != (known or {}).get(name)}


def answer(name, slot, message, **options):
    return after({name: slot}, message, **options).get(name)


def choice(*options):
    return slots.Choice(list(options))


@pytest.mark.parametrize(
    ("name", "slot", "answers"),
    [
        ("budget", slots.Money(), {"$1.5M": 1_500_000, "half a million": 500_000, "12 dollars 50": 12.5}),
        ("budget", slots.Money(), {"USD250.50": 250.5, "75¢": 0.75, "A$300": None, "500 zł": None}),
        ("budget", slots.Money(), {"about 2.3 mil": 2_300_000, "a grand": 1000, "$20 and 43c": 20.43}),
        (
            "size",
            slots.Number(),
            {"4 1/2": 4.5, "point five": 0.5, "ninty five": 95, "2¾": 2.75, "3/4": 0.75},
        ),
        (
            "guests",
            slots.Integer(),
            {"2 adults, 3 kids": 5, "4 plus me": 5, "1 sec": None, "no thanks": None},
        ),
        ("weight_kg", slots.Number(), {"150 lbs": None, "68 kilos": 68, "11 stone 4": None}),
        ("age", slots.Integer(), {"born in 1990": None, "18 months": None, "36 years old": 36}),
        ("day", slots.Date(), {"two weeks from April 6": "2027-04-20", "a week on Friday": "2027-03-19"}),
        ("day", slots.Date(), {"Saturday 20": "2027-03-20", "2027/Aug/14": "2027-08-14"}),
        ("day", slots.Date(), {"the 3rd Friday of next month": "2027-04-16", "Good Friday": "2027-03-26"}),
        ("day", slots.Date(), {"I'm busy today": None, "I sat down": None, "two moons after June 20": None}),
        ("day", slots.Date(), {"the Saturday after Thanksgiving": "2027-11-27", "friday week": "2027-03-19"}),
        (
            "time",
            slots.Time(),
            {"four oh five pm": "16:05", "0 45 pm": None, "its a civic. 2019. blue": None},
        ),
        ("call_at", slots.DateTime(require="future"), {"tonight at midnight": "2027-03-11T00:00:00-05:00"}),
        ("call_at", slots.DateTime(), {"Friday at 3pm PST": "2027-03-12T18:00:00-05:00"}),
        ("call_at", slots.DateTime(), {"2027-04-02T15:00:00Z": "2027-04-02T11:00:00-04:00"}),
        ("call_at", slots.DateTime(), {"in an hour and a half": "2027-03-10T10:30:00-05:00"}),
        ("call_at", slots.DateTime(), {"Friday at 3pm IST": None, "Friday at 3pm Lisbon time": None}),
        ("email", slots.Email(), {"tova. brandt@example.org": None, "r&d@example.org": "r&d@example.org"}),
        ("phone", slots.Phone(), {"415 555 0132 9-5": "+14155550132"}),
        ("room", choice("Smoking", "Quiet"), {"non-smoking": None, "smoking": "Smoking"}),
        ("nights", slots.Integer(), {"just the one, thanks": 1}),
        ("tags", slots.List(), {"red, green, blue": ["red", "green", "blue"], "hmm, wait, sorry": None}),
        ("days", slots.MultiChoice(["Monday", "Tuesday"]), {"any weekday": None}),
        ("size", choice("Small", "Medium", "Large"), {"extra large": None}),
        ("country", choice("Iran", "Ireland", "Italy"), {"Iraq": None}),
        ("package", choice("Gold", "Platinum"), {"I hate Gold": None, "wait a second": None}),
        (
            "services",
            slots.MultiChoice(["Branding", "Web design", "Photography", "Copywriting"]),
            {
                "all of them except photos": ["Branding", "Web design", "Copywriting"],
                "all but the snaps": None,
            },
        ),
    ],
)
def test_a_value_is_read_whole_or_not_at_all(name, slot, answers):
    assert {message: answer(name, slot, message) for message in answers} == answers


@pytest.mark.parametrize(
    ("message", "start", "end"),
    [("June 20 - July 3", "2027-06-20", "2027-07-03"), ("March 30 to the 2nd", "2027-03-30", "2027-04-02")],
)
def test_both_ends_of_a_stay(message, start, end):
    stay = {"check_in": slots.Date(), "check_out": slots.Date()}
    assert after(stay, message) == {"check_in": start, "check_out": end}


@pytest.mark.parametrize(
    ("messages", "expected"),
    [
        (["doors at 6pm, starts at 7pm"], {"start_time": "19:00"}),
        (["at 7pm til late"], {"start_time": "19:00"}),
        (["7pm", "3 hours later"], {"start_time": "19:00", "end_time": "22:00"}),
    ],
)
def test_a_start_and_an_end(messages, expected):
    assert after({"start_time": slots.Time(), "end_time": slots.Time()}, *messages, agreeing=True) == expected


def test_the_night_that_the_clocks_go_back():
    now, slot = dt.datetime(2027, 11, 7, 1, 45, tzinfo=NEW_YORK), slots.DateTime(require="future")
    assert answer("call_at", slot, "in 30 minutes", now=now) == "2027-11-07T01:15:00-05:00"
    reply = talk_to({"call_at": slot}).step("7 November at 01:30")
    assert reply.slots == {} and "EDT" in reply.assistant_message and "EST" in reply.assistant_message


def test_a_slip_in_a_well_known_host_is_queried_once():
    talk = talk_to({"email": slots.Email()})
    reply = talk.step("jo@gmial.com")
    assert reply.slots == {} and "jo@gmail.com" in reply.assistant_message
    assert talk.step("jo@gmial.com").slots == {"email": "jo@gmial.com"}


def test_a_phone_number_is_not_given_the_browsers_country_against_its_clock():
    now = NOW.astimezone(ZoneInfo("Asia/Kolkata"))
    assert answer("phone", slots.Phone(), "98450 12345", now=now) in (None, "+919845012345")
    assert answer("phone", slots.Phone(), "+91 98450 12345", now=now) == "+919845012345"


@pytest.mark.parametrize(
    ("messages", "first", "last"),
    [
        (["Walter Ames Jr."], "Walter", "Ames Jr."),
        (["Ames, Walter"], "Walter", "Ames"),
        (["Oh Minjun", "yes"], "Minjun", "Oh"),
    ],
)
def test_a_whole_name_is_parted(messages, first, last):
    names = {"first_name": slots.Name(), "last_name": slots.Name()}
    assert after(names, *messages) == {"first_name": first, "last_name": last}


def test_a_flat_number_is_no_date():
    form = {"address": slots.String(), "move_date": slots.Date()}
    assert after(form, "3/14 Smith St, Fitzroy") == {"address": "3/14 Smith St, Fitzroy"}


@pytest.mark.parametrize(
    ("name", "slot", "messages"),
    [
        ("policy_number", slots.String(), ["hang on let me find it", "dont remember"]),
        ("plate", slots.String(), ["hang on let me find it", "dont remember"]),
        ("breed", slots.String(), ["no clue, she came from a shelter"]),
        ("name", slots.Name(), ["emergency", "I'm diabetic and I'm Type 2", "cuanto cuesta"]),
        (
            "what_happened",
            slots.Text(question="What happened?"),
            ["Bear with me, this is upsetting", "hi is this joe", "don't send it yet", "yes"],
        ),
        ("email", slots.Email(), ["nice weather today", "I checked with my wife yesterday"]),
        ("name", slots.Name(), ["nice weather today", "I checked with my wife yesterday"]),
    ],
)
def test_what_is_no_answer_is_not_stored(name, slot, messages):
    stored = {message: after({name: slot, "date": slots.Date()}, message) for message in messages}
    assert stored == {message: {} for message in messages}


@pytest.mark.parametrize(
    ("name", "slot", "answers"),
    [
        ("allergies", slots.List(min=0), {"none that i know of": []}),
        ("reference", slots.String(), {"confirmation number kqd 731": "kqd 731", "sure 5412": "5412"}),
        ("reference", slots.String(), {"my id is AX-449201": "AX-449201"}),
        (
            "order",
            slots.String(pattern=r"A-\d{4}"),
            dict.fromkeys(["a 1042", "A1042", "its A-1042 please"], "A-1042"),
        ),
        ("street", slots.String(), {"123 main street": "123 main street"}),
        ("city", slots.String(), {"new york": "new york"}),
        ("name", slots.Name(), {"april summers": "april summers", "so-yeon kim": "so-yeon kim"}),
        ("languages", slots.List(), {"I speak English, French and Dutch": ["English", "French", "Dutch"]}),
        ("sex", choice("Male", "Female", "Other"), {"f": "Female"}),
        ("grade", choice("A+", "A", "A-", "B+"), {"A-": "A-", "a": "A", "I got an A-": "A-"}),
    ],
)
def test_an_answer_loses_its_wrapping(name, slot, answers):
    assert {message: answer(name, slot, message) for message in answers} == answers


def test_a_list_typed_into_a_control_is_read_the_same():
    reply = talk_to({"languages": slots.List()}).step(
        values={"languages": "I speak English, French and Dutch"}
    )
    assert reply.slots == {"languages": ["English", "French", "Dutch"]}


@pytest.mark.parametrize("message", ["the library not the town hall", "actually its at the library"])
def test_a_place_at_the_summary(message):
    changed = after(Booking, message, known=BOOKED | {"location": "Town Hall"})
    assert changed in ({"location": "the library"}, {"location": "library"})


CALL = {
    "call_back": slots.Boolean(question="Shall we call you?"),
    "phone": slots.Phone(when=lambda values: values["call_back"]),
    "call_at": slots.DateTime(when=lambda values: values["call_back"]),
}


def test_a_yes_brings_the_answers_that_follow_from_it():
    assert after(CALL, "yes please call me on 202 555 0143 monday at 10am") == {
        "call_back": True,
        "phone": "+12025550143",
        "call_at": "2027-03-15T10:00:00-04:00",
    }


def test_an_answer_that_is_not_understood_gets_through_the_second_time():
    talk = talk_to({"name": slots.Name()})
    replies = [talk.step("why not me") for _ in range(2)]
    assert "why not me" in replies[1].assistant_message
    assert talk.step("yes").slots == {"name": "why not me"}


@pytest.mark.parametrize(
    ("name", "question", "message", "allowed"),
    [
        ("injured", "Was anyone injured?", "not me but my daughter broke her arm", True),
        ("insured", "Are you insured with us?", "my car wont start", None),
        ("call_back", "Shall we call you?", "email is fine", False),
        ("call_back", "Shall we call you?", "thats ok, dont bother", False),
        ("call_back", "Shall we call you?", "ok one sec", None),
        ("packing", "Do you need packing?", "we'll pack ourselves", False),
    ],
)
def test_what_only_resembles_a_yes_or_a_no(name, question, message, allowed):
    assert answer(name, slots.Boolean(question=question), message) in (None, allowed)


@pytest.mark.parametrize(
    ("locale", "slot", "message", "wrong"),
    [
        ("es", slots.Boolean(question="¿Usa gafas?"), "sin ellas no veo ni el bus", False),
        (
            "fr",
            slots.Boolean(question="Serez-vous à la maison ?"),
            "je suis retraité, je ne bouge pas",
            False,
        ),
        ("de", slots.Boolean(question="Ist der Wagen unfallfrei?"), "da ist nie was gewesen", False),
        ("de", slots.Choice(["Schaltgetriebe", "Automatik"]), "der schaltet von allein", "Schaltgetriebe"),
        ("es", slots.Name(), "Iba a ir Pedro pero irá Amparo Villa", "irá Amparo Villa"),
    ],
)
def test_a_roundabout_answer_is_checked_before_it_is_stored(locale, slot, message, wrong):
    talk = talk_to({"answer": slot, "email": slots.Email()}, locale=locale)
    assert talk.step(message).slots.get("answer") != wrong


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


@pytest.mark.parametrize("message", ["mon-thu", "monday to thursday", "Monday through Thursday please"])
def test_a_range_of_options_has_those_between(message):
    days = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday"]
    talk = talk_to({"days": slots.MultiChoice(days), "email": slots.Email()})
    assert talk.step(message).slots == {}
    assert talk.step("yes").slots == {"days": days[:4]}


@pytest.mark.parametrize("message", ["my name's misspelt", "let's leave it for today"])
def test_a_remark_at_the_summary_changes_nothing(message):
    talk = talk_to(Booking, BOOKED)
    before = talk.step().slots
    assert talk.step(message).slots == before


def test_a_wrong_yes_can_be_taken_back():
    assert after(CALL, "yes", "no dont call me") == {"call_back": False}


@pytest.mark.parametrize(
    ("submits", "messages"),
    [
        (False, ["it's ok, don't bother", "Yes. Can I bring 10 more?", "Yes. Whose email is that?"]),
        (False, ["yes, am", "you sure", "yes to Gold"]),
        (False, ["oh right", "yes 👎", "ok?", "ok so", "sure, ok, well"]),
        (True, ["good to go", "I'm happy with that", "send it off"]),
        (
            True,
            ["yes sir", "ok looks good", "yeah totally", "ok to submit", "yes plese", "omg yes", "Yes 👍"],
        ),
    ],
)
def test_at_the_summary(submits, messages):
    assert {text: talk_to(Booking, BOOKED).step(text).executed for text in messages} == dict.fromkeys(
        messages, submits
    )


def test_news_at_the_summary_is_never_passed_over():
    reply = talk_to(Booking, BOOKED).step("we moved to denver")
    assert re.search("denver|didn't", reply.short_message)


CLAIM = {
    "name": slots.Name(),
    "phone": slots.Phone(),
    "incident_date": slots.Date(prefer="past"),
    "incident_time": slots.Time(),
    "location": slots.String(question="Where did it happen?"),
}
CLAIMED = {
    "name": "Dana Whitfield",
    "phone": "+15125550101",
    "incident_date": "2027-03-08",
    "incident_time": "17:30",
    "location": "Elm Street",
}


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
    assert after(CLAIM | {name: slots.Boolean(question=question)}, message, known=CLAIMED) == {name: True}


def test_a_story_is_kept_whole_and_fills_the_other_slots():
    story = "My name is Dana Whitfield. On March 8 a van hit my car on Elm Street. Its driver is Tom Bell."
    stored = after({"what_happened": slots.Text(question="What happened?")} | CLAIM, story, agreeing=True)
    assert stored.pop("location", "Elm Street") == "Elm Street"  # a place in a story is often left to ask for
    assert stored == {
        "what_happened": story,
        "name": "Dana Whitfield",
        "incident_date": "2027-03-08",
    }


TICKET = {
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
    talk = talk_to(TICKET)
    reply = [talk.step(each) for each in ("delivery", "A-1042", message)][-1]
    assert reply.slots == expected and reply.assistant_message.endswith("What happened?")


def test_an_afterthought_is_added_to_the_story():
    stored = after(TICKET, "delivery", "A-1042", "it came three days late", "also the box was soaked")
    assert stored["description"] == "it came three days late\nalso the box was soaked"


def test_one_part_of_a_name_is_corrected():
    assert after(Booking, "last name is leigh", known=BOOKED | {"name": "Kim Lee"}) == {"name": "Kim Leigh"}


def test_a_weekday_is_in_the_week_of_the_date_that_it_replaces():
    known = BOOKED | {"event_date": "2027-03-17"}
    assert after(Booking, "can we do the saturday instead", known=known) == {"event_date": "2027-03-20"}


def test_an_option_outranks_a_command_in_its_name():
    assert (
        answer("action", choice("Book appointment", "Cancel appointment"), "cancel") == "Cancel appointment"
    )


@pytest.mark.parametrize("message", ["can joe just call me", "can i talk to someone"])
def test_a_wish_for_a_person(message):
    staffed = {"name": slots.Name(), "handoff": lambda self, values, context: None}
    assert talk_to(staffed).step(message).status == "handed_off"


def test_a_type_of_the_apps_own_is_found_in_a_sentence():
    class Postcode(slots.String):
        def find(self, text, context):
            return [match.span() for match in re.finditer(r"(?i)\b[a-z]{1,2}\d[a-z\d]? ?\d[a-z]{2}\b", text)]

        def parse(self, raw, context):
            if not self.find(raw, context):
                raise Invalid("That doesn't look like a postcode.")
            return raw.upper()

    form = {"name": slots.Name(), "area": Postcode()}
    assert after(form, "Odile Marsh, and we're at sw1a 1aa") == {"name": "Odile Marsh", "area": "SW1A 1AA"}


VET = {"reason": slots.Text(), "email": slots.Email(), "phone": slots.Phone(region="GB")}


@pytest.mark.parametrize(
    ("message", "name"),
    [
        ("priya@example.com", "email"),
        ("its priya@example.com", "email"),
        ("my email is priya@example.com", "email"),
        ("07911 123456", "phone"),
    ],
)
def test_another_slots_contact_is_no_story(message, name):
    talk = talk_to(VET)
    reply = talk.step(message)
    if not reply.slots:  # it is checked first
        reply = talk.step("yes")
    assert list(reply.slots) == [name]


def test_a_second_contact_is_a_story_only_after_a_check():
    talk = talk_to(VET, {"email": "priya@example.com"})
    assert "reason" not in talk.step("shah@example.com").slots


def test_an_email_address_is_another_slots_line_of_text_only_after_a_check():
    form = {"surgery": slots.String(), "email": slots.Email()}
    assert after(form, "al@example.com") == {}
    assert after(form, "al@example.com", "yes") == {"surgery": "al@example.com"}


def test_a_story_may_have_a_contact_in_it():
    story = "he keeps limping, write to priya@example.com"
    assert talk_to(VET).step(story).slots["reason"] == story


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


@pytest.mark.parametrize("said", ["no", "nope", "no thanks", "none"])
def test_a_no_is_an_empty_list_of_words(said):
    assert answer("allergies", slots.List(min=0), said) == []


def test_anothers_name_in_a_story_is_not_offered_as_the_visitors():
    declared = {"story": slots.Text(question="What happened?"), "name": slots.Name()}
    story = "A van hit me at the lights. His name is Greg Olsen and he was on the phone."
    assert after(declared, story, agreeing=True) == {"story": story}


def test_a_change_that_awaits_a_yes_outlasts_another_change():
    talk = talk_to({"name": slots.Name(), "email": slots.Email(), "guests": slots.Integer()})
    talk.step("Mina Park")
    assert "Linda Park?" in talk.step("I'm Linda Park").short_message
    assert "Linda Park?" in talk.step("my email is mina@example.com").short_message
    assert talk.step("yes").slots == {"name": "Linda Park", "email": "mina@example.com"}


@pytest.mark.parametrize(
    ("locale", "said", "year"),
    [
        ("en-US", "last year", 2026),
        ("es", "el año pasado", 2026),
        ("es", "hace 10 años", 2017),
        ("fr", "l'année dernière", 2026),
        ("de", "letztes Jahr", 2026),
        ("de", "vor 10 Jahren", 2017),
    ],
)
def test_a_year_is_counted_from_this_one(locale, said, year):
    assert answer("year", slots.Integer(min=1900), said, locale=locale, agreeing=True) == year


def test_a_school_year_is_no_calendar_year():
    assert answer("year", slots.Integer(min=1, max=13), "10") == 10


def test_i_didnt_get_it_is_no_plate_but_is_a_no():
    assert answer("plate", slots.String(), "I didn't get it", agreeing=True) is None
    assert answer("seen", slots.Boolean(question="Did you see it happen?"), "didnt see it") is False


@pytest.mark.parametrize(
    ("reply", "stored"),
    [
        ("yes and bee stings", ["nuts", "latex", "bee stings"]),
        ("yes, and contrast dye and iodine too", ["nuts", "latex", "contrast dye", "iodine"]),
        ("yes and thanks", ["nuts", "latex"]),
    ],
)
def test_what_is_added_to_a_yes_is_not_lost(reply, stored):
    declared = {"allergies": slots.List(min=0), "insured": slots.Boolean()}
    talk = talk_to(declared, {"allergies": ["nuts"]})
    assert "nuts, latex?" in talk.step("also latex allergy").short_message
    result = talk.step(reply)
    assert (result if result.prompt["slot"] else talk.step("yes")).slots == {"allergies": stored}


def test_what_follows_a_no_to_a_check_is_offered_next():
    said = "not to any medicines but cats make me sneeze", "no, cats"
    assert after({"allergies": slots.List(min=0)}, *said, agreeing=True) == {"allergies": ["cats"]}


def test_a_unit_in_reply_to_a_check_converts_the_amount():
    talk = talk_to({"weight": slots.Number(unit="kg")}, {"weight": 90})
    assert "to 210 kg?" in talk.step("my weight is more like 210").short_message
    assert "to 95.25 kg?" in talk.step("no pounds").short_message
