"""Which questions a thread had to ask again. They are kept on its row, so that a report reads no turns."""

from __future__ import annotations

from ..dialogue import State

LONGEST = 500  # characters; on anything much longer, MariaDB groups on disk


def missed_slots(missed: str | None) -> list[str]:
    return missed.split("\n") if missed else []


def with_miss(missed: str | None, state: State) -> str | None:
    """The `missed` column after a turn. It is sorted, so that threads with the same misses group together."""
    if not (state.misses and state.asked):
        return missed
    grown = "\n".join(sorted({*missed_slots(missed), state.asked}))
    return grown if len(grown) <= LONGEST else missed
