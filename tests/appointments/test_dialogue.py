"""An Appointment among other slots, and on each channel."""

import datetime as dt
import json
from zoneinfo import ZoneInfo

import jsonschema
import pytest

from flask_intake import Conversation, Intake, SetupError, slots
from flask_intake.slots.openings import Openings
from flask_intake.testing import Chat
from tests.appointments.clinic import NEW_YORK, NOW, at, booking, chat, outcome, weekdays, with_dentists
from tests.llm.scripted import Scripted, found


def test_submit_gets_the_opening_as_the_app_gave_it():
    for free, wanted in ((weekdays(), at(12, "09:00")), (with_dentists(), (at(12, "09:00"), "Dr Lee"))):
        form = booking(free)
        talk = Conversation(form, now=NOW.astimezone(ZoneInfo("Europe/London")))
        for message in ("tuesday at 2", "Mina Park", "yes"):
            reply = talk.step(message)
        assert reply.executed
        given = form.booked[0]["visit"]
        start = given.start if isinstance(given, tuple) else given
        assert (given, start.tzinfo) == (wanted, NEW_YORK)


def test_the_visitors_zone_is_named_only_when_it_differs():
    assert chat().step("tuesday at 2").summary[0]["text"] == "Tuesday, January 12, 2027 at 2 pm"
    talk = chat(now=NOW.astimezone(ZoneInfo("America/Los_Angeles")))
    reply = talk.step("tuesday morning")
    assert "Tuesday, January 12 at 6 am, 6:30 am or 7 am (Los Angeles Time)" in reply.short_message
    assert reply.prompt["zone"] == "Los Angeles Time"
    assert talk.step("11").summary[0]["text"] == "Tuesday, January 12, 2027 at 11 am (Los Angeles Time)"


@pytest.mark.parametrize("given", ["tuesday at 2", "2027-01-12T14:00"])
def test_a_visitor_whose_zone_is_unknown_is_on_the_apps_clock_and_told_so(given):
    talk = chat(now=NOW.astimezone(dt.UTC))
    assert outcome(talk.step("tuesday afternoon")) == ["12 14:00", "12 15:00", "12 15:30"]
    reply = talk.step(values={"visit": given})
    assert reply.summary[0]["text"] == "Tuesday, January 12, 2027 at 2 pm (New York Time)"


def test_tomorrow_is_the_apps_too_when_the_visitors_zone_is_unknown():
    assert outcome(chat(now=at(6, "21:00").astimezone(dt.UTC)).step("tomorrow at 9")) == "7 09:00"


def test_a_day_is_the_visitors_own():
    talk = chat(now=NOW.astimezone(ZoneInfo("Asia/Tokyo")))
    assert outcome(talk.step("saturday")) == ["8 10:00", "8 11:00", "8 14:00"]


def test_an_hour_that_comes_twice_is_asked_about():
    twice = [dt.datetime(2027, 11, 7, 1, 30, tzinfo=NEW_YORK, fold=fold) for fold in (1, 0)]
    talk = chat(twice)
    assert "1:30 am EDT or 1:30 am EST" in talk.step("november 7 at 1:30am").short_message.replace(
        "\u202f", " "
    )
    assert talk.step("the second one").slots["visit"] == "2027-11-07T01:30:00-05:00"


def test_an_hour_is_not_moved_to_the_other_half_of_the_day_because_it_is_taken():
    free = weekdays(hours=("02:00", "08:00", "14:00", "20:00"))
    assert outcome(chat(free).step("tuesday at 2")) == "12 14:00"
    assert outcome(chat(free).step("tuesday at 8")) == ["12 08:00", "12 20:00"]
    free = [time for time in free if time not in (at(12, "08:00"), at(12, "14:00"))]
    assert outcome(chat(free).step("tuesday at 8")) == ["12 20:00"]
    assert outcome(chat(free).step("tuesday at 2")) == ["12 02:00"]


def test_a_time_that_goes_costs_no_other_answer():
    talk = chat(free := weekdays())
    talk.step("tuesday at 3")
    free.remove(at(12, "15:00"))
    reply = talk.step("yes")
    assert "that time was just taken" in reply.short_message
    assert (reply.slots, outcome(reply)) == ({"name": "Mina Park"}, ["12 14:00", "12 15:30", "12 16:30"])
    assert outcome(talk.step("3:30")) == "12 15:30"


@pytest.mark.parametrize("told", [False, True])
def test_that_day_is_the_day_of_the_time_that_went(told):
    talk = chat(free := weekdays(hours=("09:00", "11:00", "14:00")))
    talk.step("wednesday the 13th at 11")
    free.remove(at(13, "11:00"))
    if told:
        assert outcome(talk.step("yes"))[0] == "12 11:00"
    assert outcome(talk.step("the 2pm that day then")) == "13 14:00"


def test_a_time_that_goes_is_offered_with_someone_else():
    talk = chat(free := with_dentists())
    talk.step("tuesday at 3 with dr lee")
    free.remove((at(12, "15:00"), "Dr Lee"))
    assert outcome(talk.step("yes")) == ["12 14:00 Lee", "12 15:00 Patel", "12 15:30 Lee"]


def test_a_pick_among_offers_is_of_those_that_were_shown():
    talk = chat(free := weekdays())
    del free[0]
    assert outcome(talk.step("the second one")) == "7 09:30"


def test_a_pick_from_a_question_that_was_never_stored_is_only_offered():
    talk = Conversation(booking(weekdays()), now=NOW)
    assert outcome(talk.step("the second one")) == ["7 09:30"]
    assert outcome(talk.step("yes")) == "7 09:30"


def test_with_nothing_free_the_visitor_is_told():
    for free in ([], [at(4, "09:00")]):
        assert "no free times" in chat(free).step("tomorrow").short_message


def test_openings_may_depend_on_an_answer():
    class Salon(Intake):
        service = slots.Choice(["Cut", "Colour"])
        visit = slots.Appointment(
            lambda values: {"Cut": weekdays(), "Colour": weekdays()[:2]}[values["service"]]
        )

        def submit(self, values, context):
            pass

    talk = Conversation(Salon, now=NOW)
    talk.step("a cut")
    assert outcome(talk.step("tuesday at 2")) == "12 14:00"
    reply = talk.step("make it colour")
    assert "With that change, your time isn't free." in reply.short_message
    assert outcome(reply) == ["7 09:00", "7 09:30"]


def patient(**first):
    more = {"email": slots.Email(), "born": slots.Date(require="past", label="Date of birth")}
    return Conversation(booking(with_dentists(), first=first, **more), now=NOW, locale="en-US")


def test_a_wish_shares_its_message_with_other_answers():
    reply = patient().step(
        "I'm Mina Park, born March 3 1990, mina@example.com. Tuesday at 2 with dr lee please"
    )
    assert outcome(reply) == "12 14:00 Lee"
    assert (reply.slots["name"], reply.slots["born"]) == ("Mina Park", "1990-03-03")


def test_another_slots_answer_is_no_wish():
    talk = patient()
    for message in ("tuesday at 9", "May Lee", "may@example.com", "January 12 1990"):
        reply = talk.step(message)
    assert (outcome(reply), reply.slots["name"], reply.slots["born"]) == (
        "12 09:00 Lee",
        "May Lee",
        "1990-01-12",
    )


def test_a_story_is_kept_whole_and_takes_no_time():
    story = "My tooth has hurt since Monday, and it is worst at 9 in the morning"
    reply = patient(story=slots.Text(question="What brings you in?")).step(story)
    assert reply.slots == {"story": story}


def test_chips_walk_through_days_and_times():
    talk = chat(
        weekdays(hours=[f"{hour:02}:{minute:02}" for hour in range(8, 18) for minute in (0, 15, 30, 45)])
    )
    prompt = talk.step(values={"visit": talk.step().prompt["later_days"]["value"]}).prompt
    assert (prompt["day"], prompt["days"][0]["label"]) == ("2027-01-14", "Mon, Jan 11")
    reply = talk.step(values={"visit": prompt["more_times"]["value"]})
    assert (reply.echo, reply.prompt["times"][0]["label"], reply.prompt["more_times"]) == (
        "More times",
        "2 pm",
        None,
    )
    assert outcome(talk.step(values={"visit": reply.prompt["times"][-1]["value"]})) == "14 17:45"


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        (at(12, "14:00"), "12 14:00"),
        ("2027-01-12T19:00:00Z", "12 14:00"),
        ("2027-01-12T14:00", "12 14:00"),
        ("tues at 2", "12 14:00"),
        ("2027-01-12", ["12 09:00", "12 09:30", "12 10:00"]),
        ("2027-01-12T14:10:00-05:00", ["12 14:00", "12 15:00", "12 15:30"]),
    ],
)
def test_typed_values(given, expected):
    assert outcome(chat().step(values={"visit": given})) == expected


@pytest.mark.parametrize(
    "given",
    [
        7,
        True,
        {"a": 1},
        [1, 2],
        ["a", "b"],
        "banana",
        "9999-12-31T23:59:59-23:00",
        "0001-01-01T00:00",
        "2027-13-45",
    ],
)
def test_a_value_that_is_no_time_is_refused(given):
    reply = chat().step(values={"visit": given})
    assert (reply.status, list(reply.invalid_slots)) == ("invalid", ["visit"])


def test_a_reply_is_no_larger_for_thousands_of_openings():
    few, many = (json.dumps(chat(weekdays(days)).step("next week").to_dict()) for days in (30, 360))
    assert len(few) == len(many)


@pytest.mark.parametrize("said", ["after 7pm", "saturdays", "with dr gray"])
def test_a_rare_opening_is_found_however_far_off_it_is(said):
    free = [*((time, "Dr Lee") for time in weekdays(300)), (at(18, "20:00", month=9), "Dr Gray")]
    assert outcome(chat(free).step(said)) == ["9/18 20:00 Gray"]


def test_a_wish_that_nothing_fits_does_not_go_through_every_opening(monkeypatch):
    talk, days, on = chat(weekdays(360)), set(), Openings.on
    monkeypatch.setattr(Openings, "on", lambda free, day: days.add(day) or on(free, day))
    assert "I have nothing free then" in talk.step("after 9pm").short_message
    assert len(days) < 30


def test_a_model_can_only_propose_a_free_time():
    def talk(value):
        model = Scripted(found(("visit", value, "once school lets out")))
        return Conversation(booking(weekdays()), now=NOW, model=model)

    free = talk("2027-01-07T15:00")
    assert "visit" not in free.step("once school lets out").slots
    assert outcome(free.step("yes")) == "7 15:00"
    assert outcome(talk("2027-01-07T15:10").step("once school lets out")) == ["7 14:00", "7 15:00", "7 15:30"]


def test_the_test_helper_and_the_schema():
    form = booking(with_dentists())
    talk = Chat(form, now=NOW)
    talk.say("tuesday at 9")
    answers = talk.step("Mina Park").slots
    assert answers == {"visit": f"{at(12, '09:00').isoformat()} Dr Lee", "name": "Mina Park"}
    jsonschema.validate(answers, form.json_schema())


@pytest.mark.parametrize(
    ("declare", "fix"),
    [
        (lambda: slots.Appointment(weekdays()), "without calling it"),
        (lambda: slots.Appointment(weekdays, minutes=0), "such as minutes=45"),
        (lambda: slots.Appointment(weekdays, sensitive=True), "can't be sensitive"),
        (lambda: slots.List(slots.Appointment(weekdays)), "can't be in a List"),
    ],
)
def test_a_mistaken_declaration_is_named(declare, fix):
    with pytest.raises(SetupError, match=fix):
        declare()


def test_openings_with_no_zone_are_the_apps_fault(caplog):
    assert chat([dt.datetime(2027, 1, 12, 9)]).step("tuesday").status == "error"
    assert "must be aware datetimes" in caplog.text


@pytest.mark.parametrize("message", ["no i have all three", "i meant those two"])
def test_a_count_at_the_summary_is_no_hour(message):
    talk = chat()
    chosen = talk.step("thursday at 10").slots
    reply = talk.step(message)
    assert reply.slots == chosen and (reply.prompt or {}).get("slot") is None
