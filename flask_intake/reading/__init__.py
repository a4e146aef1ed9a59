"""Text -> proposed values and acts, and whether anything was left unexplained."""

from .reader import keywords, knows_language, read, read_value
from .result import Act, Awaiting, Proposal, Reading, Situation

__all__ = [
    "Act",
    "Awaiting",
    "Proposal",
    "Reading",
    "Situation",
    "keywords",
    "knows_language",
    "read",
    "read_value",
]
