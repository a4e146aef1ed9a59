"""Conversational intake forms for Flask."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

from . import slots
from .context import Context
from .conversation import Conversation
from .dialogue import Status, StepResult
from .errors import Invalid, SetupError, Stop
from .files import Upload
from .intake import Intake
from .reading import Proposal, Reading

if TYPE_CHECKING:
    from .agents import tool
    from .blueprint import IntakeBlueprint
    from .web.refusals import Refusal

__all__ = [
    "Context",
    "Conversation",
    "Intake",
    "IntakeBlueprint",
    "Invalid",
    "Proposal",
    "Reading",
    "Refusal",
    "SetupError",
    "Status",
    "StepResult",
    "Stop",
    "Upload",
    "slots",
    "tool",
]

# Loaded on first use, so that conversations and agents run without importing Flask or SQLAlchemy.
_LAZY = {"IntakeBlueprint": ".blueprint", "Refusal": ".web.refusals", "tool": ".agents"}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_LAZY[name], __name__), name)
