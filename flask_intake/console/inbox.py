"""The list of threads, and the same selection as a file."""

from __future__ import annotations

import datetime as dt
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice

from flask import Blueprint, Response, request, stream_with_context
from werkzeug.utils import secure_filename

from ..storage.staff.export import FORMATS
from ..storage.staff.inbox import Inbox
from ..storage.threads import Thread
from ..web.service import current_service
from . import filters
from .access import permitted
from .display import STAGES, Card, page

PAGE = 50
MOST_COUNTED = 500  # results of a search; each must be read, as it may match only a masked value
_TYPES = {"csv": "text/csv", "jsonl": "application/x-ndjson"}


def register(console: Blueprint) -> None:
    console.add_url_rule("/", view_func=inbox)
    console.add_url_rule("/export.<any(csv, jsonl):format>", view_func=export)


def inbox() -> str:
    store, selection, after = current_service().store, filters.selection(), filters.position()
    found = Inbox(store, selection)
    stamp = Inbox(store, permitted()).stamp()  # first, so that it is never newer than the page
    matches = found.latest(MOST_COUNTED + 1) if selection.query else []
    threads = matches if selection.query and not after else found.latest(PAGE + 1, after)
    shown = threads[:PAGE]
    return page(
        "inbox",
        cards=[Card.of(store, thread) for thread in shown],
        failing={row.thread_id for row in store.deliveries.of([thread.id for thread in shown]) if row.error},
        # None for a search: only the threads on a page are checked for matching a masked value.
        counts=None if selection.query else Inbox(store, replace(selection, stage=None)).count_by_stage(),
        results=len(matches),
        most_counted=MOST_COUNTED,
        older=f"{shown[-1].row['updated_at'].isoformat()}_{shown[-1].id}" if len(threads) > PAGE else None,
        stamp=stamp,
        paged=bool(after),
        deleted="deleted" in request.args,
        stages=STAGES,
        intakes=filters.intakes(),
    )


def export(format: str) -> Response:
    selection = filters.selection()
    name = "-".join(filter(None, [selection.intake or "threads", selection.stage]))
    return download(Inbox(current_service().store, selection), format, name, format)


def download(found: Inbox, format: str, name: str, ending: str) -> Response:
    def batches() -> Iterator[list[Thread]]:
        for batch in found.batches():
            found.store.session.rollback()  # a slow download holds no connection
            yield batch

    rest = batches()
    first = list(islice(rest, 1))  # now, while a fault can still be answered with a page
    name = secure_filename(f"{name}-{dt.datetime.now(filters.zone()).date()}")
    return Response(
        stream_with_context(FORMATS[format](found, chain(first, rest))),
        mimetype=_TYPES[ending],
        headers={"Content-Disposition": f'attachment; filename="{name}.{ending}"'},
    )
