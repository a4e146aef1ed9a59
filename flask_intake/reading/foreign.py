"""Messages in a language that the weights were not fitted on. Most of such a message is for the model."""

from __future__ import annotations

from .assignment import Pick
from .decision import settle
from .fields import CONTACTS, WORDED, Field
from .message import Message
from .result import Proposal, Reading
from .utterance import Utterance

SHORT = 4  # words in a plain answer
SHORT_UNSPACED = 6  # characters in a name, in a script that has no spaces
_LAST_LATIN = "\u024f"
_FIRST_UNSPACED = "\u3040"  # kana, and then Han


def is_foreign(message: Message) -> bool:
    language, known = message.language, message.language.words
    if not language.weights:
        return True
    # Addresses are in no language, and neither are names, which is what capitals mostly mark.
    spelled = (at for at in message.all if message.kind(at) == "word" or message.tokens[at].spelled)
    words = [message.keys[at] for at in spelled if not message.is_capital(at)]
    others = sum(word in known["other_languages"] or word[0] > _LAST_LATIN for word in words)
    others += sum(word in known["particles"] and word not in known["glue"] for word in words) > 2
    neutral = known["other_languages"], known["in_many_languages"], known["particles"] - known["glue"]
    shared = neutral if language.code == "en" else neutral[:1]  # what is rare in English is grammar there
    words_left = [word for word in words if word[1:] and not any(word in each for each in shared)]
    grammar = sum(word in known["glue"] for word in words_left)
    own = sum(word.isdigit() or language.lexicon.knows(word) for word in words_left)
    if language.calendar and grammar < 2:  # the visitor's language has no pack, so English has to be plain
        return bool(others) or own < len(words_left) or (not grammar and 2 * own <= len(words))
    if grammar:
        return others > grammar
    prose = len(words) == len(message.core) > SHORT and 4 * own <= len(words)  # unlike a list of drugs
    return prose or (others > own and not (message.text.istitle() and message.text.isascii()))


def read_what_is_safe(said: Utterance, reading: Reading) -> None:
    """Contact details, and a short answer to the question that was asked."""
    message, asked = said.message, said.asked
    short = len(message.text.split()) <= SHORT and not message.has("objection") and "?" not in message.keys
    for field in said.fields:
        found = [each for each in said.candidates_for(field) if each.form == "name" or not field.options]
        found = [each for each in found if field is asked or not each.loose]
        unmistakable = field.kind in CONTACTS and said.is_open(field) and len(said.of_kind(field.kind)) == 1
        if len(found) == 1 and (unmistakable or (field is asked and short)):
            settle(said, Pick(field, found, 1 if unmistakable else 0.9), reading)
    if "?" in message.keys:
        reading.question = message.text
    elif asked and asked.kind in WORDED and not (reading.has_answers or said.used):
        span = message.all if asked.kind == "text" else message.trim(message.core, "name_lead_in", None)
        if asked.kind == "text" or _is_plain(message, span, asked):
            text = message.quote(span)
            reading.values[asked.name] = Proposal(text, text, "answer", sure=text.istitle())
            reading.complete = text.istitle()
        elif not asked.many and not asked.is_person and len(span) <= 2 * SHORT:
            reading.checks[asked.name] = Proposal(message.text, message.text, "answer", sure=False)


def offer_whole(said: Utterance, reading: Reading) -> None:
    """A short reply that is no sentence and no other value is checked, rather than asked for again."""
    message, asked = said.message, said.asked
    if not asked or asked.kind not in ("string", "name") or said.used:
        return
    span = message.trim(message.core, "name_lead_in", None)
    other = any(each.span == span and not each.loose for each in said.candidates)
    sentence = any(message.has(phrase, span) for phrase in ("sentence_words", "negations"))
    sentence |= asked.many and not said.is_open(asked)  # it would replace the list
    unnamed = asked.is_person and span == message.core  # the scorer knows a bare name when it sees one
    if len(span) <= 2 * SHORT and not (other or sentence or unnamed or all(map(message.is_glue, span))):
        text = message.quote(span)
        reading.checks[asked.name] = Proposal(text, text, "answer", sure=False)


def _is_plain(message: Message, span: range, field: Field) -> bool:
    """Whether it is a value alone, as "Anna Rossi" is. Its mixed case makes "Mi chiamo Anna" a sentence."""
    text, known = message.quote(span), message.language.words
    words = [word for word in text.split() if word.lower() not in known["particles"]]
    if not words or message.has("sentence_words", span) or message.fullmatch("interjection", span):
        return False
    lower = sum(word[0].islower() for word in words)
    if not field.is_person:
        return lower < SHORT - 1 and len(words) <= 2 * SHORT
    if max(text) >= _FIRST_UNSPACED:
        return len(text) <= SHORT_UNSPACED or len(words) == 2
    sentence = lower and (lower < len(words) or message.is_in("other_languages", span.start))
    return text[0].isalpha() and not sentence and len(words) <= (2 if lower else SHORT + 1)
