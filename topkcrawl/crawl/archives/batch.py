"""Extracts a batch of pages, or a whole archive, in one worker."""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from topkcrawl.crawl.archives.backoff import Backoff
from topkcrawl.crawl.archives.payload import Capture, source_of
from topkcrawl.crawl.skips import DOUBTFUL, WORTH_A_GUESS, Skip, best_guess
from topkcrawl.crawl.workers.steps import INCOMPLETE, lists_for_store
from topkcrawl.crawl.workers.worker import restart_cpu_timer
from topkcrawl.errors import NoList
from topkcrawl.exporters.tally import is_notice
from topkcrawl.extraction.gate import pass_gate
from topkcrawl.extraction.knowledge import Knowledge
from topkcrawl.extraction.models.trained import load_models
from topkcrawl.extraction.options import Options
from topkcrawl.extraction.provenance import Provenance
from topkcrawl.extraction.steps import extract_lists
from topkcrawl.items import Source
from topkcrawl.sources.saved import read_file, url_of

if TYPE_CHECKING:
    from topkcrawl.network.policy import Policy

Page = Path | Capture
# An archive is full of such things, but a file was saved as a page.
UNREADABLE_FILES = ("broken_gzip", "broken_mhtml", "not_a_page")


@dataclass
class BatchResult:
    records: list[dict[str, Any]] = field(default_factory=list)
    # The same records, and the parts of lists that were withheld.
    for_store: list[tuple[dict[str, Any], Provenance]] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)
    skips: list[Skip] = field(default_factory=list)  # each if they are logged, else the doubtful
    notices: int = 0  # skipped pages that call themselves a maintenance notice or the like
    faults: list[str] = field(default_factory=list)  # one line for each page that was lost
    damage: str | None = None  # why the archive was not read to its end

    @property
    def listed(self) -> int:
        """How many pages gave a list."""
        return sum(record["main"] for record in self.records)

    def lose(self, page: Page, reason: str, why: str) -> None:
        self.skipped[reason] += 1
        self.skips.append(Skip(_address(page), reason))
        self.faults.append(f"could not read {page if isinstance(page, Path) else page.url}: {why}")


@dataclass(frozen=True)
class BatchReader:
    """Reads pages in a worker. It is sent to other machines, so it holds plain values."""

    options: Options
    max_size: int
    policy: "Policy | None" = None  # the guard's, for downloads
    has_store: bool = False
    counts_notices: bool = False  # it takes a second look at each skipped page
    logs_skips: bool = False  # and this a long one

    def pages(self, pages: Iterable[Page]) -> BatchResult:
        # On a machine that lacks these files, the run must fail, not each page.
        load_models(self.options.models)
        if self.options.knowledge:
            Knowledge.load(self.options.knowledge)
        result = BatchResult()
        for page in pages:
            restart_cpu_timer()
            source = None
            try:
                source = self._source(page)
                if isinstance(page, Capture) and not pass_gate(source, self.options):
                    raise NoList("no_list_title")
                self.read(source, result)
            except NoList as no_list:
                if self.counts_notices and source and is_notice(source.html):
                    result.notices += 1
                result.skipped[no_list.reason] += 1
                if self.logs_skips or no_list.reason in DOUBTFUL:
                    result.skips.append(self._skip(page, no_list.reason, source))
                if isinstance(page, Path) and no_list.reason in UNREADABLE_FILES:
                    result.faults.append(f"{page}: {no_list.reason.replace('_', ' ')}")
            except Exception as error:  # one bad page does not end the run
                result.lose(page, "error", repr(error))
        return result

    def archive(self, address: str, backoff: Backoff | None = None) -> BatchResult:
        from topkcrawl.crawl.archives.warc import Archive  # needs the cluster extra

        archive = Archive(address, self.max_size, backoff, self.policy)
        result = self.pages(archive)
        result.damage = archive.damage
        return result

    def read(self, source: Source, result: BatchResult) -> None:
        """Adds one page's lists to the result. Raises NoList."""
        if not self.has_store:
            result.records += [ranked.to_dict() for ranked in extract_lists(source, self.options)]
            return
        found = lists_for_store(source, self.options)
        result.for_store += found
        if any(provenance.is_withheld for _, provenance in found):
            raise NoList(INCOMPLETE)
        result.records += [record for record, _ in found]

    def _skip(self, page: Page, reason: str, source: Source | None) -> Skip:
        guess = None
        if self.logs_skips and source and reason in WORTH_A_GUESS:
            with suppress(Exception):  # one bad page does not end the run
                guess = best_guess(source, self.options)
        return Skip(source.url if source else _address(page), reason, guess)

    def _source(self, page: Page) -> Source:
        if isinstance(page, Capture):
            return source_of(page, self.max_size)
        return read_file(page, self.max_size)


def _address(page: Page) -> str:
    return url_of(page) if isinstance(page, Path) else page.url
