"""Names of people and places that the scorer has cut short."""

from __future__ import annotations

from ..message import Message
from ..result import Proposal, Reading
from ..utterance import Utterance


def lengthen_name(said: Utterance, reading: Reading) -> bool:
    """From either end of "José Luis de la Fuente" to all of it. The rest may be a town, so it is checked."""
    message = said.message
    for field in said.fields:
        proposal = reading.values.get(field.name) or reading.checks.get(field.name)
        if not (proposal and field.is_person) or field.many or said.name_parts:
            continue
        span = message.span_of_text(proposal.words)
        rest = _given_names_before(message, span) or _surname_after(message, span)
        claimed = any(each.words in message.quote(rest) for each in reading.values.values())
        if span and rest and not claimed:
            whole = range(min(span.start, rest.start), max(span.stop, rest.stop))
            text = message.quote(whole)
            reading.drop([field.name])
            among = reading.values if message.before(whole.start, "own_name") else reading.checks
            among[field.name] = Proposal(text, text, proposal.why, sure=False)
            return True
    return False


def _surname_after(message: Message, name: range) -> range:
    given = all(message.is_in("second_names", at) or message.is_hyphened(at) for at in name[1:])
    return message.after(name.stop, "noble_surname") if given else range(0)


def _given_names_before(message: Message, name: range) -> range:
    """The "María del" before "Carmen López", and not the "madre de"."""
    particle = message.before(name.start, "surname_particle")
    for start in range(max(particle.start - 2, 0), particle.start) if particle else ():
        given = range(start, particle.start)
        introduced = message.before(start, "own_name") and all(message.kind(at) == "word" for at in given)
        if introduced or all(message.is_in("second_names", at) for at in given):
            return range(start, name.start)
    return range(0)


def rejoin_place(said: Utterance, reading: Reading) -> bool:
    """As "4 Pine Avenue in Seattle" is one end of a journey, and not both."""
    ends, found = said.ranges.get("string", (None, None)), reading.values | reading.checks
    start, end = (field and found.get(field.name) for field in ends)
    if not (start and end and said.asked and said.asked in ends):
        return False
    message = said.message
    spans = message.span_of_text(start.words), message.span_of_text(end.words)
    first, second = sorted(spans, key=lambda span: span.start)
    if not message.fullmatch("in_town", range(first.stop, second.start)):
        return False
    reading.drop(field.name for field in ends if field)
    text = message.quote(range(first.start, second.stop))
    reading.checks[said.asked.name] = Proposal(text, text, "answer", sure=False)
    return True
