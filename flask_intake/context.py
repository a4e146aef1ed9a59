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
    now: dt.datetime  # aware, in the visitor's zone
    tenant_id: Any = None
    actor_id: Any = None
    caller: str = "visitor"  # or "user" (from the identify hook), or "key"
    thread_id: str | None = None
    idempotency_key: str | None = None  # the same on every attempt to submit this thread
    client: Mapping[str, Any] = field(default_factory=dict)  # the caller's own claims: never trusted
    locale: Locale | None = None  # the visitor's first, by which their dates and numbers are read
    words: Words = field(default_factory=words_for)  # in the language of the replies, which may be another
    plain_text: bool = False  # whether the channel has no buttons, as with SMS
    asked: str | None = None  # the slot last asked for
    values: Mapping[str, Any] = field(default_factory=dict)
    result: Any = None  # in `after_submit`: what `submit` returned, as JSON
    # In `submit`, `after_submit` and `handoff`: `slot`, `label` and `text` for each answer on the card.
    summary: Sequence[Mapping[str, Any]] = ()
    record: Any = None  # the id that a widget or a link was signed for, or that the backend gave: trusted
    changed: Collection[str] = ()  # in `submit`: the slots whose answers differ from what `load` gave
    files: Files = field(default_factory=MemoryFiles)  # where the conversation's attached files are
    trace: Session = field(default_factory=Session)
    languages: str | None = None  # all of the visitor's, as they were sent: "nl,de;q=0.9"
    # For adapters: the question as it was put, and the slots that a model may fill.
    question: str | None = None
    slots: Mapping[str, Any] = field(default_factory=dict)  # `Slot` itself imports this module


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
