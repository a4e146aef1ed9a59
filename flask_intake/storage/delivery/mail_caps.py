"""The daily caps on email, which keep a public form from becoming a way to mail strangers."""

from __future__ import annotations

from dataclasses import dataclass

from ...settings import Settings
from ..counters import Counters
from ..mentions import salts
from ..owners import digest
from ..threads import utcnow

_SCOPE = "mail:"  # how the names of these counters begin


@dataclass
class MailCaps:
    settings: Settings
    counters: Counters

    def today(self, address: str, origin: str | None) -> dict[str, int]:
        """Today's counters for an email, each with its cap. A digest this short names nobody."""
        settings, day = self.settings, str(utcnow().date())
        caps = {_inbox_of(address): settings.mail_per_recipient, origin: settings.mail_per_address}
        return {
            f"{_SCOPE}{day}:{digest(salts(day)[0], who)[:8]}": cap
            for who, cap in caps.items()
            if who and cap is not None
        }

    def reached(self, address: str, origin: str | None) -> bool:
        """Whether an email to that address would be dropped today, so that the visitor can be told."""
        return self.counters.any_reached(self.today(address, origin))

    def forget_old_counts(self) -> None:
        self.counters.delete_before(_SCOPE, f"{_SCOPE}{utcnow().date()}")


def _inbox_of(address: str) -> str:
    """The same for the spellings that reach one inbox, such as a.b+1@gmail.com and ab@googlemail.com."""
    local, _, domain = address.casefold().rpartition("@")
    return f"{local.partition('+')[0].replace('.', '')}@{domain.replace('googlemail.', 'gmail.')}"
