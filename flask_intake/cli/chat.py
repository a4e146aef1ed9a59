"""Talking to an intake in the terminal."""

from __future__ import annotations

import secrets
import shlex
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import click
from flask import current_app
from flask.cli import with_appcontext

from ..dialogue import Status, Step
from ..dialogue.state import FINAL
from ..intake import Intake
from ..runtime.exchange import new_state
from ..storage import stepping
from ..storage.owners import Owner
from ..storage.threads import Thread
from ..text import MAX_MESSAGE, clean
from ..web.service import Service, services
from .common import Rehearsal, find_intake, harmless, printable, table_problem

Talk = Callable[[str, dict[str, Any]], dict[str, Any]]


@click.command()
@click.argument("id", required=False)
@click.option("--submit", is_flag=True, help="Really submit: store the thread, run `submit` and commit.")
@click.option("--tenant", metavar="ID", help="The tenant to speak for.")
@click.option("--actor", metavar="ID", help="The user to speak as.")
@click.option("--locale", metavar="TAG", help="The visitor’s locale, such as en-GB.")
@with_appcontext
def chat(id: str | None, submit: bool, tenant: str | None, actor: str | None, locale: str | None) -> None:
    """Talk to an intake, or with no ID to the shared chat."""
    service, intake = find_intake(id) if id else (next(iter(services().values())), None)
    owner = Owner("key", tenant, actor)
    talk = (_stored if submit else _rehearsed)(service, intake, owner, locale)
    if submit:
        click.secho("This is real: confirming runs `submit` and commits. Ctrl-D leaves.", bold=True)
    else:
        click.secho("A rehearsal: nothing is submitted or stored (--submit does). Ctrl-D leaves.", bold=True)

    message: str | None = ""
    prompt: dict[str, Any] = {}
    while message is not None:
        with current_app.test_request_context():  # hooks are written to run in a request
            files = _files_named(message, prompt)
            reply = talk("" if files else message, files)
        click.echo(printable(reply["assistant_message"]))
        if reply["status"] in FINAL:
            break
        prompt = reply["prompt"] or {}
        if prompt.get("control") == "file":
            click.secho("Type the path of a file, or of several.", dim=True)
        message = _ask(secret=bool(prompt.get("sensitive")))
    if submit and reply["status"] == Status.EXECUTED:
        click.secho(f"Submitted and committed. Result: {reply['execution_result']!r}", bold=True)
    elif not submit or reply["status"] != Status.SUBMITTING:
        click.secho("Nothing was submitted.", bold=True)


def _files_named(message: str, prompt: dict[str, Any]) -> dict[str, Any]:
    """The answer to a question for files, if the message is their paths."""
    if prompt.get("control") == "file":
        with suppress(OSError, RuntimeError, ValueError):
            paths = [Path(word).expanduser() for word in shlex.split(message)]
            if paths and all(path.is_file() for path in paths):
                return {prompt["slot"]: paths}
    return {}


def _ask(secret: bool) -> str | None:
    """None once the person has left."""
    while True:
        try:
            message = click.prompt(">", prompt_suffix=" ", hide_input=secret and sys.stdin.isatty())
        except click.Abort:
            click.echo()
            return None
        if len(message) <= MAX_MESSAGE:
            return clean(message)
        click.echo(f"A message can have at most {MAX_MESSAGE:,} characters.")


def _rehearsed(service: Service, intake: type[Intake] | None, owner: Owner, locale: str | None) -> Talk:
    intakes = harmless(intake) if intake else list(map(harmless, service.registry))
    about = {"tenant_id": owner.tenant_id, "actor_id": owner.actor_id, "locale": locale}
    conversation = Rehearsal(intakes, service, service.store.listener, **about)
    return lambda message, values: conversation.step(message, values=values).to_dict()


def _stored(service: Service, intake: type[Intake] | None, owner: Owner, locale: str | None) -> Talk:
    """Through the store, as over HTTP: it submits once, and is delivered and shown to staff."""
    store, name, blank = service.store, f"terminal-{secrets.token_hex(8)}", new_state(intake)
    if problem := table_problem(store):
        raise click.ClickException(problem)

    def load() -> Thread:
        thread = store.threads.find(name, owner, None) or Thread.begin(name, blank)
        thread.introduce(owner, client={}, locale=locale, timezone=None)
        return thread

    def talk(message: str, values: dict[str, Any]) -> dict[str, Any]:
        try:
            return stepping.step(store, load, Step(message, values))
        finally:
            store.db.session.rollback()  # hold no transaction while the person types

    return talk


COMMANDS = [chat]
