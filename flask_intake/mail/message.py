"""An email from its templates. Whatever a visitor wrote stays text, in the headers too."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from email.headerregistry import Address
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import formatdate, getaddresses
from typing import Any

from email_validator import EmailNotValidError, validate_email
from jinja2 import Environment, TemplatesNotFound

from ..errors import SetupError
from ..text import clean

_LONGEST_SUBJECT = 150
_POLICY = SMTP.clone(cte_type="7bit")  # which every server takes


def mailbox(text: Any) -> Address | None:
    """One address, such as `desk@example.com` or `Desk <desk@example.com>`, or None if it isn't that."""
    found = [text] if isinstance(text, tuple | list) else getaddresses([str(text)])
    name, address = found[0] if len(found) == 1 else ("", "")
    try:
        valid = validate_email(address, test_environment=True, globally_deliverable=False)
    except EmailNotValidError:
        return None
    # The email package would decode "=?...?=" into another address.
    return None if "=?" in address else Address(_one_line(name), valid.local_part, valid.ascii_domain)


def sender_of(config: Mapping[str, Any]) -> Address:
    if not (sender := mailbox(config.get("MAIL_DEFAULT_SENDER"))):
        raise SetupError('Set MAIL_DEFAULT_SENDER to an address, such as "Acme <forms@example.com>".')
    return sender


def _one_line(text: str) -> str:
    """The email package would decode "=?...?=", even into a line break."""
    return " ".join(clean(text).split()).replace("=?", "= ?")


def compose(
    jinja: Environment,
    names: Sequence[str],
    variables: dict[str, Any],
    *,
    sender: Address,
    to: Sequence[Address],
    id: str,
    written_at: float,
    attachments: Sequence[Sequence[str]],
) -> EmailMessage:
    """`names` are templates without their endings, of which the first that exists is used.

    Not through `render_template`, as the app's context processors may need a request.
    """
    text = jinja.select_template([f"{name}.txt" for name in names]).make_module(variables)
    subject = _one_line(str(getattr(text, "subject", variables["title"])))

    message = EmailMessage(_POLICY)
    message["From"], message["To"] = sender, to
    message["Subject"] = (
        subject if len(subject) <= _LONGEST_SUBJECT else subject[: _LONGEST_SUBJECT - 1] + "…"
    )
    if reply_to := mailbox(getattr(text, "reply_to", None)):
        message["Reply-To"] = reply_to
    message["Date"] = formatdate(written_at, usegmt=True)
    message["Message-ID"] = f"<{id}@{sender.domain}>"
    message["Auto-Submitted"] = "auto-generated"  # so that an out-of-office reply isn't sent back
    message.set_content(str(text).strip() + "\n", cte="quoted-printable")
    try:
        html = jinja.select_template([f"{name}.html" for name in names])
    except TemplatesNotFound:
        pass
    else:
        message.add_alternative(html.render(variables), subtype="html")
    message["Content-Language"] = variables["language"]

    for name, content_type, content in attachments:
        kind = _POLICY.header_factory("Content-Type", content_type)
        parameters = {"charset": "utf-8", **kind.params}
        message.add_attachment(
            content.encode(), kind.maintype, kind.subtype, filename=_one_line(name), params=parameters
        )
    return message
