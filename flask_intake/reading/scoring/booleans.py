"""Scores for yes and no: outright, to the question, or in passing, at a word that points at the slot."""

from __future__ import annotations

from ..candidates import Candidate
from ..fields import Cue, Field
from ..message import Message
from .clues import OPENING_WORDS, Clues
from .contest import Contest, Guess, bucket

_REPLIES = ("yes_word", "no", "denying", "accepting", "yes", "declining", "no_objection", "condition")


def boolean_contest(clues: Clues, field: Field) -> Contest:
    said, role, guesses = clues.said, clues.role(field), clues.no_candidate(field, "")
    cues = {at: cue for at, cue in said.cues[field].items() if at not in said.used}
    anchors = sorted(cues, key=lambda at: -cues[at])[:3]
    if role == "asked":
        features = clues.tone + clues.bag + reply(clues)
        features += _mention(clues, field, anchors[0])[:3] if anchors else ["no mention"]
        for value in (True, False):
            score = clues.score(features, ("reply", f"reply {value}"))
            guesses.append(Guess(Candidate("boolean", clues.message.all, (value,), "reply"), score))
        return Contest(field, [guesses[0], *guesses[2:]])  # yes and no are all that it can be given
    anchors += [span.start for _, span in clues.message.find("further_reply")][:1]  # "2268, and yes I do"
    for at in anchors:
        overall = clues.overall(field, (f"mention {role}",))
        features = _mention(clues, field, at)
        for value in (True, False):
            traits = ("mention", f"mention {role}", f"mention {value}")
            score = overall + clues.score([*features, f"held{said.current(field) == value}"], traits)
            guesses.append(Guess(Candidate("boolean", range(at, at + 1), (value,), "mention"), score))
    return Contest(field, guesses)


def opening_reply(message: Message) -> tuple[str, int]:
    """Which sort of yes or no it opens with, if any, and where."""
    start = message.after(0, "hesitation").stop
    return next((name for name in _REPLIES if message.after(start, name)), ""), start


def reply(clues: Clues) -> list[str]:
    """How the message reads as the answer to a yes-or-no question."""
    message = clues.message
    opens, start = opening_reply(message)
    first = message.clause(start)
    closed = bool(opens) and message.after(start, opens).stop >= first.stop
    negations = sorted(message.covered_by("negations"))
    details = [closed, f"{min(len(negations), 2)}{bool(negations) and negations[0] in first}", clues.size]
    details += [name for name in (*_REPLIES, "stalling", "doubt", "correction") if message.has(name)]
    words = clues.words[: min(clues.count, OPENING_WORDS)]
    features = [f"opens={opens} {each}" for each in details] + [f"start={clues.keys[start : start + 2]}"]
    return features + list(dict.fromkeys(f"has:{word.narrow}" for word in words if word.is_content))


def _mention(clues: Clues, field: Field, at: int) -> list[str]:
    message, cues, around = clues.message, clues.said.cues[field], clues.message.around(range(at, at + 1))
    near = (place - at for place in around if message.is_in("negations", place) and -5 <= place - at <= 3)
    cue, negated = cues.get(at, 0), next(("before" if each < 0 else "after" for each in near), "")
    negated = "prefix" if clues.keys[at].startswith(("un", "dis")) and cue < Cue.ROOT else negated
    label = {stem for stem, each in field.profile.cues.items() if each == Cue.LABEL}
    share = bucket(len(label & {message.stems[place] for place in around}) / (len(label) or 1), 0, 0.4, 0.7)
    features = [f"cue{cue}{negated}", f"negated={negated}", f"share{share}{negated}", f"at={clues.keys[at]}"]
    features += [f"cue{cue}/{clues.pointers.other(field, at)}", f"label{min(len(label), 3)}{share}"]
    features += [f"at:{clues.words[at].broad}", f"purpose{message.stems[at] in clues.said.purpose}"]
    features.append(f"pointing{bucket(sum(cues.get(place, 0) for place in around), 1, 2, 4, 6, 9, 12)}")
    features.append(f"declined{message.has('declining', message.sentence(at)[-30:])}")
    return features + clues.before(at) + clues.after(at + 1)
