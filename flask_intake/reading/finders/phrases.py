"""Runs of words that may name someone or something: capitalised, or unknown to the reader."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from ..scene import Scene

_WHEN = ("date", "time")


@dataclass(eq=False)
class Phrase:
    span: range
    proper: bool  # its capitals mark it out


def find_phrases(scene: Scene) -> list[Phrase]:
    phrases: list[Phrase] = []
    for run in _runs(scene):
        if not (phrase := _proper(scene, run) or _plain(scene, run)):
            continue
        if phrases and _are_bridged(scene, phrases[-1], phrase):
            phrases[-1].span = range(phrases[-1].span.start, phrase.span.stop)
        else:
            phrases.append(phrase)
    return phrases


def is_marked(scene: Scene, at: int) -> bool:
    """Whether a word's capital is a sign of a name. At the start of a sentence, that depends on the word."""
    message = scene.message
    if not message.opens_sentence(at):
        return message.is_capital(at)
    if message.kind(at) != "word" or not message.tokens[at].typed[0].isupper():
        return False
    if message.is_capital(at + 1):
        return not scene.is_plain(at) or message.is_in("name_openers", at)
    return not scene.is_common(at) and message.capitals_tell and not message.after(at, "interjection")


def is_strange(scene: Scene, at: int) -> bool:
    return scene.message.kind(at) in ("word", "url") and at not in scene.released and not scene.is_known(at)


def _runs(scene: Scene) -> Iterator[range]:
    for joins, group in groupby(scene.message.all, lambda at: _joins(scene, at)):
        if joins:
            places = list(group)
            yield range(places[0], places[-1] + 1)


def _joins(scene: Scene, at: int) -> bool:
    message = scene.message
    if scene.taken[at]:
        return False
    if message.kind(at) == "mark":
        attached = message.touches(at) and (message.touches(at + 1) or message.keys[at] == "'")
        return message.is_in("symbols", at) or (attached and message.keys[at] in "-':")
    return not message.is_glue(at) or is_marked(scene, at) or message.is_hyphened(at)


def _proper(scene: Scene, run: range) -> Phrase | None:
    message = scene.message
    marked = [at for at in run if is_marked(scene, at)]
    # The last word of "Hamilton Friday" is a date, and the first of "Friday Night Lights" is not.
    while marked and (scene.released.get(marked[-1]) in _WHEN or message.is_in("prepositions", marked[-1])):
        run = range(run.start, marked.pop())
    own = [at for at in marked if at not in scene.released and not message.is_glue(at)]
    borrowed = any(at in scene.released for at in marked)
    if not (own or len(marked) > 2) or (
        borrowed and not any(is_strange(scene, at) for at in own)
    ):  # "Gold Package"
        return None
    start, stop = marked[0], marked[-1] + 1
    while start > run.start and _hangs_on(scene, start - 1) and scene.released.get(start - 1) not in _WHEN:
        start -= 1
    while stop < run.stop and (_hangs_on(scene, stop) or message.is_in("bridges", stop - 1)):
        if scene.released.get(stop, "number") != "number" and not message.is_hyphened(stop):
            break
        stop += 1
    if (
        len(marked) == 1 and scene.is_common(start) and not scene.is_plain(start)
    ):  # only its first word has a capital: "Team lunch"
        while stop < run.stop and stop not in scene.released and message.stems[stop] not in scene.vocabulary:
            stop += 1
    opens = range(start - 2, start)  # "How to" in "How to Train Your Dragon"
    if start > 1 and scene.is_free(opens) and all(map(message.is_glue, opens)):
        start -= 2 * (message.is_capital(opens.start) and not message.is_capital(opens.start - 1))
    return Phrase(_without_marks(scene, range(start, stop)), proper=True)


def _hangs_on(scene: Scene, at: int) -> bool:
    """Whether a word with no capital belongs to the name beside it: "12 Elm street", "Chi-town"."""
    message = scene.message
    if message.kind(at) != "word" or message.is_hyphened(at):
        return True
    if scene.is_known(at) or scene.released.get(at) == "choice":
        return False
    return message.is_in("landmarks", at) or not (scene.is_common(at) or message.after(at, "inflected"))


def _plain(scene: Scene, run: range) -> Phrase | None:
    message = scene.message
    if not any(is_strange(scene, at) for at in run):
        return None

    def is_filler(at: int) -> bool:
        return (scene.is_plain(at) and not message.is_in("also_names", at)) or scene.released.get(at) in _WHEN

    start, stop = run.start, run.stop
    while is_filler(start):
        start += 1
    if message.stems[start] in scene.vocabulary and message.before(start, "determiner") and start + 1 < stop:
        start += 1  # "the movie dumbo"
    while stop > start + 1 and is_filler(stop - 1):
        stop -= 1
    span = _without_marks(scene, range(start, stop))
    return Phrase(span, proper=False) if span else None


def _without_marks(scene: Scene, span: range) -> range:
    words = [at for at in span if scene.message.kind(at) != "mark"]
    return range(words[0], words[-1] + 1) if words else range(0)


def _are_bridged(scene: Scene, first: Phrase, second: Phrase) -> bool:
    """As in "Bank of America". With no capitals, "and" more likely begins another clause."""
    message, gap = scene.message, range(first.span.stop, second.span.start)
    if not 0 < len(gap) < 3 or first.proper != second.proper or not scene.is_free(gap):
        return False
    return all(
        message.is_in("bridges", at) and (first.proper or not message.is_in("conjunctions", at)) for at in gap
    )
