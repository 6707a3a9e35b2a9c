"""A source, and what is parsed from it when a step first asks."""

from dataclasses import dataclass
from functools import cached_property

from topkcrawl.extraction.page.document import Document, read_document
from topkcrawl.extraction.page.headlines import Headlines, read_headlines
from topkcrawl.extraction.page.model import Page
from topkcrawl.extraction.page.paging.pager import Pager, Paging
from topkcrawl.extraction.page.paging.repeats import joined_documents
from topkcrawl.extraction.page.parse import parse_page
from topkcrawl.items import Source


@dataclass(frozen=True, eq=False)
class ParsedSource:
    """Each property but `headlines` may raise PageTooLarge."""

    source: Source

    @cached_property
    def headlines(self) -> Headlines:
        return read_headlines(self.source.html)

    @cached_property
    def document(self) -> Document:
        """The DOM of the list's first page."""
        return read_document(self.source.html, self.source.url)

    @cached_property
    def page(self) -> Page:
        """The lines of all the list's pages."""
        source = self.source
        documents = joined_documents(source) if source.continuations else [self.document]
        return parse_page(source, *documents)

    @cached_property
    def pager(self) -> Pager:
        return Pager(self.document)

    @cached_property
    def paging(self) -> Paging:
        """The links to the list's other pages."""
        return self.pager.read()
