"""Measures the whole extractor on sites that its models did not learn from."""

from collections.abc import Container, Sequence
from dataclasses import dataclass
from pathlib import Path

from topkcrawl.extraction.attempt import Attempt
from topkcrawl.extraction.guesses import guess_lists
from topkcrawl.extraction.judge.settings import Judge
from topkcrawl.extraction.models.trained import Models
from topkcrawl.extraction.options import Options
from topkcrawl.records import RankedList
from topkcrawl.training.corpus import WITH_SECTIONS, Example, check_folds
from topkcrawl.training.figures import Figures, is_right
from topkcrawl.training.matching import lists_match
from topkcrawl.training.ranker_samples import holds_names
from topkcrawl.training.trainer import Trainer, in_parallel

CONFIDENCE_BANDS = (0.0, 0.3, 0.5, 0.7, 0.9)
STYLED = ("styled_plain", "styled_rendered")  # recall on pages that have their stylesheets
PAGES_AT_ONCE = 25  # the models travel with each batch


@dataclass
class Prediction:
    example: Example
    record: RankedList | None  # however low its confidence
    refusal: str | None  # why there is none
    among_candidates: bool
    rendered_record: RankedList | None = None  # of a page that has its stylesheets
    among_guesses: bool = False
    others: Sequence[RankedList] = ()  # the page's lists after the main one

    def kept(self, min_confidence: float) -> RankedList | None:
        return _if_sure(self.record, min_confidence)

    def all_kept(self, min_confidence: float) -> list[RankedList]:
        main = self.kept(min_confidence)
        return [main, *self.others] if main else []


def cross_validate(
    trainer: Trainer,
    folds: Sequence[int],
    partial: Container[Path] = (),
    judge: Judge | None = None,
) -> list[Prediction]:
    """Each of these folds' pages, as models that learned from the other folds read them.

    `partial` holds the corpora that are read with TOPK_PARTIAL.
    """
    check_folds(trainer.examples)
    calls = []
    for fold, models in zip(folds, trainer.models(folds), strict=True):
        own = [
            (example, example.corpus in partial)
            for example in trainer.with_layout
            if example.fold == fold
        ]
        calls += [
            (own[at : at + PAGES_AT_ONCE], models, judge)
            for at in range(0, len(own), PAGES_AT_ONCE)
        ]
    trainer.report("Extracting the lists")
    return [prediction for batch in in_parallel(_predict_all, calls) for prediction in batch]


def _predict_all(
    examples: list[tuple[Example, bool]], models: Models, judge: Judge | None
) -> list[Prediction]:
    return [
        _predict(e, Options(min_confidence=0, partial=partial, models=models, judge=judge))
        for e, partial in examples
    ]


def _predict(example: Example, options: Options) -> Prediction:
    attempt = Attempt.on(example.source(), options)
    among = any(holds_names(scored.candidate, example.items) for scored in attempt.ranking)
    rendered = example.rendered_source()
    rendered_record = Attempt.on(rendered, options).record if rendered else None
    is_guessed = bool(example.items) and _is_guessed(example.items, attempt)
    record, others = attempt.record, attempt.other_records
    return Prediction(example, record, attempt.reason, among, rendered_record, is_guessed, others)


def _is_guessed(names: list[str], attempt: Attempt) -> bool:
    def has_them(record: RankedList) -> bool:
        return lists_match([item.name for item in record.items], names)

    if attempt.record and not attempt.options.judge and has_them(attempt.record):
        return True  # it is the first guess, so the page need not be read again
    return any(has_them(guess.record) for guess in guess_lists(attempt.source, attempt.options))


def _if_sure(record: RankedList | None, min_confidence: float) -> RankedList | None:
    return record if record and record.confidence >= min_confidence else None


def figures_of(predictions: Sequence[Prediction], min_confidence: float) -> Figures:
    figures = Figures()
    for prediction in predictions:
        label = prediction.example.label
        records = prediction.all_kept(min_confidence)
        if label["kind"] in WITH_SECTIONS:
            figures.judge_sections(records, label)
            continue
        figures.judge(prediction.kept(min_confidence), label, is_alone=len(records) < 2)
        if prediction.example.items:
            figures.count("candidates", prediction.among_candidates)
            figures.count("guesses", prediction.among_guesses)
        if prediction.example.items and prediction.example.rendered_html:
            for figure, read in zip(
                STYLED, (prediction.record, prediction.rendered_record), strict=True
            ):
                sure = _if_sure(read, min_confidence)
                figures.count(figure, sure is not None and is_right(sure, label))
        if record := prediction.record:
            band = max(low for low in CONFIDENCE_BANDS if record.confidence >= low)
            figures.count(f"confidence_{band}", is_right(record, label))
    return figures
