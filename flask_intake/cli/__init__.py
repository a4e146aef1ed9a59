"""`flask intake`. Flask imports this for every command, so each of ours is imported only when it is used."""

from __future__ import annotations

from importlib import import_module
from typing import Any

import click

from ..errors import SetupError

_MODULES = {
    "scaffolding": ("install", "new"),
    "inspection": ("list", "doctor"),
    "translating": ("translate",),
    "chat": ("chat",),
    "evaluation": ("eval",),
    "operations": ("export", "purge", "erase", "deliver"),
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for names in _MODULES.values() for name in names]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        for module, names in _MODULES.items():
            if cmd_name in names:
                commands: list[click.Command] = import_module(f".{module}", __name__).COMMANDS
                return next(command for command in commands if command.name == cmd_name)
        return None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except SetupError as error:
            raise click.ClickException(str(error)) from error


intake = _Commands("intake", help="Create, try and look after conversational intakes.")
