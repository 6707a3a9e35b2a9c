"""Peak memory of a crawl of 1,000 pages and of 10,000: python benchmarks/memory.py CORPUS

The crawl renders, and its workers and browser count. The corpus's pages are served in turn, each
under a new address, and one in ten is a list. The target is 1.3 times the memory.
"""

import gzip
import subprocess
import sys
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from time import sleep

import psutil
from speed import our_crawl

from topkcrawl.training.corpus import read_corpus

SIZES = (1_000, 10_000)
PAGES_A_LIST = 10
# Saved pages name their old hosts, so they may load nothing.
POLICY = "default-src 'none'; style-src 'unsafe-inline'"


def serve(corpus: Path) -> ThreadingHTTPServer:
    examples = read_corpus(corpus)
    lists = [example.path for example in examples if example.items]
    others = [example.path for example in examples if not example.items]

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            if not (number := self.path.removeprefix("/").removesuffix("/page")).isdecimal():
                self.send_error(404)
                return
            turn, place = divmod(int(number), PAGES_A_LIST)
            path = others[int(number) % len(others)] if place else lists[turn % len(lists)]
            body = gzip.decompress(path.read_bytes())
            self.send_response(200)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.send_header("Content-Length", str(len(body)))
            self.send_header("Content-Security-Policy", POLICY)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_: object) -> None:
            pass

    ThreadingHTTPServer.request_queue_size = 256
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    Thread(target=server.serve_forever, daemon=True).start()
    return server


def in_use(crawl: psutil.Popen) -> int:
    """Memory that processes share is counted once."""
    total = 0
    with suppress(psutil.Error):
        for process in (crawl, *crawl.children(recursive=True)):
            with suppress(psutil.Error):
                total += process.memory_full_info().pss
    return total


def peak(port: int, pages: int) -> int:
    with TemporaryDirectory() as folder:
        urls = Path(folder, "urls.txt")
        urls.write_text("\n".join(f"http://127.0.0.1:{port}/{n}/page" for n in range(pages)))
        command = [*our_crawl(urls, "auto"), "-O", "out.jsonl"]
        crawl, most = psutil.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True), 0
        Thread(target=lambda: print(crawl.stderr.read().partition("\n")[0])).start()
        while crawl.poll() is None:
            most = max(most, in_use(crawl))
            sleep(1)
    if crawl.returncode:
        sys.exit("The crawl failed")
    return most


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    port = serve(Path(sys.argv[1])).server_port
    small, large = (peak(port, pages) / 2**20 for pages in SIZES)
    print(f"{large:.0f} MiB against {small:.0f} MiB: {large / small:.2f}× the memory (target 1.3)")
