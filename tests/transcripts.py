"""Helpers for running the manual's whole apps, and the conversations that it shows them having."""

import re
import runpy
from contextlib import chdir, contextmanager

from flask_intake.testing import Chat


@contextmanager
def app_from(source, folder):
    """The names that a single-file app defines. Its database and its files go in `folder`."""
    (script := folder / "app.py").write_text(source, encoding="utf-8")
    with chdir(folder):  # where Flask puts the instance folder of an app that can't be imported
        names = runpy.run_path(str(script), run_name="app_in_the_manual")
    try:
        yield names
    finally:
        with names["app"].app_context():
            names["intakes"].store.outbox.close()
            names["db"].engine.dispose()


def replay(transcript, intake, **options):
    """Say each line that begins with `>`, and expect the line below it, as the widget shows a reply."""
    chat = Chat(intake, **options)
    for said, reply in re.findall(r"^> (.*)\n(.*)", transcript, re.M):
        assert chat.say(said).reply.short_message.split() == reply.split()
    return chat
