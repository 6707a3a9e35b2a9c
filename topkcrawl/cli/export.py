"""topkcrawl export: lists from JSON-lines files or the store, in another format."""

import argparse
import sys
from collections.abc import Iterable
from importlib.resources import files
from itertools import chain
from pathlib import Path

from topkcrawl.api.store_calls import MAX_LIMIT
from topkcrawl.cli import command_parser
from topkcrawl.cli.selection import add_selection_arguments, selecting
from topkcrawl.cli.stored import opened_store
from topkcrawl.errors import BadInput
from topkcrawl.exporters.base import Record
from topkcrawl.exporters.csv import HistoryExporter
from topkcrawl.exporters.jsonlines import STDIN, Reader
from topkcrawl.exporters.output import Output
from topkcrawl.exporters.replacing import is_partial
from topkcrawl.exporters.tally import Tally
from topkcrawl.messages import counted, printable
from topkcrawl.records import timestamp
from topkcrawl.settings import project_settings
from topkcrawl.urls import list_id


def main(argv: list[str]) -> int:
    options = _parse(argv)
    if options.schema:
        schema = files("topkcrawl.exporters").joinpath("record.schema.json")
        print(schema.read_text(encoding="utf-8"), end="")
        return 0
    inputs = [file for path in options.inputs for file in files_at(path)]
    paths = [path for path in inputs if path != STDIN]
    if options.history and options.output and options.output.suffix.lower() != ".csv":
        raise BadInput(f"--history writes CSV; end the name {options.output} in .csv")
    exporter = HistoryExporter if options.history else None
    # Files and the store can be read again after a kill, but a pipe cannot.
    output = Output(options.output, project_settings(), paths, exporter, spools=STDIN in inputs)

    reader = Reader()
    with output.surviving_ctrl_c():
        if inputs:
            records: Iterable[Record] = chain.from_iterable(map(reader.records, inputs))
            _write(_at(options.url, records) if options.url else records, output)
        else:
            _write_store(options, output)
    if options.url and not output.count:
        raise BadInput(f"there is no list at {options.url}")
    damage = "most of the input is damaged" if reader.damaged > reader.sound else None
    if status := output.close(Tally(cut_short=damage), even_if_empty=True):
        return status

    summary = counted(output.count, "version" if options.history else "list")
    if options.output:
        summary += f" written to {options.output}"
    if reader.damaged:
        summary += f"; {counted(reader.damaged, 'damaged line')} skipped"
    if options.output or reader.damaged or not output.count:
        print(summary, file=sys.stderr)
    return int(bool(reader.damaged))


def _parse(argv: list[str]) -> argparse.Namespace:
    parser = command_parser("export")
    add = parser.add_argument
    inputs = "JSON lines, plain or gzipped; a folder of shards; - for stdin; default: the store"
    add("inputs", nargs="*", type=Path, metavar="lists.jsonl", help=inputs)
    formats = ".csv, .parquet, .xlsx, .md, .html or .jsonl; default: standard output"
    add("-o", "-O", "--output", type=Path, metavar="FILE", help=formats)
    add("--url", type=_address, help="only the list at this address")
    add("--query", help="only the stored lists that this search finds")
    add("--history", action="store_true", help="every version's ranks, prices and ratings, as CSV")
    add("--schema", action="store_true", help="print the JSON Schema of a record")
    add_selection_arguments(parser)
    options = parser.parse_intermixed_args(argv)
    if options.query is not None and (options.inputs or options.url):
        raise BadInput("--query searches the store, and takes neither an input file nor --url")
    if options.query is None and (options.site or options.exclude_site or options.since):
        raise BadInput("--site, --exclude-site and --since choose among the lists of a --query")
    if options.output == Path("-"):
        options.output = None
    return options


def files_at(path: Path) -> list[Path]:
    """The file at this path, or the finished shards in this folder."""
    if path != STDIN and not path.exists():
        raise BadInput(f"{path}: no such file")
    if path == STDIN or not path.is_dir():
        return [path]
    if not (shards := sorted(file for file in path.glob("*.jsonl") if not is_partial(file))):
        raise BadInput(f"{path} holds no .jsonl files")
    return shards


def _address(url: str) -> str:
    try:
        list_id(url)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{url!r} is not a URL") from None
    return url.strip()


def _at(url: str, records: Iterable[Record]) -> Iterable[Record]:
    wanted = list_id(url)
    return (record for record in records if _page_of(record) == wanted or record["url"] == url)


def _page_of(record: Record) -> str | None:
    return list_id(record["url"]) if record.get("main") is False else record.get("id")


def _write(records: Iterable[Record], output: Output) -> None:
    for record in records:
        output.write(record)


def _found(options: argparse.Namespace) -> dict[int, Record]:
    """The whole lists that the query finds, best first, by their keys in the store."""
    with selecting(options) as selection:
        hits = selection.search(options.query, MAX_LIMIT).hits
    if not hits:
        raise BadInput(f'no lists match "{printable(options.query)}", so nothing was written')
    if len(hits) == MAX_LIMIT:
        print(f"Only the best {MAX_LIMIT:,} matches are written", file=sys.stderr)
    return {hit.list_id: hit.record for hit in hits}


def _write_store(options: argparse.Namespace, output: Output) -> None:
    with opened_store():
        from topkcrawl.store.entities.aliases import current_aliases
        from topkcrawl.store.lists import current_records, versions

        current_aliases()
        found = None if options.query is None else _found(options)
        if options.history:
            dated = versions(options.url, found)
            _write((record | {"fetched_at": timestamp(at)} for at, record in dated), output)
        else:
            _write(found.values() if found else current_records(options.url), output)
    # Most likely the input was forgotten, and this is the file that was meant as one.
    if not output.count and not options.url and options.output and options.output.is_file():
        raise BadInput(
            f"the store has no lists, so {options.output} was left as it is; "
            "name a JSON-lines file, or set TOPK_DATABASE_URL"
        )
