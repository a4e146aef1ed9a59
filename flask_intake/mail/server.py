"""The app's SMTP server, from the `MAIL_*` settings that Flask's mail extensions also read."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import closing, suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

from ..errors import SetupError

if TYPE_CHECKING:
    from email.message import EmailMessage

TIMEOUT = 10  # seconds for each exchange with the server


class NotSent(Exception):
    """The server did not take a message. `for_good`: trying the same address again would not help."""

    def __init__(self, reason: str, for_good: bool = False) -> None:
        super().__init__(reason)
        self.reason, self.for_good = reason, for_good


@dataclass(frozen=True, repr=False)  # no repr: it holds a password
class Server:
    host: str
    port: int
    starttls: bool
    ssl: bool
    username: str | None
    password: str | None
    timeout: float
    suppressed: bool  # as in an app's tests, which must not write to real people

    @classmethod
    def from_config(cls, config: Mapping[str, Any]) -> Self:
        ssl = _switch(config, "MAIL_USE_SSL")
        # A password crosses the network in the clear only if the app has said so.
        starttls = _switch(config, "MAIL_USE_TLS", default=bool(config.get("MAIL_PASSWORD")) and not ssl)
        if starttls and ssl:
            raise SetupError("Set either MAIL_USE_TLS (port 587) or MAIL_USE_SSL (port 465), not both.")
        try:
            port = int(config.get("MAIL_PORT") or (465 if ssl else 587 if starttls else 25))
            timeout = float(config.get("MAIL_TIMEOUT") or TIMEOUT)
        except (TypeError, ValueError):
            raise SetupError("MAIL_PORT and MAIL_TIMEOUT must be numbers.") from None
        login = config.get("MAIL_USERNAME"), config.get("MAIL_PASSWORD")
        suppressed = _switch(config, "MAIL_SUPPRESS_SEND", default=bool(config.get("TESTING")))
        return cls(config["MAIL_SERVER"], port, starttls, ssl, *login, timeout, suppressed)

    def send(self, message: EmailMessage) -> None:
        """Raises NotSent, with a reason that leaves out the server's words, as they may quote an address."""
        import smtplib
        import ssl

        if self.suppressed:
            return
        try:
            smtp: smtplib.SMTP
            if self.ssl:  # smtplib checks no certificate unless it is given a context
                context = ssl.create_default_context()
                smtp = smtplib.SMTP_SSL(self.host, self.port, timeout=self.timeout, context=context)
            else:
                smtp = smtplib.SMTP(self.host, self.port, timeout=self.timeout)
            with closing(smtp):
                if self.starttls:
                    smtp.starttls(context=ssl.create_default_context())
                if self.username and self.password:
                    smtp.login(self.username, self.password)
                refused = smtp.send_message(message)
                with suppress(OSError):  # it has been taken, and must not be sent again
                    smtp.quit()
        except smtplib.SMTPRecipientsRefused as error:
            code, text = next(iter(error.recipients.values()))
            # 5.7 is policy, such as "relaying denied", which a change of settings can mend.
            raise NotSent(f"SMTP {code} for the recipient", code >= 500 and b"5.7." not in text) from None
        except smtplib.SMTPNotSupportedError as error:
            raise NotSent(str(error)[:150], for_good="SMTPUTF8" in str(error)) from None
        except smtplib.SMTPResponseException as error:
            raise NotSent(f"SMTP {error.smtp_code}") from None
        except OSError as error:
            raise NotSent(type(error).__name__) from None
        if refused:
            raise PartlySent(f"Delivered, but the server refused {len(refused)} of its recipients")


class PartlySent(Exception):
    """Some recipients have the message, so it must not be sent again."""


def _switch(config: Mapping[str, Any], key: str, default: bool = False) -> bool:
    """A value from the environment is text, and "false" must not pass for true."""
    if config.get(key) in (None, ""):
        return default
    value = str(config[key]).strip().lower()
    if value not in ("0", "false", "no", "off", "1", "true", "yes", "on"):
        raise SetupError(f"{key} must be True or False.")
    return value in ("1", "true", "yes", "on")
