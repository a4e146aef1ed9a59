"""From the mentions placed on a slot to its value, a doubt about it, or a refusal."""

from __future__ import annotations

from decimal import Decimal
from typing import Any

from ..errors import Invalid
from .assignment import Placed
from .fields import CHOSEN, NUMERIC, WORDED, Field
from .freetext import list_items
from .result import Act, Proposal
from .scene import Mention, Scene
from .timing import dates_for, moments_for, times_for

MOST_CANDIDATES = 6


def settle(scene: Scene, placed: Placed) -> None:
    # An end is read in the light of its start.
    for field in sorted(placed, key=lambda field: (field.about("end"), placed[field][0].span.start)):
        mentions = placed[field]
        for mention in mentions:
            scene.take(mention.span)
        try:
            if field.many:
                _settle_many(scene, field, mentions)
            else:
                _settle_one(scene, field, mentions)
        except Invalid as refusal:
            scene.reading.refused[field.name] = refusal


def _settle_one(scene: Scene, field: Field, mentions: list[Mention]) -> None:
    wanted = [mention for mention in mentions if not mention.rejected]
    if not wanted:
        if not scene.is_open(field):
            scene.reading.acts.setdefault(Act.CHANGE, field.name)
        return
    wanted = _last_word(scene, wanted)[:MOST_CANDIDATES]
    if field.kind == "datetime":
        candidates = moments_for(scene, field, wanted)
    else:
        readings = [_candidates(scene, field, mention) for mention in wanted]
        # "Friday, the 12th" and "7pm... at 7" say one thing twice.
        agreed = [value for value in readings[0] if all(value in reading for reading in readings)]
        candidates = agreed or [value for reading in readings for value in reading]
        news = [value for value in candidates if value != scene.current(field)]
        if len(wanted) > 1 and not agreed:
            candidates = news or candidates  # "I said 4, but we are 6"
    candidates = list(dict.fromkeys(candidates))[:MOST_CANDIDATES]
    if len(candidates) == 1:
        _propose(scene, field, candidates[0], wanted)
    elif candidates:
        scene.reading.doubts[field.name] = candidates


def _last_word(scene: Scene, mentions: list[Mention]) -> list[Mention]:
    """Of several for one slot, any that come after a correction, and then the firmest."""
    message = scene.message
    for index in range(len(mentions) - 1, 0, -1):
        earlier, later = mentions[index - 1 : index + 1]
        if earlier.kind == later.kind and message.has(
            "correction", range(earlier.span.stop, later.span.start)
        ):
            mentions = [m for m in mentions[:index] if m.kind != later.kind] + mentions[index:]
            break
    if any(mention.follows or mention.opened_by or mention.kind != mentions[0].kind for mention in mentions):
        if {mention.kind for mention in mentions} != {"number", "party"}:
            return mentions
        return [mention for mention in mentions if mention.kind == "number"]
    firm = [mention for mention in mentions if not mention.soft and mention.sure]
    return firm or [mention for mention in mentions if mention.sure] or mentions


def _settle_many(scene: Scene, field: Field, mentions: list[Mention]) -> None:
    wanted: list[Any] = []
    if field.kind in WORDED:
        mentions[0].by_field[field] = list_items(scene, field, mentions[0].by_field[field][0])
        return _propose(scene, field, mentions[0].by_field[field], mentions)
    unwanted: list[Any] = []
    for mention in mentions:
        values = _candidates(scene, field, mention)
        if len(values) == 1 or mention.why == "every":
            (unwanted if mention.rejected else wanted).extend(values)
            mention.sure &= mention.why != "hint" or field is scene.asked
        else:
            scene.release(mention.span)
    if not wanted or scene.message.has("adding"):
        wanted = [*(scene.current(field) or ()), *wanted]
    if field.kind in CHOSEN or scene.current(field):
        wanted = list(dict.fromkeys(wanted))
    excluded = set(unwanted)
    if wanted:
        _propose(scene, field, [value for value in wanted if value not in excluded], mentions)


def _propose(scene: Scene, field: Field, value: Any, mentions: list[Mention]) -> None:
    message = scene.message
    span = range(mentions[0].span.start, mentions[-1].span.stop)
    sure = all(mention.sure for mention in mentions)
    why = "answer" if field is scene.asked and mentions[0].why == "cue" else mentions[0].why
    scene.reading.values[field.name] = Proposal(value, message.quote(span), why, sure)


def _candidates(scene: Scene, field: Field, mention: Mention) -> list[Any]:
    if mention.refusal:
        raise mention.refusal
    if field in mention.by_field:
        return mention.by_field[field]
    if field.kind == "date":
        return dates_for(scene, field, mention)
    if field.kind == "time":
        return times_for(scene, field, mention)
    return _amounts(scene, field, mention) if field.kind in NUMERIC else mention.values


def _amounts(scene: Scene, field: Field, mention: Mention) -> list[Any]:
    currency = getattr(field.item, "currency", None)
    if currency and mention.currencies and currency not in mention.currencies:
        raise Invalid("I can only take an amount in {currency}.", currency=currency)
    values: list[Decimal] = mention.values
    period = (
        scene.language.look_up("periods", scene.message.words(mention.unit[:1])) if mention.unit else None
    )
    if period and period[0] == "days" and field.about("nights"):
        values = [value * period[1] for value in values]
    if mention.relative and field.kind != "money":
        values = [value + Decimal(str(scene.current(field) or 0)) for value in values]
    if field.kind != "integer":
        return values
    whole = [int(value) for value in values if value == value.to_integral_value() and value.adjusted() < 20]
    return whole or values[:1]
