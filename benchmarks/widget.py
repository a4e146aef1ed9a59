"""The widget's weight, and how soon it draws a reply: `python -m benchmarks.widget`. Needs Chromium.

Each time is also given as a ratio to a bare `fetch` of the same step from the same page.
"""

import logging
import shutil
import statistics
import tempfile
import threading

from playwright.sync_api import sync_playwright
from werkzeug.serving import make_server

from demo_app import create_app
from demo_app.models import db

TURNS = 400
SAMPLE = 30

_TIME_TURNS = """async (turns) => {
  const chat = document.querySelector("intake-chat");
  const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const times = [];
  for (let turn = 0; turn < turns; turn++) {
    const message = `guest count: ${turn + 1}`;
    await painted();
    let start = performance.now();
    const body = JSON.stringify({ message, thread_id: "bare", request_id: `${turn}` });
    const headers = { "Content-Type": "application/json" };
    await (await fetch(`${chat.getAttribute("src")}/step`, { method: "POST", headers, body })).json();
    const bare = performance.now() - start;
    start = performance.now();
    await new Promise((drawn) => {
      chat.addEventListener("intake:step", drawn, { once: true });
      chat.send(message);
    });
    times.push([bare, performance.now() - start]);
  }
  return times;
}"""


def main() -> None:
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        app = create_app({"SQLALCHEMY_DATABASE_URI": f"sqlite:///{folder}/db", "INTAKE_RATE_LIMIT": None})
        with app.app_context():
            db.create_all()
        for name in ("widget.js", "placeholder.css"):
            plain, zipped = (
                len(app.test_client().get(f"/llm/{name}", headers={"Accept-Encoding": encoding}).data)
                for encoding in ("identity", "gzip")
            )
            print(f"{name}: {plain:,} bytes, {zipped:,} gzipped")

        server = make_server("127.0.0.1", 0, app, threaded=True)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(f"http://127.0.0.1:{server.port}/llm/intakes/booking_lead")
        page.locator(".bubble").wait_for()
        times = page.evaluate(_TIME_TURNS, TURNS)
        for label, sample in (("first", times[:SAMPLE]), ("last", times[-SAMPLE:])):
            bare, drawn = map(statistics.median, zip(*sample, strict=True))
            print(f"{label} {SAMPLE} of {TURNS} turns: {drawn:.1f} ms, {drawn / bare:.2f} x a bare fetch")


if __name__ == "__main__":
    main()
