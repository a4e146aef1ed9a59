"""Signs that a likely value is not quite the answer, and needs a check: "less than 1", "6 maybe 7"."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from ..errors import Invalid
from .assignment import Pick
from .candidates import Candidate
from .fields import CONTACTS, NUMERIC, Cue, Field
from .message import Message
from .utterance import Utterance

EARLIEST_YEAR = 1900
TERSE = 8  # tokens: in a longer message, the words around two values tell them apart


def has_reservation(said: Utterance, pick: Pick, others: Sequence[Field]) -> bool:
    """`others` are the other slots that the same message is likely to fill."""
    field, first = pick.field, pick.candidates[0]
    alone = field is said.asked and not others
    return (
        any(_is_hedged(said.message, each) for each in pick.candidates)
        or (alone and (_has_a_rival(said, pick) or _is_taken_back(said, pick)))
        or (first.form.startswith("word") and _is_scattered(said, field, first))
        or (field.kind in NUMERIC and _is_another_rate(said, field, first))
        or (field.kind in NUMERIC and _is_a_year_for_a_length(field, first))
        or (field.kind == "text" and (_goes_back(said) or field.name in said.situation.checking))
        or (field.many and not said.is_open(field) and _cuts_an_item(said.message, pick))
        or (field.kind == "phone" and _lacks_digits(said, field, first))
    )


def _is_hedged(message: Message, value: Candidate) -> bool:
    """By a word beside it: "before June 1", "2 couples", "no, just a cat"."""
    if value.form == "reply":
        return message.has("hedged_reply")
    if value.kind not in ("number", "date", "time", "option", "words"):
        return False
    before = message.before(value.span.start, f"hedges_next_{value.kind}")
    return bool(before or message.after(value.span.stop, f"hedges_last_{value.kind}"))


def _has_a_rival(said: Utterance, pick: Pick) -> bool:
    """Another value of its type that nothing accounts for: "1 boy 1 girl", two phone numbers."""
    field, message = pick.field, said.message
    if field.many or field.kind not in (*NUMERIC, *CONTACTS, "date", "time") or said.corrects:
        return False
    if len(message.all) > TERSE or "," in message.keys or message.has("condition") or message.has("out_of"):
        return False
    opens = any(each.span.start == message.core.start for each in said.candidates_for(field))
    if not (opens or field.kind in CONTACTS):  # "was 8 now 4" says which is which
        return False
    taken = {at for each in pick.candidates for at in each.span}
    free = (each for each in said.candidates_for(field) if taken.isdisjoint(each.span) and not each.rejected)
    firm = (each for each in free if not each.loose and each.form != "one")
    return any(each.unit == pick.candidates[0].unit for each in firm)


def _is_taken_back(said: Utterance, pick: Pick) -> bool:
    """As in "Monday, after the match, no wait, Tuesday"."""
    message, end = said.message, pick.candidates[-1].span.stop
    later = (each for each in said.candidates_for(pick.field) if each.span.start > end and not each.rejected)
    leads = (message.before(each.span.start, "self_correction") for each in later if not each.is_hint)
    return not pick.field.many and any(lead and message.has("retraction", lead) for lead in leads)


def _is_scattered(said: Utterance, field: Field, option: Candidate) -> bool:
    """As "Back door" is in "when I got back the door was open", where "door" fits "Front door" too."""
    words, message = said.option_names(field).words, said.message
    near = message.beside(option.span)
    fitting = (words.get(message.tokens[at].stem, ()) for at in message.all if at not in near)
    return any(len(options) > 1 and option.values[0] in options for options in fitting)


def _is_another_rate(said: Utterance, field: Field, amount: Candidate) -> bool:
    """As in "60k a year", for a monthly income."""
    words, language = said.context.words, said.language
    rate = said.message.match("rates", amount.span.stop)
    if not (rate := rate or (said.message.match("rates", 0) if field is said.asked else None)):
        return False
    asked = Message(f"{words(field.slot.label)}; {words(field.slot.question or '')}", language)
    wanted = {language.look_up("rates", match[0]) for match, _ in asked.find("rates")}
    return bool(wanted) and language.look_up("rates", rate[0]) not in wanted


def _is_a_year_for_a_length(field: Field, amount: Candidate) -> bool:
    """As in "started in 2019", for years of experience."""
    return field.profile.unit == "time years" and any(value >= EARLIEST_YEAR for value in amount.values)


def _goes_back(said: Utterance) -> bool:
    """Whether a few words seem to be for another answer: "oops, my number ends 457", "the van went too"."""
    message = said.message
    if len(message.all) > TERSE:
        return False
    answered = [field for field in said.fields if not said.is_open(field)]
    named = any(cue >= Cue.TOPIC for field in answered for cue in said.cues[field].values())
    corrects = named and message.after(0, "retraction")
    adds = any(field.many for field in answered) and message.has("adding")
    return bool(corrects or adds)


def _cuts_an_item(message: Message, pick: Pick) -> bool:
    """Whether a telling word stands just before one of several items, as "pay" does before "stubs"."""
    if len(pick.candidates) < 2:
        return False
    taken = message.covered_by("adding", "list_lead_in").union(*(each.span for each in pick.candidates))
    before = {each.span.start - 1 for each in pick.candidates if each.kind == "words"} - taken
    return any(message.kind(at) == "word" and not message.is_glue(at) for at in before)


def _lacks_digits(said: Utterance, field: Field, phone: Candidate) -> bool:
    """Whether it is short, and no number in the visitor's country: "555 2671"."""
    locale = said.context.locale
    with suppress(Invalid):
        if phone.loose and locale and locale.territory:
            return not field.item.parse(phone.values[0], said.context).startswith("+")
    return False
