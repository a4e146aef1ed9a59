"""Text -> proposed values and acts, and whether anything was left unexplained."""

from .result import Act, Awaiting, Proposal, Reading, Situation

__all__ = ["Act", "Awaiting", "Proposal", "Reading", "Situation"]
