"""The guide's practice server. It serves the folder `site`, a sitemap, a login and a webhook.

Usage: python serve.py PORT
"""

import json
import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

HERE = Path(__file__).parent
COOKIE = "member=yes"


class Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        # File times are kept to the second, so a quick edit could be answered with "not modified".
        del self.headers["If-Modified-Since"]
        if self.path == "/login":
            self.send_response(200)
            self.send_header("Set-Cookie", COOKIE)
            self.end_headers()
            self.wfile.write(b"Welcome.\n")
        elif self.path == "/sitemap.txt":
            self.send_response(200)
            self.send_header("Content-Type", "text/plain")
            self.end_headers()
            for name in ("kettles", "readers", "teas", "offers"):
                self.wfile.write(f"http://{self.headers['Host']}/{name}.html\n".encode())
        elif self.path.startswith("/members/") and COOKIE not in self.headers.get("Cookie", ""):
            self.send_error(403)
        else:
            super().do_GET()

    def translate_path(self, path):
        """Finds the pages that only some examples ask for in the folder `more`."""
        other = HERE / "more" / Path(path).name
        return str(other) if other.is_file() else super().translate_path(path)

    def do_POST(self):
        """Adds the alert's message to inbox.txt."""
        alert = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        with (HERE / "inbox.txt").open("a", encoding="utf-8") as inbox:
            # A json:// target gets the digest as "message", and an http:// target as "text".
            print(alert["title"], alert.get("message") or alert["text"], sep="\n", file=inbox)
        self.send_response(200)
        self.end_headers()

    def log_message(self, format, *args):
        pass


address = ("127.0.0.1", int(sys.argv[1]))
with ThreadingHTTPServer(address, partial(Handler, directory=HERE / "site")) as server:
    print(f"Serving http://127.0.0.1:{server.server_port}/", flush=True)
    server.serve_forever()
