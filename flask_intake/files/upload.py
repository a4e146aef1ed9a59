"""One attached file, and the place where a conversation's files are kept."""

from __future__ import annotations

import io
import os
import re
import secrets
import shutil
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import IO, Any, Protocol

from ..text import clean
from . import types

LONGEST_NAME = 200


def new_id() -> str:
    return secrets.token_hex(16)


def tidy_name(name: str) -> str:
    """One line with no folders. A long name loses its middle, so that its extension stays."""
    name = " ".join(clean(re.split(r"[/\\]", name)[-1]).split()) or "file"
    return name if len(name) <= LONGEST_NAME else f"{name[: LONGEST_NAME - 21]}…{name[-20:]}"


class Upload:
    """An attached file. The answer to a `slots.File` is a list of these.

    Attributes:
        id: A random name for it.
        name: What the visitor's file was called. It is only text, so never use it as a path.
        type: The media type that its content has.
        size: Its length in bytes.
        extension: An extension that fits the content, such as `".jpg"`, whatever the name says.
    """

    def __init__(self, id: str, name: str, type: str, size: int, opener: Callable[[str], IO[bytes]]) -> None:
        self.id, self.name, self.type, self.size = id, name, type, size
        self._opener = opener

    @classmethod
    def from_bytes(cls, name: str, content: bytes) -> Upload:
        """Make a file to give as an answer from Python.

        Args:
            name: What the file is called.
            content: What it holds.
        """
        type = types.type_of(content[: types.HEAD], name)
        return cls("", tidy_name(name), type, len(content), lambda id: io.BytesIO(content))

    @property
    def extension(self) -> str:
        """One that fits the content, such as ".jpg", whatever the name says."""
        return "." + types.true_extension(self.type, self.name)

    def open(self) -> IO[bytes]:
        """Return the content as a binary file to read. Close it, or use it in a `with`."""
        return self._opener(self.id)

    def save(self, folder: str | os.PathLike[str]) -> Path:
        """Copy the file into a folder, named by its id and extension, and return the path.

        The copy is the app's own, which erasing and purging leave. Only the app's user can read it. Saving it
        again makes no second copy.

        Args:
            folder: Where to put it. A relative path starts at the working directory. The folder is made if
                it doesn't exist.
        """
        Path(folder).mkdir(parents=True, exist_ok=True)
        path = Path(folder, self.id + self.extension)
        with self.open() as source, path.open("wb") as copy:
            path.chmod(0o600)
            shutil.copyfileobj(source, copy)
        return path

    def to_dict(self) -> dict[str, Any]:
        """Return its JSON form, which has `id`, `name`, `type` and `size`."""
        return {"id": self.id, "name": self.name, "type": self.type, "size": self.size}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Upload) and self.to_dict() == other.to_dict()

    def __hash__(self) -> int:
        return hash(self.id)

    def __repr__(self) -> str:
        return f"<Upload {self.id} {self.type}, {self.size} bytes>"


class Files(Protocol):
    """One conversation's files."""

    def add(self, name: str, type: str, chunks: Iterable[bytes], most: int) -> Upload:
        """Keep a file of at most `most` bytes. If `chunks` raises, nothing is kept."""

    def get(self, id: str) -> Upload | None: ...

    def open(self, id: str) -> IO[bytes]: ...

    def rename(self, id: str, name: str) -> None: ...


class MemoryFiles:
    """For a conversation with no database."""

    def __init__(self) -> None:
        self._files: dict[str, tuple[Upload, bytes]] = {}

    def add(self, name: str, type: str, chunks: Iterable[bytes], most: int) -> Upload:
        content = b"".join(chunks)
        for upload, held in self._files.values():
            if (upload.name, held) == (name, content):
                return upload
        upload = Upload(new_id(), name, type, len(content), self.open)
        self._files[upload.id] = upload, content
        return upload

    def get(self, id: str) -> Upload | None:
        return self._files[id][0] if id in self._files else None

    def open(self, id: str) -> IO[bytes]:
        return io.BytesIO(self._files[id][1])

    def rename(self, id: str, name: str) -> None:
        upload, content = self._files[id]
        self._files[id] = Upload(id, name, upload.type, upload.size, self.open), content
