"""The arguments and the trainer that `train` and `evaluate` share."""

import argparse
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from topkcrawl.config import Config
from topkcrawl.errors import BadInput
from topkcrawl.extras import require
from topkcrawl.training.corpus import CorpusError, read_corpora

if TYPE_CHECKING:
    from topkcrawl.training.trainer import Trainer


def add_corpus_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "corpora",
        nargs="+",
        type=Path,
        metavar="CORPUS",
        help="a folder with labels.jsonl and pages/",
    )
    add("--seed", type=int, default=0, metavar="N", help="for the random choices (default: 0)")


@contextmanager
def opened_trainer(options: argparse.Namespace, config: Config) -> Iterator["Trainer"]:
    require("train")
    from topkcrawl.training.cache import Cache
    from topkcrawl.training.trainer import Trainer

    cache, report = Cache(config.data_folder() / "training"), partial(print, file=sys.stderr)
    try:
        yield Trainer(read_corpora(options.corpora), options.seed, cache, report)
    except CorpusError as error:
        raise BadInput(str(error)) from None
