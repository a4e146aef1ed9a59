"""Which slot each name is for: the person, the place, the company, the title."""

from __future__ import annotations

from heapq import nlargest
from itertools import product

from ...text import fold
from ..fields import LABEL, TOPIC, Field
from ..finders.phrases import Phrase, find_phrases
from ..result import Awaiting
from ..scene import Mention, Scene
from .cues import HINT, LEAD, lead_of, led
from .extent import add_region, extend

ASKED, ASKED_FIRST, FILLED, RECENT, ALONE, RESTATED = 2.0, 0.2, -1.0, 0.3, 1.1, 20.0
SLIM, CLEAR = (
    0.25,
    2.0,
)  # the margins over the next slot that are needed to store a name, and to be sure of it
MOST_PHRASES = 40  # a message with more names than this is no answer to a form
MOST_PLACED = 6
LONGEST_NAME = 8


def place_phrases(scene: Scene) -> dict[Field, Mention]:
    """Each slot takes one phrase at most."""
    fields = [field for field in scene.fields if field.is_proper or field.about("job")]
    fields = [field for field in fields if field.name not in scene.reading.values]
    fields.sort(key=lambda field: (field.about("place", "city"), field.about("end", "surname")))  # for ties
    phrases = find_phrases(scene)[:MOST_PHRASES] if fields else []
    scores = {phrase: {field: _score(scene, phrase, field) for field in fields} for phrase in phrases}
    pairs = _with_whole_titles(scene, _best_pairing(scores))
    placed: dict[Field, Mention] = {}
    for phrase, field in pairs:
        score, spare = scores[phrase][field], set(fields).difference(f for _, f in pairs)
        margin = score - max((scores[phrase][rival] for rival in spare), default=0)
        # Between the ends of a journey or the parts of a name, the first is a fair guess.
        fair = scene.is_open(field) and field.about("start", "end", "forename", "self")
        if scene.is_free(phrase.span) and (fair or margin >= SLIM or (margin > 0 and field is scene.asked)):
            placed[field] = _mention(scene, phrase, field, score if margin else 0)
            placed[field].sure &= margin >= min(CLEAR, score)
            scene.take(phrase.span)
            add_region(scene, field, placed[field])
    for field, mention in placed.items():
        extend(scene, field, mention)
    return placed


def _best_pairing(scores: dict[Phrase, dict[Field, float]]) -> list[tuple[Phrase, Field]]:
    """The pairs with the highest total, among each phrase's two best slots. The best supported come first."""
    choices = [
        [(phrase, field) for field in nlargest(2, by_field, key=by_field.__getitem__) if by_field[field] > 0]
        for phrase, by_field in nlargest(MOST_PLACED, scores.items(), key=lambda item: max(item[1].values()))
    ]
    pairings = (
        [pair for pair in picks if pair] for picks in product(*([*pairs, None] for pairs in choices if pairs))
    )
    possible = (pairs for pairs in pairings if len({field for _, field in pairs}) == len(pairs))
    return max(possible, key=lambda pairs: sum(scores[phrase][field] for phrase, field in pairs))


def _with_whole_titles(scene: Scene, pairs: list[tuple[Phrase, Field]]) -> list[tuple[Phrase, Field]]:
    """The place in "call it Dinner at Luigi's" is part of the title."""
    message = scene.message
    inside = {
        message.after(phrase.span.stop, "occasion_joint").stop
        for phrase, field in pairs
        if field.about("title")
        and (message.before(lead_of(scene, phrase.span.start), "naming") or _is_ordinary(scene, phrase.span))
    }
    return [
        (phrase, field)
        for phrase, field in pairs
        if not (field.about("place") and phrase.span.start in inside)
    ]


def _mention(scene: Scene, phrase: Phrase, field: Field, score: float) -> Mention:
    span, asked = phrase.span, field is scene.asked
    if not phrase.proper:
        sure = asked and score >= LEAD + ASKED
    elif field.is_personal:
        sure = score >= LEAD or (asked and span.start == 0 and not all(map(scene.is_common, span)))
    else:
        sure = score >= LEAD or (
            score > 0 and field.about("place") and scene.message.is_in("landmarks", span[-1])
        )
    return Mention(
        "phrase", span, sure=sure, why="cue" if sure or led(scene, field, span.start) > 0 else "guess"
    )


def _score(scene: Scene, phrase: Phrase, field: Field) -> float:
    message, span = scene.message, phrase.span
    if scene.is_current(field, message.quote(span)):
        return RESTATED
    if _is_ruled_out(scene, phrase, field):
        return 0
    named, cue = _named(scene, phrase, field), led(scene, field, span.start)
    asked = field is scene.asked and scene.awaiting != Awaiting.OPENING
    if not named and (scene.is_dormant(field) or not _is_credible(scene, phrase, field, cue, asked)):
        return 0
    score = named + cue or _standing_alone(scene, phrase, field)
    looks = _looks(scene, span, field)
    if not score and (not asked or field.is_personal) and not (looks >= LEAD and len(span) > 1):
        return 0
    score += looks
    if scene.is_open(field) or asked:
        return score + (ASKED if asked else ASKED_FIRST * (field is scene.asked))
    if not (named or scene.revising or cue >= LEAD or looks >= LEAD):
        return 0
    current = fold(str(scene.current(field))).split()
    similar = any(message.keys[at] in current for at in span if not message.is_glue(at))
    return score + FILLED + HINT * similar + scene.is_recent(field) * (HINT if scene.retracts else RECENT)


def _is_ruled_out(scene: Scene, phrase: Phrase, field: Field) -> bool:
    message, span = scene.message, phrase.span
    lead = lead_of(scene, span.start)
    if message.before(lead, "rejecting") or (not phrase.proper and message.before(span.start, "infinitive")):
        return True
    if message.before(lead, "introduction") and not field.about("self", "job"):
        return True
    if not field.is_personal:
        return bool(message.fullmatch("any_month", span))
    if _is_ordinary(scene, span) and not message.before(lead, "name_is"):
        return True  # "Birthday Party", "I am Interested"
    if field.about("self") and message.keys[span[-1]].endswith("'s"):
        return True
    # As in "my dog's name is Rex" and "the company name is Acme".
    owner = message.before(lead, "owned_name")
    stranger = owner and not field.weigh(message.stems[at] for at in owner[:2] if not scene.is_plain(at))
    return bool(
        stranger or (lead < span.start and message.kind(lead) == "word") or not is_personal_name(scene, span)
    )


def _is_ordinary(scene: Scene, span: range) -> bool:
    return all(scene.is_common(at) and not scene.message.is_in("also_names", at) for at in span)


def is_personal_name(scene: Scene, span: range) -> bool:
    """Mina Hall may be a person, but Community Hall and Hilton Hotel are not."""
    message = scene.message
    landmarks = [at for at in span if message.is_in("landmarks", at)]
    if landmarks and len(span) > 1 and all(map(scene.is_common, span)):
        return False
    if not all(message.is_in("also_names", at) for at in landmarks):
        return False
    return len(span) <= LONGEST_NAME and all(message.kind(at) in ("word", "mark") for at in span)


def _is_credible(scene: Scene, phrase: Phrase, field: Field, cue: float, asked: bool) -> bool:
    """With no capitals to go by, "in livermore" is a place, while "in advance" is not."""
    message, span = scene.message, phrase.span
    if field.about("job") or (field.about("title") and message.before(span.start, "naming_verb")):
        return cue > 0
    if phrase.proper:  # "for Mina Park", but not "for Thai food"
        return not (
            field.about("self") and cue == HINT and len(span) == 1 and not (asked and scene.ends_clause(span))
        )
    if field.is_personal:
        ordinary = any(scene.is_common(at) and not message.is_in("also_names", at) for at in span)
        if ordinary or message.after(span.start, "inflected") or not scene.ends_clause(span):
            return False
        return cue >= (HINT if asked and not field.about("self") else LEAD)
    if field.about("place") and message.is_in("landmarks", span[-1]) and (asked or len(span) > 1):
        return cue > 0
    if message.before(span.start, "indefinite") or all(map(scene.is_common, span)):
        return asked and field.about("place") and cue >= LEAD and not message.before(span.start, "article_a")
    return (
        cue > 0
        if asked
        else cue >= LEAD and not (scene.is_common(span[-1]) or message.before(span.start, "determiner"))
    )


def _named(scene: Scene, phrase: Phrase, field: Field) -> float:
    """The weight of the slot's own name: "the city is X", "change the venue to X", "X is my name"."""
    message, span = scene.message, phrase.span
    if (
        _is_ordinary(scene, span)
        and not phrase.proper
        and not (field.about("place", "job") and len(span) < 3)
    ):
        return 0
    if (
        field.about("self")
        and message.after(span.stop, "speaking")
        and message.clause(span.start).start == span.start
    ):
        return LEAD
    lead = lead_of(scene, span.start)
    link = message.before(lead, "link")
    if not link and message.has("change_verb", message.lead_up(lead)):
        link = message.before(lead, "link_to")
    if link:
        words = message.lead_up(link.start)[-6:]
    elif link := message.after(span.stop, "link_back"):
        words = range(link.stop, min(link.stop + 2, len(message.all)))
    elif field.is_personal:
        words = message.before(span.start, "name_word")
    else:
        words = message.lead_up(span.start)[-1:] if phrase.proper else range(0)  # "the movie Dumbo"
    stems = [message.stems[at] for at in words]
    telling = [stem for stem in stems if field.weights.get(stem, 0) >= (TOPIC if link else LABEL)]
    if field.about("city", "place"):  # "the event is" does not name the event's city
        topics = [scene.language.topics[name] for name in field.topics]
        telling = [stem for stem in telling if any(stem in topic.slots | topic.cues for topic in topics)]
    return field.weigh(stems) + HINT * bool(link) if telling else 0


def _standing_alone(scene: Scene, phrase: Phrase, field: Field) -> float:
    """A name with nothing before it, as in "Mina Park, June 20, Community Hall"."""
    message, span = scene.message, phrase.span
    start = lead_of(scene, span.start)
    lead = message.before(start, "name_lead_in" if field.is_personal else "lead_in")
    opens = start == 0 or lead or scene.taken[start - 1] or message.before(start, "opener")
    if not (opens and phrase.proper) or (_is_ordinary(scene, span) and not message.has("landmarks", span)):
        return 0
    if len(span) > 1:
        return ALONE * (scene.ends_clause(span) or (field.is_personal and start == 0))
    # One word on its own in a first message is as likely to be who is being greeted.
    first = message.opens_sentence(span.start)
    greeted = first and scene.awaiting == Awaiting.OPENING and message.has("wish") and not field.is_personal
    expected = (field is scene.asked and not greeted) or (scene.revising and not first)
    return ALONE * (
        expected and scene.ends_clause(span) and not (field.is_personal and scene.is_common(span.start))
    )


def _looks(scene: Scene, span: range, field: Field) -> float:
    """What the name itself suggests: "Grand Hotel" is a hotel and no city, and "Mina Park" a person."""
    message = scene.message
    landmark = any(message.is_in("landmarks", at) for at in span) or message.kind(span.start) == "number"
    if field.is_personal:
        return 0.2
    if field.about("city"):
        return -2 * LEAD * (landmark or len(span) > 4)
    if field.about("place"):
        return 0.3 * landmark
    own_kind = any(field.weights.get(message.stems[at], 0) >= LABEL for at in span)
    return LEAD * own_kind + 0.3 * landmark * field.about("venue") + 0.05
