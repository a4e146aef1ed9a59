"""Rules for what the scorer has no candidate for. Each mends a reading, and says whether it did."""

from .afterthoughts import add_to_list, add_to_story
from .lists import change_one_item, keep_every_item, reopen_list, take_from_lists
from .names import lengthen_name, rejoin_place
from .replies import amend_check, reopen_rejected, reverse_reply
from .stories import add_to_checked_story, offer_opening_story

# In the order in which they are tried.
REPAIRS = (
    lengthen_name,
    rejoin_place,
    take_from_lists,
    change_one_item,
    keep_every_item,
    add_to_list,
    offer_opening_story,
    add_to_checked_story,
    add_to_story,
    amend_check,
    reverse_reply,
    reopen_rejected,
    reopen_list,
)
