"""What a file is, by its first bytes. Its name and the sender's word prove nothing."""

from __future__ import annotations

import re
from functools import cache
from pathlib import PurePosixPath

HEAD = 8192  # bytes that are looked at
UNKNOWN = "application/octet-stream"
# Every browser can show these, and none of them can hold a script.
PICTURES = ("image/jpeg", "image/png", "image/gif", "image/webp", "image/avif")

_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_TEXTS = {"txt": "text/plain", "csv": "text/csv", "json": "application/json"}
_WRITTEN_AS_TEXT = ("pdf", "rtf", "ps")
# Office files are archives, and the entry that tells them apart may be far from the start.
_CONTAINERS = {b"PK\x03\x04": ("docx", "xlsx", "pptx"), b"\xd0\xcf\x11\xe0": ("doc", "xls", "ppt")}
_OTHER_SPELLINGS = {"jpeg": "jpg", "tiff": "tif", "heif": "heic", "mpeg": "mpg"}


@cache
def _recognised() -> dict[str, str]:
    """The type of each extension whose files can be told by their content."""
    import filetype  # type: ignore[import-untyped]

    return {each.extension: each.mime for each in filetype.types if each.mime != UNKNOWN}


def extension_of(name: str) -> str:
    extension = PurePosixPath(f"_{name}").suffix[1:].lower()
    return _OTHER_SPELLINGS.get(extension, extension)


def type_of(head: bytes, name: str) -> str:
    """A media type. HTML, SVG and scripts are only ever `text/plain`."""
    import filetype

    extension, found = extension_of(name), filetype.guess(head)
    if extension in _CONTAINERS.get(head[:4], ()):
        return _recognised()[extension]
    is_text = not _CONTROL.search(head) or head.startswith((b"\xff\xfe", b"\xfe\xff"))
    # A table that begins "BMI" has a bitmap's signature.
    coincidence = is_text and head[:3].isascii()
    if found and (found.extension in _WRITTEN_AS_TEXT or not coincidence):
        return str(found.mime)
    return _TEXTS.get(extension, "text/plain") if is_text else UNKNOWN


def matches(wanted: str, type: str, name: str) -> bool:
    """Whether a file is what one entry of `accept` asks for."""
    if not wanted.startswith("."):
        group, _, kind = wanted.partition("/")
        # "audio/wav" is found as "audio/x-wav".
        by_extension = _recognised().get(extension_of(f".{kind}"), "")
        return type.startswith(f"{group}/") and (kind == "*" or type in (wanted, by_extension))
    extension = extension_of(wanted)
    if extension in _recognised():
        return type == _recognised()[extension]
    # Such a file has no signature, so it is enough that it is nothing else.
    fits = _TEXTS.values() if extension in _TEXTS else [*_TEXTS.values(), UNKNOWN, "application/zip"]
    return extension_of(name) == extension and type in fits


def true_extension(type: str, name: str) -> str:
    """An extension that fits the content, so that a picture called "a.html" is never opened as a page."""
    fitting = [extension for extension, each in (_recognised() | _TEXTS).items() if each == type]
    return extension_of(name) if extension_of(name) in fitting else next(iter(fitting), "bin")
