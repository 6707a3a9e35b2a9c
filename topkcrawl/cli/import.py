"""topkcrawl import: lists from JSON-lines files, into the store."""

import pickle
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from io import BufferedReader
from pathlib import Path
from tempfile import TemporaryFile
from typing import cast

from topkcrawl.cli import command_parser
from topkcrawl.cli.export import files_at
from topkcrawl.cli.stored import opened_store
from topkcrawl.errors import BadInput
from topkcrawl.exporters.jsonlines import STDIN, Reader
from topkcrawl.messages import counted, masked, printable
from topkcrawl.records import RankedList
from topkcrawl.store.importing import checked_record, load_record

OTHER_EXPORTS = {
    b"list_id,": "CSV",
    b"PK\x03\x04": "an Excel workbook",
    b"PAR1": "Parquet",
}
OTHER_ENDINGS = {".csv": "CSV", ".tsv": "CSV", ".xls": "an Excel workbook"}
OUTCOMES = {
    "new": "new",
    "changed": "changed",
    "unchanged": "unchanged",
    "older": "older than the store's",
    "withheld": "withheld as a doubtful reading",
}


def main(argv: list[str]) -> int:
    parser = command_parser("import")
    inputs = "JSON lines, plain or gzipped; a folder of shards; - for standard input"
    parser.add_argument("inputs", nargs="+", type=Path, metavar="lists.jsonl", help=inputs)
    paths = [file for path in parser.parse_args(argv).inputs for file in files_at(path)]
    for path in paths:
        _refuse_other_formats(path)
    reader = Reader()
    with opened_store():
        records = (record for path in paths for record in _checked(path, reader))
        outcomes = Counter[str](map(load_record, _oldest_first(records)))
    summary = f"Read {counted(outcomes.total(), 'list')}"
    if counts := [f"{outcomes[key]:,} {words}" for key, words in OUTCOMES.items() if outcomes[key]]:
        summary += f": {', '.join(counts)}"
    if reader.damaged:
        summary += f"; {counted(reader.damaged, 'damaged line')} skipped"
    print(summary, file=sys.stderr)
    return int(bool(reader.damaged))


def _refuse_other_formats(path: Path) -> None:
    start = b""
    if path == STDIN:
        start = cast(BufferedReader, sys.stdin.buffer).peek(16)
    elif path.is_file():  # a pipe can be read only once
        with path.open("rb") as file:
            start = file.read(16)
    start = start.removeprefix(b"\xef\xbb\xbf")
    found = (kind for mark, kind in OTHER_EXPORTS.items() if start.startswith(mark))
    if kind := next(found, OTHER_ENDINGS.get(path.suffix.lower())):
        raise BadInput(
            f"{_name(path)} is {kind}, and only JSON lines can be imported; "
            "write them with topkcrawl export -o lists.jsonl"
        )


def _checked(path: Path, reader: Reader) -> Iterator[RankedList]:
    for record in reader.records(path):
        try:
            yield checked_record(record)
        except ValueError as error:
            reader.damaged += 1
            which = f"{_name(path)}, “{record['title']}” at {masked(record['url'])}"
            print(printable(f"topkcrawl: warning: skipped {which}: {error}"), file=sys.stderr)


def _oldest_first(records: Iterable[RankedList]) -> Iterator[RankedList]:
    """Sorts the records by time, as the store needs them. They wait on disk, not in memory."""
    with TemporaryFile() as spool:
        places = []
        for record in records:
            places.append((record.fetched_at, spool.tell()))
            pickle.dump(record, spool)
        for _, offset in sorted(places):
            spool.seek(offset)
            yield pickle.load(spool)


def _name(path: Path) -> str:
    return "standard input" if path == STDIN else str(path)
