"""A small site to crawl, served on loopback when no start page is given."""

from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.resources import files
from mimetypes import guess_type
from threading import Thread

from topkcrawl.demo.replies import send


class Handler(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        name = self.path.partition("?")[0].removeprefix("/") or "index.html"
        site = {file.name: file for file in files(__name__).joinpath("site").iterdir()}
        if name not in site:
            self.send_error(HTTPStatus.NOT_FOUND)
            return
        send(self, site[name].read_bytes(), guess_type(name)[0] or "text/plain")

    def log_message(self, format: str, *args: object) -> None:
        pass


def serve() -> str:
    """Serve the site on a free port until the process ends, and return its address."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}/"
