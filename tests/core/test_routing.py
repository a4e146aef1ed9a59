import pytest

from flask_intake import slots

from .forms import BookingSlots, form, talk_to


@pytest.fixture
def intakes():
    return [
        form(BookingSlots, {"description": "Book a party or another event."}, "Booking"),
        form(
            meta={"keywords": ["broken", "error"]},
            called="SupportTicket",
            email=slots.Email(),
            problem=slots.Text(),
        ),
        form(meta={"routable": False}, called="Survey", score=slots.Integer()),
        form(meta={"allow": lambda context: context.actor_id == 1}, called="Refund", order=slots.Integer()),
    ]


def test_what_was_said_is_carried_into_the_chosen_intake(intakes):
    reply = talk_to(intakes).step("I'd like to book a party on June 19 for 80 guests")
    assert (reply.intake, reply.slots) == ("booking", {"event_date": "2027-06-19", "guest_count": 80})


def test_when_unsure_it_offers_chips_and_remembers_what_was_said(intakes):
    talk = talk_to(intakes)
    unsure = talk.step("hello, you can reach me at mina@example.com")
    assert [option["label"] for option in unsure.prompt["options"]] == ["Booking", "Support ticket"]
    chosen = talk.step("Support ticket")
    assert (chosen.slots, chosen.prompt["slot"]) == ({"email": "mina@example.com"}, "problem")


@pytest.mark.parametrize(
    ("actor", "said", "chosen"), [(1, "survey", None), (2, "refund", None), (1, "refund", "refund")]
)
def test_an_intake_can_be_kept_out_or_restricted(intakes, actor, said, chosen):
    assert talk_to(intakes, actor_id=actor).step(said).intake == chosen


def test_starting_over_goes_back_to_the_choice(intakes):
    talk = talk_to(intakes)
    assert talk.step("my login is broken").intake == "support_ticket"
    talk.step("email: mina@example.com")
    assert talk.step("start over").intake == "support_ticket"  # which can be undone
    assert talk.step("start over").intake is None
    assert talk.step("book an event").intake == "booking"


def test_cancelling_before_a_choice_ends_the_chat(intakes):
    assert talk_to(intakes).step("cancel").status == "cancelled"


def test_asking_for_a_person_before_a_choice_gets_an_honest_answer(intakes):
    assert "can't bring in a person" in talk_to(intakes).step("get me a person").assistant_message


@pytest.mark.parametrize("said", ["Support ticket", "actually I need support, my login is broken"])
def test_with_no_answers_to_lose_another_intake_can_be_asked_for(intakes, said):
    talk = talk_to(intakes)
    assert talk.step("I want to book an event").intake == "booking"
    assert talk.step(said).intake == "support_ticket"


def test_the_reply_names_the_form(intakes):
    reply = talk_to(intakes).step("it keeps showing an error")
    assert reply.assistant_message.startswith("The form for that is “Support ticket”.")


def test_a_common_word_of_a_description_chooses_nothing(intakes):
    hires = form(meta={"description": "For a new employee."}, called="Onboarding", name=slots.Name())
    assert talk_to([*intakes, hires]).step("i need a new website").intake is None


@pytest.mark.parametrize(
    ("chip", "intake", "kept"), [("Yes", "support_ticket", ["email"]), ("No", "booking", ["name", "email"])]
)
def test_with_answers_it_offers_to_switch_and_keeps_what_fits(intakes, chip, intake, kept):
    talk = talk_to(intakes)
    talk.step("Booking")
    talk.step(values={"name": "Mina", "email": "mina@example.com"})
    offer = talk.step("no i need support")
    assert offer.prompt["question"].startswith("Switch to “Support ticket”?")
    assert talk.step().prompt == offer.prompt
    reply = talk.step(chip)
    assert (reply.intake, list(reply.slots)) == (intake, kept)


def test_an_answer_that_sounds_like_another_form_is_taken_the_second_time(intakes, hear):
    talk = talk_to(intakes)
    talk.step("Booking")
    talk.step(values={"name": "Mina"})
    assert "Switch" in hear(talk, "Support", values={"location": "Support"}).assistant_message
    talk.step("No")
    assert hear(talk, "Support", values={"location": "Support"}).slots["location"] == "Support"


@pytest.mark.parametrize("before", [[], ["Booking"], ["Booking", "name: Mina"]])
def test_it_never_says_that_a_booking_is_cancelled(intakes, before):
    talk = talk_to(intakes)
    replies = [talk.step(said) for said in (*before, "i need to cancel my booking", "yes")]
    assert not any("cancelled" in reply.assistant_message for reply in replies)
    assert before or replies[0].intake is None
