import pytest

from flask_intake.runtime import readers

from .forms import reading


@pytest.fixture
def hear(monkeypatch):
    """Takes a turn in which the reader finds exactly what the test says. `.situation` is what it was told."""

    def hear(talk, message="something", step=(), **found):
        def read(message, situation):
            hear.situation, hear.asked = situation, situation.context.asked
            return reading(**found)

        with monkeypatch.context() as patch:
            patch.setattr(readers, "read", read)
            return talk.step(message, **dict(step))

    return hear
