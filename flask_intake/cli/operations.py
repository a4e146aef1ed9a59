"""Commands for running a live app: export, purge, erase and deliver."""

from __future__ import annotations

import datetime as dt
import re
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from typing import IO, Any

import click
from flask.cli import with_appcontext

from ..console.access import served_elsewhere
from ..storage import retention, submitting
from ..storage.staff.export import FORMATS
from ..storage.staff.inbox import Inbox, Selection, Stage, days
from ..storage.store import Store
from ..storage.threads import Thread
from ..web.service import services
from .common import table_problem

_HOURS = {"h": 1, "hour": 1, "d": 24, "day": 24, "w": 7 * 24, "week": 7 * 24, "y": 365 * 24, "year": 365 * 24}
_DAY = click.DateTime(["%Y-%m-%d"])


def _age(text: str) -> dt.timedelta:
    match = re.fullmatch(r"(\d{1,5}) *([a-z]+?)s?", text.strip().lower())
    hours = int(match[1]) * _HOURS[match[2]] if match and match[2] in _HOURS else None
    if hours is None or hours > 1000 * _HOURS["year"]:
        raise ValueError("give a number of hours, days, weeks or years, such as 12h, 90d, 6w or 2y.")
    return dt.timedelta(hours=hours)


def _not_blank(text: str) -> str:
    """An unset shell variable must not widen a command to every tenant or intake."""
    if not text.strip():
        raise ValueError("it is empty.")
    return text


_tenant = click.option(
    "--tenant", "tenant_id", type=_not_blank, metavar="ID", help="Only this tenant’s threads."
)
_intake = click.option("--intake", type=_not_blank, metavar="ID", help="Only this intake’s threads.")
_dry_run = click.option("--dry-run", is_flag=True, help="Count what would go, and delete nothing.")
_drop = click.option(
    "--drop-undelivered",
    is_flag=True,
    help="Also delete threads whose after_submit, webhook or email is still owed.",
)


def _stores() -> list[Store]:
    stores = [service.store for service in services().values()]
    for store in stores:
        if problem := table_problem(store):
            raise click.ClickException(problem)
    return stores


def _stores_for(intake: str | None) -> list[Store]:
    """A misspelt intake must not pass for one with no threads."""
    if not (stores := [store for store in _stores() if not intake or store.knows(intake)]):
        raise click.UsageError(f"There is no intake {intake!r}. `flask intake list` shows their ids.")
    return stores


def _threads(count: int) -> str:
    return f"{count:,} {'thread' if count == 1 else 'threads'}"


def _progress() -> retention.Progress:
    """A line that rewrites itself on a terminal; in a log, a line every few seconds and one at the end."""
    live, shown_at = sys.stderr.isatty(), time.monotonic()

    def show(done: int, total: int) -> None:
        nonlocal shown_at
        if live or done >= total or time.monotonic() > shown_at + 2:
            shown_at = time.monotonic()
            line = f"{done:,} of {_threads(total)}"
            click.echo(f"\r{line}" if live else line, err=True, nl=not live or done >= total)

    return show


@click.command()
@_intake
@_tenant
@click.option("--status", type=click.Choice([stage.value for stage in Stage], case_sensitive=False))
@click.option("--from", "first", type=_DAY, help="Only threads begun on or after this day.")
@click.option("--to", "last", type=_DAY, help="Only threads begun on or before this day.")
@click.option(
    "--format",
    type=click.Choice(list(FORMATS), case_sensitive=False),
    help="By default, from the file’s name, or else csv.",
)
@click.option(
    "--output",
    "-o",
    type=click.File("wb", lazy=True),
    default="-",
    help="A file to write, in place of standard output.",
)
@with_appcontext
def export(
    intake: str | None,
    tenant_id: str | None,
    status: str | None,
    first: dt.datetime | None,
    last: dt.datetime | None,
    format: str | None,
    output: IO[bytes],
) -> None:
    """Write threads as CSV or JSON Lines, with sensitive values masked."""
    _stores_for(intake)
    found = list(services().values())
    service = next((each for each in found if each.registry.get(intake)), found[0])
    if not intake and served_elsewhere(service):
        raise click.UsageError("This app has several intake blueprints. Choose what to export with --intake.")
    period = days(first, last, service.settings.timezone)
    inbox = Inbox(service.store, Selection(tenant_id, intake, Stage(status) if status else None, **period))
    total, show = inbox.count(), _progress()

    def batches() -> Iterator[list[Thread]]:
        done = 0
        for batch in inbox.batches():
            yield batch
            done += len(batch)
            if not output.isatty():
                show(done, max(done, total))

    named = str(getattr(output, "name", "")).lower().endswith((".jsonl", ".ndjson"))
    # Never a loop of writes: with no rows, that would leave an earlier file in place.
    output.writelines(FORMATS[format or ("jsonl" if named else "csv")](inbox, batches()))


def _remove(action: Callable[..., retention.Removal], **options: Any) -> int:
    """Run it on each database and say what happened. Returns how many threads were kept back."""
    kept = 0
    for store in {store.db: store for store in _stores_for(options.get("intake"))}.values():
        outcome = action(store, progress=_progress(), **options)
        click.echo(f"{'Would delete' if options['dry_run'] else 'Deleted'} {_threads(outcome.removed)}.")
        for count, reason in (
            (outcome.submitting, "still being submitted. Run `flask intake deliver`, then this again."),
            (
                outcome.undelivered,
                "not yet delivered. Run `flask intake deliver`, or add --drop-undelivered.",
            ),
            (outcome.changed, "in use just now."),
            (outcome.failed, "waiting under Failed. Retry or close them in the console."),
            (outcome.unchecked, "not checked. Add the earlier SECRET_KEY to SECRET_KEY_FALLBACKS."),
        ):
            if count:
                click.echo(f"Kept {_threads(count)}: {reason}")
        kept += outcome.kept
    return kept


@click.command()
@click.option(
    "--older-than", type=_age, required=True, metavar="AGE", help="Idle for this long: 12h, 90d, 6w, 2y."
)
@_intake
@_tenant
@_dry_run
@_drop
@with_appcontext
def purge(**options: Any) -> None:
    """Delete old threads. A late retry of a finished one still submits nothing."""
    _remove(retention.purge, **options)


@click.command()
@click.option("--actor", "actor_id", type=_not_blank, metavar="ID", help="The person’s actor id.")
@click.option(
    "--value", type=_not_blank, metavar="TEXT", help="Their email or phone number, or a whole answer."
)
@_tenant
@_dry_run
@_drop
@with_appcontext
def erase(**options: Any) -> None:
    """Delete one person’s threads. Fails if any had to be kept."""
    if (options["actor_id"] is None) == (options["value"] is None):
        raise click.UsageError("Say whose threads to erase, with either --actor or --value.")
    if _remove(retention.erase, **options):
        sys.exit(1)


@click.command()
@with_appcontext
def deliver() -> None:
    """Finish submits that a crash left behind, try the deliveries that are due, and clear unused files."""
    counts: Counter[str] = Counter()
    for store in _stores():
        for outcome in submitting.finish_cut_short(store):
            counts["finished" if outcome.state.phase.final else "unfinished"] += 1
        for target, error in store.outbox.deliver_due():
            counts["failed" if error else "delivered"] += 1
            if error:
                click.echo(f"{target}: {error}", err=True)
        store.forget_old_secrets()
        counts["swept"] += store.sweeper.sweep()
    click.echo(f"Submits: {counts['finished']} finished, {counts['unfinished']} failed.")
    click.echo(f"Deliveries: {counts['delivered']} delivered, {counts['failed']} failed.")
    if counts["swept"]:
        click.echo(f"Files: {counts['swept']} cleared away.")
    if counts["failed"] or counts["unfinished"]:
        sys.exit(1)


COMMANDS = [export, purge, erase, deliver]
