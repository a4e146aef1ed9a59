"""The README's app, with its story and the HTTP reference's curl conversation, run as they are written."""

import json
import os
import re
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from .test_docs import ROOT, blocks
from .transcripts import app_from, replay


def test_the_story_fills_the_form(tmp_path):
    [source], [story] = blocks(ROOT / "README.md", "python"), blocks(ROOT / "README.md", "text")
    with app_from(source, tmp_path) as names, names["app"].app_context():
        names["db"].create_all()
        assert replay(story, names["BookingLeadIntake"]).reply.executed


@pytest.mark.skipif(not (shutil.which("curl") or os.environ.get("CI")), reason="curl is not installed")
def test_the_single_file_app_takes_the_curl_conversation(tmp_path):
    [app] = blocks(ROOT / "README.md", "python")
    _, start = blocks(ROOT / "README.md", "sh")
    conversation = blocks(ROOT / "docs/reference/http.md", "sh")[0]
    (tmp_path / "app.py").write_text(app, encoding="utf-8")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    env = os.environ | {"PATH": path, "FLASK_RUN_PORT": "0"}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(
        ["sh", "-ec", start], cwd=tmp_path, env=env, start_new_session=True, **pipes
    ) as server:
        try:
            address = next(line for line in server.stdout if "Running on" in line).split()[-1]
            script = conversation.replace("http://127.0.0.1:5000", address)
            replies = subprocess.check_output(["sh", "-ec", script], text=True).splitlines()
            assert "<intake-chat" in subprocess.check_output(["curl", "-s", address], text=True)
        finally:
            os.killpg(server.pid, signal.SIGTERM)
    assert [json.loads(reply)["status"] for reply in replies] == re.findall(
        r'# "status": "(\w+)"', conversation
    )
    with closing(sqlite3.connect(tmp_path / "instance" / "app.db")) as database:
        assert database.execute("select name, location from booking_lead").fetchall() == [
            ("Mina Park", "Community Hall")
        ]
