"""Text -> edits to a repeated group, `List(Object(...))`.

`reader.py` and `mentions.py` decide which words are about a group at all. `requests.py` reads what they ask
for, with `adding.py` and `changing.py`. `splitting.py` parts words into items, from the pieces that
`pieces.py` finds. Whatever is a guess is marked as unsure, and the dialogue asks before it does that.
"""

from .adding import as_edits
from .edits import Do, Edit, Item, Listing, Question, Request
from .pieces import values_in
from .reader import read_with_groups
from .requests import read_items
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
    "values_in",
]
