"""`LLM`, and the wrapper that gives an app's own model class the same guarantees."""

from __future__ import annotations

import contextvars
import inspect
import queue
import threading
import time
import traceback
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..tracing import Span
from .apis import APIS
from .breaker import Breaker
from .providers import resolve
from .result import Json, Message, Outage, Request, Result, ToolCall
from .schemas import first_object, fits, with_schema
from .transport import TIMED_OUT, Rejected, connect, post

TIMEOUT = 60.0


class Model(ABC):
    """A deadline, a breaker and checked output around whatever `_send` does. Safe to share among threads."""

    native_tools = True

    def __init__(self, name: str, timeout: float = TIMEOUT) -> None:
        self.name, self.timeout = name, timeout
        self.breaker = Breaker(name)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.name!r})"

    def invoke(
        self,
        messages: str | Sequence[Message],
        *,
        schema: Json | None = None,
        tools: Sequence[Json] = (),
        timeout: float | None = None,
        validate: bool = True,
    ) -> Result:
        """Call the model, and return a `Result`. A provider's failure is not raised, but given as `error`.

        Args:
            messages: Text, or a list of messages in OpenAI's chat format. They can hold text only.
            schema: A JSON Schema for an object. The reply is parsed into `data`. Every field is asked for, so
                give optional ones a null type. Providers can't enforce a tuple, an untyped value or a dict
                with any keys, so a schema that has one is spelt out in the prompt instead.
            tools: Dicts of `name`, `description` and `parameters`. The model's requests are in `tool_calls`.
                To go on, append the result's `message`, and then a `tool` message for each request.
            timeout: The seconds allowed for this call.
            validate: Whether to check the reply against the schema.
        """
        if not isinstance(schema, dict | None):  # the caller's mistake, which must not count as an outage
            raise TypeError(
                "schema must be a JSON Schema dict. For a pydantic model, pass model_json_schema()."
            )
        seconds = self.timeout if timeout is None else timeout
        if seconds <= 0:
            return Result(error=TIMED_OUT)
        if not self.breaker.admit():
            return Result(error="paused: the provider has been failing")
        history = [{"role": "user", "content": messages}] if isinstance(messages, str) else list(messages)
        functions = [tool.get("function", tool) for tool in tools]
        self._prepare()
        try:
            result = self._wait_for(Request(history, schema, functions, time.monotonic() + seconds))
        except Outage as outage:
            self.breaker.record(str(outage), outage=True)
            return Result(error=str(outage))
        if not result.error and not result.tool_calls:
            result.error = _check(result, schema, validate)
        self.breaker.record(result.error, outage=False)
        return result

    @abstractmethod
    def _prepare(self) -> None:
        """Load what a call needs before its clock starts. On a busy worker, it could use up the time."""

    @abstractmethod
    def _send(self, request: Request) -> Result: ...

    def _wait_for(self, request: Request) -> Result:
        """Send from another thread, so that no look-up or slow server can hold up the caller."""
        outcomes: queue.SimpleQueue[Result | Outage] = queue.SimpleQueue()

        def send() -> None:
            try:
                outcomes.put(self._send(request))
            except Outage as outage:
                outcomes.put(outage)
            except Exception as error:  # Its text could hold the prompt, so only its type and place are told.
                frame = traceback.extract_tb(error.__traceback__)[-1]
                place = f"{Path(frame.filename).name}:{frame.lineno}"
                outcomes.put(Outage(f"failed: {type(error).__name__} at {place}"))

        threading.Thread(target=contextvars.copy_context().run, args=[send], daemon=True).start()
        try:
            outcome = outcomes.get(timeout=max(request.deadline - time.monotonic(), 0))
        except queue.Empty:
            outcome = Outage(TIMED_OUT)
        if isinstance(outcome, Outage):
            raise outcome
        return outcome


def _check(result: Result, schema: Json | None, validate: bool) -> str | None:
    if not isinstance(result.content, str) or not result.content.strip():
        result.content = ""
        return "malformed: the reply has no text"
    if schema is None:
        return None
    data = first_object(result.content)
    if data is None or (validate and not fits(data, schema)):
        return "malformed: the reply does not fit the schema"
    result.data = data
    return None


class LLM(Model):
    """A provider's model. It can be shared among threads, and it reuses its connections.

    Args:
        name: The model's name, which also picks the provider.
        api_key: The key to use, in place of the provider's environment variable.
        base_url: The address of another server than the provider's own.
        timeout: The seconds allowed for a call, retries included.
        extra_headers: HTTP headers to send with each request.
        **options: Options for the body of each request, such as `temperature`.
    """

    def __init__(
        self,
        name: str,
        api_key: str | None = None,
        base_url: str | None = None,
        *,
        timeout: float = TIMEOUT,
        extra_headers: Mapping[str, str] | None = None,
        **options: Any,
    ) -> None:
        super().__init__(name, timeout)
        self.options = options
        self._provider, self._model = resolve(name.strip(), api_key, base_url)
        self._headers = dict(extra_headers or {})

    def _prepare(self) -> None:
        with suppress(Exception):  # `_send` meets the same fault, and reports it
            connect(self._provider, APIS[self._provider.api])

    def _send(self, request: Request) -> Result:
        api, options = APIS[self._provider.api], dict(self.options)
        body = {"model": self._model, **api.write(self._model, request, options)} | options
        try:
            result = api.read(post(self._provider, api, body, self._headers, request.deadline))
            result.input_tokens, result.output_tokens = int(result.input_tokens), int(result.output_tokens)
        except Rejected as rejection:
            return Result(error=str(rejection))
        except (AttributeError, LookupError, TypeError, ValueError):
            raise Outage("malformed: the server's reply is not in the provider's format") from None
        return result


class _OwnModel(Model):
    """Any object with `invoke`. It is passed only the extras that its signature names."""

    def __init__(self, model: Any) -> None:
        super().__init__(str(getattr(model, "name", None) or type(model).__name__))
        self._own = model
        parameters = inspect.signature(model.invoke).parameters
        # A subclass of LLM that passes its keywords on, as a logging wrapper does, takes all that LLM takes.
        passes_on = isinstance(model, Model) and any(p.kind is p.VAR_KEYWORD for p in parameters.values())
        self._takes = {"schema", "tools", "timeout"} if passes_on else set(parameters)
        self.native_tools = "tools" in self._takes

    def _prepare(self) -> None:
        if isinstance(self._own, Model):
            self._own._prepare()

    def _send(self, request: Request) -> Result:
        messages, extras = request.messages, dict[str, Any]()
        if "schema" in self._takes:
            extras["schema"] = request.schema
        elif request.schema:
            messages = with_schema(messages, request.schema)
        if request.tools or self.native_tools:
            extras["tools"] = request.tools
        if "timeout" in self._takes:
            extras["timeout"] = request.deadline - time.monotonic()
        reply = self._own.invoke(messages, **extras)
        if isinstance(reply, str):
            return Result(reply)

        def get(name: str) -> Any:
            return reply.get(name) if isinstance(reply, Mapping) else getattr(reply, name, None)

        if get("error"):
            raise Outage("failed: the model reported an error")
        calls = [
            call if isinstance(call, ToolCall) else ToolCall.from_dict(call)
            for call in get("tool_calls") or ()
        ]
        tokens = int(get("input_tokens") or 0), int(get("output_tokens") or 0)
        return Result(get("content") or "", *tokens, tool_calls=calls, native=get("native") or {})


def as_model(model: Any) -> Model:
    """A `Model` from a name, an `LLM`, or an app's own class or object with `invoke`."""
    if isinstance(model, str):
        return LLM(model)
    if not callable(getattr(model, "invoke", None)):
        raise TypeError(f"A model is a name, an LLM or an object with invoke(messages), not {model!r}.")
    model = model() if isinstance(model, type) else model
    return model if isinstance(model, Model) and type(model).invoke is Model.invoke else _OwnModel(model)


def record(span: Span, result: Result) -> None:
    """Put a call's cost and any failure on its span."""
    span.input_tokens, span.output_tokens = result.input_tokens, result.output_tokens
    if result.error:
        span.status, span.output = "error", result.error
