"""A small site to crawl, served on loopback when no start page is given."""

from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.resources import files
from mimetypes import guess_type
from threading import Thread


class Handler(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        name = self.path.partition("?")[0].removeprefix("/") or "index.html"
        site = {file.name: file for file in files(__name__).joinpath("site").iterdir()}
        if name not in site:
            self.send_error(HTTPStatus.NOT_FOUND)
            return
        body = site[name].read_bytes()
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", f"{guess_type(name)[0]}; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        pass


def serve() -> str:
    """Serve the site on a free port until the process ends, and return its address."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}/"
