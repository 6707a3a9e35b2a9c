"""Trains the three models on labelled pages."""

import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

from joblib import Parallel, delayed

from topkcrawl.forest import Forest
from topkcrawl.page.headlines import read_headlines
from topkcrawl.title import Announcement, TitleModel, recognise
from topkcrawl.trained import Models
from topkcrawl.training.boosting import Sample, fit_members, fit_ranker
from topkcrawl.training.corpus import CorpusError, Example
from topkcrawl.training.samples import member_samples, ranker_samples
from topkcrawl.training.titles import train_title_model

T = TypeVar("T")
Report = Callable[[str], None]
MIN_LIST_PAGES = 10


def in_parallel(function: Callable[..., T], calls: Sequence[tuple[Any, ...]]) -> list[T]:
    with warnings.catch_warnings():
        # joblib replaces a worker whose memory has grown, which loses nothing.
        warnings.filterwarnings("ignore", "A worker stopped while some jobs")
        return list(Parallel(n_jobs=-1)(delayed(function)(*arguments) for arguments in calls))


def train(corpus: Path, examples: Sequence[Example], seed: int, report: Report) -> Models:
    title, members, pages = prepare(corpus, examples, seed, report)
    return Models(title, members, fit_ranker([s for _, samples in pages for s in samples], seed))


def prepare(
    corpus: Path, examples: Sequence[Example], seed: int, report: Report
) -> tuple[TitleModel, Forest, list[tuple[Example, list[Sample]]]]:
    """The first two models, and each page's rows for the ranker.

    Each model learns from the earlier ones' output on sites that those did not learn from,
    since that is the quality of output that it will meet.
    """
    folds = sorted({example.fold for example in examples if example.items})
    if len(folds) < 2 or sum(bool(example.items) for example in examples) < MIN_LIST_PAGES:
        raise CorpusError(
            f"training needs {MIN_LIST_PAGES} or more pages with a list, in two or more folds"
        )
    report(f"Learning titles from {len(examples)} pages")
    titled = [(read_headlines(example.source().html), example.label) for example in examples]
    title, *title_without = in_parallel(
        train_title_model,
        [(corpus, [row for row in titled if row[1]["fold"] != f], seed) for f in (None, *folds)],
    )
    title_for_fold = dict(zip(folds, title_without, strict=True))
    announced: list[tuple[Example, Announcement]] = [
        (example, announcement)
        for example, (headlines, _) in zip(examples, titled, strict=True)
        if (announcement := recognise(headlines, title_for_fold.get(example.fold, title)))
    ]

    report("Learning which members of a cluster are items")
    per_page = in_parallel(member_samples, [(*pair, seed) for pair in announced])

    def members_without(fold: int | None) -> tuple[list[Sample], int]:
        pages = zip(announced, per_page, strict=True)
        kept = [s for (example, _), samples in pages if example.fold != fold for s in samples]
        if not kept:
            raise CorpusError("too few of the labelled lists were found in their pages")
        return kept, seed

    members, *without = in_parallel(fit_members, [members_without(f) for f in (None, *folds)])
    members_for_fold: dict[int, Forest] = dict(zip(folds, without, strict=True))

    report("Learning to rank candidates")
    per_page = in_parallel(
        ranker_samples,
        [(e, said, members_for_fold.get(e.fold, members), seed) for e, said in announced],
    )
    return title, members, [(e, rows) for (e, _), rows in zip(announced, per_page, strict=True)]
