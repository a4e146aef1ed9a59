"""A real SMTP server on loopback."""

import asyncio
import email
import email.policy
import threading
from contextlib import contextmanager

from aiosmtpd.smtp import SMTP


class Inboxes:
    """`messages` are those that were taken. `refusals` has the reply for an address that is to be refused."""

    def __init__(self):
        self.messages, self.refusals, self.config = [], {}, {}
        self._arrived = threading.Condition()

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address in self.refusals:
            return self.refusals[address]
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        raw = envelope.original_content
        message = email.message_from_bytes(raw.replace(b"\r\n", b"\n"), policy=email.policy.default)
        message.recipients, message.raw = envelope.rcpt_tos, raw
        with self._arrived:
            self.messages.append(message)
            self._arrived.notify_all()
        return "250 OK"

    def to(self, address):
        return [message for message in self.messages if address in message.recipients]

    def wait_for(self, address, count=1):
        """The `count`th message to that address."""
        with self._arrived:
            assert self._arrived.wait_for(lambda: len(self.to(address)) >= count, 30), self.messages
        return self.to(address)[count - 1]


def text_of(message):
    return message.get_body(["plain"]).get_content()


@contextmanager
def smtp_server(ssl=None, **options):
    """Yields its `Inboxes`, whose `config` has the settings with which an app reaches it."""
    inboxes, loop = Inboxes(), asyncio.new_event_loop()

    def session():
        return SMTP(inboxes, hostname="localhost", loop=loop, **options)

    # All on its own thread, as Playwright has an event loop running on this one.
    (thread := threading.Thread(target=loop.run_forever)).start()
    server = asyncio.run_coroutine_threadsafe(
        loop.create_server(session, "127.0.0.1", 0, ssl=ssl), loop
    ).result()
    inboxes.config = {
        "MAIL_SERVER": "127.0.0.1",
        "MAIL_PORT": server.sockets[0].getsockname()[1],
        "MAIL_DEFAULT_SENDER": "Acme <forms@example.com>",
    }

    async def finish():
        server.close()
        sessions = asyncio.all_tasks() - {asyncio.current_task()}
        for each in sessions:
            each.cancel()
        await asyncio.gather(*sessions, return_exceptions=True)

    try:
        yield inboxes
    finally:
        asyncio.run_coroutine_threadsafe(finish(), loop).result()
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()
