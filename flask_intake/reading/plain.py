"""Text that is one value and nothing more, so that there is nothing to weigh: "June 20", "yes", "Gold"."""

from __future__ import annotations

import datetime as dt
import re
from decimal import Decimal
from typing import Any

from .assignment import Pick
from .candidates import Candidate
from .candidates.options import find_positions
from .candidates.times import in_part_of_day
from .decision import settle
from .fields import WORDED, Cue, Field
from .language import Language
from .meaning.lists import whole_list
from .meaning.runs import options_in_runs
from .result import Act, Proposal, Reading
from .utterance import Utterance

LONGEST = 14  # tokens
_ANSWERS = {True: "yes_to_offer", False: "plain_no"}
_CODE = re.compile(r"^=|<[/!]?[a-z][\w-]{0,20}(?:>|\s[^<>@]{0,80}=)|\{\{|\$\{|['\"]\)?;", re.IGNORECASE)


def read_plain_answer(said: Utterance) -> Reading | None:
    field, message = said.asked, said.message
    if field and field.many and not said.current(field) and (items := whole_list(said, field)) is not None:
        return as_typed(field, items, message.text)
    if (
        field
        and field.many
        and field.options
        and said.is_open(field)
        and (items := options_in_runs(said, field))
    ):
        return Reading(checks={field.name: Proposal(items, message.text, "answer")}, complete=True)
    if len(message.all) <= LONGEST and (pick := _only_taker(said)):
        settle(said, pick, reading := Reading(complete=True))
        if reading.has_answers:
            return reading
    if not field:
        return None
    if span := _street_address(said, field):
        return as_typed(field, message.quote(span))
    none = field.takes_none and message.fullmatch("nothing_to_say", message.all)
    return as_typed(field, message.text) if none or _is_verbatim(said, field) else None


def as_typed(field: Field, value: Any, words: str = "") -> Reading:
    return Reading({field.name: Proposal(value, words or value, "answer")}, complete=True)


def _street_address(said: Utterance, field: Field) -> range | None:
    """With its town, unless the form has another slot for that."""
    if field.many or not field.about("address", "place"):
        return None
    message = said.message
    span = message.trim(message.core, "address_lead_in", None)
    if message.fullmatch("street_address", span):
        return span
    whole = message.fullmatch("address_with_town", span)
    apart = any(each is not field and each.about("city", "postcode") for each in said.fields)
    if not whole or apart or len(field.slot.path) > 1:
        return None
    town = message.span_of(whole, "town")  # "Am Markt 3 in einer Woche" has none
    timed = any(
        each.span[-1] in town and each.kind != "number" and not each.loose for each in said.candidates
    )
    return None if timed else span


def _only_taker(said: Utterance) -> Pick | None:
    """The slot that was asked for. Failing that, the one slot whose type the whole message plainly is."""
    lead, recent = said.message.after(0, "self_correction"), list(filter(said.is_recent, said.fields))
    if said.asked and len(recent) == 1 and said.message.has("meant_instead", lead):
        rest = range(lead.stop, said.message.core.stop)  # "no, make it 3" is about the last answer
        if exact := [each for each in said.candidates_for(recent[0]) if each.span == rest and not each.loose]:
            return Pick(recent[0], exact[:1], 1)
    if said.asked and ((found := _covering(said, said.asked)) or said.asked.kind in WORDED):
        return Pick(said.asked, found, 1) if found else None
    able = (field for field in said.fields if field.kind != "boolean" and said.candidates_for(field))
    takers = [Pick(field, found, 1) for field in able if (found := _covering(said, field))]
    plain = takers and not any(each.loose or each.kind == "number" for each in takers[0].candidates)
    return takers[0] if len(takers) == 1 and plain and takers[0].candidates[0].form != "plain" else None


def _covering(said: Utterance, field: Field) -> list[Candidate]:
    """The candidate that is all of the message. A list may take several, and a DateTime two.

    Several options for one choice are for the person to choose between.
    """
    message = said.message
    spoken = message.trim(message.all, None, "closer")
    rest = range(message.after(0, "denying_label").stop, spoken.stop)  # "it's not urgent", "no kids"
    denied = rest.start and rest and all(said.cues[field].get(at) in (Cue.LABEL, Cue.TOPIC) for at in rest)
    if field.kind == "boolean":
        answers = [value for value, phrase in _ANSWERS.items() if message.fullmatch(phrase, spoken)]
        return [Candidate("boolean", spoken, (value,)) for value in ([False] if denied else answers)]
    if denied and field.kind == "integer" and message.after(0, "no"):
        return [Candidate("number", spoken, (Decimal(0),))]
    if (mark := message.fullmatch("out_of", spoken)) and mark["most"] == str(getattr(field.item, "max", "")):
        return [Candidate("number", spoken, (Decimal(mark["score"]),))]
    found = [each for each in said.candidates_for(field) if not each.is_hint]
    found = [each for each in found if each.form != "none" or len(message.all) < 3]  # "no, thanks" is no 0
    # "June 5, sorry, July 5" is what follows the slip.
    slips = (message.after(each.span.stop, "self_correction") for each in found if each.span.start == 0)
    for span in (message.all, spoken, message.core, *(range(at.stop, spoken.stop) for at in slips if at)):
        if exact := [each for each in found if each.span == span]:
            return [] if field.options and len(exact) > 1 else [min(exact, key=lambda each: each.loose)]
    parts = [each for each in found if not each.loose or each.form in ("position", "bare")]
    covered = [at for each in parts for at in each.span]
    joined = all(at in covered or message.is_in("joints", at) for at in message.core)
    fits = (
        field.many
        or (field.options and len(parts) > 1)
        or sorted(each.kind for each in parts) == ["date", "time"]
    )
    return parts if joined and fits and len(covered) == len(set(covered)) else []


def _is_verbatim(said: Utterance, field: Field) -> bool:
    """A secret, a list of objects and anything that looks like code are kept exactly as typed."""
    message = said.message
    if field.kind == "object" or (field.slot.sensitive and field.kind in WORDED):
        about_us = message.fullmatch("about_us", message.trim(message.all, "opener", "command_tail"))
        labelled = ":" in message.keys and said.called(range(message.keys.index(":")))  # "guests: 4"
        asks = about_us or (message.keys[-1] == "?" and message.after(0, "question_opening"))
        return not (asks and " " in message.text) and not said.candidates_for(field) and not labelled
    code = _CODE.search(message.text) if field.kind in WORDED and not field.many else None
    return bool(code and not message.has("sentence_words", message.span_at(0, code.start())))


def read_offered(said: Utterance) -> Reading | None:
    """The reply to "7 am or 7 pm?": one of them, by position or by what sets it apart."""
    message, offered = said.message, said.situation.offered
    if not (offered and said.asked):
        return None
    if message.fullmatch("neither", message.trim(message.all, None, "closer")):
        return Reading(acts={Act.REFUSE: None}, complete=True)
    found = list(find_positions(message, offered, bare=isinstance(offered[0], str)))
    for phrase in ("yes", "half_of_day", "any_month", "any_weekday", "any_year"):
        for match, span in message.find(phrase):
            fitting = [each for each in offered if _describes(said.language, phrase, match[0], each)]
            if len(fitting) == 1:
                found.append((span, fitting[0]))
    if said.asked.kind == "email":  # "gmail", where a slip in the domain was suspected
        for at in message.core:
            fitting = [each for each in offered if f"@{message.keys[at]}." in f"{each}."]
            if len(fitting) == 1:
                found.append((range(at, at + 1), fitting[0]))
    apology = message.covered_by("self_correction")
    for span, value in found:
        rest = [at for at in message.core if at not in span]
        after = message.quote(range(span.stop, span.stop + 1)) if rest[-1:] == [span.stop] else ""
        if after.lower() == "one" and message.is_in("articles", span.start - 1):
            rest.pop()  # "the evening one"
        if all((message.is_glue(at) or at in apology) and not message.is_in("negations", at) for at in rest):
            return as_typed(said.asked, value, message.quote(span))
    return None


def _describes(language: Language, phrase: str, words: str, value: Any) -> bool:
    if phrase == "half_of_day":
        return hasattr(value, "hour") and in_part_of_day(value, language.look_up("parts_of_day", words))
    if phrase == "yes" or not isinstance(value, dt.date):
        return phrase == "yes"
    named = language.months.get(words) == value.month or language.weekdays.get(words) == value.weekday()
    return named or words == str(value.year)
