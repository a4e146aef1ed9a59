"""Names, codes and email addresses, as they are to be stored."""

from __future__ import annotations

from ...slots import String
from ...text import meant_by, typos_between
from ..candidates import Candidate
from ..candidates.codes import as_code
from ..fields import Field
from ..utterance import Utterance


def text_for(said: Utterance, field: Field, candidate: Candidate) -> str:
    message, span = said.message, candidate.span
    # "At the Community Hall" loses its article, and "The Inn at the Park" keeps it.
    article = message.is_in("definite", span.start) and message.tokens[span.start].typed.islower()
    bare = article and field.about("place", "address", "company")
    # The scorer leaves most items' articles out, and a list should not have some with and some without.
    bare |= field.many and message.is_in("indefinite", span.start) and not message.is_glue(span.start + 1)
    text = message.quote(span[1:] if bare and span[1:] else span)
    if isinstance(field.item, String) and field.item.pattern:
        return as_code(text, field.item) or text
    if not field.is_person:
        return text
    text = text[:-2] if message.keys[span[-1]].endswith("'s") else text  # "to Amir's account"
    held = said.current(field)
    if field.topic in ("forename", "surname") or not isinstance(held, str) or " " in text or " " not in held:
        return text
    # "My last name is Leigh" changes that part of the name.
    first, *middle, last = held.split()
    text = text.capitalize() if text.islower() and held.istitle() else text
    if (surname := message.has("last_name")) != message.has("first_name"):
        return " ".join([first, *middle, text] if surname else [text, *middle, last])
    # "Sorry, John" respells one part of "Jon Smith", and keeps the rest.
    parts = [text if _is_respelt(part, text) else part for part in held.split()]
    return " ".join(parts) if parts.count(text) == 1 else text


def _is_respelt(old: str, new: str) -> bool:
    return 0 < typos_between(old.lower(), new.lower()) <= 1 + (len(old) > 5)


def emails_for(said: Utterance, candidate: Candidate) -> list[str]:
    """With a slip in a well-known host, the address that was probably meant comes first."""
    address = candidate.values[0]
    user, _, host = address.lower().rpartition("@")
    hosts = said.language.words["mail_hosts"]
    if host in hosts or address.lower() in said.situation.offered:
        return [address]
    meant = meant_by(host, hosts) if len(host) > 7 else None
    return [f"{user}@{meant}", address] if meant else [address]
