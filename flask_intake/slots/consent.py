"""The slot with which a visitor agrees to something."""

from __future__ import annotations

import datetime as dt
import hashlib
from collections.abc import Mapping
from typing import Any

from ..context import Context
from ..errors import Invalid, SetupError
from ..links import plain
from ..wording import N_, Words, as_text
from .base import Slot

AGREE = N_("I agree")
NEEDED = N_("I can't send this without your agreement.")


class Consent(Slot):
    """The visitor's own agreement to some wording.

    Its value is a dict of the `wording` as it was shown, the `version`, and the `time` of the agreement. A
    client gives it by sending `true`. An optional one is always asked for, and has no value if it is
    declined. It can have no default, and no prefill, model or member of staff can give it.

    Args:
        wording: What is agreed to. It may have links: `"I accept the [terms](/terms)."`
        version: A name for this wording, which is its hash unless you give one. When it changes, open threads
            are asked again.
        **options: The options of `Slot`.
    """

    kind = "boolean"
    control = "consent"
    json_type = {}
    free_form = False
    visitor_only = True

    def __init__(self, wording: str, *, version: str | None = None, **options: Any) -> None:
        if not as_text(wording):
            raise SetupError('Give slots.Consent its wording, such as "I accept the [terms](/terms)."')
        if options.get("default") is not None or options.get("sensitive"):
            raise SetupError("slots.Consent is always asked for and shown. Remove `default` and `sensitive`.")
        super().__init__(**options)
        self.ask = True
        self.wording: str = as_text(wording)
        self.version = str(version or hashlib.blake2b(self.wording.encode(), digest_size=4).hexdigest())

    def given(self, context: Context) -> dict[str, Any]:
        """An agreement at this moment."""
        time = context.now.astimezone(dt.UTC).replace(microsecond=0)
        return {"wording": context.words(self.wording), "version": self.version, "time": time}

    def parse(self, raw: Any, context: Context) -> dict[str, Any]:
        if not (isinstance(raw, Mapping) and raw.keys() == {"wording", "version", "time"}):
            raise Invalid(NEEDED)
        time = raw["time"] if isinstance(raw["time"], dt.datetime) else dt.datetime.fromisoformat(raw["time"])
        return {"wording": raw["wording"], "version": raw["version"], "time": time}

    def check(self, value: dict[str, Any], context: Context) -> None:
        if value["version"] != self.version:
            raise Invalid("The wording has changed since you agreed to it.")

    def dump(self, value: dict[str, Any]) -> dict[str, Any]:
        return value | {"time": value["time"].isoformat()}

    def format(self, value: dict[str, Any], words: Words) -> str:
        return plain(value["wording"])

    def entry(self, value: dict[str, Any], context: Context) -> bool:
        return True

    def control_details(self, context: Context) -> dict[str, Any]:
        words = context.words
        options = [{"value": True, "label": words(AGREE)}, {"value": False, "label": words("No")}]
        return {"wording": plain(words(self.wording)), "options": options}

    def texts(self) -> list[str | None]:
        return [*super().texts(), self.wording]

    def own_question(self, words: Words) -> str:
        """The wording is always shown, whatever `question` says before it."""
        lead = words(self.question) if self.question else words("Do you agree to this?")
        return f"{lead}\n{words(self.wording)}"

    def advice(self, context: Context) -> str:
        return context.words("To agree, say “{answer}”.", answer=context.words(AGREE))

    def objection(self, message: str, context: Context) -> Invalid:
        return Invalid("To agree, say “{answer}”.", answer=context.words(AGREE))

    def acknowledgement(self, value: Any, words: Words) -> str:
        return words("Thank you.")

    def phrase(self, value: Any, text: str, words: Words) -> str:
        return words("{value} for “{label}”", label=words.bare(self.label), value=words.inline(words("Yes")))

    def constraints(self) -> dict[str, Any]:
        """A client sends `true`. What comes back, and goes to a webhook, is the record of it."""
        text = {"type": "string"}
        properties = {"wording": text, "version": text, "time": text | {"format": "date-time"}}
        record = {"type": "object", "readOnly": True, "properties": properties, "required": list(properties)}
        answer = {"const": True} if self.required else {"type": "boolean"}
        return {
            "anyOf": [answer, record],
            "x-consent": {"wording": str(self.wording), "version": self.version},
        }
