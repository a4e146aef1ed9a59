"""Wording a queued email and sending it, when the outbox comes to it."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from ...context import Context, resolve
from ...dialogue.answers import nest
from ...dialogue.replies import stored_answers
from ...intake import Spec, spec_of
from ...mail.server import NotSent, PartlySent, Server
from ..bookings import calendar_files
from ..owners import digest
from ..staff.rows import staff_context
from ..threads import Thread
from .deliveries import GivenUp
from .mail import Mail, staff_addresses

MOST_ATTEMPTS = 10  # for a visitor's email: by then it is three days late


def send(mail: Mail, thread: Thread, target: str, event: dict[str, Any], attempts: int) -> str | None:
    """None if it was sent, or else why it must be tried again. `attempts` were made before this one."""
    from ...mail.message import compose, mailbox, sender_of

    if not mail.can_send:
        return "MAIL_SERVER is not set"
    intake = mail.registry.get(thread.state.intake, thread.state.version)
    assert intake
    spec, visitor, sender = spec_of(intake), event["to"], sender_of(mail.app.config)
    if visitor:
        context = thread.context(mail.settings)
        to = list(filter(None, [mailbox(("", visitor))]))
    else:
        context = staff_context(thread, mail.settings)
        to = staff_addresses(spec, resolve(spec.notify, _with_outcome(context, spec, thread)))
    if not to:
        raise GivenUp("Not sent: it has no valid address to go to")
    if event.get("caps"):
        _count(mail, thread, target, event)

    words, kind = context.words, event["kind"]
    variables = event["variables"] | {
        "title": words(spec.title),
        "answers": {row["slot"]: row["text"] for row in event["variables"]["summary"]},
        "cancels": spec.cancels,
        "links": event["links"],
        "context": context,
        "words": words,
        "language": str(words.locale).replace("_", "-"),
        "url_for": mail.links.url_for,  # Flask's own would use the Host of any request that is under way
    }
    attachments = []
    if kind == "receipt":
        outcome = _with_outcome(context, spec, thread)
        parties = {"sender": sender.addr_spec, "to": to[0].addr_spec}
        attachments = list(calendar_files(intake, thread.state, outcome, event["written_at"], **parties))
        variables["receipt_links"] = _receipt_links(spec, outcome)
    message = compose(
        mail.app.jinja_env,
        [f"intake/mail/{spec.id}/{kind}", f"intake/mail/{kind}"],
        variables,
        sender=sender,
        to=to,
        id=digest(thread.state.key, target),
        written_at=event["written_at"],
        attachments=attachments,
    )
    mail.deliveries.session.rollback()  # a slow server must hold no connection
    try:
        (mail.settings.mailer or Server.from_config(mail.app.config).send)(message)
    except PartlySent as outcome:
        raise GivenUp(str(outcome)) from None
    except NotSent as failure:
        # A visitor's address can't be mended. Staff's can, so their email waits under Failed.
        if visitor and (failure.for_good or attempts + 1 >= MOST_ATTEMPTS):
            raise GivenUp(f"Not sent: {failure.reason}") from None
        return failure.reason
    return None


def _count(mail: Mail, thread: Thread, target: str, event: dict[str, Any]) -> None:
    """Once for each email, however often it is tried."""
    session = mail.deliveries.session
    mail.caps.forget_old_counts()
    session.commit()
    if not mail.caps.counters.take(event["caps"]):
        raise GivenUp("Not sent: INTAKE_MAIL_PER_RECIPIENT or INTAKE_MAIL_PER_ADDRESS was reached")
    mail.deliveries.amend(thread.id, target, event | {"caps": {}})
    session.commit()


def _receipt_links(spec: Spec, outcome: Context) -> dict[str, str]:
    """By their labels. They are made only now, so none is ever stored."""
    links = resolve(spec.receipt_links, outcome) or {}
    # A path alone leads nowhere from an email, and start-up has warned of that.
    return {outcome.words(label): url for label, url in links.items() if url and url[0] != "/"}


def _with_outcome(context: Context, spec: Spec, thread: Thread) -> Context:
    values = nest(spec, stored_answers.python_values(spec, thread.state, context))
    return replace(context, values=values, result=thread.state.result)
