"""Saves and removes the rules that operators teach, in the file that `extract --save` uses."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from asgiref.sync import async_to_sync, sync_to_async
from django.conf import settings
from django.db import connection
from filelock import FileLock

from topkcrawl.crawl.workers.pool import Pool
from topkcrawl.crawl.workers.rereading import Rereader
from topkcrawl.errors import BadInput, cause
from topkcrawl.extraction.options import Options, saved_rules
from topkcrawl.extraction.provenance import Provenance
from topkcrawl.extraction.rules.file import remove_rule, save_rule
from topkcrawl.extraction.rules.rule import Rule, rule_for
from topkcrawl.extraction.rules.teaching import rule_address
from topkcrawl.records import Json, RankedList
from topkcrawl.store.database import outlasting_faults
from topkcrawl.store.saving import save_record
from topkcrawl.store.staleness import is_known


def is_mended(url: str) -> bool:
    """Whether a rule exists for this very address, and not only a pattern that covers it."""
    with suppress(BadInput):  # reading the page says what is wrong with the file
        rule = rule_for(rule_address(url), saved_rules(settings.TOPK))
        return bool(rule and not rule.is_pattern)
    return False


def save_mend(rule: Rule, remark: str) -> None:
    with _rules_file() as path:
        save_rule(path, rule, remark)


def correct_stored_list(record: Json, provenance: Provenance, options: Options) -> None:
    """Replaces the page's list at once, if the store has one. Call it in a thread of its own."""
    with closing(connection), outlasting_faults():
        if is_known(record["id"]) and (
            prepared := async_to_sync(_prepare)(record, provenance, options)
        ):
            save_record(RankedList.from_dict(record), provenance=prepared)


async def _prepare(record: Json, provenance: Provenance, options: Options) -> Provenance | None:
    async def ask_store(function: Callable[..., Any], *arguments: Any) -> Any:
        return await sync_to_async(function)(*arguments)

    with Pool(1) as pool:
        return await Rereader(ask_store, pool).prepare(record, provenance, options)


def forget_mend(url: str) -> None:
    with _rules_file() as path:
        remove_rule(path, rule_address(url))


@contextmanager
def _rules_file() -> Iterator[Path]:
    try:
        with FileLock(settings.TOPK.data_folder() / "rules.lock"):
            yield settings.TOPK.rules_file()
    except (OSError, ValueError) as error:
        raise BadInput(f"the rules file could not be changed: {cause(error)}") from None
