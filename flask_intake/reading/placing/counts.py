"""What a number may be for. It could be anything, so only slots with something in their favour count."""

from __future__ import annotations

from collections.abc import Mapping

from ..fields import DESCRIPTION, LABEL, NUMERIC, TOPIC, Field
from ..finders.options import index_of
from ..result import Awaiting
from ..scene import Mention, Scene
from .cues import HINT, LEAD, Scores, led, nearby


def number_cues(scene: Scene, mention: Mention, before: range, found: Mapping[str, int]) -> Scores:
    """`found` is how many mentions of each kind the message has."""
    message = scene.message
    fields = scene.of_kind(*NUMERIC) + [f for f in scene.of_kind("choice") if index_of(scene, f).brackets]
    if mention.relative:
        fields = [field for field in fields if not scene.is_open(field) or field is scene.asked]
    if mention.kind == "party":
        return {field: TOPIC for field in fields if field.about("people")}
    if mention.currencies:
        priced = [f for f in fields if f.kind == "money" or f.about("money")] or [
            f for f in fields if f is scene.asked
        ]
        after = range(mention.span.stop, min(message.around(mention.span).stop, mention.span.stop + 2))
        return {field: nearby(scene, field, before[::-1]) + nearby(scene, field, after) for field in priced}
    if counted := {field: weight for field in fields if (weight := _counts(scene, mention, field))}:
        return {
            field: 2 * weight + nearby(scene, field, before[::-1]) / 2 for field, weight in counted.items()
        }
    if (mention.unit and not scene.is_plain(mention.unit.start)) or message.after(
        mention.span.stop, "periods"
    ):
        return _with_unknown_unit(scene, mention, before, fields)
    return _bare(scene, mention, before, fields, found)


def period_of(scene: Scene, mention: Mention) -> tuple[str, int]:
    """("days", 7) for "2 weeks"."""
    unit, size = scene.language.look_up("periods", scene.message.words(mention.unit[:1])) or ("", 1)
    return unit, size


def _counts(scene: Scene, mention: Mention, field: Field) -> float:
    """The weight of what the number counts: the "rooms" of "3 hotel rooms"."""
    if mention.unit and field.about("nights") and (period := period_of(scene, mention)[0]):
        return TOPIC * (period == "days")
    return max((field.weights.get(scene.message.stems[at], 0) for at in mention.unit), default=0)


def _with_unknown_unit(scene: Scene, mention: Mention, before: range, fields: list[Field]) -> Scores:
    """Three dogs can answer "How many pets?", but three hours cannot answer "How many guests?"."""
    named = {f: weight for f in fields if (weight := _named(scene, mention, f, before)) >= LABEL}
    if not named and any(scene.message.stems[at] in scene.purpose for at in mention.unit):  # "2 pizzas"
        named = {field: TOPIC for field in fields if field.about("quantity")}
    if named or not scene.asked or scene.asked not in fields:
        return named
    timed = scene.message.after(mention.span.stop, "periods") and scene.asked.topics
    if timed or scene.message.is_capital(mention.unit.start):
        return {}
    mention.sure = False
    return {scene.asked: -HINT}


def _bare(
    scene: Scene, mention: Mention, before: range, fields: list[Field], found: Mapping[str, int]
) -> Scores:
    headcount = bool(scene.message.before(mention.span.start, "before_headcount"))  # "for 5"
    following = range(mention.span.stop, mention.span.stop + 1)
    described = found["choice"] and not scene.is_free(following)  # "2 large"
    clocks = _as_hour_or_day(scene, mention, found, headcount)
    scores = {}
    for field in fields + clocks:
        cue = _named(scene, mention, field, before)
        if field is scene.asked or (scene.retracts and scene.is_recent(field) and field.kind != "date"):
            cue += HINT
        elif (headcount and field.about("people")) or (described and field.about("quantity")):
            cue += TOPIC
        if cue:
            scores[field] = cue
    if scores:
        return scores
    mention.why = "guess"
    if scene.revising:
        return dict.fromkeys(
            [f for f in fields + clocks if scene.is_recent(f) and f.kind != "date"] or fields, 0.0
        )
    # "There are 14" needs no unit where heads are all that the form counts.
    volunteered = scene.awaiting == Awaiting.OPENING or scene.message.has("sentence_words", before)
    if volunteered and len(fields) == found["number"] == 1 and fields[0].about("people"):
        mention.sure = False
        return {fields[0]: 0.0} if all(map(scene.is_known, before)) and mention.values[0] < 1000 else {}
    return {}


def _as_hour_or_day(scene: Scene, mention: Mention, found: Mapping[str, int], headcount: bool) -> list[Field]:
    """The slots for which a bare number could be an hour or a day, as nothing else in the message is."""
    value, clocks, days = mention.values[0], scene.of_kind("time", "datetime"), scene.of_kind("date")
    if value != value.to_integral_value():
        return []
    as_hour = 0 <= value <= 24 and found["time"] < len(clocks)
    as_day = 1 <= value <= 31 and not (found["date"] or headcount)
    return clocks * as_hour + [field for field in days if as_day and field is scene.asked]


def _named(scene: Scene, mention: Mention, field: Field, before: range) -> float:
    """The weight of a name for the number: "guests: 4", "a budget of about 500", "party of 5"."""
    message, start = scene.message, mention.span.start
    if field.about("people") and message.before(start, "before_party"):
        return LABEL + 1
    if field.about("age") and led(scene, field, start):
        return LEAD
    if message.before(start, "before_headcount"):
        return 0
    words = [at for at in before[::-1] if message.kind(at) == "word" and not message.is_glue(at)][:3]
    nearest = next((at for at in words if message.stems[at] in field.weights or not scene.is_known(at)), None)
    if nearest is None or not scene.is_known(nearest):
        return 0
    weight = field.weigh(message.stems[at] for at in words)
    return weight if weight > DESCRIPTION or field.about("money") else 0
