"""The answer to a question that any words could answer: a name, a place, a line of text."""

from __future__ import annotations

import re

from .cues import lead_of, led
from .fields import Field
from .message import CLAUSE_ENDS
from .naming import LONGEST_NAME, is_personal_name
from .result import Awaiting
from .scene import Mention, Scene


def plain_answer(scene: Scene, field: Field, others: list[Mention]) -> Mention | None:
    """What is left of the message without its pleasantries and the `others`, if that reads as an answer."""
    message = scene.message
    stretch = _stretch(scene, others)
    span = _trimmed(scene, field, stretch) if stretch else stretch
    if not span or _says_nothing(scene, field, span):
        return None
    if field.about("code"):
        span = _code(scene, span) or span
    sentence = _is_sentence(scene, span)
    opening = scene.situation.awaiting == Awaiting.OPENING
    if field.is_personal:
        whole = len(message.trim(message.all, "opener", "closer")) <= len(stretch)
        fits = (whole or not opening) and _is_name(scene, field, span, stretch)
    elif field.is_proper:
        fits = not (sentence or _is_framed(scene, field, span, stretch))
    else:
        fits = not (opening and message.has("wish", stretch))
    if not fits:
        return None
    scene.take(stretch)
    ordinary = field.is_personal and all(map(scene.is_common, span))
    return Mention("phrase", span, sure=not (sentence or ordinary), why="answer")


def _stretch(scene: Scene, others: list[Mention]) -> range:
    """The first run of clauses that are about nothing else."""
    message = scene.message
    found = {at for mention in others if mention.why != "hint" for at in (*mention.span, *mention.unit[:2])}
    firm = {at for mention in others if not mention.soft for at in mention.span}
    breaks = (CLAUSE_ENDS | scene.language.words["conjunctions"]) - {"(", ")"}
    stretch = range(0)
    for part in message.split(message.all, breaks):
        used = [at in found or scene.taken[at] for at in part]
        rest = (
            at for at, is_used in zip(part, used, strict=True) if not is_used and message.kind(at) != "mark"
        )
        idle = part != message.all and message.fullmatch("small_talk" if stretch else "interjection", part)
        if scene.questioned[part.start] or idle or (any(used) and all(map(scene.is_known, rest))):
            if stretch:
                break
            continue
        start = stretch.start if stretch else next(at for at in [*part, part.stop] if at not in firm)
        cut = next((at for at in part if (at in firm or scene.questioned[at]) and at > start), None)
        if cut is not None:  # "a wedding for 80 guests"
            while cut > start and (scene.is_plain(cut - 1) or message.kind(cut - 1) == "mark"):
                cut -= 1
            return range(start, cut)
        stretch = range(start, part.stop)
    return stretch


def _trimmed(scene: Scene, field: Field, span: range) -> range:
    message = scene.message
    span = message.trim(span, "opener", "closer")
    leads = {
        "lead_in": field.kind != "name",
        "name_lead_in": field.is_personal,
        "role_lead_in": field.about("job"),
        "place_lead_in": field.about("place", "city", "venue"),
    }
    for lead in (lead for lead, applies in leads.items() if applies):
        if (found := message.after(span.start, lead)) and found.stop < span.stop:
            span = span[len(found) :]
    if field.is_personal:
        span = message.trim(span, None, "speaking")
    elif field.is_proper and len(span) > 1 and message.is_in("definite", span.start):
        span = span[message.tokens[span.start].typed.islower() :]
    return message.unquoted(span)


def _code(scene: Scene, span: range) -> range | None:
    """The "A-1234" of "my order number A-1234"."""
    message = scene.message
    start, end = message.tokens[span.start].start, message.tokens[span[-1]].end
    codes = [chunk for chunk in re.finditer(r"[^\s,#]+", message.text[:end]) if chunk.start() >= start]
    codes = [chunk for chunk in codes if any(map(str.isdigit, chunk[0]))]
    code = message.span_at(*codes[0].span()) if len(codes) == 1 else range(0)
    around = [at for at in span if at not in code and message.kind(at) != "mark"]
    return code if all(scene.is_common(at) and not message.is_capital(at) for at in around) else None


def _says_nothing(scene: Scene, field: Field, span: range) -> bool:
    """Small talk, a doubt, or only the words that ask for the form itself."""
    message = scene.message
    words = [at for at in span if message.kind(at) != "mark"]
    if message.fullmatch("nothing_to_say", span):
        return field.is_proper
    if message.fullmatch("interjection", span) or message.after(span.start, "doubt"):
        return True
    if message.has("doubt", span) and all(map(scene.is_common, words)):
        return True
    if field.is_personal and message.is_in("also_names", span.start):
        return False
    if all(map(message.is_glue, words)):
        return not (len(span) == 1 and message.quote(span).isupper())  # "US", "IT"
    return all(map(scene.is_known, words)) and _is_sentence(scene, span)


def _is_sentence(scene: Scene, span: range) -> bool:
    message = scene.message
    titled = message.is_capital(span.start + 1) and not message.is_in(
        "subjects", span.start
    )  # "Do Not Disturb"
    return any(message.is_in("sentence_words", at) and not message.is_capital(at) for at in span[titled:])


def _is_framed(scene: Scene, field: Field, span: range, stretch: range) -> bool:
    """Whether other words lead up to the name: "going to Napa", "a room at The Gwen", "Play Dumbo"."""
    message = scene.message
    first = span.start + (len(span) > 1 and lead_of(scene, span.start + 1) == span.start)
    if (
        message.clause(stretch.start).start != stretch.start
        or message.before(span.start + 1, "article_a")
        and not message.is_capital(first)
    ):
        return True
    later = [at for at in range(first + 1, span.stop) if message.kind(at) == "word"]
    if any(scene.is_plain(at) and not message.is_glue(at) and not message.is_capital(at) for at in later):
        return True
    if message.is_capital(first) or message.kind(first) != "word":
        return any(message.stems[at] in field.weights and not message.is_capital(at) for at in later[-1:])
    if message.is_capital(first + 1):  # "Hotel Mumbai" and "Book Club" are whole
        return (
            message.is_glue(first)
            or led(scene, field, first + 1) > 0
            or message.tokens[first].typed.islower()
        )
    capitals = any(map(message.is_capital, later))
    ordinary = (
        scene.is_common(first) or message.after(first, "inflected") or message.tokens[first].typed.islower()
    )
    if capitals and ordinary:
        return True
    return scene.is_plain(first) and first == span.start and (message.is_glue(first) or bool(later))


def _is_name(scene: Scene, field: Field, span: range, stretch: range) -> bool:
    """Anything with no ordinary words in it can be a name. A String slot is less particular."""
    message = scene.message
    if message.clause(stretch.start).start != stretch.start or not scene.ends_clause(stretch):
        return False
    if any(message.keys[at] in ".!?" for at in span) or len(message.quote(span).split()) > LONGEST_NAME:
        return False
    spoken = [at for at in span if message.kind(at) == "word"]
    suspect = [at for at in spoken if not (message.is_in("also_names", at) or message.is_in("particles", at))]
    for at in filter(scene.is_plain, suspect):
        initial = len(message.keys[at]) == 1 and at != span.start
        if not (initial or (message.is_capital(at) and not message.is_glue(at))):
            return False
    introduced = span.start > stretch.start and bool(message.before(span.start, "introduction"))
    lower = [at for at in suspect if message.tokens[at].typed.islower()]
    ordinary = any(scene.is_common(at) or (introduced and message.after(at, "inflected")) for at in lower)
    if field.kind == "string":
        return not (introduced and ordinary)
    counted = any(message.kind(at) == "number" and not message.touches(at) for at in span)
    dated = (
        any(scene.released.get(at) in ("date", "time") for at in span)
        and len(lower) == len(spoken)
        or all(at in scene.released and scene.released[at] != "choice" for at in span)
    )
    marked_up = len(spoken) < len(span)
    return (
        bool(spoken)
        and not (ordinary or counted or dated or message.is_in("definite", span.start))
        and (marked_up or is_personal_name(scene, span))
    )
