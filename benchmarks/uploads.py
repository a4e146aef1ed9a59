"""A large upload to a real gunicorn worker: `python -m benchmarks.uploads`. Needs Linux and curl."""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from flask_intake import slots
from tests.files.samples import RED
from tests.pages.apps import intake, intake_app
from tests.servers import free_port

SIZE = 200_000_000


def create_app():
    folder = os.environ["UPLOADS_FOLDER"]
    claim = intake("claim", photo=slots.File(), video=slots.File(max_size=SIZE))
    app = intake_app(folder, claim, INTAKE_UPLOADS=f"{folder}/uploads")
    app.add_url_rule("/peak", "peak", lambda: Path("/proc/self/status").read_text())
    return app


def curl(*arguments: str) -> str:
    return subprocess.run(
        ["curl", "--silent", "--noproxy", "*", *arguments], capture_output=True, text=True
    ).stdout


def main() -> None:
    address = f"127.0.0.1:{free_port()}"

    def peak() -> int:
        status = curl("--retry", "20", "--retry-connrefused", f"http://{address}/peak")
        return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) // 1000

    def send(path: Path, slot: str) -> list[str]:
        url = f"http://{address}/llm/intakes/claim/files?slot={slot}"
        report = ["--output", os.devnull, "--write-out", "%{http_code} %{size_upload}"]
        return curl(
            "--request", "POST", "--upload-file", str(path), "--header", "Expect:", *report, url
        ).split()

    with tempfile.TemporaryDirectory() as folder:
        for name, size in (("small", len(RED)), ("large", SIZE)):
            with Path(folder, name).open("wb") as file:
                file.write(RED)
                file.truncate(size)
        command = [sys.executable, "-m", "gunicorn", "--bind", address, "benchmarks.uploads:create_app()"]
        with subprocess.Popen(
            [*command, "--log-level=error"], env=os.environ | {"UPLOADS_FOLDER": folder}
        ) as server:
            try:
                peak()
                send(Path(folder, "small"), "photo")
                for slot in ("photo", "video"):
                    before, (status, sent) = peak(), send(Path(folder, "large"), slot)
                    print(
                        f"{slot}: HTTP {status} after {int(sent) // 10**6} MB; peak {before} to {peak()} MB"
                    )
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
