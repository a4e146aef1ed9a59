"""Options picked by name, by synonym, by a telling word, by near spelling or by position."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import Enum
from functools import lru_cache
from typing import Any

from ...slots import Option
from ...slots.choices import MAX_LISTED
from ...wording import Words
from ..fields import CHOSEN, TOPIC, Field
from ..language import Language
from ..scene import Mention, Scene
from ..tokens import tokenize

Name = tuple[str, ...]
MOST_GUESSES = 8  # near spellings are tried for this many words of a message


class Index:
    """One slot's options, by what they are called. Options are given by their positions."""

    def __init__(self, language: Language, words: Words, options: Sequence[Option]) -> None:
        self.names: dict[Name, list[int]] = defaultdict(list)
        self.words: dict[str, list[int]] = defaultdict(list)
        self.spellings: dict[str, list[int]] = defaultdict(list)
        self.lengths: dict[str, set[int]] = defaultdict(set)  # of the names that begin with a word
        for position, option in enumerate(options):
            labels = {option.label, words(option.label), *option.synonyms}
            names = {_name(language, label) for label in labels}
            for word in {word for name, _ in names for word in name if word.isalpha()} - language.glue:
                self.words[word].append(position)
            value = option.value.value if isinstance(option.value, Enum) else option.value
            if isinstance(value, str):  # a number is an id, which nobody says
                names.add(_name(language, value.replace("_", " ")))
            for name in {name for name, _ in names if name}:
                self.names[name].append(position)
                self.lengths[name[0]].add(len(name))
            for spelling in {spelling for _, spelling in names}:
                self.spellings[spelling].append(position)


@lru_cache(maxsize=16_384)
def _name(language: Language, label: str) -> tuple[Name, str]:
    """As stems, and as one run of letters."""
    tokens = tokenize(label, language)
    tokens = [token for token in tokens if token.kind != "mark" or token.key in "+#"] or tokens
    return tuple(token.stem for token in tokens), "".join(token.key for token in tokens)


_index = lru_cache(maxsize=256)(Index)


def options_of(field: Field) -> Sequence[Option]:
    return getattr(field.item, "options", ())


def index_of(scene: Scene, field: Field) -> Index:
    return _index(scene.language, scene.context.words, options_of(field))


def _values(field: Field, positions: Sequence[int]) -> list[Any]:
    options = options_of(field)
    return [options[position].value for position in positions]


def find_phrased_options(scene: Scene) -> Iterator[Mention]:
    """Options that would otherwise be read as dates, times or numbers: "Monday morning", "1-10"."""
    for mention in find_named_options(scene):
        several_words = len(mention.span) > 1 and scene.message.kind(mention.span.start) != "word"
        if scene.asked in mention.by_field or several_words or not scene.of_kind("date", "time", "datetime"):
            if scene.message.kind(mention.span.start) != "number" or len(mention.span) > 1:
                yield mention


def find_named_options(scene: Scene) -> Iterator[Mention]:
    """Options named in full, the longest name first."""
    message, fields = scene.message, scene.of_kind(*CHOSEN)
    if not fields:
        return
    indexes = {field: index_of(scene, field) for field in fields}
    places = [at for at, token in enumerate(message.tokens) if token.kind != "mark" or token.key in "+#"]
    places = places or list(message.all)
    stems = [message.tokens[at].stem for at in places]
    beginnings = {word for word in set(stems) for index in indexes.values() if word in index.lengths}
    done = 0
    for start, word in enumerate(stems):
        if start < done or word not in beginnings:
            continue
        found: dict[int, dict[Field, list[Any]]] = defaultdict(dict)
        for field, index in indexes.items():
            for length in index.lengths.get(word, ()):
                if start + length <= len(stems) and (
                    hits := index.names.get(tuple(stems[start : start + length]))
                ):
                    span = range(places[start], places[start + length - 1] + 1)
                    if scene.is_free(span) and _stands_out(scene, field, span):
                        found[length][field] = _values(field, _as_typed(scene, field, hits, span))
        if found:
            done = start + max(found)
            span = range(places[start], places[done - 1] + 1)
            yield Mention("choice", span, by_field=found[max(found)], soft=True)


def _as_typed(scene: Scene, field: Field, hits: list[int], span: range) -> list[int]:
    """Of options with the same stems, such as "Tire" and "Tired", the one that was typed."""
    exact = index_of(scene, field).spellings.get("".join(scene.message.keys[span.start : span.stop]), [])
    return [hit for hit in hits if hit in exact] or hits


def _stands_out(scene: Scene, field: Field, span: range) -> bool:
    """An option such as "Other", "No", "A" or "2" is also an ordinary word, so it needs more to go on."""
    message = scene.message
    faint = all(scene.is_plain(at) or message.kind(at) != "word" or len(message.keys[at]) < 3 for at in span)
    if not faint and message.words(span) not in scene.language.words["faint_options"]:
        return True
    clause = message.clause(span.start)
    if message.kind(span.start) == "number" and message.after(span.stop, "meridiem"):
        return False
    if not message.is_glue(span.start) and message.kind(span.start) == "word" and len(span) > 1:
        return True
    closes = message.trim(range(span[-1], max(clause.stop, span.stop)), None, "closer").stop == span.stop
    if message.kind(span.start) == "number" or scene.message.is_capital(span.start):
        closes = True
    if is_pointed_at(scene, field, span):
        return closes or message.kind(span.stop) == "word"
    alone = len(message.trim(message.all, "opener", "closer")) == len(span)
    if message.after(span.start, "no") or message.after(span.start, "yes_word"):
        return field is scene.asked and (alone or span.start == 0)
    return closes and (
        field is scene.asked or (scene.revising and bool(message.before(span.start, "lead_in")))
    )


def is_pointed_at(scene: Scene, field: Field, span: range) -> bool:
    """Whether the slot's own name stands next to these words: "size M", "the plan is basic", "gold package"."""
    message = scene.message
    link = message.before(span.start, "link") or message.before(span.start, "link_to")
    near = [at for at in (link.start - 1, span.stop) if at in message.all]
    return any(field.weights.get(message.stems[at], 0) >= TOPIC for at in near)


def find_hinted_options(scene: Scene) -> Iterator[Mention]:
    """Options given by one of their words ("Delta") or misspelt ("platnum")."""
    message, guesses = scene.message, 0
    indexes = {field: index_of(scene, field) for field in scene.of_kind(*CHOSEN)}
    for at, token in enumerate(message.tokens if indexes else ()):
        if scene.taken[at] or token.kind != "word" or message.is_glue(at):
            continue
        span, found = range(at, at + 1), {}
        unknown = not scene.is_common(at)
        guesses += unknown
        for field, index in indexes.items():
            hits = index.words.get(token.stem, [])
            if not (hits or unknown) or token.stem in field.weights:
                continue
            expected = field is scene.asked or is_pointed_at(scene, field, span)
            if not hits and guesses <= MOST_GUESSES and (expected or scene.revising):
                hits = _near(index, token.key)
            telling = len(hits) == 1 and not scene.is_known(at) and len(options_of(field)) <= MAX_LISTED
            if message.text[token.start - 1 : token.start] == "-":
                continue  # half of another word: "medium-sized" is not "Full-size"
            if hits and (
                (expected and not scene.is_plain(at))
                or (telling and (unknown or scene.revising or is_expected(scene, field, at)))
            ):
                found[field] = _values(field, hits)
        if found:
            yield Mention("choice", span, by_field=found, soft=True, why="hint")


def is_expected(scene: Scene, field: Field, at: int) -> bool:
    """Whether other words nearby belong to the slot's options too: "the speaker in the bedroom"."""
    words = index_of(scene, field).words
    return any(
        scene.message.tokens[near].stem in words for near in scene.around(range(at, at + 1)) if near != at
    )


def _near(index: Index, word: str) -> list[int]:
    """One slip is forgiven in a short word, and two in a long one. The first letter has to be right."""
    if word in index.spellings or len(word) < 4:
        return index.spellings.get(word, [])
    from rapidfuzz.distance import OSA
    from rapidfuzz.process import extract

    for names in (index.spellings, index.words):
        close = extract(word, list(names), scorer=OSA.distance, score_cutoff=1 + (len(word) > 7))
        close = [match for match in close if match[0][0] == word[0]]
        if close:
            return sorted(
                {hit for name, distance, _ in close if distance == close[0][1] for hit in names[name]}
            )
    return []


def find_positions(scene: Scene, values: Sequence[Any]) -> Iterator[tuple[range, Any]]:
    """As in "the second one", "option 3" or a bare "2", of values that the person has been shown."""
    message = scene.message
    core = message.trim(message.all, "opener", "closer")
    numbers = [at for at in core if message.keys[at].isdecimal() and len(message.keys[at]) < 3]
    if numbers and all(at in numbers or message.fullmatch("list_joint", range(at, at + 1)) for at in core):
        found = [(range(at, at + 1), int(message.keys[at])) for at in numbers]
    else:
        found = [
            (
                span,
                int((m["nth"] or m["number"]).removesuffix("th")) if not m["end"] else _end(scene, m["end"]),
            )
            for m, span in message.find("position")
            if len(span) > 1 or len(core) <= 3
        ]
    for span, position in found:
        if scene.is_free(span) and position and abs(position) <= len(values):
            yield span, values[position - (position > 0)]


def _end(scene: Scene, word: str) -> int:
    return int(scene.language.look_up("positions", word))


def find_listed_options(scene: Scene) -> Iterator[Mention]:
    """The asked slot's options by position, or all of them at once."""
    field = scene.asked
    if not field or field.kind not in CHOSEN or len(options_of(field)) > MAX_LISTED:
        return
    values = [option.value for option in options_of(field)]
    # Among "1-10" and "11-50", a "2" is an amount.
    if any(any(map(str.isdigit, option.label)) for option in options_of(field)) and not scene.message.has(
        "position"
    ):
        return
    for span, value in find_positions(scene, values):
        yield Mention("choice", span, by_field={field: [value]}, why="position")
    for _, span in scene.message.find("every") if field.many else ():
        if scene.is_free(span):
            yield Mention("choice", span, by_field={field: values}, why="every")
