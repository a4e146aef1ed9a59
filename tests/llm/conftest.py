import os
from dataclasses import replace

import pytest

from flask_intake.llm import LLM, transport
from flask_intake.llm.providers import PROVIDERS
from tests.llm.contracts import Azure, Chat, Gemini, Messages, Responses
from tests.llm.server import Server

MODELS = {
    "gpt-6-luna": Responses,
    "claude-haiku-5-5": Messages,
    "gemini-3.5-flash-lite": Gemini,
    "ollama/llama3.2": Chat,
    "azure/forms": Azure,
    "compatible/smol": Chat,
}
KEYS = {"OPENAI_API_KEY": "sk-openai", "ANTHROPIC_API_KEY": "sk-anthropic", "GEMINI_API_KEY": "sk-gemini"}
SDK_MODELS = ["gpt-6-luna", "claude-haiku-5-5"]


def on(*names):
    """Run a test with these models only."""
    return pytest.mark.parametrize("provider", names, indirect=True)


@pytest.fixture(params=MODELS)
def provider(request, monkeypatch):
    """A contract server that every provider's address leads to. `provider.llm()` makes its model."""
    name = request.param
    with Server(MODELS[name]()) as server:
        for key, known in PROVIDERS.items():
            monkeypatch.setitem(PROVIDERS, key, replace(known, url=known.url and server.url))
        for variable, key in KEYS.items():
            monkeypatch.setenv(variable, key)
        monkeypatch.setattr(transport, "PAUSES", (0.01, 0.01))
        own = {"base_url": server.url, "api_key": "sk-own"} if name.startswith(("azure", "compat")) else {}
        server.name = name
        server.llm = lambda **options: LLM(name, **own, **options)
        yield server


@pytest.fixture
def warm(provider):
    """The provider, with its SDK imported and connected, so that a short deadline is spent on the call."""
    assert provider.llm().invoke("Hi").error is None
    provider.requests.clear()
    return provider


@pytest.fixture
def llama():
    """The real server that scripts/test-llm starts."""
    return LLM("smol", base_url=os.environ["INTAKE_TEST_LLM_URL"], temperature=0, max_tokens=600, timeout=180)
