"""Pairs of slots that are a start and an end, and which of the two is which."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from .fields import Cue, Field, Profile

_USUALLY = {"start": "departure", "end": "arrival"}  # as for a journey; a stay has them the other way round
_EITHER_SIDE = ("arrival", "departure", "handover")  # topics that can begin a stay or end it


def ends_of_range(fields: Sequence[Field]) -> tuple[Field | None, Field | None]:
    """The slots that say they are a start and an end."""
    start = next((field for field in fields if field.side == "start"), None)
    end = next((field for field in fields if field.side == "end"), None)
    return start, end


def take_sides_by_order(fields: Sequence[Field]) -> None:
    """A hired car is picked up and then dropped off, and a boarded dog the reverse: only the order tells."""
    either = [field for field in fields if field.side and field.about(_USUALLY[field.side], "handover")]
    for kind in {field.kind for field in either} & {"date", "datetime", "time"}:
        start, end = ends_of_range([field for field in either if field.kind == kind])
        if start and end and either.index(end) < either.index(start):
            for field, side in ((start, "end"), (end, "start")):
                field.side, field.profile = side, _on_side(field.profile, side)


@lru_cache(maxsize=1024)
def _on_side(profile: Profile, side: str) -> Profile:
    """With the words that point at that side, such as "from", in place of those for the other."""
    topics = {topic.name: topic for topic in profile.language.topics}
    own = {cue for family, name in profile.topics.items() if family != "side" for cue in topics[name].cues}
    neutral = {word for name in _EITHER_SIDE for word in topics[name].slots | topics[name].cues}
    kept = {stem: cue for stem, cue in profile.cues.items() if cue is not Cue.TOPIC or stem in own}
    return replace(
        profile,
        cues=dict.fromkeys(topics[side].cues - neutral, Cue.TOPIC) | kept,
        topics=profile.topics | {"side": side},
        in_english=profile.in_english and _on_side(profile.in_english, side),
    )
