"""Stretches of words, any of which may be a name, a place or some other short text."""

from __future__ import annotations

from collections.abc import Iterator

from ..message import SENTENCE_ENDS, Message
from .candidate import Candidate

LONGEST = 8  # tokens, unless the stretch runs to the end of its clause
LONGEST_ANSWER = 32


def find_stretches(message: Message) -> Iterator[Candidate]:
    """A loose one reads like a sentence, so it can only be the answer to the question that was asked."""
    ends = [_can_end(message, at) for at in message.all]
    for start in message.all:
        if message.kind(start) == "mark" or not message.stands_alone(range(start, len(message.all))):
            continue
        opens_clause = start == message.clause(start).start or message.key(start - 1) == '"'
        may_open = message.is_in("name_openers", start) or message.is_capital(start)
        prose = message.is_glue(start) and not may_open
        if prose and not opens_clause:
            continue
        for last in range(start, min(start + LONGEST_ANSWER, len(message.all))):
            if _ends_sentence(message, last):
                break
            prose |= last > start and message.is_in("sentence_words", last) and not message.is_capital(last)
            short = last - start < LONGEST
            closes = last + 1 >= message.clause(last).stop or message.key(last + 1) == '"'
            whole_word = message.kind(last) != "mark" and message.stands_alone(range(last + 1))
            fits = ends[last] or (opens_clause and closes and whole_word)
            if fits and ((short and not prose) or (closes and (opens_clause or not prose))):
                quoted = message.key(start - 1) == message.key(last + 1) == '"'
                loose = prose or last - start > LONGEST + 3 or not ends[last]
                yield Candidate("words", range(start, last + 1), loose=loose and not quoted)


def _ends_sentence(message: Message, at: int) -> bool:
    inside_a_word = message.touches(at) and message.touches(at + 1)
    return message.keys[at] in SENTENCE_ENDS and not inside_a_word


def _can_end(message: Message, at: int) -> bool:
    if not message.stands_alone(range(at + 1)):
        return False
    if message.kind(at) == "mark":
        return message.keys[at] in ")+#%" and message.touches(at)
    return not message.is_glue(at) or message.is_capital(at) or message.is_in("name_enders", at)
