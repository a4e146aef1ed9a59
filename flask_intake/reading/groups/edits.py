"""What the reader of groups is given, and what it gives back."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import Any, NamedTuple

from ...slots import List

Item = dict[str, Any]  # a part's key -> its JSON form, or the words for it


class Question(StrEnum):
    """What is being asked about a group."""

    FIRST = auto()  # it has no items yet
    PART = auto()
    CHANGE = auto()  # "What should I change about aspirin?"
    MORE = auto()  # "Any others?"


class Do(StrEnum):
    ADD = auto()  # with no parts, begin an item
    SET = auto()  # a part that is None is cleared
    REPLACE = auto()  # the parts that aren't given are asked for again
    REMOVE = auto()
    ASK = auto()  # for the parts that are named, or else what to change
    CLEAR = auto()
    CLOSE = auto()  # there are no more


class Edit(NamedTuple):
    do: Do
    position: int = 0  # in the list as it was before any edit of the same message
    parts: Item = {}


@dataclass
class Listing:
    """A group as it stands."""

    slot: List
    items: Sequence[Item] = ()  # unfinished ones too
    question: Question | None = None  # None while something else is being asked
    position: int = 0  # of the item that is being asked about, or else was touched last
    latest: int = 0  # the item that was touched last
    part: str = ""
    offered: Sequence[Any] = ()  # the readings of an ambiguous answer to that part
    checking: bool = False  # "Have I got this right?" stands in front of that question
    literal: bool = False  # this is a second try, so words that can't be parted are offered as they are


@dataclass
class Request:
    """What a message asks of a group. It stands in a `Reading` as the value of that group's `Proposal`."""

    edits: list[Edit] = field(default_factory=list)
    sure: bool = True  # if not, nothing is done until the visitor has said yes to it
    otherwise: list[list[Edit]] = field(default_factory=list)  # what to offer next, after each no
    agrees: bool | None = None  # the reply to a check. "Don't remove it" is a no even without one
    denies: bool = False  # it opens with a no, so its items take the place of any that were offered
    unknown: bool = False  # it refers to an item that isn't there
