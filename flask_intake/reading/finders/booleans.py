"""Yes-or-no slots: answered outright, or mentioned in passing ("with parking", "no newsletter")."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from ..fields import LABEL, Field
from ..scene import Mention, Scene


def find_booleans(scene: Scene) -> Iterator[Mention]:
    if not (fields := scene.of_kind("boolean")):
        return
    message = scene.message
    places = {message.stems[at]: at for at in message.all if not scene.taken[at]}
    uses = Counter([*scene.purpose, *(stem for field in scene.fields for stem in field.weights)])
    for field in fields:
        own = {stem for stem, weight in field.weights.items() if weight >= LABEL} - scene.language.everyday
        telling = {stem for stem in own if uses[stem] == 1} or own
        at = max((places[stem] for stem in telling if stem in places), default=None)
        mention = None if at is None else _in_passing(scene, field, at)
        if field is scene.asked:
            mention = _outright(scene, field, mention)
        if mention:
            yield mention


def _is_positive(scene: Scene, span: range) -> bool:
    """False if the words decline. "I don't mind" does not."""
    message, at = scene.message, span.start
    while at < span.stop:
        if harmless := message.after(at, "no_objection"):
            scene.take(harmless)
        elif message.after(at, "declining"):
            scene.take([at])
            return False
        at += len(harmless) or 1
    return True


def _in_passing(scene: Scene, field: Field, at: int) -> Mention | None:
    message, word = scene.message, range(at, at + 1)
    clause, sentence = message.around(word), message.sentence(at)
    asks = message.key(sentence.stop) == "?" and not message.has("request", sentence)
    if asks or scene.questioned[at] or message.has("doubt", clause):
        return None
    if message.has("indifference", clause):
        return None
    if _is_other_noun(scene, field, at):
        return None
    marker = message.before(at, "with")
    if marker and not message.before(marker.start, "rejecting"):
        return Mention("boolean", word, by_field={field: [_is_positive(scene, marker)]})
    strange = (p for p in scene.unexplained(clause) if message.kind(p) == "word" and not scene.is_plain(p))
    if field is not scene.asked and not message.before(at, "article_a"):
        if any(not message.is_capital(place) for place in strange):
            return None  # "I must read the terms" accepts nothing
        if len(clause) == 1 and scene.revising:
            return None  # the bare name of what is to be changed
    return Mention("boolean", word, by_field={field: [_is_positive(scene, clause)]}, soft=True)


def _is_other_noun(scene: Scene, field: Field, at: int) -> bool:
    """ "My trip" says nothing about "trip protection", while "a shared cab" does about "shared ride"."""
    message = scene.message
    if any(title[-1] == message.stems[at] for title in field.titles) or not message.before(at, "determiner"):
        return False
    if message.after(at, "inflected"):
        return False
    return message.kind(at + 1) != "word" or (
        scene.is_plain(at + 1) and message.stems[at + 1] not in field.weights
    )


def _outright(scene: Scene, field: Field, passing: Mention | None) -> Mention | None:
    """The first clause that says yes or no, unless there is doubt or the rest says otherwise."""
    message = scene.message
    for clause in message.clauses:
        if scene.questioned[clause.start] or scene.taken[clause.start]:
            continue
        if message.has("doubt", clause):
            return None
        if passing and passing.span.start in clause:
            break
        if (answer := _yes_or_no(scene, clause)) is None:
            continue
        if passing and passing.by_field[field] != [answer]:
            break
        if answer and message.has("hedge", range(clause.stop, len(message.all))):
            return None
        word = message.after(clause.start, "yes") or clause[:1]
        scene.take(at for at in message.covered_by("yes") if at in clause)
        return Mention("boolean", word, by_field={field: [answer]}, why="answer")
    if message.words(message.all) in ("0", "1"):
        return Mention("boolean", message.all, by_field={field: [message.keys == ["1"]]}, why="answer")
    return passing


def _yes_or_no(scene: Scene, clause: range) -> bool | None:
    message, start = scene.message, clause.start
    if message.after(start, "no") and not message.after(start, "no_objection"):
        return False
    if message.has("retraction", clause) or message.has("change_verb", clause):
        return None
    plain = all(scene.is_known(at) or scene.taken[at] for at in clause)
    agrees = any(message.has(phrase, clause) for phrase in ("yes", "no_objection", "accepting"))
    if agrees and (plain or len(clause) < 4 or message.after(start, "yes")):
        return _is_positive(scene, clause)
    return False if plain and not _is_positive(scene, clause) else None
