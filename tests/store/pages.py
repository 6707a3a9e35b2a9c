"""Saves pages to the store in this process, as a crawl would."""

from asgiref.sync import async_to_sync, sync_to_async

from tests.helpers.inline import InlinePool
from tests.store.records import save_record
from topkcrawl.crawl.archives.batch import BatchReader, BatchResult
from topkcrawl.crawl.workers.rereading import Rereader
from topkcrawl.errors import NoList
from topkcrawl.extraction.options import Options
from topkcrawl.items import Source

URL = "https://example.com/list"


def source(html, day=1, url=URL, **fields):
    return Source(url, html, fetched_at=f"2026-01-{day:02}T09:00:00Z", **fields)


def visit(page, **options):
    """Returns the stored main list, or None if the store was given nothing."""

    async def ask_store(function, *arguments):
        return await sync_to_async(function)(*arguments)

    reader, result = BatchReader(Options(**options), 0, has_store=True), BatchResult()
    try:
        reader.read(page, result)
    except NoList:
        if not result.for_store:
            raise
    prepare = async_to_sync(Rereader(ask_store, InlinePool()).prepare)
    saved = []
    for record, provenance in result.for_store:
        prepared = prepare(record, provenance, reader.options)
        saved.append(prepared and save_record(record, provenance=prepared))
    return saved[0]
