"""Reads the fetched pages out of a WARC file, and notices where the file is damaged."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from io import BufferedIOBase
from typing import Any

from fastwarc.warc import ArchiveIterator, WarcRecord

from topkcrawl.crawl.archives.backoff import NOT_ASKED_FOR, Backoff, HostClosed
from topkcrawl.crawl.archives.payload import Capture
from topkcrawl.crawl.archives.streams import opened, why
from topkcrawl.network.policy import Policy

RECORD_END = re.compile(rb"\n\r?\n$")
WEB_URL = re.compile(r"https?://", re.IGNORECASE)
CAPTURES = ("response", "resource", "revisit")


@dataclass
class Archive:
    """Iterates over the captures before any damage, and then says in `damage` what was lost."""

    address: str
    max_size: int
    backoff: Backoff | None = None
    policy: Policy | None = None
    damage: str | None = field(default=None, init=False)

    def __iter__(self) -> Iterator[Capture]:
        count, held = 0, None
        stream: Any = None
        try:
            with opened(self.address, self.backoff, self.policy) as file:
                stream = _TailKeeper(file)
                for record in ArchiveIterator(stream, parse_http=False, stream_detect=False):
                    # Only on reaching the next record has gzip checked the sum of the last.
                    if held:
                        yield held
                    held = None
                    held = self._capture(record)
                    count += 1
                if not RECORD_END.search(stream.tail):
                    raise EOFError
        except Exception as error:  # gzip, fastwarc and each file system have errors of their own
            if isinstance(error, HostClosed) and not stream:
                self.damage = f"{NOT_ASKED_FOR}, since {error}"
            elif isinstance(error, EOFError) or (stream and stream.has_ended and count):
                self.damage = f"cut off after record {count:,}" if count else "cut off or empty"
            else:
                held = None
                place = f" from about record {count:,} on" if count else ""
                self.damage = f"unreadable{place} ({why(error)})"
        if held:
            yield held

    def _capture(self, record: WarcRecord) -> Capture | None:
        headers = record.headers
        if not (headers.get("Content-Length") or "").strip().isdecimal():
            raise ValueError("a header is cut off or has no length")
        kind = (headers.get("WARC-Type") or "").lower()
        url = (headers.get("WARC-Target-URI") or "").strip("<> ")  # wget adds the brackets
        is_capture = kind in CAPTURES and WEB_URL.match(url)
        is_read = is_capture and not 0 < self.max_size < record.content_length
        block = record.reader.read() if is_read else None
        if (record.reader.consume() if block is None else len(block)) < record.content_length:
            raise EOFError
        if not is_capture:
            return None
        return Capture(
            kind=kind,
            url=url,
            date=headers.get("WARC-Date") or "",
            content_type=headers.get("Content-Type") or "",
            is_truncated="WARC-Truncated" in headers or "WARC-Segment-Number" in headers,
            block=block,
        )


class _TailKeeper:
    """A stream that remembers its last bytes, since fastwarc takes a cut file for a whole one."""

    def __init__(self, file: BufferedIOBase) -> None:
        self.file = file
        self.position = 0
        self.tail = b""
        self.has_ended = False

    def read(self, size: int = -1) -> bytes:
        data = self.file.read1(size)  # read() would drop the sound bytes before a fault
        self.position += len(data)
        self.has_ended = not data
        self.tail = (self.tail + data[-3:])[-3:]
        return data

    def tell(self) -> int:
        return self.position
