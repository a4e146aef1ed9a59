"""Changes to an earlier answer that the scorer has no candidate for. Each says whether it found one."""

from __future__ import annotations

from ..text import has_digit
from .fields import WORDED
from .meaning import is_held
from .meaning.items import is_only_about_items, with_one_changed
from .meaning.lists import list_items, plain_items, whole_list
from .message import Message
from .plain import as_typed
from .result import Act, Proposal, Reading
from .utterance import Utterance

LONGEST_AMENDMENT = 6  # tokens
_CHATTER = ("sentence_words", "negations", "objection", "stalling", "doubt", "thanks", "change_verb")


def read_corrected_secret(said: Utterance) -> Reading | None:
    """Straight after a secret, "sorry, I meant..." gives the secret again, whatever it looks like."""
    message, recent = said.message, [field for field in said.fields if said.is_recent(field)]
    if len(recent) != 1 or not (recent[0].slot.sensitive and recent[0].kind in WORDED):
        return None
    lead = message.after(0, "taking_back")
    rest = range(lead.stop, message.core.stop)
    meant = message.has("misspoke", lead) or has_digit(message.quote(rest))
    bare = lead and rest and not message.has("sentence_words", rest)
    return as_typed(recent[0], message.quote(rest)) if bare and meant else None


def lengthen_name(said: Utterance, reading: Reading) -> bool:
    """From either end of "José Luis de la Fuente" to all of it. The rest may be a town, so it is checked."""
    message = said.message
    for field in said.fields:
        proposal = reading.values.get(field.name) or reading.checks.get(field.name)
        if not (proposal and field.is_person) or field.many or said.name_parts:
            continue
        start = message.text.find(proposal.words)
        span = message.span_at(start, start + len(proposal.words))
        rest = _given_names_before(message, span) or _surname_after(message, span)
        claimed = any(each.words in message.quote(rest) for each in reading.values.values())
        if start >= 0 and rest and not claimed:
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


def take_from_lists(said: Utterance, reading: Reading) -> bool:
    """As in "drop the painting"."""
    for field in said.fields:
        items = whole_list(said, field) if field.many and field.name not in reading.answered else None
        if items is not None:
            if alone := is_only_about_items(said, field):
                reading.drop(reading.answered)  # it is no answer to "What happened?"
            among = reading.values if alone or field.options or field is said.asked else reading.checks
            among[field.name] = Proposal(items, said.message.text, "cue", sure=False)
            return True
    return False


def change_one_item(said: Utterance, reading: Reading) -> bool:
    """As in "swap the drill for a hammer", where the scorer sees only a new list."""
    for field in said.of_kind("string"):
        free = (
            field.many
            and (field is not said.asked or said.is_open(field))
            and reading.values.keys() <= {field.name}
        )
        if free and not said.questions and (items := with_one_changed(said, field)):
            reading.drop(reading.answered)
            reading.checks[field.name] = Proposal(items, said.message.text, "cue", sure=False)
            return True
    return False


def keep_every_item(said: Utterance, reading: Reading) -> bool:
    """The scorer may miss an item of a plain list, or take the "4" of "4 chairs" for another answer."""
    field, message = said.asked, said.message
    if not (field and field.many and field.kind == "string" and said.is_open(field)) or reading.acts:
        return False
    if reading.values.keys() - {field.name} or with_one_changed(said, field):
        return False
    numbers = [each.span for each in said.candidates if each.kind == "number" and not each.loose]
    items = plain_items(said, field)
    texts = list(map(message.quote, items))
    proposal = (reading.values | reading.checks).get(field.name)
    found = proposal.value if proposal else []
    short = numbers or (len(found) < len(items) and len(items) > 1)
    if not (items and short) or any(item in numbers for item in items) or found == texts:
        return False
    reading.drop(reading.answered)
    reading.checks[field.name] = Proposal(texts, message.text, "answer", sure=False)
    return True


def add_to_story(said: Utterance, reading: Reading) -> bool:
    """As in "also the box was soaked". Long after the story, that may be about anything, so it is checked."""
    stories = [field for field in said.of_kind("text") if not (said.is_open(field) or field.slot.sensitive)]
    lead = said.message.after(0, "afterthought") if stories else None
    if not lead or len(said.message.all) < lead.stop + 3 or said.questions or reading.values:
        return False
    story = max(reversed(stories), key=said.is_recent)
    reading.checks.clear()
    proposal = Proposal(f"{said.current(story)}\n{said.message.text}", said.message.text, "added")
    plain = said.is_recent(story) or not said.at_summary
    (reading.values if plain else reading.checks)[story.name] = proposal
    return True


def amend_check(said: Utterance, reading: Reading) -> bool:
    """The words after a reply to a check: "yes, and bee stings", or "no, cats". They are checked in turn."""
    message, field = said.message, next((f for f in said.fields if f.name in said.situation.checking), None)
    if not (field and said.check_answer) or len(said.situation.checking) > 1 or reading.has_answers:
        return False
    start = next((at for at in message.core if at not in said.used and message.kind(at) != "mark"), None)
    rest = range(start or 0, message.core.stop)
    adds = field.many and message.is_in("list_and", rest.start)
    rest = message.trim(rest[adds:], "name_lead_in", "adding")
    chatter = any(message.has(each, rest) for each in _CHATTER) or said.questions
    if not start or field.kind not in ("string", "name") or chatter or all(map(message.is_glue, rest)):
        return False
    text = message.quote(rest)
    if adds and said.check_answer is Act.AGREE:
        value = [*said.situation.checking[field.name], *list_items(said, text)]
        reading.checks[field.name] = Proposal(value, text, "added", sure=False)
    elif field.many and not said.is_open(field):
        return False  # "no, the drill" may name an item to add or to remove, and is seldom the whole list
    elif said.check_answer is Act.REFUSE and not adds and len(rest) <= LONGEST_AMENDMENT:
        reading.checks[field.name] = Proposal(text, text, "answer", sure=False)
    return reading.has_answers


def reverse_reply(said: Utterance, reading: Reading) -> bool:
    """As in "oh wait, yes", straight after a no. It may be for the next question, so it is checked."""
    message, recent = said.message, [field for field in said.fields if said.is_recent(field)]
    if reading.has_answers or len(recent) != 1 or recent[0].kind != "boolean":
        return False
    held = said.current(recent[0])
    for _, reply in message.find("no" if held else "yes_word")[:1]:
        lead = range(reply.start)
        if len(lead) < 5 and (message.has("stalling", lead) or message.has("meant_instead", lead)):
            reading.checks[recent[0].name] = Proposal(not held, message.quote(reply), "cue", sure=False)
    return reading.has_answers


def reopen_rejected(said: Utterance, reading: Reading) -> bool:
    """As in "not June 20", with no other day."""
    if not reading.has_answers:
        for field in said.fields:
            if any(each.rejected and is_held(said, field, each) for each in said.candidates_for(field)):
                reading.acts[Act.CHANGE] = field.name
    return Act.CHANGE in reading.acts


# In the order in which they are tried.
REPAIRS = (
    lengthen_name,
    take_from_lists,
    change_one_item,
    keep_every_item,
    add_to_story,
    amend_check,
    reverse_reply,
    reopen_rejected,
)
