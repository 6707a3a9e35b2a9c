"""A real HTTP server on loopback, whose pages a test sets and whose requests it can read."""

import sys
import time
from dataclasses import dataclass, field
from hashlib import md5
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread


@dataclass
class Reply:
    body: str | bytes = ""
    type: str = "text/html; charset=utf-8"
    status: int = 200
    headers: dict = field(default_factory=dict)  # None leaves one out
    pause: float = 0  # after each byte


@dataclass
class Seen:
    path: str
    headers: dict
    at: float
    body: bytes = b""


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        site = self.server
        sent = self.rfile.read(int(self.headers["Content-Length"] or 0))
        site.requests.append(Seen(self.path, dict(self.headers), time.monotonic(), sent))
        reply = site.pages[self.path] if self.path in site.pages else site.other_page(self.path)
        reply = reply() if callable(reply) else reply
        reply = reply if isinstance(reply, Reply) else Reply(reply)
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        headers = {"Content-Type": reply.type, "Content-Length": len(body)} | reply.headers
        status = reply.status
        if site.revalidates and status == 200:
            headers["ETag"] = f'"{md5(body).hexdigest()}"'
            if self.headers["If-None-Match"] == headers["ETag"]:
                status, headers, body = 304, {"ETag": headers["ETag"]}, b""
                site.unchanged.append(self.path)
        self.send_response(status)
        for name, value in headers.items():
            if value is not None:
                self.send_header(name, str(value))
        self.end_headers()
        if not reply.pause:
            self.wfile.write(body)
            return
        for byte in body:
            self.wfile.write(bytes([byte]))
            if site.closing.wait(reply.pause):
                return

    do_POST = do_GET

    def log_message(self, format, *args):
        pass


class Site(ThreadingHTTPServer):
    """`pages` maps a path to HTML, a Reply, or a function that returns either."""

    request_queue_size = 64

    def __init__(self, tls=None, host="127.0.0.1"):
        super().__init__((host, 0), Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.root = f"{'https' if tls else 'http'}://{host}:{self.server_port}"
        self.pages = {}
        self.other_page = lambda path: Reply(status=404)
        self.requests = []
        self.revalidates = False  # whether it sends ETags, and answers 304
        self.unchanged = []  # the paths that it has answered so
        self.closing = Event()
        Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def url(self, path="/"):
        return self.root + path

    @property
    def paths(self):
        return [seen.path for seen in self.requests if seen.path != "/robots.txt"]

    def hang(self):
        """A page that is never answered."""
        self.closing.wait()
        return ""

    def close(self):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), OSError):  # a client may hang up
            super().handle_error(request, client_address)
