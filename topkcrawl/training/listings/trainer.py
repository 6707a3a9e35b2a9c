"""Trains the model that reads listings: on every site, or without one fold's."""

from collections.abc import Sequence
from functools import cached_property
from random import Random

from topkcrawl.extraction.models.trained import EntryModel
from topkcrawl.training.cache import key_of
from topkcrawl.training.corpus import FOLDS, CorpusError
from topkcrawl.training.listings.fit import fit_lines, fit_titles, with_context
from topkcrawl.training.listings.labels import Listing
from topkcrawl.training.listings.samples import (
    PageSample,
    corpus_sample,
    listing_sample,
    synthetic_sample,
)
from topkcrawl.training.trainer import Fold, Trainer, in_parallel, in_threads

SYNTHETIC_PAGES = 900  # in frames of their own
FRAMES, ARTICLES, LISTS = 350, 180, 80  # taken from the corpora of lists


class ListingTrainer:
    def __init__(self, listings: Sequence[Listing], lists: Trainer) -> None:
        """Takes its other pages, its seed and its cache from the trainer of `lists`."""
        self.listings, examples, seed = listings, lists.examples, lists.seed
        self.seed, self.cache, self.report = seed, lists.cache, lists.report
        self.folds = sorted({listing.fold for listing in listings})
        if len(self.folds) < 2:
            raise CorpusError("training needs labelled listings in two or more folds")
        labelled = {listing.path.resolve() for listing in listings}
        # The lists' last fold is kept for measuring.
        others = [e for e in examples if e.fold != FOLDS - 1 and e.path.resolve() not in labelled]
        Random(seed).shuffle(others)
        plain = [example for example in others if not example.items]
        self.frames = plain[:FRAMES]
        self.others = plain[::-1][:ARTICLES] + [e for e in others if e.items][:LISTS]
        used = (*listings, *self.frames, *self.others)
        data = (part for example in used for part in (example.label, example.path))
        self.samples_key = key_of(seed, SYNTHETIC_PAGES, *data, listing_sample)

    @cached_property
    def models(self) -> dict[Fold, EntryModel]:
        """For each fold, a model that has learned from none of its sites."""
        return self.cache.get("entries", key_of(self.samples_key, fit_lines), self._fit)

    def _fit(self) -> dict[Fold, EntryModel]:
        pages = self.cache.get("listings", self.samples_key, self._describe)
        self.report("Learning to find the titles of records")
        folds: list[Fold] = [None, *self.folds]
        # Synthetic pages have no site, and take turns to be left out.
        own = [self.folds[at % len(self.folds)] for at in range(len(pages))]
        own = [p.fold if p.fold in self.folds else turn for p, turn in zip(pages, own, strict=True)]
        sites = {f: {x.site for x in self.listings if x.fold == f} for f in folds}
        kept = [
            [at for at, page in enumerate(pages) if own[at] != f and page.site not in sites[f]]
            for f in folds
        ]
        calls = [([pages[at].rows for at in taken], self.seed) for taken in kept]
        lines = dict(zip(folds, in_threads(fit_lines, calls), strict=True))
        # The second forest learns from first scores of pages that the first did not learn from.
        rows = [with_context(page, lines[fold]) for page, fold in zip(pages, own, strict=True)]
        calls = [([rows[at] for at in taken], self.seed) for taken in kept]
        titles = zip(folds, in_threads(fit_titles, calls), strict=True)
        return {fold: EntryModel(lines[fold], forest) for fold, forest in titles}

    def _describe(self) -> list[PageSample]:
        self.report("Describing the listings")
        frames = [*self.frames, *[None] * SYNTHETIC_PAGES]
        pages = in_parallel(listing_sample, [(listing,) for listing in self.listings])
        pages += in_parallel(corpus_sample, [(example,) for example in self.others])
        seeds = [(f"{self.seed} {at}", frame) for at, frame in enumerate(frames)]
        return list(filter(None, pages + in_parallel(synthetic_sample, seeds)))
