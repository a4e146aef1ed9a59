"""Text -> edits to a repeated group, `List(Object(...))`.

`reader.py` decides whether a message is about a group at all. `requests.py` reads what it asks for, and
`splitting.py` parts its words into items, from the pieces that `pieces.py` finds.
"""

from .edits import Do, Edit, Item, Listing, Question, Request
from .reader import read_with_groups
from .requests import as_edits, read_items
from .roles import key_part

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
]
