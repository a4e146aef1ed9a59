"""Answers are kept flat, as `address.city`. The app gives them and sees them nested."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from ..intake import Spec
from ..slots import Slot


class Values(dict[str, Any]):
    """The answers that were given. A declared slot with no answer is absent, and reads as None."""

    def __init__(self, declared: Mapping[str, Slot]) -> None:
        self.declared = declared

    def __missing__(self, name: str) -> None:
        if name not in self.declared:
            raise KeyError(name)


def nest(spec: Spec, flat: Mapping[str, Any]) -> Values:
    nested = Values(spec.slots)
    for name, value in flat.items():
        if name in spec.groups and any(other.startswith(f"{name}.") for other in flat):
            continue  # stored before a deploy made this slot an Object
        branch, path = nested, ""
        *groups, last = name.split(".") if name in spec.fields and name not in spec.slots else [name]
        for group in groups:
            path = f"{path}.{group}" if path else group
            branch = branch.setdefault(group, Values(spec.groups[path].parts))
        branch[last] = value
    return nested


def flatten(spec: Spec, nested: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in nested.items():
        name = f"{prefix}{key}"
        if name in spec.groups and isinstance(value, Mapping):
            yield from flatten(spec, value, f"{name}.")
        elif name in spec.groups and value is None:
            yield from flatten(spec, dict.fromkeys(spec.groups[name].parts), f"{name}.")
        else:
            yield name, value


class Watched(Mapping[str, Any]):
    """Reads like Values, and notes what is read, so that a function is called again only if that changes."""

    def __init__(self, spec: Spec, flat: Mapping[str, Any], reads: dict[str, Any], group: str = "") -> None:
        self._spec, self._flat, self._reads = spec, flat, reads
        self._declared = spec.groups[group].parts if group else spec.slots
        self._prefix = group and f"{group}."

    def __getitem__(self, key: str) -> Any:
        if key not in self._declared:
            raise KeyError(key)
        name = self._prefix + key
        if name in self._spec.groups:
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
