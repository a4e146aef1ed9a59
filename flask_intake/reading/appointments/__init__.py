"""Reading what someone wants of an appointment: "tues at 2", "any morning next week", "later than that".

- `terms.py` finds the days, times and names in a message, with `days.py`, `hours.py` and `limits.py`.
- `clauses.py` says which of those are wanted, and which are ruled out.
- `wishes.py` makes one `Wish` of them, with `combining.py`, and `following.py` for what was said before.
- `reader.py` shares the message with the other slots.

The dialogue then says which opening fits.
"""

from .reader import read_wish, read_with_appointments
from .windows import Search, Take, Window, Wish

__all__ = ["Search", "Take", "Window", "Wish", "read_wish", "read_with_appointments"]
