"""What people say about a time. A string is the time that is taken, and a list has those on offer."""

import pytest

from flask_intake import Conversation, slots
from tests.appointments.clinic import NOW, chat, outcome, weekdays, with_dentists
from tests.core.forms import form, talk_to

THURSDAY_MORNING = ["7 09:00", "7 09:30", "7 10:00"]
FRIDAY_MORNING = ["8 09:00", "8 09:30", "8 10:00"]


def after(talk, messages):
    return [talk.step(message) for message in messages.split(" / ")][-1]


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ("tues at 2", "12 14:00"),
        ("tmrw 330", "7 15:30"),
        ("tommorow at 9.30", "7 09:30"),
        ("friday at half nine", "8 09:30"),
        ("three thirty on thursday", "7 15:30"),
        ("can i come in friday at 11?", "8 11:00"),
        ("the 14th at 2pm", "14 14:00"),
        ("1/15 at 10am", "15 10:00"),
        ("a week from today at 2", "13 14:00"),
        ("asap", "7 09:00"),
        ("last appointment on friday", "8 16:30"),
        ("friday at 2, no wait monday at 2", "11 14:00"),
        ("friday / the second one", "8 09:30"),
        ("next week / afternoons / thursday / 2", "14 14:00"),
        ("thurdsay morning", THURSDAY_MORNING),
        ("any morning next week", ["11 09:00", "11 09:30", "11 10:00"]),
        ("i cant do mornings", ["7 14:00", "7 15:00", "7 15:30"]),
        ("i cant do mornings or thursdays", ["8 14:00", "8 15:00", "8 15:30"]),
        ("not thursdays, and nothing before 2", ["8 14:00", "8 15:00", "8 15:30"]),
        ("mornings are bad and thursdays are out", ["8 14:00", "8 15:00", "8 15:30"]),
        ("i have dialysis on thursdays", FRIDAY_MORNING),
        ("i have friday off", FRIDAY_MORNING),
        ("not thursday afternoon", THURSDAY_MORNING),
        ("any day but thursday", FRIDAY_MORNING),
        ("i'm away until the 18th", ["18 09:00", "18 09:30", "18 10:00"]),
        ("end of the month", ["21 09:00", "21 09:30", "21 10:00"]),
        ("late friday", ["8 16:30"]),
        ("friday after school", ["8 15:30", "8 16:30"]),
        ("between 2 and 3 on friday", ["8 14:00", "8 15:00"]),
        ("friday / later than that", ["8 11:00", "8 14:00", "8 15:00"]),
        ("friday, i pick up the kids at 9:30 so after that", ["8 10:00", "8 11:00", "8 14:00"]),
        ("friday at 2:45", ["8 14:00", "8 15:00", "8 15:30"]),
        ("next friday at 2", ["8 14:00", "15 14:00"]),
        ("friday the 11th at 2", ["8 14:00", "11 14:00"]),
        ("friday at 2 or 3", ["8 14:00", "8 15:00"]),
        ("do you have friday at 2?", ["8 14:00"]),
        ("friday 2pm doesnt work for me", THURSDAY_MORNING),
        ("my last visit was on tuesday", THURSDAY_MORNING),
    ],
)
def test_a_time_is_taken_only_when_one_is_clearly_asked_for(said, expected):
    assert outcome(after(chat(), said)) == expected


@pytest.mark.parametrize(
    ("locale", "said", "expected"),
    [
        ("es", "mañana a las 2", "7 14:00"),
        ("es", "el viernes por la mañana / la segunda", "8 09:30"),
        ("es", "a finales de mes", ["21 09:00", "21 09:30", "21 10:00"]),
        ("fr", "vendredi à 15h30", "8 15:30"),
        ("fr", "vendredi après l'école", ["8 15:30", "8 16:30"]),
        ("de", "freitag um halb 4", "8 15:30"),
        ("de", "morgen früh / später", ["7 11:00", "8 09:00", "8 09:30"]),
    ],
)
def test_in_other_languages(locale, said, expected):
    assert outcome(after(chat(locale=locale), said)) == expected


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ("make it 3", "8 15:00 Patel"),
        ("same time next week", "15 14:00 Patel"),
        ("the week after at the same time", "15 14:00 Patel"),
        ("with dr lee instead", ["8 14:00 Lee"]),
        ("monday", ["11 14:00 Patel", "11 15:00 Patel", "11 15:30 Patel"]),
        ("monday / 3", "11 15:00 Patel"),
        ("monday / anyone", ["11 09:00 Lee", "11 09:30 Lee", "11 10:00 Lee"]),
        ("actually 11", ["8 11:00 Lee"]),
        ("actually 11 / yes", "8 11:00 Lee"),
        ("monday morning", ["11 09:00 Lee", "11 09:30 Lee", "11 10:00 Lee"]),
        ("i need to reschedule", ["8 15:00 Patel", "8 15:30 Patel", "8 16:30 Patel"]),
        ("monday / yes", ["11 14:00 Patel", "11 15:00 Patel", "11 15:30 Patel"]),
        ("anything later? / no keep it", "8 14:00 Patel"),
    ],
)
def test_a_change_keeps_the_dentist_where_it_can_and_offers_another_where_it_cannot(said, expected):
    assert outcome(after(chat(with_dentists()), f"friday at 2 with dr patel / {said}")) == expected


@pytest.mark.parametrize("said", ["what have you got?", "yes"])
def test_the_offers_are_repeated_without_an_apology(said):
    assert after(chat(), f"friday / {said}").short_message.startswith("I have Friday, January 8 at 9")


@pytest.mark.parametrize(
    ("said", "sent"),
    [
        ("yes see you friday", True),
        ("yes see you monday", False),
        ("yes but not friday", False),
        ("yes friday, if my car is mended", False),
    ],
)
def test_a_yes_may_say_the_time_again(said, sent):
    assert after(chat(), f"friday at 2 / {said}").executed == sent


@pytest.mark.parametrize("said", ["9999-12-31T23:59:59-23:00", "0001-01-01T00:00+14:00"])
def test_a_moment_at_the_edge_of_the_calendar_is_no_fault(said):
    for talk in (chat(), talk_to(form(visit=slots.Time()))):
        reply = talk.step(said)
        assert reply.status != "error" and "visit" not in reply.slots


@pytest.mark.parametrize("said", ["9 in the morning, eases off later", "4 in the day but 8 at night"])
def test_an_hour_in_the_reply_to_another_question_is_no_wish(said):
    intake = form(name=slots.Name(), pain=slots.Integer(max=10), visit=slots.Appointment(lambda: weekdays()))
    talk = Conversation(intake, values={"name": "Mina Park"}, now=NOW)
    talk.step()
    talk.step(said)
    assert outcome(talk.step(values={"pain": 4})) == THURSDAY_MORNING


def test_days_that_are_ruled_out_after_all_are_no_longer_looked_for():
    reply = after(chat(), "thursday or monday / not thursday or monday")
    assert outcome(reply) == FRIDAY_MORNING and reply.short_message.startswith("I have Friday")


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ("friday at 2 or 3 / the later one", "8 15:00"),
        ("friday at 2 or 3 / the earleir appointment please", "8 14:00"),
        ("friday at 2 or 3 / later one pls", "8 15:00"),
        ("friday at 2 or 3 / the later of the two", "8 15:00"),
        ("friday at 2 or 3 / the earliest one", "8 14:00"),
        ("friday at 2 or 3 / not the later one", ["8 14:00"]),
        ("friday at 2 or 3 / is the later one free?", ["8 15:00"]),
        ("friday at 2 or 3 / a later one", ["8 15:30", "8 16:30", "11 09:00"]),
        ("next friday at 2 / the later date", "15 14:00"),
        ("friday / the later one", ["8 10:00"]),
        ("friday / the earlier one", ["8 09:00"]),
        ("friday at 2:45 / the later one on friday", ["8 15:30"]),
        ("friday at 2 / the later one", ["8 15:00", "8 15:30", "8 16:30"]),
    ],
)
def test_the_later_one_is_one_of_the_offers(said, expected):
    assert outcome(after(chat(), said)) == expected


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ("no never mind, keep thursday", "7 14:00"),
        ("actually keep thursday at 2", "7 14:00"),
        ("nvm ill stick with thursday", "7 14:00"),
        ("forget it, leave it on thurs", "7 14:00"),
        ("never mind thursday is fine", "7 14:00"),
        ("no ill keep my original time", "7 14:00"),
        ("keep the thursday one thanks", "7 14:00"),
        ("dont change the time", "7 14:00"),
        ("keep thursday but make it 3", ["7 15:00"]),
        ("keep thursday, change the time", THURSDAY_MORNING),
        ("keep 2pm", ["11 14:00"]),
        ("keep the monday one", ["11 09:00", "11 09:30", "11 10:00"]),
        ("dont keep thursday", ["11 09:00", "11 09:30", "11 10:00"]),
    ],
)
def test_a_time_is_kept_by_naming_it(said, expected):
    assert outcome(after(chat(), f"thursday at 2 / anything on monday? / {said}")) == expected


def test_a_time_is_kept_at_the_question_of_what_to_change():
    assert after(chat(), "thursday at 2 / no / never mind, keep thursday").status == "needs_confirmation"


@pytest.mark.parametrize(
    ("locale", "said"),
    [
        ("es", "viernes a las 2 o a las 3 / la de más tarde / el lunes / no, déjalo el viernes"),
        ("fr", "vendredi à 14h ou 15h / le plus tard / lundi / non tant pis, je garde vendredi"),
        ("de", "freitag um 14 oder 15 uhr / den späteren / montag / nein, ich bleibe bei freitag"),
    ],
)
def test_the_later_one_is_picked_and_kept_in_other_languages(locale, said):
    assert outcome(after(chat(locale=locale), said)) == "8 15:00"
