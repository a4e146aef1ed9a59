"""Finding the intakes that a package defines."""

from __future__ import annotations

import importlib
import inspect
import pkgutil
import traceback
from collections.abc import Iterator

from .errors import SetupError
from .intake import Intake


def intakes_in(package: str) -> Iterator[type[Intake]]:
    """This imports the package, and everything under it."""
    try:
        root = importlib.import_module(package)
    except ModuleNotFoundError as error:
        if not f"{package}.".startswith(f"{error.name}."):
            raise
        raise SetupError(
            f"discover() can't import {package!r}. Give its dotted name, as in an import."
        ) from error
    inside = pkgutil.walk_packages(getattr(root, "__path__", []), f"{package}.")
    names = [each.name for each in inside if not each.name.rpartition(".")[2].startswith(("_", "test_"))]
    running = [frame for frame, _ in traceback.walk_stack(None) if frame.f_code.co_name == "<module>"]
    for module in (root, *map(importlib.import_module, names)):
        if module is not root and any(frame.f_globals is vars(module) for frame in running):
            raise SetupError(
                f"{module.__name__} is still being imported, so discover() would miss its intakes. "
                "Import the app before it, or call discover() inside an app factory."
            )
        for name, found in list(vars(module).items()):
            ours = inspect.isclass(found) and found.__module__ == module.__name__
            if ours and issubclass(found, Intake) and not (name.startswith("_") or _is_base(found)):
                yield found


def _is_base(intake: type[Intake]) -> bool:
    """A class that only shares slots or methods with its subclasses."""
    return bool(intake.__subclasses__()) and (intake.submit is Intake.submit or not intake.__spec__.slots)
