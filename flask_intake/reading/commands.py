"""Things done to the conversation: skip, undo, cancel, "change the email"."""

from __future__ import annotations

from .fields import CHOSEN, NUMERIC, Field
from .finders.choices import index_of
from .result import Act, Awaiting
from .scene import Scene

LONGEST = 24  # tokens; anything longer is not a plain command
_NAMING_A_SLOT = (Act.CHANGE, Act.CLEAR, Act.SKIP, Act.OPTIONS)


def read_command(scene: Scene) -> bool:
    """Whether the whole message is one command. In a longer message, "cancel" is just a word."""
    message = scene.message
    if len(message.all) > LONGEST or _is_an_option(scene):
        return False
    command = _command(scene, message.all) or _declined(scene) or _bare_label(scene)
    if command:
        act, field = command
        scene.reading.acts[act] = field.name if field else None
        scene.take(message.all)
    return bool(command)


def read_passing_commands(scene: Scene) -> None:
    """Commands that are plain even beside other things: "skip the phone, my email is..."."""
    message = scene.message
    for _, span in message.find("handoff_anywhere"):
        if scene.is_free(span):
            scene.reading.acts[Act.HANDOFF] = None
            scene.take(span)
    for clause in message.clauses if len(message.clauses) > 1 else ():
        if len(clause) > LONGEST or not scene.is_free(clause) or not message.has("command_word", clause):
            continue
        act, field = _command(scene, clause) or (None, None)
        if (field and act in _NAMING_A_SLOT) or act is Act.RESTART or (act is Act.SKIP and scene.asked):
            scene.reading.acts.setdefault(act, field.name if field else None)
            scene.take(clause)


def _command(scene: Scene, span: range) -> tuple[Act, Field | None] | None:
    message = scene.message
    core = message.trim(span, "command_lead", "command_tail")
    # What is trimmed may have been a part of it: "what do you have for now", "no comment".
    for words in dict.fromkeys([core, message.trim(span, "opener", "command_tail")]):
        if not message.fullmatch("any_command", words):
            continue
        for name in scene.language.data["commands"]:
            for pattern in scene.language.patterns("commands", name):
                if not (match := message.fullmatch(pattern, words)):
                    continue
                if not match.groupdict().get("slot"):
                    return Act(name), None
                if fields := scene.called(message.span_of(match, "slot")):
                    if len(fields) == 1 or scene.asked in fields:
                        return Act(name), fields[0] if len(fields) == 1 else scene.asked
                    return (Act.OPTIONS if name == Act.OPTIONS else Act.CHANGE), None
    return None


def _is_an_option(scene: Scene) -> bool:
    """The form's own words come first: an option may be called "Cancel" or "Help"."""
    if not (scene.asked and scene.asked.kind in CHOSEN):
        return False
    message = scene.message
    core = message.trim(message.all, "command_lead", "command_tail")
    return tuple(message.tokens[at].stem for at in core) in index_of(scene, scene.asked).names


def _declined(scene: Scene) -> tuple[Act, None] | None:
    """A "no" or "I don't have one", where that cannot be the answer itself."""
    field, message = scene.asked, scene.message
    if not field or field.kind == "boolean" or scene.situation.offered:
        return None
    core = message.trim(message.all, "opener", "command_tail")
    if not (message.fullmatch("decline", core) or message.fullmatch("decline", message.all)):
        return None
    if (
        field.kind in NUMERIC
        and message.fullmatch("none", core)
        and (getattr(field.item, "min", 0) or 0) <= 0
    ):
        return None
    if field.many and not getattr(field.slot, "min", 1):
        return None
    if field.kind in ("string", "text") and field.slot.required and message.fullmatch("nothing_to_say", core):
        return None  # "none" answers "Any allergies?"
    return Act.SKIP, None


def _bare_label(scene: Scene) -> tuple[Act, Field | None] | None:
    """ "The email", in reply to "What would you like to change?"."""
    message = scene.message
    if scene.situation.awaiting not in (Awaiting.CHANGE, Awaiting.SUMMARY):
        return None
    match = message.fullmatch("slot", message.trim(message.all, "command_lead", "command_tail"))
    fields = scene.called(message.span_of(match, "slot")) if match else []
    if not fields or (scene.situation.awaiting == Awaiting.SUMMARY and fields[0].kind == "boolean"):
        return None
    return Act.CHANGE, fields[0] if len(fields) == 1 else None
