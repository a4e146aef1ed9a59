"""A message as tokens, with ways to search it for a language's phrases."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise
from typing import Any

from ..memo import cached_method, cached_property
from .language import Language
from .lexicon import Word
from .tokens import tokenize

SENTENCE_ENDS = frozenset(".!?;")
CLAUSE_ENDS = SENTENCE_ENDS | frozenset(",()")
_COMPOUND = re.compile(r"[^\W_]+(?:(?:[-_/&]|\.(?=\d))[^\W_]+)*")
REACH = 8  # how many tokens back a phrase is looked for; a limit keeps reading linear


def split_at(span: range, breaks: Iterable[int]) -> Iterator[range]:
    """The stretches between these tokens."""
    start = span.start
    for at in (*sorted(breaks), span.stop):
        if at > start:
            yield range(start, at)
        start = at + 1


class Message:
    """Places in it are token numbers, and stretches of it are ranges of those.

    Patterns run over `line`: the tokens' keys, with a space on both sides of each.
    """

    def __init__(self, text: str, language: Language) -> None:
        self.text, self.language = text, language
        self.tokens = tokenize(text, language)
        self.keys = [token.key for token in self.tokens]
        self.line = f" {' '.join(self.keys)} "
        self.all = range(len(self.tokens))
        self._offsets = list(accumulate((len(key) + 1 for key in self.keys), initial=1))
        self.memo: dict[Any, Any] = {}

    def key(self, at: int) -> str:
        return self.keys[at] if at in self.all else ""

    def kind(self, at: int) -> str:
        return self.tokens[at].kind if at in self.all else ""

    def quote(self, span: range) -> str:
        """The text as it was typed."""
        return self.text[self.tokens[span[0]].start : self.tokens[span[-1]].end] if span else ""

    def words(self, span: range) -> str:
        return " ".join(self.keys[span.start : span.stop])

    def touches(self, at: int) -> bool:
        """Whether no space comes between this token and the one before."""
        return 0 < at < len(self.tokens) and self.tokens[at - 1].end == self.tokens[at].start

    def is_glue(self, at: int) -> bool:
        return at in self.all and self.keys[at] in self.language.glue

    def is_grammar(self, at: int) -> bool:
        """Whether it is a small word that names don't have: "up", but not "de"."""
        return self.is_glue(at) and not self.is_in("particles", at)

    def is_in(self, words: str, at: int) -> bool:
        return self.key(at) in self.language.words[words]

    def entry(self, at: int) -> Word | None:
        """What the lexicon knows of a token."""
        return self.language.lexicon.look_up(self.key(at))

    def is_hyphened(self, at: int) -> bool:
        """Whether it is a later part of a word such as "full-size"."""
        return at > 0 and self.text[self.tokens[at - 1].end : self.tokens[at].start] in ("-", "_")

    def stands_alone(self, span: range) -> bool:
        """Whether it neither starts nor stops inside a word or a code, such as "it's" or "MC-7719"."""
        return not (self._joined[span.start] or self._joined[span.stop])

    @cached_property
    def _joined(self) -> list[bool]:
        inside = {at for match in _COMPOUND.finditer(self.text) for at in range(*match.span())[1:]}
        pairs = pairwise(self.tokens)
        return [False, *(token.start == last.start or token.start in inside for last, token in pairs), False]

    def beside(self, span: range) -> range:
        """The span with one more token at each end."""
        return range(max(span.start - 1, 0), min(span.stop + 1, len(self.tokens)))

    @cached_property
    def core(self) -> range:
        """The message without any greeting, thanks or final marks."""
        return self.trim(self.trim(self.all, None, "closer"), "opener", None)

    def opens_sentence(self, at: int) -> bool:
        return at == 0 or self.keys[at - 1] in SENTENCE_ENDS

    def is_capital(self, at: int) -> bool:
        """Whether a word has a capital letter that grammar does not explain."""
        if self.kind(at) not in ("word", "number") or not (typed := self.tokens[at].typed)[0].isupper():
            return False
        contracted = at > 0 and self.tokens[at - 1].start == self.tokens[at].start  # the "is" of "It's"
        explained = contracted or self.opens_sentence(at) or typed.split("'")[0] == "I"
        noun = self.language.data["capital_nouns"] and self.language.lexicon.lists(self.keys[at])
        return self.capitals_tell and not (explained or noun)

    @cached_property
    def capitals_tell(self) -> bool:
        """Not so when someone SHOUTS, Or Types A Whole Sentence Like This."""
        if any(token.typed[0].islower() for token in self.tokens):
            return True
        return sum(map(self.is_glue, self.all)) < (2 if self.text.isupper() else 3)

    def unquoted(self, span: range) -> range:
        quoted = len(span) > 2 and self.keys[span[0]] == self.keys[span[-1]] and self.keys[span[0]] in "\"'"
        return span[1:-1] if quoted else span

    @cached_property
    def stems(self) -> list[str]:
        """Each token's stem. The words of a compound, such as "pick it up", are one stem and then blanks."""
        stems = [token.stem for token in self.tokens]
        for match, span in self.find("compounds"):
            compound = self.language.stem(self.language.look_up("compounds", match[0]))
            stems[span.start : span.stop] = [compound] + [""] * (len(span) - 1)
        return stems

    # Searching

    def span_of(self, match: re.Match[str], group: int | str = 0) -> range:
        start, end = match.span(group)
        return range(bisect_right(self._offsets, start) - 1, bisect_right(self._offsets, end))

    def span_at(self, start: int, end: int) -> range:
        """The tokens that overlap these characters of the text."""
        first = bisect_right(self.tokens, start, key=lambda token: token.end)
        return range(first, bisect_left(self.tokens, end, key=lambda token: token.start))

    def span_of_text(self, words: str) -> range:
        """Where these words were first typed. It is empty if they weren't."""
        start = self.text.find(words)
        return self.span_at(start, start + len(words)) if start >= 0 else range(0)

    def find(self, phrase: str | re.Pattern[str]) -> list[tuple[re.Match[str], range]]:
        return [(match, self.span_of(match)) for match in self._pattern(phrase).finditer(self.line)]

    def covered_by(self, *phrases: str) -> set[int]:
        return {at for phrase in phrases for _, span in self.find(phrase) for at in span}

    def has(self, phrase: str, span: range | None = None) -> bool:
        bounds = (1,) if span is None else self._bounds(span)
        return self.language.pattern(phrase).search(self.line, *bounds) is not None

    def match(self, phrase: str | re.Pattern[str], at: int) -> re.Match[str] | None:
        return self._pattern(phrase).match(self.line, self._offsets[min(at, len(self.keys))])

    def match_before(self, at: int, phrase: str) -> re.Match[str] | None:
        pattern = self.language.closing_pattern(phrase)
        return pattern.search(self.line, self._offsets[max(at - REACH, 0)], self._offsets[max(at, 0)])

    def fullmatch(self, phrase: str | re.Pattern[str], span: range) -> re.Match[str] | None:
        start, end = self._bounds(span)
        return self._pattern(phrase).fullmatch(self.line, start, end - 1) if span else None

    def after(self, at: int, phrase: str | re.Pattern[str]) -> range:
        """The phrase, if it begins at this token. Otherwise an empty range there."""
        match = self.match(phrase, at)
        return self.span_of(match) if match else range(at, at)

    @cached_method
    def before(self, at: int, phrase: str) -> range:
        """The phrase, if it ends just before this token. Otherwise an empty range there."""
        match = self.match_before(at, phrase)
        return self.span_of(match) if match else range(at, at)

    def trim(self, span: range, leading: str | None, trailing: str | None) -> range:
        start, stop = span.start, span.stop
        while leading and (found := self.after(start, leading)) and found.stop < stop:
            start = found.stop
        while trailing and (found := self.before(stop, trailing)) and found.start > start:
            stop = found.start
        return range(start, stop)

    def _pattern(self, phrase: str | re.Pattern[str]) -> re.Pattern[str]:
        return self.language.pattern(phrase) if isinstance(phrase, str) else phrase

    def _bounds(self, span: range) -> tuple[int, int]:
        return self._offsets[span.start], self._offsets[span.stop]

    # Sentences and clauses

    def split(self, span: range, marks: frozenset[str]) -> Iterator[range]:
        """The stretches between these keys."""
        return split_at(span, [at for at in span if self.keys[at] in marks])

    @cached_property
    def clauses(self) -> list[range]:
        return list(self.split(self.all, CLAUSE_ENDS | self.language.words["conjunctions"]))

    @cached_property
    def sentences(self) -> list[range]:
        return list(self.split(self.all, SENTENCE_ENDS))

    def clause(self, at: int) -> range:
        return self._clause_of.get(at) or range(at, at + 1)

    @cached_property
    def _clause_of(self) -> dict[int, range]:
        return {at: clause for clause in self.clauses for at in clause}

    def sentence(self, at: int) -> range:
        index = bisect_right(self.sentences, at, key=lambda span: span.start) - 1
        return self.sentences[index] if index >= 0 and at in self.sentences[index] else range(at, at + 1)

    def around(self, span: range) -> range:
        """The span with the nearest words of its clause."""
        stop = max(self.clause(span[-1]).stop, span.stop)
        return range(self.lead_up(span.start).start, min(stop, span.stop + REACH))

    def lead_up(self, at: int) -> range:
        """The last few tokens before this one, within its clause."""
        return range(max(self.clause(at).start, at - REACH), at)
