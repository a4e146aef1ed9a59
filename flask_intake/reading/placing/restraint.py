"""Values that were found and placed, but that the person did not mean to give."""

from __future__ import annotations

from collections.abc import Callable

from ..fields import Field
from ..result import Awaiting
from ..scene import Mention, Placed, Scene

FEW = 3  # tokens


def drop(placed: Placed, unwanted: Callable[[Field, Mention], bool]) -> list[tuple[Field, Mention]]:
    """Remove some mentions, and return them."""
    dropped = []
    for field in list(placed):
        mentions, placed[field] = placed[field], []
        for mention in mentions:
            if unwanted(field, mention):
                dropped.append((field, mention))
            else:
                placed[field].append(mention)
        if not placed[field]:
            del placed[field]
    return dropped


def drop_questioned(scene: Scene, placed: Placed) -> list[Mention]:
    """ "How much is Gold?" picks nothing. Returns those that would have changed an answer."""
    message = scene.message
    if not any(scene.questioned):
        return []
    enquiries = {sentence for sentence in message.sentences if message.has("booking", sentence)}

    def is_questioned(field: Field, mention: Mention) -> bool:
        if not scene.questioned[mention.span.start]:
            return False
        # "Is there any way to book Friday?" gives a date, as "Are you open on Friday?" does not.
        enquiry = message.sentence(mention.span.start) in enquiries
        mention.sure = False
        return not (enquiry and scene.is_open(field) and (field.is_personal or not mention.by_field))

    return [
        mention
        for field, mention in drop(placed, is_questioned)
        if not any(scene.is_current(field, value) for value in mention.by_field.get(field, ()))
    ]


def drop_small_talk(scene: Scene, placed: Placed) -> None:
    """A good answer is not overwritten from among words that aren't understood: "I rang yesterday"."""
    message = scene.message

    def is_small_talk(field: Field, mention: Mention) -> bool:
        if field is scene.asked or scene.is_open(field) or scene.corrects:
            return False
        if mention.kind == "phrase":
            return not (mention.sure or scene.revising)
        if mention.kind not in ("date", "choice"):
            return False
        near = message.around(mention.span)
        return bool(scene.unexplained(near)) and not field.weigh(message.stems[at] for at in near)

    for mentions in placed.values():
        for mention in mentions:
            scene.take(mention.span)
    for _, mention in drop(placed, is_small_talk):
        scene.release(mention)


def drop_failed_answer(scene: Scene, placed: Placed) -> None:
    """A few words that don't answer the question are no reason to guess at another: "mina at gmail"."""
    if scene.awaiting == Awaiting.ANSWER and scene.asked not in placed and len(scene.message.all) <= FEW:
        for _, mention in drop(placed, lambda _, mention: mention.kind == "phrase" and not mention.sure):
            scene.release(mention)


def drop_restated(scene: Scene, placed: Placed) -> set[int]:
    """Beside a yes to the summary, an answer said again changes nothing. Returns the tokens that said it."""
    restated: set[int] = set()
    if scene.awaiting != Awaiting.SUMMARY or not placed or scene.corrects or not scene.message.has("yes"):
        return restated
    for field, mentions in placed.items():
        proposal = scene.reading.values.get(field.name)
        if proposal and proposal.why != "guess" and scene.is_current(field, proposal.value):
            del scene.reading.values[field.name]
            for mention in mentions:
                restated.update(mention.span, filter(scene.is_known, mention.unit))
                named = scene.message.around(mention.span)
                restated.update(at for at in named if scene.message.stems[at] in field.weights)
    return restated
