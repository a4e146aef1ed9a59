"""What an app's hooks are told about the turn that they run in."""

from __future__ import annotations

import datetime as dt
import inspect
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from babel import Locale

from .files import Files, MemoryFiles
from .tracing import Session
from .wording import Words, words_for


@dataclass
class Context:
    """What your methods and functions are told about the turn that they run in.

    Attributes:
        now: The current time, as an aware datetime in the visitor's zone.
        tenant_id: The caller's tenant, from your `identify` hook or your backend. It can be trusted.
        actor_id: The caller's own id, from the same source. It is None for an anonymous visitor.
        caller: `"visitor"`, `"user"` for someone known to the `identify` hook, or `"key"` for your backend.
        thread_id: The name of the conversation.
        idempotency_key: A key that is the same on every attempt to submit this thread.
        client: The `context` that the request itself sent. Anyone can send anything here, so never trust it.
        locale: The visitor's first locale, by which their dates and numbers are read. It is a Babel `Locale`,
            or None.
        words: A function that translates text into the language of the replies, which is `words.locale`.
        plain_text: Whether the thread is on a channel with no buttons, such as SMS.
        asked: The name of the slot that was last asked for.
        values: The answers so far.
        result: In `after_submit` and `Meta.receipt_links`, what `submit` returned, as JSON.
        summary: In `submit`, `after_submit` and `handoff`, the answers as the visitor saw them. Each is a
            dict of `slot`, `label` and `text`, and sensitive ones are masked.
        record: The id of the record that the thread is about, or None. Only your app can set it, so it can be
            trusted.
        changed: In `submit`, the names of the slots whose answers differ from what `load` gave.
        files: The thread's attached files. `files.get(id)` returns an `Upload`, and `files.open(id)` its
            content.
        trace: The `Session` in which this step's work is recorded.
        languages: All of the visitor's languages, as they were sent, such as `"nl,de;q=0.9"`.
        question: For an adapter, the last question as it was put to the visitor.
        slots: For an adapter, the slots that it may fill, by name.
    """

    now: dt.datetime
    tenant_id: Any = None
    actor_id: Any = None
    caller: str = "visitor"
    thread_id: str | None = None
    idempotency_key: str | None = None
    client: Mapping[str, Any] = field(default_factory=dict)
    locale: Locale | None = None
    words: Words = field(default_factory=words_for)
    plain_text: bool = False
    asked: str | None = None
    values: Mapping[str, Any] = field(default_factory=dict)
    result: Any = None
    summary: Sequence[Mapping[str, Any]] = ()
    record: Any = None
    changed: Collection[str] = ()
    files: Files = field(default_factory=MemoryFiles)
    trace: Session = field(default_factory=Session)
    languages: str | None = None
    question: str | None = None
    slots: Mapping[str, Any] = field(default_factory=dict)


@lru_cache(maxsize=1024)
def parameters(function: Callable[..., Any]) -> tuple[str, ...]:
    """The arguments that a call must be given."""
    if inspect.isbuiltin(function):  # such as date.today, which has no signature to read
        return ()
    positional = (inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD)
    declared = inspect.signature(function).parameters.values()
    return tuple(p.name for p in declared if p.kind in positional and p.default is p.empty)


def is_dynamic(option: Any) -> bool:
    return callable(option) and not isinstance(option, type)


def _call(function: Callable[..., Any], context: Context, sole: str) -> Any:
    """A function takes `()` or `(values, context)`, or one of the two: the one it names, else `sole`."""
    names, arguments = parameters(function), {"values": context.values, "context": context}
    if len(names) == 1:
        return function(arguments.get(names[0], arguments[sole]))
    return function(*arguments.values()) if names else function()


def resolve(option: Any, context: Context) -> Any:
    """The value now of an option that may be a function."""
    return _call(option, context, "context") if is_dynamic(option) else option


def holds(condition: Callable[..., Any], context: Context) -> bool:
    return bool(_call(condition, context, "values"))
