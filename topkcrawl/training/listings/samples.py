"""Turns labelled listings, labelled lists, articles and synthetic pages into training rows."""

from dataclasses import dataclass

import numpy as np

from topkcrawl.extraction.models.forest import Floats
from topkcrawl.extraction.page.document import read_document
from topkcrawl.extraction.page.headlines import read_headlines
from topkcrawl.extraction.page.limits import PageTooLarge
from topkcrawl.items import Source
from topkcrawl.local.entries.content_area import ContentArea
from topkcrawl.local.entries.features import Layout, PageFeatures, describe
from topkcrawl.local.entries.lines import parse_listing
from topkcrawl.local.entries.page_kind import is_home, page_kind
from topkcrawl.training.corpus import Example
from topkcrawl.training.listings.labels import Listing, right_lines
from topkcrawl.training.listings.synthetic_pages import synthetic_page
from topkcrawl.training.listings.writer import MARK
from topkcrawl.training.sample import Sample

WEIGHTS = {"listing": 5.0, "synthetic": 1.0, "list": 0.3, "article": 0.2}
MIN_ARTICLE_PROSE = 0.45
MAX_LIST_PROSE = 0.6  # with more, its items are an article's sections


@dataclass
class PageSample:
    site: str | None
    fold: int | None
    rows: Sample  # of the eligible lines
    layout: Layout


def listing_sample(listing: Listing) -> PageSample | None:
    if not (found := _features_and_marks(listing.source(), listing.label["client"])):
        return None
    return _sample(found[0], right_lines(found[0], listing.titles()), "listing", listing)


def corpus_sample(example: Example) -> PageSample | None:
    """A page of the list corpus as a sample: a list's items are titles, and an article has none."""
    if not (
        found := _features_and_marks(example.source(), "other", "shop" if example.items else None)
    ):
        return None
    description, prose = found[0], found[0].features["page_prose"][0]
    if example.items and prose <= MAX_LIST_PROSE:
        return _sample(description, right_lines(description, example.items), "list", example)
    if example.label["kind"] == "none" and prose >= MIN_ARTICLE_PROSE:
        return _sample(description, np.zeros(len(description.names)), "article", example)
    return None


def synthetic_sample(seed: str, frame: Example | None) -> PageSample | None:
    try:
        page = synthetic_page(seed, frame.source() if frame else None)
    except PageTooLarge:
        return None
    found = _features_and_marks(page.source, page.client_kind)
    return _sample(*found, "synthetic", frame) if found else None


def _features_and_marks(
    source: Source, client_kind: str, kind: str | None = None
) -> tuple[PageFeatures, Floats] | None:
    """A page's features, and 1 for each line that a synthetic page marks as a title."""
    try:
        page = parse_listing(source, read_document(source.html, source.url))
    except PageTooLarge:
        return None
    if not page.lines:
        return None
    marked = np.array([any(MARK in text for text, _ in x.pieces) for x in page.lines], dtype=float)
    for line in page.lines:
        line.pieces = [(text.replace(MARK, ""), node) for text, node in line.pieces]
    kind = kind or page_kind(source.url, read_headlines(source.html), client_kind)
    return describe(ContentArea(page), kind, is_home=is_home(source.url)), marked


def _sample(
    description: PageFeatures, right: Floats, origin: str, example: Example | None
) -> PageSample | None:
    layout = description.layout
    if not len(layout.eligible):
        return None
    own = {name: values[layout.eligible] for name, values in description.features.items()}
    rows = Sample.of(own, right[layout.eligible], WEIGHTS[origin], is_real=origin == "listing")
    site, fold = (example.site, example.fold) if example else (None, None)
    return PageSample(site, fold, rows, layout)
