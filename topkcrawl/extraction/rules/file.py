"""Reads and writes the rules file: TOML, with a [[rule]] table for each URL or pattern."""

import json
import re
import tomllib
from dataclasses import fields
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from lxml.cssselect import SelectorError

from topkcrawl.extraction.rules.rule import READ_MODES, Rule
from topkcrawl.extraction.rules.selectors import compiled
from topkcrawl.files.atomic import atomic_write
from topkcrawl.messages import printable
from topkcrawl.urls import address_key

HEADING = "# Rules for topkcrawl. Edit them freely: docs/reference/files.md has the keys.\n"
TABLE = re.compile(r"^(?=[ \t]*\[\[\s*rule\s*\]\])", re.MULTILINE)
CLOSING_COMMENTS = re.compile(r"(?:^[ \t]*(?:#.*)?\n)*\Z", re.MULTILINE)
KEYS = {key.name: "" if key.name == "url" else key.default for key in fields(Rule)}


def read_rules(path: Path) -> tuple[Rule, ...]:
    """Read a rules file. Raises ValueError, with the cause, if it is missing or bad."""
    return _parse(_read(path), path)


def save_rule(path: Path, rule: Rule, remark: str = "") -> None:
    """Save a rule in place of any for the same URL, and leave the rest of the file as it is."""
    _replace(path, rule.url, rule, remark)


def remove_rule(path: Path, url: str) -> None:
    _replace(path, url, None, "")


def _replace(path: Path, url: str, rule: Rule | None, remark: str) -> None:
    text = _read(path) if path.exists() else ""
    key = address_key(url)
    others = tuple(old for old in _parse(text, path) if address_key(old.url) != key)
    head, *tables = TABLE.split((text.rstrip() or HEADING.rstrip()) + "\n")
    for at, table in enumerate(tables):
        if address_key(_parse(table, path)[0].url) == key:
            closing = CLOSING_COMMENTS.search(table)  # they are about the next rule
            tables[at] = closing[0] if closing else ""
    text = "".join([head, *tables]).rstrip() + (f"\n\n{_table(rule, remark)}" if rule else "\n")
    if _parse(text, path) != ((*others, rule) if rule else others):
        raise ValueError(f"{path}: start each rule with a line of its own that says [[rule]]")
    with atomic_write(path) as draft:
        draft.write_text(text, encoding="utf-8")


def _table(rule: Rule, remark: str) -> str:
    lines = ["[[rule]]", *([f"# {printable(remark)}"] if remark else [])]
    # JSON's strings, lists and booleans are TOML's too, but for one control character.
    lines += [
        f"{key} = {json.dumps(value, ensure_ascii=False)}".replace("\x7f", r"\u007f")
        for key, value in vars(rule).items()
        if value
    ]
    return "\n".join(lines) + "\n"


def _read(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise ValueError(f"{path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise ValueError(f"{path}: not UTF-8 text") from error


def _parse(text: str, path: Path) -> tuple[Rule, ...]:
    try:
        document = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise ValueError(f"{path}: {error}") from None
    tables = document.pop("rule", [])
    if document or not isinstance(tables, list) or not all(isinstance(t, dict) for t in tables):
        raise ValueError(f"{path}: start each rule with a line of its own that says [[rule]]")
    rules = []
    for number, table in enumerate(tables, 1):
        try:
            rules.append(_rule(table))
        except ValueError as error:
            raise ValueError(f"{path}, rule {number}: {error}") from None
    return tuple(rules)


def _rule(table: dict[str, Any]) -> Rule:
    values = {key.lower(): _value(key.lower(), value) for key, value in table.items()}
    if not values.get("url"):
        raise ValueError("it needs a url")
    rule = Rule(**values)
    if sum(map(bool, (rule.no_list, rule.like, rule.items))) != 1:
        raise ValueError("it needs just one of items, like and no_list = true")
    if rule.read and rule.read not in READ_MODES:
        raise ValueError(f"read must be one of {', '.join(READ_MODES)}")
    try:
        if rule.items:
            compiled(rule.items)
    except SelectorError as error:
        raise ValueError(f"items is no CSS selector: {error}") from None
    return rule


def _value(key: str, value: object) -> Any:
    if key not in KEYS:
        raise ValueError(f"{key} is no key; the closest is {get_close_matches(key, KEYS, 1, 0)[0]}")
    if isinstance(KEYS[key], bool):
        if not isinstance(value, bool):
            raise ValueError(f"{key} must be true or false")
        return value
    if isinstance(KEYS[key], str):
        if not isinstance(value, str):
            raise ValueError(f"{key} must be text in quotes")
        return value.strip()
    texts = value if isinstance(value, list) else [value]
    if not all(isinstance(text, str) and text.strip() for text in texts):
        raise ValueError(f'{key} must be a list of texts, such as ["A", "B"]')
    return tuple(texts)
