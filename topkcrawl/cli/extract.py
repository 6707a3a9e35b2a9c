"""topkcrawl extract: the lists in saved pages, WARC files, folders and URLs.

Loading takes longer than reading a saved page, so what only some runs need is imported there.
"""

import argparse
import os
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from topkcrawl.cli import command_parser
from topkcrawl.cli.settings import add_settings_arguments, given_changes, given_settings
from topkcrawl.config import MAX_GUESSES, PREFIX, Config
from topkcrawl.crawl.archives.batch import BatchReader
from topkcrawl.crawl.archives.bulk import BulkExtraction, Writer
from topkcrawl.crawl.archives.dispatch import Dispatcher
from topkcrawl.crawl.archives.inputs import find_archives
from topkcrawl.crawl.archives.streams import scheme_of
from topkcrawl.crawl.config_checks import checked_config
from topkcrawl.crawl.skips import SkipLog
from topkcrawl.crawl.workers.pool import Pool, usable_cores
from topkcrawl.errors import BadInput, print_error
from topkcrawl.exporters.replacing import has_content
from topkcrawl.exporters.tally import Tally
from topkcrawl.exporters.terminal import show
from topkcrawl.extraction.options import Options
from topkcrawl.files.atomic import check_writable
from topkcrawl.settings import DOWNLOAD_MAXSIZE
from topkcrawl.sources.inputs import is_file, local_path
from topkcrawl.sources.saved import PAGE_FILES, advice_to_crawl, find_pages, is_plain_text, url_of
from topkcrawl.sources.stdin import STDIN

if TYPE_CHECKING:
    from topkcrawl.network.policy import Policy


def main(argv: list[str]) -> int:
    options = _parse(argv)
    if _ways_to_mend(options):
        from topkcrawl.cli.mend import mend

        return mend(options)
    changes = given_changes(options)
    config = checked_config(changes)
    if not all(name.startswith(PREFIX) for name in changes):
        given_settings(options)  # which checks Scrapy's own
    if config.skipped:
        check_writable(config.skipped)
    archives, paths, urls = _inputs(options, changes)
    output = None
    if options.file:
        from topkcrawl.exporters.output import Output

        local = filter(Path.exists, [*paths, *map(Path, archives)])
        output = Output(options.file, given_settings(options), inputs=local, spools=True)
    if options.folder:
        check_writable(options.folder / "shard")
    write: Writer = output.write if output else lambda record: show(record, config.print)
    pages = _without_url_lists(paths, options.inputs, config)
    statuses, paths = [1] if len(pages) < len(paths) else [], pages
    if options.render:
        urls += [url_of(path) for path in paths if not is_plain_text(path)]
        paths = [path for path in paths if is_plain_text(path)]

    store, tally = None, Tally()
    if paths or archives:
        replaces = bool(options.file and has_content(options.file))
        policy = _policy(changes) if archives else None
        reader = replace(_batch_reader(config, changes), policy=policy, counts_notices=replaces)
        if config.database_url:
            from topkcrawl.cli.store_writer import StoreWriter

            store = StoreWriter(config, reader.options)
        skip_log = SkipLog(config.skipped) if config.skipped else None
        workers = config.workers or usable_cores()
        pool = Pool(workers, busy_calls=1, retries=0)  # the dispatcher retries, page by page
        with output.surviving_ctrl_c() if output else nullcontext(), pool:
            dispatcher = Dispatcher(reader, pool, workers)
            bulk = BulkExtraction(
                dispatcher, write, store.write if store else None, tally, skip_log
            )
            if paths:
                statuses.append(bulk.files(paths))
            if archives:
                statuses.append(bulk.archives(archives, options.folder, options.scheduler))
    if urls:
        from topkcrawl.cli.extract_urls import extract_urls

        statuses.append(extract_urls(urls, given_settings(options), output, tally))
    if output:
        statuses.append(output.close(tally, even_if_empty=not all(statuses)))
    if store:
        statuses.append(store.close())
    return max(statuses)


def _parse(argv: list[str]) -> argparse.Namespace:
    parser = command_parser("extract")
    add = parser.add_argument
    inputs = (
        f"a saved page ({PAGE_FILES}, also gzipped; - for standard input); "
        ".json; .warc, .warc.gz or warc.paths.gz; a folder; a glob; a URL"
    )
    add("inputs", nargs="+", metavar="PATH|URL", help=inputs)
    where = "write here, replacing the file; a folder gets a shard for each WARC file"
    add("-o", "-O", "--output", default="-", metavar="FILE|FOLDER/", help=where)
    add("--scheduler", metavar="ADDRESS", help="read WARC files on this Dask cluster")
    add_settings_arguments(parser)
    _add_mending_arguments(parser)
    options = parser.parse_intermixed_args(argv)
    if scheme_of(options.output):
        raise BadInput(f"cannot write {options.output}: -o takes a path on this machine")
    path = None if options.output == "-" else Path(options.output)
    is_folder = path and (options.output.endswith(("/", os.sep)) or path.is_dir())
    options.folder, options.file = (path, None) if is_folder else (None, path)
    _check_mending_arguments(options)
    return options


def _add_mending_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("mending one page").add_argument
    like = "give the list that holds this name; best twice, for its first and last items"
    add("--like", action="append", default=[], metavar="NAME", help=like)
    add("--guesses", action="store_true", help="give the likeliest lists, however doubtful")
    numbers = range(1, MAX_GUESSES + 1)
    add("--pick", type=int, choices=numbers, metavar="N", help="give the guess of this number")
    add("--no-list", action="store_true", help="with --save: there is no list at this address")
    add("--save", action="store_true", help="keep the lesson in the rules file, TOPK_RULES")
    add("--pattern", metavar="URL", help="with --save: for these addresses; * stands for any text")


def _ways_to_mend(options: argparse.Namespace) -> list[str]:
    names = ("like", "guesses", "pick", "no_list")
    return [f"--{name.replace('_', '-')}" for name in names if getattr(options, name)]


def _check_mending_arguments(options: argparse.Namespace) -> None:
    if len(ways := _ways_to_mend(options)) > 1:
        raise BadInput(f"give either {ways[0]} or {ways[1]}")
    if options.save and ways in ([], ["--guesses"]):
        raise BadInput("--save needs --like NAME, --pick N, or --no-list")
    if (options.no_list or options.pattern is not None) and not options.save:
        raise BadInput(f"{'--no-list' if options.no_list else '--pattern'} needs --save")
    if options.pattern is not None and not options.pattern.strip():
        raise BadInput("--pattern needs an address, such as 'https://example.com/charts/*'")
    if not all(name.strip() for name in options.like):
        raise BadInput("--like needs a name")
    if options.save and options.inputs == ["-"] and not options.pattern:
        raise BadInput("standard input has no address: give --save one with --pattern")
    if ways and (options.inputs[1:] or options.folder or options.scheduler):
        raise BadInput(f"{ways[0]} is about one page, and writes to a file, not a folder")


def _policy(changes: dict[str, str]) -> "Policy":
    """The guard's, for downloading archives."""
    from topkcrawl.network.policy import Policy

    return Policy.from_settings(changes)


def _inputs(
    options: argparse.Namespace, changes: dict[str, str]
) -> tuple[list[str], list[Path], list[str]]:
    only = bool(options.folder or options.scheduler)
    policy = _policy(changes) if any(map(scheme_of, options.inputs)) else None
    archives, rest = find_archives(options.inputs, policy, only=only)
    paths, urls = find_pages(rest)
    if rest and options.folder:
        raise BadInput(
            f"cannot write {options.folder}: it is a folder, which takes the shards of WARC files; "
            f"name a file for the lists in {rest[0]}"
        )
    if rest and options.scheduler:
        raise BadInput(f"--scheduler reads WARC files, and {rest[0]} is none")
    if archives and options.render:
        raise BadInput("--render does not apply to WARC files")
    if archives and options.file and not options.file.suffix:
        raise BadInput(f"write {options.file}/ for a folder of shards, or {options.file}.jsonl")
    return archives, paths, urls


def _without_url_lists(paths: list[Path], inputs: list[str], config: Config) -> list[Path]:
    """Leaves out, with advice, each named file that lists URLs. One in a folder is only counted."""
    named = {STDIN, *map(local_path, filter(is_file, inputs))}
    pages = []
    for path in paths:
        if path in named and (advice := advice_to_crawl(path, config.models)):
            print_error(advice)
        else:
            pages.append(path)
    return pages


def _batch_reader(config: Config, changes: dict[str, str]) -> BatchReader:
    """The reader for files and archives, with absolute paths for a cluster's workers."""
    knowledge, models = (path and path.absolute() for path in (config.knowledge, config.models))
    options = replace(Options.from_config(config), knowledge=knowledge, models=models)
    max_size = int(changes.get("DOWNLOAD_MAXSIZE", DOWNLOAD_MAXSIZE))
    has_store, logs_skips = bool(config.database_url), bool(config.skipped)
    return BatchReader(options, max_size, has_store=has_store, logs_skips=logs_skips)
