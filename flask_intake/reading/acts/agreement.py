"""Yes, no or neither, to the summary and to "Do you want to cancel?".

A wrong yes submits a form, and a missed one costs a turn. So a yes counts only when every other word
of the message is on a list of what may stand beside one.
"""

from __future__ import annotations

from collections.abc import Collection

from ..fields import TOPIC
from ..result import Act, Awaiting
from ..scene import Mention, Scene
from .questions import Asking, Question


def read_short_reply(scene: Scene) -> bool:
    """Whether the message is only a word or two in reply to a question that is not about a slot."""
    message, act = scene.message, None
    if scene.awaiting == Awaiting.CANCEL:
        act = _answer_to_cancel(scene)
    elif scene.awaiting == Awaiting.SUMMARY:  # the commonest message of all, spared the other steps
        act = Act.AGREE if len(message.all) == 1 and message.fullmatch("yes_word", message.all) else None
    elif scene.awaiting == Awaiting.CHANGE:
        act = (
            Act.AGREE if message.fullmatch("nothing", message.trim(message.all, "opener", "closer")) else None
        )
    if act:
        scene.reading.acts[act] = None
    return bool(act)


def _answer_to_cancel(scene: Scene) -> Act | None:
    message = scene.message
    if message.has("objection") or message.has("keep_going"):
        said = message.covered_by("objection") | message.covered_by("keep_going")
        plain = all(at in said or message.kind(at) == "mark" or scene.is_common(at) for at in message.all)
        return Act.REFUSE if plain else None
    yes = message.covered_by("confirm_cancel")
    harmless = yes | message.covered_by("closer") | message.covered_by("cancelling")
    return Act.AGREE if yes and harmless.issuperset(message.all) else None


def answer_to_summary(
    scene: Scene, questions: list[Question], restated: Collection[int], asked_about: list[Mention]
) -> Act | None:
    """`restated`: the tokens that repeat an answer. `asked_about`: other values that questions raise."""
    message = scene.message
    asked = {at for question in questions if question.asking is not Asking.ACTION for at in question.span}
    aside = asked.union(message.covered_by("no_objection"), restated)
    yes = [span for _, span in message.find("yes") if aside.isdisjoint(span) and _affirms(scene, span)]
    doubt = message.covered_by("doubt") - aside
    objection = message.covered_by("objection") - aside - doubt
    conditional = yes and message.covered_by("condition") - aside
    if doubt or objection or conditional:
        scene.take(doubt.union(objection, *yes))
        return Act.REFUSE if objection and not conditional else Act.UNSURE
    whole = any(not _is_partial(scene, span) for span in yes) or message.has("no_changes")
    if not whole or _trails_off(scene, questions):
        return None
    if not all(_is_idle(scene, question, yes) for question in questions) or any(
        _wavers(scene, m) for m in asked_about
    ):
        return None
    accounted = aside.union(message.covered_by("assenting"), message.covered_by("thanks"), *yes)
    if not all(at in accounted or _may_accompany(scene, at) for at in message.all):
        return None
    scene.take(message.all)
    return Act.AGREE


def _affirms(scene: Scene, span: range) -> bool:
    """ "Right" does in "that's right", and does not in "make it right"."""
    message = scene.message
    if not message.fullmatch("praise", span) or span.start == message.clause(span.start).start:
        return True
    return bool(message.before(span.start, "before_praise"))


def _is_partial(scene: Scene, yes: range) -> bool:
    """ "The date is right" says nothing of the other answers."""
    stems = {scene.message.stems[at] for at in scene.message.lead_up(yes.start)} - scene.purpose
    return len(scene.fields) > 1 and any(field.weigh([s]) >= TOPIC for field in scene.fields for s in stems)


def _trails_off(scene: Scene, questions: list[Question]) -> bool:
    """Whether more is to come: "yes, and", "ok, one more thing"."""
    message = scene.message
    if message.text.endswith("…") or message.before(len(message.all), "trailing_off"):
        return True
    if message.before(len(message.all), "yes"):  # "spot on" and "carry on" don't dangle
        return False
    end = message.trim(message.all, None, "closer").stop
    asking = questions and questions[-1].span.stop >= end
    return bool(
        message.before(end, "announcing") or (not asking and message.before(len(message.all), "dangling"))
    )


def _is_idle(scene: Scene, question: Question, yes: list[range]) -> bool:
    """Whether the yes stands, whatever the answer to the question."""
    message = scene.message
    if message.has("second_thoughts", question.span) or message.after(question.span.start, "about_us"):
        return False
    if any(scene.released.get(at) in ("date", "time", "choice") for at in question.span):
        return False
    for _, lead in message.find("regarding"):  # "what about the date?" has a doubt about an answer
        if (
            lead.start in question.span
            and lead.stop in question.span
            and scene.called(range(lead.stop, lead.stop + 1))
        ):
            return False
    # In "ok, how much is it?" the "ok" only clears the throat.
    return not all(message.fullmatch("faint_yes", span) for span in yes)


def _wavers(scene: Scene, mention: Mention) -> bool:
    """ "Is it at the Town Hall?" does, if it is not. "When does it reach Oslo?" does not."""
    return mention.kind != "phrase" or not scene.message.has("wh", scene.message.around(mention.span))


def _may_accompany(scene: Scene, at: int) -> bool:
    message = scene.message
    if message.is_in("assent", at) or message.is_in("friendly_marks", at):
        return True
    # The form's own words, in "the date is right" and "buy the tickets" but not in "ok, now the date".
    if message.kind(at) != "word" or message.stems[at] not in scene.vocabulary:
        return False
    near = message.around(range(at, at + 1))
    before, after = range(near.start, at), range(at + 1, near.stop)
    confirmed = message.stems[at] in scene.purpose and (
        message.has("confirming", before) or any(_bids(scene, verb) for verb in (*before, at))
    )
    return confirmed or message.has("carrying_out", before) or message.has("approving", after)


def _bids(scene: Scene, at: int) -> bool:
    """Whether it tells the form to do what it is for: "renew it", where it renews a permit."""
    message = scene.message
    opens = at == message.clause(at).start or message.before(at, "before_bidding")
    return bool(opens and message.stems[at] in scene.purpose and message.after(at + 1, "object"))
