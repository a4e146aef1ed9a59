"""Times of day. One that may be in either half of the day is found as both."""

from __future__ import annotations

import datetime as dt
import re
from collections.abc import Iterator, Mapping

from ...errors import Invalid
from ..fields import NUMERIC
from ..scene import Mention, Scene

Parts = Mapping[str, str]

# The hours that each part of the day can cover. "Night" runs on past midnight.
_HOURS = {
    "am": range(12),
    "pm": range(12, 24),
    "morning": range(1, 13),
    "afternoon": range(11, 23),
    "evening": range(12, 24),
    "night": (*range(17, 24), *range(5)),
}
_MARKS = {"before", "after", "meridiem", "oclock", "offset", "half", "named_time"}


def minutes_between(start: dt.time, end: dt.time) -> int:
    """Going forward, past midnight if need be."""
    return ((end.hour - start.hour) * 60 + end.minute - start.minute) % 1440


def in_part_of_day(time: dt.time | dt.datetime, part: str) -> bool:
    return time.hour in _HOURS[part]


def on_the_clock(hour: int, minute: int = 0) -> list[dt.time]:
    """The times that an hour may stand for when nothing says am or pm."""
    if not (0 <= hour <= 24 and 0 <= minute < 60):
        return []
    hours = [hour % 12, hour % 12 + 12] if 1 <= hour <= 12 else [hour % 24]
    return [dt.time(hour, minute) for hour in hours]


def find_times(scene: Scene) -> Iterator[Mention]:
    message = scene.message
    if not (any(token.kind == "number" for token in message.tokens) or message.has("named_times")):
        return
    found = [
        (span, {name: words for name, words in match.groupdict().items() if words})
        for form in scene.language.forms("time")
        for match, span in _free_matches(scene, form)
    ]
    found.sort(key=lambda item: item[0].start)
    paired = None
    for (span, parts), following in zip(found, [*found[1:], None], strict=False):
        if span == paired:
            continue
        if following and _is_range(scene, span, parts, *following):
            paired = following[0]
            yield from _range(scene, span, parts, *following)
        elif _is_marked(scene, span, parts) or (
            message.before(span.start, "before_clock") and _could_be_time(scene, span, parts)
        ):
            yield _mention(scene, span, parts)


def _free_matches(scene: Scene, form: re.Pattern[str]) -> Iterator[tuple[re.Match[str], range]]:
    """A match that overlaps a date is tried again from its next word: "June 20 6pm", "this evening at 7"."""
    message, position = scene.message, 0
    while match := form.search(message.line, position):
        span = message.span_of(match)
        free = next((range(span.start, at) for at in span if scene.taken[at]), span)
        if shorter := (match if free == span else message.fullmatch(form, free)):
            yield shorter, free
            position = shorter.end()
        else:
            position = match.start() + 1


def _is_marked(scene: Scene, span: range, parts: Parts) -> bool:
    """Whether it can be nothing but a time."""
    written = scene.message.words(span)
    if parts.keys() & _MARKS or re.search(r"\d ?[:h] ?\d", written):
        return True
    return scene.asks("time", "datetime") and len(parts) > 1 and _could_be_time(scene, span, parts)


def _could_be_time(scene: Scene, span: range, parts: Parts) -> bool:
    message = scene.message
    if len(message.keys[span.start]) > 2 and message.keys[span.start].isdigit() and not scene.asks("time"):
        return False  # "at 630" may be anything
    if message.has("streets", range(span.stop, min(span.stop + 3, len(message.all)))):
        return False
    counts_something = message.kind(span.stop) == "word" and not scene.is_plain(span.stop)
    if (counts_something and not scene.taken[span.stop]) or message.after(span.stop, "unit"):
        return False
    priced = message.before(span.start, "currencies") or message.after(span.stop, "currencies")
    return bool(scene.of_kind("time", "datetime") and not priced and _times(scene, parts))


def _is_range(scene: Scene, span: range, parts: Parts, end: range, end_parts: Parts) -> bool:
    message = scene.message
    gap = range(span.stop, end.start)
    between = message.fullmatch("range_and", gap) and message.before(span.start, "between")
    if not (between or message.fullmatch("range_to", gap)):
        return bool(message.fullmatch("alternative", gap)) and _is_marked(scene, end, end_parts)
    if _is_marked(scene, end, end_parts):
        return bool(_times(scene, parts))
    if not _could_be_time(scene, end, end_parts):
        return False
    unmarked_is_time = not (scene.asks(*NUMERIC) or message.has("change_verb", message.lead_up(span.start)))
    return _is_marked(scene, span, parts) or (unmarked_is_time and bool(_times(scene, parts)))


def _range(scene: Scene, span: range, parts: Parts, end: range, end_parts: Parts) -> Iterator[Mention]:
    """Each end tells about the other: "6 to 10pm" is the shortest stretch that it can be."""
    message = scene.message
    first, last = _mention(scene, span, parts), _mention(scene, end, end_parts)
    gap = range(span.stop, end.start)
    if _is_minutes_to(scene, span, gap):
        early = [_shifted(time, -int(parts["hour"])) for time in last.values]
        yield Mention("time", range(span.start, end.stop), early)
        return
    if pairs := [(start, stop) for start in first.values for stop in last.values if start != stop]:
        shortest = min(minutes_between(*pair) for pair in pairs)
        pairs = [pair for pair in pairs if minutes_between(*pair) == shortest]
        # "9 to 5" crosses noon rather than midnight, while "6 to 10" could be either.
        pairs = [(start, stop) for start, stop in pairs if 6 <= start.hour <= 12 <= stop.hour] or pairs
        first.values, last.values = ([pair[side] for pair in pairs] for side in (0, 1))
    if not message.fullmatch("alternative", gap):
        last.opened_by = first
    yield from (first, last)


def _is_minutes_to(scene: Scene, span: range, gap: range) -> bool:
    """Whether "ten to six" is one time. It is a range where the form has room for two."""
    message = scene.message
    return (
        message.words(span) in ("5", "10")
        and message.tokens[span.start].spelled
        and bool(message.fullmatch("minutes_to", gap))
        and not message.before(span.start, "before_range")
        and len(scene.of_kind("time", "datetime")) < 2
    )


def _mention(scene: Scene, span: range, parts: Parts) -> Mention:
    times = _times(scene, parts)
    return Mention("time", span, times, refusal=None if times else Invalid("That isn't a time of day."))


def _times(scene: Scene, parts: Parts) -> list[dt.time]:
    language = scene.language
    if "named_time" in parts:
        times = [dt.time(language.look_up("named_times", parts["named_time"]))]
    else:
        times = on_the_clock(int(parts["hour"]), int(parts.get("minute") or parts.get("spoken") or 0))
    if part := parts.get("meridiem") or parts.get("after") or parts.get("before"):
        times = [
            time for time in times if in_part_of_day(time, language.look_up("parts_of_day", part))
        ] or times
    elif len(times) == 2 and _is_24_hour(scene, parts):
        times = [time for time in times if time.hour == int(parts["hour"])]
    if offset := parts.get("offset") or parts.get("half"):
        minutes = language.look_up("minutes", offset) or int(offset.split()[0])
        backwards = language.pattern("minutes_to").fullmatch(parts.get("way", ""))
        times = [_shifted(time, -minutes if backwards else minutes) for time in times]
    return times


def _is_24_hour(scene: Scene, parts: Parts) -> bool:
    hour = parts["hour"]
    return "minute" in parts and (
        hour[0] == "0" or (len(hour) == 2 and (scene.exact or not scene.language.fluent))
    )


def _shifted(time: dt.time, minutes: int) -> dt.time:
    return dt.time(*divmod((time.hour * 60 + time.minute + minutes) % 1440, 60))
