"""Train the title model, and measure it on headlines that it did not learn from."""

import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression

from topkcrawl.page.headlines import Headlines
from topkcrawl.title import TitleModel, read_title
from topkcrawl.title.model import BIAS
from topkcrawl.training.titles_examples import (
    Example,
    headline_examples,
    made_up_examples,
    page_examples,
    weak_examples,
)

Row = dict[str, Any]
FOLDS = 5
INVERSE_PENALTY = 0.7
MIN_FEATURE_USES = 2
MIN_WEIGHT = 0.01


def train_title_model(
    corpus: Path, examples: Sequence[tuple[Headlines, Row]], seed: int = 0
) -> TitleModel:
    """Learn from labelled pages, from made-up titles, and from the corpus's headlines, if any."""
    return _train(corpus, examples, _read_headlines(corpus), seed)


def cross_validate_headlines(
    corpus: Path, examples: Sequence[tuple[Headlines, Row]] = (), seed: int = 0
) -> dict[str, float]:
    """Precision, recall and F1 of "a list, with this k"; empty if the corpus has no headlines."""
    rows = _read_headlines(corpus)
    if not rows:
        return {}
    answers: list[tuple[int | None, int | None]] = []
    for fold in range(FOLDS):
        learned = [row for number, row in enumerate(rows) if number % FOLDS != fold]
        model = _train(corpus, examples, learned, seed)
        answers += [(read_title(r["title"], model=model).k, r["k"]) for r in rows[fold::FOLDS]]
    right = sum(k is not None and k == label for k, label in answers)
    found = sum(k is not None for k, _ in answers)
    lists = sum(label is not None for _, label in answers)
    return {
        "precision": right / max(found, 1),
        "recall": right / max(lists, 1),
        "f1": 2 * right / max(found + lists, 1),
    }


def _read_headlines(corpus: Path) -> list[Row]:
    path = corpus / "headlines.jsonl"
    if not path.exists():
        return []
    rows = []
    for number, line in enumerate(path.read_text(encoding="utf-8-sig").split("\n"), 1):
        if line.strip():
            try:
                row = json.loads(line)
                rows.append({"title": str(row["title"]), "k": row["k"] and int(row["k"])})
            except (ValueError, KeyError, TypeError) as error:
                raise ValueError(
                    f'{path}, line {number}: expected {{"title": text, "k": number or null}}'
                ) from error
    return rows


def _train(
    corpus: Path, pages: Sequence[tuple[Headlines, Row]], headlines: list[Row], seed: int
) -> TitleModel:
    examples = [
        *(example for page, label in pages for example in page_examples(page, label)),
        *(example for row in headlines for example in headline_examples(row)),
        *made_up_examples(seed),
        *weak_examples(corpus / "headlines-unlabelled.txt.gz"),
    ]
    return TitleModel(
        count_weights=_fit([example for example in examples if example.task == "count"]),
        ranking_weights=_fit([example for example in examples if example.task == "ranking"]),
    )


def _fit(examples: list[Example]) -> dict[str, float]:
    uses = Counter(feature for example in examples for feature in example.features)
    names = sorted(feature for feature, count in uses.items() if count >= MIN_FEATURE_USES)
    column = {name: number for number, name in enumerate(names)}
    rows = [[column[name] for name in example.features if name in column] for example in examples]
    starts = np.cumsum([0, *map(len, rows)])
    columns = np.fromiter((number for row in rows for number in row), dtype=np.int32)
    matrix = csr_matrix((np.ones(len(columns)), columns, starts), shape=(len(rows), len(names)))
    regression = LogisticRegression(C=INVERSE_PENALTY, solver="liblinear", random_state=0).fit(
        matrix,
        [example.is_right for example in examples],
        sample_weight=[example.weight for example in examples],
    )
    weights = zip([BIAS, *names], [*regression.intercept_, *regression.coef_[0]], strict=True)
    return {name: round(float(weight), 2) for name, weight in weights if abs(weight) >= MIN_WEIGHT}
