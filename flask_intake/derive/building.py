"""Making the class, whatever it is derived from."""

from __future__ import annotations

import inspect
import types
from collections.abc import Callable, Mapping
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
