"""Extracts a list's kept pages again, so that the store can tell a site's changes from ours.

This runs in a worker, and so outside the store's thread and lock.
"""

import logging
import zlib
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from html import unescape
from typing import Any

from scrapy.http import Headers, Response
from w3lib.html import remove_tags

from topkcrawl.crawl.workers.pool import Pool
from topkcrawl.errors import NoList
from topkcrawl.extraction.attempt import Attempt
from topkcrawl.extraction.options import Options
from topkcrawl.extraction.provenance import Baseline, Kept, Provenance, extractor_id, unpack_pages
from topkcrawl.extraction.steps import extract_lists
from topkcrawl.records import Json
from topkcrawl.sources.documents import read_response
from topkcrawl.store.thread import StoreFailed
from topkcrawl.text import plain_words

logger = logging.getLogger(__name__)


class Rereader:
    def __init__(self, ask_store: Callable[..., Awaitable[Any]], pool: Pool) -> None:
        """`ask_store` runs a function where the store may be used, as `StoreThread.call` does."""
        self.ask_store, self.pool = ask_store, pool

    async def prepare(
        self,
        record: Json,
        provenance: Provenance,
        options: Options,
        moved_from: Sequence[str] = (),
        canonical: str | None = None,
    ) -> Provenance | None:
        """Adds what `save_record` needs to compare the record. None if it is not to be saved.

        A withheld part is saved only where the store knows its list, which may have shrunk.
        """
        from topkcrawl.store import pages, staleness

        is_short = not record.get("complete") and len(record["items"]) < (record.get("k") or 0)
        provenance = replace(provenance, goes_on=is_short)  # unless its pages show otherwise
        try:
            if provenance.is_withheld or is_short:
                is_known = await self.ask_store(staleness.is_known, record["id"])
                if provenance.is_withheld and not is_known:
                    return None
                if is_short and is_known and provenance.pages:
                    has_ended = await self._read(_has_ended, provenance.pages, record, options)
                    provenance = replace(provenance, goes_on=not has_ended)
            # A worker cannot run the user's own stages.
            if provenance.extractor != extractor_id(record["url"], options):
                return provenance
            others = [*moved_from, *filter(None, [canonical])]
            kept = await self.ask_store(
                pages.read_by_another, provenance.extractor, record["id"], others
            )
        except StoreFailed:
            return None if provenance.is_withheld else provenance
        found = kept and await self._read(_read_kept, kept, record["url"], options)
        same = next((each for each in found or () if each["id"] == record["id"]), None)
        return replace(provenance, baseline=same and Baseline(kept.id, same))

    async def _read(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """Calls the function in a worker. None if the pages give no list, or pass its caps."""
        try:
            return await self.pool.call(function, *arguments)
        except NoList:
            return None
        except Exception as error:
            logger.warning("Could not read a list's pages again: %r", error)
            return None


def _has_ended(packed: bytes, record: Json, options: Options) -> bool:
    """Whether the pages show no sign that the record's list has more items than were read."""
    attempt = Attempt.on(unpack_pages(packed), replace(options, partial=True))
    own_id = record["id"] if record.get("main") is False else None
    return any(choice.id == own_id and not choice.goes_on() for choice in attempt.choices)


def _read_kept(kept: Kept, url: str, options: Options) -> list[Json]:
    """Extracts kept pages as if they stood at `url`, so that its rule and its ids apply."""
    if kept.headers is None:
        source = unpack_pages(kept.body)
    else:
        headers = Headers(kept.headers, encoding="latin-1")
        response = Response(url, headers=headers, body=zlib.decompress(kept.body))
        source = read_response(response).source
        # A response lacks the list's later pages, and what scripts added.
        if not _shows_all_of(kept.record, source.html):
            return []
    source = replace(source, url=url, fetched_at=kept.record["fetched_at"])
    return [ranked.to_dict() for ranked in extract_lists(source, replace(options, partial=True))]


def _shows_all_of(record: Json, html: str) -> bool:
    """Whether the page's text has each of the record's names and cells."""
    text = "".join(plain_words(unescape(remove_tags(html))))
    return all(
        "".join(plain_words(words)) in text
        for item in record["items"]
        for words in (item["name"], *(cell["text"] for cell in item["attributes"].values()))
    )
