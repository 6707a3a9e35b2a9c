"""Sorts the pages that went wrong by the step that failed on them."""

from collections.abc import Sequence

from topkcrawl.records import RankedList
from topkcrawl.training.corpus import WITH_SECTIONS, Example
from topkcrawl.training.evaluation import Prediction
from topkcrawl.training.figures import is_admitted_part, is_right
from topkcrawl.training.matching import LIST_OVERLAP, align, lists_match

COMPARED_NAMES = 150


def errors_by_kind(
    predictions: Sequence[Prediction], min_confidence: float
) -> dict[str, list[Example]]:
    """The commonest kind first."""
    found: dict[str, list[Example]] = {}
    for prediction in predictions:
        if kind := _kind_of(prediction, min_confidence):
            found.setdefault(kind, []).append(prediction.example)
    return dict(sorted(found.items(), key=lambda pair: (-len(pair[1]), pair[0])))


def _kind_of(prediction: Prediction, min_confidence: float) -> str | None:
    example, record = prediction.example, prediction.kept(min_confidence)
    if example.label["kind"] in WITH_SECTIONS:
        return None
    if record:
        is_fine = is_right(record, example.label) or is_admitted_part(record, example.label)
        return None if is_fine else f"wrong: {_fault_in(record, example)}"
    if not example.items:
        return None
    if prediction.refusal == "no_list_title":
        return "missed: title not recognised"
    if not prediction.among_candidates:
        return "missed: not among the candidates"
    if not prediction.record:
        return f"missed: withheld as {prediction.refusal}"
    is_best = is_right(prediction.record, example.label)
    return "missed: right but unsure" if is_best else "missed: another candidate ranked first"


def _fault_in(record: RankedList, example: Example) -> str:
    if not example.items:
        return "a part given as whole" if example.label["kind"] == "partial" else "no list there"
    names = [item.name for item in record.items]
    if lists_match(names, example.items):
        return "k"
    if lists_match(names[::-1], example.items):
        return "order"
    found, labelled = names[:COMPARED_NAMES], example.items[:COMPARED_NAMES]
    if len(align(found, labelled)) < LIST_OVERLAP / 2 * min(len(found), len(labelled)):
        return "other names"
    if len(names) == len(example.items):
        return "some items"
    return "too long" if len(names) > len(example.items) else "too short"
