"""The widget's files, its words, and `intake_widget()` for templates."""

from __future__ import annotations

import gzip
import hashlib
import json
import re
from collections.abc import Mapping
from decimal import Decimal
from enum import Enum
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from babel import Locale
from flask import Blueprint, Response, abort, current_app, request, url_for
from markupsafe import Markup

from ..errors import SetupError
from ..records import RecordId, dump_record
from ..storage.owners import Grant, Owner
from ..storage.signed_links import WIDGET_LIFE, expiry_time
from ..wording import CATALOGUES, Words, words_for
from ..wording.catalogues import catalogues_in
from .assets import STATIC
from .callers import signed_in
from .service import Service, services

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
    blueprint.add_app_template_global(intake_widget)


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


def intake_widget(
    id: str | None = None,
    *,
    mode: str = "inline",
    prefill: Mapping[str, Any] | None = None,
    context: Mapping[str, Any] | None = None,
    record: RecordId | None = None,
    blueprint: str | None = None,
    element_id: str | None = None,
    **attributes: Any,
) -> Markup:
    """Return the widget's HTML. Every template of the app can call this.

    Args:
        id: The intake's id. With none, the widget is the shared chat.
        mode: `"inline"`, `"popup"` or `"page"`.
        prefill: Answers for a new conversation, by slot name.
        context: A dict that the intake gets as `context.client`.
        record: The id of one of your records, which is signed and becomes `context.record`. You must have
            checked that this person may change it.
        blueprint: The blueprint's name, if the app has several.
        element_id: The element's own `id` attribute.
        **attributes: Any other attributes, such as `title`, `locale`, `theme` or `class`.
    """
    if mode not in ("inline", "popup", "page"):
        raise SetupError(f'intake_widget() has no mode {mode!r}. Use "inline", "popup" or "page".')
    service = _service_of(id, blueprint)
    step = url_for(f"{service.name}.step", intake_id=id) if id else url_for(f"{service.name}.chat")
    for name, value in (("prefill", prefill), ("context", context)):
        attributes[name] = json.dumps(dict(value), default=_json_form) if value else None
    if record is not None:
        attributes["link"] = _record_token(service, id, record)
    html = current_app.jinja_env.get_template("intake/widget.html").render(
        attributes={"src": step.removesuffix("/step") or "/", "mode": mode, "id": element_id, **attributes},
        script=file_url(service, "widget.js"),
        placeholder=mode == "inline" and file_url(service, "placeholder.css"),
        title=id and (spec := service.registry.spec(id)) and spec.title,
    )
    return Markup(html)


def _record_token(service: Service, id: str | None, record: RecordId) -> str:
    """On a signed-in user's page, it works only while that user is signed in."""
    if id is None:
        raise SetupError("intake_widget(record=...) needs the id of the intake that changes the record.")
    tenant_id, actor_id = signed_in(service)
    user = None if actor_id is None else Owner("user", tenant_id, actor_id).realm_key
    grant = Grant(
        id, expiry_time(WIDGET_LIFE), dump_record(record), dump_record(tenant_id), user, on_page=True
    )
    return service.store.signed_links.token(grant)


def _json_form(value: Any) -> Any:
    """Dates and times read back from their text. A Decimal must not: "1.200" is a matter of locale."""
    if isinstance(value, Enum):
        return value.value
    return float(value) if isinstance(value, Decimal) else str(value)


def _service_of(id: str | None, blueprint: str | None) -> Service:
    found = services()
    if blueprint is not None and blueprint not in found:
        raise SetupError(
            f"intake_widget(): no blueprint is named {blueprint!r}. Use one of: {', '.join(found)}."
        )
    candidates = [found[blueprint]] if blueprint else list(found.values())
    if service := next((each for each in candidates if id is None or each.registry.get(id)), None):
        return service
    known = ", ".join(spec.id for each in candidates for spec in each.registry.specs)
    raise SetupError(f"intake_widget(): no intake has the id {id!r}. Add it, or use one of: {known}.")


def widget_wording(words: Words) -> dict[str, Any]:
    """What a widget needs in order to speak the visitor's language. It fills in the placeholders itself."""
    return {
        "locale": language_tag(words),
        "direction": words.locale.text_direction,
        "words": {
            "add": words("Add {label}"),
            "another": words("Start another"),
            "answers": words("Your answers so far"),
            "cancel": words("Cancel"),
            "chat": words("Chat"),
            "close": words("Close"),
            "confirm": words("Confirm"),
            "conversation": words("Conversation"),
            "continue": words("Continue"),
            "done": words("Done"),
            "edit": words("Edit {label}"),
            "hidden": words("Hidden as you type"),
            "intro": words("Answer in your own words, one thing at a time or all at once."),
            "lose": words("Start over, and clear this conversation?"),
            "message": words("Message"),
            "more": words("Scroll down to confirm"),
            "moved": words(
                "That conversation has moved to another browser, or you have signed out. This is a new one."
            ),
            "placeholder": words("Type here…"),
            "progress": words("{done} of {total}"),
            "reconnecting": words("Reconnecting…"),
            "remove": words("Remove"),
            "restart": words("Start over"),
            "resume": words("This was begun before you signed in. Go on with those answers?"),
            "retry": words("Try again"),
            "save": words("Save"),
            "send": words("Send"),
            "sent": words("Sent"),
            "skip": words("Skip"),
            "summary": words("Summary"),
            "too_long": words("That's too long to send. Please shorten it."),
            "unavailable": words("This chat isn't available right now."),
            "unsent": words("That didn't get through."),
            "you": words("You:"),
        },
    }


def language_tag(words: Words) -> str:
    return str(words.locale).replace("_", "-")
