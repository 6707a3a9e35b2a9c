"""Search and entities, by the corpus's own scorer: python benchmarks/answers.py CORPUS RECORDS

RECORDS is an export of the corpus's pages. They are saved in a temporary store.
"""

import json
import os
import re
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from topkcrawl.records import Json, RankedList
from topkcrawl.store.database import open_store
from topkcrawl.training.figures import Figures

SETS = (".", "world")  # those that the queries and pairs were written for


def answer_figures(corpus: Path, records: Iterable[Json]) -> Figures:
    pages = {page_id(page.name) for own in SETS for page in (corpus / own / "pages").iterdir()}
    with TemporaryDirectory() as folder:
        url = f"sqlite:///{folder}/answers.sqlite3"
        open_store(url)
        from topkcrawl.search.model import sentence_model
        from topkcrawl.store.saving import save_record

        for record in records:
            if page_id(record["url"]) in pages:
                save_record(RankedList.from_dict(record))
        if not sentence_model().ready():
            print("These figures are of search by words alone.", file=sys.stderr)
        program = Path(sys.executable).with_name("topkcrawl")
        command = [sys.executable, corpus / "score_answers.py", "--program", program]
        environment = os.environ | {"TOPK_DATABASE_URL": url}
        return read_figures(subprocess.check_output(command, text=True, env=environment))


def page_id(address: str) -> str:
    return address.rpartition("/")[2].partition(".")[0]


def read_figures(printed: str) -> Figures:
    """What one of the corpus's scorers printed."""
    figures = Figures()
    for figure, hits, total in re.findall(r"(\w+) +[\d.]+ +\((\d+)/(\d+)\)", printed):
        figures.hits[figure], figures.totals[figure] = int(hits), int(total)
    return figures


if __name__ == "__main__":
    lines = Path(sys.argv[2]).read_bytes().splitlines()
    found = answer_figures(Path(sys.argv[1]), map(json.loads, lines))
    print(*map(found.line, found.totals), sep="\n")
