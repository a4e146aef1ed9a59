"""Yes, no or neither: to the summary, to a check, and to "Do you want to cancel?".

A wrong yes submits a form, and a missed one costs a turn. So the scorer's yes counts only if it is nearly
certain, and never past a negation, a condition, a number or a mention of anything on the card.
"""

from __future__ import annotations

from ..fields import Cue
from ..message import Message
from ..result import Act
from ..scoring.agreement import objections
from ..scoring.clues import Clues
from ..scoring.contest import scorer_for, weigh
from ..utterance import Utterance

AGREED = 0.85
AGREED_IF_LISTED = 0.5  # where every word is on a list of harmless ones: "ok looks good", "yes sir"
_FAINT_FORMS = ("one", "word", "plain", "short")  # "the one", and everyday words that hint at an option
_TRAILING_OFF = ("…", "..")
LONGEST = 60  # tokens: nobody takes more to say yes


def is_plain_yes(message: Message) -> bool:
    """As in "yes please", which leaves nothing to weigh."""
    plain = message.fullmatch("plain_yes", message.trim(message.all, None, "pleasantry"))
    return bool(plain) and not message.text.endswith(_TRAILING_OFF)


def only_acknowledges(message: Message) -> bool:
    """As in "ok, thanks", which people say to anything."""
    found = message.covered_by("acknowledging")
    idle = found | message.covered_by("pleasantry", "small_talk")
    return bool(found) and all(at in idle or message.kind(at) == "mark" for at in message.all)


def chance_of_yes(said: Utterance) -> float:
    message = said.message
    if len(message.all) > LONGEST or message.text.endswith(_TRAILING_OFF):
        return 0
    signed = any(map(message.has, ("yes", "no_objection", "assenting")))
    if not signed or _wavers(said) or _may_hold_a_change(said):
        return 0
    if not (said.language.data["learned_yeses"] or _is_all_listed(said)):
        return 0
    guesses = objections(Clues(said, scorer_for(said.language.weights)))
    weigh(guesses)
    if guesses[0].probability >= AGREED_IF_LISTED and _is_all_listed(said):
        return max(guesses[0].probability, AGREED)
    unknown = len(_unknown_words(said))  # it has to be surer still for each of these
    return guesses[0].probability ** (1 + unknown) * 0.9**unknown


def is_listed_yes(said: Utterance) -> bool:
    """With no weights for the language, every word has to be on a list."""
    start = 1 if said.message.keys[0] == "," else 0  # the key of "¡"
    opens = said.message.after(start, "yes")
    return bool(opens) and _is_all_listed(said) and not said.message.has("objection")


def _is_all_listed(said: Utterance) -> bool:
    listed = said.message.covered_by("yes", "assenting", "no_objection", "assent", "pleasantry")
    return listed.issuperset(said.message.all)


def _wavers(said: Utterance) -> bool:
    """Whether it has a negation, a condition or a doubt, or is cut short."""
    message, last = said.message, said.message.clause(said.message.core[-1])
    harmless = message.covered_by("no_objection", "yes", "pleasantry")
    wary = message.covered_by("objection", "negations", "doubt", "condition", "stalling", "postponing")
    if wary.difference(harmless, said.asking) or message.has("false_yes"):
        return True
    if any(key == "?" and at not in said.asking for at, key in enumerate(message.keys)):
        return True
    if any(message.has("second_thoughts", each.span) for each in said.questions):
        return True
    dangles = len(last) == 1 and message.is_glue(last.start) and last.start not in harmless  # "yes, with"
    return dangles or bool(message.before(len(message.all), "trailing_off"))


def _may_hold_a_change(said: Utterance) -> bool:
    """Whether it has a value, names a slot, or has a rare word that may be a name."""
    message, harmless = said.message, said.message.covered_by("no_objection", "yes", "assent")
    stated = [at for at in message.all if at not in said.asking and at not in harmless]
    named = (at for at in stated for cues in said.cues.values() if cues.get(at) == Cue.LABEL)
    # In a question, only a value that some slot could take may be a change.
    values = [each for field in said.fields for each in said.candidates_for(field)]
    values += [each for each in said.candidates if each.span.start in stated]
    firm = (each for each in values if not (each.loose or each.form.startswith(_FAINT_FORMS)))
    return (
        any(not harmless.issuperset(each.span) for each in firm)
        or any(message.stems[at] not in said.purpose for at in named)
        or not all(
            word and word.rarity < 3 for word in map(said.language.lexicon.look_up, _unknown_words(said))
        )
    )


def _unknown_words(said: Utterance) -> list[str]:
    """Its words, outside any question, that neither a list, the form nor the weights show to be harmless."""
    message = said.message
    known = message.covered_by("no_objection", "yes", "assent", "glue", "thanks").union(said.asking)
    words = (at for at in message.all if message.kind(at) == "word" and at not in known)
    keys = (message.keys[at] for at in words if message.stems[at] not in said.purpose)
    score, gloss = scorer_for(said.language.weights), said.language.lexicon.gloss
    return [key for key in keys if score([f"={gloss(key)}"], ("objects", "objects None")) >= 0]


def attitude(said: Utterance) -> Act | None:
    """What a reply to the summary is, if it is no yes and changes nothing."""
    message = said.message
    aside = message.covered_by("no_objection").union(said.asking)
    doubt = message.covered_by("doubt", "stalling") - aside
    if message.has("yes") and message.covered_by("condition") - aside:
        return Act.UNSURE
    if message.covered_by("objection") - aside - doubt:
        return Act.REFUSE
    return Act.UNSURE if doubt else None


def answer_to_check(said: Utterance) -> Act | None:
    """A yes or a no that opens the message. Its words are used up, and the rest is read as usual."""
    message = said.message
    start = message.after(0, "hesitation").stop
    if no := message.after(start, "check_no"):
        said.used.update(range(no.stop))
        return Act.REFUSE
    yes = message.after(start, "check_yes")
    wavers = message.covered_by("objection", "doubt", "condition", "correction", "stalling", "excepting")
    if not yes or wavers or message.key(yes.stop) == "?":
        return None
    said.used.update(range(yes.stop))
    return Act.AGREE


def answer_to_cancel(said: Utterance) -> Act | None:
    message = said.message
    if message.has("objection") or message.has("keep_going"):
        return None if any(not each.loose for each in said.candidates) else Act.REFUSE
    yes = message.covered_by("confirm_cancel")
    harmless = yes | message.covered_by("closer", "cancelling")
    return Act.AGREE if yes and harmless.issuperset(message.all) else None
