import datetime as dt
import itertools
import json
from zoneinfo import ZoneInfo

import pytest

from flask_intake import Conversation, Invalid, slots

from .forms import BOOKING, NOW, BookingSlots, form, talk_to


def test_a_booking_one_answer_at_a_time():
    intake = form(BookingSlots)
    talk = Conversation(intake, now=NOW)
    first = talk.step()
    assert (first.status, first.assistant_message) == ("collecting", "Hello! What is your name?")
    talk.step("Mina Park")
    talk.step("mina@example.com")
    reply = talk.step("June 19 from 6 to 10pm")
    assert reply.assistant_message == "Got it: Saturday 19 June 2027, 6 to 10 pm. Where is the event?"
    assert (reply.missing_slots, reply.progress["done"], reply.progress["total"]) == (["location"], 5, 6)
    summary = talk.step("Community Hall")
    assert (summary.status, summary.slots, intake.sent) == ("needs_confirmation", BOOKING, [])
    assert "- Event date: Saturday 19 June 2027" in summary.assistant_message
    assert talk.step("yes").execution_result == 1
    typed = {"event_date": dt.date(2027, 6, 19), "start_time": dt.time(18), "end_time": dt.time(22)}
    assert intake.sent == [BOOKING | typed]
    assert intake.sent[0]["package"] is None


def test_state_is_plain_json_and_looking_leaves_it_alone():
    intake = form(BookingSlots)
    talk = Conversation(intake, values={"name": "Mina", "event_date": dt.date(2027, 6, 19)}, now=NOW)
    resumed = Conversation(intake, state=json.loads(json.dumps(talk.state)), now=NOW)
    assert resumed.step("email: nonsense").status == "invalid"
    before = resumed.state
    assert resumed.step().slots == {"name": "Mina", "event_date": "2027-06-19"}
    assert resumed.state == before


def test_dates_resolve_in_the_visitors_zone():
    moment = dt.datetime(2027, 3, 10, 2, tzinfo=dt.UTC)
    for zone, day in (("America/Los_Angeles", "2027-03-10"), ("Europe/Oslo", "2027-03-11")):
        talk = talk_to(form(day=slots.Date()), now=moment.astimezone(ZoneInfo(zone)))
        assert talk.step("tomorrow").slots == {"day": day}


def test_with_confirmation_off_the_last_valid_answer_submits():
    intake = form(
        meta={"confirm_before_submit": False}, a=slots.Integer(), b=slots.Integer(max=5, required=False)
    )
    talk = talk_to(intake)
    assert talk.step(values={"a": 1, "b": 9}).status == "invalid"
    assert talk.step("3").executed
    assert intake.sent == [{"a": 1, "b": 3}]


def test_a_validators_own_question_is_not_followed_by_ours():
    def validate_day(self, value, context):
        raise Invalid("That day is booked. Could you pick another?")

    reply = talk_to(form(day=slots.Date(), validate_day=validate_day)).step("2027-06-19")
    assert (reply.status, reply.slots) == ("invalid", {})
    assert reply.assistant_message == "That day is booked. Could you pick another?"


def test_a_check_across_slots_asks_again_for_the_slot_that_it_names():
    talk = talk_to(form(BookingSlots), values=BOOKING)
    bad_end = talk.step(values={"end_time": "17:00"})
    assert (bad_end.status, bad_end.slots["end_time"]) == ("invalid", "22:00")
    late_start = talk.step(values={"start_time": "23:00", "end_time": "22:00"})
    assert (late_start.slots["start_time"], late_start.missing_slots) == ("23:00", ["end_time"])
    assert talk.step("11:45pm").status == "needs_confirmation"


def test_a_check_that_names_no_slot_blocks_the_summary():
    def validate(self, values, context):
        if not (values["email"] or values["phone"]):
            raise Invalid("I need an email or a phone number.")

    optional = {"email": slots.Email(required=False), "phone": slots.Phone(required=False)}
    talk = talk_to(form(name=slots.Name(), validate=validate, **optional))
    assert talk.step("Mina").invalid_slots == {"__all__": ["I need an email or a phone number."]}
    assert talk.step(confirm=True).status == "invalid"
    assert talk.step("mina@example.com").status == "needs_confirmation"


def test_a_conditional_slot_is_asked_and_submitted_only_while_it_applies():
    intake = form(
        guests=slots.Integer(),
        coach=slots.Boolean(when=lambda values: values["guests"] > 50),
        pickup=slots.String(when=lambda values: values["coach"]),
    )
    talk = talk_to(intake)
    assert talk.step().missing_slots == ["guests"]
    assert talk.step("80").missing_slots == ["coach"]
    assert talk.step("yes").missing_slots == ["pickup"]
    talk.step("Town Hall")
    assert talk.step("guests: 10").slots == {"guests": 10}
    talk.step("yes")
    assert intake.sent == [{"guests": 10}]


def test_a_typo_in_a_condition_is_a_fault_not_a_no(caplog):
    intake = form(a=slots.Integer(), b=slots.Integer(when=lambda values: values["A"]))
    assert Conversation(intake).step().status == "error"
    assert "KeyError: 'A'" in caplog.text


def test_choices_can_follow_an_earlier_answer():
    towns = {"Norway": ["Oslo", "Tromsø"], "Spain": ["Vigo"]}
    intake = form(
        country=slots.Choice(list(towns)), town=slots.Choice(lambda values, _: towns[values["country"]])
    )
    talk = talk_to(intake)
    assert talk.step("norway").assistant_message.endswith("Which town: Oslo or Tromsø?")
    assert talk.step("oslo").status == "needs_confirmation"
    moved = talk.step(values={"country": "Spain"})
    assert (moved.slots, moved.missing_slots) == ({"country": "Spain"}, ["town"])
    assert talk.step(values={"town": "Oslo", "country": "Norway"}).status == "needs_confirmation"


def test_the_receipt_keeps_the_label_of_a_choice_that_has_since_gone():
    free = {7: "Tuesday morning"}
    talk = talk_to(
        form(visit=slots.Choice(lambda: free), submit=lambda *_: free.clear()), values={"visit": 7}
    )
    talk.step("yes")
    assert talk.step().summary == [{"slot": "visit", "label": "Visit", "text": "Tuesday morning"}]


def test_defaults_are_shown_and_a_computed_one_holds_still():
    counter = itertools.count(1)
    intake = form(
        name=slots.Name(),
        seats=slots.Integer(default=2),
        ticket=slots.Integer(default=lambda: next(counter)),
        meals=slots.Integer(default=lambda values, context: values["seats"]),
    )
    talk = talk_to(intake)
    assert talk.step("Mina").slots == {"name": "Mina", "seats": 2, "ticket": 1, "meals": 2}
    talk.step("seats: 4")
    talk.step("yes")
    assert intake.sent == [{"name": "Mina", "seats": 4, "ticket": 1, "meals": 4}]


@pytest.mark.parametrize("skip", [{"message": "skip"}, {"values": {"phone": None}}])
def test_an_optional_slot_is_asked_once(skip):
    talk = talk_to(form(phone=slots.Phone(required=False, ask=True), name=slots.Name()))
    assert talk.step().prompt["skippable"]
    assert talk.step(**skip).prompt["slot"] == "name"
    assert talk.step("Mina").status == "needs_confirmation"


def test_an_object_is_asked_part_by_part_and_an_optional_one_only_once_begun():
    parts = {"street": slots.String(), "city": slots.String()}
    intake = form(home=slots.Object(parts), work=slots.Object(parts, required=False))
    talk = talk_to(intake)
    assert talk.step("12 Elm Road").missing_slots == ["home.city"]
    assert talk.step("Leeds").status == "needs_confirmation"
    assert talk.step(values={"work": {"city": "York"}}).missing_slots == ["work.street"]
    talk.step(values={"work": None})
    talk.step("yes")
    assert intake.sent == [{"home": {"street": "12 Elm Road", "city": "Leeds"}}]


def test_half_of_a_datetime_is_kept_while_the_other_is_asked_for():
    talk = talk_to(form(visit=slots.DateTime()))
    assert talk.step("June 19").assistant_message == "What time on Saturday 19 June 2027?"
    assert talk.step("6pm").slots == {"visit": "2027-06-19T18:00:00+01:00"}


def test_misses_bring_an_example_and_never_the_same_reply_twice():
    talk = talk_to(form(day=slots.Date()))
    replies = [talk.step("blorp").assistant_message for _ in range(6)]
    assert "For example: Wednesday 17 March 2027" in replies[1]
    assert all(one != next_one for one, next_one in itertools.pairwise(replies))


def test_nobody_is_held_at_a_question_that_the_form_can_do_without():
    talk = talk_to(form(BookingSlots), values=BOOKING)
    replies = [talk.step(text) for text in ("guest count: 900", "901", "902", "903")]
    assert replies[-1].ready_to_confirm
    assert "guest_count" not in replies[-1].slots


def test_start_over_can_be_undone():
    talk = talk_to(form(BookingSlots), values=BOOKING)
    assert talk.step("start over").slots == {}
    assert talk.step("undo").slots == BOOKING


def test_a_success_message_can_name_slots_and_the_result(caplog):
    meta = {"success_message": "Thanks, {name}. Your ticket is {id}."}
    for returned, text in (
        ({"id": 7}, "Thanks, Al {id}. Your ticket is 7."),
        (None, "Thank you, that's been sent."),
    ):
        intake = form(meta=meta, name=slots.Name(), submit=lambda *_, returned=returned: returned)
        assert talk_to(intake, values={"name": "Al {id}"}).step("yes").assistant_message == text
        assert ("{id} in success_message is no slot" in caplog.text) == (returned is None)


def test_an_app_overrides_wording_and_translates_its_own(tmp_path):
    for locale, messages in {"en": {"Hello!": "Howdy!"}, "nb": {"Hello!": "Hei!", "When?": "Når?"}}.items():
        (folder := tmp_path / locale / "LC_MESSAGES").mkdir(parents=True)
        entries = (f'msgid "{source}"\nmsgstr "{text}"\n' for source, text in messages.items())
        (folder / "flask_intake.po").write_text("\n".join(entries), encoding="utf-8")

    def greeting(locale):
        intake = form(day=slots.Date(question="When?"))
        return Conversation(intake, locale=locale, translations=tmp_path).step().assistant_message

    assert [greeting(None), greeting("nb-NO"), greeting("ja")] == [
        "Howdy! When?",
        "Hei! Når?",
        "Howdy! When?",
    ]


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("is there any parking?", "Yes, it's free."),
        ("How much is gold?", "$900."),
        ("How much is Emerald?", "don't know"),
        ("Is Gold refundable?", "don't know"),
    ],
)
def test_declared_questions_are_answered_with_no_model(question, answer):
    faq = {
        "Is there parking?": "Yes, it's free.",
        "How much is Gold?": "$900.",
        "How much is Platinum?": "$1,500.",
    }
    reply = talk_to(form(BookingSlots, {"faq": faq})).step(question)
    assert answer in reply.assistant_message
    assert (reply.slots, reply.prompt["slot"]) == ({}, "name")


def test_undo_also_brings_back_what_a_change_cost():
    talk = talk_to(form(BookingSlots), values=BOOKING)
    assert talk.step(values={"start_time": "23:00"}).missing_slots == ["end_time"]
    assert talk.step("undo").slots == BOOKING


def test_a_stray_name_in_a_prefill_is_reported_to_the_developer_only():
    reply = Conversation(form(BookingSlots), values={"utm": "x"}).step()
    assert (reply.assistant_message, list(reply.invalid_slots)) == ("Hello! What is your name?", ["utm"])
