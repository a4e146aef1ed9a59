"""A running site, customers who keep trying as the widget does, and the audit of what became of them."""

import http.client
import secrets
import tempfile
import threading
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import sqlalchemy as sa
from standardwebhooks import Webhook

from benchmarks.faults.app import Sale, db
from benchmarks.hosting import Host, Visitor

FAULTS = ("duplicates", "lost submissions", "lost answers", "unseen", "500s")
SECRET = "whsec_YSBzZWNyZXQgZm9yIHRoZSBmYXVsdCB0cmlhbA=="
PATIENCE = 60  # seconds that a customer keeps trying


class Receiver(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        event = Webhook(SECRET).verify(body, dict(self.headers))
        self.server.events[event["data"]["thread_id"]].append(event)
        self.send_response_only(204)
        self.end_headers()


@dataclass
class Site:
    server: object
    engine: sa.Engine
    host: Host
    marks: Path
    webhooks: dict
    lease: float


@contextmanager
def running(server, lease, gevent=False):
    with ExitStack() as stack:
        url = stack.enter_context(server.database())
        engine = sa.create_engine(url, poolclass=sa.NullPool)
        db.metadata.create_all(engine)
        marks = stack.enter_context(tempfile.TemporaryDirectory(prefix="intake-marks-"))
        receiver = stack.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), Receiver))
        receiver.events = defaultdict(list)
        threading.Thread(target=receiver.serve_forever, args=[0.05], daemon=True).start()
        stack.callback(receiver.shutdown)
        hook = {"url": f"http://127.0.0.1:{receiver.server_port}", "secret": SECRET, "intakes": ["announced"]}
        host = Host(
            "benchmarks.faults.app",
            SQLALCHEMY_DATABASE_URI=url,
            MARKS=marks,
            INTAKE_RATE_LIMIT=None,
            INTAKE_SUBMIT_LEASE=lease,
            INTAKE_WEBHOOKS={"crm": hook},
        )
        stack.enter_context(host.serving(workers=4, threads=5, gevent=gevent))
        yield Site(server, engine, host, Path(marks), receiver.events, lease)


def at_once(function, items, width=None):
    """Call it for each item: all at the same instant, or `width` at a time."""
    items = list(items)
    line = threading.Barrier(1 if width else len(items))

    def call(item):
        line.wait()
        return function(item)

    with ThreadPoolExecutor(width or len(items)) as pool:
        return list(pool.map(call, items))


class Customer:
    """One thread. Each request has a connection of its own, so any worker may get it."""

    def __init__(self, site, intake="order", **orders):
        self.site, self.intake, self.orders = site, intake, orders
        self.token, self.thread_id = secrets.token_hex(16), secrets.token_hex(16)
        self.outcomes = []  # each request's HTTP status, or "cut"
        self.accepted = {}  # the answers that a reply has acknowledged
        self.card = None  # the reply whose summary they confirm
        self.confirmed = False

    def ask(self, **body):
        """One request. None means that it may be sent again."""
        with closing(Visitor(self.site.host.port, self.token, self.thread_id)) as tab:
            try:
                response = tab.post(f"/intakes/{self.intake}/step", context=self.orders, **body)
            except (OSError, http.client.HTTPException):
                self.outcomes.append("cut")
                return None
        assert response.status == 200 or response.status >= 500, response.json
        assert response.status != 503 or response.getheader("Retry-After"), response.json
        self.outcomes.append(response.status)
        return response.json if response.status == 200 else None

    def insist(self, **body):
        request_id, deadline = secrets.token_hex(16), time.monotonic() + PATIENCE
        while time.monotonic() < deadline:
            reply = self.ask(request_id=request_id, **body)
            if reply and reply["status"] != "submitting":
                return reply
            time.sleep(0.1)
        raise TimeoutError(f"No answer in {PATIENCE} s: {Counter(self.outcomes)}")

    def answer(self, **values):
        reply = self.insist(values=values)
        if not reply["executed"]:
            self.accepted |= values
        return reply

    def fill(self):
        self.card = self.answer(quantity=secrets.randbelow(1000), colour="red", size="large", note="gift")
        assert self.card["ready_to_confirm"], self.card
        return self

    def confirm(self):
        """Press Confirm, and again if the app's own code failed."""
        self.confirmed = True
        reply = self.insist(confirm=True, revision=self.card["revision"])
        if reply["status"] == "error":
            reply = self.insist(confirm=True, revision=reply["revision"])
        return reply

    def marked(self, event):
        return (self.site.marks / f"{self.thread_id} {event}").exists()


def audit(site, customers):
    """Count from the app's own table, before any further request could repair a thread."""
    sales = defaultdict(list)
    with site.engine.connect() as connection:
        for thread, answers in connection.execute(sa.select(Sale.thread, Sale.answers)):
            sales[thread].append(answers)
    tally = Counter(threads=len(customers))
    for customer in customers:
        rows, outcomes = sales[customer.thread_id], Counter(customer.outcomes)
        assert "fault" not in customer.orders or customer.marked("struck"), f"{customer.orders} never struck"
        kept = rows[0] if rows else customer.insist()["slots"]
        tally.update(
            {
                "requests": outcomes.total(),
                "cut": outcomes.pop("cut", 0),
                "503s": outcomes.pop(503, 0),
                "500s": outcomes.total() - outcomes[200],
                "duplicates": len(rows[1:]),
                "lost submissions": customer.confirmed and not rows,
                "lost answers": len(customer.accepted.items() - (kept or {}).items()),
                "unseen": bool(rows) and not (customer.confirmed and rows[0] == customer.card["slots"]),
            }
        )
    return tally
