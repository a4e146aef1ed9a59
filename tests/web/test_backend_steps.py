"""`intakes.step`, and replies as plain text."""

import datetime as dt
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import pytest

from flask_intake import Refusal, StepResult, Upload, slots

from .conftest import LEAD

TRADES = ["Plumbing", "Heating", "Electrics"]


def step(site, message=None, intake="lead", **options):
    with site.app.app_context():
        return site.intakes.step(intake, message=message, **{"thread_id": "t"} | options)


@pytest.fixture
def texting(make_sqlite_site):
    """A plain-text thread that has been asked for the first of these slots."""

    def make(**declared):
        site = make_sqlite_site(**declared)
        site.submit = lambda values: None
        site.asked = step(site, values=LEAD, plain_text=True).assistant_message
        return site

    return make


def test_racing_confirmations_submit_once(site):
    card = step(site, "I'm Mina Park, mina@example.com", actor_id=5)
    assert isinstance(card, StepResult) and card.ready_to_confirm
    with ThreadPoolExecutor(4) as pool:
        replies = list(pool.map(lambda n: step(site, "yes", request_id=str(n % 2)), range(4)))
    assert all(reply.executed for reply in replies) and len(site.rows("lead")) == 1
    assert (site.contexts[0].caller, site.contexts[0].actor_id) == ("key", 5)


def test_it_shares_threads_with_the_route_and_keeps_tenants_apart(make_sqlite_site):
    site = make_sqlite_site()
    site.step(values=LEAD, context={"tenant_id": "acme"})
    assert step(site, tenant_id="acme").slots == step(site, context={"tenant_id": "acme"}).slots == LEAD
    assert step(site, tenant_id="other").slots == step(site).slots == {}


def test_python_values_are_taken_and_the_callers_work_is_kept(make_sqlite_site):
    site = make_sqlite_site(day=slots.Date(), fee=slots.Money(currency="USD"))
    with site.app.app_context():
        site.add(LEAD)
        site.intakes.step("lead")
        reply = site.intakes.step("lead", values={"day": dt.date(2027, 6, 19), "fee": Decimal("9.50")})
    assert (reply.slots["day"], Decimal(reply.slots["fee"])) == ("2027-06-19", Decimal("9.5"))
    assert reply.thread_id and len(site.rows("lead")) == 1


def test_a_file_can_be_given(make_sqlite_site, tmp_path):
    site = make_sqlite_site({"INTAKE_UPLOADS": str(tmp_path)}, card=slots.File())
    reply = step(site, values=LEAD | {"card": Upload.from_bytes("card.pdf", b"%PDF-1.4 a card")})
    assert reply.ready_to_confirm and "card.pdf" in reply.assistant_message


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ({"intake": "other"}, "unknown_intake"),
        ({"message": "a" * 10_001}, "message_too_long"),
        ({"confirm": "no"}, "bad_request"),
        ({"actor_id": "a" * 201}, "bad_request"),
        ({"context": {"a": "a" * 300_000}}, "body_too_large"),
        ({"timezone": "Mars"}, "unknown_timezone"),
        ({"actor_id": "barred"}, "not_allowed"),
        ({"message": "Mina Park"}, "too_many_turns"),
    ],
)
def test_what_the_route_refuses_is_raised(make_sqlite_site, options, error):
    site = make_sqlite_site(
        {"INTAKE_MAX_TURNS": 0}, meta={"allow": lambda context: context.actor_id != "barred"}
    )
    with pytest.raises(Refusal) as raised:
        step(site, **options)
    assert raised.value.error == error


@pytest.mark.parametrize("said", ["2", " 2. ", "#2", "(2)", "２", "Option 2", "heating"])
def test_an_option_is_picked_by_its_number_or_its_words(texting, said):
    site = texting(trade=slots.Choice(TRADES), rooms=slots.Integer())
    assert (
        site.asked.endswith("?\n1. Plumbing\n2. Heating\n3. Electrics") and site.asked.count("Heating") == 1
    )
    assert step(site, said).slots == LEAD | {"trade": "Heating"}
    assert step(site, "3").slots == LEAD | {"trade": "Heating", "rooms": 3}


@pytest.mark.parametrize("said", ["4", "0", "1.2", "not 2"])
def test_other_numbers_pick_nothing(texting, said):
    reply = step(texting(trade=slots.Choice(TRADES)), said)
    assert reply.slots == LEAD


@pytest.mark.parametrize("said", ["1, 3", "3 and 1", "1 3", "1&3"])
def test_several_can_be_picked(texting, said):
    site = texting(trades=slots.MultiChoice(TRADES, required=False, ask=True))
    assert site.asked.endswith('3. Electrics\nYou can pick several, as in 1, 2. You can say "skip".')
    reply = step(site, said)
    assert reply.slots["trades"] == ["Plumbing", "Electrics"]
    assert reply.assistant_message.endswith('You can say "yes" to send it, or tell me what to change.')


@pytest.mark.parametrize(
    ("choices", "listed", "said", "picked"),
    [
        ([2, 4, 6], "A. 2\nB. 4\nC. 6", "2", 2),
        ([2, 4, 6], "A. 2\nB. 4\nC. 6", "b", 4),
        (["1 room", "2 rooms"], "1. 1 room\n2. 2 rooms", "2", "2 rooms"),
        (["B2", "A1"], "- B2\n- A1", "a1", "A1"),
    ],
)
def test_a_number_is_never_mistaken_for_an_option(texting, choices, listed, said, picked):
    site = texting(size=slots.Choice(choices))
    assert site.asked.endswith(listed)
    assert step(site, said).slots["size"] == picked


def test_a_number_means_what_it_was_sent_with(texting):
    free = ["Ash", "Birch", "Cedar"]
    site = texting(room=slots.Choice(lambda: free))
    free.remove("Ash")
    refused = step(site, "1")
    assert "room" not in refused.slots and refused.assistant_message.endswith("1. Birch\n2. Cedar")
    free.insert(0, "Alder")
    assert step(site, "1").slots["room"] == "Birch"


def test_a_number_that_is_sent_twice_answers_one_question(texting):
    site = texting(trade=slots.Choice(TRADES), urgency=slots.Choice(["Low", "High"]))
    first, again = (step(site, "2", request_id="SM1") for _ in range(2))
    assert first == again and "urgency" not in step(site).slots


def test_the_list_in_a_greeting_is_remembered_once(make_sqlite_site):
    site = make_sqlite_site(name=None, email=None, size=slots.Choice([2, 4]))
    assert step(site, thread_id="seen", plain_text=True).assistant_message.endswith("A. 2\nB. 4")
    step(site, thread_id="seen")
    assert len(site.rows("intake_turns")) == 1
    assert step(site, "B", thread_id="seen").slots == {"size": 4}


def test_the_shared_chat_is_numbered_too(make_sqlite_site):
    site = make_sqlite_site()
    site.intakes.add_tool("toy", schema={"properties": {"size": {"type": "integer"}}}, handler=lambda *_: 1)
    assert step(site, "hello", None, plain_text=True).assistant_message.endswith("?\n1. Lead\n2. Toy")
    assert step(site, "2", None).intake == "toy"


def test_a_sensitive_choice_stays_masked(texting):
    site = texting(trade=slots.Choice(TRADES, sensitive=True))
    assert step(site, "2").echo == "••••"
    step(site, "yes")
    assert site.contexts[0].values["trade"] == "Heating" and "Heating" not in str(site.everything())


def test_the_options_are_given_once_however_it_goes(texting):
    site = texting(trade=slots.Choice(TRADES))
    assert [step(site, said).assistant_message.count("Heating") for said in ("7", "eh", "eh", "help")] == [
        1
    ] * 4


def test_a_link_is_written_in_full(make_sqlite_site):
    terms = slots.Consent("I accept the [terms](/terms).")
    site = make_sqlite_site({"INTAKE_PUBLIC_URL": "https://acme.example/app"}, terms=terms)
    asked = step(site, values=LEAD, plain_text=True).assistant_message
    assert asked.endswith("terms (https://acme.example/terms).\n1. I agree\n2. No")
    assert step(site, "1").ready_to_confirm


def test_help_suggests_no_word_that_unsubscribes(texting):
    site = texting(rooms=slots.Integer())
    replies = [step(site, said).assistant_message.lower() for said in ("help", "skip", *["hmm"] * 4)]
    assert "start over" in replies[0] and not any("cancel" in text or "stop" in text for text in replies)


def test_a_repeated_groups_parts_are_numbered(texting):
    site = texting(pets=slots.List(slots.Object(kind=slots.Choice(["Cat", "Dog"]), age=slots.Integer())))
    for said in ("2", "1", "yes", "1", "2"):
        step(site, said)
    assert step(site, "no").slots["pets"] == [{"kind": "Dog", "age": 1}, {"kind": "Cat", "age": 2}]
