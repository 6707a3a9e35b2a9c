"""topkcrawl evaluate: cross-validate by site on labelled pages."""

import argparse
import json
import sys
from functools import partial
from pathlib import Path

from topkcrawl.cli import command_parser
from topkcrawl.config import Config
from topkcrawl.crawl import process
from topkcrawl.errors import BadInput
from topkcrawl.extras import require
from topkcrawl.training.corpus import CorpusError, read_corpus
from topkcrawl.training.figures import FIGURES


def main(argv: list[str]) -> int:
    parser = command_parser("evaluate")
    add = parser.add_argument
    add("corpus", type=Path, metavar="CORPUS", help="a folder with labels.jsonl and pages/")
    add("--fold", type=int, action="append", help="measure only this fold; may be repeated")
    add("-o", "--output", type=Path, metavar="FILE", help="also write the records, as JSON lines")
    add("--seed", type=int, default=0, metavar="N", help="for the random choices (default: 0)")
    options = parser.parse_args(argv)
    require("train")
    if options.output and not options.output.parent.is_dir():
        raise BadInput(f"the folder {options.output.parent} does not exist")
    try:
        _evaluate(options)
    except CorpusError as error:
        raise BadInput(str(error)) from None
    return 0


def _evaluate(options: argparse.Namespace) -> None:
    from topkcrawl.training.evaluation import CONFIDENCE_BANDS, cross_validate, figures_of
    from topkcrawl.training.titles import cross_validate_headlines

    cut = Config.from_settings(process.project_settings()).min_confidence
    examples = read_corpus(options.corpus)
    known = sorted({example.fold for example in examples})
    folds = sorted(set(options.fold or known))
    if not set(folds) <= set(known):
        raise CorpusError(f"the corpus has only the folds {', '.join(map(str, known))}")
    report = partial(print, file=sys.stderr)
    outcomes = cross_validate(options.corpus, examples, folds, options.seed, report)
    figures = figures_of(outcomes, cut)
    for name in (*FIGURES, "candidates", *(f"confidence_{low}" for low in CONFIDENCE_BANDS)):
        print(figures.line(name))
    if headlines := cross_validate_headlines(options.corpus, seed=options.seed):
        print(f"{'headline_f1':15} {headlines['f1']:.3f}")
    if options.output:
        records = filter(None, (outcome.kept(cut) for outcome in outcomes))
        rows = (json.dumps(record.to_dict(), ensure_ascii=False) + "\n" for record in records)
        options.output.write_text("".join(rows), encoding="utf-8")
