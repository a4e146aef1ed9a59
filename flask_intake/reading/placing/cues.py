"""How strongly the words around a value point at a slot."""

from __future__ import annotations

from ..fields import Field
from ..scene import Scene

Scores = dict[Field, float]
LEAD, HINT = 3.0, 1.5
FADE = 0.85  # what is left of a cue for each word that it is further away


def nearby(scene: Scene, field: Field, places: range) -> float:
    """The weight of these words, which are given nearest first. "Return" counts against a start date."""
    stems, topics = scene.message.stems, scene.language.topics
    against = [topics[other].cues for name in field.topics if (other := topics[name].opposite)]
    return sum(
        FADE**distance * field.weights.get(stems[at], -HINT * any(stems[at] in cues for cues in against))
        for distance, at in enumerate(places)
    )


def lead_of(scene: Scene, start: int) -> int:
    """Where a value begins, counting any "the" or "my"."""
    return scene.message.before(start, "determiner").start


def led(scene: Scene, field: Field, start: int) -> float:
    """The weight of what is said just before a value: "from", "called", "my name is"."""
    message, topics = scene.message, scene.language.topics
    places = {start, lead_of(scene, start)}

    def follows(phrase: str) -> bool:
        return any(message.before(at, phrase) for at in places)

    # In "change it to Boston", "to" is no direction.
    changed = message.before(min(places), "link_to") and message.has("change_verb", message.lead_up(start))
    weight = 0.0
    for topic in (topics[name] for name in field.topics):
        if changed and topic.opposite:
            continue
        weight += LEAD * follows(f"{topic.name}_leads") + HINT * follows(f"{topic.name}_hints")
        weight -= 2 * LEAD * bool(topic.opposite and follows(f"{topic.opposite}_leads"))
    return weight
