"""Builds word_weights.tsv.gz: python scripts/build_word_weights.py OUTLINES.jsonl...

Retrain the models afterwards, since they use the weights as a feature.
"""

import gzip
import json
import sys
from collections.abc import Iterator
from pathlib import Path

from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from topkcrawl.extraction import knowledge
from topkcrawl.extraction.candidates.wording import WORD, is_advice
from topkcrawl.extraction.knowledge.word_weights import signs_of, title_signs
from topkcrawl.extraction.title import read_title

TABLE = Path(knowledge.__file__).with_name("data") / "word_weights.tsv.gz"
INVERSE_PENALTY = 0.3
MIN_WEIGHT = 0.05


def examples(paths: list[Path]) -> Iterator[tuple[list[str], bool]]:
    """Each line's signs, once for all lists and once for its kind, and whether it is an item.

    Likewise each title's signs, and whether its page has a list.
    """
    for path in paths:
        for outline in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
            yield title_signs(WORD.findall(outline["title"].lower())), bool(outline["items"])
            kind = int(is_advice(read_title(outline["title"], outline["lang"])))
            for at, run in enumerate([outline["items"], *outline["others"]]):
                for text in run:
                    signs = list(signs_of(WORD.findall(text.lower()) or [""]))
                    yield [*signs, *(f"{kind} {sign}" for sign in signs)], at == 0


def main(paths: list[Path]) -> None:
    signs, are_items = zip(*examples(paths), strict=True)
    vectoriser = CountVectorizer(analyzer=list, min_df=2)
    regression = LogisticRegression(C=INVERSE_PENALTY, fit_intercept=False, max_iter=1000)
    regression.fit(vectoriser.fit_transform(signs), are_items)
    weights = dict(zip(vectoriser.get_feature_names_out(), regression.coef_[0], strict=True))
    rows = []
    for sign in sorted(name for name in weights if " " not in name):
        both = [weights[sign] + weights.get(f"{kind} {sign}", 0) for kind in (0, 1)]
        if max(map(abs, both)) >= MIN_WEIGHT:
            rows.append(f"{sign}\t{both[0]:.2f}\t{both[1]:.2f}\n")
    TABLE.write_bytes(gzip.compress("".join(rows).encode(), mtime=0))
    print(f"{len(rows)} weights from {len(signs)} lines")


if __name__ == "__main__":
    main(list(map(Path, sys.argv[1:])))
