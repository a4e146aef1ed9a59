"""A first request that is sent again comes to its own thread, and to nobody else's."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from .conftest import KEY, LEAD

RANDOM = "3f9c1d7be2a84c55"
AT_ONCE = {"confirm_before_submit": False}


def newcomer(site, **body):
    """A browser with no cookie, and the reply that it gets."""
    browser = site.app.test_client()
    return browser, site.post(client=browser, **{"thread_id": None} | body).json


@pytest.mark.parametrize("thread_id", [None, "mine"])
def test_a_visitor_whose_cookie_was_lost_goes_on_with_the_same_thread(site, thread_id):
    request = {"message": "Mina Park", "request_id": RANDOM, "thread_id": thread_id}
    (lost, first), (browser, again) = newcomer(site, **request), newcomer(site, **request)
    assert again == first == site.post(client=browser, **request).json
    going_on = {"thread_id": first["thread_id"], "message": "mina@example.com"}
    assert site.post(client=browser, **going_on).json["slots"] == LEAD
    assert site.post(client=lost, **going_on).status_code == 403
    assert len(site.rows("intake_threads")) == 1


@pytest.mark.parametrize("request_id", ["1", RANDOM])
def test_a_first_request_that_submits_does_so_once(make_site, request_id):
    site = make_site(meta=AT_ONCE)
    with ThreadPoolExecutor(4) as pool:
        replies = list(pool.map(lambda _: newcomer(site, values=LEAD, request_id=request_id)[1], range(4)))
    replies.append(newcomer(site, values=LEAD, request_id=request_id)[1])
    assert len(site.rows("lead")) == 1
    assert replies[-1]["executed"] and all(reply == replies[-1] for reply in replies)


def test_visitors_who_count_their_requests_and_all_say_hello_stay_apart(site):
    visitors = [newcomer(site, message="hello", request_id="1") for _ in range(2)]
    for name, (browser, reply) in zip(["Mina", "Tova"], visitors, strict=True):
        assert site.post(client=browser, thread_id=None, message="hello", request_id="1").json == reply
        going_on = site.post(client=browser, thread_id=reply["thread_id"], values={"name": name})
        assert going_on.json["slots"] == {"name": name}
    assert len(site.rows("intake_threads")) == 2


def test_a_thread_that_has_moved_on_is_not_handed_over(site):
    browser, first = newcomer(site, message="hello", request_id=RANDOM)
    site.post(client=browser, thread_id=first["thread_id"], values=LEAD)
    assert newcomer(site, message="hello", request_id=RANDOM)[1]["thread_id"] != first["thread_id"]
    named = newcomer(site, message="hello", request_id=RANDOM, thread_id=first["thread_id"])[1]
    assert named["error"] == "not_your_thread"


def test_a_backends_actors_may_use_the_same_request_id(site):
    def begin(actor):
        return site.step(
            KEY, thread_id=None, request_id="1", values={"name": actor}, context={"actor_id": actor}
        )

    replies = [begin(actor) for actor in ("Mina", "Tova", "Mina")]
    assert [reply["slots"]["name"] for reply in replies] == ["Mina", "Tova", "Mina"]
    assert replies[0] == replies[2] and len(site.rows("intake_threads")) == 2
