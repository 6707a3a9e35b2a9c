"""Trains the three models on labelled pages: on all of them, or without one fold.

Each model learns from the earlier ones' output on sites that those did not learn from, since that
is the quality of output that it will meet.
"""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any, TypeVar

from joblib import Parallel, delayed

from topkcrawl.extraction.gate import announcement_of
from topkcrawl.extraction.models.forest import Forest
from topkcrawl.extraction.models.trained import Models
from topkcrawl.extraction.page.headlines import Headlines, read_headlines
from topkcrawl.extraction.page.limits import PageTooLarge
from topkcrawl.extraction.title import Announcement, TitleModel
from topkcrawl.messages import counted
from topkcrawl.training.cache import PACKAGE, Cache, key_of
from topkcrawl.training.corpus import CorpusError, Example, has_stylesheets
from topkcrawl.training.member_fit import fit_members
from topkcrawl.training.member_samples import member_samples
from topkcrawl.training.ranker_fit import fit_ranker
from topkcrawl.training.ranker_samples import ranker_samples
from topkcrawl.training.rendering import render_pages
from topkcrawl.training.sample import Sample
from topkcrawl.training.titles import HEADLINE_FILES, cross_validate_headlines, train_title_model

T = TypeVar("T")
Report = Callable[[str], None]
Fold = int | None  # the one that is left out
PageSamples = list[tuple[Example, list[Sample]]]
MIN_LIST_PAGES = 10
MEASURING_SCRIPT = PACKAGE / "rendering" / "measure.js"


def in_threads(fit: Callable[..., T], calls: Sequence[tuple[Any, ...]]) -> list[T]:
    """LightGBM lets other threads run, and they need no copy of the rows."""
    return list(Parallel(n_jobs=-1, prefer="threads")(delayed(fit)(*call) for call in calls))


def in_parallel(function: Callable[..., T], calls: Sequence[tuple[Any, ...]]) -> list[T]:
    with warnings.catch_warnings():
        # joblib replaces a worker whose memory has grown, which loses nothing.
        warnings.filterwarnings("ignore", "A worker stopped while some jobs")
        return list(Parallel(n_jobs=-1)(delayed(_call)(function, *call) for call in calls))


def _call(function: Callable[..., T], subject: Any, *arguments: Any) -> T:
    """Names the page that is past a limit, where the function's first argument is an example."""
    try:
        return function(subject, *arguments)
    except PageTooLarge as error:
        if isinstance(subject, Example):
            raise CorpusError(f"{subject.path}: {error}. Remove its label.") from None
        raise


class Trainer:
    """Each stage is computed when it is first needed, unless the cache has it."""

    def __init__(
        self, examples: Sequence[Example], seed: int, cache: Cache, report: Report
    ) -> None:
        self.examples, self.seed, self.cache, self.report = examples, seed, cache, report
        self.folds = sorted({example.fold for example in examples})
        lists = [example for example in examples if example.items]
        if len(lists) < MIN_LIST_PAGES or len({example.fold for example in lists}) < 2:
            raise CorpusError(
                f"training needs {MIN_LIST_PAGES} or more pages with a list, in two or more folds"
            )
        self.corpora = list(dict.fromkeys(example.corpus for example in examples))
        self._sites = {f: {e.site for e in examples if e.fold == f} for f in (None, *self.folds)}
        data: list[Any] = [part for example in examples for part in (example.label, example.path)]
        data += (corpus / name for corpus in self.corpora for name in HEADLINE_FILES)
        self.title_key = key_of(seed, *data, Example, train_title_model)
        layouts = [example.rendered_html for example in self.with_layout]
        self.members_key = key_of(self.title_key, layouts, member_samples, fit_members)
        self.samples_key = key_of(self.members_key, ranker_samples)

    def models(self, folds: Sequence[Fold]) -> list[Models]:
        """For each fold, models that have learned from none of its sites."""

        keys = {fold: key_of(self.samples_key, fit_ranker, fold) for fold in folds}
        fitted: dict[Fold, Forest] = {}
        if missing := [fold for fold in folds if not self.cache.holds("rankers", keys[fold])]:
            calls = [(self.without(fold, self.ranker_samples), self.seed) for fold in missing]
            self.report("Learning to rank candidates")
            fitted = dict(zip(missing, in_threads(fit_ranker, calls), strict=True))
        rankers = {
            f: self.cache.get("rankers", keys[f], partial(fitted.__getitem__, f)) for f in folds
        }
        return [Models(self.titles[fold], self.members[fold], rankers[fold]) for fold in folds]

    def headline_figures(self, corpus: Path) -> dict[str, float]:
        key = key_of(self.seed, cross_validate_headlines, *(corpus / f for f in HEADLINE_FILES))
        return self.cache.get(
            "headlines", key, lambda: cross_validate_headlines(corpus, (), self.seed)
        )

    def without(self, fold: Fold, pages: PageSamples) -> list[Sample]:
        """Two corpora may have one site in different folds, so this goes by site."""
        kept = [s for e, samples in pages if e.site not in self._sites[fold] for s in samples]
        if not kept:
            raise CorpusError("too few of the labelled lists were found in their pages")
        return kept

    @cached_property
    def titles(self) -> dict[Fold, TitleModel]:
        def fit() -> dict[Fold, TitleModel]:
            self.report(f"Learning titles from {len(self.examples)} pages")
            titled = list(zip(self._headlines, self.examples, strict=True))
            calls = [
                (self.corpora, [(h, e.label) for h, e in titled if e.site not in sites], self.seed)
                for sites in self._sites.values()
            ]
            return dict(zip(self._sites, in_parallel(train_title_model, calls), strict=True))

        return self.cache.get("titles", self.title_key, fit)

    @cached_property
    def members(self) -> dict[Fold, Forest]:
        def fit() -> dict[Fold, Forest]:
            self.report("Learning which members of a cluster are items")
            found = in_parallel(member_samples, [(*pair, self.seed) for pair in self._announced])
            calls = [(self.without(fold, self._by_page(found)), self.seed) for fold in self._sites]
            return dict(zip(self._sites, in_threads(fit_members, calls), strict=True))

        return self.cache.get("members", self.members_key, fit)

    @cached_property
    def ranker_samples(self) -> PageSamples:
        def describe() -> list[list[Sample]]:
            calls = [(e, said, self.members[e.fold], self.seed) for e, said in self._announced]
            self.report("Describing the candidates")
            return in_parallel(ranker_samples, calls)

        return self._by_page(self.cache.get("candidates", self.samples_key, describe))

    @cached_property
    def with_layout(self) -> list[Example]:
        """The examples. Those that were saved with their stylesheets are rendered too."""

        def render() -> list[str | None]:
            htmls = (example.source().html for example in self.examples)
            pages = {at: html for at, html in enumerate(htmls) if has_stylesheets(html)}
            if pages:
                self.report(f"Rendering {counted(len(pages), 'page')}")
            done = dict(zip(pages, render_pages([*pages.values()]) if pages else [], strict=True))
            if failed := [*done.values()].count(None):
                self.report(f"Not rendered, and learned from as saved: {counted(failed, 'page')}")
            return [done.get(at) for at in range(len(self.examples))]

        key = key_of(MEASURING_SCRIPT, *(example.path for example in self.examples))
        rendered = self.cache.get("rendered", key, render, is_kept=any)  # a browser may come
        return [
            replace(e, rendered_html=html) for e, html in zip(self.examples, rendered, strict=True)
        ]

    @cached_property
    def _headlines(self) -> list[Headlines]:
        return in_parallel(_headlines_of, [(example,) for example in self.examples])

    @cached_property
    def _announced(self) -> list[tuple[Example, Announcement]]:
        pages = zip(self.with_layout, self._headlines, strict=True)
        return [(e, announcement_of(headlines, self.titles[e.fold])) for e, headlines in pages]

    def _by_page(self, samples: list[list[Sample]]) -> PageSamples:
        return [(example, own) for (example, _), own in zip(self._announced, samples, strict=True)]


def _headlines_of(example: Example) -> Headlines:
    return read_headlines(example.source().html)
