"""The rules that operators teach in the browser. They go where `extract --save` puts its own."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from django.conf import settings
from filelock import FileLock

from topkcrawl.errors import BadInput, cause
from topkcrawl.rules.file import remove_rule, save_rule
from topkcrawl.rules.rule import Rule, rule_for
from topkcrawl.rules.teaching import rule_address


def is_mended(url: str) -> bool:
    """By a rule for that very address. A pattern is for other pages too."""
    with suppress(BadInput):  # reading the page says what is wrong with the file
        rule = rule_for(rule_address(url), settings.TOPK.saved_rules())
        return bool(rule and not rule.is_pattern)
    return False


def save_mend(rule: Rule, remark: str) -> None:
    with _rules_file() as path:
        save_rule(path, rule, remark)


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
