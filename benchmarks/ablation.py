"""What the P-score, the V-score and learning each add: python benchmarks/ablation.py CORPUS

Prints the share of list pages whose best candidate is right, before any cut on confidence.
Only the ranker is fitted again for each row, cross-validated by site.
"""

import sys
from dataclasses import replace
from pathlib import Path

from topkcrawl.ranking.ranker import fixed_score, plain_score
from topkcrawl.training.boosting import Sample, fit_ranker
from topkcrawl.training.corpus import Example, read_corpus
from topkcrawl.training.trainer import in_parallel, prepare

Pages = list[tuple[Example, list[Sample]]]
# The V-score goes with the other features that read font sizes.
REMOVED = {
    "everything": (),
    "no P-score": ("p_score",),
    "no V-score": ("v_score", "size", "area_share"),
}


def without(sample: Sample, prefixes: tuple[str, ...]) -> Sample:
    kept = {name: v * (not name.startswith(prefixes)) for name, v in sample.features.items()}
    return replace(sample, features=kept)


def learned_hits(pages: Pages, fold: int, prefixes: tuple[str, ...]) -> int:
    rows = [(e.fold, without(sample, prefixes)) for e, samples in pages for sample in samples]
    model = fit_ranker([sample for own, sample in rows if own != fold], seed=0)
    return sum(
        int(s.right[(fixed_score(s.features) + model.score(s.features)).argmax()] != 0)
        for own, s in rows
        if own == fold and s.is_real
    )


def plain_hits(pages: Pages, prefixes: tuple[str, ...]) -> int:
    hits = 0
    for sample in (without(s, prefixes) for _, samples in pages for s in samples if s.is_real):
        scores = plain_score(sample.features)
        hits += int(scores.max() > 0 and sample.right[scores.argmax()] != 0)
    return hits


def main(corpus: Path) -> None:
    examples = read_corpus(corpus)
    _, _, pages = prepare(corpus, examples, 0, lambda step: print(step, file=sys.stderr))
    lists = sum(bool(example.items) for example in examples)
    folds = sorted({example.fold for example in examples})
    print(f"{'':12} plain learned   of {lists} list pages")
    for name, prefixes in REMOVED.items():
        learned = sum(in_parallel(learned_hits, [(pages, fold, prefixes) for fold in folds]))
        print(f"{name:12} {plain_hits(pages, prefixes) / lists:.3f} {learned / lists:.3f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
