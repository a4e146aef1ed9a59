"""The files attached to a thread, for staff."""

from __future__ import annotations

from typing import Any

from flask import Blueprint, Response

from ..dialogue import Masker
from ..files.types import PICTURES
from ..slots.files import files_in, size_text
from ..storage.staff.inbox import Inbox
from ..storage.store import Store
from ..storage.threads import Thread
from ..web.service import current_service
from ..web.uploads import send_upload
from ..wording import words_for
from . import filters
from .access import permitted


def register(console: Blueprint) -> None:
    console.add_url_rule(f"{filters.THREAD_PATH}/files/<file_id>", view_func=file)


def attached(store: Store, thread: Thread) -> list[dict[str, Any]]:
    """The files in the answers that staff see. A sensitive slot's are hidden, as its other answers are."""
    state, files = thread.state.confirmed(), thread.context(store.settings).files
    shown = Masker(store.spec(state), state).values(state.values)
    return [
        each
        | {
            "slot": name,
            "size_text": size_text(each["size"], words_for()),
            "is_picture": each["type"] in PICTURES,
            "is_kept": files.get(each["id"]) is not None,
        }
        for name, value in shown.items()
        for each in files_in(value)
    ]


def file(id: int, file_id: str) -> Response:
    store = current_service().store
    thread = Inbox(store, permitted()).get(id)
    listed = thread and any(each["id"] == file_id and each["is_kept"] for each in attached(store, thread))
    return send_upload(store.files.get(file_id) if listed else None)
