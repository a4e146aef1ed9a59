"""Values that come with their slot's name: `email: mina@example.com`, "the subject is ..."."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise

from .fields import LABEL, WORDED, Field
from .result import Proposal
from .scene import Scene
from .value import read_field

LONGEST = 8  # words in a label
_CODE = re.compile(r"#?\s*([\w./-]*\d[\w./-]*)(?<![./-])")


def find_labels(scene: Scene) -> list[tuple[Field, range]]:
    """Each label, with its colon."""
    message, labels = scene.message, []
    done = 0
    for colon in (at for at in message.all if message.keys[at] in (":", "=")):
        for start in range(max(done, colon - LONGEST), colon):
            # In "name: Ann Guest count: 4" only the slot's whole name is sure to be no part of the value.
            fields = _named_by(scene, range(start, colon))
            if len(fields) == 1 and message.kind(start) != "mark":
                quoted = message.key(start - 1) == '"'
                labels.append((fields[0], range(start - quoted, colon + 1)))
                done = colon + 2
                break
    return labels


def _named_by(scene: Scene, span: range) -> list[Field]:
    message = scene.message
    if any(message.keys[at] in ",;" for at in span):
        return []
    stems = [message.stems[at] for at in span if message.kind(at) != "mark" or message.keys[at] not in '_."']
    return scene.called_by(stems) if stems and stems[0] else []


def read_labels(scene: Scene, labels: list[tuple[Field, range]]) -> None:
    message = scene.message
    starts = [label.start for _, label in labels] + [len(message.all)]
    for (field, label), (_, stop) in zip(labels, pairwise(starts), strict=True):
        span = _value_after(scene, field, range(label.stop, stop))
        if not span:
            continue
        part = read_field(field.slot, field.name, message.quote(span), scene.situation)
        if part.complete or field.kind in WORDED:
            for proposal in part.values.values():
                proposal.why = "label"
            scene.absorb(field, part)
            scene.take(range(label.start, span.stop))
        else:  # left to be read as a sentence, in which the label is a strong cue
            scene.labelled[field] = span


def _value_after(scene: Scene, field: Field, span: range) -> range:
    message = scene.message
    if field.kind != "text":
        span = range(span.start, next((at for at in span[1:] if _ends_value(scene, field, at)), span.stop))
    last = span.stop == len(message.all)
    while span and message.keys[span[-1]] in (",;|" if field.kind == "text" else ",;|.}"):
        span = span[:-1]
    if not last and len(span) > 1 and message.keys[span[-1]] in scene.language.words["conjunctions"]:
        span = message.trim(span[:-1], None, "comma")
    while span and message.keys[span[0]] == ";":
        span = span[1:]
    return message.unquoted(span)


def _ends_value(scene: Scene, field: Field, at: int) -> bool:
    """At a label that the form lacks, or where a sentence about something else begins."""
    message = scene.message
    if message.keys[at] in (",", ";", "."):
        stray = ":" in message.keys[at + 2 : at + 4] and message.kind(at + 1) == "word"
        new_line = message.tokens[at].typed == "\n" and field.kind == "name"
        return stray or new_line or bool(message.after(at, "new_sentence"))
    return field.kind == "name" and message.key(at + 1) == ":"


def read_spoken_labels(scene: Scene) -> None:
    """Free text and codes, which nothing but their slot's name can give away."""
    if not any(field.kind in WORDED and not field.is_proper for field in scene.fields):
        return
    for field, label, span in _spoken(scene):
        if scene.is_free(range(label.start, span.stop)) and not scene.questioned[label.start]:
            words = scene.message.quote(span)
            part = read_field(field.slot, field.name, words, scene.situation)
            scene.absorb(field, part)
            if field.name in part.values:
                scene.reading.values[field.name] = Proposal(part.values[field.name].value, words, "label")
            scene.take(range(label.start, span.stop))


def _spoken(scene: Scene) -> Iterator[tuple[Field, range, range]]:
    message = scene.message
    fields = [field for field in scene.fields if field.kind in WORDED and not field.is_proper]
    names = {stem for field in fields for stem, weight in field.weights.items() if weight >= LABEL}
    done = 0
    for at in (at for at in message.all if message.stems[at] in names):
        if at < done or message.stems[at + 1 : at + 2] and message.stems[at + 1] in names:
            continue
        start = at
        while at - start < LONGEST and message.kind(start - 1) == "word" and not message.is_glue(start - 1):
            if scene.is_plain(start - 1) and message.stems[start - 1] not in names:
                break
            start -= 1
        label = range(start, at + 1)
        called = scene.called(label)
        if len(called) == 1 and called[0] in fields and (span := _spoken_value(scene, called[0], label)):
            done = span.stop
            yield called[0], label, span


def _spoken_value(scene: Scene, field: Field, label: range) -> range | None:
    message = scene.message
    link = message.after(label.stop, "link_is")
    if not link and message.has("change_verb", message.lead_up(label.start)):
        link = message.after(label.stop, "link_to")
    if link.stop not in message.all or message.after(link.stop, "objection"):
        return None
    if field.about("code"):
        start = message.tokens[link.stop].start
        code = _CODE.match(message.text, start, start + 100)
        if code and (link or len(code[0]) > 3) and not message.fullmatch("any_number", label):
            return message.span_at(*code.span(1))
        return None
    if not link:
        return None
    sentence = message.sentence(link.stop)
    if field.kind == "text":
        return range(link.stop, len(message.all))
    stop = next(
        (at for at in range(link.stop, sentence.stop) if message.after(at, "statement")), sentence.stop
    )
    return message.trim(range(link.stop, stop), None, "closer")
