"""Files in a post of the plain form. One that is refused costs no other file, and nothing that was typed."""

from __future__ import annotations

import io
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import IO, Any

from flask import request
from werkzeug.datastructures import ImmutableMultiDict
from werkzeug.exceptions import BadRequest, RequestEntityTooLarge
from werkzeug.sansio import multipart

from ...dialogue import Form
from ...errors import Invalid
from ...files.upload import tidy_name
from ...slots.files import NOT_WHOLE, RefusedFile
from ..refusals import log
from ..requests import MAX_BODY
from ..uploads import file_slot
from .plain_fields import PREFIX

_CHUNK = 64 * 1024
_MAX_PARTS = 1000


@dataclass
class PostedFile:
    slot: str
    name: str
    content: IO[bytes]
    whole: bool = False


@contextmanager
def posted_files(capacity: int) -> Iterator[list[PostedFile]]:
    """Read the post, up to `capacity` bytes of files, and fill `request.form` with the rest of it.

    Werkzeug's own parser would refuse the whole post. The page has its files last, so all else is read.
    """
    if not capacity or request.mimetype != "multipart/form-data":
        yield []
    elif "form" in vars(request):  # the app has read it already, within the limit for any body
        yield [
            PostedFile(key.removeprefix(PREFIX), file.filename, file.stream, whole=True)
            for key, file in request.files.items(multi=True)
            if file.filename
        ]
    else:
        with ExitStack() as temporary:
            yield _read(capacity, temporary)


def _events(most: int) -> Iterator[multipart.Event]:
    request.max_content_length = max(most, request.content_length or 0) + 2 * _CHUNK
    boundary = request.mimetype_params.get("boundary", "").encode()
    decoder, read = multipart.MultipartDecoder(boundary, MAX_BODY, max_parts=_MAX_PARTS), 0
    try:
        while read <= most and (chunk := request.stream.read(_CHUNK)):
            read += len(chunk)
            decoder.receive_data(chunk)
            while not isinstance(event := decoder.next_event(), multipart.NeedData):
                yield event
    except ValueError:
        raise BadRequest("The form is malformed.") from None


def _read(capacity: int, temporary: ExitStack) -> list[PostedFile]:
    fields: list[tuple[str, io.BytesIO]] = []
    files: list[PostedFile] = []
    file, typed = None, 0
    target: IO[bytes] = io.BytesIO()
    # More than fits, so that one file a little too large doesn't cut off those after it.
    for event in _events(2 * capacity + MAX_BODY):
        if isinstance(event, multipart.File) and event.filename:
            target = temporary.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
            files.append(file := PostedFile((event.name or "").removeprefix(PREFIX), event.filename, target))
        elif isinstance(event, multipart.Field | multipart.File):
            file, target = None, io.BytesIO()
            fields.append((event.name, target))
        elif isinstance(event, multipart.Data):
            target.write(event.data)
            if file:
                file.whole = not event.more_data
            elif (typed := typed + len(event.data)) > MAX_BODY:
                raise RequestEntityTooLarge
    texts = [(name, content.getvalue().decode(errors="replace")) for name, content in fields]
    request.form, request.files = ImmutableMultiDict(texts), ImmutableMultiDict()
    return files


def keep(form: Form, files: list[PostedFile]) -> dict[str, Any]:
    """Keep each that fits, and add its id to `request.form`. Returns the values that stand for refusals."""
    entries = request.form.copy()
    refused: dict[str, Any] = {}
    for file in files:
        if not (slot := file_slot(form, file.slot)):
            continue
        key, size = PREFIX + file.slot, file.content.seek(0, io.SEEK_END)
        file.content.seek(0)
        if not file.whole and file.slot not in form.slots:
            # Its group's later items were never read, and must not be taken for removed.
            entries.pop(key.rsplit(".", 2)[0], None)
        try:
            upload = slot.receive(file.name, file.content, form.context, size if file.whole else size + 1)
        except Exception as error:
            if not isinstance(error, Invalid):  # a full disk, say, which must not cost what was typed
                log.exception("An attached file could not be kept")
            reason = error if isinstance(error, Invalid) else Invalid(NOT_WHOLE, name=tidy_name(file.name))
            refused.setdefault(file.slot, RefusedFile(tidy_name(file.name), reason))
        else:  # where only one fits, it takes the place of the old
            entries.setlist(key, [*(entries.getlist(key) if slot.max > 1 else ()), upload.id])
    request.form = ImmutableMultiDict(entries)
    return refused
