"""A request that comes with a signed link."""

from __future__ import annotations

from dataclasses import replace

from flask import request

from ..records import parse_record
from ..storage.errors import BadLink
from ..storage.owners import Owner
from .refusals import refuse_link
from .service import Service

HEADER = "X-Intake-Link"
COOKIE = "intake_link_"  # with the link's subject, which the hosted page has in its address


def presented_token() -> str | None:
    """From the widget or a client in a header, and from the hosted page in a cookie."""
    if (token := request.headers.get(HEADER)) is not None or "link" not in request.args:
        return token
    if token := request.cookies.get(COOKIE + request.args["link"]):
        return token
    raise refuse_link("no_cookie")


def with_link(service: Service, owner: Owner, token: str) -> Owner:
    """The same caller, with what the link allows them. Raises Refusal."""
    links = service.store.signed_links
    try:
        grant = links.verify(token)
    except BadLink as problem:
        on_a_page = problem.reason == "expired" and links.read(token).on_page
        raise refuse_link("page_expired" if on_a_page else problem.reason) from None
    if grant.intake != (request.view_args or {}).get("intake_id"):
        raise refuse_link("invalid")
    tenant_id = parse_record(grant.tenant)
    # Another tenant may have a record with the same id.
    other_tenant = owner.tenant_id is not None and str(owner.tenant_id) != str(tenant_id)
    if other_tenant or grant.user not in (None, owner.realm_key):
        raise refuse_link("sign_in")
    if owner.tenant_id is None:
        owner = replace(owner, tenant_id=tenant_id)
    return replace(owner, record=grant.record, link=grant)
