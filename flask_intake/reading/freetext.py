"""Values for the slots that take words: names, lines, lists and long text."""

from __future__ import annotations

import re
from typing import Any

from .answers import plain_answer
from .assignment import Placed
from .fields import WORDED, Field
from .naming import place_phrases
from .result import Awaiting, Proposal
from .scene import Mention, Scene


def place_words(scene: Scene, placed: Placed) -> None:
    """Add the worded slots to `placed`, and drop from it whatever turns out to be part of their words."""
    if not scene.of_kind(*WORDED):
        return
    typed = [mention for mentions in placed.values() for mention in mentions]
    for mention in typed:
        if mention.soft:
            scene.release(mention.span, mention.kind)
    named = {
        field: mention
        for field, mention in place_phrases(scene).items()
        if field.name not in scene.reading.values
    }
    asked = scene.asked
    if asked and asked.kind in WORDED and asked.name not in scene.reading.values and asked not in placed:
        _answer(scene, asked, typed, named)
    _split_full_name(scene, named)

    worded = {at for mention in named.values() for at in mention.span}
    for field in list(placed):
        placed[field] = [mention for mention in placed[field] if worded.isdisjoint(mention.span)]
        if not placed[field]:
            del placed[field]
    for field, mention in named.items():
        mention.by_field = {field: [_value(scene, field, mention.span)]}
        placed.setdefault(field, [mention])


def _answer(scene: Scene, asked: Field, typed: list[Mention], named: dict[Field, Mention]) -> None:
    """A plain answer is kept whole, in preference to a name picked out of it."""
    own = named.pop(asked, None)
    if own:
        scene.untake(own.span)
    for mention in named.values():
        mention.soft = not asked.is_proper
    answer = plain_answer(scene, asked, [*typed, *named.values()])
    if answer and own and answer.span.start >= own.span.stop:
        scene.untake(answer.span)
        answer = None
    if answer:
        for field in [field for field, mention in named.items() if mention.span.start in answer.span]:
            del named[field]
    if mention := answer or own:
        named[asked] = mention
        scene.take(mention.span)


def _split_full_name(scene: Scene, named: dict[Field, Mention]) -> None:
    """ "I'm Mina Park", where the form has a first name and a last name."""
    first, last = (next((f for f in scene.fields if f.about(part)), None) for part in ("forename", "surname"))
    if not (first and last) or (first in named) == (last in named):
        return
    whole = named.get(first) or named[last]
    message = scene.message
    cuts = [at for at in whole.span[1:] if message.text[message.tokens[at].start - 1].isspace()]
    told = message.has("name_part", message.lead_up(whole.span.start))
    if cuts and not told and scene.asked is not last and (scene.is_open(last) or scene.asked is not first):
        particles = [at for at in cuts if message.keys[at] in scene.language.words["particles"]]
        cut, sure = (particles or cuts[-1:])[0], whole.sure and len(cuts) == 1
        named[first] = Mention("phrase", range(whole.span.start, cut), sure=sure)
        named[last] = Mention("phrase", range(cut, whole.span.stop), sure=sure)


def _value(scene: Scene, field: Field, span: range) -> Any:
    return scene.message.quote(span)


def list_items(scene: Scene, field: Field, text: str) -> Any:
    """ "Milk, eggs and bread". An "and" before the last comma is part of its item."""
    if field.kind == "object":
        return text
    *items, last = (item.strip() for item in re.split(r"[,;\n]", text))
    joint = "|".join(scene.language.data["phrases"]["list_and"])
    items += (
        re.split(rf"(?i)(?:^|\s)(?:{joint})\s(?!.*\s(?:{joint})\s)", last[-500:])
        if len(last) <= 500
        else [last]
    )
    return [item.strip() for item in items if item.strip()]


def describe_from_opening(scene: Scene) -> None:
    """A first message that tells a story is the answer to the one long question, however it was begun."""
    fields = [
        f for f in scene.of_kind("text") if f.slot.required and scene.is_open(f) and not scene.is_dormant(f)
    ]
    if (
        scene.situation.awaiting != Awaiting.OPENING
        or len(fields) != 1
        or fields[0].name in scene.reading.values
    ):
        return
    message = scene.message
    telling = [s for s in message.sentences if any(not scene.questioned[at] for at in scene.unexplained(s))]
    if sum(len(scene.unexplained(sentence)) for sentence in telling) >= 2 and not fields[0].slot.sensitive:
        span = message.trim(
            range(telling[0].start, min(telling[-1].stop + 1, len(message.all))), "opener", None
        )
        scene.reading.values[fields[0].name] = Proposal(
            message.quote(span), message.quote(span), "guess", sure=False
        )
