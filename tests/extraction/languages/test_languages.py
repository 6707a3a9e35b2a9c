import json
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import topkcrawl
from topkcrawl.extraction import languages

FOLDER = Path(languages.__file__).parent

# A made-up language. It has no templates and no words for the store, and leaves out most keys.
ZUVI = {
    "language.toml": "decimal_comma = true\nday_first = true",
    "title_words.txt": "head: first\nunits: ak bek cek dovu\narticle: lo\nbest: zorbi\n"
    "listed: kettlu\nplural_endings: u",
    "lists.toml": "closing = 'finomo'",
    "paging.toml": "next = 'vorzu'",
    "obstacles.toml": "not_found = 'nixa folio'",
    "content.toml": "[labels]\nprice = '''\npagu\nkostu\n'''\n[scales]\nthousand = 'mirko'",
    "dates.toml": "months = ['janko', 'febko', 'marko']",
    # As an editor on Windows may save it.
    "entries.toml": "\ufeff[kinds]\r\nevent = 'festu'\r\n",
}
ITEMS = "".join(
    f"<h2>{name}</h2><p>Kostu: 1,{n}5 mirko €</p><p>Nato: {n} marko 2020</p>"
    for n, name in enumerate(["Brewa One", "Steamo Two", "Boilix Max", "Hotto Mini"], 1)
)
PAGE = f"<title>Lo dovu zorbi kettlu</title><h1>Lo dovu zorbi kettlu</h1>{ITEMS}"
READ = f"""
import json, topkcrawl
from topkcrawl.local.entries.words import kind_named
from topkcrawl.extraction.page import obstacles, vocabulary
from topkcrawl.extraction.page.paging import words

found = topkcrawl.extract({PAGE!r})
print(json.dumps([
    found and found.to_dict(),
    kind_named("Festu"),
    obstacles.obstacle_in(["Nixa folio"]),
    bool(vocabulary.pattern("closing").match("finomo")),
    bool(words.STEPS[1].fullmatch("vorzu")),
]))
"""


def test_one_folder_adds_a_language(tmp_path):
    assert topkcrawl.extract(PAGE) is None
    package = shutil.copytree(Path(topkcrawl.__file__).parent, tmp_path / "topkcrawl")
    folder = package / FOLDER.relative_to(Path(topkcrawl.__file__).parent) / "zv"
    folder.mkdir()
    for name, text in ZUVI.items():
        (folder / name).write_bytes(text.encode())

    printed = subprocess.check_output([sys.executable, "-c", READ], cwd=tmp_path)

    record, *others = json.loads(printed)
    assert others == ["event", "the site shows an error page", True, True]
    fields = [record[name] for name in ("language", "k", "criterion", "concept")]
    assert fields == ["zv", 4, "zorbi", "kettlu"]
    assert {column["name"]: column.get("role") for column in record["schema"]}["Kostu"] == "price"
    cells = record["items"][0]["attributes"]
    assert (cells["Kostu"]["value"], cells["Nato"]["value"]) == (1150, "2020-03-01")


def keys_in(table, prefix):
    for key, value in table.items():
        if isinstance(value, dict):
            yield from keys_in(value, f"{prefix}.{key}")
        else:
            yield f"{prefix}.{key}"


def keys_of_file(path):
    return set(keys_in(tomllib.loads(path.read_text(encoding="utf-8-sig")), path.stem))


def test_english_explains_every_file_and_key():
    for path in FOLDER.glob("*/*.t*"):
        assert (FOLDER / "en" / path.name).exists(), path
        if path.suffix == ".toml":
            assert keys_of_file(path) <= keys_of_file(FOLDER / "en" / path.name), path


@pytest.mark.parametrize("path", sorted(FOLDER.glob("en/*.toml")), ids=lambda path: path.stem)
def test_no_word_list_has_a_group_or_matches_empty_text(path):
    for key in keys_of_file(path):
        kinds = set(map(type, languages.by_language(key).values()))
        assert len(kinds) == 1, key
        regexes = languages.numbered_regexes(key) if kinds == {list} else []
        for regex in [languages.regex(key)] if kinds == {str} else regexes:
            assert re.compile(regex).groups == 0 and not re.fullmatch(regex, ""), key
