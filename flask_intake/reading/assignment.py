"""Which slot each typed value is for."""

from __future__ import annotations

from collections import defaultdict

from .cues import HINT, LEAD, led, nearby
from .fields import DESCRIPTION, LABEL, NUMERIC, TOPIC, Field
from .scene import Mention, Scene

Placed = dict[Field, list[Mention]]
Scores = dict[Field, float]

# What counts for a slot when no words do. Any real cue outweighs all of these.
ASKED, OPEN, RECENT, USED = 1.0, 0.4, 0.3, -1.2
_KINDS = {"date": ("date", "datetime"), "time": ("time", "datetime"), "moment": ("time", "datetime")}


def place_mentions(scene: Scene, mentions: list[Mention]) -> Placed:
    """The best-supported mentions choose first. Those left with no slot give their words back."""
    scores = _score_all(scene, mentions)
    chosen: dict[Mention, Field] = {}
    used: set[tuple[Field, str]] = set()
    leaders = [mention for mention in mentions if not (mention.follows or mention.opened_by)]
    for mention in sorted(leaders, key=lambda mention: -max(scores[mention].values(), default=0)):
        options = {
            f: s + USED * ((f, mention.kind) in used and not f.many) for f, s in scores[mention].items()
        }
        if field := _best(scene, options):
            chosen[mention] = field
            if not mention.rejected:
                used.add((field, mention.kind))
    placed: Placed = defaultdict(list)
    for mention in mentions:
        if earlier := mention.follows or mention.opened_by:
            _place_follower(scene, mention, earlier, scores[mention], chosen)
    for mention in mentions:
        if mention in chosen:
            placed[chosen[mention]].append(mention)
        else:
            scene.release(mention.span, mention.kind)
    return placed


def _best(scene: Scene, scores: Scores) -> Field | None:
    """A tie goes to the earliest slot, unless that would overwrite an answer on a guess."""
    top = max(scores.values(), default=0)
    tied = [field for field, score in scores.items() if score > top - 0.01]
    if len(tied) > 1 and not any(map(scene.is_open, tied)):
        return None
    return min(tied, key=lambda field: field.about("end") - field.about("start"), default=None)


def _place_follower(
    scene: Scene, mention: Mention, earlier: Mention, scores: Scores, chosen: dict[Mention, Field]
) -> None:
    """The "7" of "6 or 7" goes where the "6" went, and the end of a range to the slot after its start's."""
    first = chosen.get(earlier)
    if mention.opened_by:
        rivals = [field for field in scene.fields if field in scores]
        start = next((f for f in rivals if f.about("start") and not f.about("end")), None)
        end = next((f for f in rivals if f.about("end")), None)
        if mention.kind != "number" and len(rivals) > 1 and not (start and end and start is not end):
            start, end = rivals[:2]
        if start and end and start is not end:
            if first and first not in (start, end) and first in rivals[:-1]:
                start, end = first, rivals[rivals.index(first) + 1]
            chosen[earlier], chosen[mention] = start, end
            return
        if mention.kind != "number" and first and first.about("start", "end"):
            chosen[mention if first.about("end") else earlier] = chosen.pop(earlier)
            return
    own = _best(scene, scores)
    field = own if own and (not first or scores[own] >= LABEL + ASKED) else first
    if field and (field in scores or not mention.by_field):
        chosen[mention] = field
        if not earlier.by_field:
            chosen.setdefault(earlier, field)


def _score_all(scene: Scene, mentions: list[Mention]) -> dict[Mention, Scores]:
    scores = {}
    last_of_kind: dict[str, int] = {}
    for mention, following in zip(mentions, [*mentions[1:], None], strict=False):
        before = scene.message.lead_up(mention.span.start)
        before = range(max(before.start, last_of_kind.get(mention.kind, 0)), before.stop)
        last_of_kind[mention.kind] = max(mention.span.stop, mention.unit.stop)
        clause = scene.message.clause(mention.span[-1])
        # Words between two values belong to the second.
        shared = following and following.span.start in clause
        after = range(mention.span.stop, min(clause.stop, mention.span.stop + (1 if shared else 5)))
        if mention.kind in ("number", "party"):
            cued = _number_cues(scene, mention, before)
        else:
            cued = _cues(scene, mention, before, after if not shared or mention.by_field else range(0))
        scores[mention] = {
            field: cue + _standing(scene, field)
            for field, cue in cued.items()
            if cue >= TOPIC or not scene.is_dormant(field)
        }
    return scores


def _standing(scene: Scene, field: Field) -> float:
    recent = scene.revising and field.name in scene.situation.recent
    return (
        ASKED * (field is scene.asked)
        + OPEN * scene.is_open(field)
        + RECENT * recent
        + (recent and scene.corrects)
    )


def _cues(scene: Scene, mention: Mention, before: range, after: range) -> Scores:
    fields = list(mention.by_field) or scene.of_kind(*_KINDS.get(mention.kind, [mention.kind]))
    scores = {}
    for field in fields:
        cue = nearby(scene, field, before[::-1]) + nearby(scene, field, after) * 0.8
        if mention.kind == "choice" and len(fields) > 1:
            cue += led(scene, field, mention.span.start)
        if field.about("birth"):
            long_ago = any(day.year and day.year < scene.context.now.year - 1 for day in mention.values)
            if not (long_ago or cue > 0 or field is scene.asked or scene.revising):
                continue
            cue += TOPIC * long_ago
        scores[field] = cue
    return scores


def _number_cues(scene: Scene, mention: Mention, before: range) -> Scores:
    """A number could be anything, so only slots with something in their favour are listed."""
    message, fields = scene.message, scene.of_kind(*NUMERIC)
    if mention.kind == "party":
        return {field: TOPIC for field in fields if field.about("people")}
    if scene.message.before(mention.span.start, "relative_before") or message.after(
        mention.span.stop, "relative_after"
    ):
        mention.relative = True
        fields = [field for field in fields if not scene.is_open(field) or field is scene.asked]
    if mention.currencies:
        priced = [f for f in fields if f.kind == "money" or f.about("money")] or [
            f for f in fields if f is scene.asked
        ]
        return {
            field: nearby(scene, field, before[::-1]) + nearby(scene, field, scene.words_after(mention))
            for field in priced
        }
    if counted := {field: 2 * weight for field in fields if (weight := _counts(scene, mention, field))}:
        return {field: weight + nearby(scene, field, before[::-1]) / 2 for field, weight in counted.items()}
    if mention.unit and not scene.is_plain(mention.unit.start) or message.after(mention.span.stop, "periods"):
        return _unknown_unit(scene, mention, before)

    fields += [
        field
        for field in scene.of_kind("time", "date", "datetime")
        if _fits(mention, field)
        and not (field.kind == "date" and message.before(mention.span.start, "before_headcount"))
    ]
    scores = {field: weight for field in fields if (weight := _named(scene, mention, field, before))}
    for field in fields:
        if field is scene.asked:
            scores[field] = scores.get(field, 0) + HINT
        elif field.about("people") and message.before(mention.span.start, "before_headcount"):
            scores[field] = scores.get(field, 0) + TOPIC
    if not scores and scene.revising and (scene.corrects or not scene.asked):
        mention.why = "guess"
        fields = [field for field in fields if field.kind != "date"]
        recent = [field for field in fields if field.name in scene.situation.recent]
        numeric = [field for field in fields if field.kind in NUMERIC]
        return dict.fromkeys(recent if len(recent) == 1 else numeric or fields, 0.0)
    return scores


def _fits(mention: Mention, field: Field) -> bool:
    """Whether a bare number could be an hour or, if that was asked for, a day of the month."""
    value = mention.values[0]
    return value == value.to_integral_value() and (
        1 <= value <= 31 if field.kind == "date" else 0 <= value <= 24
    )


def _counts(scene: Scene, mention: Mention, field: Field) -> float:
    """The weight of what the number counts. Of "3 hotel rooms", the last word that the slot knows tells."""
    message = scene.message
    if field.about("nights") and scene.language.look_up("periods", message.words(mention.unit[:1])):
        return TOPIC if scene.language.look_up("periods", message.words(mention.unit[:1]))[0] == "days" else 0
    return max((field.weights.get(message.stems[at], 0) for at in mention.unit), default=0)


def _unknown_unit(scene: Scene, mention: Mention, before: range) -> Scores:
    """ "3 dogs" answers "How many pets?", but "3 nights" does not."""
    message, field = scene.message, scene.asked
    named = {f: w for f in scene.of_kind(*NUMERIC) if (w := _named(scene, mention, f, before)) >= LABEL}
    if named or not field or field.kind not in NUMERIC:
        return named
    timed = message.after(mention.span.stop, "periods")
    if (timed and field.about("people", "nights", "money", "children")) or scene.message.is_capital(
        mention.unit.start
    ):
        return {}
    mention.sure = False
    return {field: -HINT}


def _named(scene: Scene, mention: Mention, field: Field, before: range) -> float:
    """The weight of a name for the number: "guests: 4", "a budget of about 500", "party of 5"."""
    message, start = scene.message, mention.span.start
    if field.about("people") and message.before(start, "before_party"):
        return LABEL + ASKED
    if field.about("age") and led(scene, field, start):
        return LEAD
    if message.before(start, "before_headcount") or field.kind == "date":
        return 0
    words = [at for at in before[::-1] if message.kind(at) == "word" and not message.is_glue(at)][:3]
    telling = [at for at in words if message.stems[at] in field.weights]
    if not telling or any(
        not scene.is_plain(at) and not scene.is_known(at) for at in words[: words.index(telling[0])]
    ):
        return 0
    weight = field.weigh(message.stems[at] for at in telling)
    return weight if weight > DESCRIPTION or field.about("money") else 0
