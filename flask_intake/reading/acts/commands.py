"""Things done to the conversation: skip, undo, cancel, "change the email"."""

from __future__ import annotations

from ..fields import NUMERIC, WORDED, Field
from ..result import Act, Awaiting, Reading
from ..utterance import Utterance

Command = tuple[Act, Field | None]
LONGEST = 24  # tokens; anything longer is not a plain command
_HANDOFF: Command = Act.HANDOFF, None
_CANCEL: Command = Act.CANCEL, None
_NAMING_A_SLOT = (Act.CHANGE, Act.CLEAR, Act.SKIP, Act.OPTIONS, Act.WHY)


def read_command(said: Utterance) -> Reading | None:
    """The command that is the whole message. In a longer message, "cancel" is just a word."""
    message = said.message
    if len(message.all) > LONGEST or _is_an_option(said):
        return None
    command = _kept(said) or _command(said, message.all) or _gives_up(said)
    command = command or _declined(said) or _bare_label(said) or _evaded(said)
    return command and Reading(acts={command[0]: command[1].name if command[1] else None}, complete=True)


def read_passing_commands(said: Utterance, reading: Reading) -> None:
    """Commands that are plain even beside other things: "skip the phone, my email is..."."""
    message = said.message
    story = said.asked and said.asked.kind == "text"
    found: list[tuple[Command, range]] = [(_HANDOFF, span) for _, span in message.find("handoff_anywhere")]
    if len(message.clauses) > 1 and message.has("command_word"):
        for clause in message.clauses:
            if len(clause) <= LONGEST and (command := _command(said, clause)):
                act, field = command
                skips = act is Act.SKIP and said.asked
                if (field and act in _NAMING_A_SLOT) or act in (Act.RESTART, Act.FINISH_LATER) or skips:
                    found.append((command, clause))
    for (act, field), span in found:
        if said.used.isdisjoint(span) and not (story and len(message.all) > len(span) + 6):
            reading.acts.setdefault(act, field.name if field else None)
            if not field or act is not Act.CHANGE:  # "the email is wrong" also tells what the rest is about
                said.used.update(span)


def _command(said: Utterance, span: range) -> Command | None:
    message = said.message
    # What is trimmed may have been a part of it: "no comment", "I don't want to say".
    cores = (message.trim(span, lead, "command_tail") for lead in ("command_lead", "opener", None))
    for words in dict.fromkeys(cores):
        if not message.fullmatch(said.language.any_command, words):
            continue
        for name, pattern in said.language.commands:
            if not (match := message.fullmatch(pattern, words)):
                continue
            if not match.groupdict().get("slot"):
                return Act(name), None
            fields = said.called(message.span_of(match, "slot"))
            if len(fields) == 1 or said.asked in fields:
                return Act(name), fields[0] if len(fields) == 1 else said.asked
            if fields:  # "change the time", where there are two
                return Act(name) if name in (Act.OPTIONS, Act.WHY) else Act.CHANGE, None
    return None


def _gives_up(said: Utterance) -> Command | None:
    """As in "this takes too long, forget it". In a story, "I changed my mind, cancel it" is an answer."""
    message = said.message
    if len(message.clauses) < 2:
        return None
    telling = said.awaiting == Awaiting.OPENING or (said.asked and said.asked.kind == "text")
    rest = [each for each in message.clauses if telling or not message.fullmatch("fed_up", each)]
    return _CANCEL if rest and all(_command(said, each) == _CANCEL for each in rest) else None


def _is_an_option(said: Utterance) -> bool:
    """The form's own words come first: an option may be called "Cancel" or "Help"."""
    field, message = said.asked, said.message
    if not field or not field.options:
        return False
    names = said.option_names(field)
    words = message.trim(message.all, "command_lead", "command_tail")
    stems = tuple(message.tokens[at].stem for at in words)
    return stems in names.names or (len(stems) == 1 and stems[0] in names.words)


def _kept(said: Utterance) -> Command | None:
    """A "keep it" or "never mind", when a question that has an answer is asked again."""
    field, message = said.asked, said.message
    if not field or said.is_open(field) or field.kind == "boolean":
        return None
    keeps = message.covered_by("keeping")
    only_keeps = keeps and all(at in keeps or message.kind(at) == "mark" for at in message.all)
    return (Act.SKIP, None) if only_keeps else None


def _declined(said: Utterance) -> Command | None:
    """A "no" or "I don't have one", where that cannot be the answer itself."""
    field, message = said.asked, said.message
    if not field or field.kind == "boolean":
        return None
    if not field.slot.required and _waives(said, field):
        return Act.SKIP, None
    cores = (message.trim(message.all, lead, "command_tail") for lead in (None, "opener"))
    core = next((core for core in cores if message.fullmatch("decline", core)), None)
    if not core:
        return None
    # "None" answers "How many children?" and "Any allergies?", as "no thanks" does not.
    if message.fullmatch("nothing_to_say", core) and not message.has("thanks"):
        if field.kind in NUMERIC and (getattr(field.item, "min", 0) or 0) <= 0:
            return None
        if field.takes_none:
            return None
    if field.slot.takes_empty:
        return None
    return Act.SKIP, None


def _waives(said: Utterance, field: Field) -> bool:
    """As in "no rush" and "no deadline". A count can be nil, so "no children" answers instead."""
    message = said.message
    match = message.fullmatch("waiving", message.trim(message.all, None, "command_tail"))
    if not match or field.kind == "integer":
        return False
    return not match["slot"] or field in said.called(message.span_of(match, "slot"))


def _evaded(said: Utterance) -> Command | None:
    """A doubt, a plea for time or a pleasantry, and nothing else."""
    message = said.message
    if not said.asked:
        return None
    core = message.trim(message.all, "evasion_lead", "command_tail")
    acts = (("stalling", Act.WAIT), ("not_knowing", Act.UNSURE), ("small_talk", Act.CHAT))
    says_none = said.asked.slot.takes_empty and message.fullmatch("nothing_to_list", core)
    takes_words = said.asked.kind in WORDED and not (said.asked.slot.sensitive or says_none)
    if takes_words and message.fullmatch("mere_reply", message.trim(message.all, None, "closer")):
        return Act.WAIT if message.has("stalling") else Act.CHAT, None  # "ok" is nobody's name
    if said.asked.kind in ("string", "name", "phone") and message.fullmatch("not_noted", core):
        return Act.UNSURE, None
    return next(((act, None) for phrase, act in acts if message.fullmatch(phrase, core)), None)


def _bare_label(said: Utterance) -> Command | None:
    """As in "the email", in reply to "What would you like to change?"."""
    if not said.at_summary or said.message.fullmatch("no", said.message.core):  # it is no "number" here
        return None
    match = said.message.fullmatch("slot", said.message.trim(said.message.all, "opener", "command_tail"))
    fields = said.called(said.message.span_of(match, "slot")) if match else []
    return (Act.CHANGE, fields[0] if len(fields) == 1 else None) if fields else None
