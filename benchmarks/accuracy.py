"""Fails when a figure is below its floor: python benchmarks/accuracy.py CORPUS

Cross-validates on the sets of CORPUS that floors.toml names, with models that learn from all.
"""

import sys
import tomllib
from functools import partial
from pathlib import Path

from topkcrawl.config import Config
from topkcrawl.training.cache import Cache
from topkcrawl.training.corpus import read_corpora
from topkcrawl.training.evaluation import cross_validate, figures_of
from topkcrawl.training.trainer import Trainer

SETS = tomllib.loads(Path(__file__).with_name("floors.toml").read_text(encoding="utf-8"))


def trainer_for(corpus: Path) -> Trainer:
    examples = read_corpora([corpus / own["folder"] for own in SETS.values()])
    cache = Cache(Config().data_folder() / "training")
    return Trainer(examples, 0, cache, partial(print, file=sys.stderr))


def main(corpus: Path) -> int:
    trainer = trainer_for(corpus)
    in_parts = [corpus / own["folder"] for own in SETS.values() if own.get("partial")]
    predictions, fallen = cross_validate(trainer, trainer.folds, in_parts), 0
    for name, own in SETS.items():
        of_set = [each for each in predictions if each.example.corpus == corpus / own["folder"]]
        figures = figures_of(of_set, Config().min_confidence)
        print(name)
        for figure, floor in own["floors"].items():
            is_below = figures.share(figure) < floor
            print(f"  {figures.line(figure):36} {'BELOW its ' * is_below}floor {floor}")
            fallen += is_below
    return int(fallen > 0)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
