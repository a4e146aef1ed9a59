"""What an app's hooks are told about the turn that they run in."""

from __future__ import annotations

import datetime as dt
import inspect
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from babel import Locale

from .tracing import Session
from .wording import Words, words_for

if TYPE_CHECKING:
    from .slots import Slot


class Values(dict[str, Any]):
    """The answers that were given. A declared slot with no answer is absent, and reads as None."""

    declared: Collection[str] = ()
    lacked = False  # whether someone has read a slot that has no answer

    def __missing__(self, name: str) -> None:
        if name not in self.declared:
            raise KeyError(name)
        self.lacked = True

    def get(self, name: str, default: Any = None) -> Any:
        self.lacked |= name not in self
        return super().get(name, default)


@dataclass
class Context:
    now: dt.datetime  # aware, in the visitor's zone
    tenant_id: Any = None
    actor_id: Any = None
    caller: str = "visitor"  # or "user" (from the identify hook), or "key"
    thread_id: str | None = None
    idempotency_key: str | None = None  # the same on every attempt to submit this thread
    client: Mapping[str, Any] = field(default_factory=dict)  # the caller's own claims: never trusted
    locale: Locale | None = None
    words: Words = field(default_factory=words_for)
    asked: str | None = None  # the slot last asked for
    values: Mapping[str, Any] = field(default_factory=dict)
    result: Any = None  # in `after_submit`: what `submit` returned, as JSON
    trace: Session = field(default_factory=Session)
    # For adapters: the question as it was put, and the slots that a model may fill.
    question: str | None = None
    slots: Mapping[str, Slot] = field(default_factory=dict)


@lru_cache(maxsize=1024)
def arity(function: Callable[..., Any]) -> int:
    """How many arguments a call must be given."""
    if inspect.isbuiltin(function):  # such as date.today, which has no signature to read
        return 0
    positional = (inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD)
    parameters = inspect.signature(function).parameters.values()
    return sum(p.kind in positional and p.default is p.empty for p in parameters)


def is_dynamic(option: Any) -> bool:
    return callable(option) and not isinstance(option, type)


def resolve(option: Any, context: Context) -> Any:
    """An option's value now. It may be a function of `()`, `(context)` or `(values, context)`."""
    if not is_dynamic(option):
        return option
    return option(*(context.values, context)[2 - arity(option) :])
