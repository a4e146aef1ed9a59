"""One wish from a message's terms, in the light of what was said and offered before."""

from __future__ import annotations

import datetime as dt
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from ...errors import Invalid
from ...slots.openings import FreeTime
from .clauses import Clause
from .terms import DAY, NOBODY, WEEK, Term
from .windows import ANY, ASPECTS, Search, Take, Window, Wish, common, distinct
from .words import Said


def wish_from(said: Said, clauses: Sequence[Clause], search: Search) -> Wish | FreeTime:
    """What is asked for, or the time on offer that is picked. Raises Invalid for February 30."""
    wanted, unwanted = _after_second_thoughts(clauses)
    orders = {term.name: term for term in wanted if term.aspect == "order"}
    if "no_such_day" in orders:
        raise Invalid("There is no such day in the calendar.")
    sure = not any(clause.hedged for clause in clauses) and not any(t.vague or t.zone for t in wanted)
    sure &= not any(term.aspect == "order" for term in unwanted)
    terms = [term for term in wanted if term.aspect != "order"]
    terms += _relative_terms(orders, search)
    windows = distinct(_windows(said, terms, search))

    ruled_out = distinct(_windows(said, [term for term in unwanted if term.aspect != "order"], None))
    picked = _pick(said, windows, orders, search)
    if picked and not any(window.has(picked) for window in ruled_out if window != ANY):
        exact = Window.at(picked)._replace(labels=(picked.name,) if picked.name else None)
        return picked if sure and search.certain else Wish((exact,))

    earlier = search.wish or Wish()
    # What is asked for by name is no longer ruled out.
    kept = [old for old in earlier.unwanted if not any(_covers(old, window) for window in windows)]
    wish = Wish(windows, distinct([*kept, *(window for window in ruled_out if window != ANY)]))
    wish = _moved(_with_earlier(wish, orders, search), orders, search)
    if not sure:
        return wish
    if "earliest" in orders or ("latest" in orders and all(each.is_one_day for each in wish.wanted)):
        return replace(wish, take=Take.FIRST)
    names_a_time = any(window.is_exact for window in windows)
    bare_number = all(term.weak for term in wanted) and not (earlier.wanted[0].is_one_day and search.certain)
    one_day = len({window[:2] for window in wish.wanted}) == 1 and wish.wanted[0].is_one_day
    one_time = sum(term.aspect == "hour" and term.windows[0].is_exact for term in terms) == 1
    exact_enough = names_a_time and one_time and one_day and not bare_number
    return replace(wish, take=Take.ONLY) if exact_enough else wish


def _after_second_thoughts(clauses: Sequence[Clause]) -> tuple[list[Term], list[Term]]:
    """In "Tuesday at 2, no wait, Wednesday", only the day is taken back."""
    wanted: list[Term] = []
    for clause in clauses:
        if clause.corrects:
            anew = {term.aspect for term in clause.wanted}
            wanted = [t for t in wanted if not ({t.aspect, "order"} & anew or (anew and t.aspect == "order"))]
        wanted += clause.wanted
    return wanted, [term for clause in clauses for term in clause.unwanted]


def _spoken_of(search: Search) -> Sequence[FreeTime]:
    """What "that" stands for."""
    return [search.held] if search.held and not (search.wish and search.offered) else search.offered


def _relative_terms(orders: dict[str, Term], search: Search) -> Iterator[Term]:
    """As in "the day after", "same time" and "an hour later"."""
    if not (times := _spoken_of(search)):
        return
    first, last = times[0], times[-1]
    days = {"same_day": first.day, "next_day": last.day + DAY, "day_before": first.day - DAY}
    for name, term in orders.items():
        if name in days:
            yield Term(term.span, "day", (Window(days[name], days[name]),))
        elif name == "week_later":
            monday = first.day + WEEK - first.day.weekday() * DAY
            yield Term(term.span, "day", (Window(monday, monday + 6 * DAY),))
        elif name == "same_time":
            yield Term(term.span, "hour", (Window.at(search.held or first).only("hour"),))
        elif name == "later_in_day":
            yield Term(term.span, "hour", (Window(start=max(time.minute for time in times) + 1),))
        elif name == "earlier_in_day":
            yield Term(term.span, "hour", (Window(end=min(time.minute for time in times) - 1),))
        elif name == "moved" and abs(term.number) < 24 * 60:
            moved = [
                search.slot.seen(t.local.astimezone(dt.UTC) + dt.timedelta(minutes=term.number))
                for t in times
            ]
            yield from (Term(term.span, "hour", (Window.at(time),)) for time in moved)


def _windows(said: Said, terms: Sequence[Term], search: Search | None) -> Iterator[Window]:
    """With no `search`, they are being ruled out, and "Friday" is every Friday."""
    labels = [term for term in terms if term.aspect == "label"]
    shared = labels if len(labels) == 1 else []
    groups = _alternatives([term for term in terms if term not in shared])
    # "Next week, Monday morning or Friday afternoon" is all in next week.
    spans = [term for term in groups[0] if term.name in ("week", "week_after_next", "month")]
    for group in groups:
        group = [
            *(term for term in spans if term not in group and any(t.name == "weekday" for t in group)),
            *group,
        ]
        windows: Sequence[Window] = (ANY,)
        for aspect in ASPECTS:
            own = [term for term in (*group, *shared) if term.aspect == aspect]
            found = _combined(said, own, narrowing=search is not None)
            if search and own and all(term.name == "weekday" for term in own):
                found = tuple(day for window in found for day in _which_day(window, search))
            if zone := next((term.zone for term in own if term.zone), None):
                found = tuple(_from_zone(window, zone, windows[0].first, said) for window in found)
            windows = common(windows, found) or found
        yield from windows


def _alternatives(terms: Sequence[Term]) -> list[list[Term]]:
    """ "Tuesday at 2 or Friday at 10" is two, while "Tuesday or Friday at 2" is one."""
    groups: list[list[Term]] = [[]]
    for at, term in enumerate(terms):
        group = groups[-1]
        again = group and term.aspect == group[0].aspect != group[-1].aspect
        if again and (term.name not in ("week", "month") or any(t.aspect != term.aspect for t in terms[at:])):
            groups.append([])
        groups[-1].append(term)
    return groups


def _combined(said: Said, terms: Sequence[Term], narrowing: bool) -> tuple[Window, ...]:
    """Terms of one aspect narrow each other, as "morning, after 10" does, unless they are alternatives."""
    if not terms:
        return (ANY,)
    runs = [terms[0].windows]
    for previous, term in pairwise(terms):
        gap = range(previous.span.stop, term.span.start)
        bounds = {previous.name, term.name} & {"after", "from", "before", "until"}
        if any(said.after(at, "or") for at in gap) and not (
            narrowing and bounds and common(runs[-1], term.windows)
        ):
            runs[-1] += term.windows
        else:
            runs.append(term.windows)
    windows = runs[0]
    for run in runs[1:]:
        windows = common(windows, run) or distinct(windows + run)
    return windows


def _which_day(window: Window, search: Search) -> Iterator[Window]:
    """The day that a bare weekday stands for, or each that it may."""
    today, (weekday, *_) = search.slot.free.now.date(), window.weekdays
    coming = today + (weekday - today.weekday()) % 7 * DAY
    days = {coming + WEEK} if coming == today else {coming}
    days |= {today} if coming == today and search.slot.free.on(today) else set()
    if search.wish and (begun := min(each.first for each in search.wish.wanted)) > today:
        # They have been talking of a later week.
        spoken = search.offered[0].day if search.offered else begun
        same_week = spoken + (weekday - spoken.weekday()) * DAY
        days = {same_week if same_week >= today else same_week + WEEK}
    elif search.held:
        days |= {
            day for day in [search.held.day + (weekday - search.held.day.weekday()) * DAY] if day >= today
        }
    offered = {time.day for time in search.offered if time.day.weekday() == weekday}
    days = offered if offered and (search.certain or offered <= days) else days | offered
    return (Window(day, day) for day in sorted(days))


def _from_zone(window: Window, zone: dt.tzinfo, day: dt.date, said: Said) -> Window:
    """Hours that were given in another zone, on the visitor's clock."""
    now = said.context.now
    noon = dt.datetime.combine(max(day, now.date()), dt.time(12), zone)
    ahead = (noon.astimezone(now.tzinfo).replace(tzinfo=None) - noon.replace(tzinfo=None)) // dt.timedelta(
        minutes=1
    )
    moved = {
        name: (getattr(window, name) + ahead) % 1440
        for name in ("start", "end")
        if getattr(window, name) != getattr(ANY, name)
    }
    return window._replace(**moved)


def _pick(said: Said, windows: Sequence[Window], orders: dict[str, Term], search: Search) -> FreeTime | None:
    """The one time on offer that the message points at."""
    fitting = [time for time in search.offered if any(window.has(time) for window in windows)]
    if position := orders.get("position"):
        return (
            fitting[position.number - (position.number > 0)]
            if 0 < abs(position.number) <= len(fitting)
            else None
        )
    at_once = len({time.instant for time in search.offered}) == 1 and search.wish is not None
    if orders.keys() & {"anyone", "whenever"} and at_once and fitting and windows == (ANY,):
        return fitting[0]
    if len(fitting) != 1 or orders or windows == (ANY,):
        return None
    exact = (
        all(window.is_exact for window in windows) and len({window.start % 720 for window in windows}) == 1
    )
    several_days = len({window.first for window in windows}) > 1
    # They asked for a time, and were offered just that on several days, or with several people.
    asked_for = search.wish and len(search.offered) > 1 and all(w.is_exact for w in search.wish.wanted)
    narrows = asked_for and search.wish and search.wish.fits(fitting[0])
    pointed = said.covered_by("that_one") and search.certain and not any(w.is_exact for w in windows)
    return fitting[0] if not several_days and ((exact and search.certain) or narrows or pointed) else None


def _covers(old: Window, new: Window) -> bool:
    return new != ANY and new.within(old) == new.within(ANY)


def _with_earlier(wish: Wish, orders: dict[str, Term], search: Search) -> Wish:
    """What the message leaves unsaid stays as it was: "Tuesday", and then "after 3"."""
    earlier = search.wish.wanted if search.wish else (ANY,)
    if not search.wish and search.held:  # "make it 3" keeps the day and the dentist
        names = (search.held.name,) if search.held.name else None
        keeps_day = any(window.limits("hour") for window in wish.wanted) or orders.keys() & {"someone_else"}
        earlier = (Window.at(search.held)._replace(labels=names),)
        if not any(window.limits("label") and not window.limits("day") for window in wish.wanted):
            earlier = (earlier[0].only("day", "label") if keeps_day else earlier[0].only("label"),)
    dropped = {aspect for aspect in ASPECTS if any(window.limits(aspect) for window in wish.wanted)}
    dropped |= {"label"} if orders.keys() & {"anyone", "someone_else"} else set()
    dropped |= {"label"} if any(window.labels == NOBODY for window in earlier) else set()
    dropped |= {"day"} if orders.keys() & {"another", "later", "earlier"} else set()
    if "whenever" in orders:  # "any time" is about the hour if a day has been named
        dropped |= {"hour"} if any(window.limits("hour") for window in earlier) else set()
        dropped |= (
            {"day"}
            if not search.offered or not any(map(Wish(earlier).without("hour").fits, search.offered))
            else set()
        )
    if orders.keys() & {"another", "later", "earlier", "earliest", "latest"}:
        dropped |= {"hour"} if all(window.is_exact for window in earlier) else set()
    for aspect in ASPECTS:  # "Friday", and then "not Friday after all"
        if all(any(_covers(out, old.only(aspect)) for out in wish.unwanted) for old in earlier):
            dropped.add(aspect)
    kept = distinct(window.only(*ASPECTS.keys() - dropped) for window in earlier)
    return replace(wish, wanted=common(wish.wanted, kept) or wish.wanted)


def _moved(wish: Wish, orders: dict[str, Term], search: Search) -> Wish:
    """As in "later than that" and "none of those"."""
    if "latest" in orders:
        return replace(wish, backwards=True)
    if not (times := _spoken_of(search)):
        return wish
    first, last = times[0], times[-1]
    elsewhere = all(window.limits("day") and not window.has_day(first.day) for window in wish.wanted)
    if "someone_else" in orders and first.name:
        return replace(wish, unwanted=(*wish.unwanted, Window(labels=(first.name,))))
    if orders.keys() & {"later", "earlier"} and elsewhere:  # "later on Friday" is later in the day
        hours = Window(start=last.minute + 1) if "later" in orders else Window(end=first.minute - 1)
        return replace(wish, wanted=common(wish.wanted, [hours]) or wish.wanted)
    if "later" in orders:
        return replace(wish, after=last.instant)
    if "earlier" in orders:
        return replace(wish, before=first.instant, backwards=True)
    if "another" in orders and not (search.held and not search.wish) and not elsewhere:
        if len(times) == 1:
            return replace(wish, unwanted=distinct([*wish.unwanted, Window.at(first)]), after=first.instant)
        return replace(wish, after=last.local.replace(hour=23, minute=59).timestamp())
    return wish
