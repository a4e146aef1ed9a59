"""Text -> proposed values and acts, and whether anything was left unexplained.

`reader.py` gives the order of the steps, and is the place to start.
"""

from .detection import language_for
from .keywords import keywords
from .reader import read
from .result import Act, Awaiting, Proposal, Reading, Situation
from .value import read_value

__all__ = [
    "Act",
    "Awaiting",
    "Proposal",
    "Reading",
    "Situation",
    "keywords",
    "language_for",
    "read",
    "read_value",
]
