"""topkcrawl extract --like, --guesses, --pick and --no-list: read one page as the user says."""

import argparse
import sys
from dataclasses import replace
from pathlib import Path

from topkcrawl.cli.one_page import one_input, read_one_page
from topkcrawl.cli.settings import given_settings
from topkcrawl.cli.store_writer import StoreWriter
from topkcrawl.cli.stored import opened_store
from topkcrawl.config import Config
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
