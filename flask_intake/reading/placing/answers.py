"""The answer to a question that any words could answer: a name, a place, a line of text."""

from __future__ import annotations

import re

from ..fields import Field
from ..message import CLAUSE_ENDS
from ..result import Awaiting
from ..scene import Mention, Scene
from .cues import lead_of, led
from .naming import LONGEST_NAME, is_personal_name

FEW_WORDS = 4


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
    opening = scene.awaiting == Awaiting.OPENING
    whole_clause = message.clause(stretch.start).start == stretch.start
    if field.is_personal:
        alone = not opening or len(message.trim(message.all, "opener", "closer")) <= len(stretch)
        introduced = bool(message.before(span.start, "introduction"))
        fits = (
            alone and whole_clause and scene.ends_clause(stretch) and _is_name(scene, field, span, introduced)
        )
    elif field.is_proper:
        sentence |= message.is_in("sentence_words", stretch.stop)  # "my house is in..."
        fits = whole_clause and not (sentence or _is_framed(scene, field, span))
    else:
        fits = not (opening and message.has("wish", stretch))
    if not fits:
        return None
    ordinary = field.is_personal and all(map(scene.is_common, span))
    if ordinary and opening and not message.is_in("also_names", span.start):
        return None  # "Birthday Party"
    scene.take(at for at in stretch if at not in span)
    # Many words and no grammar that the reader knows: it may be a sentence in another language.
    strange = sum(message.tokens[at].typed.islower() and not scene.is_common(at) for at in span) >= FEW_WORDS
    return Mention("phrase", span, sure=not (sentence or ordinary or strange), why="answer")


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
    # The first word of "Do Not Disturb" has a capital that tells, as the second shows.
    titled = message.is_capital(span.start + 1) and not message.is_in("subjects", span.start)
    return any(message.is_in("sentence_words", at) and not message.is_capital(at) for at in span[titled:])


def _is_framed(scene: Scene, field: Field, span: range) -> bool:
    """Whether other words lead up to the name: "going to Napa", "a room at The Gwen", "Play Dumbo"."""
    message = scene.message
    first = span.start + (len(span) > 1 and lead_of(scene, span.start + 1) == span.start)
    later = [at for at in range(first + 1, span.stop) if message.kind(at) == "word"]
    lower = [at for at in later if not (message.is_capital(at) or message.is_glue(at))]
    ends_in_label = lower and lower[-1] == span[-1] and message.stems[span[-1]] in field.weights
    if ends_in_label or any(map(scene.is_plain, lower)):
        return True
    if field.about("place") and _describes_place(scene, range(first, span.stop)):
        return False
    if message.is_capital(first) or message.kind(first) != "word":
        return False
    if message.before(first, "article_a"):
        return True
    typed_lower = message.tokens[first].typed.islower()
    if message.is_capital(first + 1):  # "Hotel Mumbai" and "Book Club" are whole
        return typed_lower or message.is_glue(first) or led(scene, field, first + 1) > 0
    if any(map(message.is_capital, later)):  # so is "Lunch with Bob", as a title
        ordinary = scene.is_known(first) if field.about("title") else scene.is_common(first)
        return typed_lower or ordinary or bool(message.after(first, "inflected"))
    return scene.is_known(first) and bool(later or message.is_glue(first) or not scene.is_plain(first))


def _describes_place(scene: Scene, span: range) -> bool:
    """A place need not have a name: "the old barn on Miller's Lane", "event hall"."""
    message = scene.message
    if scene.is_plain(span.start) or message.has("end_leads", span):
        return False
    landmark = message.has("landmarks", span[:2])
    return landmark or not (scene.is_known(span.start) or message.after(span.start, "inflected"))


def _is_name(scene: Scene, field: Field, span: range, introduced: bool) -> bool:
    """Anything with no ordinary words in it can be a name. A String slot is less particular."""
    message = scene.message
    if any(message.keys[at] in ".!?" for at in span) or len(message.quote(span).split()) > LONGEST_NAME:
        return False
    words = [at for at in span if message.kind(at) == "word"]
    suspect = [at for at in words if not (message.is_in("also_names", at) or message.is_in("particles", at))]
    suspect = [at for at in suspect if len(message.keys[at]) > 1 or at == span.start]  # initials pass
    if any(message.is_glue(at) or (scene.is_plain(at) and not message.is_capital(at)) for at in suspect):
        joining = all(message.is_in("bridges", at) for at in suspect if scene.is_plain(at))
        return joining and message.is_capital(span[-1])  # "Tom and Anna Reed"
    lower = [at for at in suspect if message.tokens[at].typed.islower()]
    ordinary = any(scene.is_common(at) or (introduced and message.after(at, "inflected")) for at in lower)
    if len(lower) > FEW_WORDS:
        return False
    if field.kind == "string":
        return not (introduced and ordinary)
    if ordinary or not words or message.is_in("definite", span.start):
        return False
    if any(scene.released.get(at) in ("date", "time") for at in (lower if len(span) > 1 else span)):
        return False
    counted = any(message.kind(at) == "number" and not message.touches(at) for at in span)
    return not counted and (len(words) < len(span) or is_personal_name(scene, span))
