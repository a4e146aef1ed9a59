"""What can be done with an English label inside a sentence.

A label is only put after "the" when it is plainly a noun. Any other is quoted, which is always grammatical.
"""

from __future__ import annotations

import re
from enum import Enum, auto
from functools import lru_cache


class Shape(Enum):
    SINGULAR = auto()  # "Event date"
    PLURAL = auto()  # "Dietary needs"
    QUESTION = auto()  # "How did you hear about us"
    REQUEST = auto()  # "Describe the problem"
    OTHER = auto()  # "Years experience", "From address", "Drivable"


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


# What forms ask for, in the singular. Nouns with a telling ending need no place here.
_NOUNS = _set("""
    account address adult age agency agent airline airport allergen allergy amount animal answer area
    arrival artist asset attendee author background bag balance bank batch bathroom bedroom benefit bike
    bill birthday book borough box branch brand breed browser budget building business cabin cake campus
    capacity car card carrier case cat category cause center centre channel child city claim class client
    clinic club code college color colour company complaint concern content contract contractor cost count
    country county course court cover coverage crop cuisine currency customer damage date day deadline
    degree delivery dentist departure deposit depth design desk detail device diagnosis diet discount dish
    distance district doctor dog donor dose drink driver email employee employer estimate event expense
    expiry extra fabric faculty fare fault feature fee field file finish firm flavor flavour flight floor
    flower food format frequency fuel fund gate gender genre goal grade group guest handset height history
    hobby hospital host hotel hour iban id incident income industry injury insurer interest issue item job
    kind language layout lender length lesson level licence license light limit line link loan loss machine
    manager manufacturer margin market mass material matter meal medicine member menu merchant message
    method mileage minute mobile mode model month mortgage movie name need neighborhood neighbourhood
    network night note number offer office operator optician order origin outcome owner package parish part
    participant partner party passenger password pattern payout pension percentage pet pharmacy phone photo
    pin place plan plate platform point policy port postcode power practice price problem product project
    pronoun property provider province purpose range rank rate rating reason recipe recipient region rent
    request restaurant result retailer revenue road role roof room route rule salary school score season
    seat seating sector service setting sex shift shop side site size skill sku slot software source space
    speaker speed sponsor sport stage state status step store story street strength structure student style
    stylist subject suburb suite summary supplier surgery surname symptom system table tag tax teacher team
    telephone temperature tenure term terminal texture theme ticket tier time timeline title topic topping
    total tour town toy trade traveler traveller trip turnover type unit university urgency url username
    vaccine value vehicle vendor venue version vet village vin visit volume voucher wage website week weight
    width year zip zone
""")
_NOUN_ENDING = re.compile(r"...(tion|sion|ment|ity|ness|ance|ence|ship)$")
_SMALL_WORDS = _set("""
    a an the my your our their his her its this that these those any some no not all each every another more
    from to in on at by for with without about as per since until before after into of and or if than is are
    was were has have had do does did can may will would should i you we it they me us who what when where
    which why how
""")
# These open a label that is an order or a yes-or-no, as in "Confirm email" and "Needs parking".
_VERBS = _set("""
    accept add agree allow attach choose confirm describe enter explain give include need pick please
    provide receive repeat require select send show specify subscribe tell upload use want write
""")
# One noun in "Pick up date" and "Check in time". Others, as in "Drop off date", pass for nouns as they are.
_PHRASAL = re.compile(
    r"\b(?:(?:give|pick|send|write) (?:up|back|off|out|away)|(?:add|carry|follow|log|sign|switch|try) on"
    r"|(?:buy|call|check|clock|dial|drop|fill|hand|load|log|move|opt|plug|sign|stand|trade|walk) in)\b"
)
_ASKING = "(is|are|was|were|do|does|did|can|may|should|would|will|have|has)"
_QUESTION = re.compile(
    # With "you" or "the" before any verb, it is a heading: "What you need", "How long the trip is".
    r"(how (many|much|long|often|old|soon|far)|what|which)\b"
    rf"(?=( \w+)*? {_ASKING} |(?!.*\b(you|we|i|it|they|the|your|to)\b) \w)"
    rf"|(how|what|when|where|which|who|why)(['’]s| {_ASKING}) "
    rf"|{_ASKING} (you|your|we|i|it|there|the|this|any\w+) "
)
_AFTER_A_PLURAL = re.compile(r"|\w+ed|late|left|lost|taken|(per|off|since|in|of|at|on|with|for)( \w+)+")
_ROLE = re.compile(r"...(er|or|ant|ent|ist|ian|ee)$|^(contact|guest|host|witness|child|spouse|agent)$")
_REQUEST = re.compile(
    r"(please \w+|tell us)\b|(choose|describe|enter|explain|give|list|pick|provide|select|specify|write) "
    r"(an?|the|your|any|what|how|why|us) "
)


def _plain(label: str) -> str:
    """In lower case, with a phrasal verb as one word, so that it is taken for no order or preposition."""
    return _PHRASAL.sub(lambda found: found[0].replace(" ", ""), label.lower().strip())


def _is_plural(word: str) -> bool:
    return word in ("people", "children") or bool(re.search(r"[^sui'’]s$", word))


def _is_noun(word: str) -> bool:
    if word in ("people", "children"):
        return True
    singulars = (word.removesuffix("s"), word.removesuffix("es"), re.sub("ies$", "y", word))
    forms = singulars if _is_plural(word) else (word,)
    return any(each in _NOUNS or _NOUN_ENDING.search(each) for each in forms)


def is_countable(label: str) -> bool:
    """Whether "How many" can go before the label of a whole number: "Days off work", "Visits per week"."""
    words = _plain(label).split()
    plural = next((at for at, word in enumerate(words) if _is_plural(word)), None)
    if plural is None:
        return False
    if _SMALL_WORDS.intersection(words[: plural + 1]) or _VERBS.intersection(words[:plural]):
        return False
    return bool(_AFTER_A_PLURAL.fullmatch(" ".join(words[plural + 1 :])))


def is_role(label: str) -> bool:
    """Whether the label of a person's name can go after "Who is the": "Organiser", "Emergency contact"."""
    words = _plain(label).split()
    plain = words and all(map(str.isalpha, words)) and not _SMALL_WORDS.intersection(words)
    return bool(plain and _ROLE.search(words[-1]) and not _VERBS.intersection(words[:1]))


@lru_cache(maxsize=4096)
def shape_of(label: str) -> Shape:
    text = _plain(label)
    if text.endswith("?") or (_QUESTION.match(text) and not re.search("[.:!]", text)):
        return Shape.QUESTION
    if _REQUEST.match(text):
        return Shape.REQUEST
    # In "date of birth" and "reason for visit", the first part decides.
    main, *rest = (part.split() for part in re.split(" (?:of|for) ", text))
    if not (main and re.fullmatch(r"[^\W\d][\w '’-]*", text) and len(text.split()) <= 4):
        return Shape.OTHER
    *before, head = main
    small = _SMALL_WORDS.intersection([*main, *(word for part in rest for word in part)])
    if small or not _is_noun(head) or any(map(_is_plural, before)) or _VERBS.intersection(before[:1]):
        return Shape.OTHER
    return Shape.PLURAL if _is_plural(head) else Shape.SINGULAR
