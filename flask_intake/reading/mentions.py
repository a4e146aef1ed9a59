"""Every typed value in a message, and how each stands to its neighbours."""

from __future__ import annotations

from itertools import pairwise

from .finders.booleans import find_booleans
from .finders.choices import (
    find_hinted_options,
    find_listed_options,
    find_named_options,
    find_phrased_options,
)
from .finders.contacts import find_codes, find_contacts
from .finders.dates import find_dates
from .finders.numbers import find_numbers
from .finders.parties import find_parties
from .finders.times import find_times
from .scene import Mention, Scene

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
        for mention in finder(scene):
            if scene.is_free(mention.span) or mention.kind == "boolean":
                scene.take(mention.span)
                mentions.append(mention)
    mentions.sort(key=lambda mention: mention.span.start)
    for mention in mentions:
        _mark_rejection(scene, mention)
    for earlier, later in pairwise(mentions):
        if earlier.kind == later.kind:
            _relate(scene, earlier, later)
    return mentions


def _mark_rejection(scene: Scene, mention: Mention) -> None:
    """As in "not Friday", "Friday doesn't work" and "no onions"."""
    message = scene.message
    if mention.kind == "boolean":
        return
    marker = message.before(mention.span.start, "rejecting") or message.after(mention.span.stop, "rejected")
    if not marker and any(field.many for field in mention.by_field):
        marker = message.before(mention.span.start, "removing")
    if marker and scene.is_free(marker):
        mention.rejected = True
        scene.take(marker)


def _relate(scene: Scene, earlier: Mention, later: Mention) -> None:
    message = scene.message
    gap = range(earlier.span.stop, later.span.start)
    if earlier.rejected and (message.fullmatch("alternative", gap) or message.fullmatch("range_and", gap)):
        later.rejected = True
    elif message.fullmatch("alternative", gap):
        later.follows, later.opened_by = earlier, None
    elif message.fullmatch("self_correction", range(max(earlier.unit.stop, gap.start), gap.stop)):
        later.follows, earlier.rejected = earlier, True
        scene.take(gap)
    elif later.opened_by or (later.kind in ("date", "time", "number") and _is_range(scene, earlier, gap)):
        later.opened_by = earlier
    if _is_replaced(scene, earlier, gap):
        later.follows, later.opened_by, earlier.rejected = earlier, None, True


def _is_range(scene: Scene, earlier: Mention, gap: range) -> bool:
    message = scene.message
    if message.fullmatch("range_and", gap):
        return bool(message.before(earlier.span.start, "between"))
    return bool(message.fullmatch("range_to", gap)) or (not gap and earlier.kind == "date")


def _is_replaced(scene: Scene, earlier: Mention, gap: range) -> bool:
    """Whether it is "change it from 4 to 6". Where two slots make a range, "6 to 10pm" is one."""
    message = scene.message
    if message.fullmatch("replacing", gap):
        return True
    ranged = len(scene.of_kind(earlier.kind)) > 1 and earlier.kind in ("date", "time")
    lead_up = message.lead_up(earlier.span.start)
    changed = message.has("change_verb", lead_up) and not message.before(earlier.span.start, "new_value")
    return (
        changed
        and not ranged
        and bool(message.fullmatch("link_to", range(gap.stop - 1, gap.stop)))
        and 0 < len(gap) < 3
    )
