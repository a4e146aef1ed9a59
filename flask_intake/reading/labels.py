"""Values that come with their slot's name: `email: mina@example.com`."""

from __future__ import annotations

from typing import NamedTuple

from .fields import WORDED, Field
from .result import Proposal, Reading
from .utterance import Utterance
from .value import read_field

LONGEST = 8  # tokens in a label


class Label(NamedTuple):
    field: Field
    span: range  # with its colon


def find_labels(said: Utterance) -> list[Label]:
    message, labels = said.message, []
    done = 0
    for colon in (at for at in message.all if message.keys[at] in ":="):
        # The longest run of words that names a slot. It leaves a token for the previous label's value.
        for start in range(max(done, colon - LONGEST), colon):
            wordless = message.kind(start) == "mark" or not message.stems[start]
            if wordless or {",", ";"} & set(message.keys[start:colon]):
                continue
            if len(fields := said.called(range(start, colon))) == 1:
                opening = start - 1 if message.key(start - 1) == '"' else start  # as in JSON
                labels.append(Label(fields[0], range(opening, colon + 1)))
                done = colon + 1 if message.key(colon + 1) == ";" else colon + 2
                break
    return labels or _spoken_label(said)


def _spoken_label(said: Utterance) -> list[Label]:
    """As in "the description is...". Long text has nothing else by which to tell where it starts."""
    message = said.message
    match = message.match("spoken_label", message.core.start) if said.of_kind("text") else None
    fields = said.called(message.span_of(match, "slot")) if match else []
    if not match or len(fields) != 1 or fields[0].kind != "text" or fields[0] is said.asked:
        return []
    label = range(message.span_of(match).stop)
    return [] if message.after(label.stop, "objection") else [Label(fields[0], label)]


def read_labels(said: Utterance, reading: Reading) -> dict[Field, range]:
    """Returns the values that weren't simply values. Those are left to be read as part of a sentence."""
    labels, unread = find_labels(said), {}
    if labels and labels[0].span.start and said.asked and said.asked.kind == "text":
        return {}  # a story may have lines of its own with colons
    stops = [label.span.start for label in labels[1:]] + [len(said.message.all)]
    for (field, label), stop in zip(labels, stops, strict=False):
        span = _value_after(said, field, range(label.stop, stop))
        if not span:
            continue
        part = read_field(field.name, field.slot, said.message.quote(span), said.situation)
        mid_sentence = field.kind in ("string", "name") and label.start > 0
        runs_on = mid_sentence and said.message.has("sentence_words", span[1:])
        if not part.complete or runs_on:
            unread[field] = span
            continue
        for proposal in part.values.values():
            proposal.why = "label"
            if field.slot.kind == "money" and len(span) == 1 and said.message.has("cents", label):
                proposal.value /= 100  # price_cents: 1200
        reading.update(part, [field.name])
        said.used.update(range(label.start, span.stop))
    return unread


def _value_after(said: Utterance, field: Field, span: range) -> range:
    message = said.message
    followed = span.stop < len(message.all)
    while span and message.keys[span[0]] == ";":  # the value is on the next line
        span = span[1:]
    if field.kind != "text":
        span = range(span.start, next((at for at in span[1:] if _ends_value(said, field, at)), span.stop))
    separators = ",;|" if field.kind == "text" or field.slot.sensitive else ",;|.}"
    while span and (
        message.keys[span[-1]] in separators or (followed and message.is_in("conjunctions", span[-1]))
    ):
        span = span[:-1]
    return message.unquoted(span)


def _ends_value(said: Utterance, field: Field, at: int) -> bool:
    """At a label that the form lacks, or where a sentence about something else begins."""
    message = said.message
    if message.keys[at] not in ",;.":
        return field.kind == "name" and message.key(at + 1) == ":"
    stray_label = ":" in message.keys[at + 2 : at + 4] and message.kind(at + 1) == "word"
    new_line = message.tokens[at].typed == "\n" and not field.many
    return stray_label or new_line or bool(message.after(at, "new_sentence"))


def propose_unread(said: Utterance, unread: dict[Field, range], reading: Reading) -> None:
    """A labelled value that made no sense goes to its slot as it is, which will say what is wrong."""
    for field, span in unread.items():
        if field.name not in reading.answered and field.kind not in WORDED:
            words = said.message.quote(span)
            reading.values[field.name] = Proposal(words, words, "label", sure=False)
