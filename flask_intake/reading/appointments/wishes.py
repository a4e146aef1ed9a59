"""One wish from a message's terms, and whether it is clear enough for a time to be taken."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from ...errors import Invalid
from ...slots.openings import FreeTime
from .clauses import Clause
from .combining import windows_of
from .following import moved, relative_terms, with_earlier
from .limits import in_daytime
from .windows import ANY, Search, Take, Term, Window, Wish, distinct
from .words import Said

_COMPARED = {"the_earlier": 1, "the_later": -1}  # with the position that each points at
_POINTING = ("position", "compared")


def wish_from(said: Said, clauses: Sequence[Clause], search: Search) -> Wish | FreeTime:
    """What is asked for, or the time on offer that is picked. Raises Invalid for February 30."""
    wanted, unwanted = (
        [_as_compared(said, term, search) for term in side] for side in _after_second_thoughts(clauses)
    )
    wanted = _too_early_or_late(wanted, search)
    terms = [term for term in wanted if term.aspect != "order"]
    orders = {_order_name(term, bool(terms)): term for term in wanted if term.aspect == "order"}
    if "no_such_day" in orders:
        raise Invalid("There is no such day in the calendar.")
    doubted = any(clause.hedged for clause in clauses) or any(term.vague or term.zone for term in wanted)
    sure = not (doubted or orders.keys() & {"later", "earlier", "another", "another_day"})
    terms += relative_terms(orders, terms, search)
    windows = distinct(windows_of(said, terms, search))
    ruled_out = _ruled_out(said, unwanted, search)

    picked = _position(orders["position"], search) if "position" in orders and not terms else None
    among = [time for time in search.offered if any(window.has(time) for window in windows)]
    if "compared" in orders and among:  # of three, "the later one" may be the second
        picked = among[0] if orders["compared"].number > 0 else among[-1]
        sure &= len(among) == 2 and among[0].instant != among[1].instant
    picked = picked or _described(said, windows, orders, search)
    if picked and not any(window.has(picked) for window in ruled_out):
        exact = Window.at(picked)._replace(labels=(picked.name,) if picked.name else None)
        return picked if sure and search.certain else Wish((exact,))

    # What is asked for by name is no longer ruled out.
    earlier = search.wish or Wish()
    kept = [old for old in earlier.unwanted if not any(old.covers(window) for window in windows)]
    wish = moved(with_earlier(Wish(windows, distinct([*kept, *ruled_out])), orders, search), orders, search)
    return replace(wish, take=_take(wish, terms, orders, search)) if sure else wish


def _as_compared(said: Said, term: Term, search: Search) -> Term:
    """With several times on offer, "the later one" is one of them. Otherwise it asks for later times."""
    shown = search.offered if search.certain or not search.held else ()
    name = term.name
    if name in ("earliest", "latest") and len(shown) == 2:  # "le plus tôt" is "the earlier" too
        name = next((each for each in _COMPARED if said.covered_by(f"order.{each}") >= set(term.span)), name)
    if name not in _COMPARED:
        return term
    if len(shown) < 2:
        return replace(term, name=name.removeprefix("the_"))
    return replace(term, name="compared", number=_COMPARED[name])


def _take(wish: Wish, terms: Sequence[Term], orders: Mapping[str, Term], search: Search) -> Take:
    one_day = len({day for window in wish.wanted for day in (window.first, window.last)}) == 1
    if "earliest" in orders or ("latest" in orders and one_day):
        return Take.FIRST
    one_time = sum(term.aspect == "hour" and term.windows[0].is_exact for term in terms) == 1
    # A number by itself is a time only once a day has been settled.
    meant = not all(term.weak for term in terms) or (search.certain and search.wish is not None)
    exact = all(window.is_exact for window in wish.wanted)
    return Take.ONLY if one_day and one_time and exact and meant and "position" not in orders else Take.NONE


def _order_name(term: Term, with_others: bool) -> str:
    """In "the last one on Friday", it is no position among the offers."""
    ends = {1: "earliest", -1: "latest"} if term.name == "position" and with_others else {}
    return ends.get(term.number, term.name)


def _too_early_or_late(terms: list[Term], search: Search) -> list[Term]:
    """In "9 is too early" and "I leave at 3, so before that", the time is no wish but a limit."""
    for at, (term, verdict) in enumerate(pairwise(terms)):
        offer = _position(term, search) if term.name in _POINTING else None
        times = [offer.minute] if offer else [each.start for each in term.windows if each.is_exact]
        if times and verdict.name in ("later", "earlier"):
            minute = in_daytime(times)
            window = Window(start=minute + 1) if verdict.name == "later" else Window(end=minute - 1)
            return [*terms[:at], Term(term.span, "hour", (window,), "after"), *terms[at + 2 :]]
    return terms


def _after_second_thoughts(clauses: Sequence[Clause]) -> tuple[list[Term], list[Term]]:
    """In "Tuesday at 2, no wait, Wednesday", only the day is taken back."""
    wanted: list[Term] = []
    for clause in clauses:
        if clause.corrects:
            anew = {term.aspect for term in clause.wanted}
            if "order" in anew:  # "no wait, the earliest" takes back everything
                wanted = []
            elif anew:
                wanted = [term for term in wanted if term.aspect not in (*anew, "order")]
        wanted += clause.wanted
    return wanted, [term for clause in clauses for term in clause.unwanted]


def _ruled_out(said: Said, terms: Sequence[Term], search: Search) -> list[Window]:
    denials = _each_denial(said, [term for term in terms if term.aspect != "order"])
    named = [window for denial in denials for window in windows_of(said, denial, None)]
    pointing = (replace(t, number=t.number or 1) for t in terms if t.name in (*_POINTING, "earliest"))
    offers = filter(None, (_position(term, search) for term in pointing))
    return [window for window in (*named, *map(Window.at, offers)) if window != ANY]


def _each_denial(said: Said, terms: Sequence[Term]) -> list[list[Term]]:
    """There are two in "not mornings or Wednesdays", and one in "not Wednesday morning"."""
    denials, negations, ors = [list(terms[:1])], said.covered_by("not", "no"), said.covered_by("or")
    for previous, term in pairwise(terms):
        gap = range(previous.span.stop, term.span.start)
        if not negations.isdisjoint(gap) or (term.aspect != previous.aspect and not ors.isdisjoint(gap)):
            denials.append([])
        denials[-1].append(term)
    return denials


def _position(term: Term, search: Search) -> FreeTime | None:
    offered, number = search.offered, term.number
    return offered[number - 1 if number > 0 else number] if 0 < abs(number) <= len(offered) else None


def _described(
    said: Said, windows: Sequence[Window], orders: Mapping[str, Term], search: Search
) -> FreeTime | None:
    """The one time on offer that the message tells from the others."""
    offered, wish = search.offered, search.wish
    if windows == (ANY,):  # "either", of two people at the time that was asked for
        at_once = wish and len({time.instant for time in offered}) == 1
        return offered[0] if at_once and orders and orders.keys() <= {"anyone", "whenever"} else None
    fitting = [time for time in offered if any(window.has(time) for window in windows)]
    if len(fitting) != 1 or orders or len({window.first for window in windows}) > 1:
        return None
    if any(window.is_exact for window in windows):
        one_time = len({(window.start % 720, window.end % 720) for window in windows}) == 1  # am or pm
        return fitting[0] if one_time and search.certain else None
    # They asked for a time, and were offered just that on several days, or with several people.
    exact = wish and all(each.is_exact for each in wish.wanted) and wish.fits(fitting[0])
    asked_for = exact and len(offered) > 1
    return fitting[0] if asked_for or (search.certain and said.covered_by("that_one")) else None
