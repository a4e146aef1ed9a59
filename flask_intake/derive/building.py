"""Making the class, whatever it is derived from."""

from __future__ import annotations

import inspect
import types
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

from ..context import Context
from ..errors import SetupError
from ..intake import Intake
from ..slots import Slot

Handler = Callable[[dict[str, Any], Context], Any]


def build(
    name: str, slots: Mapping[str, Slot], methods: Mapping[str, Any], meta: Mapping[str, Any]
) -> type[Intake]:
    body = {**methods, "Meta": type("Meta", (), dict(meta)), "__module__": __package__}
    return types.new_class(name, (Intake,), {"slots": slots}, lambda namespace: namespace.update(body))


def check_handler(handler: Handler, owner: str) -> None:
    fix = SetupError(f"{owner}: write the handler as `def handler(values, context)`, without `async`.")
    if inspect.iscoroutinefunction(handler):
        raise fix
    try:
        inspect.signature(handler).bind("values", "context")
    except TypeError:
        raise fix from None


def check_fields(owner: str, fields: Sequence[str], known: Collection[str], slots: Collection[str]) -> None:
    """Fields are always named: one that is added to the source later must not open to visitors by itself."""
    if isinstance(fields, str) or not fields:
        raise SetupError(f"{owner}: give `fields` as a list of names, from: {', '.join(known)}.")
    if strays := [name for name in fields if name not in known]:
        raise SetupError(f"{owner} has no field {strays[0]!r}. Use one of: {', '.join(known)}.")
    if strays := [name for name in slots if name not in fields]:
        raise SetupError(f"{owner}: `slots` has {strays[0]!r}. Add it to `fields` too.")
