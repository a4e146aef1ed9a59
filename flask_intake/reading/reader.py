"""One message, read against the form: the steps, in order."""

from __future__ import annotations

from ..errors import Invalid
from ..text import fold
from .agreement import answer_to_cancel, answer_to_summary
from .assignment import Placed, place_mentions
from .commands import read_command, read_passing_commands
from .doubts import resolve_doubt
from .fields import WORDED, Field
from .foreign import is_foreign, keep_what_is_safe
from .freetext import describe_from_opening, place_words
from .labels import find_labels, read_labels, read_spoken_labels
from .mentions import find_mentions
from .questions import Asking, Question, find_questions
from .result import Act, Awaiting, Proposal, Reading, Situation
from .scene import Scene
from .settling import settle
from .value import read_field


def read(message: str, situation: Situation) -> Reading:
    scene = Scene(message.strip(), situation)
    if not scene.message.tokens:
        return Reading(complete=True)
    if _read_whole(scene):
        scene.reading.complete = True
        return scene.reading
    if scene.asked and (
        scene.asked.kind == "text" or (scene.asked.kind in WORDED and scene.asked.slot.sensitive)
    ):
        return _verbatim(scene, scene.asked)
    return _read_parts(scene)


def _read_whole(scene: Scene) -> bool:
    """Whether the message is one short thing: a reply to a yes-or-no of ours, or a command."""
    if scene.situation.awaiting == Awaiting.CANCEL and len(scene.message.all) < 12:
        act = answer_to_cancel(scene)
        if act and not (
            act is Act.REFUSE and any(token.kind not in ("word", "mark") for token in scene.message.tokens)
        ):
            scene.reading.acts[act] = None
            return not scene.unexplained_names(scene.message.all) or act is Act.AGREE
    if scene.situation.awaiting == Awaiting.CHANGE:
        core = scene.message.trim(scene.message.all, "opener", "command_tail")
        if scene.message.fullmatch("nothing", core):
            scene.reading.acts[Act.AGREE] = None
            return True
    return resolve_doubt(scene) or read_command(scene)


def _verbatim(scene: Scene, field: Field) -> Reading:
    """Long text and secrets are kept as typed, unless the message is plainly about something else."""
    message = scene.message
    core = message.trim(message.all, "opener", "command_tail")
    labels = find_labels(scene)
    aside = message.fullmatch("about_us", core) or message.fullmatch("small_talk", core)
    if field.kind != "text":
        aside = message.fullmatch("about_us", core) or (
            message.keys[-1] == "?" and " " in message.text and find_questions(scene)
        )
    if aside or (labels and labels[0][1].start == 0):
        return _read_parts(scene) if labels else _aside(scene)
    opening = scene.situation.awaiting == Awaiting.OPENING
    if (
        len(message.all) < 40
        and " " in message.text
        and (opening or message.has("correction") or message.has("link_is"))
    ):
        other = Scene(message.text, scene.situation)
        other.asked = None
        reading = _read_parts(other)
        given = reading.values.keys() | reading.doubts.keys()
        named = any(f.name in given and f.weigh(message.stems) for f in other.fields)
        if reading.complete and not reading.question and (named or (given and other.corrects) or opening):
            return reading
        if opening and field.name in reading.values:
            return reading
    text = read_field(field.slot, field.name, message.text, scene.situation).values[field.name].value
    return Reading({field.name: Proposal(text, message.text, "answer")}, complete=True)


def _aside(scene: Scene) -> Reading:
    if scene.message.has("about_us") or scene.message.keys[-1] == "?":
        return Reading(question=scene.message.text, complete=True)
    return Reading(acts={Act.CHAT: None}, complete=True)


def _read_parts(scene: Scene) -> Reading:
    read_labels(scene, find_labels(scene))
    labelled = set(scene.reading.values)
    read_passing_commands(scene)
    questions = find_questions(scene)
    read_spoken_labels(scene)
    placed = place_mentions(scene, find_mentions(scene))
    place_words(scene, placed)
    wavers = _set_aside_mentioned(scene, placed)
    _keep_good_answers(scene, placed)
    settle(scene, placed)
    _refuse_unread_labels(scene)
    if is_foreign(scene):
        return keep_what_is_safe(scene, labelled)

    restated = _drop_restated(scene, placed)
    _read_attitude(scene, questions, restated, wavers)
    _note_question(scene, questions, placed)
    describe_from_opening(scene)
    _judge_completeness(scene, placed)
    return scene.reading


def _set_aside_mentioned(scene: Scene, placed: Placed) -> bool:
    """Drop the values that are only asked about. Returns whether any of them is news."""
    wavers = False
    for field in list(placed):
        for mention in placed[field]:
            if scene.questioned[mention.span.start] and mention.kind != "boolean":
                open_question = scene.message.has("wh", scene.message.clause(mention.span.start))
                same = any(_is_current(scene, field, value) for value in mention.by_field.get(field, ()))
                wavers |= not same and not (mention.kind == "phrase" and open_question)
                scene.hidden |= not same and not open_question
        placed[field] = [mention for mention in placed[field] if not scene.questioned[mention.span.start]]
        if not placed[field]:
            del placed[field]
    return wavers


def _keep_good_answers(scene: Scene, placed: Placed) -> None:
    """A value among words that aren't understood may be small talk: "I rang yesterday about this"."""
    for field in list(placed):
        for mention in placed[field]:
            scene.take(mention.span)
    for field in list(placed):
        if field is scene.asked or scene.is_open(field) or scene.corrects:
            continue
        for mention in placed[field]:
            near = scene.around(mention.span)
            if (
                mention.kind in ("date", "choice")
                and scene.unexplained(near)
                and not field.weigh(scene.message.stems[at] for at in near)
            ):
                scene.release(mention.span)
                placed.pop(field, None)


def _refuse_unread_labels(scene: Scene) -> None:
    reading = scene.reading
    for field, span in scene.labelled.items():
        if not any(
            field.name in found for found in (reading.values, reading.doubts, reading.halves, reading.refused)
        ):
            words = scene.message.quote(span)
            reading.values[field.name] = Proposal(
                words, words, "label", sure=False
            )  # the slot says what is wrong


def _is_current(scene: Scene, field: Field, value: object) -> bool:
    current = scene.current(field)
    if current is None:
        return False
    if field.kind in WORDED and isinstance(value, str) and isinstance(current, str):
        return fold(value).removeprefix("the ") == fold(current).removeprefix("the ")
    try:
        return bool(field.slot.parse(value, scene.context) == current)
    except Invalid:
        return False


def _drop_restated(scene: Scene, placed: Placed) -> set[int]:
    """At the summary, an answer said again changes nothing. Returns the tokens that said so."""
    restated: set[int] = set()
    if scene.situation.awaiting != Awaiting.SUMMARY or scene.corrects:
        return restated
    for field, mentions in placed.items():
        proposal = scene.reading.values.get(field.name)
        if proposal and proposal.why != "guess" and _is_current(scene, field, proposal.value):
            if scene.message.has("yes"):
                del scene.reading.values[field.name]
            restated.update(
                at for m in mentions for at in (*m.span, *m.unit) if at in m.span or scene.is_known(at)
            )
    return restated


def _read_attitude(scene: Scene, questions: list[Question], restated: set[int], wavers: bool) -> None:
    """Agreement, doubt or small talk, in a message that gives no value."""
    message, reading, awaiting = scene.message, scene.reading, scene.situation.awaiting
    for _, span in message.find("small_talk"):
        scene.take(span)
    if scene.has_answers or reading.acts:
        return
    act = None
    if awaiting in (Awaiting.SUMMARY, Awaiting.CHANGE):
        act = answer_to_summary(scene, questions, restated, wavers)
    elif doubt := next((span for _, span in message.find("doubt") if not scene.questioned[span.start]), None):
        scene.take(doubt)
        act = Act.UNSURE
    if not act and not any(q.asking is not Asking.ACTION for q in questions):
        friendly = awaiting == Awaiting.OPENING or message.has("small_talk") or message.has("wish")
        if (
            friendly
            and not scene.unexplained(message.all)
            and not (awaiting == Awaiting.SUMMARY and message.has("yes"))
        ):
            act = Act.CHAT
    if act:
        reading.acts[act] = None


def _note_question(scene: Scene, questions: list[Question], placed: Placed) -> None:
    message, reading = scene.message, scene.reading
    given = {mention.span.start for mentions in placed.values() for mention in mentions}
    asked = [
        question.span
        for question in questions
        if given.isdisjoint(question.span)
        and (question.asking is not Asking.ACTION or scene.unexplained(question.span))
    ]
    if (
        not (questions or scene.has_answers or reading.acts)
        and message.keys[-1] == "?"
        and not message.has("yes")
    ):
        asked = [message.all] if len(message.all) > 1 else []
        scene.hidden = True
    if asked:
        reading.question = " ".join(message.quote(span) for span in asked)
    for question in questions:
        if question.asking is Asking.FACT or (
            question.asking is Asking.AVAILABILITY and Act.AGREE in reading.acts
        ):
            scene.take(question.span)


def _judge_completeness(scene: Scene, placed: Placed) -> None:
    reading = scene.reading
    for field, mentions in placed.items():
        proposal = reading.values.get(field.name)
        if proposal and mentions[0].kind not in ("email", "phone", "url", "code"):
            proposal.sure &= not any(
                scene.unexplained(scene.around(mention.span)) for mention in mentions[:5]
            )
    understood = scene.has_answers or bool(reading.acts) or bool(reading.question)
    sure = all(proposal.sure for proposal in reading.values.values())
    reading.complete = understood and sure and not scene.hidden and not scene.unexplained(scene.message.all)
