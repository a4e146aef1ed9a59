"""Heads counted rather than stated: "me, my wife and two kids" is four."""

from __future__ import annotations

import re
from collections.abc import Iterator
from decimal import Decimal

from ..message import Message
from .candidate import Candidate

Member = re.Match[str]  # of the phrase `party_member`


def find_parties(message: Message) -> Iterator[Candidate]:
    done = 0
    for first, span in message.find("party_member"):
        if span.start >= done and message.has("party_joint"):
            members = _members(message, first)
            done = message.span_of(members[-1]).stop
            if count := _count(message, members):
                form = "sum" if all(each["count"] or each["more"] for each in members) else "party"
                yield Candidate("party", range(span.start, done), (Decimal(count),), form, loose=True)
    for _, span in message.find("alone"):
        yield Candidate("party", span, (Decimal(1),), "alone", loose=True)


def _members(message: Message, first: Member) -> list[Member]:
    members = [first]
    while joint := message.after(message.span_of(members[-1]).stop, "party_joint"):
        member = message.match("party_member", joint.stop)
        # "For 4 people and I want..." begins a new clause, and "my wife and I want..." does not.
        if not member or (members[-1][0][0].isdigit() and message.after(joint.stop, "speaker_goes_on")):
            break
        members.append(member)
    return members


def _count(message: Message, members: list[Member]) -> int | None:
    """None unless it is a group whose every part has a size."""
    first, sizes = members[0], [_size(message, member) for member in members]
    speakers = sum(bool(member["self"]) for member in members)
    accompanied = not speakers and bool(message.before(message.span_of(first).start, "accompanied"))
    if not all(sizes) or speakers > 1 or (len(members) == 1 and not accompanied):
        return None
    if len(members) > 1 and not members[1]["self"] and message.language.pattern("everyone").search(first[0]):
        return None  # "4 people, 3 adults and a baby" gives the total first
    return sum(sizes) + accompanied


def _size(message: Message, member: Member) -> int:
    """0 if it is not said: "my friends"."""
    who, language = member["who"] or "", message.language
    if count := member["count"] or member["more"]:
        return int(count) * (2 if language.pattern("pairs").fullmatch(who) else 1)
    if language.pattern("twosome").fullmatch(who):
        return 2
    return 0 if language.pattern("several").fullmatch(who) else 1
