"""Intakes made from what an app has already written: a JSON Schema, a SQLAlchemy model or a WTForms form."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .form import from_form
    from .model import from_model
    from .schema import from_schema

__all__ = ["from_form", "from_model", "from_schema"]


def __getattr__(name: str) -> Any:
    """Each source's library is imported only by an app that derives from it."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{name.removeprefix('from_')}", __name__), name)
