"""A slot for attached files."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from ..context import Context
from ..errors import Invalid, SetupError
from ..files import Upload, types
from ..files.upload import tidy_name
from ..text import MASK
from ..wording import N_, Words
from .base import Slot
from .composite import List, Object

MB = 1_000_000
_CHUNK = 64 * 1024
_ACCEPT = re.compile(r"\.\w+|\w+/(\*|[\w.+-]+)")
_JSON_FORM = {"id": str, "name": str, "type": str, "size": int}
_GROUPS = {"image/*": N_("images"), "video/*": N_("videos"), "audio/*": N_("audio"), "text/*": N_("text")}

NOT_WHOLE = N_("“{name}” didn't arrive whole. Please attach it again.")
_TOO_LARGE = N_("“{name}” is too large. A file can be at most {size}.")
_EMPTY = N_("“{name}” is empty.")
_TOO_MANY = N_("You can attach at most {count} files.")
_ONLY_ONE = N_("You can attach only one file.")


class TooLarge(Invalid):
    """A file is over its slot's size."""


class WrongType(Invalid):
    """A file's content is not what its slot accepts."""


@dataclass
class RefusedFile:
    """Stands for a file that was refused on its way in, so that the turn reports it and submits nothing."""

    name: str
    reason: Invalid

    def __str__(self) -> str:
        return self.name


class File(Slot):
    """Attached files. The answer is a list of `Upload`, even if `max` is 1.

    In JSON, each file is an object with `id`, `name`, `type` and `size`.

    Args:
        accept: The extensions and media types to take, such as `["image/*", ".pdf"]`. With none, any file
            will do. They are checked against a file's content, and `image/*` leaves out SVG. A format with no
            signature, such as `.csv`, goes by the file's name.
        min: The fewest files.
        max: The most files.
        max_size: The most bytes in each file.
        ask: Whether to ask for it even if it is optional.
        **options: The options of `Slot`.
    """

    kind = control = "file"
    free_form = False

    def __init__(
        self,
        *,
        accept: str | Sequence[str] = (),
        min: int = 1,
        max: int = 1,
        max_size: int = 25 * MB,
        ask: bool = True,
        **options: Any,
    ) -> None:
        super().__init__(ask=ask, **options)
        listed = accept.split(",") if isinstance(accept, str) else accept
        self.accept = [each.strip().lower() for each in listed]
        if odd := [each for each in self.accept if not _ACCEPT.fullmatch(each)]:
            raise SetupError(f'slots.File can\'t accept {odd[0]!r}. Write it like ".pdf" or "image/*".')
        if not (0 <= min <= max and max > 0):
            raise SetupError(f"slots.File has min={min} and max={max}. Raise max.")
        if not (isinstance(max_size, int) and max_size > 0):
            raise SetupError("Give slots.File its max_size in bytes, such as 10_000_000.")
        if self.default is not None:
            raise SetupError("slots.File takes no default. Remove it.")
        self.min, self.max, self.max_size = min, max, max_size
        self.takes_empty = min == 0

    # Taking a file in

    def receive(self, name: str, content: IO[bytes], context: Context, size: int | None = None) -> Upload:
        """Keep a file that is arriving, or raise Invalid as soon as it is known not to fit.

        `size` is what the sender says that it is.
        """
        name, head = tidy_name(name), b""
        if size is not None:
            self._check_size(name, size, context.words)
        while len(head) < types.HEAD and (chunk := content.read(types.HEAD - len(head))):
            head += chunk
        self._check_size(name, len(head), context.words)
        self._check_type(name, type := types.type_of(head, name), context.words)

        def chunks() -> Iterator[bytes]:
            chunk, received = head, 0
            while chunk:
                self._check_size(name, received := received + len(chunk), context.words)
                yield chunk
                chunk = content.read(_CHUNK)
            if size not in (None, received):
                raise Invalid(NOT_WHOLE, name=name)

        return context.files.add(name, type, chunks(), size or self.max_size)

    def _check_size(self, name: str, size: int, words: Words) -> None:
        if size > self.max_size:
            raise TooLarge(_TOO_LARGE, name=name, size=size_text(self.max_size, words))
        if not size:
            raise Invalid(_EMPTY, name=name)

    def _check_type(self, name: str, type: str, words: Words) -> None:
        if self.accept and not any(types.matches(wanted, type, name) for wanted in self.accept):
            message = N_("I can't take “{name}”. I can take: {kinds}.")
            raise WrongType(message, name=name, kinds=self._kinds(words))

    # The answer

    def parse(self, raw: Any, context: Context) -> list[Upload]:
        given = raw if isinstance(raw, list | tuple) else [raw]
        return list(dict.fromkeys(self._upload(each, context) for each in given))

    def _upload(self, raw: Any, context: Context) -> Upload:
        """A JSON form is taken at its word here, so that showing it costs no look-up. `check` proves it."""
        if isinstance(raw, RefusedFile):
            raise raw.reason
        if isinstance(raw, os.PathLike):  # never text, which a visitor could send
            with Path(raw).open("rb") as content:
                return self.receive(Path(raw).name, content, context)
        if isinstance(raw, Upload):
            if context.files.get(raw.id) == raw:
                return raw
            with raw.open() as content:
                return self.receive(raw.name, content, context, raw.size)
        if isinstance(raw, Mapping):
            if {key: type(value) for key, value in raw.items()} == _JSON_FORM:
                return Upload(**{**raw, "name": tidy_name(raw["name"])}, opener=context.files.open)
            raw = raw.get("id")
        if isinstance(raw, str) and re.fullmatch("[0-9a-f]{32}", raw) and (found := context.files.get(raw)):
            return found
        raise Invalid("That needs to be an attached file.")

    def check(self, value: list[Upload], context: Context) -> None:
        if len(value) > self.max:
            raise self.too_many()
        if len(value) < self.min:
            one, several = N_("Please attach a file."), N_("Please attach at least {count} files.")
            raise Invalid(one if self.min == 1 else several, count=self.min)
        for upload in value:
            kept = context.files.get(upload.id)
            # The privacy gate may have masked a secret in its name.
            masked = kept and MASK in upload.name and (kept.type, kept.size) == (upload.type, upload.size)
            if kept != upload and not masked:
                raise Invalid("I no longer have that file. Please attach it again.")
            if kept != upload:
                context.files.rename(upload.id, upload.name)
            self._check_size(upload.name, upload.size, context.words)
            self._check_type(upload.name, upload.type, context.words)

    def too_many(self) -> Invalid:
        return Invalid(_ONLY_ONE if self.max == 1 else _TOO_MANY, count=self.max)

    def dump(self, value: list[Upload]) -> list[dict[str, Any]]:
        return [upload.to_dict() for upload in value]

    def format(self, value: list[Upload], words: Words) -> str:
        # With sizes, since a phone may call every photo "image.jpg".
        return ", ".join(f"{each.name} ({size_text(each.size, words)})" for each in value) or words("None")

    def spellings(self, raw: Any) -> list[str]:
        return [each["name"] for each in files_in(raw)]

    def could_be(self, text: str, context: Context) -> bool:
        return False

    def constraints(self) -> dict[str, Any]:
        text, size = {"type": "string"}, {"type": "integer", "minimum": 1, "maximum": self.max_size}
        upload = {
            "type": "object",
            "description": "A file, as the files route returns it.",
            "properties": {"id": text, "name": text, "type": text, "size": size},
            "required": ["id"],
        }
        limits = {"minItems": self.min, "maxItems": self.max}
        return {
            "type": "array",
            "items": upload,
            **limits,
            "x-file": {"accept": self.accept, "max_size": self.max_size},
        }

    # Wording

    def default_question(self, words: Words) -> str:
        one, several = N_("{label}: please attach a file."), N_("{label}: please attach your files.")
        return words(one if self.max == 1 else several, label=words(self.label).rstrip("?:. "))

    def acknowledgement(self, value: list[Upload], words: Words) -> str | None:
        if len(value) == 1:
            return words("I have the file.")
        return words("I have the {count} files.", count=len(value)) if value else None

    def advice(self, context: Context) -> str:
        words, size = context.words, size_text(self.max_size, context.words)
        one, many = N_("One file of up to {size}."), N_("Up to {count} files of {size} each.")
        limits = words(one if self.max == 1 else many, count=self.max, size=size)
        if not self.accept:
            return limits
        return f"{limits} {words('I can take: {kinds}.', kinds=self._kinds(words))}"

    def _kinds(self, words: Words) -> str:
        def kind(wanted: str) -> str:
            if wanted in _GROUPS:
                return words(_GROUPS[wanted])
            extension = wanted[1:] if wanted[0] == "." else types.true_extension(wanted, "")
            return (wanted.partition("/")[2] if extension == "bin" else extension).upper()

        return ", ".join(dict.fromkeys(map(kind, self.accept)))

    def control_details(self, context: Context) -> dict[str, Any]:
        words = context.words
        return {
            "files": {
                "accept": self.accept,
                "min": self.min,
                "max": self.max,
                "max_size": self.max_size,
                "words": {
                    "limits": self.advice(context),
                    "choose": words("Choose a file") if self.max == 1 else words("Choose files"),
                    "camera": words("Take a photo"),
                    "drop": words("Or drop or paste here."),
                    "remove": words("Remove {name}"),
                    "attached": words("“{name}” is attached."),
                    "failed": words(NOT_WHOLE),
                    "too_large": words(_TOO_LARGE, size=size_text(self.max_size, words)),
                    "too_many": words.reason(self.too_many()),
                    "unfinished": words("Please wait until the upload has finished."),
                },
            }
        }


def size_text(size: int, words: Words) -> str:
    from babel.units import format_unit

    amount, unit = (size / MB, "megabyte") if size >= MB else (max(1, round(size / 1000)), "kilobyte")
    return format_unit(amount, f"digital-{unit}", "short", "#,##0.#", words.locale)


def file_slots(slots: Iterable[Slot]) -> Iterator[File]:
    """Each File among these slots, or inside one of them."""
    for slot in slots:
        if isinstance(slot, File):
            yield slot
        elif isinstance(slot, List | Object):
            yield from file_slots([slot.item] if isinstance(slot, List) else slot.parts.values())


def files_in(raw: Any) -> Iterator[dict[str, Any]]:
    """The JSON form of each file inside stored answers, whatever has become of their slots."""
    if isinstance(raw, dict) and raw.keys() == _JSON_FORM.keys():
        yield raw
    elif isinstance(raw, dict | list):
        for item in raw.values() if isinstance(raw, dict) else raw:
            yield from files_in(item)
