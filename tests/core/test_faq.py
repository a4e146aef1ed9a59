"""With no model, a question gets the declared answer that fits it, or none."""

import pytest

from flask_intake import slots

from .forms import form, talk_to

FAQ = {
    "Which insurance do you take?": "We take Aetna, Cigna and Medicare.",
    "What are your opening hours?": "Monday to Friday, 8am to 5pm.",
    "Is there parking?": "Yes, behind the clinic.",
    "Is parking free?": "For the first hour.",
    "How much does a cleaning cost?": "It is $95.",
    "How do I pay?": "By card or cash.",
    "Do you treat children?": "No, only adults.",
    "When can I pick up my retainer?": "After a week.",
    "Is whitening available?": "Yes, at any visit.",
    "Where are you located?": "On Mill Road.",
}
UNKNOWN = "Sorry, I don't know the answer to that."


def answer_to(question):
    reply = talk_to(form(meta={"faq": FAQ}, name=slots.Name())).step(question)
    return reply.assistant_message.removesuffix(" What is your name?")


@pytest.mark.parametrize("question", FAQ)
def test_each_question_finds_itself(question):
    assert answer_to(question.lower()) == FAQ[question]


@pytest.mark.parametrize(
    ("question", "entry"),
    [
        ("what insurance do you accept", "Which insurance do you take?"),
        ("do you guys take cigna?", "Which insurance do you take?"),
        ("is aetna ok?", "Which insurance do you take?"),
        ("when are you open?", "What are your opening hours?"),
        ("are you open on friday?", "What are your opening hours?"),
        ("is there parking nearby?", "Is there parking?"),
        ("what do you charge for cleanings?", "How much does a cleaning cost?"),
        ("do you see kids?", "Do you treat children?"),
    ],
)
def test_other_words_find_the_answer(question, entry):
    assert answer_to(question) == FAQ[entry]


@pytest.mark.parametrize(
    "question",
    [
        "do you take humana?",
        "how much does a crown cost?",
        "how much do i pay?",
        "do you treat adults?",
        "where can i pick up my retainer?",
        "is whitening painful?",
        "do you have a clinic?",
        "when will it be?",
    ],
)
def test_a_near_miss_gets_no_answer(question):
    assert answer_to(question) == UNKNOWN


@pytest.mark.parametrize("question", ["Can I cancel?", "How does it work?", "What do you offer?"])
def test_a_declared_question_is_answered_though_it_sounds_like_a_command(question):
    talk = talk_to(form(meta={"faq": {question: "See the leaflet."}}, name=slots.Name()))
    assert talk.step(question.lower().rstrip("?")).assistant_message == "See the leaflet. What is your name?"
    assert talk.step("cancel").status == "cancelled"
