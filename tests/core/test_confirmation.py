"""Only what was shown is submitted, an ending is final, and a fault or a bad value costs no answer."""

import jsonschema
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from flask_intake import Conversation, Invalid, Proposal, Reading
from flask_intake.reading import Act
from flask_intake.testing import Chat, ScriptedAdapter

from .forms import BOOKING, NOW, UNREADABLE, BookingSlots, form, talk_to


@pytest.fixture
def intake():
    return form(BookingSlots)


@pytest.mark.parametrize(
    "step",
    [
        {"confirm": True, "values": {"guest_count": 4}},
        {"confirm": True, "values": {"guest_count": 900}},
        {"confirm": True, "values": {"start_time": "7"}},
        {"confirm": True, "values": {"nonsense": 1}},
        {"confirm": True, "message": "location: The Barn"},
        {"confirm": True, "message": "no"},
        {"confirm": True, "message": "cancel"},
        {"confirm": True, "message": UNREADABLE},
        {"confirm": True, "revision": 0},
        {"confirm": False, "message": "yes"},
        {"message": "yes", "revision": 99},
    ],
)
def test_these_submit_nothing(intake, step):
    assert not talk_to(intake, values=BOOKING).step(**step).executed
    assert intake.sent == []


def test_prefilled_values_are_shown_before_they_can_be_confirmed(intake):
    talk = Conversation(intake, values=BOOKING, now=NOW)
    assert Conversation(intake, state=talk.state, now=NOW).step(confirm=True).status == "needs_confirmation"
    assert talk.step(confirm=True).status == "needs_confirmation"
    assert talk.step(confirm=True).executed


def test_an_old_card_stays_stale_even_if_the_values_come_back(intake):
    talk = talk_to(intake, values=BOOKING)
    old = talk.step().revision
    talk.step("guest count: 4")
    current = talk.step("undo").revision
    assert "out of date" in talk.step(confirm=True, revision=old).assistant_message
    assert talk.step(confirm=True, revision=current).executed


def test_confirm_must_be_a_boolean(intake):
    with pytest.raises(TypeError, match="confirm"):
        talk_to(intake, values=BOOKING).step(confirm="no")


def test_a_models_word_never_confirms_erases_or_sets_what_was_not_declared(intake):
    acts = Reading({"name": Proposal(None)}, acts={Act.AGREE: None}, complete=True)
    adapter = ScriptedAdapter(acts, {"confirm": True, "email": None, "tenant_id": 1, "name": ""})
    talk = talk_to(intake, values=BOOKING, adapter=adapter)
    assert [talk.step(UNREADABLE).slots for _ in range(2)] == [BOOKING, BOOKING]
    assert (len(adapter.calls), intake.sent) == (2, [])


def test_an_adapters_values_pass_the_same_validation(intake):
    talk = talk_to(
        intake, values=BOOKING, adapter=ScriptedAdapter({"guest_count": "twelve", "email": "nope"})
    )
    reply = talk.step(UNREADABLE)
    assert (reply.slots, list(reply.invalid_slots)) == (BOOKING | {"guest_count": 12}, ["email"])


def test_a_lone_guess_is_asked_about(intake):
    talk = talk_to(intake, values=BOOKING, adapter=ScriptedAdapter(Reading(doubts={"guest_count": [2]})))
    assert talk.step(UNREADABLE).assistant_message.endswith("do you mean 2?")
    reply = talk.step("yes")
    assert (reply.slots["guest_count"], reply.executed) == (2, False)


def test_values_are_validated_again_at_submit():
    taken = set()

    def validate_event_date(self, value, context):
        if str(value) in taken:
            raise Invalid("That day is booked.")

    intake = form(BookingSlots, validate_event_date=validate_event_date)
    talk = talk_to(intake, values=BOOKING)
    taken.add(BOOKING["event_date"])
    reply = talk.step("yes")
    assert (reply.status, reply.missing_slots, intake.sent) == ("invalid", ["event_date"], [])


def test_submit_can_refuse_a_value():
    def submit(self, values, context):
        raise Invalid("That room has just gone.", slot="location")

    reply = talk_to(form(BookingSlots, submit=submit), values=BOOKING).step("yes")
    assert (reply.status, reply.missing_slots) == ("invalid", ["location"])


@pytest.mark.parametrize(
    ("ending", "status", "sent"), [(["yes"], "executed", 1), (["cancel", "ok"], "cancelled", 0)]
)
def test_an_ending_is_final(intake, ending, status, sent):
    talk = talk_to(intake, values=BOOKING)
    for message in ending:
        talk.step(message)
    for message in ("guest count: 4", "yes", "start over", "undo", "ok"):
        reply = talk.step(message)
        assert (reply.status, reply.slots) == (status, BOOKING if sent else {})
        assert "start a new one" in reply.assistant_message
    assert len(intake.sent) == sent


@pytest.mark.parametrize("hook", ["submit", "validate", "validate_location"])
def test_a_fault_is_logged_and_can_be_retried_with_the_same_key(hook, caplog):
    keys, broken = [], []

    def flaky(self, value, context):
        keys.append(context.idempotency_key)
        if broken:
            raise RuntimeError("SELECT secret")

    talk = talk_to(form(BookingSlots, **{hook: flaky}), values=BOOKING)
    broken.append(True)
    reply = talk.step("yes")
    assert (reply.status, reply.slots) == ("error", BOOKING)
    assert "secret" not in str(reply.to_dict())
    assert "SELECT secret" in caplog.text
    broken.clear()
    assert talk.step(confirm=True).executed
    assert set(keys) == {reply.idempotency_key}


def test_one_validators_fault_costs_no_other_answer():
    talk = talk_to(form(BookingSlots, validate_name=lambda self, value, context: 1 / 0))
    reply = talk.step("name: Mina Park email: mina@example.com")
    assert (reply.status, reply.slots) == ("error", {"email": "mina@example.com"})


def test_a_failed_handoff_can_be_asked_for_again():
    divisors = [1, 0]
    talk = talk_to(form(BookingSlots, handoff=lambda self, values, context: 1 / divisors.pop()))
    assert [talk.step("get me a person").status for _ in range(2)] == ["error", "handed_off"]


SAYINGS = [
    *(
        "yes",
        "ok",
        "no",
        "undo",
        "skip",
        "start over",
        "cancel",
        "help",
        "change the email",
        "clear the package",
    ),
    *(
        "Tova",
        "tova@example.org",
        "June 20",
        "03/04",
        "7",
        "from 6 to 10pm",
        "5pm",
        "the second one",
        "900 guests",
    ),
    *("yes, but make it four", "Gold", "location: The Barn", "what do you have so far?", "is there parking?"),
]
ANY_JSON = (
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text(max_size=12)
    | st.lists(st.integers(), max_size=2)
)
STEPS = st.fixed_dictionaries(
    {},
    optional={
        "message": st.sampled_from(SAYINGS) | st.text(max_size=30),
        "values": st.dictionaries(
            st.sampled_from([*BOOKING, "guest_count", "package"]), ANY_JSON, max_size=1
        ),
        "confirm": st.booleans(),
    },
) | st.sampled_from([{"message": saying} for saying in SAYINGS] + [{"confirm": True}] * 5)


@settings(max_examples=250, derandomize=True, deadline=None, database=None)
@given(st.sampled_from([{}, BOOKING, BOOKING | {"location": None}]), st.lists(STEPS, max_size=14))
def test_no_conversation_stores_an_invalid_value_or_submits_an_unseen_one(prefill, steps):
    intake = form(BookingSlots)
    valid = jsonschema.Draft202012Validator(intake.json_schema() | {"required": []})
    talk, shown = Conversation(intake, values=prefill, now=NOW), None
    for step in steps:
        reply = talk.step(**step)
        assert reply.status != "error"
        valid.validate(reply.slots)
        if reply.executed:
            assert reply.slots == shown
            assert len(intake.sent) == 1
        else:
            shown = reply.slots if reply.ready_to_confirm else None
            assert intake.sent == []


@pytest.mark.parametrize("reply", ["ok", "ok thanks", "great, thank you", "👍"])
@pytest.mark.parametrize("aside", ["hold on, i need to check with my wife", "is there parking?", UNREADABLE])
def test_an_ok_to_a_remark_at_the_summary_is_no_yes(intake, aside, reply):
    chat = Chat(intake, now=NOW).fill(**BOOKING).say(aside, reply, reply)
    chat.expect("needs_confirmation", says="I haven't sent it yet")
    chat.say("yes").expect("executed")


@pytest.mark.parametrize("messages", [["ok"], ["hold on", "ok, send it"], ["hold on", "guests: 4", "ok"]])
def test_an_ok_to_the_summary_itself_is_a_yes(intake, messages):
    Chat(intake, now=NOW).fill(**BOOKING).say(*messages).expect("executed")


def test_a_message_after_the_submit_is_not_thanked_for(intake):
    chat = Chat(intake, now=NOW).fill(**BOOKING).say("yes", "oh no i forgot the cake")
    assert chat.reply.short_message.startswith("Your answers were sent earlier, and nothing has been added")
