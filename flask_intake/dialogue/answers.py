"""Answers are kept flat, as `address.city`. The app gives them and sees them nested."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from ..intake import Spec
from ..slots import Slot
from ..slots.paths import Path


class Values(dict[str, Any]):
    """The answers that were given. A declared slot with no answer is absent, and reads as None."""

    def __init__(self, declared: Mapping[str, Slot]) -> None:
        self.declared = declared

    def __missing__(self, name: str) -> None:
        if name not in self.declared:
            raise KeyError(name)


def nest(spec: Spec, flat: Mapping[str, Any]) -> Values:
    nested = Values(spec.slots)
    if not spec.objects:  # as most forms have none, and this runs several times in a turn
        nested.update(flat)
        return nested
    for name, value in flat.items():
        if name in spec.around:
            branch = nested
            for whole in spec.around[name]:
                branch = branch.setdefault(str(whole.path[-1]), Values(whole.parts))
            branch[str(spec.fields[name].path[-1])] = value
        # Its parts outrank what was stored before a deploy made a slot an Object.
        elif name not in spec.objects or flat.keys().isdisjoint(spec.parts_of(name)):
            nested[name] = value
    return nested


def flatten(spec: Spec, nested: Mapping[str, Any], inside: Path | None = None) -> Iterator[tuple[str, Any]]:
    for key, value in nested.items():
        path = (inside or Path()) / key
        if (whole := spec.objects.get(path.key)) and isinstance(value, Mapping | None):
            yield from flatten(spec, dict.fromkeys(whole.parts) if value is None else value, path)
        else:
            yield path.key, value


class Watched(Mapping[str, Any]):
    """Reads like Values, and notes what is read, so that a function is called again only if that changes."""

    def __init__(self, spec: Spec, flat: Mapping[str, Any], reads: dict[str, Any], whole: str = "") -> None:
        self._spec, self._flat, self._reads = spec, flat, reads
        self._declared = spec.objects[whole].parts if whole else spec.slots
        self._prefix = f"{whole}." if whole else ""

    def __getitem__(self, key: str) -> Any:
        if key not in self._declared:
            raise KeyError(key)
        name = self._prefix + key
        if name in self._spec.objects:
            return Watched(self._spec, self._flat, self._reads, name)
        return self._reads.setdefault(name, self._flat.get(name))

    def __contains__(self, key: Any) -> bool:
        value = self[key] if key in self._declared else None
        return bool(value) if isinstance(value, Watched) else value is not None

    def get(self, key: str, default: Any = None) -> Any:
        return default if key not in self else self[key]  # noqa: SIM401

    def __iter__(self) -> Iterator[str]:
        return (key for key in self._declared if key in self)

    def __len__(self) -> int:
        return sum(1 for _ in self)
