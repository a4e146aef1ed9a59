"""What a list is cut into: values that their shape gives away, and the stretches of other words between."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any


class Gap(IntEnum):
    """What stands before a piece. Of several, the greatest counts."""

    NONE = 0
    COMMA = 1
    NOT = 2  # "20mg, not 10mg"
    CORRECTION = 3  # "10mg, sorry, 20mg"
    AND = 4
    END = 5  # of a line or a sentence


@dataclass
class Piece:
    span: range
    parts: list[str] = field(default_factory=list)  # those that it may be for; none, if it is mere words
    value: Any = None  # if that is not simply its words
    gap: Gap = Gap.NONE
    labelled: bool = False
    doubtful: bool = False
    shared: bool = False  # it is said of the items that follow too: "two cats, Salt and Pepper"
    unsigned: bool = False  # it is taken for a price, but has no currency
    remark: bool = False  # it reads as a sentence, and so is no value
