"""Values with too little behind them. Asking costs the person one turn, and a wrong value costs more."""

from __future__ import annotations

from ..fields import Field
from ..finders.phrases import is_marked
from ..result import Awaiting
from ..scene import Mention, Placed, Scene
from .cues import led
from .restraint import drop

NEAR = 4  # tokens


def drop_unfounded(scene: Scene, placed: Placed) -> None:
    """Their words are left unexplained, so that a model sees them."""

    def is_unfounded(field: Field, mention: Mention) -> bool:
        if mention.kind == "phrase":
            picked_out = mention.why != "answer" and not field.is_personal
            return picked_out and _has_unclear_ends(scene, field, mention.span)
        if mention.rejected:
            return False
        if mention.kind in ("choice", "date", "time") and _is_negated(scene, mention):
            return True
        if field is scene.asked and scene.awaiting == Awaiting.ANSWER:
            return False
        weak = mention.why == "guess" or (mention.kind == "date" and _is_bygone(scene, field, mention.span))
        return weak and bool(scene.unexplained(scene.message.around(mention.span)))

    for _, mention in drop(placed, is_unfounded):
        scene.release(mention)


def doubt_names(scene: Scene, placed: Placed) -> None:
    """Keep these for want of better, but let a model have its say."""
    asked = scene.asked
    # A name that went to another slot may be the answer after all.
    passed_over = scene.awaiting == Awaiting.ANSWER and asked and asked.is_proper and asked not in placed
    for field, mentions in placed.items():
        for mention in mentions:
            if mention.kind == "phrase" and field.is_proper:
                mention.sure &= not (passed_over or _strays(scene, mention.span))


def _is_bygone(scene: Scene, field: Field, span: range) -> bool:
    """As in "I rang yesterday", where nothing says that the slot wants a day that is over."""
    if field.about("past", "birth") or getattr(field.item, "prefer", None) == "past":
        return False
    return scene.message.has("bygone", span) or bool(scene.message.before(span.start, "past"))


def _is_negated(scene: Scene, mention: Mention) -> bool:
    """Whether a "not" that nothing accounts for comes just before: "I don't want anything large"."""
    message, start = scene.message, mention.span.start
    for at in reversed(message.lead_up(start)[-NEAR:]):
        if scene.taken[at] or message.after(at, "negation_ends"):
            break
        if message.after(at, "negation"):
            return not message.has("no_objection", range(max(at - 1, 0), start))
    # "No Gold" rules it out, unless it corrects an answer as "no, Gold" does.
    unanswered = mention.kind == "choice" and all(map(scene.is_open, mention.by_field))
    return unanswered and bool(message.before(start, "no"))


def _strays(scene: Scene, span: range) -> list[int]:
    """The words in lower case of a name that has capitals, which then don't show where it ends."""
    message = scene.message
    if not any(map(message.is_capital, span)):
        return []
    lower = (at for at in span if message.tokens[at].typed.islower() and not message.is_hyphened(at))
    usual = ("particles", "bridges", "landmarks")
    return [at for at in lower if not any(message.is_in(words, at) for words in usual)]


def _has_unclear_ends(scene: Scene, field: Field, span: range) -> bool:
    """Whether a name seems cut short, as the "Red" of "Lady in Red", or to run on: "Rome two nights"."""
    message, city = scene.message, field.about("city")

    def is_loose(at: int) -> bool:
        return message.kind(at) in ("word", "number") and bool(scene.unexplained(range(at, at + 1)))

    if city and any(scene.is_common(at) or at in scene.released for at in _strays(scene, span)):
        return True
    previous = message.before(span.start, "inner_joint").start - 1
    if is_loose(previous) and is_marked(scene, previous):
        return not city and (field.about("title") or led(scene, field, span.start) <= 0)
    joint = message.after(span.stop, "inner_joint")
    if not is_loose(joint.stop) or message.is_in("qualifiers", joint.stop):
        return False
    if message.is_capital(joint.stop):
        return not (joint and city)
    # Several capitals show where "the Oslo Jazz Week party" ends, and the one of "Long island" does not.
    unmarked = len(span) == 1 or not message.is_capital(span[-1])
    return unmarked and not (joint or message.after(span.stop, "adverb"))
