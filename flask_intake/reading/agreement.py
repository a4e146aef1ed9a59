"""Yes, no or neither, to the summary and to "Do you want to cancel?".

A wrong yes submits a form, and a missed one costs a turn. So a yes counts only when every other word
of the message is on a list of what may stand beside one.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable

from .questions import Asking, Question
from .result import Act, Awaiting
from .scene import Scene


def answer_to_cancel(scene: Scene) -> Act | None:
    message = scene.message
    if message.has("objection") or message.has("keep_going"):
        return Act.REFUSE
    yes = _covered(scene, "confirm_cancel")
    harmless = yes | _covered(scene, "closer") | _covered(scene, "cancelling")
    return Act.AGREE if yes and harmless.issuperset(message.all) else None


def answer_to_summary(
    scene: Scene, questions: list[Question], restated: Collection[int], wavers: bool
) -> Act | None:
    """`restated` are the tokens that repeat an answer. `wavers`: a question brings up another value."""
    message = scene.message
    core = message.trim(message.all, "command_lead", "command_tail")
    if scene.situation.awaiting == Awaiting.CHANGE and message.fullmatch("nothing", core):
        scene.take(message.all)
        return Act.AGREE

    asked = {at for question in questions if question.asking is not Asking.ACTION for at in question.span}
    harmless = _covered(scene, "no_objection")
    aside = asked | harmless | set(restated)
    yes = [span for _, span in message.find("yes") if aside.isdisjoint(span)]
    if _covered(scene, "doubt") - aside or (yes and _covered(scene, "condition") - aside):
        scene.take(_covered(scene, "doubt"))
        return Act.UNSURE
    if objection := _covered(scene, "objection") - aside:
        scene.take(objection.union(*yes))
        return Act.REFUSE
    if (
        not (yes or message.fullmatch("no_changes", core))
        or wavers
        or not _questions_are_idle(scene, questions, yes)
    ):
        return None
    accounted = aside.union(*yes)
    if not all(at in accounted or _may_accompany(scene, at, yes) for at in message.all):
        return None
    scene.take(at for at in message.all if at not in asked)
    return Act.AGREE


def _covered(scene: Scene, phrase: str) -> set[int]:
    return {at for _, span in scene.message.find(phrase) for at in span}


def _questions_are_idle(scene: Scene, questions: Iterable[Question], yes: list[range]) -> bool:
    """Whether the yes stands whatever the answers are."""
    message = scene.message
    for question in questions:
        if message.has("second_thoughts", question.span):
            return False
        # In "ok, how much is it?" the "ok" only clears the throat.
        sentence = message.sentence(question.span.start)
        if all(span.start in sentence and message.fullmatch("faint_yes", span) for span in yes[:5]):
            return False
    return True


def _may_accompany(scene: Scene, at: int, yes: list[range]) -> bool:
    message, words = scene.message, scene.language.words
    if message.keys[at] in words["assent"] or message.keys[at] in words["friendly_marks"]:
        return message.kind(at) != "number" or bool(message.before(at, "before_pronoun_one"))
    # The form's own words, in "the date is right" and "buy the tickets" but not in "ok, now the date".
    if message.kind(at) != "word" or message.stems[at] not in scene.vocabulary:
        return False
    clause = message.clause(at)
    near = range(max(clause.start, at - 8), min(clause.stop, at + 8))
    return bool(
        message.has("approving", range(at + 1, near.stop))
        or message.has("carrying_out", range(near.start, at))
    )
