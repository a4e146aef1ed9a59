"""Features that every kind of slot uses: of the whole message, and of a place in it."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from ...memo import cached_method, cached_property
from ...text import fold
from ..candidates import NOTHING, UNREADABLE, Candidate
from ..fields import WORDED, Field
from ..result import Awaiting
from ..utterance import Utterance
from .contest import Guess, Score, Scorer, bucket
from .pointers import Pointers
from .words import EDGE, describe

OPENING_WORDS = 14  # a bag of all the words of a long message would only add up to its length
_TONES = ("correction", "retraction", "doubt", "stalling", "adding", "wish", "greeting")


def bag_of(keys: list[str]) -> list[str]:
    return list(dict.fromkeys([*(f"w={key}" for key in keys), *(f"w={a} {b}" for a, b in pairwise(keys))]))


class Clues:
    def __init__(self, said: Utterance, scorer: Scorer) -> None:
        self.said, self.message, self.score = said, said.message, scorer
        self.words, self.count = describe(said.message), len(said.message.all)
        self.keys = [word.key for word in self.words]
        self.kinds = [""] * len(self.words)  # of the plain value that each token is part of
        for each in said.candidates:
            for at in () if each.loose else each.span:
                self.kinds[at] = "money" if each.currencies else each.kind
        self.pointers = Pointers(said, self.keys, self.kinds)
        self.size = f"size{bucket(self.count, 1, 2, 4, 7, 11, 18, 30)}"
        self.bag = bag_of(self.keys[: min(self.count, OPENING_WORDS)])
        self.memo: dict[Any, Any] = {}

    def role(self, field: Field) -> str:
        """How the slot stands in the conversation."""
        held = "summary" if self.said.at_summary else "held"
        return "asked" if field is self.said.asked else "open" if self.said.is_open(field) else held

    @cached_method
    def alike(self, field: Field) -> list[Field]:
        return [each for each in self.said.fields if each.family == field.family]

    def echoes(self, field: Field) -> set[int]:
        """The tokens that are also in the slot's present answer."""
        if not (held := self.said.current(field)):
            return set()
        words = set(re.findall(r"\w+", fold(str(held)[:200]))) - self.message.language.glue
        return {at for at, key in enumerate(self.message.keys) if key in words}

    def no_candidate(self, field: Field, found: str) -> list[Guess]:
        """That the slot gets nothing, and that it is given something which no candidate is."""
        traits = ("unread", f"unread {self.role(field)}", f"unread {field.family}")
        unread = self.overall(field, traits, [f"found={found}"])
        return [Guess(NOTHING, self.score((), ())), Guess(UNREADABLE, unread)]

    # The whole message

    def overall(self, field: Field, traits: Sequence[str], more: Sequence[str] = ()) -> Score:
        """The score of its tone, of what it says as a whole about one slot, and of any `more` features."""
        return self.score([*self.tone, *self.standing(field), *more], traits)

    @cached_property
    def tone(self) -> list[str]:
        said, keys, opening = self.said, self.keys, self.said.awaiting == Awaiting.OPENING
        features = ["bias", self.size, said.awaiting.value, f"{self.size}{opening}"]
        features.append(f"$={keys[self.count - 1]}")
        features += [f"1={keys[0]}", f"1:{self.words[0].broad}", f"12={keys[0]} {keys[1]}"]
        features += [name for name in _TONES if self.message.has(name)]
        features += [f"ask={each.asking}{each.span.start < 2}" for each in said.questions[:2]]
        if asked := said.asked:
            replies = asked.kind == "boolean" and self.message.after(0, "yes_or_no")
            fitting = bool(replies) or any(not each.loose for each in said.candidates_for(asked))
            features.append(f"asked={asked.family}{fitting}{bucket(self.count, 3, 8)}")
        return features

    @cached_property
    def contents(self) -> list[str]:
        """The sorts of word and value that it holds."""
        words = self.words[: self.count]
        shapes = (kind or word.shape for word, kind in zip(words, self.kinds, strict=False))
        classes = (word.broad if word.is_content else word.key for word in words)
        return [f"has:{each}" for each in dict.fromkeys([*shapes, *classes])]

    @cached_method
    def standing(self, field: Field) -> list[str]:
        said, alike = self.said, self.alike(field)
        own = max(said.cues[field].values(), default=0)
        features = [f"cue{own}", f"cue{own}/{self.pointers.best}", f"cue{own}{said.corrects}"]
        features.append(f"alike{min(len(alike), 3)}{said.asked in alike}")
        if said.is_recent(field):
            features.append(f"recent{self.message.has('retraction')}")
        if (held := said.current(field)) and field.kind in WORDED:
            features.append(f"echo{min(len(self.echoes(field)), 2)}{' ' in str(held)}")
        if said.asked and (step := said.fields.index(field) - said.fields.index(said.asked)):
            features.append(f"step{max(-2, min(step, 3))}{said.awaiting == Awaiting.OPENING}")
            reply = self.keys[0] if said.asked.kind == "boolean" else ""
            features += [f"follows={said.asked.kind}{reply}"] if step == 1 else []
        return features

    # A place in the message

    def placing(self, field: Field, candidate: Candidate) -> list[str]:
        """How a candidate was written, and what stands around it."""
        start, stop = candidate.span.start, candidate.span.stop
        edges, alone = self.edges(candidate.span)
        features = [f"form={candidate.form}", candidate.form + edges, edges, alone, f"side={candidate.side}"]
        features += [flag for flag in ("loose", "rejected", "relative", "group") if getattr(candidate, flag)]
        features += [f"whole{candidate.whole}{self.message.stands_alone(candidate.span)}"]
        features += self.pointers.features(field, start, -1) + self.pointers.features(field, stop, 1)
        return features + self.before(start) + self.after(stop)

    def edges(self, span: range) -> tuple[str, str]:
        """Whether it reaches each end of the message, and of its clause."""
        core, clause = self.message.core, self.message.clause
        alone = f"alone{span.start == clause(span.start).start}{span.stop >= clause(span[-1]).stop}"
        return f"edges{span.start <= core.start}{span.stop >= core.stop}", alone

    @cached_method
    def before(self, at: int) -> list[str]:
        message, lead_up = self.message, self.message.lead_up(at)
        one, two, three = (self.words[at - back] if back <= at else EDGE for back in (1, 2, 3))
        features = [f"b={one.key}", f"b={two.key} {one.key}", f"b={three.key} {two.key} {one.key}"]
        features += [f"b2={two.key}", f"b:{one.broad}", f"b:{one.narrow}", f"b:{two.narrow} {one.key}"]
        features += [f"b/{one.shape}", f"b@{self.kinds[at - 1]}", f"in={self.said.asking.get(at)}"]
        features += [f"bw={self.keys[place]}" for place in lead_up[:-2][-4:]]
        features += [each for each in ("negations", "third_persons") if message.has(each, lead_up)]
        clause = bisect_left(message.clauses, at + 1, key=lambda each: each.start)
        return [*features, f"clause{min(clause, 3)}/{min(len(message.clauses), 3)}"]

    @cached_method
    def after(self, at: int) -> list[str]:
        one, two = self.words[at : at + 2]
        features = [f"a={one.key}", f"a={one.key} {two.key}", f"a2={two.key}", f"a:{one.key} {two.broad}"]
        return [*features, f"a:{one.broad}", f"a:{one.narrow}", f"a/{one.shape}", f"a@{self.kinds[at]}"]
