"""Heads counted rather than stated: "me, my wife and two kids" is four."""

from __future__ import annotations

import re
from collections.abc import Iterator
from decimal import Decimal

from ..fields import LABEL
from ..scene import Mention, Scene

Member = re.Match[str]  # of the phrase `party_member`


def find_parties(scene: Scene) -> Iterator[Mention]:
    counters = [field for field in scene.of_kind("integer") if field.about("people", "children")]
    if not any(field.about("people") for field in counters):
        return
    message, done = scene.message, 0
    for first, span in message.find("party_member"):
        if span.start < done:
            continue
        members = _members(scene, first)
        done = message.span_of(members[-1]).stop
        # A form that counts adults and children apart wants them apart.
        apart = len(counters) > 1 and any(_has_own_slot(scene, member) for member in members)
        if not apart and (count := _count(scene, members)):
            sure = scene.asks("integer") or all(member["count"] for member in members)
            yield Mention("party", range(span.start, done), [Decimal(count)], sure=sure)
    if not any(message.kind(at) == "number" and not scene.taken[at] for at in message.all):
        for _, span in message.find("alone"):
            yield Mention("party", span, [Decimal(1)], sure=scene.asks("integer"))


def _members(scene: Scene, first: Member) -> list[Member]:
    message, members = scene.message, [first]
    while joint := message.after(message.span_of(members[-1]).stop, "party_joint"):
        member = message.match("party_member", joint.stop)
        # "For 4 people and I want..." begins a new clause, and "my wife and I want..." does not.
        if not member or (members[-1][0][0].isdigit() and message.after(joint.stop, "speaker_goes_on")):
            break
        members.append(member)
    # "One person, myself" says the same thing twice.
    twice = (
        len(members) == 2
        and message.words(range(message.span_of(first).stop, message.span_of(members[1]).start)) == ","
    )
    return members[:1] if twice else members


def _has_own_slot(scene: Scene, member: Member) -> bool:
    stems = [scene.message.stems[at] for at in scene.message.span_of(member)]
    weights = {field: field.weigh(stems) for field in scene.of_kind("integer")}
    return any(weight >= LABEL or (weight and field.about("children")) for field, weight in weights.items())


def _count(scene: Scene, members: list[Member]) -> int | None:
    """None unless it is a group whose every part has a size."""
    message, first = scene.message, members[0]
    sizes = [_size(scene, member) for member in members]
    speakers = sum(bool(member["self"]) for member in members)
    if not all(sizes) or speakers > 1:
        return None
    if len(members) == 1:
        return sizes[0] if first["count"] and sizes[0] != int(first["count"]) else None  # "3 couples"
    if first["count"] and not members[1]["self"] and scene.language.pattern("everyone").search(first[0]):
        return sizes[0]  # "4 people, 3 adults and a baby" gives the total first
    return sum(sizes) + bool(not speakers and message.before(message.span_of(first).start, "accompanied"))


def _size(scene: Scene, member: Member) -> int:
    """0 if it is not said: "my friends"."""
    who, language = member["who"] or "", scene.language
    if count := member["count"] or member["more"]:
        return int(count) * (2 if language.pattern("pairs").fullmatch(who) else 1)
    if language.pattern("twosome").fullmatch(who):
        return 2
    return 0 if language.pattern("several").fullmatch(who) else 1
