"""Prices, ratings, awards and pros, cross-validated by site: python benchmarks/roles.py CORPUS

Each page's labelled list is read, whether or not the ranker would put it first. The corpus's own
scorer judges it, against the corpus's facts and against data/roles/.
"""

import json
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory

from answers import read_figures

from topkcrawl.extraction.content.table import build_table
from topkcrawl.training.corpus import FOLDS, read_corpora
from topkcrawl.training.figures import Figures
from topkcrawl.training.roles.labels import Fact, read_role_labels, with_texts
from topkcrawl.training.roles.samples import find_list
from topkcrawl.training.roles.trainer import train_roles

LABELS = Path(__file__).parent.parent / "data/roles/labels.jsonl"
SETS = (".", "world", "roundups")
MAX_LABEL_CHARS = 30


def role_figures(corpus: Path) -> dict[str, Figures]:
    examples = read_corpora([corpus / own for own in SETS])
    models = train_roles(examples, LABELS, 0, range(FOLDS))
    ours, theirs = read_role_labels(LABELS), read_role_labels(corpus / "facts.jsonl")
    records, labels = [], []
    for example in examples:
        page = example.label["id"]
        if (page in ours or page in theirs) and (
            found := find_list(example.source(), example.items)
        ):
            schema, items = build_table(*found, models[example.fold])
            table = {"schema": list(map(asdict, schema)), "items": list(map(asdict, items))}
            records.append({"url": page} | table)
            facts = with_texts(ours.get(page, []), found[1].traits.page)
            labels.append(
                {"id": page, "facts": [_scored(f, items[f["rank"] - 1].name) for f in facts]}
            )
    with TemporaryDirectory() as folder:
        export, own = Path(folder, "records.jsonl"), Path(folder, "labels.jsonl")
        for file, rows in ((export, records), (own, labels)):
            file.write_text("".join(json.dumps(row) + "\n" for row in rows))
        command = [sys.executable, corpus / "score_facts.py", export]
        options = {"roles": ["--labels", own], "facts": [], "facts_fold_4": ["--fold", "4"]}
        return {
            name: read_figures(subprocess.check_output([*command, *more], text=True))
            for name, more in options.items()
        }


def _scored(fact: Fact, name: str) -> Fact:
    """The fact as the scorer takes it: of its pros, the last, without a label such as "Pros:"."""
    if not (pros := fact.get("pros")):
        return fact | {"name": name}
    is_labelled = len(pros) == 1 and ":" in pros[0][:MAX_LABEL_CHARS]
    return fact | {"name": name, "pros": pros[0].partition(":")[2] if is_labelled else pros[-1]}


if __name__ == "__main__":
    for title, figures in role_figures(Path(sys.argv[1])).items():
        print(title, *map(figures.line, +figures.totals), sep="\n  ")
