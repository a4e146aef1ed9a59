"""An intake that changes one of the app's records."""

import datetime as dt
import uuid

import pytest

from flask_intake import Conversation, Intake, SetupError, Stop, slots
from flask_intake.testing import Chat


@pytest.fixture
def rows():
    return {7: {"name": "Mina Park", "email": "mina@example.com", "guests": 4, "note": None}}


@pytest.fixture
def edit(rows):
    class Edit(Intake):
        name = slots.Name()
        email = slots.Email()
        guests = slots.Integer(max=12)
        note = slots.String(required=False, ask=True)

        def load(self, context):
            return rows.get(context.record)

        def submit(self, values, context):
            rows[context.record] |= {name: values[name] for name in context.changed}
            return {"changed": sorted(context.changed), "summary": list(context.summary)}

    return Edit


def changes(rows):
    return {row["slot"]: row["change"] for row in rows if "change" in row}


def test_it_opens_at_the_card_and_shows_what_changed(edit, rows):
    chat = Chat(edit, record=7).expect("needs_confirmation", says="Tell me what to change")
    assert not changes(chat.reply.summary)
    chat.say("make it 6 guests").expect("needs_confirmation", says="Guests (Was: 4)")
    chat.fill(note="By the window")
    assert changes(chat.reply.summary) == {"guests": "Was: 4", "note": "Added"}
    result = chat.confirm().reply.execution_result
    assert result["changed"] == ["guests", "note"] and rows[7]["guests"] == 6
    assert changes(result["summary"]) == changes(chat.reply.summary) == {"guests": "Was: 4", "note": "Added"}


def test_a_removed_answer_stays_on_the_card_and_the_receipt(edit, rows):
    rows[7]["note"] = "Cake"
    chat = Chat(edit, record=7).fill(note=None)
    assert changes(chat.reply.summary) == changes(chat.confirm().reply.summary) == {"note": "Removed: Cake"}
    assert rows[7]["note"] is None


def test_it_can_be_confirmed_as_it_is_but_not_unseen(edit):
    assert Chat(edit, record=7).confirm().reply.execution_result["changed"] == []
    assert Conversation(edit, record=7).step("yes").status == "needs_confirmation"


def test_answers_that_were_left_alone_follow_the_record(edit, rows):
    chat = Chat(edit, record=7).fill(guests=6)
    rows[7] |= {"email": "new@example.com", "guests": 5}
    assert not chat.step(confirm=True).executed  # the card is no longer the one that was seen
    chat.expect(values={"email": "new@example.com", "guests": 6})
    assert changes(chat.reply.summary) == {"guests": "Was: 5"}
    chat.confirm()


def test_a_record_that_has_gone_ends_the_form_with_no_data(edit, rows):
    chat = Chat(edit, record=7).fill(guests=6)
    row = rows.pop(7)
    chat.say("yes").expect("ended", says="can't find that")
    assert "Mina" not in str(chat.reply.to_dict())
    rows[7] = row
    assert not chat.step("yes").executed
    chat.expect(values={"guests": 6}).confirm()


def test_load_can_stop(edit):
    class Late(edit):
        def load(self, context):
            raise Stop("Call us on {phone}.", outcome="too_late", phone="555 0100")

    Chat(Late, record=7).expect("ended", says="Call us on 555 0100.")


def test_a_value_that_is_no_longer_valid_is_asked_for(edit, rows):
    rows[7]["guests"] = 20
    chat = Chat(edit, record=7).expect(asks="guests").say("10")
    assert changes(chat.reply.summary) == {"guests": "Was: 20"}


def test_starting_over_goes_back_to_the_record(edit):
    chat = Chat(edit, record=7).fill(guests=6).say("start over")
    chat.expect("needs_confirmation", values={"guests": 4, "name": "Mina Park"})


def test_cancel_never_sounds_as_if_the_booking_were_cancelled(edit):
    chat = Chat(edit, record=7).say("cancel").expect(says="Nothing will be changed or cancelled")
    chat.say("yes").expect("cancelled", says="Nothing was sent or changed")


@pytest.mark.parametrize("said", ["yes, cancel it", "yes cancel it please", "Yep. Cancel"])
def test_in_an_intake_for_cancelling_a_yes_may_say_the_word(edit, said):
    Chat(type("CancelBooking", (edit,), {}), record=7).say(said).expect("executed")


def test_an_intake_for_changing_says_that_it_cannot_cancel(edit):
    Chat(edit, record=7).say("cancel my appointment").expect("needs_confirmation", says="can't cancel it")


@pytest.mark.parametrize("said", ["cancel", "no", "I want to cancel my booking"])
def test_in_an_intake_for_cancelling_the_word_does_not_end_the_chat(edit, said):
    chat = Chat(type("CancelBooking", (edit,), {}), record=7).say(said)
    chat.expect("needs_confirmation", says="Nothing is cancelled yet")
    chat.say("yes").expect("executed")


@pytest.mark.parametrize("said", ["hi", "I'd like to reschedule"])
def test_a_wish_is_asked_what_to_change(edit, said):
    assert Chat(edit, record=7).say(said).reply.short_message == "What would you like to change?"


def test_a_default_is_no_change(edit):
    class WithDefault(edit):
        seats = slots.Integer(default=1)

    assert Chat(WithDefault, record=7).confirm().reply.execution_result["changed"] == []


def test_without_a_record_nothing_is_loaded(edit):
    Chat(edit).expect(asks="name")


def test_the_record_keeps_its_type_in_the_state(edit, rows):
    rows[id := uuid.uuid4()] = rows.pop(7)
    state = Chat(edit, record=id).fill(guests=2).state
    assert Conversation(edit, state=state).step("yes").executed and rows[id]["guests"] == 2
    with pytest.raises(SetupError, match="record"):
        Conversation(edit, state=state, record=8)
    with pytest.raises(SetupError, match="must be an id"):
        Conversation(edit, record=rows[id])


def test_a_stray_name_is_the_developers_mistake(edit, rows):
    rows[7]["geusts"] = 1
    with pytest.raises(SetupError, match="geusts"):
        Chat(edit, record=7)


def test_an_old_secret_is_masked_and_then_dropped():
    class Lock(Intake):
        pin = slots.String(sensitive=True)
        note = slots.Text(required=False)

        def load(self, context):
            return {"pin": "48213"}

        def submit(self, values, context):
            return sorted(context.changed)

    chat = Chat(Lock, record=1).fill(pin="99175").fill(note="It used to be 48213, long ago")
    assert list(changes(chat.reply.summary)) == ["pin"] and "48213" not in str(chat.reply.to_dict())
    assert chat.confirm().reply.execution_result == ["note", "pin"]
    assert "48213" not in str(chat.state) and "99175" not in str(chat.state)


def test_objects_groups_computed_choices_and_times():
    class Order(Intake):
        room = slots.Choice(lambda context: [(1, "Hall"), (2, "Loft")])
        when = slots.DateTime()
        contact = slots.Object(name=slots.Name(), email=slots.Email())
        items = slots.List(slots.Object(name=slots.String(), count=slots.Integer()))

        def load(self, context):
            return {
                "room": 1,
                "when": dt.datetime(2027, 6, 1, 9, tzinfo=dt.UTC),
                "contact": {"name": "Mina Park", "email": "mina@example.com"},
                "items": [{"name": "Chair", "count": 2}],
            }

        def submit(self, values, context):
            return sorted(context.changed)

    state = Chat(Order, record=1).fill(room=2, **{"contact.name": "Jo Park"}).state
    chat = Chat(Order, state=state, timezone="Asia/Tokyo").fill(**{"items.0.count": 3})
    found = changes(chat.reply.summary)
    assert found["room"] == "Was: Hall" and found.keys() == {"room", "contact.name", "items.0"}
    assert chat.confirm().reply.execution_result == ["contact", "items", "room"]
