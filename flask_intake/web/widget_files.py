"""The widget's scripts and styles, joined and served."""

from __future__ import annotations

import gzip
import hashlib
import json
import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from babel import Locale
from flask import Blueprint, Response, abort, request, url_for

from ..wording import CATALOGUES, words_for
from ..wording.catalogues import catalogues_in
from .assets import STATIC
from .service import Service
from .widget_words import widget_wording

_WIDGET = STATIC / "widget"
_SCRIPTS = ("dom", "thread", "controls", "extras", "view", "element")  # each uses those before it
_FILES = {
    "widget.js": "text/javascript",
    "placeholder.css": "text/css",
    "page.css": "text/css",
    "link.js": "text/javascript",
}
_BLOCK_COMMENT = re.compile(r"^ */\*.*?\*/", re.MULTILINE | re.DOTALL)
_YEAR = 365 * 24 * 3600


def register(blueprint: Blueprint) -> None:
    for name in _FILES:
        blueprint.add_url_rule(f"/{name}", "widget_file", send_file, defaults={"name": name})
    blueprint.add_url_rule("/widget/<name>.js", "widget_extra", send_extra)


def _source(path: Path) -> str:
    """A script or stylesheet without its indentation and whole-line comments, to save weight."""
    lines = (line.strip() for line in _BLOCK_COMMENT.sub("", path.read_text("utf-8")).splitlines())
    return "".join(f"{line}\n" for line in lines if line and not line.startswith("//"))


def _script() -> str:
    """The sources in one scope, with the styles: one request and no build step."""
    styles = json.dumps(_source(_WIDGET / "widget.css").replace("\n", " "))
    versions = json.dumps({name: _file(f"widget/{name}.js").version for name in _extras()})
    code = "".join(_source(_WIDGET / f"{name}.js") for name in _SCRIPTS)
    return (
        '(() => {\n"use strict";\nif (customElements.get("intake-chat")) return;\n'
        f"const STYLES = {styles};\nconst EXTRAS = {versions};\nconst FIRST_WORDS = {_first_words()};\n"
        f"{code}}})();\n"
    )


def _first_words() -> str:
    """The few that are needed when the server, which has all the words, can't be reached."""
    names = ("chat", "close", "conversation", "message", "send", "retry", "unavailable")
    found = {}
    for locale in (Locale("en"), *catalogues_in(CATALOGUES).values()):
        words = widget_wording(words_for(locale))["words"]
        found[str(locale)] = {name: words[name] for name in names}
    return json.dumps(found, ensure_ascii=False, separators=(",", ":"))


@cache
def _extras() -> list[str]:
    return sorted(path.stem for path in (_WIDGET / "extras").glob("*.js"))


def _extra(name: str) -> str:
    """A module that the widget fetches when a reply needs it, with its styles."""
    script, sheet = (_WIDGET / "extras" / f"{name}.{kind}" for kind in ("js", "css"))
    styles = _source(sheet) if sheet.exists() else ""
    return f"{_source(script)}export const styles = {json.dumps(styles)};\n"


class _File(NamedTuple):
    plain: bytes
    gzipped: bytes
    version: str


@cache
def _file(name: str) -> _File:
    if name == "widget.js":
        plain = _script().encode()
    elif name.startswith("widget/"):
        plain = _extra(Path(name).stem).encode()
    else:
        plain = (STATIC / name).read_bytes()
    return _File(plain, gzip.compress(plain, mtime=0), hashlib.blake2b(plain, digest_size=6).hexdigest())


def send_file(name: str) -> Response:
    file, zipped = _file(name), bool(request.accept_encodings["gzip"])
    response = Response(file.gzipped if zipped else file.plain, mimetype=_FILES.get(name, "text/javascript"))
    if zipped:
        response.content_encoding = "gzip"
    response.vary.add("Accept-Encoding")
    response.set_etag(file.version, weak=True)  # weak, as it stands for both encodings
    response.cache_control.public = True
    response.cache_control.max_age = _YEAR if request.args.get("v") == file.version else 300
    response.access_control_allow_origin = "*"  # another site can import a module only with this
    response.make_conditional(request)
    return response


def send_extra(name: str) -> Response:
    if name not in _extras():
        abort(404)
    return send_file(f"widget/{name}.js")


def file_url(service: Service, name: str) -> str:
    """An address that changes with the file, so that browsers can keep it for good."""
    return url_for(f"{service.name}.widget_file", name=name, v=_file(name).version)
