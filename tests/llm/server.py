"""A provider on loopback: it holds requests to a contract, then plays queued replies."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.llm.contracts import Refusal, require


def say(text="", calls=(), stop=None):
    text = text if isinstance(text, str) else json.dumps(text)
    return lambda handler: handler.send(200, handler.server.contract.reply(text, calls, stop))


def fail(status, headers=(), **fields):
    return lambda handler: handler.send(status, handler.server.contract.error(**fields), headers)


def fail_late(**error):
    """A 200 with half a reply, and the error where OpenAI's Responses API or OpenRouter puts it."""

    def play(handler):
        reply = handler.server.contract.reply("Your table is", (), "broken")
        reply.get("choices", [reply])[0]["error"] = error
        handler.send(200, reply)

    return play


def raw(body, content_type="application/json"):
    return lambda handler: handler.send(200, body, {"Content-Type": content_type})


def hang(handler):
    handler.server.closing.wait()
    hang_up(handler)


def hang_up(handler):
    handler.close_connection = True


def drip(opening):
    def play(handler):
        with suppress(OSError):
            handler.wfile.write(opening)
            while not handler.server.closing.wait(0.02):
                handler.wfile.write(b" ")
        handler.server.dropped.set()
        hang_up(handler)

    return play


drip_body = drip(b"HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: 999999\r\n\r\n")
drip_headers = drip(b"HTTP/1.1 200 OK\r\nX-Padding: a")


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.requests.append(body)
        server.headers.append(self.headers)
        server.peers.add(self.client_address)
        try:
            require(self.path == server.contract.path, f"no such path: {self.path}")
            server.contract.check(body)
        except Refusal as refusal:
            server.refusals.append(str(refusal))
            return fail(400, type="invalid_request_error", message=str(refusal))(self)
        # The last reply repeats.
        return (server.replies.pop(0) if len(server.replies) > 1 else server.replies[0])(self)

    def send(self, status, body, headers=()):
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for header in {
            "Content-Type": "application/json",
            "Content-Length": len(data),
            **dict(headers),
        }.items():
            self.send_header(*header)
        self.end_headers()
        with suppress(OSError):
            self.wfile.write(data)

    def log_message(self, *args):
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, contract):
        super().__init__(("127.0.0.1", 0), Handler)
        self.contract = contract
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.replies = [say("Hello.")]
        self.requests, self.headers, self.refusals, self.peers = [], [], [], set()
        self.closing, self.dropped = threading.Event(), threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.005], daemon=True).start()
        return self

    def __exit__(self, *error):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, request, address):
        """Clients hang up on purpose here."""

    def play(self, *replies):
        self.replies = list(replies)
