"""Every typed value in a message, and how each stands to its neighbours."""

from __future__ import annotations

from itertools import islice, pairwise

from ..fields import Field
from ..scene import Mention, Scene
from .booleans import find_booleans
from .choices import find_hinted_options, find_listed_options, find_named_options, find_phrased_options
from .contacts import find_codes, find_contacts
from .dates import find_dates
from .days import Day
from .numbers import find_numbers
from .parties import find_parties
from .times import find_times

MOST_OF_A_KIND = 200  # past that, values are left unexplained

# Words go to the first finder that wants them, so the least mistakable kinds come first.
_FINDERS = (
    find_codes,
    find_contacts,
    find_phrased_options,
    find_dates,
    find_listed_options,
    find_times,
    find_parties,
    find_named_options,
    find_numbers,
    find_hinted_options,
    find_booleans,
)


def find_mentions(scene: Scene) -> list[Mention]:
    mentions = []
    for finder in _FINDERS:
        for mention in islice(finder(scene), MOST_OF_A_KIND):
            if scene.is_free(mention.span) or mention.kind == "boolean":
                scene.take(mention.span)
                mentions.append(mention)
    for mention in mentions:
        if _is_offset(scene, mention):
            scene.release(mention)
    mentions = sorted((m for m in mentions if scene.taken[m.span.start]), key=lambda m: m.span.start)
    for mention in mentions:
        _mark_rejection(scene, mention)
    for earlier, later in pairwise(mentions):
        if earlier.kind == later.kind:
            _relate(scene, earlier, later)
            if later.follows or later.opened_by:
                _share(scene, earlier, later)
    return mentions


def _is_offset(scene: Scene, mention: Mention) -> bool:
    """In "the Friday after Easter" and "an hour before 7pm", what is named is not what is meant."""
    message, span = scene.message, mention.span
    if mention.kind == "date":
        return bool(message.before(span.start, "date_offset") or message.after(span.stop, "offset_by"))
    return mention.kind == "time" and bool(message.before(span.start, "time_offset"))


def _share(scene: Scene, earlier: Mention, later: Mention) -> None:
    """What is said once for two values: "June 20th or 21st", "120-130k"."""
    if later.kind == "date" and later.follows:
        for bare, full in ((earlier, later), (later, earlier)):
            if bare.values[0] == Day(day=bare.values[0].day) and bare.values[0].day and full.values[0].month:
                bare.values = [Day(full.values[0].year, full.values[0].month, bare.values[0].day)]
    elif later.kind == "number" and (size := scene.message.before(later.span.stop, "multipliers")):
        scaled = earlier.values[0] * scene.language.look_up("multipliers", scene.message.words(size))
        if len(later.span) > 1 and scaled < later.values[0]:
            earlier.values = [scaled]


def restates(scene: Scene, field: Field, mention: Mention) -> bool:
    """Whether a mention may be of the value that the slot already has."""
    current = scene.current(field)
    if mention.kind == "date" and field.kind == "date" and current:
        return any(
            current in day.dates(current, past=False) or day.is_weekday(current) for day in mention.values
        )
    return current is not None and current in mention.by_field.get(field, mention.values)


def _mark_rejection(scene: Scene, mention: Mention) -> None:
    """As in "not Friday", "Friday doesn't work" and "no onions"."""
    message, span = scene.message, mention.span
    marker = message.before(span.start, "rejecting") or message.after(span.stop, "rejected")
    if not marker and any(field.many for field in mention.by_field):
        marker = message.before(span.start, "removing")
    if marker and mention.kind != "boolean" and scene.is_free(marker):
        mention.rejected = True
        scene.take(marker)


def _relate(scene: Scene, earlier: Mention, later: Mention) -> None:
    message = scene.message
    gap = range(max(earlier.span.stop, min(earlier.unit.stop, later.span.start)), later.span.start)
    if len(gap) > 12 or (later.rejected and not earlier.rejected):
        return
    if earlier.rejected and (message.fullmatch("alternative", gap) or message.fullmatch("range_and", gap)):
        later.rejected = True
    elif message.fullmatch("alternative", gap):
        later.follows, later.opened_by = earlier, None
    elif message.fullmatch("self_correction", gap) or _is_replaced(scene, earlier, gap):
        later.follows, later.opened_by, earlier.rejected = earlier, None, True
        scene.take(gap)
    elif (
        later.kind in ("date", "time", "number") and not earlier.opened_by and _is_range(scene, earlier, gap)
    ):
        later.opened_by = earlier


def _is_range(scene: Scene, earlier: Mention, gap: range) -> bool:
    message = scene.message
    if message.fullmatch("range_and", gap):
        return bool(message.before(earlier.span.start, "between"))
    return bool(message.fullmatch("range_to", gap)) or (not gap and earlier.kind == "date")  # "Mon-Fri"


def _is_replaced(scene: Scene, earlier: Mention, gap: range) -> bool:
    """Whether it is "change it from 4 to 6", as opposed to "change it to 6 to 10pm"."""
    message, start = scene.message, earlier.span.start
    if not message.fullmatch("changed_to", gap):
        return False
    if message.has("change_verb", gap):
        return True
    if not message.has("change_verb", message.lead_up(start)) or message.before(start, "new_value"):
        return False
    fields = scene.of_kind(earlier.kind)
    return len(fields) < 2 or any(restates(scene, field, earlier) for field in fields)
