"""Search and entities, cross-validated by topic: python benchmarks/answers.py CORPUS RECORDS

RECORDS is an export of the corpus's pages. With --write, the shipped models are trained anew.
"""

import json
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType
from typing import Any
from unittest.mock import patch

import topkcrawl
from topkcrawl.records import Json, RankedList
from topkcrawl.store.database import open_store
from topkcrawl.training.figures import Figures

SETS = (".", "world", "roundups", "tables", "charts")  # those that the labels were written for
FOLDS, UNLABELLED_FOLD = 5, 4


def answer_figures(corpus: Path, records: Iterable[Json], *, writes: bool = False) -> Figures:
    lines = (line for own in SETS for line in (corpus / own / "labels.jsonl").open("rb"))
    pages = {label["id"] for label in map(json.loads, lines) if label["fold"] != UNLABELLED_FOLD}
    main = (RankedList.from_dict(record) for record in records if record.get("main", True))
    lists = {page_id(record.url): record for record in main if page_id(record.url) in pages}
    figures = Figures()
    with TemporaryDirectory() as folder:
        open_store(f"sqlite:///{folder}/answers.sqlite3")
        from topkcrawl.store.saving import save_record

        stored = {page: save_record(record).pk for page, record in lists.items()}
        for figure, is_hit in (*search_outcomes(stored, writes), *join_outcomes(lists, writes)):
            figures.count(figure, is_hit)
    return figures


def search_outcomes(stored: dict[str, int], writes: bool) -> Iterator[tuple[str, bool]]:
    import queries

    from topkcrawl.search import relevance

    for weights, asked in by_topic(queries, list(queries.questions(stored)), writes):
        if writes and not asked:
            path = Path(relevance.__file__).with_name(relevance.WEIGHTS_FILE)
            path.write_text(json.dumps(weights, indent=2) + "\n")
        with patch.object(relevance, "shipped_weights", return_value=weights):
            yield from queries.outcomes(asked)


def join_outcomes(lists: dict[str, RankedList], writes: bool) -> Iterator[tuple[str, bool]]:
    import joins

    from topkcrawl.store.entities import evidence

    for forest, pairs in by_topic(
        joins, [*joins.real_pairs(lists), *joins.written_pairs()], writes
    ):
        if writes and not pairs:
            forest.save(Path(topkcrawl.__file__).parent / "extraction/models" / evidence.MODEL_FILE)
        with patch.object(evidence, "load_shipped", return_value=forest):
            yield from joins.outcomes([pair for pair in pairs if pair.is_real])


def by_topic(task: ModuleType, cases: Sequence[Any], then_all: bool) -> Iterator[tuple[Any, Any]]:
    """Each fold's cases, with a model that learned from the others. Lastly, one that saw all.

    A case without a topic is left out where it shares a page with the fold.
    """
    topics = sorted({case.topic for case in cases} - {None})
    rows = list(map(task.features_of, cases))
    for fold in range(FOLDS + then_all):
        held = topics[fold::FOLDS] if fold < FOLDS else []
        tested = [case for case in cases if case.topic in held]
        seen = {page for case in tested for page in case.pages}
        learned = [
            at
            for at, case in enumerate(cases)
            if case.topic not in held and (case.topic or seen.isdisjoint(case.pages))
        ]
        model = task.fit([cases[at] for at in learned], [rows[at] for at in learned])
        yield model, tested


def page_id(address: str) -> str:
    return address.rpartition("/")[2].partition(".")[0]


def read_figures(printed: str) -> Figures:
    """What one of the corpus's scorers printed."""
    figures = Figures()
    for figure, hits, total in re.findall(r"(\w+) +[\d.]+ +\((\d+)/(\d+)\)", printed):
        figures.hits[figure], figures.totals[figure] = int(hits), int(total)
    return figures


if __name__ == "__main__":
    exported = map(json.loads, Path(sys.argv[2]).read_bytes().splitlines())
    found = answer_figures(Path(sys.argv[1]), exported, writes="--write" in sys.argv)
    print(*map(found.line, found.totals), sep="\n")
