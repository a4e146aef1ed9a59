"""Times of day, and moments counted from now. One that may be in either half of the day is found as both."""

from __future__ import annotations

import datetime as dt
import re
from collections.abc import Iterator, Mapping
from zoneinfo import ZoneInfo

from ...context import Context
from ...errors import Invalid
from ..language import Language
from ..message import Message
from .candidate import Candidate
from .lengths import length_of
from .relations import is_range

Parts = Mapping[str, str]

# The hours that each part of the day can cover. "Night" runs on past midnight.
_HOURS = {
    "am": range(12),
    "pm": range(12, 24),
    "morning": range(13),
    "afternoon": range(11, 23),
    "evening": range(12, 24),
    "night": (*range(17, 24), *range(5)),
}
_MARKS = {"before", "after", "meridiem", "oclock", "sharp", "offset", "half", "named_time"}


def minutes_between(start: dt.time, end: dt.time) -> int:
    """Going forward, past midnight if need be."""
    return ((end.hour - start.hour) * 60 + end.minute - start.minute) % 1440


def in_part_of_day(time: dt.time | dt.datetime, part: str) -> bool:
    return time.hour in _HOURS[part]


def shifted(time: dt.time, minutes: int) -> dt.time:
    return dt.time(*divmod((time.hour * 60 + time.minute + minutes) % 1440, 60))


def find_times(message: Message, context: Context, covered: set[int]) -> list[Candidate]:
    if not message.has("any_time"):
        return []
    moments = list(_moments(message, context))
    covered = covered.union(*(each.span for each in moments))
    found: list[Candidate] = []
    for form in message.language.forms("time"):
        for match, span in _free_matches(message, form, covered):
            if each := _time(message, match, span):
                found.append(_with_zone(message, each))
                covered.update(() if each.loose else span)
    found.sort(key=lambda each: each.span.start)
    for at in range(1, len(found)):
        found[at - 1 : at + 1] = _paired(message, *found[at - 1 : at + 1])
    return moments + [each for each in found if each.values or not each.loose]


def _moments(message: Message, context: Context) -> Iterator[Candidate]:
    """As in "in two hours", "20 minutes ago", "3 hours later" and "2027-04-02T15:00:00Z"."""
    for match in re.finditer(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::[\d.]+)?(?:Z|[+-]\d\d:\d\d)", message.text):
        try:
            moment = dt.datetime.fromisoformat(match[0])
        except ValueError:
            continue
        if dt.MINYEAR < moment.year < dt.MAXYEAR:  # or another zone may have no such day
            yield Candidate("moment", message.span_at(*match.span()), (moment,))
    for form in message.language.forms("moment"):
        for match, span in message.find(form):
            length = length_of(match["length"], message.language)
            if not length or length.years or length.months or not message.has("clock_periods", span):
                continue
            minutes = (length.days * 24 + length.hours) * 60 + length.minutes
            if match.groupdict().get("ago"):
                minutes = -minutes
            if "later" in match.groupdict():
                yield Candidate("time", span, (minutes,), "later", relative=True, loose=not match["later"])
            else:
                moment = context.now.astimezone(dt.UTC) + dt.timedelta(minutes=minutes)
                yield Candidate("moment", span, (moment.replace(second=0, microsecond=0),), "from now")


def _free_matches(
    message: Message, form: re.Pattern[str], covered: set[int]
) -> Iterator[tuple[re.Match[str], range]]:
    """A match that overlaps a date is tried again from its next word: "June 20 6pm", "this evening at 7"."""
    position = 0
    while match := form.search(message.line, position):
        span = message.span_of(match)
        free = next((range(span.start, at) for at in span if at in covered), span)
        shorter = match if free == span else message.fullmatch(form, free)
        if shorter:
            yield shorter, free
            position = shorter.end()
        else:
            position = match.start() + 1


def _time(message: Message, match: re.Match[str], span: range) -> Candidate | None:
    parts = {name: words for name, words in match.groupdict().items() if words}
    marked = bool(parts.keys() & _MARKS or re.search(r"\d ?[:h] ?\d", match[0]))
    if not marked and message.text.strip(" .") != message.quote(span):
        if message.after(span.stop, "unit") or message.has("currencies", message.beside(span)):
            return None
        if message.tokens[span.start].spelled and message.fullmatch("amounts", message.beside(span)[:2]):
            return None  # "no one"
        if re.fullmatch(r"(?:19|20)\d\d", match[0]) and not message.before(span.start, "before_clock"):
            return None  # a year
    times = _times(message.language, parts)
    form = "marked" if marked else "bare" if len(parts) == 1 else "minutes"
    refusal = None if times else Invalid("That isn't a time of day.")
    return Candidate("time", span, tuple(times), form, loose=not marked, refusal=refusal)


def _with_zone(message: Message, found: Candidate) -> Candidate:
    if not (match := message.match("zone", found.span.stop)):
        return found
    zone: dt.tzinfo = ZoneInfo(message.language.look_up("zones", match["zone"]))
    if match["sign"]:
        offset = dt.timedelta(hours=int(match["hours"]), minutes=int(match["minutes"] or 0))
        zone = dt.timezone(-offset if match["sign"] == "-" else offset)
    return found._replace(span=range(found.span.start, message.span_of(match).stop), zone=zone, loose=False)


def _paired(message: Message, first: Candidate, last: Candidate) -> list[Candidate]:
    """Each end of a range tells about the other: "6 to 10pm" is the shortest stretch that it can be."""
    gap = range(first.span.stop, last.span.start)
    pairs = [(one, other) for one in first.values for other in last.values if one != other]
    if not pairs or not (is_range(message, first, gap) or message.fullmatch("alternative", gap)):
        return [first, last]
    start = first.span.start
    if message.tokens[start].spelled and message.fullmatch("minutes_to_hour", range(start, gap.stop)):
        early = tuple(shifted(time, -int(message.keys[start])) for time in last.values)  # "ten to six"
        whole = last._replace(span=range(start, last.span.stop), values=early, loose=False)
        return [first._replace(values=(), loose=True), whole]
    shortest = min(minutes_between(*pair) for pair in pairs)
    pairs = [pair for pair in pairs if minutes_between(*pair) == shortest]
    # "9 to 5" crosses noon rather than midnight, while "6 to 10" could be either.
    pairs = [(one, other) for one, other in pairs if 6 <= one.hour <= 12 <= other.hour] or pairs
    loose, zone = first.loose and last.loose, first.zone or last.zone
    return [
        each._replace(values=times, loose=loose, zone=zone, form=each.form if loose else "marked")
        for each, times in zip((first, last), zip(*pairs, strict=True), strict=True)
    ]


def _times(language: Language, parts: Parts) -> list[dt.time]:
    if "named_time" in parts:
        times = [dt.time(language.look_up("named_times", parts["named_time"]))]
    else:
        hour = language.look_up("amounts", parts["hour"]) or int(parts["hour"])  # "la una"
        minute = int(parts.get("minute") or parts.get("spoken") or 0)
        if hour > 24 or minute > 59:
            return []
        padded = (
            "minute" in parts
            and len(parts["hour"]) == 2
            and (hour < 10 or language.code != "en" or language.calendar)
        )
        either = 1 <= hour <= 12 and (parts.keys() & {"meridiem", "after", "before"} or not padded)
        hours = [hour % 12, hour % 12 + 12] if either else [hour % 24]
        times = [dt.time(hour, minute) for hour in hours]
    if part := parts.get("meridiem"):  # there is no "0:45 pm"
        times = [time for time in times if in_part_of_day(time, language.look_up("parts_of_day", part))]
    if offset := parts.get("offset") or parts.get("half"):
        minutes = language.look_up("minutes", offset) or int(offset.split()[0])
        backwards = language.pattern("minutes_to").fullmatch(parts.get("way", ""))
        minutes = -minutes if backwards else minutes
        if "from_half" in parts:  # "fünf vor halb acht"
            minutes -= 30
        times = [shifted(time, minutes) for time in times]
    if part := parts.get("after") or parts.get("before"):
        fitting = [time for time in times if in_part_of_day(time, language.look_up("parts_of_day", part))]
        return fitting or times
    return times
