"""Turns an HTTP response, as a WARC file recorded it, into a page."""

import re
import zlib
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib import import_module
from sys import maxsize, version_info

from w3lib.http import headers_raw_to_dict

from topkcrawl.errors import NoList
from topkcrawl.items import Source
from topkcrawl.records import timestamp
from topkcrawl.sources.content import Content, convert
from topkcrawl.urls import list_id

STATUS_LINE = re.compile(rb"HTTP/[\d.]+ +(\d{3})")
HEADERS_END = re.compile(rb"\r?\n\r?\n")
MAX_HEADERS_SIZE = 1 << 18
CHUNK_HEAD = re.compile(rb"(?:\r?\n)?([\da-fA-F]{1,8})[ \t]*(?:;[^\n]{0,200})?\r?\n")
MARKUP = re.compile(rb"(?:\xef\xbb\xbf)?\s*<[!?a-zA-Z]")
Headers = dict[bytes, list[bytes]]  # by their names in lower case


@dataclass
class Capture:
    """One WARC record, parsed as little as can be, since one process reads them for many."""

    kind: str
    url: str
    date: str
    content_type: str
    is_truncated: bool
    block: bytes | None  # None where it is too large to read


def source_of(capture: Capture, max_size: int) -> Source:
    """The page in a record. Raises NoList for all but a whole, successful one."""
    if capture.kind == "revisit":
        raise NoList("revisit")
    if capture.block is None:
        raise NoList("too_large")
    if capture.kind == "resource":
        headers, body = {b"content-type": [capture.content_type.encode()]}, capture.block
    else:
        headers, body = _headers_and_body(capture.block)
    if not capture.is_truncated:
        body = _decoded(body, headers, max_size or maxsize - 1)
    url, fetched_at = _url_and_time(capture)
    page = convert(Content(url, body, _last(headers, b"content-type")).unpacked(max_size))
    if capture.is_truncated:
        raise NoList("truncated")
    return Source(url, page.html, fetched_at=fetched_at)


def _url_and_time(capture: Capture) -> tuple[str, str]:
    try:
        list_id(capture.url)
        moment = datetime.fromisoformat(capture.date.strip())
        return capture.url, timestamp(moment.replace(tzinfo=moment.tzinfo or UTC))
    except (ValueError, OverflowError):
        raise NoList("bad_record") from None


def _headers_and_body(block: bytes) -> tuple[Headers, bytes]:
    while (status := STATUS_LINE.match(block)) and (
        end := HEADERS_END.search(block, 0, MAX_HEADERS_SIZE)
    ):
        head, block = block[: end.start()], block[end.end() :]
        if status[1] == b"200":
            headers: Headers = {}
            for name, values in headers_raw_to_dict(head.partition(b"\n")[2]).items():
                headers.setdefault(name.lower(), []).extend(values)
            return headers, block
        if not status[1].startswith(b"1"):  # "103 Early Hints" comes before the real answer
            raise NoList(f"http_{status[1].decode()}")
    raise NoList("bad_record")


def _last(headers: Headers, name: bytes) -> bytes:
    return headers.get(name, [b""])[-1]


def _decoded(body: bytes, headers: Headers, max_size: int) -> bytes:
    """Undoes chunks and compression. Some archivers have done so, but kept the headers."""
    transfer, content = (
        re.findall(rb"[\w-]+", b",".join(headers.get(name, ())).lower())
        for name in (b"transfer-encoding", b"content-encoding")
    )
    length = _last(headers, b"content-length")
    if b"chunked" in transfer:
        body = _unchunked(body) if CHUNK_HEAD.match(body) else body
    elif length.isdigit() and len(length) < 20 and len(body) < int(length):
        raise NoList("truncated")
    for encoding in reversed(content + transfer):
        if body and not MARKUP.match(body):
            body = _inflated(body, encoding, max_size)
    return body


def _unchunked(body: bytes) -> bytes:
    joined, position = bytearray(), 0
    while head := CHUNK_HEAD.match(body, position):
        if not (size := int(head[1], 16)):
            return bytes(joined)
        position = head.end() + size
        joined += body[head.end() : position]
    raise NoList("truncated")


def _inflated(body: bytes, encoding: bytes, max_size: int) -> bytes:
    """Decompresses a body. Scrapy's own decoders would not say that it was cut short."""
    try:
        if encoding in (b"gzip", b"x-gzip", b"deflate"):
            has_header = body[0] == 0x1F or (
                body[0] & 15 == 8 and not int.from_bytes(body[:2]) % 31
            )
            inflater = zlib.decompressobj(47 if has_header else -15)
            body, is_whole = inflater.decompress(body, max_size + 1), inflater.eof
        elif encoding == b"zstd":
            module = "compression.zstd" if version_info >= (3, 14) else "backports.zstd"
            zstd = import_module(module).ZstdDecompressor()
            body, is_whole = zstd.decompress(body, max_size + 1), zstd.eof
        elif encoding == b"br":
            brotli = import_module("brotli").Decompressor()
            body = brotli.process(body, output_buffer_limit=max_size + 1)
            is_whole = brotli.is_finished()
        else:  # "chunked", "identity", or a slip such as "utf-8", which browsers pass over too
            return body
    except Exception:  # each library has its own
        raise NoList("broken_encoding") from None
    if len(body) > max_size:
        raise NoList("too_large")
    if not is_whole:
        raise NoList("truncated")
    return body
