"""topkcrawl train: learn the models from labelled pages."""

import sys
from functools import partial
from pathlib import Path

from topkcrawl.cli import command_parser
from topkcrawl.errors import BadInput
from topkcrawl.extras import require
from topkcrawl.training.corpus import CorpusError, read_corpus

SHIPPED = Path(__file__).parent.parent / "models"


def main(argv: list[str]) -> int:
    parser = command_parser("train")
    add = parser.add_argument
    add("corpus", type=Path, metavar="CORPUS", help="a folder with labels.jsonl and pages/")
    add("-o", "--output", type=Path, metavar="FOLDER", help="default: replace the shipped models")
    add("--seed", type=int, default=0, metavar="N", help="for the random choices (default: 0)")
    options = parser.parse_args(argv)
    require("train")
    from topkcrawl.training.trainer import train

    report = partial(print, file=sys.stderr)
    folder = options.output or SHIPPED
    try:
        examples = read_corpus(options.corpus)
        folder.mkdir(parents=True, exist_ok=True)
        train(options.corpus, examples, options.seed, report).save(folder)
    except CorpusError as error:
        raise BadInput(str(error)) from None
    report(f"Written to {folder}" + (": name it in TOPK_MODELS" if options.output else ""))
    return 0
