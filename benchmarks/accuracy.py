"""Fails when a figure is below its floor: python benchmarks/accuracy.py CORPUS

Cross-validates on the sets of CORPUS that floors.toml names, with models that learn from all.
"""

import sys
import tomllib
from functools import partial
from pathlib import Path

from answers import answer_figures
from listings import listing_figures
from roles import role_figures

from topkcrawl.config import Config
from topkcrawl.extraction.judge.settings import Judge
from topkcrawl.training.cache import Cache
from topkcrawl.training.corpus import read_corpora
from topkcrawl.training.evaluation import cross_validate, figures_of
from topkcrawl.training.figures import Figures
from topkcrawl.training.trainer import Trainer

FLOORS = tomllib.loads(Path(__file__).with_name("floors.toml").read_text(encoding="utf-8"))
SETS = FLOORS["sets"]


def trainer_for(corpus: Path) -> Trainer:
    examples = read_corpora([corpus / own["folder"] for own in SETS.values()])
    cache = Cache(Config.from_environment().data_folder() / "training")
    return Trainer(examples, 0, cache, partial(print, file=sys.stderr))


def main(corpus: Path) -> int:
    trainer = trainer_for(corpus)
    in_parts = [corpus / own["folder"] for own in SETS.values() if own.get("partial")]
    judge = Judge.from_config(Config.from_environment())
    predictions, fallen = cross_validate(trainer, trainer.folds, in_parts, judge), 0
    for name, own in SETS.items():
        of_set = [each for each in predictions if each.example.corpus == corpus / own["folder"]]
        figures = figures_of(of_set, Config().min_confidence)
        print(name)
        for figure, floor in own["floors"].items():
            fallen += is_below(figures, figure, floor)
    print("together")
    together = figures_of(predictions, Config().min_confidence)
    fallen += sum(is_below(together, name, floor) for name, floor in FLOORS["together"].items())
    for name, figures in role_figures(corpus).items():
        print(name)
        floors = FLOORS.get(name, {})
        fallen += sum(is_below(figures, figure, floor) for figure, floor in floors.items())
    print("answers")
    kept = filter(None, (each.kept(Config().min_confidence) for each in predictions))
    answers = answer_figures(corpus, (record.to_dict() for record in kept))
    fallen += sum(is_below(answers, name, floor) for name, floor in FLOORS["answers"].items())
    for name, shares in listing_figures(corpus, trainer).items():
        print(name)
        for figure, floor in FLOORS[name].items():
            below = shares[figure] < floor
            print(f"  {figure:15} {shares[figure]:<20.3f} {'BELOW its ' * below}floor {floor}")
            fallen += below
    return int(fallen > 0)


def is_below(figures: Figures, figure: str, floor: float) -> bool:
    below = figures.share(figure) < floor
    print(f"  {figures.line(figure):36} {'BELOW its ' * below}floor {floor}")
    return below


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
