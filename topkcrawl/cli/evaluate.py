"""topkcrawl evaluate: cross-validate by site on labelled pages."""

import argparse
import json
from pathlib import Path
from typing import TYPE_CHECKING

from topkcrawl.cli import command_parser
from topkcrawl.cli.training import add_corpus_arguments, opened_trainer
from topkcrawl.config import Config
from topkcrawl.crawl.config_checks import checked_config
from topkcrawl.errors import BadInput
from topkcrawl.extraction.judge.settings import Judge
from topkcrawl.messages import printable
from topkcrawl.training.figures import FIGURES, OF_SECTIONS

if TYPE_CHECKING:
    from topkcrawl.training.evaluation import Prediction


def main(argv: list[str]) -> int:
    options = _parse(argv)
    config = checked_config()
    with opened_trainer(options, config) as trainer:
        from topkcrawl.training.evaluation import cross_validate

        folds = sorted(set(options.fold or trainer.folds))
        if not set(folds) <= set(trainer.folds):
            raise BadInput(f"the corpus has only the folds {', '.join(map(str, trainer.folds))}")
        partial = trainer.corpora if config.partial else ()
        predictions = cross_validate(trainer, folds, partial, Judge.from_config(config))
        for corpus in trainer.corpora:
            if len(trainer.corpora) > 1:
                print(f"\n{corpus}")
            own = [prediction for prediction in predictions if prediction.example.corpus == corpus]
            _print_figures(own, config)
            if headlines := trainer.headline_figures(corpus):
                print(f"{'headline_f1':15} {headlines['f1']:.3f}")
            _print_errors(own, config, with_pages=options.errors)
    if options.output:
        records = (one for each in predictions for one in each.all_kept(config.min_confidence))
        rows = (json.dumps(record.to_dict(), ensure_ascii=False) + "\n" for record in records)
        options.output.write_text("".join(rows), encoding="utf-8")
    return 0


def _parse(argv: list[str]) -> argparse.Namespace:
    parser = command_parser("evaluate")
    add_corpus_arguments(parser)
    add = parser.add_argument
    add("--fold", type=int, action="append", help="measure only this fold; may be repeated")
    add("--errors", action="store_true", help="name the pages under each kind of error")
    add("-o", "--output", type=Path, metavar="FILE", help="also write the records, as JSON lines")
    options = parser.parse_intermixed_args(argv)
    if options.output and not options.output.parent.is_dir():
        raise BadInput(f"the folder {options.output.parent} does not exist")
    return options


def _print_figures(predictions: list["Prediction"], config: Config) -> None:
    from topkcrawl.training.evaluation import CONFIDENCE_BANDS, STYLED, figures_of

    figures = figures_of(predictions, config.min_confidence)
    for name in (
        *FIGURES,
        "candidates",
        "guesses",
        *STYLED,
        *(name for name in OF_SECTIONS if figures.totals[name]),
        *(f"confidence_{low}" for low in CONFIDENCE_BANDS),
    ):
        print(figures.line(name))


def _print_errors(predictions: list["Prediction"], config: Config, *, with_pages: bool) -> None:
    from topkcrawl.training.errors import errors_by_kind

    for kind, examples in errors_by_kind(predictions, config.min_confidence).items():
        print(f"{len(examples):4} {kind}")
        for label in (example.label for example in examples if with_pages):
            print(" " * 6, printable(f"{label['id']} {label.get('title') or ''}"[:90]))
