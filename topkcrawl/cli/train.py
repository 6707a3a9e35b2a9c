"""topkcrawl train: learn the models from labelled pages."""

from pathlib import Path

from topkcrawl.cli import command_parser
from topkcrawl.cli.assignments import settings_with
from topkcrawl.cli.training import add_corpus_arguments, opened_trainer
from topkcrawl.config import Config

SHIPPED = Path(__file__).parent.parent / "models"


def main(argv: list[str]) -> int:
    parser = command_parser("train")
    add_corpus_arguments(parser)
    where = "default: replace the shipped models"
    parser.add_argument("-o", "--output", type=Path, metavar="FOLDER", help=where)
    options = parser.parse_intermixed_args(argv)
    folder = options.output or SHIPPED
    with opened_trainer(options, Config.from_settings(settings_with([], render=False))) as trainer:
        folder.mkdir(parents=True, exist_ok=True)
        trainer.models([None])[0].save(folder)
        trainer.report(
            f"Written to {folder}" + (": name it in TOPK_MODELS" if options.output else "")
        )
    return 0
