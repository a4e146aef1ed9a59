"""`intake_widget()`, which puts the widget into a template."""

from __future__ import annotations

import json
from collections.abc import Mapping
from decimal import Decimal
from enum import Enum
from typing import Any

from flask import Blueprint, current_app, url_for
from markupsafe import Markup

from ..errors import SetupError
from ..records import RecordId, dump_record
from ..storage.owners import Grant, Owner
from ..storage.signed_links import WIDGET_LIFE, expiry_time
from .callers import signed_in
from .service import Service, services
from .widget_files import file_url


def register(blueprint: Blueprint) -> None:
    blueprint.add_app_template_global(intake_widget)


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
