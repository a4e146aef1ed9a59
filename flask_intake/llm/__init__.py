"""One way to call any model. Providers' SDKs are imported on first use."""

from .models import LLM, Model, as_model
from .result import Message, Result, ToolCall

__all__ = ["LLM", "Message", "Model", "Result", "ToolCall", "as_model"]
