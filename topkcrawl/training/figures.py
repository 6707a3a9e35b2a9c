"""The figures by which records are judged against labels. See docs/development/method.md."""

from collections import Counter
from dataclasses import dataclass, field

from topkcrawl.records import Item, RankedList
from topkcrawl.training import matching
from topkcrawl.training.corpus import Label

TITLE_FIELDS = ("concept", "criterion", "time", "location")
FIGURES = (
    "topk_precision", "topk_recall", "open_precision", "open_recall", "precision", "recall",
    "alone", "names", "cells", "ranks", "complete", *TITLE_FIELDS,
)  # fmt: skip
OF_SECTIONS = ("several_precision", "several_recall", "sections", "groups")
NAMES_JUDGED = 20


@dataclass
class Figures:
    hits: Counter[str] = field(default_factory=Counter)
    totals: Counter[str] = field(default_factory=Counter)

    def count(self, figure: str, is_hit: bool) -> None:
        self.hits[figure] += is_hit
        self.totals[figure] += 1

    def share(self, figure: str) -> float:
        return self.hits[figure] / max(self.totals[figure], 1)

    def line(self, figure: str) -> str:
        return f"{figure:15} {self.share(figure):.3f}  ({self.hits[figure]}/{self.totals[figure]})"

    def judge(self, record: RankedList | None, label: Label, *, is_alone: bool = True) -> None:
        """Counts a page's main record. It is alone where the page gives no other."""
        correct = record is not None and is_right(record, label)
        if label["kind"] in ("topk", "open"):
            self.count(f"{label['kind']}_recall", correct)
            self.count("recall", correct)
            self.count("alone", is_alone)
        if record is None or is_admitted_part(record, label):
            return
        self.count("precision", correct)
        self.count(f"{'topk' if record.k == len(record.items) else 'open'}_precision", correct)
        if correct:
            self._judge_content(record, label)

    def judge_sections(self, records: list[RankedList], label: Label) -> None:
        """Counts the records of a page that is labelled with several lists, or with groups."""
        unclaimed, parts = list(records), label["lists"]
        if label["kind"] == "grouped":
            if record := _holding(label["items"], unclaimed):
                groups = [part.get("section") for part in parts for _ in part["items"]]
                same = sum(map(_same_heading, [item.group for item in record.items], groups))
                self.count("groups", same >= matching.LIST_OVERLAP * len(groups))
            return
        for part in parts:
            self.count("several_recall", bool(record := _holding(part["items"], unclaimed)))
            if record:
                unclaimed.remove(record)
                self.count("sections", _same_heading(record.section, part.get("section")))
        for record in records:
            self.count("several_precision", record not in unclaimed)

    def _judge_content(self, record: RankedList, label: Label) -> None:
        self.count("complete", record.complete == label.get("complete", True))
        if "ranks" in label:
            same = sum(
                i.stated_rank == n for i, n in zip(record.items, label["ranks"], strict=False)
            )
            self.count("ranks", same >= matching.LIST_OVERLAP * len(record.items))
        for item, name in zip(record.items[:NAMES_JUDGED], label["items"], strict=False):
            self.count("names", matching.name_is_clean(item.name, name))
        for rank, attribute, value in label.get("cells", []):
            self.count("cells", _has_cell(record.items[rank - 1], attribute, value))
        for name in TITLE_FIELDS:
            found, labelled = getattr(record, name) or "", str(label.get(name) or "")
            if found or labelled:
                self.count(
                    name, matching.fields_match(name, found, labelled, label.get("language"))
                )


def is_right(record: RankedList, label: Label) -> bool:
    has_count = label["kind"] != "topk" or record.k == label["k"]
    return has_count and matching.lists_match([item.name for item in record.items], label["items"])


def _holding(names: list[str], records: list[RankedList]) -> RankedList | None:
    alike = (r for r in records if matching.lists_match([i.name for i in r.items], names))
    return next(alike, None)


def _same_heading(found: str | None, labelled: str | None) -> bool:
    return matching.names_match(found or "", labelled or "")


def is_admitted_part(record: RankedList, label: Label) -> bool:
    return label["kind"] == "partial" and not record.complete


def _has_cell(item: Item, attribute: str | None, value: str) -> bool:
    return any(
        (attribute is None or matching.names_match(cell.label or name, attribute))
        and matching.values_match(cell.text, str(value))
        for name, cell in item.attributes.items()
    )
