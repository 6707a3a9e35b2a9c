"""topkcrawl extract --like, --guesses, --pick and --no-list: read one page as the user says."""

import argparse
import sys
from dataclasses import replace
from pathlib import Path

from topkcrawl.cli.one_page import one_input, read_one_page
from topkcrawl.cli.settings import given_settings
from topkcrawl.cli.store_writer import StoreWriter
from topkcrawl.cli.stored import opened_store
from topkcrawl.config import MAX_GUESSES, Config
from topkcrawl.crawl.checks import prepare_settings
from topkcrawl.crawl.one_url import options_for
from topkcrawl.errors import BadInput, NoList, print_error
from topkcrawl.exporters.output import Output
from topkcrawl.exporters.terminal import show
from topkcrawl.extraction.guesses import NO_GUESSES, Guess, guessed_records
from topkcrawl.extraction.options import Options, saved_rules
from topkcrawl.extraction.page.text import is_shell
from topkcrawl.extraction.provenance import Provenance
from topkcrawl.extraction.rules.file import read_rules, save_rule
from topkcrawl.extraction.rules.rule import Rule, rule_for, rule_like
from topkcrawl.extraction.rules.teaching import (
    NO_RULE,
    lasting_rule,
    remark_on,
    rule_address,
    wanted_list,
)
from topkcrawl.files.atomic import check_writable
from topkcrawl.items import Source
from topkcrawl.messages import counted, printable
from topkcrawl.records import Json, RankedList
from topkcrawl.sources.saved import url_of


def add_mending_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("mending one page").add_argument
    like = "give the list that holds this name; best twice, for its first and last items"
    add("--like", action="append", default=[], metavar="NAME", help=like)
    add("--guesses", action="store_true", help="give the likeliest lists, however doubtful")
    numbers = range(1, MAX_GUESSES + 1)
    add("--pick", type=int, choices=numbers, metavar="N", help="give the guess of this number")
    add("--no-list", action="store_true", help="with --save: there is no list at this address")
    add("--save", action="store_true", help="keep the lesson in the rules file, TOPK_RULES")
    add("--pattern", metavar="URL", help="with --save: for these addresses; * stands for any text")


def is_mending(options: argparse.Namespace) -> bool:
    return bool(_ways(options))


def _ways(options: argparse.Namespace) -> list[str]:
    names = ("like", "guesses", "pick", "no_list")
    return [f"--{name.replace('_', '-')}" for name in names if getattr(options, name)]


def check_mending_arguments(options: argparse.Namespace) -> None:
    if len(ways := _ways(options)) > 1:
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


def mend(options: argparse.Namespace) -> int:
    settings = given_settings(options, check=False)
    config = Config.from_settings(settings)
    rules_file = config.rules_file()
    if options.save:
        check_writable(rules_file)
        _saved_rules(rules_file)
    if options.no_list:
        given = one_input(options.inputs[0])
        url = given if isinstance(given, str) else url_of(given)
        _save(rules_file, Rule(_address(options, url), no_list=True), url)
        _withdraw(config)
        return 0
    if not rules_file.exists():  # --save will create it
        settings.set("TOPK_RULES", "", priority="cmdline")
    prepare_settings(settings)
    asked = options_for(settings, options.like)
    asked = asked if options.like else replace(asked, rules=())  # a rule may be the mistake
    output = Output(options.file, settings, inputs=[]) if options.file else None
    page = read_one_page(options.inputs[0], settings, asked, options.file, render=options.render)
    if options.guesses:
        return _write_guesses(page.source, asked, output, config)
    try:
        wanted = wanted_list(page.source, asked, options.pick)
    except NoList as refusal:
        return _fail(refusal.why or refusal.reason.replace("_", " "), page.source)
    ranked = wanted.record
    _write([ranked.to_dict()], output, config)
    status = _teach(wanted, options, rules_file) if options.save else 0
    # A saved rule also corrects the default store, which schedules fill, but adds no list to it.
    if config.database_url or (options.save and not status and _is_stored(ranked, config)):
        names = options.like or [ranked.items[0].name, ranked.items[-1].name]
        taught = replace(asked, rules=(rule_like(names),))
        status = max(status, _store(ranked, page.source, taught, config))
    return status


def _write_guesses(source: Source, options: Options, output: Output | None, config: Config) -> int:
    if not (guesses := guessed_records(source, options)):
        return _fail(NO_GUESSES, source)
    _write([guess | {"guess": number} for number, guess in enumerate(guesses, 1)], output, config)
    return 0


def _fail(why: str, source: Source) -> int:
    needs_browser = not source.rendered and is_shell(source.html)
    print_error(
        f"no list: {why}" + ("; if scripts build it, try --render" if needs_browser else "")
    )
    return 1


def _write(records: list[Json], output: Output | None, config: Config) -> None:
    for record in records:
        if output:
            output.write(record)
        else:
            show(record, config.print)
    if output:
        output.close(even_if_empty=True)


def _is_stored(ranked: RankedList, config: Config) -> bool:
    if not config.has_store():
        return False
    with opened_store(config):
        from topkcrawl.store.staleness import is_known

        return is_known(ranked.id)


def _store(ranked: RankedList, source: Source, options: Options, config: Config) -> int:
    store = StoreWriter(config, options)
    store.write(ranked.to_dict(), Provenance.of(source, options))
    return store.close()


def _withdraw(config: Config) -> None:
    if config.has_store():
        with opened_store(config):
            from topkcrawl.store.hiding import withdraw_ruled_out

            if count := withdraw_ruled_out(saved_rules(config)):
                print(f"Withdrew {counted(count, 'list')} from the store", file=sys.stderr)


def _teach(wanted: Guess, options: argparse.Namespace, rules_file: Path) -> int:
    if not (rule := lasting_rule(wanted)):
        print_error(f"no rule was saved: {NO_RULE}")
        return 1
    url = wanted.record.url
    _save(rules_file, replace(rule, url=_address(options, url)), url, remark_on(wanted.record))
    return 0


def _address(options: argparse.Namespace, url: str) -> str:
    return str(options.pattern or rule_address(url)).strip()


def _saved_rules(path: Path) -> tuple[Rule, ...]:
    try:
        return read_rules(path) if path.exists() else ()
    except ValueError as error:
        raise BadInput(f"TOPK_RULES: {error}") from None


def _save(path: Path, rule: Rule, url: str, remark: str = "") -> None:
    try:
        save_rule(path, rule, remark)
    except ValueError as error:
        raise BadInput(f"TOPK_RULES: {error}") from None
    print(printable(f"Saved a rule for {rule.url} in {path}"), file=sys.stderr)
    if url.startswith("http") and (obeyed := rule_for(url, _saved_rules(path))) != rule:
        but = f"the rule for {obeyed.url} comes first" if obeyed else "it does not cover this page"
        print(printable(f"But {but}"), file=sys.stderr)
