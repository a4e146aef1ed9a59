"""Yes-or-no slots: answered outright, or mentioned in passing ("with parking", "no newsletter")."""

from __future__ import annotations

from collections.abc import Iterator

from ..fields import LABEL, Field
from ..scene import Mention, Scene


def find_booleans(scene: Scene) -> Iterator[Mention]:
    for field in scene.of_kind("boolean"):
        mention = _in_passing(scene, field)
        if field is scene.asked:
            mention = _outright(scene, field, mention)
        if mention:
            yield mention


def _polarity(scene: Scene, span: range) -> bool:
    """False if the words decline. "I don't mind" does not."""
    message = scene.message
    at = span.start
    while at < span.stop:
        if harmless := message.after(at, "no_objection"):
            scene.take(harmless)
            at = harmless.stop
        elif message.after(at, "declining"):
            scene.take([at])
            return False
        else:
            at += 1
    return True


def _in_passing(scene: Scene, field: Field) -> Mention | None:
    message = scene.message
    others = scene.purpose.union(*(other.weights for other in scene.fields if other is not field))
    own = {stem for stem, weight in field.weights.items() if weight >= LABEL} - scene.language.everyday
    telling = own - others or own
    places = [at for at in message.all if message.stems[at] in telling and not scene.taken[at]]
    if not places:
        return None
    at = places[-1]
    clause = message.clause(at)
    sentence = message.sentence(at)
    if message.has("doubt", clause) or (message.key(sentence.stop) == "?" and len(sentence) < 3):
        return None
    if marker := message.before(at, "with"):
        stretch = range(marker.start, at + 1)
        if not message.before(marker.start, "rejecting"):
            return Mention("boolean", range(at, at + 1), by_field={field: [_polarity(scene, stretch)]})
    strange = [place for place in clause if not (scene.taken[place] or scene.is_known(place))]
    if field is not scene.asked and any(
        message.kind(p) == "word" and not scene.message.is_capital(p) for p in strange
    ):
        return None  # "I must read the terms" accepts nothing
    if len(clause) == len(places) and not scene.asked and scene.revising:
        return None  # the bare name of what is to be changed
    return Mention("boolean", range(at, at + 1), by_field={field: [_polarity(scene, clause)]}, soft=True)


def _outright(scene: Scene, field: Field, passing: Mention | None) -> Mention | None:
    """The first clause that says yes or no, unless there is doubt or the rest says otherwise."""
    message = scene.message
    for clause in message.clauses:
        if scene.questioned[clause.start] or not scene.is_free(range(clause.start, clause.start + 1)):
            continue
        if message.has("doubt", clause):
            return None
        if passing and passing.span.start in clause:
            return passing
        if message.words(message.all) in ("0", "1"):
            return Mention("boolean", clause, by_field={field: [message.words(clause) == "1"]})
        if message.has("correction", clause) and not message.after(clause.start, "no"):
            continue
        agrees = any(message.has(phrase, clause) for phrase in ("yes", "no_objection", "accepting"))
        declines = message.after(clause.start, "no") and not message.after(clause.start, "no_objection")
        plain = all(scene.is_known(at) or scene.taken[at] for at in clause)
        if declines or (plain and not _polarity(scene, clause)):
            answer = False
        elif agrees and (plain or message.after(clause.start, "yes") or len(clause) < 4):
            answer = _polarity(scene, clause)
        else:
            continue
        if passing and passing.by_field[field] != [answer]:
            return passing
        rest = range(clause.stop, len(message.all))
        if answer and message.has("hedge", rest):
            return None
        word = message.after(clause.start, "yes") or range(clause.start, clause.start + 1)
        return Mention("boolean", word, by_field={field: [answer]}, why="answer")
    return passing
