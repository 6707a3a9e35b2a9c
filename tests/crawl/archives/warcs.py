"""Writes small WARC files, byte by byte, so that a test can put any fault in them."""

import gzip
import json
import os
import signal

from tests.mockserver.pages import list_page
from topkcrawl.crawl.archives.batch import BatchReader

DATE = "2024-02-20T21:10:55Z"
HTML = "Content-Type: text/html; charset=utf-8"


def record(kind, url, block, *fields, date=DATE):
    lines = ["WARC/1.0", f"WARC-Type: {kind}", f"WARC-Date: {date}", f"WARC-Target-URI: {url}"]
    head = "\r\n".join([*lines, *fields, f"Content-Length: {len(block)}"])
    return head.encode() + b"\r\n\r\n" + block + b"\r\n\r\n"


def response(url, body=None, headers=(HTML,), status="200 OK", fields=(), date=DATE):
    body = list_page() if body is None else body
    head = "".join(f"{line}\r\n" for line in (f"HTTP/1.1 {status}", *headers, ""))
    block = head.encode() + (body.encode() if isinstance(body, str) else body)
    kind = "Content-Type: application/http; msgtype=response"
    return record("response", url, block, kind, *fields, date=date)


def packed(*records):
    return b"".join(gzip.compress(each, 1) for each in records)


def write_warc(path, urls):
    """A list page at each address."""
    path.parent.mkdir(parents=True, exist_ok=True)
    records = [response(url) for url in urls]
    path.write_bytes(packed(*records) if path.suffix == ".gz" else b"".join(records))
    return path


def urls(name, count=1):
    return [f"https://example.com/{name}/{number}" for number in range(count)]


def urls_in(*paths):
    return [json.loads(line)["url"] for path in paths for line in path.read_bytes().splitlines()]


class Fragile(BatchReader):
    """Its process dies on any page whose address says "deadly", as it would of a parser's crash."""

    def _source(self, page):
        if "deadly" in page.url:
            os.kill(os.getpid(), signal.SIGKILL)
        return super()._source(page)
