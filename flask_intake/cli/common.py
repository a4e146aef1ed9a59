"""What several commands need."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any

import click
import sqlalchemy as sa

from ..conversation import Conversation
from ..intake import Intake
from ..runtime.understanding import Listener
from ..storage.store import Store
from ..testing import stand_in
from ..web.service import Service, services

# Control characters, which can drive a terminal, and direction overrides, which can make a line lie.
_NOT_TEXT = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    return _NOT_TEXT.sub(lambda match: ascii(match[0])[1:-1], text)


def intake_ids() -> list[str]:
    return [spec.id for service in services().values() for spec in service.registry.specs]


def find_intake(id: str) -> tuple[Service, type[Intake]]:
    for service in services().values():
        if intake := service.registry.get(id):
            return service, intake
    known = ", ".join(intake_ids())
    raise click.ClickException(f"There is no intake {id!r}. This app has: {known or 'none yet'}.")


def table_problem(store: Store) -> str | None:
    try:
        return store.tables.unmigrated(store.db.engine)
    except sa.exc.DBAPIError as error:
        cause = str(error.orig).partition("\n")[0]
        return f"The database can't be reached ({cause}). Check SQLALCHEMY_DATABASE_URI."


def harmless(intake: type[Intake]) -> type[Intake]:
    """The same intake, without the effects of `submit`, `after_submit` and `handoff`."""
    return stand_in(intake, real=False, record=lambda values: None)


class Rehearsal(Conversation):
    """A conversation with an app's wording, heard by `listener`. Nothing is stored."""

    def __init__(
        self,
        intake: type[Intake] | Iterable[type[Intake]],
        service: Service,
        listener: Listener,
        **options: Any,
    ) -> None:
        settings = service.settings
        super().__init__(intake, timezone=settings.timezone, translations=settings.translations, **options)
        self._listener = listener
