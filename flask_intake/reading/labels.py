"""Values that come with their slot's name: `email: mina@example.com`, "the subject is ..."."""

from __future__ import annotations

import re
from typing import NamedTuple

from .fields import LABEL, WORDED, Field
from .placing.worded import list_items
from .result import Proposal
from .scene import Scene
from .value import read_field

LONGEST = 8  # tokens in a label
_CODE = re.compile(r"#?\s?([\w./-]*\d[\w./-]*)(?<![./-])")


class Label(NamedTuple):
    field: Field
    span: range  # with its colon


def find_labels(scene: Scene) -> list[Label]:
    message, labels = scene.message, []
    done = 0
    for colon in (at for at in message.all if message.keys[at] in ":="):
        # The longest run of words that names a slot. It leaves a token for the previous label's value.
        for start in range(max(done, colon - LONGEST), colon):
            span = range(start, colon)
            if (
                message.kind(start) == "mark"
                or message.stems[start] == ""
                or {",", ";"} & set(message.keys[start:colon])
            ):
                continue
            if len(fields := scene.called(span)) == 1:
                labels.append(Label(fields[0], range(start - (message.key(start - 1) == '"'), colon + 1)))
                done = colon + 1 + (message.key(colon + 1) != ";")
                break
    return labels


def read_labels(scene: Scene) -> dict[Field, range]:
    """Returns the values that weren't simply values. Those are left to be read as part of a sentence."""
    labels, unread = find_labels(scene), {}
    stops = [label.span.start for label in labels[1:]] + [len(scene.message.all)]
    for (field, label), stop in zip(labels, stops, strict=False):
        span = _value_after(scene, field, range(label.stop, stop))
        if span and not _give(scene, field, label, span):
            unread[field] = span
    return unread


def _give(scene: Scene, field: Field, label: range, span: range) -> bool:
    part = read_field(field.name, field.slot, scene.message.quote(span), scene.situation)
    if not part.complete:
        return False
    for proposal in part.values.values():
        proposal.why = "label"
        if (
            field.slot.kind == "money" and len(span) == 1 and scene.message.has("cents", label)
        ):  # price_cents: 1200
            proposal.value /= 100
    scene.reading.update(part)
    scene.take(range(label.start, span.stop))
    return True


def _value_after(scene: Scene, field: Field, span: range) -> range:
    message = scene.message
    followed = span.stop < len(message.all)
    while span and message.keys[span[0]] == ";":  # the value is on the next line
        span = span[1:]
    if field.kind != "text":
        span = range(span.start, next((at for at in span[1:] if _ends_value(scene, field, at)), span.stop))
    separators = ",;|" if field.kind == "text" or field.slot.sensitive else ",;|.}"
    while span and (
        message.keys[span[-1]] in separators or (followed and message.is_in("conjunctions", span[-1]))
    ):
        span = span[:-1]
    return message.unquoted(span)


def _ends_value(scene: Scene, field: Field, at: int) -> bool:
    """At a label that the form lacks, or where a sentence about something else begins."""
    message = scene.message
    if message.keys[at] not in ",;.":
        return field.kind == "name" and message.key(at + 1) == ":"
    stray_label = ":" in message.keys[at + 2 : at + 4] and message.kind(at + 1) == "word"
    new_line = message.tokens[at].typed == "\n" and field.kind == "name"
    return stray_label or new_line or bool(message.after(at, "new_sentence"))


def propose_unread(scene: Scene, unread: dict[Field, range]) -> None:
    """A labelled value that made no sense goes to its slot as it is, which will say what is wrong."""
    for field, span in unread.items():
        if field.name not in scene.reading.answered:
            words = scene.message.quote(span)
            scene.reading.values[field.name] = Proposal(words, words, "label", sure=False)


def read_spoken_labels(scene: Scene) -> None:
    """Free text and codes, which nothing but their slot's name can give away."""
    message = scene.message
    fields = [field for field in scene.of_kind(*WORDED) if not field.is_proper]
    names = {stem for field in fields for stem, weight in field.weights.items() if weight >= LABEL}
    for at in message.all if names else ():
        last_word = message.stems[at] in names and (
            at + 1 not in message.all or message.stems[at + 1] not in names
        )
        if not last_word or scene.taken[at] or scene.questioned[at]:
            continue
        label = _label_ending_at(scene, at, names)
        called = scene.called(label)
        if len(called) == 1 and called[0] in fields:
            span = _spoken_value(scene, called[0], label)
            if span and scene.is_free(span) and _give(scene, called[0], label, span) and called[0].many:
                proposal = scene.reading.values[called[0].name]
                proposal.value = list_items(scene, called[0], proposal.words)


def _label_ending_at(scene: Scene, last: int, names: set[str]) -> range:
    """With any word that qualifies it, since a "serial number" is not the form's "order number"."""
    message, start = scene.message, last
    while last - start < LONGEST and message.kind(start - 1) == "word":
        if scene.is_plain(start - 1) and message.stems[start - 1] not in names:
            break
        start -= 1
    return range(start, last + 1)


def _spoken_value(scene: Scene, field: Field, label: range) -> range | None:
    message = scene.message
    link = message.after(label.stop, "link_is")
    if not link and message.has("change_verb", message.lead_up(label.start)):
        link = message.after(label.stop, "link_to")
    start = link.stop
    if start not in message.all or message.after(start, "objection"):
        return None
    if field.about("code"):
        offset = message.tokens[start].start
        code = _CODE.match(message.text, offset, offset + 100)
        telling = code and (link or len(code[0]) > 3) and not message.fullmatch("any_number", label)
        return message.span_at(*code.span(1)) if code and telling else None
    if not link:
        return None
    if field.kind == "text":
        return range(start, len(message.all))
    stop = message.sentence(start).stop
    stop = next((at for at in range(start, stop) if message.after(at, "statement")), stop)
    return message.trim(range(start, stop), None, "closer")
