"""How far a name reaches, once it is known which slot it is for."""

from __future__ import annotations

from ..fields import Field
from ..finders.phrases import is_marked, is_strange
from ..scene import Mention, Scene
from .cues import lead_of

LONGEST_TITLE = 12  # tokens


def add_region(scene: Scene, field: Field, mention: Mention) -> None:
    """As in "Paris, France". This comes first, so that "France" is not given to another slot."""
    if field.about("city", "place"):
        _grow(scene, field, mention, "region_joint")


def extend(scene: Scene, field: Field, mention: Mention) -> None:
    """Take in what hangs on to a name and found no slot of its own: "Inn at the Park"."""
    if field.is_personal:
        _grow(scene, field, mention, "name_joint")
    elif not field.about("city"):
        _grow(scene, field, mention, "title_joint" if field.about("title") else "place_joint")
    if field.about("title") and scene.message.before(lead_of(scene, mention.span.start), "naming"):
        _run_on(scene, mention)
    elif field.about("place"):
        mention.span = range(scene.message.before(mention.span.start, "my").start, mention.span.stop)
    scene.take(mention.span)


def _run_on(scene: Scene, mention: Mention) -> None:
    """After "called" or "the title is", the rest of the clause is the title, with or without capitals."""
    message, span = scene.message, mention.span
    stop = span.stop
    for at in range(span.stop, min(message.clause(span[-1]).stop, span.start + LONGEST_TITLE)):
        if (
            scene.taken[at]
            or at in scene.released
            or message.is_in("sentence_words", at)
            or message.after(at, "closer")
        ):
            break
        if message.kind(at) != "mark" and not message.is_glue(at):
            stop = at + 1
    mention.span = range(span.start, stop)


def _grow(scene: Scene, field: Field, mention: Mention, joint: str) -> None:
    message = scene.message
    start, stop = mention.span.start, mention.span.stop
    proper = is_marked(scene, start) or is_marked(scene, stop - 1)
    while (gap := message.after(stop, joint)) and scene.is_free(gap):
        end = gap.stop
        while end in message.all and not scene.taken[end] and _belongs(scene, end, proper):
            end += 1
        if end == gap.stop or (joint == "region_joint" and end - gap.stop > 1 and field.about("city")):
            break
        mention.sure &= joint == "region_joint" and end - gap.stop == 1
        stop = end
    mention.span = range(start, stop)
    scene.take(mention.span)


def _belongs(scene: Scene, at: int, proper: bool) -> bool:
    message = scene.message
    if at in scene.released:
        return scene.released[at] == "number" and (message.is_capital(at + 1) or message.is_capital(at - 1))
    if message.is_capital(at) or message.kind(at) == "number":
        return True
    if proper:
        return message.is_in("possessives", at - 1) and is_strange(scene, at)  # "Move your body"
    return is_strange(scene, at) and not scene.is_common(at)
