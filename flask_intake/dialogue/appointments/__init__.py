"""Finding an appointment's time: which opening is taken, which are offered, and how that is put."""

from .controls import details, listing
from .search import choose, note_loss, note_offers, reader_for
from .wording import echo, question

__all__ = ["choose", "details", "echo", "listing", "note_loss", "note_offers", "question", "reader_for"]
