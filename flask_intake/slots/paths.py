"""Where a value stands among a form's answers."""

from __future__ import annotations


class Path(tuple[str | int, ...]):
    """Slot names, and positions in lists: `("medications", 1, "dose")`."""

    __slots__ = ()

    def __truediv__(self, step: str | int) -> Path:
        return Path((*self, step))

    @property
    def key(self) -> str:
        """The flat name, as in stored state and in a reading. It is never split: a name may hold a dot."""
        return ".".join(map(str, self))

    def is_inside(self, other: Path) -> bool:
        return len(self) > len(other) and self[: len(other)] == other
