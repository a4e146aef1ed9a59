"""Reading gettext catalogues, however they were saved and whatever their folders are called."""

from __future__ import annotations

import codecs
import gettext
import io
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from babel import Locale

from ..errors import SetupError
from .locales import parse_locale, script_of

if TYPE_CHECKING:
    from babel.messages.catalog import Catalog

CATALOGUES = Path(__file__).parent.parent / "locales"
FILE = "LC_MESSAGES/flask_intake.po"  # inside a locale's folder


def N_(message: str) -> str:
    """Mark a message for the catalogue where it is written; it is translated where it is shown."""
    return message


class Plural(NamedTuple):
    """A sentence that changes with the number in it."""

    forms: Sequence[str]
    rule: Callable[[int], int]

    def for_count(self, count: int) -> str:
        return self.forms[min(self.rule(count), len(self.forms) - 1)]


class Entry(NamedTuple):
    text: str
    plural: Plural | None = None


def _decode(data: bytes) -> str:
    """An editor changes a file's encoding and leaves its header, so the bytes are believed first."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16")
    if b"\0" in data[:2]:
        return data.decode("utf-16-le" if data[0] else "utf-16-be")
    declared = re.search(rb"charset=([\w-]+)", data)
    named = declared[1].decode().lower() if declared else "cp1252"
    # What calls itself Latin-1 is Windows' superset of it, with curly quotes and the euro sign.
    for encoding in ("utf-8-sig", "cp1252" if named in ("iso-8859-1", "latin1", "latin-1") else named):
        with suppress(UnicodeError, LookupError):
            return data.decode(encoding)
    return data.decode("cp1252")


def open_catalogue(path: Path) -> Catalog:
    from babel.messages.pofile import read_po

    try:
        text = _decode(path.read_bytes())
        if "\0" in text:
            raise ValueError("it is not text")
        return read_po(io.StringIO(text, newline=None), parse_locale(path.parent.parent.name))
    except (OSError, ValueError) as error:
        raise SetupError(f"{path} can't be read ({error}). Save it as a .po file in UTF-8.") from error


@lru_cache(maxsize=256)
def read_catalogue(path: Path) -> dict[str, Entry]:
    catalogue, entries = open_catalogue(path), {}
    # We look nothing up by context, so such an entry serves only where there is no plain one.
    for message in sorted(catalogue, key=lambda message: not message.context):
        if message.fuzzy or not (message.id and message.string):
            continue
        if isinstance(message.id, str):
            entries[message.id] = Entry(str(message.string))
        elif forms := list(filter(None, message.string)):
            try:
                plural = Plural(forms, gettext.c2py(catalogue.plural_expr))
            except ValueError as error:
                raise SetupError(f"{path}: mend its Plural-Forms header ({error}).") from error
            for id, count in zip(message.id, (1, 2), strict=False):
                entries[id] = Entry(plural.for_count(count), plural)
    return entries


@lru_cache(maxsize=32)
def catalogues_in(folder: Path) -> dict[Path, Locale]:
    found = {path: parse_locale(path.parent.parent.name) for path in sorted(folder.glob(f"*/{FILE}"))}
    return {path: locale for path, locale in found.items() if locale}


def catalogues_for(locale: Locale, folder: Path) -> list[Path]:
    """Those in a folder that serve a locale, the closest last. Another region's is better than none."""
    alike = {
        path: its
        for path, its in catalogues_in(folder).items()
        if its.language == locale.language
        and (str(its) == its.language or script_of(its) == script_of(locale))
    }
    fitting = [path for path, its in alike.items() if its.territory in (None, locale.territory)]
    if fitting or locale.language == "en":
        return sorted(fitting, key=lambda path: (bool(alike[path].territory), bool(alike[path].script)))
    return list(alike)[:1]
