"""Text -> edits to a repeated group, `List(Object(...))`.

From the top down:

- `reader.py` and `mentions.py` decide which words are about a group at all.
- `requests.py` reads what those words ask for, with `verbs.py`, `adding.py`, `changing.py` and
  `references.py`.
- `splitting.py` gathers pieces into items.
- `cutting.py` finds the pieces: values with a shape (`shapes.py`), counts (`counts.py`) and other
  words (`names.py`).

All of them work on a `Line` (`line.py`), which is the message as words. A `Speech` (`speech.py`) is a line
with one group, and `roles.py` says what that group's parts are about.

Whatever is a guess is marked as unsure, and the dialogue asks before it does that. Where a wrong value gets
through, making it unsure is better than another special case.
"""

from .adding import as_edits
from .edits import Do, Edit, Item, Listing, Question, Request
from .reader import read_with_groups
from .requests import read_items
from .roles import key_part
from .shapes import values_in

__all__ = [
    "Do",
    "Edit",
    "Item",
    "Listing",
    "Question",
    "Request",
    "as_edits",
    "key_part",
    "read_items",
    "read_with_groups",
    "values_in",
]
