"""Scores for slots that any words can fill: names, places, codes, lists and long text."""

from __future__ import annotations

from itertools import groupby, islice
from typing import Any

from ...memo import cached_method, cached_property
from ..candidates import NOTHING, UNREADABLE, Candidate
from ..candidates.stretches import find_stretches
from ..fields import Field
from ..lexicon import likeness
from ..result import Awaiting
from .clues import Clues
from .contest import SCALE, Contest, Guess, Score, bucket

MOST_STRETCHES = 1000  # those of some 300 words; the form asks for what comes later in a message
HOPELESS = 9 * SCALE  # a stretch whose parts score this far below "nothing" never makes it up
# Topics whose values look alike share weights, since each alone has few examples.
_SORTS = {
    **dict.fromkeys(("code", "postcode"), "code"),
    **dict.fromkeys(("address", "city", "place"), "place"),
    **dict.fromkeys(("company", "product", "title"), "proper"),
}


def _sort(field: Field) -> str:
    return "person" if field.is_person else "item" if field.many else _SORTS.get(field.topic, "thing")


class WordedScores:
    """A stretch's score is the sum of its start's, its end's, each of its words' and its own."""

    def __init__(self, clues: Clues) -> None:
        self.clues = clues
        self.memo: dict[Any, Any] = {}  # most features are the same for every slot

    def glance(self, field: Field) -> Contest:
        """Whether the message may have anything for a slot that wasn't asked."""
        clues = self.clues
        traits = ("glance", f"glance {clues.role(field)}", f"glance {_sort(field)}", f"glance {field.topic}")
        score = clues.overall(field, traits, clues.contents)
        return Contest(field, [Guess(NOTHING, clues.score((), ())), Guess(UNREADABLE, score)])

    def contest(self, field: Field, prune: bool) -> Contest:
        clues, score, role, sort = self.clues, self.clues.score, self.clues.role(field), _sort(field)
        topic = f"topic={field.topic}{field.side * (sort == 'place')}"
        first = role == "asked" and clues.said.awaiting == Awaiting.OPENING  # it is often ignored
        by_role = (f"words {role}", *["words first"] * first)
        traits = ("words", f"sort={sort}", topic, *by_role)
        both = (f"{sort} {role}", f"{topic} {role == 'asked'}")
        echoes, pointing = clues.echoes(field), clues.pointers.features
        starts: dict[int, Score] = {}
        stops: dict[int, Score] = {}
        reach = range(max((each.span.stop for each in self._stretches), default=0))
        inside = [score(self.inside(at) + self._fit(field, at, echoes), traits) for at in reach]

        guesses = clues.no_candidate(field, "words")
        guesses[0].score += clues.overall(field, by_role + both) + score(clues.bag, by_role)
        held = len(str(clues.said.current(field)).split()) if echoes and not field.many else 0
        for candidate in self._stretches:
            span = candidate.span
            restates = held and len(span) >= held and echoes.issuperset(span)
            if role == "asked" or not (candidate.loose or restates):
                start, stop = span.start, span.stop
                if start not in starts:
                    starts[start] = score(self.start(start) + pointing(field, start, -1), traits)
                if stop not in stops:
                    stops[stop] = score(self.stop(stop) + pointing(field, stop, 1), traits)
                parts = sum(inside[start:stop], starts[start] + stops[stop])
                if not prune or field.many or parts > guesses[0].score - HOPELESS:
                    own = score(self.whole(span, candidate.loose), traits + both)
                    guesses.append(Guess(candidate, parts + own))
        return Contest(field, guesses)

    @cached_property
    def _stretches(self) -> list[Candidate]:
        said = self.clues.said
        # A code that one slot has recognised is not for another, unless that other was asked for.
        own = (each for field in said.of_kind("string") for each in said.candidates_for(field))
        codes = [each.span for each in own if not each.loose]
        stretches = islice(find_stretches(said.message), MOST_STRETCHES)
        found = (each._replace(loose=True) if each.span in codes else each for each in stretches)
        return [each for each in found if said.used.isdisjoint(each.span)]

    @cached_method
    def inside(self, at: int) -> list[str]:
        word, kind = self.clues.words[at], self.clues.kinds[at]
        return [f"i={word.key}", f"i:{word.broad}", f"i:{word.narrow}", f"i/{word.shape}", f"i@{kind}"]

    @cached_method
    def start(self, at: int) -> list[str]:
        word, last = self.clues.words[at], self.clues.words[at - 1]
        own = [f"f={word.key}", f"f:{word.broad}", f"f/{word.shape}", f"f:{last.narrow} {word.broad}"]
        own += [f"f/{last.key} {word.shape}", f"f/{last.shape} {word.shape}"]
        return self.clues.before(at) + own + self._cuts(at)

    @cached_method
    def stop(self, at: int) -> list[str]:
        word, following = self.clues.words[at - 1], self.clues.words[at]
        own = [f"l={word.key}", f"l:{word.narrow}", f"l:{word.broad}", f"l/{word.shape} {following.shape}"]
        own += [f"l-{word.key[-3:]}", f"l:{word.broad} {following.key}"]
        return self.clues.after(at) + own + self._cuts(at)

    def _cuts(self, at: int) -> list[str]:
        kinds = self.clues.kinds
        return ["cuts a value"] if kinds[at] and kinds[at] == kinds[at - 1] else []

    @cached_method
    def whole(self, span: range, loose: bool) -> list[str]:
        clues, size = self.clues, min(len(span), 7)
        words = clues.words[span.start : span.stop]
        shapes = " ".join([shape for shape, _ in groupby(word.shape[:2] for word in words)][:4])
        edges, alone = clues.edges(span)
        between = f"between={clues.keys[span.start - 1]} {clues.keys[span.stop]}"
        return [f"len{size}{loose}", f"{edges}{min(size, 4)}", edges, alone, shapes, between]

    def _fit(self, field: Field, at: int, echoes: set[int]) -> list[str]:
        """How well one word suits this slot, and whether it rather names a slot."""
        clues = self.clues
        cue = clues.said.cues[field].get(at)
        features = [f"own{cue}" if cue else f"other{clues.pointers.other(field, at)}"]
        if clues.words[at].broad[0] == "b" and (word := clues.message.entry(at)):
            features.append(f"like{bucket(likeness(word.meaning, field.profile.meanings), 0.05, 0.15, 0.25)}")
        return [*features, "echo"] if at in echoes else features


def next_item(clues: Clues, contest: Contest, last: Candidate) -> Contest:
    """For a list: which stretch, if any, is the item after `last`."""
    end, traits = last.span.stop, ("next item",)
    rest = f"rest{bucket(len(clues.message.all) - end, 0, 1, 2, 4, 8)}"
    nothing = clues.score(["bias", rest, clues.role(contest.field), *clues.after(end)], traits)
    guesses = [Guess(NOTHING, nothing)]
    for guess in contest.guesses[2:]:
        if 0 <= (start := guess.candidate.span.start) - end <= 10:
            gap = [f"gap{min(start - end, 5)}", f"gap={clues.keys[end:start][-3:]}"]
            gap.append(f"joint={clues.keys[start - 1]}")
            guesses.append(Guess(guess.candidate, guess.score + clues.score(gap, traits)))
    return Contest(contest.field, guesses)


def text_contest(clues: Clues, field: Field) -> Contest:
    """Long text is the whole message or nothing."""
    role, message = clues.role(field), clues.message
    content = sum(word.is_content for word in clues.words)
    features = [f"content{bucket(content, 0, 1, 2, 3, 5, 8, 12, 20)}", *clues.contents]
    score = clues.overall(field, ("text", f"text {role}"), features)
    score += clues.score(clues.bag, (f"text {role}",))
    # What is no answer to one question is seldom an answer to another.
    nothing = clues.score(clues.bag, ("words asked",) if role == "asked" else ())
    whole = Candidate("text", message.all, (message.text,))
    return Contest(field, [Guess(NOTHING, nothing), Guess(whole, score)])
