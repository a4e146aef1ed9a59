"""What an app has, and whether it is ready: `list` and `doctor`."""

from __future__ import annotations

import sys
import time
from collections.abc import Iterator
from dataclasses import fields
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import urlsplit

import click
from flask import current_app, url_for
from flask.cli import with_appcontext

from ..console.access import served_elsewhere
from ..llm import as_model
from ..llm.providers import resolve
from ..llm.result import Outage
from ..settings import Settings
from ..storage.delivery.outbox import LOOK_EVERY
from ..storage.staff.inbox import Inbox, Selection
from ..web.service import Service, services
from ..wording import PLACEHOLDER, words_for
from ..wording.catalogues import FILE, catalogues_in, read_catalogue
from .common import printable, table_problem
from .translating import needed

Finding = tuple[str, str]  # "ok", "note" or "FAIL", and a sentence
_COLOURS = {"ok": "green", "note": "yellow", "FAIL": "red"}
_OVERDUE = 2 * LOOK_EVERY  # seconds; an app that is serving would have tried it by then
_SHORTEST_KEY = 20
_NO_INTAKES = "No intakes yet. Write one with `flask intake new`."


@click.command("list")
@with_appcontext
def list_intakes() -> None:
    """Show the app's intakes, with their addresses and slots."""
    found = [(service, spec) for service in services().values() for spec in service.registry.specs]
    if not found:
        click.echo(_NO_INTAKES)
    for service, spec in found:
        with current_app.test_request_context():
            address = url_for(f"{service.name}.step", intake_id=spec.id)
        click.secho(f"{spec.id} {spec.version}".strip(), bold=True, nl=False)
        click.echo(f"  {spec.title}  POST {address}")
        width = max(map(len, spec.fields))
        for name, slot in spec.fields.items():
            traits = {"optional": not slot.required, "conditional": slot.when, "sensitive": slot.sensitive}
            about = [type(slot).__name__, *(trait for trait, holds in traits.items() if holds)]
            click.echo(f"  {name:{width}}  {', '.join(about)}")


@click.command()
@click.option(
    "--call-model", is_flag=True, help="Also send the model one short message, which may be billed."
)
@with_appcontext
def doctor(call_model: bool) -> None:
    """Check the tables, what is owed, the settings and the model. Fails if something needs fixing."""
    failed = False
    for name, service in services().items():
        if len(services()) > 1:
            click.secho(name, bold=True)
        checks = [check(service) for check in (_intakes, _database, _settings, _uploads, _catalogues)]
        checks.append(_model(service, call_model))
        for verdict, text in (finding for check in checks for finding in check):
            click.echo(f"{click.style(f'{verdict:4}', fg=_COLOURS[verdict])}  {printable(text)}")
            failed |= verdict == "FAIL"
    if failed:
        sys.exit(1)


def _intakes(service: Service) -> Iterator[Finding]:
    ids = ", ".join(spec.id for spec in service.registry.specs)
    yield ("ok", f"Intakes: {ids}.") if ids else ("note", _NO_INTAKES)


def _database(service: Service) -> Iterator[Finding]:
    store = service.store
    if problem := table_problem(store):
        yield "FAIL", problem
        return
    yield "ok", f"The tables are up to date ({store.db.engine.dialect.name})."
    inbox, owed = Inbox(store, Selection(hidden=served_elsewhere(service))), store.outbox.owed()
    if overdue := sum(row.due < time.time() - _OVERDUE for row in owed):
        yield "FAIL", f"Deliveries that are overdue: {overdue}. Run `flask intake deliver`."
    if cut_short := inbox.count(store.threads.cut_short()):
        yield "FAIL", f"Submits that were cut short: {cut_short}. Run `flask intake deliver`."
    if failing := sum(bool(row.error) for row in owed):
        yield "note", f"Deliveries that have failed, and will be retried: {failing}."
    if failed := inbox.count(inbox.table.c.failure.is_not(None)):
        yield "note", f"Threads that wait under Failed: {failed}."
    if not (overdue or cut_short or failing or failed):
        yield "ok", "Nothing is overdue or has failed."


def _settings(service: Service) -> Iterator[Finding]:
    yield "ok", "The settings are valid."  # or the app would not have loaded
    known = {f"INTAKE_{each.name.upper()}" for each in fields(Settings)}
    for key in current_app.config:
        if key.startswith("INTAKE_") and key not in known:
            yield "note", f"{key} is not a setting of flask-intake, which ignores it."
    if any(len(key) < _SHORTEST_KEY for key in service.settings.api_keys):
        yield "note", "A key in INTAKE_API_KEYS is short enough to guess. Use secrets.token_urlsafe()."
    yield from (("note", warning) for warning in service.store.mail.warnings())
    if not service.hooks.staff:
        yield "note", "The console is closed. Open it with a @intakes.staff function."


def _uploads(service: Service) -> Iterator[Finding]:
    if service.store.sweeper.in_use:
        problem = service.store.files.backend.problem()
        yield ("FAIL", problem) if problem else ("ok", f"Files are kept in {service.settings.uploads}.")


def _catalogues(service: Service) -> Iterator[Finding]:
    if not (folder := service.settings.translations):
        return
    found = catalogues_in(Path(folder))
    if not found:
        yield "note", f"INTAKE_TRANSLATIONS holds no <language>/{FILE}. Run `flask intake translate es`."
    for path, locale in found.items():
        words, name = words_for(locale, folder), path.parent.parent.name
        for text, entry in read_catalogue(path).items():
            if unknown := set(PLACEHOLDER.findall(entry.text)) - {"count", *PLACEHOLDER.findall(text)}:
                yield "note", f"{name}: {text!r} has no {{{min(unknown)}}}, but its translation does."
        if missing := sum(not words.knows(text) for text in needed(service, locale)):
            yield (
                "note",
                f"Sentences that lack a translation: {missing}. Run `flask intake translate {name}`.",
            )
        else:
            yield "ok", f"The catalogue for {name} is complete."


def _model(service: Service, call: bool) -> Iterator[Finding]:
    settings, model = service.settings, service.store.listener.model
    if adapter := service.hooks.adapter:
        yield "ok", f"Adapter: {type(adapter).__name__}."
    if model is None:
        yield "ok", "No model (INTAKE_MODEL). The built-in reader needs none."
        return
    where = "the app's own object"
    if isinstance(settings.model, str):
        provider, _ = resolve(settings.model.strip(), settings.model_api_key, settings.model_base_url)
        where = f"at {urlsplit(provider.address()).hostname}"
        try:
            provider.key()
        except Outage:
            yield "FAIL", f"{settings.model} has no key. Set {provider.key_variable} or INTAKE_MODEL_API_KEY."
            return
        if provider.api == "messages" and not find_spec("anthropic"):
            yield "FAIL", f"{settings.model} needs a library. Run `pip install 'flask-intake[anthropic]'`."
            return
    model = as_model(model)
    yield "ok", f"Model: {model.name}, {where}.{'' if call else ' Not called; --call-model tries it.'}"
    if call:
        began = time.monotonic()
        if error := model.invoke("Reply with the word OK.", timeout=settings.model_timeout).error:
            yield "FAIL", f"The model call failed: {error}"
        else:
            yield "ok", f"The model answered in {time.monotonic() - began:.1f} s."


COMMANDS = [list_intakes, doctor]
