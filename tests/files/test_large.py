"""Large files, and a kill in the middle of one."""

import http.client
import io
import os
import signal
import subprocess
import sys
import tracemalloc

import pytest

from flask_intake import slots
from tests.files.conftest import MINA, URL
from tests.files.samples import RED
from tests.web.conftest import LEAD

MB = 1_000_000


class Endless(io.RawIOBase):
    """A body that is made as it is read."""

    def __init__(self, size, start=RED, end=b""):
        self.size, self.start, self.end, self.taken = size, start, end, 0

    def readinto(self, buffer):
        left = self.size - self.taken
        if self.taken < len(self.start):
            chunk = self.start[self.taken :][: len(buffer)]
        elif left > len(self.end):
            chunk = bytes(min(len(buffer), left - len(self.end)))
        else:
            chunk = self.end[len(self.end) - left :][: len(buffer)]
        buffer[: len(chunk)] = chunk
        self.taken += len(chunk)
        return len(chunk)

    def environ(self, chunked=False):
        length = {"HTTP_TRANSFER_ENCODING": "chunked"} if chunked else {"CONTENT_LENGTH": str(self.size)}
        return {"wsgi.input": self, "wsgi.input_terminated": True, **length}


def plain_post(site, size):
    def part(name, value, more=""):
        return f'--edge\r\nContent-Disposition: form-data; name="{name}"{more}\r\n\r\n{value}'

    typed = {
        "token": "the-token-of-mina",
        **{f"slot.{name}": value for name, value in LEAD.items()},
        "slot.photos": "",
    }
    parts = [*(part(*each) for each in typed.items()), part("slot.photos", "", '; filename="big.png"')]
    body = Endless(size, "\r\n".join(parts).encode() + RED, b"\r\n--edge--\r\n")
    environ = body.environ() | {"CONTENT_TYPE": "multipart/form-data; boundary=edge"}
    return body, site.client.post(f"{URL}?thread=t", environ_overrides=environ)


@pytest.mark.parametrize(("chunked", "most_read"), [(False, 0), (True, 1.1 * MB)])
def test_200_mb_is_refused_early(site, chunked, most_read):
    body = Endless(200 * MB)
    assert site.upload(environ_overrides=body.environ(chunked)).json["error"] == "file_too_large"
    assert body.taken <= most_read
    assert (site.stored(), site.rows("intake_files")) == (set(), [])


def test_200_mb_in_the_plain_form_is_refused_early_and_what_was_typed_is_kept(site):
    body, page = plain_post(site, 200 * MB)
    assert "“big.png” is too large" in page.text
    assert body.taken < 5 * MB
    assert site.step(MINA)["slots"] == LEAD


@pytest.mark.parametrize("way", ["folder", "bucket", "plain form"])
def test_a_large_file_within_the_limit_passes_with_flat_memory(make_site, request, way):
    config, size = {}, 200 * MB if way == "folder" else 40 * MB
    if way == "bucket":
        s3 = request.getfixturevalue("server")("s3")
        config = {"INTAKE_UPLOADS": "s3://uploads/large", "INTAKE_UPLOAD_OPTIONS": s3.options}
    site = make_site(config, photos=slots.File(max_size=200 * MB))
    site.attach()  # so that what is imported on first use isn't counted
    tracemalloc.start()
    try:
        if way == "plain form":
            plain_post(site, size)
        else:
            site.step(
                MINA, values={"photos": site.upload(environ_overrides=Endless(size).environ()).json["file"]}
            )
        [file] = site.step(MINA)["slots"]["photos"]
        with site.client.get(f"{URL}/files/{file['id']}?thread_id=t", headers=MINA) as response:
            assert sum(map(len, response.response)) == file["size"] > size - 1000
        assert tracemalloc.get_traced_memory()[1] < 5 * MB
    finally:
        tracemalloc.stop()
        for path in site.folder.glob("*"):
            path.unlink()


_WORKER = """
import os, signal, sys
from pathlib import Path
from werkzeug.serving import make_server
from flask_intake.storage.attachments.backends import Folder
from tests.files.conftest import Claims

def write_then_die(self, id, chunks, write=Folder.write):
    write(self, id, [next(chunks)] if sys.argv[3] == "halfway" else chunks)
    os.kill(os.getpid(), signal.SIGKILL)

Folder.write = write_then_die
server = make_server("127.0.0.1", 0, Claims(sys.argv[1], Path(sys.argv[2])).app)
print(server.port, flush=True)
server.handle_request()
"""


@pytest.mark.parametrize("moment", ["halfway", "before its record"])
def test_a_kill_during_an_upload_leaves_nothing_for_ever(site, moment):
    command = [sys.executable, "-c", _WORKER, str(site.engine.url), site.folder, moment]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, env=os.environ | {"PYTHONPATH": os.getcwd()}
    ) as worker:
        connection = http.client.HTTPConnection("127.0.0.1", int(worker.stdout.readline()))
        with pytest.raises(ConnectionError):
            connection.request("POST", f"{URL}/files?thread_id=t&slot=photos", RED + bytes(50_000), MINA)
            connection.getresponse()
        connection.close()
    assert worker.returncode == -signal.SIGKILL
    [left] = site.stored()
    assert site.fetch(left).status_code == 404
    assert site.sweep_a_day_later() == 1
    assert (site.stored(), site.rows("intake_files")) == (set(), [])
