"""Messages in a language that the reader knows only a little of. Those are for the model."""

from __future__ import annotations

from collections.abc import Collection

from .fields import WORDED
from .result import Proposal, Reading
from .scene import Scene

SHORT = 4  # words in a plain answer


def is_foreign(scene: Scene) -> bool:
    """A browser set to German may well be typed into in English, so the words decide."""
    if scene.language.fluent:
        return False
    message, own = scene.message, scene.language.own_glue
    words = [at for at in message.all if message.kind(at) == "word"]
    english = sum(message.is_glue(at) and message.keys[at] not in own for at in words)
    plain = sum(scene.is_common(at) for at in words)
    if english >= 2 and 2 * plain >= len(words):
        return False
    worded = any(
        scene.situation.slots[name].kind in WORDED and p.why != "label"
        for name, p in scene.reading.values.items()
    )
    return worded or any(
        not message.after(at, "yes")
        and not message.after(at, "objection")
        and not message.after(at, "small_talk")
        and message.keys[at] not in scene.language.words["assent"]
        for at in scene.unexplained(message.all)
    )


def keep_what_is_safe(scene: Scene, labelled: Collection[str]) -> Reading:
    """Labelled values, addresses, and a short answer to the question that was asked."""
    message, found, asked = scene.message, scene.reading, scene.asked
    reading = Reading(acts=found.acts)
    if "?" in message.keys or "¿" in message.keys:
        reading.question, asked = message.text, None
    for field in scene.fields:
        if field.name in found.values and (field.name in labelled or field.kind in ("email", "phone", "url")):
            reading.values[field.name] = found.values[field.name]
    if not asked or asked.name in reading.values:
        return reading
    words = message.text.split()
    if asked.kind not in WORDED:
        if len(words) <= SHORT and not message.has("objection"):
            for kept, seen in ((reading.doubts, found.doubts), (reading.halves, found.halves)):
                kept.update({asked.name: seen[asked.name]} if asked.name in seen else {})
            if proposal := found.values.get(asked.name):
                reading.values[asked.name] = Proposal(proposal.value, proposal.words, "guess", sure=False)
    elif (proposal := found.values.get(asked.name)) and _is_plain(scene, proposal.words, asked.is_personal):
        reading.values[asked.name] = proposal
        titled = all(word[0].isupper() or word[0].isdigit() for word in proposal.words.split())
        proposal.sure &= titled
        reading.complete = (
            proposal.sure
            and not scene.unexplained(message.all)
            and found.values.keys() == reading.values.keys()
        )
    return reading


def _is_plain(scene: Scene, text: str, personal: bool) -> bool:
    """ "Anna Rossi" is; "Mi chiamo Anna" is a sentence, as its mixed case shows."""
    particles = scene.language.words["particles"]
    words = [word for word in text.split() if word.lower() not in particles]
    cases = {word[0].isupper() for word in words if word[0].isupper() or word[0].islower()}
    if any(word.lower() in scene.language.words["sentence_words"] for word in words):
        return False
    if cases == {True}:
        return True
    if not cases:  # a script with no capitals, and perhaps no spaces
        return len(words) <= SHORT and max(map(len, words), default=0) <= (
            6
            if personal and len(words) == 1 and not scene.language.code in ("ar", "he", "fa", "hi", "th")
            else 20
        )
    return (
        len(words) <= 2 and cases == {False}
        if personal
        else len(words) <= SHORT - 1 or any(map(str.isdigit, text)) and len(words) <= 2 * SHORT
    )
