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
    parser.add_argument(
        "--listings",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="labels of local listings, to train the bots' reader too; may be repeated",
    )
    options = parser.parse_intermixed_args(argv)
    folder = options.output or SHIPPED
    with opened_trainer(options, Config.from_settings(settings_with([], render=False))) as trainer:
        from topkcrawl.training.listings.labels import read_listings
        from topkcrawl.training.listings.trainer import ListingTrainer

        listings = [x for file in options.listings for x in read_listings(file, options.corpora[0])]
        reader = ListingTrainer(listings, trainer) if options.listings else None
        folder.mkdir(parents=True, exist_ok=True)
        trainer.models([None])[0].save(folder)
        if reader:
            reader.models[None].save(folder)
        trainer.report(
            f"Written to {folder}" + (": name it in TOPK_MODELS" if options.output else "")
        )
    return 0
