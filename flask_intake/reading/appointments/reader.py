"""Sharing a message between an appointment and the form's other slots."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from ...context import Context
from ...errors import Invalid
from ...slots.openings import FreeTime
from ...text import fold
from ..result import Act, Awaiting, Proposal, Reading, Situation
from .clauses import Clause, clauses_of
from .terms import find_terms
from .windows import Search, Term, Window, Wish
from .wishes import wish_from
from .words import Said

Read = Callable[[str, Situation], Reading]
# Beside a wish, these are only a way of speaking: "no, Tuesday", "not sure, maybe Friday".
_MERE_WORDS = {Act.AGREE, Act.REFUSE, Act.CHANGE, Act.CHAT, Act.OPTIONS, Act.LATER, Act.UNSURE, Act.WAIT}
_WISHING = ("correction", "wish", "booking")


def read_wish(text: str, search: Search, context: Context) -> Wish | str | None:
    """Text that is all meant for the slot: a wish, or the JSON form of a time on offer. Raises Invalid."""
    said = Said(text, search.slot.on_its_clock(context))
    clauses = clauses_of(said, _terms(said, search))
    return _meaning(said, clauses, search) if any(clause.terms for clause in clauses) else None


def read_with_appointments(
    message: str, situation: Situation, *, read: Read, searches: Mapping[str, Search], asked: str | None
) -> Reading:
    """`read` is the reader, to which each appointment is a DateTime. `asked` names one, if any is."""
    held = {name: search.held.local for name, search in searches.items() if search.held}
    situation = replace(
        situation,
        slots={**situation.slots, **{name: search.slot.as_datetime() for name, search in searches.items()}},
        values={**situation.values, **held},
    )
    first = searches.get(asked or "") or next(iter(searches.values()), None)
    said = Said(message, first.slot.on_its_clock(situation.context) if first else situation.context)
    if asked and (reply := _plain_reply(said, asked, searches[asked])):
        return reply
    names = [name for name in searches if name not in situation.dormant]
    changing = situation.awaiting == Awaiting.CHANGE and said.covered_by("keep")
    if changing and (kept := [name for name in names if _keeps(said, searches[name])]):
        return Reading(acts={Act.SKIP: kept[0]}, complete=True)
    whole = None if asked else read(message, situation)
    name = asked or _addressed(names, whole, situation)
    terms = _terms(said, searches[name]) if name else []
    clauses = clauses_of(said, terms)
    if name and asked and terms and all(clause.understood for clause in clauses):
        return _proposed(Reading(complete=True), name, said, clauses, searches[name])

    whole = whole or read(message, situation)
    meant = bool(asked) or name in whole.answered
    whole.drop(searches)
    only_asks = all(each.understood and each.hedged for each in clauses)
    if asked and only_asks and not terms and whole.acts.keys() <= {Act.REVIEW}:
        return Reading(acts={Act.REPEAT: None}, complete=True)  # "what have you got?"
    if not asked and _is_only_an_hour(said, clauses, situation):
        terms = []
    if not (name and terms) or situation.awaiting == Awaiting.CANCEL:
        whole.complete &= not meant or bool(whole.has_answers or whole.acts or whole.question)
        return whole
    clauses = clauses_of(said, [term for term in terms if not _is_anothers(said, term, whole, situation)])
    own = [each for each in clauses if each.terms and (meant or _is_plain(each, whole, situation))]
    if not own or whole.acts.keys() & {Act.CANCEL, Act.HANDOFF, Act.RESTART, Act.UNDO}:
        return whole
    if not asked and _only_agrees(said, own, searches[name]):
        plain = situation.awaiting == Awaiting.SUMMARY and not any(each.hedged for each in clauses)
        return Reading(acts={Act.AGREE: None}, complete=True) if plain else whole
    # A doubt or a denial elsewhere in the message may be about the time: "Tuesday at 2, if I'm not ill".
    doubts = [each for each in clauses if each.hedged and not each.terms]
    own += [each for each in doubts if each.understood or _denies(said, each)]
    reading = _read_the_rest(said, clauses, own, whole, situation, read)
    reading.drop(searches)
    if not reading.has_answers:  # so whatever else was said was said about the time
        own = [each for each in clauses if each in own or not each.terms]
    reading.acts = {act: slot for act, slot in reading.acts.items() if act not in _MERE_WORDS}
    return _proposed(reading, name, said, own, searches[name])


def _terms(said: Said, search: Search) -> list[Term]:
    return find_terms(said, {label: said.context.words(label) for label in search.slot.free.labels})


def _meaning(said: Said, clauses: Sequence[Clause], search: Search) -> Wish | str:
    found = wish_from(said, clauses, search)
    return found if isinstance(found, Wish) else found.json


def _proposed(reading: Reading, name: str, said: Said, clauses: Sequence[Clause], search: Search) -> Reading:
    words = " … ".join(said.message.quote(term.span) for clause in clauses for term in clause.terms)
    try:
        reading.values[name] = Proposal(_meaning(said, clauses, search), words, "answer")
    except Invalid as error:
        reading.refused[name] = error
    return reading


def _plain_reply(said: Said, name: str, search: Search) -> Reading | None:
    """A yes to the times on offer, or a wish to keep the time that is held."""
    if _keeps(said, search):
        return Reading(acts={Act.SKIP: name}, complete=True)
    if (
        search.offered
        and (yes := said.covered_by("yes"))
        and _says_only(said, yes)
        and not _terms(said, search)
    ):
        if len(search.offered) > 1:  # which is no yes to the time that they wanted to change
            return Reading(acts={Act.REPEAT: None}, complete=True)
        [time] = search.offered
        value = time.json if search.certain else Wish((Window.at(time),))
        return Reading({name: Proposal(value, said.message.text, "answer")}, complete=True)
    return None


def _says_only(said: Said, found: set[int]) -> bool:
    message = said.message
    rest = (at for at in message.all if at not in found and message.keys[at] not in ".,!")
    return all(said.is_a("filler", at) and not message.is_in("negations", at) for at in rest)


def _keeps(said: Said, search: Search) -> bool:
    """As in "never mind" and "no, keep Thursday", when that is the day of the answer."""
    held, found = search.held, said.covered_by("keep", "never_mind")
    if not (held and found):
        return False
    found |= said.covered_by("second_thoughts")
    if said.message.key(1) == "," or not said.after(0, "not"):  # Spanish has one word for both
        found.update(said.after(0, "no"))
    ones = said.covered_by("that_one")
    found |= ones
    # "Don't change the time" asks for no other, and "the Thursday one" is not at one o'clock.
    terms = [
        term
        for term in _terms(said, search)
        if not (term.span.start in (found if term.name == "another" else ones) and term.weak)
    ]
    if not _all_fit(terms, held):
        return False
    aspects = {term.aspect for term in terms}
    # "Keep 2 pm" may be said of the other day that is on offer, and "never mind Thursday" gives it up.
    whole = "day" in aspects or ("hour" in aspects and all(time.day == held.day for time in search.offered))
    if terms and not (whole and said.covered_by("keep", "yes")):
        return False
    return _says_only(said, found.union(*(term.span for term in terms)))


def _addressed(names: Sequence[str], whole: Reading | None, situation: Situation) -> str | None:
    """The appointment that a message may be about, when none was asked for."""
    named = [name for name in names if whole and (name in whole.answered or name in whole.acts.values())]
    unanswered = [name for name in names if name not in situation.values]
    return next(iter(named or (names if len(names) == 1 else unanswered)), None)


def _is_only_an_hour(said: Said, clauses: Sequence[Clause], situation: Situation) -> bool:
    """In reply to another question, "9 in the morning" may well say when it hurts."""
    hours = all(term.aspect == "hour" for clause in clauses for term in clause.terms)
    wishes = any(clause.corrects for clause in clauses) or any(map(said.message.has, _WISHING))
    return situation.awaiting == Awaiting.ANSWER and hours and not wishes


def _is_anothers(said: Said, term: Term, whole: Reading, situation: Situation) -> bool:
    """Whether the reader has taken these words for another slot's date, time or number."""
    words = fold(said.message.quote(term.span))
    asked = situation.context.asked
    for name, proposal in (whole.checks | whole.values).items():
        slot, theirs = situation.slots[name], fold(proposal.words)
        typed = not slot.free_form and (name in whole.values or name == asked)
        same_words = theirs and (theirs in words or words in theirs)
        if same_words and (typed or (term.weak and name in whole.values)):
            return True
    pending = (whole.doubts.keys() | whole.halves.keys() | whole.refused.keys()) & {asked}
    return any(situation.slots[name].kind in ("date", "time", "datetime") for name in pending if name)


def _is_plain(clause: Clause, whole: Reading, situation: Situation) -> bool:
    """Whether a clause that nobody asked for is clearly about the appointment."""
    asked = situation.slots.get(situation.context.asked or "")
    if not clause.understood:  # "I need a check-up next week", but not "it hurts in the morning"
        telling = [t for t in clause.terms if t.aspect == "label" or t.name in ("week", "month", "earliest")]
        return bool(telling) and (situation.awaiting != Awaiting.ANSWER or not (asked and asked.free_form))
    if not asked or situation.awaiting == Awaiting.CHECK:
        return any(
            term.name not in ("position", "whenever", "another") or len(term.span) > 1
            for term in clause.terms
        )
    firm = [term for term in clause.terms if not term.weak]
    if asked.free_form and asked.name in whole.answered and not clause.corrects and asked.kind != "name":
        return len(firm) > 1 and situation.awaiting == Awaiting.OPENING
    return bool(firm) or (clause.corrects and bool(clause.terms))


def _only_agrees(said: Said, clauses: Sequence[Clause], search: Search) -> bool:
    """As in "yes, see you on Tuesday", when that is the day of the answer."""
    terms = [term for clause in clauses for term in clause.terms]
    if not (search.held and said.after(0, "yes")) or any(clause.unwanted for clause in clauses):
        return False
    return _all_fit(terms, search.held)


def _all_fit(terms: Sequence[Term], time: FreeTime) -> bool:
    return all(any(window.has(time) for window in term.windows) for term in terms)


def _denies(said: Said, clause: Clause) -> bool:
    return not said.covered_by("not").isdisjoint(clause.span)


def _read_the_rest(
    said: Said,
    clauses: Sequence[Clause],
    own: Sequence[Clause],
    whole: Reading,
    situation: Situation,
    read: Read,
) -> Reading:
    """What the message holds for other slots. Without the wish in it, "Dr Lee" is not taken for a name."""
    if all(clause.understood for clause in clauses):
        others = [clause for clause in clauses if clause not in own]
        if not (others and whole.has_answers):
            return Reading(complete=True)
    asked = situation.slots.get(situation.context.asked or "")
    if asked and asked.long:  # a story is kept whole
        return whole
    spans = []
    for clause in own:
        spans += [clause.span] if clause.understood else [term.span for term in clause.terms]
    if asked and asked.kind == "datetime":  # that question has been answered
        context = replace(situation.context, asked=None)
        situation = replace(situation, context=context, awaiting=Awaiting.OPENING)
    reading = read(said.without(spans), situation)
    reading.question = whole.question  # the app may have an answer to "is there parking on Saturdays?"
    return reading
