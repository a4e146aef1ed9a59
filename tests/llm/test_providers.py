"""Each provider, through its real SDK, against a server that holds it to its contract."""

import subprocess
import sys
from typing import Any

import pytest
from pydantic import BaseModel, Field, create_model

from flask_intake.llm import LLM, Result
from flask_intake.llm.providers import resolve
from tests.llm.conftest import KEYS, SDK_MODELS, on
from tests.llm.server import fail, say

PERSON = {
    "type": "object",
    "properties": {
        "name": {"type": "string", "pattern": "^[A-Z]", "maxLength": 20},
        "age": {"oneOf": [{"type": "integer", "minimum": 0}, {"const": "unknown"}]},
    },
    "required": ["name"],
}
WEATHER = {
    "name": "weather",
    "description": "Current weather",
    "parameters": {"type": "object", "properties": {"city": {"type": "string"}}},
}


def test_text_and_tokens(provider):
    result = provider.llm(max_tokens=99).invoke("Hi")
    assert (result.content, result.input_tokens, result.output_tokens, result.error) == (
        "Hello.",
        11,
        7,
        None,
    )
    assert 99 in provider.requests[0].values()


@on("gpt-6-luna", "claude-haiku-5-5", "ollama/llama3.2")
def test_temperature_goes_to_the_providers_that_take_it(provider):
    assert provider.llm(temperature=0).invoke("Hi").error is None
    assert provider.requests[0].get("temperature") == (None if "claude" in provider.name else 0)


@pytest.mark.parametrize(
    ("name", "options", "sent"),
    [
        ("gpt-6-astra", {}, None),
        ("o3", {}, None),
        ("gpt-6-luna", {"reasoning_effort": "low"}, None),
        ("gpt-6-luna", {"reasoning": {"effort": "low"}}, None),
        ("gpt-5.4-mini", {"reasoning_effort": "low"}, None),
        ("gpt-5.4-mini", {}, 0),
        ("gpt-4.1", {}, 0),
    ],
)
@on("gpt-6-luna")
def test_temperature_is_left_out_while_a_model_reasons(provider, name, options, sent):
    assert LLM(name, temperature=0, top_p=1, **options).invoke("Hi").error is None
    assert provider.requests[0].get("temperature") == sent


@on("claude-haiku-5-5")
@pytest.mark.parametrize(("asked", "sent"), [("medium", "medium"), ("none", "low")])
def test_reasoning_effort_is_translated_for_anthropic(provider, asked, sent):
    provider.play(say({"name": "Mina"}))
    assert provider.llm(reasoning_effort=asked).invoke("Who?", schema=PERSON).error is None
    output = provider.requests[0]["output_config"]
    assert (output["effort"], output["format"]["type"]) == (sent, "json_schema")


@on("gpt-6-luna")
def test_nested_options_are_added_to_what_the_call_needs(provider):
    llm = provider.llm(text={"verbosity": "low"}, reasoning={"summary": "auto"})
    llm.invoke("Who?", schema=PERSON)
    llm.invoke("Hi")
    with_schema, without = provider.requests
    assert (with_schema["text"].keys(), without["text"]) == ({"verbosity", "format"}, {"verbosity": "low"})
    assert with_schema["reasoning"] == {"effort": "none", "summary": "auto"}


class Pet(BaseModel):
    name: str


class Tree(BaseModel):
    branches: list["Tree"]


@pytest.mark.parametrize(
    ("kind", "value", "enforced"),
    [
        (Pet, {"name": "Rex"}, True),
        (list[Pet] | None, None, True),
        (dict[str, int], {"a": 1}, False),
        (tuple[int, str], [1, "a"], False),
        (list[Any], [1, "a"], False),
    ],
)
def test_a_pydantic_model_is_enforced_where_it_can_be_and_else_asked_for(provider, kind, value, enforced):
    schema = create_model("Reply", it=(kind, Field(description="The thing"))).model_json_schema()
    provider.play(say({"it": value}), say({"it": 5}))
    assert provider.llm().invoke("What?", schema=schema).data == {"it": value}
    assert provider.llm().invoke("What?", schema=schema).error.startswith("malformed")
    assert ("json_schema" if enforced else "fits this schema") in str(provider.requests[0])


def test_a_pydantic_model_may_contain_itself(provider):
    provider.play(say(tree := {"branches": [{"branches": []}]}))
    assert provider.llm().invoke("What?", schema=Tree.model_json_schema()).data == tree


def test_structured_output_is_sent_portably_and_checked_in_full(provider):
    provider.play(say({"name": "Mina", "age": 30}), say({"name": "Mina", "age": -1}))
    llm = provider.llm()
    assert llm.invoke("Who?", schema=PERSON).data == {"name": "Mina", "age": 30}
    result = llm.invoke("Who?", schema=PERSON)
    assert (result.error, result.data) == ("malformed: the reply does not fit the schema", None)
    assert provider.refusals == []


def test_a_history_written_by_hand_is_translated(provider):
    call = {"id": "a", "type": "function", "function": {"name": "weather", "arguments": '{"city": "Oslo"}'}}
    history = [
        {"role": "system", "content": "Be brief."},
        {"role": "user", "content": [{"type": "text", "text": "Weather in Oslo?"}]},
        {
            "role": "assistant",
            "content": None,
            "tool_calls": [call | getattr(provider.contract, "signature", {})],
        },
        {"role": "tool", "tool_call_id": "a", "content": "Sleet"},
    ]
    assert provider.llm().invoke(history, tools=[{"type": "function", "function": WEATHER}]).error is None
    assert all(word in str(provider.requests[0]) for word in ("Be brief.", "Weather in Oslo?", "Sleet"))


def test_a_turn_from_another_api_can_be_continued(provider):
    turn = Result("Hello.", native={"elsewhere": ["opaque"]}).message
    history = [{"role": "user", "content": "Hi"}, turn, {"role": "user", "content": "Again"}]
    assert provider.llm().invoke(history).error is None
    assert "opaque" not in str(provider.requests)


def test_the_contract_refuses_an_unknown_field(provider):
    assert provider.llm(n=2).invoke("Hi").error == "rejected: HTTP 400 invalid_request_error"
    assert len(provider.refusals) == 1


@on("gpt-6-luna")
def test_a_model_that_always_reasons_is_not_told_to_stop(provider):
    assert LLM("gpt-6-astra").invoke("Hi", tools=[WEATHER]).error is None


@on("compatible/smol")
def test_an_openai_model_behind_a_gateway_gets_the_fields_that_it_takes(provider):
    assert LLM("gpt-6-luna", base_url=provider.url).invoke("Hi", tools=[WEATHER]).error is None


def test_connections_are_reused(provider):
    for _ in range(3):
        assert provider.llm().invoke("Hi").error is None
    assert len(provider.peers) == 1


def test_each_key_goes_only_to_its_provider(provider):
    provider.llm().invoke("Hi")
    keys = {"gpt": "sk-openai", "cla": "sk-anthropic", "gem": "sk-gemini", "oll": "unused"}
    expected = keys.get(provider.name[:3], "sk-own")
    assert expected in str(provider.headers[0])
    assert not [key for key in KEYS.values() if key != expected and key in str(provider.headers[0])]


@on("compatible/smol", "claude-haiku-5-5")
@pytest.mark.parametrize("api_key", [None, "", "sk-own"])
def test_a_base_url_gets_nothing_from_the_environment(provider, monkeypatch, api_key):
    for variable in ("OPENAI_ORG_ID", "OPENAI_PROJECT_ID", "OPENAI_ADMIN_KEY", "ANTHROPIC_AUTH_TOKEN"):
        monkeypatch.setenv(variable, "ambient")
    for variable in ("OPENAI_CUSTOM_HEADERS", "ANTHROPIC_CUSTOM_HEADERS"):
        monkeypatch.setenv(variable, "authorization: Bearer ambient\nX-Gateway-Key: ambient")
    name = provider.name.replace("compatible/smol", "gpt-6-luna")
    assert LLM(name, api_key, provider.url).invoke("Hi").error is None
    assert not [secret for secret in ("ambient", *KEYS.values()) if secret in str(provider.headers[0])]
    assert provider.headers[0].get_all("Authorization") == [f"Bearer {api_key or 'unused'}"]


@on(*SDK_MODELS)
def test_redirects_are_not_followed(provider):
    provider.play(fail(307, {"Location": f"{provider.url}/elsewhere"}))
    assert "HTTP 307" in provider.llm().invoke("Hi").error
    assert provider.refusals == []


@on("gemini-3.5-flash-lite")
def test_a_missing_key_names_its_variable(provider, monkeypatch):
    monkeypatch.delenv("GEMINI_API_KEY")
    assert "GEMINI_API_KEY" in provider.llm().invoke("Hi").error
    assert provider.requests == []


@pytest.mark.parametrize(
    ("name", "base_url", "api", "model"),
    [
        ("gpt-6-luna", None, "responses", "gpt-6-luna"),
        ("openai/next", None, "responses", "next"),
        ("ollama/hf.co/a/b:Q8", None, "chat", "hf.co/a/b:Q8"),
        ("ollama/llama3.2", "http://gpu.test/v1", "chat", "llama3.2"),
        ("gpt-6-luna", "http://gpu.test/v1", "chat", "gpt-6-luna"),
        ("anthropic/claude-haiku-5-5", "https://gateway.test/v1", "chat", "anthropic/claude-haiku-5-5"),
        ("claude-haiku-5-5", "https://gateway.test", "messages", "claude-haiku-5-5"),
        ("forms", "https://acme.openai.azure.com/openai/v1/", "responses", "forms"),
    ],
)
def test_the_name_picks_the_provider(name, base_url, api, model):
    provider, resolved = resolve(name, None, base_url)
    assert (provider.api, resolved) == (api, model)


@pytest.mark.parametrize(
    ("name", "base_url", "hint"),
    [("llama3", None, "ollama/llama3"), ("azure/x", None, "needs a base URL"), ("x", "gpu.test", "http://")],
)
def test_a_slip_in_the_set_up_is_explained(name, base_url, hint):
    with pytest.raises(ValueError, match=hint):
        LLM(name, base_url=base_url)


def test_heavy_libraries_wait_for_the_first_call():
    code = (
        "import sys, flask_intake.agents, flask_intake.llm as llm; llm.LLM('gpt-6-luna');"
        "print(*sys.modules.keys() & {'openai', 'anthropic', 'pydantic', 'httpx2'})"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""
