"""Loads the words of every language. Each language is a folder here, named by its ISO 639-1 code.

To add a language, copy `en`, whose comments say what each key means, and translate it. Any file or
key may be left out. `any` holds words that count in every language.

A word list in a TOML file is a lower-case regular expression with no capturing group, unless its
comment says "plain words". Its alternatives are separated by "|" or a line break.

A key is written "file.key" or "file.table.key": "content.labels.price" is `price` under `[labels]`
in each language's content.toml.
"""

import tomllib
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from itertools import zip_longest
from math import inf
from typing import Any

ANY = "any"
NOTHING = "(?!)"  # a regular expression that never matches


def regex(key: str, language: str | None = None) -> str:
    """A regular expression for the key's words, in one language or in all."""
    return _any_of([words for code, words in by_language(key).items() if language in (None, code)])


def words(key: str) -> list[str]:
    """The key's plain words, in all languages."""
    return [word for text in by_language(key).values() for word in _one_line(text).split("|")]


def numbered_regexes(key: str) -> list[str]:
    """A regular expression for each position of a list, such as the months, in all languages."""
    return [_any_of(list(filter(None, row))) for row in zip_longest(*by_language(key).values())]


def named_groups(table: str, keys: Iterable[str] = ()) -> str:
    """A regular expression for these keys of a table, or all. A match's `lastgroup` is the key."""
    return "|".join(f"(?P<{key}>{regex(f'{table}.{key}')})" for key in keys or keys_of(table))


def keys_of(table: str) -> list[str]:
    """The keys under a table, in the order in which English has them."""
    return list(dict.fromkeys(key for keys in by_language(table).values() for key in keys))


@cache
def by_language(key: str) -> dict[str, Any]:
    """The key's value in each language that gives it one."""
    name, *path = key.split(".")
    values = {code: _toml(code, name) for code in having(f"{name}.toml")}
    for part in path:
        values = {code: table[part] for code, table in values.items() if table.get(part)}
    return values


@cache
def having(file_name: str) -> tuple[str, ...]:
    """The codes of the languages that have this file, by their `order`, and then alphabetically."""
    codes = [code for code, names in _folders().items() if file_name in names]
    return tuple(sorted(codes, key=lambda code: (_toml(code, "language").get("order", inf), code)))


def read_file(language: str, file_name: str) -> str:
    """The text of one of a language's files, or "" if it has no such file."""
    if file_name not in _folders().get(language, ()):
        return ""
    return (files(__name__) / language / file_name).read_text(encoding="utf-8-sig")


@cache
def _folders() -> dict[str, set[str]]:
    """The names of the files in each language's folder."""
    folders = (folder for folder in files(__name__).iterdir() if folder.is_dir())
    return {folder.name: {file.name for file in folder.iterdir()} for folder in folders}


@cache
def _toml(language: str, name: str) -> dict[str, Any]:
    try:
        return tomllib.loads(read_file(language, f"{name}.toml"))
    except ValueError as error:
        raise ValueError(f"languages/{language}/{name}.toml: {error}") from None


def _any_of(word_lists: list[str]) -> str:
    return f"(?:{'|'.join(map(_one_line, word_lists)) or NOTHING})"


def _one_line(text: str) -> str:
    return "|".join(filter(None, (line.strip().strip("|") for line in text.splitlines())))
