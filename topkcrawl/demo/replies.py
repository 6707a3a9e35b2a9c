"""How the demo's sites answer: with an ETag, and with 304 to whoever has the page already."""

from hashlib import sha256
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler


def send(handler: BaseHTTPRequestHandler, body: bytes, kind: str) -> None:
    tag = f'"{sha256(body).hexdigest()[:16]}"'
    is_known = handler.headers["If-None-Match"] == tag
    handler.send_response(HTTPStatus.NOT_MODIFIED if is_known else HTTPStatus.OK)
    handler.send_header("ETag", tag)
    if not is_known:
        handler.send_header("Content-Type", f"{kind}; charset=utf-8")
        handler.send_header("Content-Length", str(len(body)))
    handler.end_headers()
    handler.wfile.write(b"" if is_known else body)
