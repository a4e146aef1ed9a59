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
    account address adult age agency airline airport allergy amount answer area attendee author bag balance
    bank bathroom bedroom birthday book box branch brand breed budget building capacity car card carrier
    category cause channel class clinic code colour color company complaint cost count country county course
    cuisine currency customer damage date day deadline degree dentist deposit detail device diet doctor dose
    driver email employee employer event expense extra fee file flavor flavour flight floor format frequency
    gender genre goal grade group guest height hotel hour id income industry insurer interest issue item job
    kind language length level licence license limit link manager material meal medicine member message
    method mileage minute model month movie name need night note number order origin owner package
    participant party passenger password pet phone photo pin place plan plate platform policy postcode price
    problem product project property provider purpose range rate rating reason recipient region rent request
    restaurant result role room salary school score seat service size skill source speed state status story
    street style subject summary surname symptom system team temperature ticket tier time title topic
    topping total town traveler traveller type unit url username value vehicle venue version visit volume
    website week weight width year zone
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
_ASKING = "(is|are|was|were|do|does|did|can|may|should|would|will|have|has)"
_QUESTION = re.compile(
    r"(how (many|much|long|often|old|soon|far)|(what|which) \w+)\b"
    rf"|(how|what|when|where|which|who|why)(['’]s| {_ASKING}) "
    rf"|{_ASKING} (you|your|we|i|it|there|the|this|any\w+) "
)
_REQUEST = re.compile(
    r"(please \w+|tell us)\b|(choose|describe|enter|explain|give|list|pick|provide|select|specify|write) "
    r"(an?|the|your|any|what|how|why|us) "
)


def _is_plural(word: str) -> bool:
    return word in ("people", "children") or bool(re.search(r"[^sui'’]s$", word))


def _is_noun(word: str) -> bool:
    singulars = (word.removesuffix("s"), word.removesuffix("es"), re.sub("ies$", "y", word))
    forms = singulars if _is_plural(word) else (word,)
    return word in ("people", "children") or any(
        each in _NOUNS or _NOUN_ENDING.search(each) for each in forms
    )


@lru_cache(maxsize=4096)
def shape_of(label: str) -> Shape:
    text = label.lower().strip()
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
