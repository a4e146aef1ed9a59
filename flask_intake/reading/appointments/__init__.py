"""Reading what someone wants of an appointment: "tues at 2", "any morning next week", "later than that".

`terms` finds the days, times and names in a message, and `wishes` makes one `Wish` of them, in the light of
what was offered. `reader` shares the message with the other slots. The dialogue says which opening fits.
"""

from .reader import read_wish, read_with_appointments
from .windows import Search, Take, Window, Wish

__all__ = ["Search", "Take", "Window", "Wish", "read_wish", "read_with_appointments"]
