"""Sending a file to a thread, and fetching it back. A step then gives its id as an answer."""

from __future__ import annotations

import re
import secrets
import sys
from urllib.parse import unquote

from flask import Blueprint, Response, request, send_file

from ..dialogue import Form
from ..errors import Invalid
from ..files import Upload, types
from ..intake import Spec
from ..slots import File, List
from ..slots.files import MB, TooLarge, WrongType, file_slots
from ..storage.attachments.files import Allowance, NoRoom, ThreadFiles
from ..storage.owners import Owner, digest
from ..storage.threads import Thread, utcnow
from . import callers, limits
from .refusals import Refusal, json_response
from .requests import StepRequest
from .service import Service, current_service
from .steps import blank_state, check_thread, intake_for_thread

NAME_HEADER = "X-File-Name"  # not in the address, which servers log
_REFUSALS = {TooLarge: (413, "file_too_large"), NoRoom: (413, "no_room"), WrongType: (415, "wrong_file_type")}


def register(blueprint: Blueprint) -> None:
    for prefix in ("/intakes/<intake_id>", ""):
        blueprint.add_url_rule(f"{prefix}/files", view_func=upload, methods=["POST"])
        blueprint.add_url_rule(f"{prefix}/files/<file_id>", view_func=download)


def upload(intake_id: str | None = None) -> Response:
    if request.mimetype in ("multipart/form-data", "application/x-www-form-urlencoded"):
        message = "Send the file itself as the body, with the header Content-Type: application/octet-stream."
        raise Refusal(415, "not_a_file", message)
    request.max_content_length = sys.maxsize  # the slot has the limit, and words its own refusal
    service, name = current_service(), request.args.get("thread_id") or secrets.token_hex(16)
    form = form_for_uploads(service, intake_id, name, request.args.get("locale"))
    if not (slot := file_slot(form, request.args.get("slot", ""))):
        raise Refusal(400, "bad_request", "slot must be the name of a File slot.")
    if not form.state.phase.open:
        raise Refusal(409, "thread_closed", "This thread has ended, so it takes no more files.")
    try:
        file_name = unquote(request.headers.get(NAME_HEADER, "").encode("latin-1", "replace"))
        received = slot.receive(file_name, request.stream, form.context, request.content_length)
    except Invalid as error:
        status, code = _REFUSALS.get(type(error), (400, "bad_file"))
        refusal = Refusal(status, code, form.context.words.reason(error))
        refusal.details = {"for_visitor": True}
        raise refusal from None
    return json_response({"thread_id": name, "file": received.to_dict()}, 201)


def download(file_id: str, intake_id: str | None = None) -> Response:
    service = current_service()
    thread = _thread(service, intake_id, request.args.get("thread_id", ""), _caller(service))
    return send_upload(thread.context(service.settings).files.get(file_id))


def _caller(service: Service) -> Owner:
    claimed = {name: request.args[name] for name in ("tenant_id", "actor_id") if name in request.args}
    owner = callers.identify(service, claimed)
    service.rate_limit.check(owner, request.remote_addr)
    return owner


def _thread(
    service: Service, intake_id: str | None, name: str, owner: Owner, locale: str | None = None
) -> Thread:
    asked = StepRequest.parse({"thread_id": name, "locale": locale})
    intake = intake_for_thread(service, intake_id, owner)
    name = asked.thread_id or ""
    thread = service.store.threads.find(name, owner) or Thread.begin(name, blank_state(intake, owner))
    check_thread(service, thread, intake, owner)
    thread.introduce(owner, locale=asked.locale)
    return thread


def form_for_uploads(service: Service, intake_id: str | None, name: str, locale: str | None) -> Form:
    """The caller's thread, which need not be stored yet, with the limits on what they may upload to it."""
    owner = _caller(service)
    if owner.kind == "visitor":
        callers.ensure_token(owner)
    thread, settings = _thread(service, intake_id, name, owner, locale), service.settings
    if not (intake := service.registry.get(thread.state.intake, thread.state.version)):
        raise Refusal(400, "bad_request", "This thread has no intake yet, so it has no slot for a file.")
    context = thread.context(settings)
    if thread.state.language is None:
        context.words = service.words(thread.state.intake, context.languages)
    form = Form(intake(), thread.state, context)
    # By default there is room to fill the form, think better of it, and fill it again.
    per_thread = settings.upload_bytes_per_thread or max(250 * MB, 2 * capacity(form.spec))
    per_sender = settings.upload_bytes_per_address or 4 * per_thread
    sender = limits.sender(owner)
    today = None if sender is None else digest(sender, utcnow().date())
    assert isinstance(form.context.files, ThreadFiles)
    form.context.files.allowance = Allowance(per_thread, today, per_sender)
    return form


def file_slot(form: Form, name: str) -> File | None:
    """The File of that name, which may be a part of a group's item: `expenses.0.receipt`."""
    slot = form.slots.get(name)
    if not slot and (part := re.fullmatch(r"(.+)\.\d+\.([^.]+)", name)):
        slot = group.parts.get(part[2]) if isinstance(group := form.slots.get(part[1]), List) else None
    return slot if isinstance(slot, File) else None


def capacity(spec: Spec) -> int:
    """The most bytes that its answers can hold."""
    return sum(slot.max * slot.max_size for slot in file_slots(spec.slots.values()))


def send_upload(upload: Upload | None) -> Response:
    """Always as a download that no browser will run, under a name that fits what it is."""
    missing = Refusal(404, "unknown_file", "There is no such file. It may have been deleted.")
    if not upload:
        raise missing
    try:
        content = upload.open()
    except FileNotFoundError:
        raise missing from None
    honest = f".{types.extension_of(upload.name)}" == upload.extension
    name = upload.name if honest else upload.name + upload.extension
    shown_as = upload.type if upload.type in (*types.PICTURES, "application/pdf") else types.UNKNOWN
    response = send_file(content, shown_as, as_attachment=True, download_name=name, conditional=False)
    response.content_length = upload.size
    response.headers["Cache-Control"] = "no-store"
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers["Content-Security-Policy"] = "default-src 'none'; sandbox"
    response.headers["Cross-Origin-Resource-Policy"] = "same-origin"
    return response
