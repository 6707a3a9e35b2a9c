from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from topkcrawl.extraction.title import read_title

FIELDS = ("concept", "criterion", "time", "location")


def cases():
    language = None
    for line in Path(__file__).with_name("titles.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            language = line.strip("[]")
        elif not line.startswith("#"):
            text, *expected = (cell.strip() or None for cell in line.split("¦"))
            yield pytest.param(language, text, expected, id=text)


@pytest.mark.parametrize(("language", "text", "expected"), list(cases()))
def test_reads_the_count_and_fields(language, text, expected):
    title = read_title(text)
    k, *fields = [*expected, *[None] * (5 - len(expected))]
    assert (title.k, title.announces_list) == (k and int(k), bool(expected))
    assert [getattr(title, name) for name in FIELDS] == fields
    assert title.language == language or language == "other"


def test_a_wrong_page_language_is_overruled():
    assert read_title("Die fünf besten Bücher für den Urlaub", "en").language == "de"


def test_a_language_without_a_lexicon_is_kept():
    title = read_title("9 sätt att sova bättre", "sv-SE")
    assert (title.k, title.language) == (9, "sv")


@pytest.mark.parametrize("text", ["THE 12 BEST BEACHES IN GREECE", "the 12 best beaches in greece"])
def test_letter_case_does_not_matter(text):
    title = read_title(text)
    assert (title.k, title.concept.lower(), title.location.lower()) == (12, "beaches", "greece")


def test_only_the_start_of_a_huge_text_is_read():
    assert read_title("x " * 500_000 + "| The 10 best novels").k is None


PIECES = [
    "10",
    "ten",
    "top",
    "Top-5",
    "best",
    "most",
    "of",
    "the",
    "in",
    "(",
    ")",
    '"',
    "'",
    ":",
    "-",
    "|",
    "+",
    ",",
    "and",
    "2024",
    "May",
    "dogs",
    "list",
    "Paris",
    "world's",
    "les",
    "plus",
    "des",
    "besten",
    "самых",
    "лучших",
    "十大",
    "選",
    "的",
    "最も",
    "순위",
    "가지",
    "nhất",
    "أفضل",
    "सबसे",
    "İzmir'de",
    "१०",
    "²",
    "İ",
    "3-step",
    "it",
    "US",
    "ever",
    "century",
    "1,000",
    "$",
    "\u200e",
]


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.text() | st.lists(st.sampled_from(PIECES), max_size=9).map(" ".join))
def test_any_text_gives_verbatim_fields(text):
    title = read_title(text)
    assert 0 <= title.score <= 1
    assert title.k is None or (title.k > 1 and title.announces_list)
    for name in FIELDS:
        assert getattr(title, name) is None or getattr(title, name) in text


def test_the_page_language_tells_japanese_in_kanji_from_chinese():
    assert read_title("日本三大夜景", "ja").language == "ja"
    assert read_title("日本三大夜景").language == "zh"
