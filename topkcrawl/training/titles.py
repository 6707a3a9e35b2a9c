"""Train the title model, and measure it on headlines that it did not learn from."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from topkcrawl.extraction.models.weights import BIAS
from topkcrawl.extraction.page.headlines import Headlines
from topkcrawl.extraction.title import TitleModel, read_title
from topkcrawl.training.corpus import CorpusError
from topkcrawl.training.titles_examples import (
    TitleExample,
    headline_examples,
    made_up_examples,
    page_examples,
)
from topkcrawl.training.titles_weak import weak_examples

Row = dict[str, Any]
HEADLINE_FILES = LABELLED, UNLABELLED = "headlines.jsonl", "headlines-unlabelled.txt.gz"
FOLDS = 5
INVERSE_PENALTY = 0.7
MIN_FEATURE_USES = 2
MIN_WEIGHT = 0.01


def train_title_model(
    corpus: Path | Sequence[Path], examples: Sequence[tuple[Headlines, Row]], seed: int = 0
) -> TitleModel:
    """Learn from labelled pages, from made-up titles, and from the corpora's headlines, if any."""
    corpora = [corpus] if isinstance(corpus, Path) else corpus
    return _train(corpora, examples, [row for c in corpora for row in _read_headlines(c)], seed)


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
        model = _train([corpus], examples, learned, seed)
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
    path = corpus / LABELLED
    if not path.exists():
        return []
    rows = []
    for number, line in enumerate(path.read_text(encoding="utf-8-sig").split("\n"), 1):
        if line.strip():
            try:
                row = json.loads(line)
                rows.append({"title": str(row["title"]), "k": row["k"] and int(row["k"])})
            except (ValueError, KeyError, TypeError) as error:
                raise CorpusError(
                    f'{path}, line {number}: expected {{"title": text, "k": number or null}}'
                ) from error
    return rows


def _train(
    corpora: Sequence[Path], pages: Sequence[tuple[Headlines, Row]], headlines: list[Row], seed: int
) -> TitleModel:
    examples = [
        *(example for page, label in pages for example in page_examples(page, label)),
        *(example for row in headlines for example in headline_examples(row)),
        *made_up_examples(seed),
        *(example for corpus in corpora for example in weak_examples(corpus / UNLABELLED)),
    ]
    return TitleModel(
        count_weights=_fit([example for example in examples if example.task == "count"]),
        ranking_weights=_fit([example for example in examples if example.task == "ranking"]),
    )


def _fit(examples: list[TitleExample]) -> dict[str, float]:
    vectoriser = CountVectorizer(analyzer=list, min_df=MIN_FEATURE_USES)
    regression = LogisticRegression(
        C=INVERSE_PENALTY, solver="liblinear", dual=True, tol=0.01, max_iter=1000, random_state=0
    )
    regression.fit(
        vectoriser.fit_transform([example.features for example in examples]),
        [example.is_right for example in examples],
        sample_weight=[example.weight for example in examples],
    )
    names = [BIAS, *vectoriser.get_feature_names_out()]
    weights = zip(names, [*regression.intercept_, *regression.coef_[0]], strict=True)
    return {name: round(float(weight), 2) for name, weight in weights if abs(weight) >= MIN_WEIGHT}
