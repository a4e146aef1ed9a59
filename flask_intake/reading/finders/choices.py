"""Options picked by name, by synonym, by a telling word, by near spelling or by position."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from ...slots.choices import MAX_LISTED
from ..fields import CHOSEN, TOPIC, Field
from ..scene import Mention, Scene
from .options import index_of, is_significant

MOST_GUESSES = 8  # near spellings are tried for this many words of a message


def _values(field: Field, positions: Sequence[int]) -> list[Any]:
    return [field.options[position].value for position in positions]


def find_phrased_options(scene: Scene) -> Iterator[Mention]:
    """Options that would otherwise be read as dates, times or numbers: "Monday morning", "1-10"."""
    for mention in find_named_options(scene):
        if scene.message.kind(mention.span.start) == "number":
            if len(mention.span) > 1 or ":" in scene.message.words(mention.span):
                yield mention
        elif scene.asked in mention.by_field or not scene.of_kind("date", "time", "datetime"):
            yield mention


def find_named_options(scene: Scene) -> Iterator[Mention]:
    """Options named in full, the longest name first."""
    message = scene.message
    indexes = {field: index_of(scene, field) for field in scene.of_kind(*CHOSEN)}
    present = {token.stem for token in message.tokens}
    if all(index.lengths.keys().isdisjoint(present) for index in indexes.values()):
        return
    places = [at for at in message.all if is_significant(message.tokens[at])] or list(message.all)
    stems = [message.tokens[at].stem for at in places]
    beginning = {word: [f for f, index in indexes.items() if word in index.lengths] for word in set(stems)}
    done = 0
    for start, word in enumerate(stems):
        found: dict[int, dict[Field, list[Any]]] = defaultdict(dict)
        for field in beginning[word] if start >= done else ():
            for stop in (start + length for length in indexes[field].lengths[word]):
                if stop <= len(stems) and (hits := indexes[field].names.get(tuple(stems[start:stop]))):
                    span = range(places[start], places[stop - 1] + 1)
                    if scene.is_free(span) and _stands_out(scene, field, span):
                        found[stop][field] = _values(field, _as_typed(scene, field, hits, span))
        if found:
            done = max(found)
            yield Mention(
                "choice", range(places[start], places[done - 1] + 1), by_field=found[done], soft=True
            )


def _as_typed(scene: Scene, field: Field, hits: list[int], span: range) -> list[int]:
    """Of options with the same stems, such as "Tire" and "Tired", the one that was typed."""
    exact = index_of(scene, field).spellings.get(scene.message.words(span).replace(" ", ""), [])
    return [hit for hit in hits if hit in exact] or hits


def _stands_out(scene: Scene, field: Field, span: range) -> bool:
    """An option such as "Other", "No", "A" or "2" is also an ordinary word, so it needs more to go on."""
    message, at = scene.message, span.start
    faint = (
        message.is_glue(at)
        or message.is_in("everyday", at)
        or message.kind(at) != "word"
        or len(message.keys[at]) < 3
    )
    if len(span) > 1 or not (faint or message.is_in("faint_options", at)):
        return True
    if _is_pointed_at(scene, field, span):
        return scene.ends_clause(span) or not message.is_in("articles", at) or message.is_capital(at)
    if message.after(span.stop, "meridiem"):
        return False  # "2 am" is not the option "2 pm"
    if message.after(at, "no") or message.after(at, "yes_word"):
        return field is scene.asked and at == message.clause(at).start
    expected = field is scene.asked or (scene.revising and bool(message.before(at, "lead_in")))
    if message.is_glue(at) or message.kind(at) == "number":
        return expected and (
            scene.ends_clause(span) or message.is_capital(at) or message.kind(at) == "number"
        )
    return expected or message.is_capital(at) or len(message.clause(at)) == 1 < len(message.keys[at])


def _is_pointed_at(scene: Scene, field: Field, span: range) -> bool:
    """Whether the slot's own name stands next to these words: "size M", "the plan is basic"."""
    message = scene.message
    link = message.before(span.start, "link") or message.before(span.start, "link_to")
    near = [at for at in (link.start - 1, span.stop) if at in message.all]
    return any(field.weights.get(message.stems[at], 0) >= TOPIC for at in near)


def find_hinted_options(scene: Scene) -> Iterator[Mention]:
    """Options given by one of their words ("Delta") or misspelt ("platnum")."""
    message, fields, guesses = scene.message, scene.of_kind(*CHOSEN), 0
    for at in message.all if fields else ():
        if scene.taken[at] or message.kind(at) != "word" or scene.is_plain(at) or message.is_hyphened(at):
            continue
        guesses += not scene.is_common(at)
        guess = not scene.is_common(at) and guesses <= MOST_GUESSES
        if found := {
            field: _values(field, hits) for field in fields if (hits := _hinted(scene, field, at, guess))
        }:
            yield Mention("choice", range(at, at + 1), by_field=found, soft=True, why="hint")


def _hinted(scene: Scene, field: Field, at: int, guess: bool) -> list[int]:
    index, token, span = index_of(scene, field), scene.message.tokens[at], range(at, at + 1)
    hits = index.words.get(token.stem, [])
    if not (hits or guess) or token.stem in field.weights:
        return []
    if field is scene.asked or _is_pointed_at(scene, field, span):
        return hits or index.near(token.key)
    if scene.is_known(at) or len(field.options) > MAX_LISTED:
        return []
    hits = hits or (index.near(token.key) if scene.revising else [])
    # Unasked, a frequent word needs another of the options' words nearby: "the speaker in the bedroom".
    company = (near for near in scene.message.around(span) if near != at)
    backed = (
        scene.revising or guess or any(scene.message.tokens[near].stem in index.words for near in company)
    )
    return hits if len(hits) == 1 and backed else []


def find_listed_options(scene: Scene) -> Iterator[Mention]:
    """The asked slot's options by position, or all of them at once."""
    field, message = scene.asked, scene.message
    if not field or not 0 < len(field.options) <= MAX_LISTED:
        return
    values = [option.value for option in field.options]
    numbered = any(character.isdigit() for option in field.options for character in option.label)
    for span, value in find_positions(scene, values, bare=not numbered):
        yield Mention("choice", span, by_field={field: [value]}, why="position")
    for _, span in message.find("every") if field.many else ():
        yield Mention("choice", span, by_field={field: values}, why="every")


def find_positions(scene: Scene, values: Sequence[Any], *, bare: bool) -> Iterator[tuple[range, Any]]:
    """As in "the second one" and "option 3". Among values that aren't numbers, a `bare` "2" will do."""
    message = scene.message
    core = message.trim(message.all, "opener", "closer")
    if bare and message.fullmatch("bare_positions", core):
        found = [(range(at, at + 1), int(message.keys[at])) for at in core if message.kind(at) == "number"]
    else:
        found = [
            (
                span,
                scene.language.look_up("positions", match["end"]) if match["end"] else int(match["number"]),
            )
            for match, span in message.find("position")
            if len(span) > 1 or len(core) <= 3
        ]
    for span, position in found:
        if scene.is_free(span) and 0 < abs(position) <= len(values):
            yield span, values[position - (position > 0)]
