"""The intakes that an app has, by id and version."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from .checking import check_intake
from .context import Context
from .errors import SetupError
from .intake import Intake, Spec, spec_of


def allows(intake: type[Intake], context: Context) -> bool:
    allow = spec_of(intake).allow
    return allow is None or bool(allow(context))


class Registry:
    def __init__(self, intakes: Iterable[type[Intake]] = ()) -> None:
        self._versions: dict[str, dict[str, type[Intake]]] = {}
        self.languages: dict[object, str] = {}  # those chosen for visitors, which hang on what is here
        for intake in intakes:
            self.add(intake)

    def add(self, intake: type[Intake]) -> None:
        spec = spec_of(check_intake(intake))
        self.languages.clear()
        other = self._versions.setdefault(spec.id, {}).setdefault(spec.version, intake)
        if other is not intake:
            raise SetupError(
                f"{intake.__name__} and {other.__name__} both have the id {spec.id!r}. "
                "Give one of them another Meta.id, or another Meta.version."
            )

    def get(self, id: str | None, version: str | None = None) -> type[Intake] | None:
        """The given version, or the highest if none is given or that one is gone."""
        versions = self._versions.get(id or "", {})
        if version in versions or len(versions) < 2:
            return versions.get(version or "") or next(iter(versions.values()), None)
        return versions[max(versions, key=_natural_order)]

    def spec(self, id: str | None, version: str | None = None) -> Spec | None:
        return spec_of(intake) if (intake := self.get(id, version)) else None

    @property
    def specs(self) -> list[Spec]:
        return [spec_of(intake) for intake in self]

    def __iter__(self) -> Iterator[type[Intake]]:
        """The highest version of each."""
        return (intake for id in self._versions if (intake := self.get(id)))


def _natural_order(version: str) -> list[str]:
    """So that "v10" comes after "v9"."""
    return [part.zfill(12) for part in re.split(r"(\d+)", version)]
