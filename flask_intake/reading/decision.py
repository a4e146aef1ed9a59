"""Take a value, check it or leave it: by how likely it is, and what a mistake would cost."""

from __future__ import annotations

import datetime as dt
import math
from collections.abc import Sequence
from typing import Any

from ..errors import Invalid
from .assignment import Assignment, Pick
from .candidates import Candidate
from .fields import CLOSE, CONTACTS, Cue, Field
from .lexicon import likeness
from .meaning import values_of
from .meaning.lists import edited_list, is_only_a_remark, loses_items, options_between
from .meaning.parts import split_name, split_object
from .meaning.timing import moments_for
from .reservations import has_reservation
from .result import Awaiting, Proposal, Reading
from .scoring.booleans import opening_reply
from .utterance import Utterance

Others = Sequence[Field]  # the other slots that the same message is likely to fill

TAKE = 0.62  # if the reading as a whole is this likely, all of it is taken
TAKE_AMID_DOUBT = 0.92  # otherwise a check is coming anyway, and only values as likely as this are spared it
CHECK = 0.45
CHECK_ANSWER = 0.3  # for the slot that was asked, a check takes the place of asking again
SURE = 0.985  # a model is not allowed to overrule this
MOST_READINGS = 6
LONGEST_ABBREVIATION = 5  # "thurs"; a longer word that only begins like an option is another word


def decide(said: Utterance, assignment: Assignment, reading: Reading) -> float:
    """Fill in the reading, and return the probability that it has everything right."""
    certainty = math.exp(-assignment.leftover)
    picks: dict[Field, Pick] = {}
    for pick in sorted(assignment.picks(), key=lambda pick: -pick.probability):
        certainty *= max(pick.probability, 1 - pick.probability)
        whole = picks.setdefault(pick.field, pick)
        if whole is not pick and pick.probability >= CHECK:  # another option, or a DateTime's other half
            whole.candidates, whole.probability = [*whole.candidates, *pick.candidates], pick.probability
    likely = [field for field, pick in picks.items() if pick.probability >= 0.5]
    bar = TAKE if certainty >= TAKE else TAKE_AMID_DOUBT
    # An end is read in the light of its start, and a bare hour in the light of one that says "pm".
    for field in sorted(picks, key=lambda f: (len(picks[f].candidates[0].values) > 1, f.side == "end")):
        if field.name not in reading.answered:
            settle(said, picks[field], reading, [other for other in likely if other is not field], bar)
    split_name(said, reading)
    split_object(said, reading)
    # What was likely, and yet left out, is for a model to look at.
    return 0 if reading.checks or any(field.name not in reading.answered for field in likely) else certainty


def settle(said: Utterance, pick: Pick, reading: Reading, others: Others = (), bar: float = TAKE) -> None:
    field, asked = pick.field, pick.field is said.asked
    if field.many:
        between = options_between(said.message, pick.candidates)
        pick = Pick(field, [*pick.candidates, *between], pick.probability)
    candidates = [each for each in pick.candidates if _is_meant(said, field, each)]
    candidates.sort(key=lambda each: each.span.start)
    partial = not all(each.whole for each in candidates) and not (asked and said.situation.misses)
    dormant = field.name in said.situation.dormant and not (others or said.names(field))
    elsewhere = field.kind == "text" and any(map(said.is_open, _only_a_contact_for(said, field)))
    elsewhere |= field.kind == "text" and field.name in said.situation.checking and bool(others)
    unlikely = pick.probability < (CHECK_ANSWER if asked else CHECK)
    if not candidates or partial or dormant or elsewhere or unlikely:
        return
    if asked and field.kind == "text":  # little is lost by keeping a story, unless it was a question for us
        bar = TAKE_AMID_DOUBT if 0 in said.asking or said.message.core.start in said.asking else CHECK_ANSWER
    likely = pick.probability >= bar and not _needs_a_check(said, pick, others)
    try:
        values = _values(said, Pick(field, candidates, pick.probability))
    except Invalid as refusal:
        if likely:
            reading.refused[field.name] = refusal
        return
    if len(values) > 1:
        if likely or asked:
            reading.doubts[field.name] = values[:MOST_READINGS]
    elif values and field.slot.kind == "datetime" and not isinstance(values[0], dt.datetime):
        if likely:
            reading.halves[field.name] = values[0]
    elif values and (asked or not said.same(field, values[0], said.current(field))):
        words = said.message.quote(range(candidates[0].span.start, candidates[-1].span.stop))
        proposal = Proposal(values[0], words, "answer" if asked else "cue", sure=pick.probability >= SURE)
        if loses_items(said, field, values[0]):
            if is_only_a_remark(said, field, values[0]):
                return
            likely = False
        if likely or said.same(field, values[0], said.situation.checking.get(field.name)):
            reading.values[field.name] = proposal
        else:
            reading.checks[field.name] = proposal
        said.answers[field.name] = values[0]


def _is_meant(said: Utterance, field: Field, candidate: Candidate) -> bool:
    """Not so if it is ruled out ("not Gold") or only asked about ("how much is Gold?")."""
    message, start, ruling_out = said.message, candidate.span.start, "removing" if field.many else "rejecting"
    ruled_out = candidate.kind in ("words", "option") and message.before(start, ruling_out)
    by_degree = candidate.kind == "boolean" and message.has("qualified", message.clause(start))
    rejected = candidate.rejected and not (field.many and message.after(candidate.span.stop, "leaving_out"))
    wordless = candidate.form == "reply" and message.text.isdigit()
    alone = field.side != "end" and len(said.of_kind(field.kind)) == 1
    an_end = alone and candidate.kind == "time" and candidate.side == "end"  # "from 5 to 6" is not at 6
    if rejected or ruled_out or by_degree or wordless or an_end:
        return False
    return not (said.only_asks_about(start) or _is_beside_the_point(said, field, candidate))


def _is_beside_the_point(said: Utterance, field: Field, candidate: Candidate) -> bool:
    """A story's "yesterday" is no date of birth, and a tooth tells a dentist nothing about dental cover."""
    if field is said.asked:
        return False
    if said.is_open(field) and _is_anothers_name(said, field, candidate):
        return True
    if max(said.cues[field].values(), default=0) >= Cue.TOPIC:
        return False
    if candidate.form == "mention" and (word := said.message.entry(candidate.span.start)):
        return likeness(word.meaning, said.language.lexicon.meanings(said.purpose.values())) >= CLOSE
    return candidate.kind == "date" and field.about("birth") and "year" not in candidate.form


def _only_a_contact_for(said: Utterance, field: Field) -> list[Field]:
    """Where words are wanted, the slots whose email address or the like is all that was said."""
    # A line of text may well be an order number that looks like a phone's, or a firm called "acme.com".
    kinds = {"text": CONTACTS, "string": {"email"}}.get(field.kind, ())
    if not (others := said.of_kind(*kinds)):
        return []
    message = said.message
    words = [at for at in message.core if message.kind(at) != "mark" and not message.is_glue(at)]
    return [
        other
        for other in others
        for contact in said.candidates_for(other)
        if not contact.loose and all(at in contact.span or at in said.cues[other] for at in words)
    ]


def _needs_a_check(said: Utterance, pick: Pick, others: Others) -> bool:
    """However likely: part of a value, an odd name, a roundabout answer, an unmarked replacement."""
    message, field, first = said.message, pick.field, pick.candidates[0]
    odd = (
        _is_odd_name(said, field, first) or _is_roundabout(said, pick) or has_reservation(said, pick, others)
    )
    odd |= bool(_only_a_contact_for(said, field))
    odd |= field is not said.asked and _is_unclaimed(said, pick, others)
    corrects = said.corrects and len(message.all) < 20 and not all(map(said.is_open, others))
    if not first.whole or odd or (field.kind == "text" and corrects):
        return True
    replaces = not said.is_open(field) and field is not said.asked
    if replaces and first.form == "mention" and len(message.core) == 1 and not said.at_summary:
        return True  # "vaccines" alone doesn't undo a no to "Vaccinated?"
    story = any(each.kind == "text" for each in (field, *others)) and len(message.all) >= 20
    return replaces and (story or field.kind == "text" or not is_correction(said, field, first.span.start))


def _is_odd_name(said: Utterance, field: Field, name: Candidate) -> bool:
    """Everyday words ("emergency"), a name with another word stuck to it, or someone else's."""
    message, span = said.message, name.span
    if _is_anothers_name(said, field, name):
        return True
    if field.about("title") and said.names(field) and message.is_in("indefinite", span.start - 1):
        return True  # the breed in "his name is Max, he's a beagle"
    if field.kind != "name":
        return False
    ordinary = all(word and not word.case for word in map(message.entry, span))
    first, *rest = (message.tokens[at].typed for at in span)
    stuck = (
        len(rest) > 1 and first.islower() and rest[0].istitle() and not message.is_in("particles", span[0])
    )
    small = filter(message.is_grammar, span[1:-1])
    prose = any(message.tokens[at].typed.islower() and len(message.keys[at]) > 1 for at in small)
    return stuck or prose or (ordinary and not message.is_capital(span[-1]))


def _is_anothers_name(said: Utterance, field: Field, name: Candidate) -> bool:
    """As in "his name is Greg", where the slot is for the visitor's own."""
    return field.topic == "self" and bool(said.message.before(name.span.start, "anothers_name"))


def _is_roundabout(said: Utterance, pick: Pick) -> bool:
    """An option that a word only resembles ("silver" for Gold), or an answer that is only implied."""
    message, first = said.message, pick.candidates[0]
    if first.form == "reply":
        if message.has("condition"):
            return not message.after(0, "yes_or_no")
        named = max(said.cues[pick.field].values(), default=0) >= Cue.QUESTION
        # Only the English weights have seen enough of these to be right more often than not.
        return said.language.code != "en" and not (named or opening_reply(message)[0])
    starts = (message.words(each.span) for each in pick.candidates if each.form.startswith("short"))
    begun = len(message.all) > 2 and any(len(word) > LONGEST_ABBREVIATION for word in starts)
    small = first.form.startswith("short") and message.is_glue(first.span.start) and len(message.core) > 1
    vague = any(each.form.startswith(("akin", "between")) for each in pick.candidates)
    return begun or small or vague or said.only_names_slot(pick.field, first)


def _is_unclaimed(said: Utterance, pick: Pick, others: Others) -> bool:
    """Whether a value that nobody asked for may well be about something else."""
    field, first, message = pick.field, pick.candidates[0], said.message
    if field.kind in CONTACTS:
        return bool(message.before(first.span.start, "anothers_contact"))
    if getattr(field.item, "prefer", "") == "future" and message.has("past", message.lead_up(first.span[0])):
        return True  # "no hot water since Monday"
    if field.kind == "money" and any(each.kind == "text" for each in others):  # a price in a story
        return not said.names(field)
    if first.kind == "option" and message.before(first.span.stop, "means_of_contact"):
        return not said.names(field)  # "I lost the email" says nothing of how to reach them
    bare = first.kind == "number" and not (first.unit or first.currencies) and field.kind == "integer"
    if said.cues[field].keys() - first.span:
        return False
    if not said.is_open(field) and bare:  # "make it 3"
        rivals = [*said.of_kind("integer"), *filter(said.is_recent, said.of_kind("time", "number", "money"))]
        return len(rivals) > 1 and not said.is_recent(field)
    if said.awaiting != Awaiting.ANSWER or not said.is_open(field):
        return first.form == "plain" and pick.probability < 0.95
    in_passing = (first.kind == "words" or first.form == "from_today") and said.asked not in others
    return bare or first.form == "plain" or in_passing


def is_correction(said: Utterance, field: Field, at: int) -> bool:
    """Whether anything shows that an answer is meant to be replaced. "Her phone is..." does not."""
    message = said.message
    if said.at_summary or said.corrects or (field.many and message.has("adding")):
        return True
    anothers = message.has("third_persons", message.lead_up(at))
    return said.names(field) and not (anothers or message.after(0, "yes_word"))


def _values(said: Utterance, pick: Pick) -> list[Any]:
    """One value, or several for the person to choose between."""
    field, readings = pick.field, [values_of(said, pick.field, each) for each in pick.candidates]
    if field.many:
        if not field.options and said.message.fullmatch("nothing_to_say", pick.candidates[0].span):
            return [[]] if len(readings) == 1 and field is said.asked else []  # "none, it's only speech"
        items = [each[0] for each in readings if len(each) == 1]
        return [edited_list(said, field, items)] if len(items) == len(readings) else []
    values = list(dict.fromkeys(value for each in readings for value in each))
    dated = field.kind == "datetime" and values
    return moments_for(said, field, pick.candidates, values) if dated else values
