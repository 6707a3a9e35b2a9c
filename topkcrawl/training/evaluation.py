"""Measures the whole extractor on sites that its models did not learn from."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from topkcrawl.content.names import name_items
from topkcrawl.extraction import Extraction, NoList, Options
from topkcrawl.ranking.order import in_rank_order
from topkcrawl.records import RankedList
from topkcrawl.trained import Models
from topkcrawl.training.corpus import CorpusError, Example
from topkcrawl.training.figures import Figures, is_right
from topkcrawl.training.matching import lists_match
from topkcrawl.training.trainer import Report, in_parallel, train

CONFIDENCE_BANDS = (0.0, 0.3, 0.5, 0.7, 0.9)


@dataclass
class Outcome:
    example: Example
    record: RankedList | None  # however low its confidence
    among_candidates: bool

    def kept(self, min_confidence: float) -> RankedList | None:
        return self.record if self.record and self.record.confidence >= min_confidence else None


def cross_validate(
    corpus: Path, examples: Sequence[Example], folds: Collection[int], seed: int, report: Report
) -> list[Outcome]:
    """For each of these folds, train every model on the others, and extract its pages."""
    fold_of_site: dict[str, int] = {}
    for example in examples:
        if fold_of_site.setdefault(example.label["site"], example.fold) != example.fold:
            raise CorpusError(f"the site {example.label['site']} is in more than one fold")
    outcomes = []
    for fold in folds:
        report(f"Fold {fold}")
        models = train(corpus, [e for e in examples if e.fold != fold], seed, report)
        outcomes += in_parallel(outcome_of, [(e, models) for e in examples if e.fold == fold])
    return outcomes


def outcome_of(example: Example, models: Models, ranker: str = "learned") -> Outcome:
    extraction = Extraction(example.source(), Options(0, ranker), models)
    record = None
    with suppress(NoList):
        record = extraction.run()
    found = (
        in_rank_order(
            name_items(candidate, extraction.survey.traits.page, extraction.title), candidate
        )
        for candidate in extraction.candidates
        if len(candidate.leads) == len(example.items)
    )
    among = any(lists_match([name.text for name in names], example.items) for names in found)
    return Outcome(example, record, among)


def figures_of(outcomes: Sequence[Outcome], min_confidence: float) -> Figures:
    figures = Figures()
    for outcome in outcomes:
        label = outcome.example.label
        figures.judge(outcome.kept(min_confidence), label)
        if outcome.example.items:
            figures.count("candidates", outcome.among_candidates)
        if record := outcome.record:
            band = max(low for low in CONFIDENCE_BANDS if record.confidence >= low)
            figures.count(f"confidence_{band}", is_right(record, label))
    return figures
