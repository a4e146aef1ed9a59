"""Which server a model's name means, and which key may go there."""

from __future__ import annotations

import os
from dataclasses import dataclass, field, replace
from urllib.parse import urlsplit

from .result import Outage


@dataclass(frozen=True)
class Provider:
    api: str  # "responses", "messages" or "chat"
    url: str = ""
    key_variable: str = ""
    url_variable: str = ""
    names: tuple[str, ...] = ()  # how its models' names begin
    api_key: str | None = field(default=None, repr=False)

    def address(self) -> str:
        url = (os.environ.get(self.url_variable) or self.url).rstrip("/")
        return url.removesuffix("/v1") if self.api == "messages" else url  # That SDK's paths include it.

    def key(self) -> str:
        key = (self.api_key or os.environ.get(self.key_variable, "")).strip()
        if self.key_variable and not key:
            raise Outage(f"setup: set {self.key_variable}, or pass an API key")
        return key or "unused"  # Given no key, an SDK would send the one in its environment variable.


PROVIDERS = {
    "openai": Provider(
        "responses",
        "https://api.openai.com/v1",
        "OPENAI_API_KEY",
        "OPENAI_BASE_URL",
        names=("gpt-", "o1", "o3", "o4", "ft:gpt-"),
    ),
    "anthropic": Provider(
        "messages", "https://api.anthropic.com", "ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL", names=("claude-",)
    ),
    "gemini": Provider(
        "chat",
        "https://generativelanguage.googleapis.com/v1beta/openai",
        "GEMINI_API_KEY",
        names=("gemini-",),
    ),
    "ollama": Provider("chat", "http://localhost:11434/v1"),
    "azure": Provider("responses"),
    "compatible": Provider("chat"),
}


def resolve(name: str, api_key: str | None, base_url: str | None) -> tuple[Provider, str]:
    """The provider for a name, and the name that this provider knows the model by."""
    prefix, _, model = name.partition("/")
    # At a gateway such as OpenRouter, "openai/..." and "anthropic/..." are part of the model's name.
    if not model or prefix not in PROVIDERS or (base_url and prefix in ("openai", "anthropic")):
        model = name
        prefix = next((key for key, known in PROVIDERS.items() if name.startswith(known.names)), "")
        if base_url and prefix != "anthropic":
            host = urlsplit(base_url).hostname or ""
            # Other servers may offer the Responses API too, but tend to ignore its schemas.
            prefix = "azure" if host.endswith((".azure.com", ".openai.com")) else "compatible"
    if not prefix:
        raise ValueError(
            f"No provider is known for the model {name!r}. Use a name that starts with gpt-, claude- or "
            f"gemini-, a prefix as in 'ollama/{name}', or a base URL."
        )
    if base_url:
        if urlsplit(base_url).scheme not in ("http", "https"):
            raise ValueError("A model's base URL must start with http:// or https://.")
        return Provider(PROVIDERS[prefix].api, base_url, api_key=api_key), model
    if not PROVIDERS[prefix].url:
        raise ValueError(f"The model {name!r} needs a base URL.")
    return replace(PROVIDERS[prefix], api_key=api_key), model
