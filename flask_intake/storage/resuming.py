"""Links that go on with a thread: for the app to pass on, or emailed to a visitor who asks for one."""

from __future__ import annotations

import datetime as dt
from dataclasses import dataclass, replace

from ..records import dump_record
from ..settings import Settings
from .delivery.mail import Mail
from .owners import Grant
from .signed_links import RESUME_LIFE, SignedLinks, expiry_time
from .threads import Thread


@dataclass
class Resuming:
    settings: Settings
    links: SignedLinks
    mail: Mail

    @property
    def can_mail(self) -> bool:
        return self.mail.can_send and bool(self.mail.links.root) and self.links.can_sign

    def may_mail(self, thread: Thread, address: str) -> bool:
        return not self.mail.caps.reached(address, thread.origin)

    def grant(self, thread: Thread, life: dt.timedelta) -> Grant:
        if not thread.state.intake:
            raise LookupError("This thread has not chosen an intake yet, so there is nothing to go on with.")
        context = thread.context(self.settings)
        return Grant(
            thread.state.intake,
            expiry_time(life),
            thread.state.record,
            dump_record(context.tenant_id),
            user=thread.row["realm_key"] if thread.is_a_users else None,  # a link is no sign-in
            thread=thread.reference,
        )

    def mail_link(self, thread: Thread, address: str, came_by: Grant | None) -> None:
        """Part of the turn's own transaction. `came_by` is the link with which the visitor is here."""
        grant, context = self.grant(thread, RESUME_LIFE), thread.context(self.settings)
        if came_by:  # revoking that link revokes this one
            grant = replace(grant, id=came_by.id)
        if came_by and came_by.record is not None:  # asking for links must not prolong access to a record
            grant = replace(grant, until=min(grant.until, came_by.until))
        until, words = dt.datetime.fromtimestamp(grant.until, context.now.tzinfo), context.words
        clock = words.time(dt.time(until.hour, until.minute))
        self.mail.to_visitor(
            thread,
            "finish_later",
            address=address,
            links={"resume": self.links.url(grant)},
            until=f"{words.date(until.date())}, {clock} {until.tzname()}",
        )
