"""What a visitor is told when they are stuck, unsure or curious."""

import re

import pytest
from babel import Locale

from flask_intake import Conversation, Invalid, slots
from flask_intake.wording import words_for
from tests.core.forms import form, talk_to

HELP = "We use it to find your records."


def replies(talk, *messages):
    return [talk.step(message).short_message for message in messages]


@pytest.mark.parametrize(
    ("options", "reply"),
    [
        ({"help": HELP}, HELP),
        ({"description": "As on your card"}, "As on your card."),
        ({}, "It's part of this form, and I can't finish without it."),
        ({"help": HELP, "required": False, "ask": True}, f'{HELP} It\'s optional, so you can say "skip".'),
    ],
)
@pytest.mark.parametrize("message", ["why do you ask?", "why do you need my name?"])
def test_why_is_answered_from_the_slot(options, reply, message):
    talk = talk_to(form(name=slots.Name(**options)))
    assert replies(talk, message) == [f"{reply} What is your name?"]


def test_why_can_be_about_another_slot_or_be_in_the_faq():
    faq = {"Why do you need my email?": "For the receipt."}
    talk = talk_to(
        form(meta={"faq": faq}, name=slots.Name(), phone=slots.Phone(help=HELP), email=slots.Email())
    )
    assert replies(talk, "why do you need my phone?", "why do you need my email?") == [
        f"{HELP} What is your name?",
        "For the receipt. What is your name?",
    ]


def test_one_moment_gets_patience_however_often():
    talk = talk_to(form(code=slots.String(pattern=r"\d{4}", required=False, ask=True)))
    talk.step("12")
    assert set(replies(talk, *["one moment"] * 4)) == {"No rush. Take your time. What is the code?"}
    assert talk.state["misses"] == 1


def test_not_knowing_offers_to_skip_what_is_optional():
    talk = talk_to(form(budget=slots.Money(required=False, ask=True), name=slots.Name()))
    assert replies(talk, "I don't know") == [
        'No problem. If you\'re not sure, you can say "skip". What is the budget?'
    ]


def test_not_knowing_offers_to_come_back_to_what_is_needed():
    intake = form(policy_number=slots.String(), email=slots.Email())
    talk = talk_to(intake)
    assert replies(talk, "I don't know", "later") == [
        'No problem. You can say "later", and I\'ll come back to it. What is the policy number?',
        "I'll come back to that. What is your email address?",
    ]
    talk = Conversation(intake, state=talk.state)
    assert replies(talk, "mina@example.com", "later") == [
        "Got it: mina@example.com. Back to one that we left. What is the policy number?",
        "No problem. It's the last thing I need, so take your time. What is the policy number?",
    ]
    assert talk.step("AB-1234").ready_to_confirm


def test_an_optional_question_that_was_put_off_is_asked_before_anything_is_sent():
    note = slots.String(required=False, ask=True)
    intake = form(meta={"confirm_before_submit": False}, note=note, email=slots.Email())
    talk = talk_to(intake)
    talk.step("later")
    assert talk.step("mina@example.com").prompt["slot"] == "note" and not intake.sent


@pytest.mark.parametrize(
    ("slot", "message", "reply"),
    [
        (slots.Email(), "mina at", "That doesn't look like an email address. For example: name@example.com."),
        (slots.Integer(min=5), "lots", "That needs to be a number. For example: 5."),
        (slots.Time(), "whenever suits", "That isn't a time I can read. For example: 6:30 pm."),
        (slots.Integer(max=5), "9", "It can be at most 5."),
    ],
)
def test_a_refusal_says_what_is_wanted(slot, message, reply):
    assert replies(talk_to(form(value=slot)), message) == [f"{reply} What is the value?"]


def test_the_apps_own_refusal_gets_no_example():
    def closed(self, value, context):
        raise Invalid("We're closed then.")

    talk = talk_to(form(time=slots.Time(), validate_time=closed))
    assert replies(talk, "6pm") == ["We're closed then. At what time?"]


def test_a_label_that_is_no_noun_is_quoted():
    talk = talk_to(form(drivable=slots.Boolean()))
    assert replies(talk, "skip")[0].startswith("I can't complete this without “Drivable”.")


@pytest.mark.parametrize(
    "slot",
    [
        slots.String(pattern=r"[A-Z]-\d{4}", example="A-1042"),
        slots.String(
            pattern=r"\d{4}", question="Which code? It has four digits.", description="It has four digits."
        ),
        slots.Email(required=False, ask=True),
        slots.Date(help=HELP, description=HELP),
        slots.Choice(["Low", "High"]),
    ],
)
def test_no_reply_repeats_a_sentence_an_example_or_the_reply_before(slot):
    said = replies(talk_to(form(value=slot)), "x 12", "x 13", "x 14", "help", "skip")
    for before, reply in zip(["", *said], said, strict=False):
        sentences = re.split(r"(?<=[.?]) ", reply)
        assert len(set(sentences)) == len(sentences) and reply != before
        assert all(reply.count(text) <= 1 for text in ("A-1042", "name@example.com", "Low"))


@pytest.mark.parametrize(
    ("locale", "why", "wait", "unsure"),
    [
        ("es", "¿por qué lo preguntas?", "un momento", "no lo sé"),
        ("fr", "pourquoi cette question ?", "un instant", "je ne sais pas"),
        ("de", "warum fragen Sie das?", "einen Moment", "weiß ich nicht"),
    ],
)
def test_the_same_in_each_language_and_the_word_that_is_offered_works(locale, why, wait, unsure):
    talk = talk_to(
        form(meta={"language": locale}, name=slots.Name(help="§."), email=slots.Email()), locale=locale
    )
    reason, patience, offer = replies(talk, why, wait, unsure)
    assert reason.startswith("§. ") and patience.startswith(
        words_for(Locale(locale))("No rush. Take your time.")
    )
    [later] = re.findall(r"[«„]\s?(.*?)\s?[»“]", offer)
    assert talk.step(later).prompt["slot"] == "email"


def test_not_knowing_again_and_again_gets_one_way_out_at_a_time():
    talk = talk_to(form(born=slots.Date(), email=slots.Email()))
    said = replies(talk, *["I don't know"] * 4)
    assert all(reply.startswith("No problem.") and reply.count("later") == 1 for reply in said)
    assert any("For example" in reply for reply in said)


def test_a_yes_to_this_or_that_is_not_refused_as_a_value():
    talk = talk_to(form(email=slots.Email(), name=slots.Name()))
    assert replies(talk, "jo@gmial.com", "yes")[1].startswith("Sorry, I didn't catch that. For the email, do")


def test_an_example_of_money_is_a_round_sum():
    for slot in (slots.Money(), slots.Cents()):
        assert "For example: $100.00." in replies(talk_to(form(budget=slot)), "lots")[0]
