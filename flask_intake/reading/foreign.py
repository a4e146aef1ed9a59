"""Messages in a language that the reader knows only a little of. Those are for the model."""

from __future__ import annotations

from .fields import CONTACTS, WORDED, Field
from .result import Proposal, Reading
from .scene import Scene

SHORT = 4  # words in a plain answer
SHORT_UNSPACED = 6  # characters in a name, in a script that has no spaces
_FIRST_UNSPACED = "\u3040"  # kana, and then Han


def is_foreign(scene: Scene) -> bool:
    """A browser set to German may well be typed into in English, so the words decide."""
    message, reading = scene.message, scene.reading
    foreign = sum(
        key in scene.language.foreign and not message.is_capital(at) for at, key in enumerate(message.keys)
    )
    if scene.language.fluent and foreign < 2:
        return False
    words = [at for at in message.all if message.kind(at) == "word"]
    english = sum(message.is_glue(at) and message.keys[at] not in scene.language.own_glue for at in words)
    if english >= 2 and 2 * sum(map(scene.is_common, words)) >= len(words):
        return False
    unlabelled = [
        f for f in scene.fields if f.name in reading.values and reading.values[f.name].why != "label"
    ]
    if any(field.kind in WORDED for field in unlabelled) or (
        reading.has_answers and message.has("objection")
    ):
        return True
    understood = set().union(*map(message.covered_by, ("yes", "objection", "small_talk", "assent")))
    return not understood.issuperset(scene.unexplained(message.all))


def keep_what_is_safe(scene: Scene) -> Reading:
    """Labelled values, addresses, and a short answer to the question that was asked."""
    message, found, asked = scene.message, scene.reading, scene.asked
    reading = Reading(acts=found.acts)
    for field in scene.fields:
        proposal = found.values.get(field.name)
        if proposal and (proposal.why == "label" or field.kind in CONTACTS):
            reading.values[field.name] = proposal
    if "?" in message.keys:
        reading.question = message.text
    elif asked and asked.kind in WORDED:
        _keep_words(scene, asked, reading)
    elif asked and len(message.text.split()) <= SHORT and not message.has("objection"):
        reading.doubts = {name: doubt for name, doubt in found.doubts.items() if name == asked.name}
        if proposal := found.values.get(asked.name):
            reading.values.setdefault(
                asked.name, Proposal(proposal.value, proposal.words, "guess", sure=False)
            )
    return reading


def _keep_words(scene: Scene, asked: Field, reading: Reading) -> None:
    proposal = scene.reading.values.get(asked.name)
    if proposal and proposal.why != "label" and _is_plain(scene, proposal.words, asked):
        reading.values[asked.name] = proposal
        proposal.sure &= proposal.words.istitle()
        nothing_dropped = reading.answered == scene.reading.answered and not scene.unexplained(
            scene.message.all
        )
        reading.complete = proposal.sure and nothing_dropped


def _is_plain(scene: Scene, text: str, field: Field) -> bool:
    """ "Anna Rossi" is. "Mi chiamo Anna" is a sentence, as its mixed case shows."""
    known = scene.language.words
    words = [word for word in text.split() if word.lower() not in known["particles"]]
    if not words or any(word.lower() in known["sentence_words"] for word in words):
        return False
    if max(text) >= _FIRST_UNSPACED and field.is_personal:
        return len(text) <= SHORT_UNSPACED or len(words) == 2
    lower = sum(word[0].islower() for word in words)
    if field.is_personal:
        return len(words) <= (2 if lower else SHORT + 1) and lower in (0, len(words))
    return lower < SHORT - 1 and len(words) <= 2 * SHORT
