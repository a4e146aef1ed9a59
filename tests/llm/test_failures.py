import gzip
import json
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar
from types import SimpleNamespace

import pytest

from flask_intake.llm import LLM, as_model, models, transport
from tests.llm.conftest import SDK_MODELS, on
from tests.llm.server import drip_body, drip_headers, fail, fail_late, hang, hang_up, raw, say

ONE = on("gpt-6-luna")
EACH_API = on(*SDK_MODELS, "gemini-3.5-flash-lite")
ECHO = "sk-openai sk-anthropic sk-gemini my secret words"
FLAGGED = {"code": 403, "message": ECHO, "metadata": {"reasons": ["harassment"], "flagged_input": ECHO}}
FAULTS = {  # the reply, the kind of error, and the number of attempts
    "bad key": (fail(401, message=ECHO, code="sk-openai"), "auth", 1),
    "bad key as 400": (fail(400, message="API key not valid."), "auth", 1),
    "bad request": (fail(400, message=ECHO), "rejected", 1),
    "no such model": (fail(404), "not_found", 1),
    "rate limit": (fail(429, message=ECHO), "rate_limit", 3),
    "long retry-after": (fail(429, {"Retry-After": "100"}), "rate_limit", 1),
    "no credit": (fail(429, type="insufficient_quota"), "quota", 1),
    "spend cap": (fail(429, details={"error_code": "enforced_spend_limit_reached"}), "quota", 1),
    "own spend limit": (fail(400, message="You have reached your specified API usage limits."), "quota", 1),
    "forbidden": (fail(403, message="Key limit exceeded"), "auth", 1),
    "moderation": (fail(403, **FLAGGED), "refused", 1),
    "error as a 200": (raw({"error": {"code": 502, "message": ECHO}}), "server", 3),
    "no credit as a 200": (raw({"error": {"code": 402, "message": ECHO}}), "quota", 1),
    "late fault": (fail_late(code="server_error", message=ECHO), "server", 3),
    "late rate limit": (fail_late(code=429, message=ECHO), "rate_limit", 3),
    "late moderation": (fail_late(code="bio_policy", message=ECHO), "refused", 1),
    "half a reply": (say("Your table is", stop="broken"), "malformed", 1),
    "overloaded": (fail(529, message=ECHO), "server", 3),
    "hang-up": (hang_up, "connection", 3),
    "refusal": (say(stop="refused"), "refused", 1),
    "cut off": (say('{"values": [', stop="cut_off"), "cut_off", 1),
    "empty": (say(""), "malformed", 1),
    "html": (raw(b"<h1>Sign in</h1>", "text/html"), "malformed", 1),
    "broken json": (raw(b'{"a'), "malformed", 1),
    "other json": (raw(b"[null]"), "malformed", 1),
    "endless": (raw(b" " * 5_000_000), "malformed", 1),
}


@EACH_API
@pytest.mark.parametrize("fault", FAULTS)
def test_a_failure_is_returned_and_logged_without_secrets(provider, fault, caplog):
    reply, kind, attempts = FAULTS[fault]
    provider.play(reply)
    result = provider.llm().invoke("my secret words")
    assert result.error.startswith(f"{kind}: ")
    assert len(provider.requests) == attempts
    assert caplog.text.count(result.error) == 1
    assert not [secret for secret in ("sk-", "secret") if secret in caplog.text]


@EACH_API
def test_a_passing_fault_is_retried(provider):
    provider.play(fail(503), fail(429, {"Retry-After": "0.05"}), say("Back."))
    assert provider.llm().invoke("Hi").content == "Back."


@on("gemini-3.5-flash-lite")
def test_a_reply_that_a_filter_cut_short_is_no_answer(provider):
    provider.play(say("It was the best of", stop="recited"))
    assert provider.llm().invoke("Hi").error.startswith("refused")


@on(*SDK_MODELS)
def test_a_compressed_reply_is_measured_unpacked(provider):
    def packed(body):
        return lambda handler: handler.send(200, gzip.compress(body), {"Content-Encoding": "gzip"})

    provider.play(
        packed(json.dumps(provider.contract.reply("Hi.", (), None)).encode()), packed(b" " * 5_000_000)
    )
    assert provider.llm().invoke("Hi").content == "Hi."
    assert provider.llm().invoke("Hi").error == "malformed: the reply is too large"


class Logged(LLM):
    def invoke(self, messages, **options):
        return super().invoke(messages, **options)


@ONE
@pytest.mark.parametrize("kind", [LLM, Logged])
def test_loading_the_sdk_takes_none_of_a_calls_time(provider, monkeypatch, kind):
    clock = SimpleNamespace(now=0)
    clock.monotonic = lambda: clock.now

    def slow_import(name):
        clock.now += 1000
        return __import__(name)

    for module in (models, transport):
        monkeypatch.setattr(module, "time", clock)
    monkeypatch.setattr(transport, "importlib", SimpleNamespace(import_module=slow_import))
    model = as_model(kind(provider.name, api_key=f"new for {kind.__name__}"))
    assert (model.invoke("Hi", timeout=60).content, clock.now) == ("Hello.", 1000)


@on(*SDK_MODELS)
@pytest.mark.parametrize("stall", [hang, drip_body, drip_headers])
def test_the_deadline_holds_however_the_server_stalls(warm, stall):
    warm.play(fail(500), stall)
    assert warm.llm().invoke("Hi", timeout=0.3).error.startswith("timeout")
    if stall is drip_body:
        assert warm.dropped.wait(5), "the abandoned call must hang up"


@ONE
def test_fifty_calls_wait_at_once(provider):
    everyone = threading.Barrier(50, timeout=20)
    provider.play(lambda handler: (everyone.wait(), say("Hello.")(handler)))
    llm = provider.llm()
    with ThreadPoolExecutor(50) as pool:
        assert [result.content for result in pool.map(llm.invoke, ["Hi"] * 50)] == ["Hello."] * 50


@ONE
def test_a_failing_provider_is_left_alone_then_tried_again(provider, caplog, monkeypatch):
    provider.play(fail(401))
    llm = provider.llm()
    kinds = [llm.invoke("Hi").error.split(":")[0] for _ in range(5)]
    assert kinds == ["auth"] * 3 + ["paused"] * 2
    assert (len(provider.requests), len(caplog.records)) == (3, 1)

    monkeypatch.setattr(llm.breaker, "_reopens", 0)
    assert [llm.breaker.admit(), llm.breaker.admit()] == [True, False], "one call probes"
    monkeypatch.setattr(llm.breaker, "_reopens", 0)
    provider.play(say("Back."))
    assert [llm.invoke("Hi").content for _ in range(2)] == ["Back."] * 2


@on("gpt-6-luna", "gemini-3.5-flash-lite")
@pytest.mark.parametrize(
    "reply",
    [
        *(say("x", stop=stop) for stop in ("refused", "cut_off", "broken")),
        fail(400),
        fail(403, **FLAGGED),
        fail_late(**FLAGGED),
    ],
)
def test_what_one_message_can_provoke_does_not_pause_the_model(provider, reply):
    provider.play(*[reply] * 5, say("Hello."))
    llm = provider.llm()
    assert [llm.invoke("Hi").error is None for _ in range(6)] == [False] * 5 + [True]


@on("claude-haiku-5-5")
def test_a_missing_sdk_names_the_extra(provider, monkeypatch):
    monkeypatch.setitem(sys.modules, "anthropic", None)
    assert "flask-intake[anthropic]" in provider.llm(api_key="new").invoke("Hi").error


class Echo:
    def invoke(self, messages):
        return messages[-1]["content"]


@pytest.mark.parametrize("model", [Echo, Echo()])
def test_an_own_model_may_take_only_the_messages(model):
    result = as_model(model).invoke('Sure:\n```json\n{"a": 1}\n```', schema={"type": "object"}, timeout=5)
    assert result.data == {"a": 1}


@pytest.mark.parametrize("shape", [dict, SimpleNamespace])
def test_an_own_model_gets_the_extras_that_it_names(shape):
    def invoke(messages, schema, timeout):
        assert (len(messages), schema) == (1, {"type": "object"}) and 0 < timeout <= 5
        return shape(content="{}", input_tokens=3)

    result = as_model(SimpleNamespace(invoke=invoke)).invoke("Hi", schema={"type": "object"}, timeout=5)
    assert (result.data, result.input_tokens) == ({}, 3)


def test_a_subclass_of_llm_may_override_invoke():
    class Canned(LLM):
        def invoke(self, messages):
            return "Canned."

    assert as_model(Canned("gpt-6-luna")).invoke("Hi", timeout=5).content == "Canned."


def test_an_own_model_has_a_deadline_and_the_callers_context(caplog):
    tenant, done = ContextVar("tenant"), threading.Event()
    tenant.set("acme")

    def outcome(invoke, timeout=5):
        result = as_model(SimpleNamespace(invoke=invoke)).invoke("secret", timeout=timeout)
        return result.error or result.content

    assert outcome(lambda messages: tenant.get()) == "acme"
    assert outcome(lambda messages: done.wait(), 0.05).startswith("timeout")
    assert outcome(lambda messages: int(messages[0]["content"])).startswith("failed: ValueError at test_")
    assert outcome(lambda messages: {"error": "secret"}).startswith("failed")
    assert outcome(lambda messages: None).startswith("malformed")
    assert "secret" not in caplog.text
    done.set()
