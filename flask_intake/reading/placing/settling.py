"""From the mentions placed on a slot to its value, a doubt about it, or a refusal."""

from __future__ import annotations

from decimal import Decimal
from itertools import pairwise
from typing import Any

from ...errors import Invalid
from ..fields import CHOSEN, NUMERIC, WORDED, Field
from ..finders.options import index_of
from ..result import Act, Proposal
from ..scene import Mention, Placed, Scene
from .counts import period_of
from .timing import dates_for, moments_for, times_for

MOST_CANDIDATES = 6


def settle(scene: Scene, placed: Placed) -> None:
    # What needs no help comes first, and an end after its start: each is read in the light of the other.
    def order(field: Field) -> tuple[int, bool]:
        mention = placed[field][0]
        return len(mention.values) if mention.kind == "time" else 1, field.about("end")

    for field in sorted(placed, key=order):
        for mention in placed[field]:
            scene.take(mention.span)
        try:
            (_settle_many if field.many and field.kind not in WORDED else _settle_one)(
                scene, field, placed[field]
            )
        except Invalid as refusal:
            scene.reading.refused[field.name] = refusal


def _settle_one(scene: Scene, field: Field, mentions: list[Mention]) -> None:
    wanted = _last_word(scene, [mention for mention in mentions if not mention.rejected])[:MOST_CANDIDATES]
    if not wanted:
        if not scene.is_open(field):  # "not Friday"
            scene.reading.acts.setdefault(Act.CHANGE, field.name)
        return
    if field.kind == "datetime":
        candidates: list[Any] = moments_for(scene, field, wanted)
    else:
        candidates = _reconciled(scene, field, [_candidates(scene, field, mention) for mention in wanted])
    if len(candidates) == 1:
        _propose(scene, field, candidates[0], wanted)
    elif candidates:
        scene.reading.doubts[field.name] = candidates[:MOST_CANDIDATES]


def _reconciled(scene: Scene, field: Field, readings: list[list[Any]]) -> list[Any]:
    """ "Friday, on the 12th" says one thing twice. In "I said 4 but we are 6", the news is what counts."""
    if agreed := [value for value in readings[0] if all(value in reading for reading in readings[1:])]:
        return agreed
    values = list(dict.fromkeys(value for reading in readings for value in reading))
    return [value for value in values if value != scene.current(field)] or values


def _last_word(scene: Scene, mentions: list[Mention]) -> list[Mention]:
    """Of several for one slot, those that come after any correction, and of those the firmest."""
    for earlier, later in reversed(list(pairwise(mentions))):
        if earlier.kind == later.kind and scene.message.has(
            "correction", range(earlier.span.stop, later.span.start)
        ):
            mentions = [m for m in mentions if m.kind != later.kind or m.span.start >= later.span.start]
            break
    if any(mention.follows or mention.opened_by for mention in mentions):
        return mentions
    if any(mention.kind == "number" and not mention.soft for mention in mentions):
        return [mention for mention in mentions if mention.kind == "number" and not mention.soft]
    return [mention for mention in mentions if mention.sure] or mentions


def _settle_many(scene: Scene, field: Field, mentions: list[Mention]) -> None:
    wanted: list[Any] = []
    unwanted: set[Any] = set()
    for mention in mentions:
        values = _candidates(scene, field, mention)
        if len(values) > 1 and mention.why != "every":
            scene.release(mention)
        elif mention.rejected:
            unwanted.update(values)
        else:
            wanted += values
    if not wanted or scene.message.has("adding"):
        wanted = [*(scene.current(field) or ()), *wanted]
    if field.kind in CHOSEN:
        wanted = list(dict.fromkeys(wanted))
    if wanted:
        _propose(scene, field, [value for value in wanted if value not in unwanted], mentions)


def _propose(scene: Scene, field: Field, value: Any, mentions: list[Mention]) -> None:
    words = scene.message.quote(range(mentions[0].span.start, mentions[-1].span.stop))
    why = "answer" if field is scene.asked and mentions[0].why == "cue" else mentions[0].why
    scene.reading.values[field.name] = Proposal(value, words, why, all(mention.sure for mention in mentions))


def _candidates(scene: Scene, field: Field, mention: Mention) -> list[Any]:
    if mention.refusal:
        raise mention.refusal
    if field in mention.by_field:
        return mention.by_field[field]
    if field.kind == "date":
        return dates_for(scene, field, mention)
    if field.kind == "time":
        return times_for(scene, field, mention)
    if field.kind in CHOSEN:  # 30, among "1-10" and "11-50"
        brackets = zip(field.options, index_of(scene, field).brackets, strict=True)
        return [option.value for option, (low, high) in brackets if low <= mention.values[0] <= high]
    return _amounts(scene, field, mention) if field.kind in NUMERIC else mention.values


def _amounts(scene: Scene, field: Field, mention: Mention) -> list[Any]:
    currency = getattr(field.item, "currency", None)
    if currency and mention.currencies and currency not in mention.currencies:
        raise Invalid("I can only take an amount in {currency}.", currency=currency)
    values: list[Decimal] = mention.values
    if field.about("nights") and (period := period_of(scene, mention))[0] == "days":
        values = [value * period[1] for value in values]
        scene.take(mention.unit[:1])
    if mention.relative and not field.many and (current := scene.current(field)):
        # A slot that stores cents is given an amount, so it is the slot that reads the difference.
        scale = Decimal(str(field.item.parse(Decimal(1), scene.context)))
        values = [value + Decimal(str(current)) / scale for value in values]
    if field.kind != "integer":
        return values
    return [
        int(value) for value in values if value == value.to_integral_value() and value.adjusted() < 20
    ] or values[:1]
