"""A `request_id` that comes again gets the same reply, from a turn that stored little."""

import json
import random

import pytest

from flask_intake import slots

from .conftest import LEAD

STORY = " ".join(f"word{number}" for number in range(1200))[:9000]


def latest_turn_bytes(site):
    turn = max(site.rows("intake_turns"), key=lambda turn: turn["number"])
    return len(json.dumps([turn["messages"], turn["reply"], turn["trace"]]))


@pytest.mark.parametrize("seed", range(3))
def test_every_reply_of_a_conversation_is_given_again_exactly(make_site, seed):
    chance, free = random.Random(seed), ["Mon", "Tue", "Wed"]
    site = make_site(
        country=slots.Choice([f"Land {number}" for number in range(300)]),
        day=slots.Choice(lambda: free),
        story=slots.Text(required=False),
        pin=slots.String(sensitive=True),
    )
    whole = LEAD | {"country": "Land 7", "day": "Mon", "story": "Two\nlines, Zoë 🎉", "pin": "zebra42"}
    inputs = [{"values": {name: value}} for name, value in whole.items()]
    inputs += [{"message": text} for text in ("hm", "no", "undo", "change my name", "help")]
    inputs += [{"values": {"email": "bad"}}, {"values": {"story": None}}, {"confirm": False}]
    script = [*chance.choices(inputs, k=25), {"values": whole}, {"confirm": True}, {"confirm": True}]

    attempts = iter([lambda values: 1 / 0, lambda values: {"rows": [1, 2], "id": 7}])
    site.submit = lambda values: next(attempts)(values)
    first = [site.step(request_id=str(number), **body) for number, body in enumerate(script)]
    assert [reply["status"] for reply in first[-2:]] == ["error", "executed"]
    free[:] = ["Sun"]
    before = site.everything()
    assert [site.step(request_id=str(number), **body) for number, body in enumerate(script)] == first
    assert site.everything() == before


def test_a_turn_stores_its_own_words_and_not_the_long_answers_before_it(make_sqlite_site):
    stories = {f"story{number}": slots.Text() for number in range(5)}
    site = make_sqlite_site(handoff=lambda *_: None, **stories)
    site.step(values=LEAD | dict.fromkeys(stories, STORY), request_id="long")
    for number, message in enumerate(["hm", "no", "change my name", "Tova", "hm"]):
        reply = site.step(message=message, request_id=str(number))
        assert latest_turn_bytes(site) < 3000 < len(STORY) < len(str(reply)), message
    for message in ("get me a person", "hello?"):
        site.step(message=message, request_id=message)
    assert latest_turn_bytes(site) < 3000


def test_a_turn_stores_as_much_for_a_large_form_as_for_a_small_one(make_sqlite_site):
    sizes = []
    for count in (3, 300):
        site = make_sqlite_site(**{f"n{number}": slots.Integer() for number in range(count)})
        step = {"thread_id": str(count)}
        site.step(values=LEAD | {f"n{number}": 1 for number in range(count // 2)}, request_id="a", **step)
        site.step(values={f"n{count - 1}": 5}, request_id="b", **step)
        sizes.append(len(json.dumps(site.rows("intake_turns")[-1]["reply"])))
    assert sizes[1] < 1.2 * sizes[0]


def test_a_forms_many_options_are_never_stored(make_sqlite_site):
    site = make_sqlite_site(town=slots.Choice([f"Town {number}" for number in range(2000)]))
    for number, values in enumerate([LEAD, {"town": "Town 5"}]):
        assert "Town 1999" in str(site.step(values=values, request_id=str(number)))
    assert len(str(site.everything())) < 10_000
