"""Things done to the conversation: skip, undo, cancel, "change the email"."""

from __future__ import annotations

from ..fields import NUMERIC, Field
from ..finders.options import index_of
from ..result import Act, Awaiting
from ..scene import Scene

Command = tuple[Act, Field | None]
LONGEST = 24  # tokens; anything longer is not a plain command
_NAMING_A_SLOT = (Act.CHANGE, Act.CLEAR, Act.SKIP, Act.OPTIONS)


def read_command(scene: Scene) -> bool:
    """Whether the whole message is one command. In a longer message, "cancel" is just a word."""
    message = scene.message
    if len(message.all) > LONGEST:
        return False
    if _is_an_option(scene):
        return False
    if command := _kept(scene) or _command(scene, message.all) or _declined(scene) or _bare_label(scene):
        _obey(scene, command, message.all)
    return bool(command)


def read_passing_commands(scene: Scene) -> None:
    """Commands that are plain even beside other things: "skip the phone, my email is..."."""
    message = scene.message
    for _, span in message.find("handoff_anywhere"):
        if scene.is_free(span):
            _obey(scene, (Act.HANDOFF, None), span)
    if len(message.clauses) < 2 or not message.has("command_word"):
        return
    for clause in message.clauses:
        if len(clause) <= LONGEST and scene.is_free(clause) and (command := _command(scene, clause)):
            act, field = command
            if (field and act in _NAMING_A_SLOT) or act is Act.RESTART or (act is Act.SKIP and scene.asked):
                _obey(scene, command, clause)


def _obey(scene: Scene, command: Command, span: range) -> None:
    act, field = command
    scene.reading.acts.setdefault(act, field.name if field else None)
    scene.take(span)


def _command(scene: Scene, span: range) -> Command | None:
    message = scene.message
    # What is trimmed may have been a part of it: "no comment", "I don't want to say".
    for words in dict.fromkeys(
        message.trim(span, lead, "command_tail") for lead in ("command_lead", "opener")
    ):
        possible = message.fullmatch(scene.language.any_command, words)
        for name, pattern in scene.language.commands if possible else ():
            if not (match := message.fullmatch(pattern, words)):
                continue
            if not match.groupdict().get("slot"):
                return Act(name), None
            fields = scene.called(message.span_of(match, "slot"))
            if len(fields) == 1 or scene.asked in fields:
                return Act(name), fields[0] if len(fields) == 1 else scene.asked
            if fields:  # "change the time", where there are two
                return Act.OPTIONS if name == Act.OPTIONS else Act.CHANGE, None
    return None


def _is_an_option(scene: Scene) -> bool:
    """The form's own words come first: an option may be called "Cancel" or "Help"."""
    words = scene.message.trim(scene.message.all, "command_lead", "command_tail")
    stems = tuple(scene.message.tokens[at].stem for at in words)
    return bool(scene.asked and scene.asked.options and stems in index_of(scene, scene.asked).names)


def _kept(scene: Scene) -> Command | None:
    """A "keep it" or "never mind", when a question that has an answer is asked again."""
    field, message = scene.asked, scene.message
    if not field or scene.is_open(field) or field.kind == "boolean":
        return None
    keeps = message.covered_by("keeping")
    return (
        (Act.SKIP, None)
        if keeps and all(at in keeps or message.kind(at) == "mark" for at in message.all)
        else None
    )


def _declined(scene: Scene) -> Command | None:
    """A "no" or "I don't have one", where that cannot be the answer itself."""
    field, message = scene.asked, scene.message
    if not field or field.kind == "boolean":
        return None
    if not field.slot.required and _waives(scene, field):
        return Act.SKIP, None
    cores = (message.trim(message.all, lead, "command_tail") for lead in (None, "opener"))
    core = next((core for core in cores if message.fullmatch("decline", core)), None)
    if not core:
        return None
    if (
        field.kind in NUMERIC
        and message.fullmatch("none", core)
        and (getattr(field.item, "min", 0) or 0) <= 0
    ):
        return None
    free_text = field.kind in ("string", "text") and not field.is_proper and not field.many
    if free_text and field.slot.required and message.fullmatch("nothing_to_say", core):
        return None  # "none" answers "Any allergies?"
    return Act.SKIP, None


def _waives(scene: Scene, field: Field) -> bool:
    """As in "no rush" and "no deadline". A count can be nil, so "no children" answers instead."""
    message = scene.message
    match = message.fullmatch("waiving", message.trim(message.all, None, "command_tail"))
    if not match or field.kind == "integer":
        return False
    return not match["slot"] or field in scene.called(message.span_of(match, "slot"))


def _bare_label(scene: Scene) -> Command | None:
    """As in "the email", in reply to "What would you like to change?"."""
    if scene.awaiting not in (Awaiting.CHANGE, Awaiting.SUMMARY):
        return None
    match = scene.message.fullmatch("slot", scene.message.trim(scene.message.all, "opener", "command_tail"))
    fields = scene.called(scene.message.span_of(match, "slot")) if match else []
    return (Act.CHANGE, fields[0] if len(fields) == 1 else None) if fields else None
