import threading
from concurrent.futures import ThreadPoolExecutor

from flask_intake import slots
from flask_intake.testing import ScriptedAdapter
from tests.core.forms import UNREADABLE, form

from .conftest import KEY, LEAD


def test_a_step_with_no_input_returns_the_transcript(site):
    site.step(message="Mina Park")
    site.step(values={"email": "Mina@example.com"})
    assert [(line["role"], line["text"]) for line in site.step()["transcript"]] == [
        ("assistant", "Hello! What is your name?"),
        ("visitor", "Mina Park"),
        ("assistant", "Thanks, Mina Park. What is your email address?"),
        ("visitor", "mina@example.com"),
        ("assistant", "Got it: mina@example.com. Here's what I have. Shall I send it?"),
    ]


def test_a_prefill_counts_only_for_a_new_thread_and_is_shown_first(site):
    assert site.step(prefill=LEAD, confirm=True)["status"] == "needs_confirmation"
    site.step(prefill=LEAD, values={"name": "Tova"})
    assert site.step(prefill=LEAD, confirm=True)["executed"]
    assert site.rows("lead")[0]["name"] == "Tova"


def test_simultaneous_edits_are_all_kept(make_site):
    site = make_site(**{f"n{i}": slots.Integer() for i in range(8)})
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda i: site.step(values={f"n{i}": i}), range(8)))
    assert site.step()["slots"] == {f"n{i}": i for i in range(8)}


def test_a_thread_stays_with_its_intake(make_sqlite_site):
    site = make_sqlite_site()
    site.intakes.add(form(x=slots.String()))
    site.step(message="Mina")
    refused = site.post(KEY, path="/llm/intakes/form/step")
    assert (refused.status_code, refused.json["error"]) == (409, "other_intake")


def test_the_shared_chat_speaks_in_types_and_takes_a_list_of_messages(site):
    history = []

    def say(text):
        history.append({"role": "user", "content": text})
        reply = site.step(path="/llm/step", messages=history)
        history.append({"role": "assistant", "content": reply.get("text", "")})
        return reply

    first = say("a new lead please, name: Mina Park")
    assert (first["type"], first["text"]) == (
        "assistant",
        "The form for that is “Lead”. Thanks, Mina Park. What is your email address?",
    )
    say("mina@example.com")
    done = say("yes")
    assert (done["type"], done["tool_name"], done["result"]) == ("tool_ran", "lead", {"id": 1})


def test_a_sensitive_value_is_stored_only_as_the_value(make_site):
    site = make_site(pin=slots.String(sensitive=True))
    site.step(values=LEAD)
    site.step(message="zebra-horse", request_id="r")
    assert "zebra" not in str(site.rows("intake_turns")) + str(site.step())


def test_with_no_transcripts_only_the_latest_reply_is_kept(make_site):
    site = make_site({"INTAKE_STORE_TRANSCRIPTS": False})
    site.step(message="hello there, I'm Mina", request_id="a")
    latest = site.step(message="well it's mina@example.com", request_id="b")
    assert sum(bool(turn["reply"]) for turn in site.rows("intake_turns")) == 1
    assert "well it" not in str(site.everything()) and "hello there" not in str(site.everything())
    assert site.step(message="again", request_id="b") == latest | {"echo": None}
    assert site.step(message="name: Eve", request_id="a")["slots"] == latest["slots"]


def test_model_calls_are_capped_for_each_thread_and_day_across_workers(make_site):
    adapter = ScriptedAdapter()
    caps = {"INTAKE_MODEL_CALLS_PER_THREAD": 2, "INTAKE_MODEL_CALLS_PER_DAY": 3}
    workers = [make_site(caps, adapter) for _ in range(2)]
    for thread, total in (("one", 2), ("two", 3)):
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(lambda site, t=thread: site.step(thread_id=t, message=UNREADABLE), workers * 2))
        assert len(adapter.calls) == total
    assert workers[0].step(message="Mina")["slots"] == {"name": "Mina"}


def test_signing_in_does_not_renew_a_threads_model_calls(make_site):
    adapter, token = ScriptedAdapter(), {"X-Intake-Token": "a" * 32}
    site = make_site({"INTAKE_MODEL_CALLS_PER_THREAD": 2}, adapter)
    for headers in [token] + [token | {"X-User": "9"}] * 4:
        site.step(headers, message=UNREADABLE)
    assert len(adapter.calls) == 2
    with site.app.app_context():
        site.intakes.erase(actor_id=9)
    assert [row["scope"][:4] for row in site.rows("intake_counters")] == ["day:"]


def test_every_free_text_turn_can_go_to_the_model(make_sqlite_site):
    adapter = ScriptedAdapter()
    site = make_sqlite_site({"INTAKE_MODEL_ALWAYS": True}, adapter)
    for step in ({"message": "Mina"}, {"values": LEAD}, {"message": "yes"}):
        site.step(**step)
    assert len(adapter.calls) == 1


def test_fifty_waiting_model_calls_hold_no_connection(make_site):
    checked_out = []
    all_waiting = threading.Barrier(50, lambda: checked_out.append(site.engine.pool.checkedout()))

    class Slow:
        def extract(self, **request):
            all_waiting.wait(30)
            return {"name": "Mina"}

    def plans():  # the app's own query must not keep a connection either
        return [str(site.db.session.query(site.Lead).count())]

    site = make_site(adapter=Slow(), plan=slots.Choice(plans))
    with ThreadPoolExecutor(50) as pool:
        replies = list(pool.map(lambda i: site.step(thread_id=str(i), message=UNREADABLE), range(50)))
    assert checked_out == [0]
    assert all(reply["slots"] == {"name": "Mina"} for reply in replies)


def test_a_new_thread_is_routed_by_the_history_that_it_is_given(make_sqlite_site):
    site = make_sqlite_site()
    site.intakes.add(form(x=slots.String()))
    contents = ["a new lead please", "What is your email?", [{"type": "text", "text": "mina@example.com"}]]
    history = [
        {"role": role, "content": text}
        for role, text in zip(["user", "assistant", "user"], contents, strict=True)
    ]
    reply = site.step(path="/llm/step", messages=history)
    assert (reply["intake"], reply["slots"]) == ("lead", {"email": "mina@example.com"})


def test_with_no_transcripts_the_shared_chat_keeps_no_words_either(make_sqlite_site):
    site = make_sqlite_site({"INTAKE_STORE_TRANSCRIPTS": False})
    site.intakes.add(form(x=slots.String()))
    site.step(path="/llm/step", message="zebrafish")
    assert "zebrafish" not in str(site.everything())
