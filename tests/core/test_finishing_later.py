"""Asking for a link with which to finish later."""

import pytest

from flask_intake import Conversation, Intake, slots
from flask_intake.testing import Chat


class Claim(Intake):
    name = slots.Name()
    policy = slots.String()
    email = slots.Email()

    def submit(self, values, context):
        pass


ALL = {"name": "Mina Park", "policy": "P-1", "email": "mina@example.com"}


@pytest.mark.parametrize(
    ("language", "asking", "no"),
    [
        ("en", "can I finish this later?", "no thanks"),
        ("en", "email me a link", "never mind"),
        ("en", "gotta go, can i finish this later", "no"),
        ("en", "i have to run, send me a link", "no"),
        ("en", "send me a link so i can finish later", "no"),
        ("es", "tengo que irme, quiero terminar más tarde", "no"),
        ("fr", "je dois partir, je voudrais terminer plus tard", "non"),
        ("de", "ich muss los, ich möchte später weitermachen", "nein"),
        ("es", "quiero terminar más tarde", "no"),
        ("fr", "je voudrais terminer plus tard", "non"),
        ("de", "ich möchte später weitermachen", "nein"),
    ],
)
def test_it_can_be_asked_for_and_declined_by_typing(language, asking, no):
    form = type("Claim", (Claim,), {"Meta": type("Meta", (), {"language": language})})
    chat = Chat(form, locale=language).fill(name="Mina Park").say(asking, no).expect(asks="policy")
    assert chat.link_sent_to is None
    chat.say(asking, "home@example.com").expect(asks="policy", says="home@example.com")
    assert chat.link_sent_to == "home@example.com" and chat.reply.slots == {"name": "Mina Park"}


@pytest.mark.parametrize("said", ["send it to Home@Example.com please", " Home@example.com. "])
def test_the_address_is_found_in_a_sentence(said):
    assert Chat(Claim).say("finish later", said).link_sent_to.lower() == "home@example.com"


@pytest.mark.parametrize("said", ["home.example.com", "yes", "P-1", "a@example.com or b@example.com"])
def test_what_is_no_address_is_no_answer_either(said):
    chat = Chat(Claim).fill(name="Mina Park").say("finish later", said).expect(says="I need an email address")
    chat.say("Go on here").expect(asks="policy")
    assert chat.link_sent_to is None and chat.reply.slots == {"name": "Mina Park"}


def test_a_known_address_is_checked_and_the_yes_submits_nothing():
    chat = Chat(Claim).fill(**ALL)
    at_card = chat.reply.revision
    chat.say("finish later").expect(says="Shall I email a link to mina@example.com?")
    assert chat.link_sent_to is None and chat.step().prompt["value"] == ALL["email"]
    chat.say("yes").expect("needs_confirmation")
    assert chat.link_sent_to == ALL["email"]
    assert not chat.step("yes", revision=at_card).executed
    chat.confirm()


def test_a_request_beside_the_last_answer_does_not_send_the_form():
    class Quick(Claim):
        class Meta:
            confirm_before_submit = False

    chat = Chat(Quick)
    assert not chat.step(values=ALL, finish_later="home@example.com").executed
    assert chat.link_sent_to == "home@example.com" and chat.reply.slots == ALL


def test_where_no_link_can_be_sent_the_visitor_is_told():
    class Off(Claim):
        class Meta:
            finish_later = False

    for talk in (Conversation(Claim), Chat(Off)):
        assert talk.step("Mina Park").finish_later is None
        reply = talk.step("can I finish this later?")
        assert "can't email a link" in reply.assistant_message and reply.prompt["slot"] == "policy"


def test_a_person_can_still_be_asked_for():
    class Staffed(Claim):
        def handoff(self, values, context):
            pass

    Chat(Staffed).say("Mina Park", "finish later", "talk to a person").expect("handed_off")


def test_a_late_secret_is_not_kept_as_an_address():
    class Lock(Claim):
        pin = slots.String(sensitive=True)

    chat = Chat(Lock).fill(**ALL).say("finish later", "open sesame")
    assert "sesame" not in str(chat.reply.to_dict()) + str(chat.state)
