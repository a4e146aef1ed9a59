"""Caches, for the cases in which those of `functools` cost too much time or memory."""

from __future__ import annotations

import threading
from collections.abc import Callable
from functools import cache
from typing import Any, Generic, TypeVar, TypeVarTuple

T = TypeVar("T")
Owner = TypeVar("Owner")
Arguments = TypeVarTuple("Arguments")

_loading = threading.RLock()  # one for all tables, so that each reuses what the last needed for unpacking


class cached_property(Generic[T]):
    """As in `functools`, whose own holds one lock for all instances in Python 3.11, and so all threads."""

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self._compute, self.__doc__ = compute, compute.__doc__

    def __get__(self, instance: Any, owner: type | None = None) -> T:
        if instance is None:
            return self  # type: ignore[return-value]
        value = self._compute(instance)
        setattr(instance, self._compute.__name__, value)
        return value


def cached_method(method: Callable[[Owner, *Arguments], T]) -> Callable[[Owner, *Arguments], T]:
    """The object needs a dict named `memo`.

    `functools.cache` of a bound method is slow to make, and is a cycle that only the collector can free.
    """

    def cached(instance: Any, *arguments: *Arguments) -> T:
        memo: dict[Any, T] = instance.memo
        if (value := memo.get(key := (method, arguments))) is None:
            value = memo[key] = method(instance, *arguments)
        return value

    return cached


def loaded_once(load: Callable[[*Arguments], T]) -> Callable[[*Arguments], T]:
    """For a large table. Under `functools.cache`, each thread of a new worker would load its own copy,
    and the memory of those that are thrown away is never given back.
    """
    known = cache(load)

    def one_at_a_time(*arguments: Any) -> T:
        with _loading:
            return known(*arguments)

    return cache(one_at_a_time)  # type: ignore[return-value]
