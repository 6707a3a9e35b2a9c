"""What the P-score, the V-score and learning each add: python benchmarks/ablation.py CORPUS

Prints the share of list pages whose best candidate is right, before any cut on confidence.
Only the ranker is fitted again for each row, cross-validated by site.
"""

import sys
from pathlib import Path

from accuracy import trainer_for

from topkcrawl.extraction.models.trained import load_models
from topkcrawl.extraction.page.headlines import read_headlines
from topkcrawl.extraction.ranking.ranker import fixed_score, plain_score
from topkcrawl.extraction.title import recognise
from topkcrawl.training.corpus import Example
from topkcrawl.training.ranker_fit import fit_ranker
from topkcrawl.training.ranker_samples import ranker_sample
from topkcrawl.training.sample import Sample
from topkcrawl.training.trainer import in_parallel
from topkcrawl.training.variants import variants

Pages = list[tuple[Example, list[Sample]]]
# The V-score goes with the other features that read font sizes.
REMOVED = {
    "everything": (),
    "no P-score": ("p_score",),
    "no V-score": ("v_score", "size", "area_share"),
}


def without(sample: Sample, prefixes: tuple[str, ...]) -> Sample:
    kept = {name: v * (not name.startswith(prefixes)) for name, v in sample.features.items()}
    return Sample.of(kept, sample.right, sample.weight, is_real=sample.is_real)


def learned_hits(pages: Pages, fold: int, prefixes: tuple[str, ...]) -> int:
    rows = [(e.fold, without(sample, prefixes)) for e, samples in pages for sample in samples]
    model = fit_ranker([sample for own, sample in rows if own != fold], seed=0)
    return sum(
        int(s.right[(fixed_score(s.features) + model.score(s.features)).argmax()] != 0)
        for own, s in rows
        if own == fold and s.is_real
    )


def plain_hits(example: Example) -> list[bool]:
    """For each row of REMOVED. This ranker learns nothing; the shipped title model gives it k."""
    models = load_models()
    announcement = recognise(read_headlines(example.source().html), models.title)
    real = announcement and next(variants(example, announcement, 0), None)
    if not (sample := real and ranker_sample(real, models.members)):
        return [False] * len(REMOVED)
    scores = (plain_score(without(sample, prefixes).features) for prefixes in REMOVED.values())
    return [bool(row.max() > 0 and sample.right[row.argmax()]) for row in scores]


def main(corpus: Path) -> None:
    trainer = trainer_for(corpus)
    examples, pages = trainer.examples, trainer.ranker_samples
    lists = sum(bool(example.items) for example in examples)
    folds = sorted({example.fold for example in examples})
    print(f"{'':12} plain learned   of {lists} list pages")
    by_page = in_parallel(plain_hits, [(example,) for example in examples if example.items])
    for row, (name, prefixes) in enumerate(REMOVED.items()):
        plain = sum(hits[row] for hits in by_page)
        learned = sum(in_parallel(learned_hits, [(pages, fold, prefixes) for fold in folds]))
        print(f"{name:12} {plain / lists:.3f} {learned / lists:.3f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
