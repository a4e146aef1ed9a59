"""Files that visitors attach: what they are, and what keeps them."""

from .upload import Files, MemoryFiles, Upload

__all__ = ["Files", "MemoryFiles", "Upload"]
