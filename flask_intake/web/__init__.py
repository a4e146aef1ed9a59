"""HTTP, Jinja, and who the caller is."""

from .blueprint import IntakeBlueprint

__all__ = ["IntakeBlueprint"]
