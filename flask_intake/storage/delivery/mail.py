"""A thread's emails. Each is queued in its caller's transaction, and worded when the outbox delivers it.

So a fault in a template, or in a `notify` function, costs no submit, and the email goes once it is mended.
"""

from __future__ import annotations

import logging
import secrets
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from flask import Flask

from ...context import Context, resolve
from ...dialogue import Masker
from ...dialogue.answers import nest
from ...dialogue.replies import stored_answers
from ...errors import SetupError
from ...intake import Spec, spec_of
from ...mail.links import Links
from ...mail.server import NotSent, PartlySent, Server
from ...registry import Registry
from ...settings import Settings
from ...slots import Consent
from ...text import MASK
from ..bookings import calendar_files
from ..counters import Counters
from ..mentions import salts
from ..owners import digest
from ..staff.rows import staff_context, staff_rows
from ..threads import Thread, utcnow
from .deliveries import Deliveries, GivenUp

if TYPE_CHECKING:
    from email.headerregistry import Address

log = logging.getLogger("flask_intake")

PREFIX = "mail:"  # of a delivery's target, and of a counter's scope
MOST_ATTEMPTS = 10  # for a visitor's email: by then it is three days late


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
    counters: Counters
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
                _addresses(spec, spec.notify)
        if not self.can_send:
            yield f"No email will be sent for {ids}, as no mail server is set. Set MAIL_SERVER."
            return
        sender_of(self.app.config)
        if not self.settings.mailer:
            Server.from_config(self.app.config)
        if not self.links.root:
            yield 'Emails will have no links. Set INTAKE_PUBLIC_URL, such as "https://example.com".'

    # Queueing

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
            caps = self._caps(to, thread.origin) if capped else {}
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

    # The caps, which keep a public form from becoming a way to mail strangers

    def _caps(self, address: str, origin: str | None) -> dict[str, int]:
        """Today's counters for an email, each with its cap. A digest this short names nobody."""
        settings, day = self.settings, str(utcnow().date())
        caps = {_inbox_of(address): settings.mail_per_recipient, origin: settings.mail_per_address}
        return {
            f"{PREFIX}{day}:{digest(salts(day)[0], who)[:8]}": cap
            for who, cap in caps.items()
            if who and cap is not None
        }

    def is_capped(self, thread: Thread, address: str) -> bool:
        """Whether an email to that address would be dropped today, so that the visitor can be told."""
        return self.counters.any_reached(self._caps(address, thread.origin))

    def forget_old_counts(self) -> None:
        self.counters.delete_before(PREFIX, f"{PREFIX}{utcnow().date()}")

    # Delivering

    def deliver(self, thread: Thread, target: str, event: dict[str, Any], attempts: int) -> str | None:
        """None if it was sent, or else why it must be tried again. `attempts` were made before this one."""
        from ...mail.message import compose, mailbox, sender_of

        if not self.can_send:
            return "MAIL_SERVER is not set"
        intake = self.registry.get(thread.state.intake, thread.state.version)
        assert intake
        spec, visitor, sender = spec_of(intake), event["to"], sender_of(self.app.config)
        if visitor:
            context = thread.context(self.settings)
            to = list(filter(None, [mailbox(("", visitor))]))
        else:
            context = staff_context(thread, self.settings)
            to = _addresses(spec, resolve(spec.notify, _with_outcome(context, spec, thread)))
        if not to:
            raise GivenUp("Not sent: it has no valid address to go to")
        if event.get("caps"):
            self._count(thread, target, event)

        words, kind = context.words, event["kind"]
        variables = event["variables"] | {
            "title": words(spec.title),
            "answers": {row["slot"]: row["text"] for row in event["variables"]["summary"]},
            "cancels": spec.cancels,
            "links": event["links"],
            "context": context,
            "words": words,
            "language": str(words.locale).replace("_", "-"),
            "url_for": self.links.url_for,  # Flask's own would use the Host of any request that is under way
        }
        attachments = []
        if kind == "receipt":
            outcome = _with_outcome(context, spec, thread)
            parties = {"sender": sender.addr_spec, "to": to[0].addr_spec}
            attachments = list(calendar_files(intake, thread.state, outcome, event["written_at"], **parties))
            variables["receipt_links"] = _receipt_links(spec, outcome)
        message = compose(
            self.app.jinja_env,
            [f"intake/mail/{spec.id}/{kind}", f"intake/mail/{kind}"],
            variables,
            sender=sender,
            to=to,
            id=digest(thread.state.key, target),
            written_at=event["written_at"],
            attachments=attachments,
        )
        self.counters.session.rollback()  # a slow server must hold no connection
        try:
            (self.settings.mailer or Server.from_config(self.app.config).send)(message)
        except PartlySent as outcome:
            raise GivenUp(str(outcome)) from None
        except NotSent as failure:
            # A visitor's address can't be mended. Staff's can, so their email waits under Failed.
            if visitor and (failure.for_good or attempts + 1 >= MOST_ATTEMPTS):
                raise GivenUp(f"Not sent: {failure.reason}") from None
            return failure.reason
        return None

    def _count(self, thread: Thread, target: str, event: dict[str, Any]) -> None:
        """Once for each email, however often it is tried."""
        session = self.counters.session
        self.forget_old_counts()
        session.commit()
        if not self.counters.take(event["caps"]):
            raise GivenUp("Not sent: INTAKE_MAIL_PER_RECIPIENT or INTAKE_MAIL_PER_ADDRESS was reached")
        self.deliveries.amend(thread.id, target, event | {"caps": {}})
        session.commit()


def _receipt_links(spec: Spec, outcome: Context) -> dict[str, str]:
    """By their labels. They are made only now, so none is ever stored."""
    links = resolve(spec.receipt_links, outcome) or {}
    # A path alone leads nowhere from an email, and start-up has warned of that.
    return {outcome.words(label): url for label, url in links.items() if url and url[0] != "/"}


def _with_outcome(context: Context, spec: Spec, thread: Thread) -> Context:
    values = nest(spec, stored_answers.python_values(spec, thread.state, context))
    return replace(context, values=values, result=thread.state.result)


def _addresses(spec: Spec, given: Any) -> list[Address]:
    from ...mail.message import mailbox

    found = [mailbox(each) for each in ([given] if isinstance(given, str) and given else given or ())]
    if not all(found):
        raise SetupError(f'{spec.id}: Meta.notify must be a list of addresses, such as ["desk@example.com"].')
    return list(filter(None, found))


def _inbox_of(address: str) -> str:
    """The same for the spellings that reach one inbox, such as a.b+1@gmail.com and ab@googlemail.com."""
    local, _, domain = address.casefold().rpartition("@")
    return f"{local.partition('+')[0].replace('.', '')}@{domain.replace('googlemail.', 'gmail.')}"
