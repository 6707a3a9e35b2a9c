"""Shows the table of `topkcrawl search --consensus`, or writes it to a file."""

import sys
from collections.abc import Callable
from pathlib import Path

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from topkcrawl.errors import BadInput, cause
from topkcrawl.exporters.consensus import write_consensus
from topkcrawl.exporters.consensus_table import shown_table
from topkcrawl.exporters.output import exporter_for
from topkcrawl.files.atomic import atomic_write, check_writable
from topkcrawl.messages import counted, printable
from topkcrawl.records import Json
from topkcrawl.settings import project_settings

# A narrower terminal has no room for these beside the sources.
WIDE_TERMINAL, ONLY_IF_WIDE = 120, ("Ratings", "Awards")


def show_consensus(consensus: Json) -> None:
    shown, console = shown_table(consensus), Console()
    names = [heading["text"] for heading in shown["headings"]]
    omitted = [name for name in names if name in ONLY_IF_WIDE and console.width < WIDE_TERMINAL]
    kept = [at for at, name in enumerate(names) if name not in omitted]
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    table.add_column("#", justify="right")
    table.add_column("Name", overflow="fold")
    for at in kept:
        if shown["headings"][at]["is_figure"]:
            table.add_column(names[at].removesuffix(" rank"), justify="right", no_wrap=True)
        else:
            table.add_column(names[at], overflow="fold")
    table.add_column("Rank in each source", overflow="fold")
    for row in shown["rows"]:
        ranks = ", ".join(f"[{each['number']}] {each['place']}" for each in row["sources"])
        cells = [row["rank"], row["name"], *(row["cells"][at]["text"] for at in kept), ranks]
        table.add_row(*(Text(printable(str(cell))) for cell in cells))
    if shown["rows"]:
        console.print(table)
        console.print()
    notes = [consensus["summary"], *consensus["notes"]]
    if omitted:
        notes.append(f"With -o FILE, or in a wider terminal: {' and '.join(omitted).lower()}.")
    sources = ("[{number}] {heading} ({remarks}) {url}".format(**each) for each in shown["lists"])
    for line in (*notes, "", *sources):
        print(printable(line))


def consensus_writer(path: Path) -> Callable[[Json], None]:
    """A function that writes a consensus there. A path that cannot work is refused now."""
    exporter = exporter_for(path, project_settings())
    check_writable(path)

    def write(consensus: Json) -> None:
        notes = [printable(note) for note in (consensus["summary"], *consensus["notes"])]
        if not consensus["items"]:
            raise BadInput(f"{path} was not written. {' '.join(notes)}")
        try:
            with atomic_write(path) as draft, draft.open("wb") as file:
                write_consensus(consensus, file, exporter)
        except OSError as error:
            raise OSError(f"could not write {path}: {cause(error)}") from None
        written = f"{counted(len(consensus['items']), 'item')} written to {path}"
        print(*notes, written, sep="\n", file=sys.stderr)

    return write
