"""topkcrawl train: learn the models from labelled pages."""

from pathlib import Path
from tempfile import TemporaryDirectory

from topkcrawl.cli import command_parser
from topkcrawl.cli.training import add_corpus_arguments, opened_trainer
from topkcrawl.crawl.config_checks import checked_config
from topkcrawl.extraction.models.trained import EntryModel, Models, RoleModel
from topkcrawl.extraction.title.model import FILE_NAME
from topkcrawl.files.atomic import check_writable, move_into_place


def main(argv: list[str]) -> int:
    parser = command_parser("train")
    add_corpus_arguments(parser)
    where = "the folder for the models; name it in TOPK_MODELS to use them"
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FOLDER", help=where)
    parser.add_argument(
        "--listings",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="labels of local listings, to train the bots' reader too; may be repeated",
    )
    parser.add_argument(
        "--roles",
        type=Path,
        metavar="FILE",
        help="labels of prices, ratings, awards, pros and cons, to train their model too",
    )
    options = parser.parse_intermixed_args(argv)
    folder = options.output
    check_writable(folder / FILE_NAME)
    with opened_trainer(options, checked_config()) as trainer:
        from topkcrawl.training.listings.labels import read_listings
        from topkcrawl.training.listings.trainer import ListingTrainer
        from topkcrawl.training.roles.trainer import train_roles

        listings = [x for file in options.listings for x in read_listings(file, options.corpora[0])]
        reader = ListingTrainer(listings, trainer) if options.listings else None
        roles = train_roles(trainer.examples, options.roles, options.seed) if options.roles else []
        _save([*trainer.models([None]), *([reader.models[None]] if reader else []), *roles], folder)
        trainer.report(f"Written to {folder}: name it in TOPK_MODELS")
    return 0


def _save(models: list[Models | EntryModel | RoleModel], folder: Path) -> None:
    """Replaces the folder's earlier models only once all the new ones are written."""
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".topkcrawl-", dir=folder) as drafts:
        for model in models:
            model.save(Path(drafts))
        for draft in sorted(Path(drafts).iterdir()):
            move_into_place(draft, folder / draft.name)
