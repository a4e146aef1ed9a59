"""The languages that can be read: those that ship, and those in an app's translations folder."""

from __future__ import annotations

import re
from pathlib import Path

from ..errors import SetupError
from ..memo import loaded_once
from ..wording import parse_locale
from .language import FOLDER, Language, language_named


def _codes_in(folder: Path) -> set[str]:
    return {path.stem for path in folder.glob("*.toml") if path.stem.isalpha() and parse_locale(path.stem)}


@loaded_once
def packs_for(folder: str | None) -> dict[str, Language]:
    own = dict.fromkeys(_codes_in(Path(folder)), Path(folder)) if folder else {}
    return {code: language_named(code, own.get(code), None) for code in sorted({*_codes_in(FOLDER), *own})}


def check_packs(folder: Path) -> None:
    """A slip in an app's pack must stop the app now, and not fail a visitor later."""
    for code in _codes_in(folder):
        try:
            language_named(code, folder, None).compile_all()
        except (ValueError, KeyError, TypeError, re.error) as error:
            raise SetupError(f"The language pack {folder / code}.toml can't be used: {error}") from error
