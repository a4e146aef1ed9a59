"""A thread's emails. Each is queued in its caller's transaction, and `mail_sending.py` words it later.

So a fault in a template, or in a `notify` function, costs no submit, and the email goes once it is mended.
"""

from __future__ import annotations

import logging
import secrets
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from flask import Flask

from ...dialogue import Masker
from ...dialogue.replies import stored_answers
from ...errors import SetupError
from ...intake import Spec
from ...mail.links import Links
from ...mail.server import Server
from ...registry import Registry
from ...settings import Settings
from ...slots import Consent
from ...text import MASK
from ..staff.rows import staff_rows
from ..threads import Thread
from .deliveries import Deliveries
from .mail_caps import MailCaps

if TYPE_CHECKING:
    from email.headerregistry import Address

log = logging.getLogger("flask_intake")

PREFIX = "mail:"  # of a delivery's target


@dataclass
class Mail:
    """A `kind` of email is the template `intake/mail/<kind>.txt`. A thread may have many of each.

    After queueing one, commit, and call `Outbox.hurry`.
    """

    app: Flask
    registry: Registry
    settings: Settings
    links: Links
    deliveries: Deliveries
    caps: MailCaps
    has_queued: bool = False  # in this process

    @property
    def can_send(self) -> bool:
        return bool(self.settings.mailer or self.app.config.get("MAIL_SERVER"))

    @property
    def in_use(self) -> bool:
        return self.can_send and any(spec.sends_mail for spec in self.registry.specs)

    def warnings(self) -> Iterator[str]:
        """What the app's email still needs. Raises SetupError for a setting that is wrong."""
        if not (ids := ", ".join(spec.id for spec in self.registry.specs if spec.sends_mail)):
            return
        from ...mail.message import sender_of

        for spec in self.registry.specs:
            if not callable(spec.notify):
                staff_addresses(spec, spec.notify)
        if not self.can_send:
            yield f"No email will be sent for {ids}, as no mail server is set. Set MAIL_SERVER."
            return
        sender_of(self.app.config)
        if not self.settings.mailer:
            Server.from_config(self.app.config)
        if not self.links.root:
            yield 'Emails will have no links. Set INTAKE_PUBLIC_URL, such as "https://example.com".'

    def submitted(self, thread: Thread) -> None:
        """`thread` still has its secrets, as the visitor's address may be one."""
        if (spec := self._spec(thread)) and spec.sends_mail:
            self.to_staff(thread, "notice")
            if spec.receipt_to:
                self.to_visitor(thread, "receipt")

    def to_staff(self, thread: Thread, kind: str, **details: Any) -> None:
        """Queue an email to any `Meta.notify`. `details` are for the template, and pass the privacy gate."""
        if (spec := self._spec(thread)) and spec.notify:
            links = {"console": self.links.url_for(".console.thread", id=thread.id)}
            self._queue(thread, kind, {"to": None, "links": links}, details)

    def to_visitor(
        self,
        thread: Thread,
        kind: str,
        *,
        address: str | None = None,
        links: Mapping[str, str | None] | None = None,
        capped: bool = True,
        delay: float = 0,
        **details: Any,
    ) -> None:
        """Queue an email to `address`, or to the visitor's own if they have given one.

        `details` pass the privacy gate. `links` don't, as masking would break them. Only what staff asked
        for may skip the caps. With a `delay`, in seconds, there is time to `withdraw` it.
        """
        if to := address or self.address_of(thread):
            caps = self.caps.today(to, thread.origin) if capped else {}
            self._queue(thread, kind, {"to": to, "links": dict(links or {}), "caps": caps}, details, delay)

    def withdraw(self, thread: Thread, kind: str) -> None:
        """Drop the thread's emails of that kind that have not been tried yet."""
        self.deliveries.withdraw(thread.id, f"{PREFIX}{kind}:")

    def address_of(self, thread: Thread) -> str | None:
        """The answer that `Meta.receipt_to` names, or else that of the intake's only Email slot."""
        if not (spec := self._spec(thread)):
            return None
        emails = [name for name, slot in spec.fields.items() if slot.kind == "email"]
        name = spec.receipt_to or (emails[0] if len(emails) == 1 else "")
        address = thread.state.values.get(name)
        return address if isinstance(address, str) and address != MASK else None

    def _spec(self, thread: Thread) -> Spec | None:
        return self.registry.spec(thread.state.intake, thread.state.version)

    def _queue(
        self, thread: Thread, kind: str, event: dict[str, Any], details: dict[str, Any], delay: float = 0
    ) -> None:
        if not self.can_send:
            log.info("The %s of intake %r was not emailed: MAIL_SERVER is not set", kind, thread.state.intake)
            return
        spec, state = self._spec(thread), thread.state
        masker, address = Masker(spec, state), self.address_of(thread)
        if event["to"]:
            summary = stored_answers.rows(spec, state, thread.context(self.settings))
        else:
            summary = staff_rows(spec, thread, state, self.settings)
        for row in summary:
            if spec and isinstance(spec.fields.get(row["slot"]), Consent):
                row["text"] = self.links.in_full(row["text"])
        variables = {
            "summary": summary,
            "result": masker.json(state.result),
            "visitor_address": address if masker.json(address) == address else None,
            **{name: masker.json(value) for name, value in details.items()},
        }
        event |= {"kind": kind, "variables": variables, "written_at": time.time()}
        self.deliveries.add(thread.id, {f"{PREFIX}{kind}:{secrets.token_hex(8)}": event}, delay)
        self.has_queued = True


def staff_addresses(spec: Spec, given: Any) -> list[Address]:
    from ...mail.message import mailbox

    found = [mailbox(each) for each in ([given] if isinstance(given, str) and given else given or ())]
    if not all(found):
        raise SetupError(f'{spec.id}: Meta.notify must be a list of addresses, such as ["desk@example.com"].')
    return list(filter(None, found))
