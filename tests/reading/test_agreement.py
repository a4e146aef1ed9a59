"""What is a yes to the summary, and above all what is not."""

import pytest

from flask_intake.reading import Act, Awaiting
from tests.reading.forms import BOOKED, Booking, Payment, heard, reading_of, talk_to


@pytest.mark.parametrize(
    "message",
    [
        *("y", "YES!!", "yesss", "ok", "k", "👍🏽", "confirm", "submit", "send it", "lgtm", "try again"),
        *("go for it", "Looks good to me, thanks!", "that's all correct", "Perfect :)", "all good"),
        *("please do", "Yep, book it", "no changes", "sure, no problem", "yes that's the one"),
        *("That will work great for us.", "Yes please, go ahead and make the booking"),
    ],
)
def test_a_clear_yes_agrees(message):
    assert heard(Booking, message, Awaiting.SUMMARY, known=BOOKED) == {"AGREE": None}


@pytest.mark.parametrize(
    "message",
    [
        *("Yes. How much is it?", "Great, can you give me the address?", "Correct. Can I bring my dog?"),
        *("What's the price? And yes, that's right", "Yes, that's right. Is there parking at the venue?"),
    ],
)
def test_a_yes_may_come_with_a_question(message):
    assert heard(Booking, message, Awaiting.SUMMARY, known=BOOKED) == {"AGREE": None, "?": True}


@pytest.mark.parametrize(
    ("message", "besides"),
    [("Yes, transfer it", {}), ("great, thanks a lot", {}), ("Yes. What is the fee for", {"?": True})],
)
def test_a_yes_may_use_the_forms_own_words(message, besides):
    known = {"source_account": "Current", "recipient_account": "Savings", "amount": 20}
    assert heard(Payment, message, Awaiting.SUMMARY, known=known) == {"AGREE": None} | besides


@pytest.mark.parametrize(
    "message",
    [
        *("not ok", "that's not right", "not quite", "yes and no", "yeah, no", "yeah right", "ok 👎"),
        *("yes?", "ok...", "almost right", "mostly correct", "looks good except the time", "good morning"),
        *("thanks", "I guess", "I think so", "maybe", "probably fine", "yes if it's free"),
        *("yes, provided it's indoors", "ok but", "yes, but later", "sure, once I've checked", "ok wait"),
        *("ok hold on", "yes, one moment", "let me confirm with my wife", "I'll confirm tomorrow"),
        *("I need to make sure", "I will book it", "don't send it", "do not submit yet", "ok, don't"),
        *("send it later", "ok I'll think about it", "correct the email", "correct it"),
        *("ok, now the date", "ok the email", "right, the name", "fine, cancel it", "is that right?"),
        *("is it correct?", "are you sure?", "ok, how much is it?", "should I confirm?"),
        *("what happens if I say yes?", "yes, can you make it vegetarian?", "Yes. Can we move it?"),
        *("yes, can you add a DJ", "Yes, how about Saturday?", "yes, is 7pm possible?"),
        *("Yes. Is it at the Town Hall?", "yes, how much is Platinum?", "yes, with a cake", "yes 90"),
        *("yes, two more", "ok Platinun", "yes, Tova", "Yes, I need the address changed"),
        *("yes, give me the total first", "great, but why Gold?", "I'm good", "it was fine"),
        *("that would have been great", "I said yes to the date only", "ok bye", "yes to the date"),
        *("good, and the email", "ok I want a good one", "I want to be sure", "I need it to be perfect"),
        *("right now", "send me that", "send it to me", "book it for me too", "is good?"),
        *("how do I confirm", "ok so", "ok I have to go", "fine, let me have a look", "ok, I'll try"),
        *("Ok. Who are you?", "Cool. Do I have to confirm now?", "ok, for both of us"),
        *("yes, at our place", "ok, I need it now", "yes, book it for them", "ok go with that one"),
        *("sure is pricey", "I want the right one", "make it right", "make it good", "ok, start over"),
        *("great, go back", "okay well", "yes, sorry, no", "oui mais non", "yes 不对"),
        *("please confirm the date", "can you confirm the details?", "Yes, the date is right"),
        *("yes, 80 guests", "Yes, Gold on June 20", "the name is right", "just the date is right"),
        *("most of it is right", "it would be better", "yes, one more thing", "yes, quick question"),
        *("ok, by the way", "yes, with", "yes, my", "just to confirm", "to be confirmed", "will confirm"),
        *("correct me", "Yes, I think", "oh great", "wow, just perfect", "sure you will", "deal with it"),
        *("ok, that is a lot", "Sure, when pigs fly.", "That's my work account!"),
        *("Great. How do I back out?", "Sure, count us out.", "It looks good, which makes me suspicious"),
        *("ok I am out", "right, enough of this", "ok, see you", "we are all good thanks"),
        *("yes I am here", "yes, when my wife agrees", "yes, where possible", "yes, can my sister come?"),
        *("yes, is there room for more?", "Yes. Is the garden available?"),
        *("yes, do you have my new email?", "yes, how do I go back?", "yes, how can I stop this?"),
        *("great, are you kidding me?", "fine for now", "you're great", "send it back", "yes.."),
        *("great, where did the DJ go?", "Yes. Do you mind if we come an hour early?"),
        "looks right, is that the old address?",
    ],
)
def test_anything_less_does_not_agree(message):
    assert Act.AGREE not in reading_of(Booking, message, Awaiting.SUMMARY, known=BOOKED).acts


@pytest.mark.parametrize("message", ["yes", "ok", "sounds good"])
def test_a_yes_to_a_question_is_no_agreement(message):
    assert Act.AGREE not in reading_of(Booking, message, "package", known=BOOKED).acts


@pytest.mark.parametrize(
    "message",
    [
        *("Yes.", "sure, go ahead", "👍", "Yes 👍", "spot on", "carry on", "good to go", "send it off"),
        *("I'm happy with that", "yes sir", "ok looks good", "yeah totally", "ok to submit"),
        *("yes plese", "omg yes"),
    ],
)
def test_a_yes_submits(message):
    assert talk_to(Booking, BOOKED).step(message).executed


@pytest.mark.parametrize(
    "message",
    [
        *("it's ok, don't bother", "ok, as long as it's refundable", "yes, am", "you sure", "yes to Gold"),
        *("oh right", "yes 👎", "ok?", "ok so", "sure, ok, well", "yes…", "Yes. Can I bring 10 more?"),
        *("Yes. Whose email is that?", "great, who handles questions about my email?"),
    ],
)
def test_anything_less_does_not_submit(message):
    assert not talk_to(Booking, BOOKED).step(message).executed


@pytest.mark.parametrize(
    ("locale", "message", "submits"),
    [
        ("es", "Sí, todo correcto, gracias", True),
        ("es", "si es gratis", False),
        ("es", "vale, pero todavía no lo envíes", False),
        ("fr", "oui c'est bon, envoyez", True),
        ("fr", "oui si c'est gratuit", False),
        ("fr", "c'est pas bon", False),
        ("de", "Ja, passt so", True),
        ("de", "ja, aber erst morgen", False),
        ("de", "stimmt nicht", False),
        ("de", "sieht gut aus", True),
        ("de", "sieht nicht gut aus", False),
        ("de", "schick es ab", True),
        ("es", "looks good", True),
        ("es", "not yet", False),
    ],
)
def test_agreement_in_other_languages(locale, message, submits):
    assert talk_to(Booking, BOOKED, locale=locale).step(message).executed is submits


def test_a_question_after_a_yes_is_not_ignored():
    class WithAnswers(Booking):
        class Meta:
            faq = {"Is there parking?": "Yes, behind the hall."}

    reply = talk_to(WithAnswers, BOOKED).step("Yes, that's right. Is there parking?")
    assert reply.executed
    assert "behind the hall" in reply.assistant_message
