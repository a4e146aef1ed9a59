"""Heads counted rather than stated: "me, my wife and two kids" is four."""

from __future__ import annotations

import re
from collections.abc import Iterator
from decimal import Decimal

from ..fields import LABEL
from ..scene import Mention, Scene


def find_parties(scene: Scene) -> Iterator[Mention]:
    counters = [field for field in scene.of_kind("integer") if field.about("people", "children")]
    if not any(field.about("people") for field in counters):
        return
    message, done = scene.message, 0
    for first, span in message.find("party_member"):
        if span.start < done:
            continue
        members = _members(scene, first)
        span = range(span.start, message.span_of(members[-1]).stop)
        done = span.stop
        # A form that counts adults and children apart wants them apart.
        apart = len(counters) > 1 and sum(_has_own_slot(scene, member) for member in members) > 0
        if not apart and scene.is_free(span) and (count := _count(scene, members)):
            yield Mention("party", span, [Decimal(count)], sure=all(m["count"] for m in members))
    if not any(token.kind == "number" and not scene.taken[at] for at, token in enumerate(message.tokens)):
        for _, span in message.find("alone"):
            if scene.is_free(span):
                yield Mention("party", span, [Decimal(1)], sure=scene.asks("integer"))


def _members(scene: Scene, first: re.Match[str]) -> list[re.Match[str]]:
    message, members, joined = scene.message, [first], False
    while joint := message.after(message.span_of(members[-1]).stop, "party_joint"):
        if not (member := message.match("party_member", joint.stop)):
            break
        # "...for 4 people and I want" begins a new clause, and "my wife and I want" does not.
        stated = member["self"] and (
            members[-1]["count"] and message.key(message.span_of(members[-1]).start)[0].isdigit()
        )
        if stated and message.kind(message.span_of(member).stop) == "word" and member["self"] == "i":
            break
        members.append(member)
        joined |= message.words(joint) != ","
    return members if joined or len(members) > 2 else members[:1]


def _has_own_slot(scene: Scene, member: re.Match[str]) -> bool:
    if not member["who"]:
        return False
    stems = [scene.message.stems[at] for at in scene.message.span_of(member, "who")]
    return any(
        field.weigh(stems) >= LABEL or (field.about("children") and field.weigh(stems))
        for field in scene.of_kind("integer")
    )


def _count(scene: Scene, members: list[re.Match[str]]) -> int | None:
    """None unless it is a group whose every part has a size."""
    language, sizes = scene.language, []
    for member in members:
        each = language.look_up("heads", member["who"] or "") or 1
        count = member["count"] or member["more"]
        if not count and each == 1 and language.pattern("several").fullmatch(member["who"] or ""):
            return None
        if count and not language.pattern("pairs").fullmatch(member["who"] or ""):
            each = 1  # "my two parents"
        sizes.append(int(count or 1) * each)
    if len(members) == 1:
        return sizes[0] if members[0]["count"] and sizes[0] != int(members[0]["count"]) else None
    if sum(bool(member["self"]) for member in members) > 1:
        return None
    # "4 people, 3 adults and a baby" gives the total first.
    total_first = language.pattern("everyone").fullmatch(members[0]["who"] or "") and members[0]["count"]
    if total_first and not members[1]["self"]:
        return sizes[0]
    has_self = any(member["self"] for member in members)
    return sum(sizes) + (
        not has_self and bool(scene.message.before(scene.message.span_of(members[0]).start, "accompanied"))
    )
