"""Measures the whole extractor on sites that its models did not learn from."""

from collections.abc import Sequence
from dataclasses import dataclass

from topkcrawl.extraction import Extraction, NoList, Options
from topkcrawl.records import RankedList
from topkcrawl.trained import Models
from topkcrawl.training.corpus import Example, check_folds
from topkcrawl.training.figures import Figures, is_right
from topkcrawl.training.ranker_samples import holds_names
from topkcrawl.training.trainer import Trainer, in_parallel

CONFIDENCE_BANDS = (0.0, 0.3, 0.5, 0.7, 0.9)
PAGES_AT_ONCE = 25  # the models travel with each batch


@dataclass
class Prediction:
    example: Example
    record: RankedList | None  # however low its confidence
    refusal: str | None  # why there is none
    among_candidates: bool

    def kept(self, min_confidence: float) -> RankedList | None:
        return self.record if self.record and self.record.confidence >= min_confidence else None


def cross_validate(trainer: Trainer, folds: Sequence[int]) -> list[Prediction]:
    """Each of these folds' pages, as models that learned from the other folds read them."""
    check_folds(trainer.examples)
    calls = []
    for fold, models in zip(folds, trainer.models(folds), strict=True):
        own = [example for example in trainer.examples if example.fold == fold]
        calls += [
            (own[at : at + PAGES_AT_ONCE], models) for at in range(0, len(own), PAGES_AT_ONCE)
        ]
    trainer.report("Extracting the lists")
    return [prediction for batch in in_parallel(_predict_all, calls) for prediction in batch]


def _predict_all(examples: list[Example], models: Models) -> list[Prediction]:
    return [_predict(example, models) for example in examples]


def _predict(example: Example, models: Models) -> Prediction:
    extraction = Extraction(example.source(), Options(min_confidence=0), models)
    record = refusal = None
    try:
        record = extraction.run()
    except NoList as no_list:
        refusal = no_list.reason
    among = any(holds_names(candidate, example.items) for candidate in extraction.candidates)
    return Prediction(example, record, refusal, among)


def figures_of(predictions: Sequence[Prediction], min_confidence: float) -> Figures:
    figures = Figures()
    for prediction in predictions:
        label = prediction.example.label
        figures.judge(prediction.kept(min_confidence), label)
        if prediction.example.items:
            figures.count("candidates", prediction.among_candidates)
        if record := prediction.record:
            band = max(low for low in CONFIDENCE_BANDS if record.confidence >= low)
            figures.count(f"confidence_{band}", is_right(record, label))
    return figures
