"""A WTForms file field as a File slot, and that slot's answer as a browser would have posted it."""

from __future__ import annotations

import io
from functools import cached_property
from typing import IO, Any

import wtforms  # type: ignore[import-untyped]
from werkzeug.datastructures import FileStorage

from ..files import Upload
from ..slots import File

_MANY = 10  # WTForms has no limit of its own


def file_slot(field: Any, options: dict[str, Any]) -> File:
    """Flask-WTF's `FileAllowed` and `FileSize` are known by their attributes, as it may not be installed."""
    for rule in field.validators:
        if isinstance(allowed := getattr(rule, "upload_set", None), list | tuple | set):
            options["accept"] = [f".{extension.rpartition('.')[2]}" for extension in allowed]
        if size := getattr(rule, "max_size", None):
            options["max_size"] = int(size)
    return File(max=_MANY if isinstance(field, wtforms.MultipleFileField) else 1, **options)


def as_posted(upload: Upload) -> FileStorage:
    content: Any = _Content(upload)
    return FileStorage(content, upload.name, content_type=upload.type)


class _Content(io.RawIOBase):
    """Opened only if it is read: the form is filled again for each validation, and few rules read a file."""

    def __init__(self, upload: Upload) -> None:
        self._upload = upload

    @cached_property
    def _file(self) -> IO[bytes]:
        return self._upload.open()

    def readable(self) -> bool:
        return True

    seekable = readable

    def readinto(self, buffer: Any) -> int:
        chunk = self._file.read(len(buffer))
        buffer[: len(chunk)] = chunk
        return len(chunk)

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        return self._file.seek(offset, whence)

    def close(self) -> None:
        if "_file" in vars(self):
            self._file.close()
        super().close()
