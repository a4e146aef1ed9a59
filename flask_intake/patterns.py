"""Regular expressions that an app declares. One such as `(a|aa)+` can backtrack for years on a short text."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

from .errors import SetupError

TIME_TO_CHECK = 0.1  # seconds of processor time, for an answer
TIME_TO_TRY = 0.002  # for each of a message's many stretches


class Pattern:
    """A text on which matching runs out of time does not match."""

    def __init__(self, source: str | re.Pattern[str]) -> None:
        import regex

        self.pattern = source if isinstance(source, str) else source.pattern
        # The two libraries number their flags differently.
        flags = () if isinstance(source, str) else re.RegexFlag(source.flags)
        try:
            self._compiled = regex.compile(
                self.pattern, sum(getattr(regex, str(flag.name)) for flag in flags)
            )
        except regex.error as error:
            raise SetupError(f"Fix the regular expression in pattern={self.pattern!r}: {error}.") from error

    def fullmatch(self, text: str, timeout: float = TIME_TO_CHECK) -> Any:
        return _in_time(self._compiled.fullmatch, text, timeout)

    def match(self, text: str) -> Any:
        return _in_time(self._compiled.match, text, TIME_TO_CHECK)

    def search(self, text: str) -> Any:
        return _in_time(self._compiled.search, text, TIME_TO_CHECK)


def _in_time(method: Callable[..., Any], text: str, timeout: float) -> Any:
    try:
        return method(text, timeout=timeout, concurrent=False)  # or other threads' work would use up the time
    except TimeoutError:
        return None
