"""A real webhook and a real mail server, on loopback."""

import json
from contextlib import contextmanager
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

import pytest
from aiosmtpd.controller import Controller

from tests.helpers.waiting import free_port

SECRETS = ("hunter2", "T0kenInPath", "T0kenInQuery")


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        hook = self.server
        body = self.rfile.read(int(self.headers["Content-Length"]))
        hook.last_post, message = (self.headers, body), json.loads(body)
        hook.reached.set()
        hook.answering.wait()
        status = 403 if hook.refuses(message) else hook.status
        if status == 200:
            hook.messages.append(message)
        self.send_response(status)
        self.send_header("Location", "/login")
        self.end_headers()
        self.wfile.write(self.path.encode())

    def do_GET(self):
        """The page to which a redirect leads."""
        self.send_response(200)
        self.end_headers()

    def log_message(self, format, *args):
        pass


class Hook(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.host = f"127.0.0.1:{self.server_port}"
        self.target = "json://me:{1}@{0}/hook/{2}?-key={3}".format(self.host, *SECRETS)
        self.status, self.messages = 200, []
        self.refuses = lambda message: False
        self.reached, self.answering = Event(), Event()
        self.answering.set()
        Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    @property
    def titles(self):
        return [message["title"] for message in self.messages]

    @property
    def bodies(self):
        return [message["message"] for message in self.messages]

    def handle_error(self, request, client_address):
        """A sender may hang up."""


@pytest.fixture
def new_hook(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    hooks = []

    def start():
        hooks.append(Hook())
        return hooks[-1]

    yield start
    for hook in hooks:
        hook.answering.set()
        hook.shutdown()
        hook.server_close()


@pytest.fixture
def hook(new_hook):
    return new_hook()


class Mailbox:
    def __init__(self, port):
        self.target = f"mailto://127.0.0.1:{port}?from=bot@example.com&to=me@example.com"
        self.messages, self.by_recipient, self.refused = [], {}, set()

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address in self.refused:
            return "550 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.messages.append(message_from_bytes(envelope.content, policy=policy.default))
        for address in envelope.rcpt_tos:
            self.by_recipient.setdefault(address, []).append(self.messages[-1])
        return "250 OK"


@contextmanager
def mail_server(handler, port, **options):
    server = Controller(
        handler, "127.0.0.1", port, server_hostname="localhost", ready_timeout=60, **options
    )
    server.start()
    try:
        yield server
    finally:
        server.stop()


@pytest.fixture
def mailbox():
    with mail_server(box := Mailbox(port := free_port()), port):
        yield box
