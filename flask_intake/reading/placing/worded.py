"""Values for the slots that take words: names, lines, lists and long text."""

from __future__ import annotations

from typing import Any

from ..fields import WORDED, Field
from ..message import Message
from ..result import Awaiting, Proposal
from ..scene import Mention, Placed, Scene
from .answers import plain_answer
from .naming import place_phrases
from .restraint import drop


def place_words(scene: Scene, placed: Placed) -> None:
    """Add the worded slots to `placed`, and drop from it whatever turns out to be part of their words."""
    if not scene.of_kind(*WORDED):
        return
    typed = [mention for mentions in placed.values() for mention in mentions]
    for mention in typed:
        if mention.soft:
            scene.release(mention)
    named = place_phrases(scene)
    asked = scene.asked
    if asked and asked.kind in WORDED and asked.name not in scene.reading.values and asked not in placed:
        _prefer_plain_answer(scene, asked, typed, named)
        _split_parts(scene, asked, named)
    _split_full_name(scene, named)

    worded = {at for mention in named.values() for at in mention.span}
    drop(placed, lambda _, mention: not worded.isdisjoint(mention.span))
    for field, mention in named.items():
        mention.by_field = {field: [_value(scene, field, mention.span)]}
        placed.setdefault(field, [mention])


def _prefer_plain_answer(
    scene: Scene, asked: Field, typed: list[Mention], named: dict[Field, Mention]
) -> None:
    """An answer is kept whole, rather than have names picked out of it: "Head of Sales"."""
    own = named.pop(asked, None)
    for mention in named.values():
        mention.soft = not asked.is_proper
    firm = [
        mention for mention in named.values() if mention.sure or (asked.is_proper and mention.why == "cue")
    ]
    loose = [mention for mention in (own, *named.values()) if mention and mention not in firm]
    for mention in loose:
        scene.untake(mention.span)
    answer = plain_answer(scene, asked, typed + firm)
    if (
        answer
        and (not own or own.span.start in answer.span)
        and not (asked.is_personal and _covers_other(answer, named))
    ):
        own = answer
        for field in [field for field, mention in named.items() if mention.span.start in answer.span]:
            del named[field]
    if own:
        named[asked] = own
    for mention in named.values():
        scene.take(mention.span)


def _covers_other(answer: Mention, named: dict[Field, Mention]) -> bool:
    """As "Mina Park, Acme Labs" does, taken as one name."""
    return any(m.span.start in answer.span[2:] and len(m.span) > 1 for m in named.values())


def _split_parts(scene: Scene, asked: Field, named: dict[Field, Mention]) -> None:
    """As in "12 Elm St, Springfield, 62704", when asked for the first of an address's three parts."""
    group = asked.name.rpartition(".")[0]
    if not group or asked not in named:
        return
    parts = [f for f in scene.fields[scene.fields.index(asked) :] if f.name.rpartition(".")[0] == group]
    pieces = list(scene.message.split(named[asked].span, frozenset(",;")))
    if len(pieces) == len(parts) > 2 and all(
        part.kind == "string" and part not in named for part in parts[1:]
    ):
        named |= {
            part: Mention("phrase", piece, sure=False) for part, piece in zip(parts, pieces, strict=True)
        }


def _split_full_name(scene: Scene, named: dict[Field, Mention]) -> None:
    """As in "I'm Mina Park", where the form has a first name and a last name."""
    first, last = (next((f for f in scene.fields if f.about(part)), None) for part in ("forename", "surname"))
    if not (first and last) or (first in named) == (last in named):
        return
    message, whole = scene.message, named.get(first) or named[last]
    cuts = [at for at in whole.span[1:] if message.text[message.tokens[at].start - 1].isspace()]
    one_part = scene.asked is last or (scene.asked is first and not scene.is_open(last))
    if cuts and not one_part and not message.has("name_part", message.lead_up(whole.span.start)):
        cut = next((at for at in cuts if message.is_in("particles", at)), cuts[-1])
        sure = whole.sure and len(cuts) == 1
        named[first] = Mention("phrase", range(whole.span.start, cut), sure=sure)
        named[last] = Mention("phrase", range(cut, whole.span.stop), sure=sure)


def _value(scene: Scene, field: Field, span: range) -> Any:
    words = scene.message.quote(span)
    if field.many:
        return list_items(scene, field, words)
    owns = field.is_personal and scene.message.keys[span[-1]].endswith("'s")  # "to Amir's account"
    return words[:-2] if owns else words


def list_items(scene: Scene, field: Field, text: str) -> Any:
    """As in "salt and pepper, eggs and bread": only the last "and" parts two items."""
    if field.kind == "object":
        return text
    message = Message(text, scene.language)
    items = list(message.split(message.all, frozenset(",;")))
    if items and (joints := [at for at in items[-1] if message.is_in("list_and", at)]):
        last = items.pop()
        items += [range(last.start, joints[-1]), range(joints[-1] + 1, last.stop)]
    added = [message.quote(item) for item in items if item]
    if scene.current(field) and (lead := message.after(0, "adding")):
        return [*scene.current(field), message.quote(items[0][len(lead) :]), *added[1:]]
    return added


def describe_from_opening(scene: Scene) -> None:
    """A first message that tells a story is the answer to the one long question, whatever was asked."""
    fields = [
        f for f in scene.of_kind("text") if f.slot.required and scene.is_open(f) and not scene.is_dormant(f)
    ]
    if scene.awaiting != Awaiting.OPENING or len(fields) != 1 or fields[0].name in scene.reading.values:
        return
    message = scene.message
    telling = [sentence for sentence in message.sentences if scene.unexplained(sentence)]
    if sum(len(scene.unexplained(sentence)) for sentence in telling) > 1 and not fields[0].slot.sensitive:
        span = range(telling[0].start, min(telling[-1].stop + 1, len(message.all)))
        words = message.quote(message.trim(span, "opener", None))
        scene.reading.values[fields[0].name] = Proposal(words, words, "guess", sure=False)
