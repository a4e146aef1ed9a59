"""Consent is given in two ways only: by its own control, or by a plain yes to its own question."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from ...errors import Invalid
from ...links import plain
from ...reading import Act, Proposal, Reading
from ...slots import Consent
from ...slots.consent import AGREE, NEEDED
from ...text import fold
from ..answers import flatten
from ..changes import AGREED, Changes
from ..form import Form
from ..phases import Phase

# With no accents or punctuation. Anything more may be a condition, so it gets the question again.
_YES = r"y|yes|yeah|yep|yup|ok|okay|sure|of course|i do|si|vale|claro|oui|ja"
_AGREES = (
    r"(?:i )?(?:agreed?|accept(?:ed)?|consent)(?: to)?"
    r"(?: (?:it|this|that|them|the terms(?: and conditions)?))?"
    r"|(?:lo )?acepto|(?:estoy )?de acuerdo|j accepte|(?:je suis )?d accord|ich stimme zu|ich akzeptiere"
    r"|(?:ich bin )?einverstanden"
)
_SAID_YES = "a plain yes"
_POLITE = r"(?: (?:please|thanks|thank you|gracias|merci|danke))?"
_PLAIN_YES = re.compile(rf"(?:(?:(?:{_YES}) )?(?P<explicit>{_AGREES})|(?:yes )?(?:{_YES})){_POLITE}")
_PLAIN_NO = re.compile(
    r"(?:no|nope|nah|non|nein)(?: thanks| thank you| gracias| merci| danke)?"
    r"|(?:no )?(?:i )?(?:(?:don ?t|do not) (?:agree|accept|consent)|disagree|decline|refuse)"
    r"|no acepto|no estoy de acuerdo|je refuse|je n accepte pas|ich stimme nicht zu"
)
_ANY_CONSENT = {"consent", "unsubscribe", "opt", "consentimiento", "consentement", "einwilligung"}
_VAGUE = {Act.CHANGE, Act.REFUSE, Act.UNSURE, Act.CHAT}
_SHORTEST_TELLING = 5  # letters in a word that may show which consent is meant
_TYPED = {
    "true": True,
    "1": True,
    "on": True,
    "false": False,
    "0": False,
    "no": False,
    "none": False,
    "": False,
}


def _consents(form: Form) -> list[Consent]:
    return [slot for slot in form.slots.values() if isinstance(slot, Consent)]


def _bare(text: str) -> str:
    return " ".join(re.sub(r"[.,!'’]", " ", fold(text)).split())


def _agrees(form: Form, slot: Consent, text: str, has_seen_it: bool) -> bool:
    words = form.context.words
    if _bare(text) in (_bare(words(AGREE)), _bare(words(slot.wording))):
        return True
    match = _PLAIN_YES.fullmatch("yes" if _bare(text) == _bare(words("Yes")) else _bare(text))
    return bool(match and (has_seen_it or match["explicit"]))


def read_consents(form: Form, message: str, reading: Reading) -> Reading:
    """The reading without any consent that was only inferred. A refusal stays, as that is the safe side."""
    for slot in _consents(form):
        phase, proposal = form.state.phase, reading.values.get(slot.name)
        if slot.name == form.context.asked and phase in (Phase.ASKING, Phase.OPENING):
            # A first message may come from a channel that has yet to show the question.
            if _agrees(form, slot, message, has_seen_it=phase == Phase.ASKING):
                return Reading({slot.name: Proposal(True, message, _SAID_YES)}, complete=True)
            if fold(message) == fold(form.context.words("No")) or _PLAIN_NO.fullmatch(_bare(message)):
                return Reading({slot.name: Proposal(False, message, "answer")}, complete=True)
        refuses = proposal and proposal.value is False
        if not (refuses and (slot.name == form.context.asked or slot.name in form.answers)):
            reading.drop([slot.name])
    unread = not (reading.answered or reading.question) and reading.acts.keys() <= _VAGUE
    if unread and not any(reading.acts.values()) and (again := _spoken_of(form, message)):
        return Reading(acts={Act.CHANGE: again.name}, complete=True)
    return reading


def _spoken_of(form: Form, message: str) -> Consent | None:
    """An answered consent that the visitor has come back to. Its question settles what they now want."""
    words, state = form.context.words, form.state

    def keys(*texts: str) -> set[str]:
        return {word.removesuffix("s") for text in texts for word in re.findall(r"\w+", fold(text))}

    said = keys(message)
    answered = [slot for slot in _consents(form) if slot.name in form.answers or slot.name in state.skipped]
    asked = form.slots.get(form.context.asked or "")
    # Where any words may be the answer, one that is also in a consent's wording shows nothing.
    if not answered or isinstance(asked, Consent) or (asked and asked.free_form and not said & _ANY_CONSENT):
        return None
    others = keys(*(words(slot.label) for slot in form.slots.values() if not isinstance(slot, Consent)))

    def fit(slot: Consent) -> int:
        wording = {key for key in keys(plain(words(slot.wording))) if len(key) >= _SHORTEST_TELLING}
        return len(said & (wording | keys(words(slot.label))) - others)

    best = max(answered, key=lambda slot: (fit(slot), slot.name in form.answers, not slot.required))
    return best if fit(best) or said & _ANY_CONSENT else None


def take_consents(changes: Changes, reading: Reading, typed: Mapping[str, Any], current: bool) -> None:
    """`current` is false if the visitor was looking at an earlier question, to which their yes belongs."""
    form = changes.form
    for slot in _consents(form):
        given, proposal = dict(flatten(form.spec, typed)), reading.values.get(slot.name)
        if slot.name in given:
            _take(changes, slot, _meaning(form, slot, given[slot.name]))
        elif proposal and (proposal.value is False or (proposal.why == _SAID_YES and current)):
            _take(changes, slot, proposal.value)


def _meaning(form: Form, slot: Consent, raw: Any) -> bool | None:
    if raw is not None and raw == form.state.values.get(slot.name):  # sent back untouched
        return True
    return _TYPED.get(str(raw).lower(), _agrees(form, slot, str(raw), has_seen_it=True) or None)


def _take(changes: Changes, slot: Consent, agreed: bool | None) -> None:
    form = changes.form
    if agreed and slot.name in form.answers:
        changes.settle(slot.name)  # its time stays that of the first yes
    elif agreed:
        changes.take_reading(Reading({slot.name: Proposal(slot.given(form.context), why=AGREED)}))
    elif agreed is None:
        changes.refuse(slot.name, slot.objection("", form.context))
    else:
        changes.remove(slot.name)
        if form.needs(slot) and form.applies(slot.name):
            changes.refuse(slot.name, Invalid(NEEDED))
