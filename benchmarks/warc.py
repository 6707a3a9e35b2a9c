"""Pages a CPU-second from WARC files, beside reading the same files with no extraction.

It packs a labelled corpus as Common Crawl does, list pages and other pages apart.
"""

import argparse
import gzip
import json
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from fastwarc.warc import ArchiveIterator, WarcRecordType

from topkcrawl.crawl.archives.batch import BatchReader
from topkcrawl.crawl.archives.shards import Shard
from topkcrawl.extraction.options import Options
from topkcrawl.settings import DOWNLOAD_MAXSIZE

PAGES_ON_THE_WEB = 1_600_000_000


def record(url: str, body: bytes) -> bytes:
    block = b"HTTP/1.1 200 OK\r\nContent-Type: text/html; charset=utf-8\r\n\r\n" + body
    head = (
        "WARC/1.0\r\nWARC-Type: response\r\nWARC-Date: 2026-01-05T09:30:00Z\r\n"
        f"WARC-Target-URI: {url}\r\nContent-Type: application/http; msgtype=response\r\n"
        f"Content-Length: {len(block)}\r\n\r\n"
    )
    return gzip.compress(head.encode() + block + b"\r\n\r\n", 6)


def pack(corpus: Path, ids: list[str], archive: Path) -> int:
    """Returns the size of the pages."""
    size = 0
    with archive.open("wb") as file:
        for id in ids:
            body = gzip.decompress((corpus / "pages" / f"{id}.html.gz").read_bytes())
            file.write(record(f"https://example.com/{id}", body))
            size += len(body)
    return size


def only_read(archive: Path) -> None:
    with archive.open("rb") as file:
        for response in ArchiveIterator(file, record_types=WarcRecordType.response):
            response.reader.read()


def extract(archive: Path) -> None:
    batch = BatchReader(Options(), DOWNLOAD_MAXSIZE).archive(str(archive))
    if batch.damage or batch.faults:
        raise SystemExit(f"the run was not clean: {batch.damage or batch.faults[0]}")
    shard = Shard(archive.parent, str(archive))
    for ranked in batch.records:
        shard.write(ranked)
    shard.close(is_whole=True)


def cpu_seconds(work: Callable[[], None]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder with labels.jsonl and pages/")
    parser.add_argument("--share", type=float, default=0.01, help="of list pages (default: 0.01)")
    options = parser.parse_args()
    if not 0 <= options.share <= 1:
        parser.error("--share is a number from 0 to 1")
    labels = list(map(json.loads, (options.corpus / "labels.jsonl").read_bytes().splitlines()))
    groups = {
        "List pages": [label["id"] for label in labels if label["kind"] != "none"],
        "Other pages": [label["id"] for label in labels if label["kind"] == "none"],
    }
    print("| | Pages | Mean size | Pages a CPU-second | Only reading | Times the reading |")
    print("|---|---|---|---|---|---|")
    seconds_a_page = []
    with TemporaryDirectory() as folder:
        archive = Path(folder, "pages.warc.gz")
        pack(options.corpus, groups["List pages"][:20], archive)
        extract(archive)  # loads the models, as a worker does once
        for name, ids in groups.items():
            size = pack(options.corpus, ids, archive)
            ours, reading = (cpu_seconds(partial(work, archive)) for work in (extract, only_read))
            seconds_a_page.append(ours / len(ids))
            print(
                f"| {name} | {len(ids):,} | {size / len(ids) / 1000:.0f} KB "
                f"| {len(ids) / ours:,.0f} | {len(ids) / reading:,.0f} | {ours / reading:.1f} |"
            )
    mean = options.share * seconds_a_page[0] + (1 - options.share) * seconds_a_page[1]
    print(
        f"| {options.share:.1%} list pages | 1.6 billion | "
        f"| {1 / mean:,.0f}, or {PAGES_ON_THE_WEB * mean / 3600:,.0f} core-hours in all | | |"
    )


if __name__ == "__main__":
    main()
