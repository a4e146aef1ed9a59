"""Which slot each date, time, number, address and option is for."""

from __future__ import annotations

from collections import Counter, defaultdict
from itertools import pairwise

from ..fields import LABEL, TOPIC, Field, ends_of_range
from ..finders.mentions import restates
from ..scene import Mention, Placed, Scene
from .counts import number_cues
from .cues import Scores, led, nearby

# What counts for a slot when no words do. A real cue outweighs these.
ASKED, OPEN, RECENT, RETRACTED, USED = 1.0, 0.4, 0.3, 1.5, -1.2
_KINDS = {"date": ("date", "datetime"), "time": ("time", "datetime"), "moment": ("time", "datetime")}


def place_mentions(scene: Scene, mentions: list[Mention]) -> Placed:
    """The best-supported mentions choose first. Those left with no slot give their words back."""
    scores = _score_all(scene, mentions)
    chosen: dict[Mention, Field] = {}
    used: set[tuple[Field, str]] = set()
    leaders = [mention for mention in mentions if not (mention.follows or mention.opened_by)]
    for mention in sorted(leaders, key=lambda mention: -max(scores[mention].values(), default=0)):
        options = {f: score + USED * ((f, mention.kind) in used) for f, score in scores[mention].items()}
        if (field := _best(scene, options)) and not _is_toss_up(scene, mention, field, options):
            chosen[mention] = field
            if not (mention.rejected or field.many):
                used.add((field, mention.kind))
    for mention in mentions:
        if mention.opened_by and _place_range(scene, mention.opened_by, mention, scores[mention], chosen):
            continue
        if earlier := mention.follows or mention.opened_by:
            _place_together(scene, earlier, mention, scores[mention], chosen)

    placed: Placed = defaultdict(list)
    for mention in mentions:
        if mention in chosen:
            placed[chosen[mention]].append(mention)
        else:
            scene.release(mention)
    return placed


def _best(scene: Scene, scores: Scores) -> Field | None:
    """A tie goes to the earliest slot, unless that would overwrite an answer on a guess."""
    top = max(scores.values(), default=0)
    tied = [field for field, score in scores.items() if score > top - 0.01]
    if len(tied) > 1 and not any(map(scene.is_open, tied)):
        return None
    return min(tied, key=lambda field: field.about("end") - field.about("start"), default=None)


def _is_toss_up(scene: Scene, mention: Mention, field: Field, scores: Scores) -> bool:
    """Whether nothing tells which of two slots an option is for. Forms ask first for what is "my" own."""
    if mention.kind != "choice" or scene.message.before(mention.span.start, "my"):
        return False
    rivals = (score for rival, score in scores.items() if rival is not field)
    return any(scores[field] - score < RECENT - 0.01 for score in rivals)


def _place_range(
    scene: Scene, first: Mention, last: Mention, scores: Scores, chosen: dict[Mention, Field]
) -> bool:
    """Whether the form has a place for the ends of a range, or at least for one of them."""
    fields = [field for field in scene.fields if field in scores]
    start, end = ends_of_range(fields)
    if last.kind != "number" and len(fields) == 2 and not (start and end):
        start, end = fields
    if start and end:
        chosen[first], chosen[last] = start, end
    elif last.kind != "number" and (start or end) and first in chosen:
        chosen[first if start else last] = chosen.pop(first)
    else:
        return False
    return True


def _place_together(
    scene: Scene, earlier: Mention, later: Mention, scores: Scores, chosen: dict[Mention, Field]
) -> None:
    """The "7" of "6 or 7" goes where the "6" went, unless its own words say otherwise."""
    first, own = chosen.get(earlier), _best(scene, scores)
    field = own if own and (not first or scores[own] >= LABEL + ASKED) else first
    if field and (field in scores or not later.by_field):
        chosen[later] = field
        if not earlier.by_field:
            chosen.setdefault(earlier, field)


def _score_all(scene: Scene, mentions: list[Mention]) -> dict[Mention, Scores]:
    message, counts = scene.message, Counter(mention.kind for mention in mentions)
    standing = {field: _standing(scene, field) for field in scene.fields}
    scores: dict[Mention, Scores] = {}
    last_of_kind: dict[str, int] = {}
    for mention, following in zip(mentions, [*mentions[1:], None], strict=False):
        span, clause = mention.span, message.clause(mention.span[-1])
        before = range(max(message.lead_up(span.start).start, last_of_kind.get(mention.kind, 0)), span.start)
        last_of_kind[mention.kind] = max(span.stop, mention.unit.stop)
        # Words between two values belong to the second, except the "package" of "Gold package".
        reach = bool(mention.by_field) if following and following.span.start in clause else 5
        after = range(span.stop, min(clause.stop, span.stop + reach))
        if mention.kind in ("number", "party"):
            cues = number_cues(scene, mention, before, counts)
        else:
            cues = _cues(scene, mention, before, after)
        scores[mention] = {
            f: cue + standing[f] for f, cue in cues.items() if cue >= TOPIC or not scene.is_dormant(f)
        }
    for pair in pairwise(mentions):
        _point_by_old_value(scene, pair, scores)
    return scores


def _point_by_old_value(scene: Scene, pair: tuple[Mention, Mention], scores: dict[Mention, Scores]) -> None:
    """In "7pm instead of 6pm", the slot is the one that holds 6pm."""
    old, new = sorted(pair, key=lambda mention: not mention.rejected)
    if old.rejected and not new.rejected and old.kind == new.kind:
        for field in scene.fields:
            if restates(scene, field, old) and (not new.by_field or field in new.by_field):
                for mention in pair:
                    scores[mention][field] = scores[mention].get(field, 0) + LABEL


def _standing(scene: Scene, field: Field) -> float:
    recent = scene.is_recent(field) * (RECENT * scene.revising + RETRACTED * scene.retracts)
    return ASKED * (field is scene.asked) + OPEN * scene.is_open(field) + recent


def _cues(scene: Scene, mention: Mention, before: range, after: range) -> Scores:
    fields = list(mention.by_field) or scene.of_kind(*_KINDS.get(mention.kind, [mention.kind]))
    scores = {}
    for field in fields:
        cue = nearby(scene, field, before[::-1]) + 0.8 * nearby(scene, field, after)
        if mention.kind == "choice" and len(fields) > 1:
            cue += led(scene, field, mention.span.start)
        if field.about("birth"):
            long_ago = any(day.year and day.year < scene.context.now.year - 1 for day in mention.values)
            if not (long_ago or cue > 0 or field is scene.asked or (scene.revising and len(fields) == 1)):
                continue
            cue += TOPIC * long_ago
        scores[field] = cue
    return scores
