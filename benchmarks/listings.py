"""The bots' entries, cross-validated by site and judged by the corpus's own scorer.

listings.jsonl labels further pages of the corpus, by the hashes of their titles' lines.
"""

import json
import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from topkcrawl.local.entries import read_page
from topkcrawl.training.listings.labels import Listing, read_listings
from topkcrawl.training.listings.trainer import ListingTrainer
from topkcrawl.training.trainer import Trainer


def labelled_sets(corpus: Path) -> dict[str, list[Listing]]:
    return {
        "entries": read_listings(corpus / "entries" / "labels.jsonl", corpus),
        "listings": read_listings(Path(__file__).with_suffix(".jsonl"), corpus),
    }


def listing_figures(corpus: Path, lists: Trainer) -> dict[str, dict[str, float]]:
    sets = labelled_sets(corpus)
    models = ListingTrainer([page for own in sets.values() for page in own], lists).models
    figures = {}
    for name, pages in sets.items():
        entries = [
            {"client": page.label["id"], "title": entry.title}
            for page in pages
            for entry in read_page(
                page.source(), page.label["client"], model=models[page.fold]
            ).entries
        ]
        labels = [{"records": ""} | page.label | {"titles": page.titles()} for page in pages]
        figures[name] = _scored(corpus, entries, labels)
    return figures


def _scored(
    corpus: Path, entries: list[dict[str, str]], labels: list[dict[str, object]]
) -> dict[str, float]:
    with TemporaryDirectory() as folder:
        found, wanted = Path(folder, "entries.jsonl"), Path(folder, "labels.jsonl")
        for path, rows in ((found, entries), (wanted, labels)):
            path.write_text("".join(json.dumps(row) + "\n" for row in rows))
        command = [sys.executable, corpus / "score_entries.py", found, "--labels", wanted]
        printed = subprocess.check_output(command, text=True)
    return {name: float(share) for name, share in re.findall(r"(?m)^(\w+) +([\d.]+)$", printed)}
