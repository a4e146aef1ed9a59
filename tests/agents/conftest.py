from tests.llm.conftest import llama, provider

__all__ = ["llama", "provider"]
