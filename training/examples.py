"""A labelled turn as examples to learn from: each contest that the reader holds, and its right guesses."""

import datetime as dt
import json
from functools import cache

from flask_intake import Invalid
from flask_intake.context import Context
from flask_intake.reading import Awaiting, Situation
from flask_intake.reading.assignment import Assignment
from flask_intake.reading.candidates import NOTHING, UNREADABLE
from flask_intake.reading.meaning import values_of
from flask_intake.reading.scoring import contests_for
from flask_intake.reading.scoring.agreement import objections
from flask_intake.reading.scoring.clues import Clues
from flask_intake.reading.scoring.trust import right_or_not
from flask_intake.reading.scoring.worded import WordedScores, next_item
from flask_intake.reading.utterance import Utterance
from flask_intake.wording import parse_locale, words_for

from .turns import AT_SUMMARY, fits, now_of, plain, slot_of

# Where a label accepts a shorter wording too, these are still best kept whole.
WHOLE = ("address", "place", "subject", "title")


@cache
def _slots(declared):
    return {name: slot_of(slot).named(name) for name, slot in json.loads(declared).items()}


def utterance_of(turn):
    form, known = turn["declared"], turn["known"]
    slots = _slots(json.dumps(form["slots"]))
    at_summary = turn["stage"] in AT_SUMMARY
    asked = None if at_summary else turn["asked"] or next(iter(slots))
    locale, pack = parse_locale(form.get("locale")), turn.get("pack")
    context = Context(now_of(turn), locale=locale, words=words_for(None, pack and str(pack)), asked=asked)
    # In a real conversation a slot has just been answered. A prefilled one has none.
    recent = [name for name in slots if name in known][-1:] if turn.get("recent") else []
    if turn.get("reordered") and asked:
        slots = {asked: slots[asked]} | slots
    later = turn.get("recent") and turn["asked"] not in (None, next(iter(form["slots"])))
    awaiting = Awaiting.ANSWER if known or later else Awaiting.OPENING
    situation = Situation(
        slots,
        context,
        values={name: slots[name].parse(value, context) for name, value in known.items() if value != []},
        awaiting=Awaiting.SUMMARY if at_summary else awaiting,
        recent=recent,
        purpose=form["description"],
    )
    return Utterance(turn["text"], situation)


def examples_of(turn, scorer):
    """Pairs of all the guesses in a contest, and those that are right."""
    said = utterance_of(turn)
    if turn["stage"] in AT_SUMMARY:
        guesses = objections(Clues(said, scorer))
        yield guesses, guesses[:1] if turn["stage"] == "confirm" else guesses[1:]
    if turn.get("only_agreement"):
        return
    clues = Clues(said, scorer)
    contests = contests_for(clues, glance=False)
    values, may = _with_whole_name(said, turn["values"]), turn["may"]
    for contest in contests:
        field, guesses = contest.field, contest.guesses
        wanted, allowed = values.get(field.name, []), may.get(field.name, [])
        if field.kind in ("string", "name") and field is not said.asked and (wanted or not allowed):
            glance = WordedScores(clues).glance(field).guesses
            yield glance, [glance[bool(wanted)]]
        if field.many:
            yield from _list_examples(clues, contest, wanted, allowed, contests)
            continue
        right = _giving(said, field, guesses, wanted + allowed)
        if right and field.topic in WHOLE and right[0].candidate.kind == "words":
            right = _fullest(said.message, right)
        if field.kind == "datetime" and not right:
            wanted = []  # only its other half was given
        # A story that may be kept should be.
        if not wanted and not (field.kind == "text" and right):
            right.append(guesses[0])
        yield guesses, right or [guess for guess in guesses if guess.candidate is UNREADABLE]


def verdicts_of(turn, fitted, scorer):
    """The same for the second look: whether each winner under the `fitted` scorer was right."""
    said = utterance_of(turn)
    assignment, values = Assignment(said, fitted), _with_whole_name(said, turn["values"])
    assignment.clues.score = scorer
    for contest, pick in assignment.winners.items():
        field, first = pick.field, pick.candidates[0]
        accepted = values.get(field.name, []) + turn["may"].get(field.name, [])
        if field.many:
            items = [item for each in accepted[:1] for item in each]
            right = all(_gives(said, field, each, items) for each in pick.candidates)
            new_items = len(items) - len(said.current(field) or ())
            right &= bool(field.options) or len(pick.candidates) >= new_items
        else:
            right = any(_gives(said, field, each, accepted) for each in pick.candidates)
        guesses = right_or_not(assignment.clues, contest, first, pick.probability, set(assignment.claimed))
        yield guesses, [guesses[right]]


def _fullest(message, guesses):
    sizes = [sum(not message.is_glue(at) for at in guess.candidate.span) for guess in guesses]
    return [guess for guess, size in zip(guesses, sizes, strict=True) if size == max(sizes)]


def _with_whole_name(said, values):
    """The reader finds a whole name for the first-name slot, and parts it afterwards."""
    first, last = said.name_parts or (None, None)
    if first and last and first.name in values and last.name in values:
        one, other = values[first.name][0], values[last.name][0]
        for whole in (f"{one} {other}", f"{other}, {one}"):
            if whole.lower() in said.message.text.lower():
                others = {name: each for name, each in values.items() if name != last.name}
                return others | {first.name: [whole]}
    return values


def _giving(said, field, guesses, accepted):
    return [each for each in guesses if each.candidate.span and _gives(said, field, each.candidate, accepted)]


def _gives(said, field, candidate, accepted):
    if not accepted:
        return False
    if accepted == ["*"]:  # the label doesn't say which value, so any plain one may be it
        return not candidate.rejected and (
            not candidate.loose
            or candidate.kind == "party"
            or not any(each.kind == candidate.kind and not each.loose for each in said.candidates)
        )
    try:
        values = values_of(said, field, candidate)
        if field.kind == "datetime":
            moments = [dt.datetime.fromisoformat(each) for each in accepted]
            return any(value in (each, each.date(), each.time()) for value in values for each in moments)
        if candidate.kind in ("words", "option"):
            return fits(values[0], accepted)
        return any(fits(field.item.dump(field.item.parse(value, said.context)), accepted) for value in values)
    except Invalid:
        return False


def _list_examples(clues, contest, wanted, allowed, contests):
    said = clues.said
    field, guesses = contest.field, contest.guesses
    held = plain(list(said.current(field) or ()))
    items = [item for each in (wanted + allowed)[:1] if each != "*" for item in each]
    new = [item for item in items if plain(item) not in held]
    if allowed and not wanted:
        return
    if field.options:
        if guesses[1].candidate is UNREADABLE:
            offered = (
                guess.candidate for other in contests if other.field is field for guess in other.guesses
            )
            found = {field.options[each.values[0]].value for each in offered if each.span}
            yield guesses, guesses[1:] if set(new) - found else guesses[:1]
        else:
            yield guesses, guesses[1:] if _gives(said, field, guesses[1].candidate, items) else guesses[:1]
        return
    text = said.message.text.lower()
    stated = [item for item in items if item in new or item.lower() in text]
    for item in sorted(stated, key=lambda item: text.find(item.lower())):
        right = _giving(said, field, guesses, [item])
        yield guesses, right or [guess for guess in guesses if guess.candidate is UNREADABLE]
        if not right:
            return
        guesses = next_item(clues, contest, right[0].candidate).guesses
    yield guesses, [guess for guess in guesses if guess.candidate is NOTHING]
