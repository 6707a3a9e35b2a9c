"""Serves a demo site on loopback, with ETags, and with 304 for whoever has a page already."""

from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from mimetypes import guess_type
from threading import Thread


def serve_pages(page: Callable[[str], bytes | None], port: int = 0) -> int:
    """Serves what `page` returns for each path until the process ends. Returns the port."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            if not (body := page(path := self.path.partition("?")[0])):
                self.send_error(HTTPStatus.NOT_FOUND)
                return
            tag = f'"{sha256(body).hexdigest()[:16]}"'
            is_known = self.headers["If-None-Match"] == tag
            self.send_response(HTTPStatus.NOT_MODIFIED if is_known else HTTPStatus.OK)
            self.send_header("ETag", tag)
            if not is_known:
                kind = guess_type(path)[0] or "text/html"
                self.send_header("Content-Type", f"{kind}; charset=utf-8")
                self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(b"" if is_known else body)

        def handle(self) -> None:
            with suppress(ConnectionError):
                super().handle()

        def log_message(self, format: str, *args: object) -> None:
            pass

    server = ThreadingHTTPServer(("127.0.0.1", port), Handler)
    Thread(target=server.serve_forever, daemon=True).start()
    return server.server_port
