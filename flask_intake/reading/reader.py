"""One message, read against the form: the steps, in order."""

from __future__ import annotations

from .acts.agreement import answer_to_summary, read_short_reply
from .acts.commands import read_command, read_passing_commands
from .acts.doubts import resolve_doubt
from .acts.questions import Asking, Question, find_questions, note_questions
from .fields import CONTACTS, WORDED
from .finders.mentions import find_mentions
from .foreign import is_foreign, keep_what_is_safe
from .labels import propose_unread, read_labels, read_spoken_labels
from .placing.evidence import doubt_names, drop_unfounded
from .placing.restraint import drop_failed_answer, drop_questioned, drop_restated, drop_small_talk
from .placing.settling import settle
from .placing.typed import place_mentions
from .placing.worded import describe_from_opening, place_words
from .result import Act, Awaiting, Reading, Situation
from .scene import Mention, Placed, Scene
from .verbatim import as_typed, is_verbatim, read_verbatim


def read(message: str, situation: Situation) -> Reading:
    scene = Scene(message.strip(), situation)
    if not scene.message.all or read_short_reply(scene) or resolve_doubt(scene) or read_command(scene):
        scene.reading.complete = True
        return scene.reading
    if corrected := _correction(scene):
        return corrected
    if scene.asked and is_verbatim(scene, scene.asked):
        return read_verbatim(scene, scene.asked, _read_parts)
    return _read_parts(scene)


def _correction(scene: Scene) -> Reading | None:
    """ "Sorry, I meant..." is about the last answer, though any words would do for the present question."""
    message, asked = scene.message, scene.asked
    recent = [field for field in scene.fields if scene.is_recent(field) and field is not asked]
    if not (asked and asked.kind in WORDED and recent and (lead := message.after(0, "taking_back"))):
        return None
    last = recent[0] if len(recent) == 1 and recent[0].kind in WORDED else None
    rest = message.trim(range(lead.stop, len(message.all)), None, "closer")
    if last and last.slot.sensitive and rest and not message.has("sentence_words", rest):
        return as_typed(last, message.quote(rest))
    if asked.kind == "text" or not message.has("misspoke", lead):
        return None
    scene.asked = last if last and not last.slot.sensitive and last.kind != "text" else None
    return _read_parts(scene)


def _read_parts(scene: Scene) -> Reading:
    unread = read_labels(scene)
    read_passing_commands(scene)
    questions = find_questions(scene)
    read_spoken_labels(scene)

    placed = place_mentions(scene, find_mentions(scene))
    place_words(scene, placed)
    asked_about = drop_questioned(scene, placed)
    drop_small_talk(scene, placed)
    drop_failed_answer(scene, placed)
    drop_unfounded(scene, placed)
    doubt_names(scene, placed)
    settle(scene, placed)
    propose_unread(scene, unread)
    if is_foreign(scene):
        return keep_what_is_safe(scene)

    restated = drop_restated(scene, placed)
    scene.take(scene.message.covered_by("small_talk"))
    reading = scene.reading
    if reading.has_answers:
        _qualify_answers(scene)
    elif not reading.acts and (act := _attitude(scene, questions, restated, asked_about)):
        reading.acts[act] = None
    note_questions(scene, questions, placed)
    describe_from_opening(scene)
    _judge(scene, placed, asked_about)
    return reading


def _qualify_answers(scene: Scene) -> None:
    reading = scene.reading
    if reading.acts.get(Act.CHANGE) in reading.answered:  # "the email is wrong, it's..."
        del reading.acts[Act.CHANGE]
    if hold := scene.message.covered_by("hold"):  # "4, but don't send it yet"
        scene.take(hold)
        reading.acts[Act.UNSURE] = None


def _attitude(
    scene: Scene, questions: list[Question], restated: set[int], asked_about: list[Mention]
) -> Act | None:
    """Agreement, doubt or small talk, in a message that gives no value."""
    message = scene.message
    if scene.awaiting in (Awaiting.SUMMARY, Awaiting.CHANGE):
        act = answer_to_summary(scene, questions, restated, asked_about)
        if act or message.has("yes"):
            return act
    elif doubt := {at for at in message.covered_by("doubt") if not scene.questioned[at]}:
        scene.take(doubt)
        return Act.UNSURE
    if any(question.asking is not Asking.ACTION for question in questions) or scene.unexplained(message.all):
        return None
    wishes = scene.awaiting != Awaiting.SUMMARY and message.has("wish")
    return Act.CHAT if wishes or scene.awaiting == Awaiting.OPENING or message.has("small_talk") else None


def _judge(scene: Scene, placed: Placed, asked_about: list[Mention]) -> None:
    """How sure each value is, and whether a model has anything to add."""
    message, reading = scene.message, scene.reading
    for field, mentions in placed.items():
        if (proposal := reading.values.get(field.name)) and field.kind not in CONTACTS:
            proposal.sure &= not any(scene.unexplained(message.around(mention.span)) for mention in mentions)
    # "Is Friday a problem?" may be a wish, as "How much is Gold?" is not.
    hinted = any(not message.has("wh", message.around(mention.span)) for mention in asked_about)
    # A yes that did not count had something beside it that may be a change.
    undecided = not reading.has_answers and reading.acts.keys() <= {Act.UNSURE}
    qualified = undecided and scene.awaiting == Awaiting.SUMMARY and message.has("yes")
    understood = reading.has_answers or bool(reading.acts or reading.question)
    sure = all(proposal.sure for proposal in reading.values.values())
    reading.complete = understood and sure and not (hinted or qualified or scene.unexplained(message.all))
