"""How each lead is worded, and whether the rest of its page speaks of it."""

import re
from collections import Counter
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from topkcrawl.extraction.candidates.leads import LINK, STRONG, Lead
from topkcrawl.extraction.knowledge.word_weights import item_odds
from topkcrawl.extraction.models.forest import Floats, Ints
from topkcrawl.extraction.page import vocabulary
from topkcrawl.extraction.page.item_lists import declared_lists
from topkcrawl.extraction.page.model import Page
from topkcrawl.items import Title

# In scripts without spaces, two characters count as a word.
WORD = re.compile(r"[^\W\u3040-\u30ff\u3400-\u9fff]+|[\u3040-\u30ff\u3400-\u9fff]{1,2}")
SEPARATOR = re.compile(r": | [-–—|] |—")
PRICE = re.compile(r"[$€£₹]\s?\d|\d\s?[€₽]")
CURRENCY = re.compile("[$€£₹₽]")
DIGIT = re.compile(r"\d")
DATE = re.compile(
    r"\d[./-]\d\d?[./-]\d|\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.? \d"
)
# Up to three words, which end at a SEPARATOR.
GAP = r"(?:(?!: | [-–—|] )[^\w—])"
KEY = re.compile(rf"{GAP}*+(\w+)(?:{GAP}++(\w+)(?:{GAP}++(\w+))?)?")
QUESTION_WORDS = frozenset("what how why which who when where is are do does can should".split())
MAX_READ_CHARS = 150
MAX_HEADING_WORDS = 13
MAX_LABEL_WORDS = 4
MAX_DATED_CHARS = 70
# The mean of about one real list in a hundred is lower.
MIN_ITEM_ODDS = -1.7
# Larger amounts say no more.
MANY_REPEATS, MANY_ECHOES, LONG_REST = 6, 8, 400
EMPHASIS = {STRONG: 1, LINK: 0.5}
Key = tuple[str, ...]


class OfText(NamedTuple):
    """The features that a lead's words decide."""

    words: float
    item_words: float  # the log-odds that such words open an item
    question: float
    asks: float  # opens with a question word
    stop: float  # ends as a sentence does
    closing: float
    method: float
    part: float
    award: float
    capitals: float  # the share of words that have one
    lower: float  # opens in lower case
    digits: float
    separator: float
    award_only: float
    praise: float
    shouts: float
    concept: float  # holds its stem
    concept_plural: float
    title_share: float  # the share of its words that are the title's
    says_title: float  # the share of the title's words that it has
    has_count: float
    caseless: float  # its script has no capitals


class InPage(NamedTuple):
    """The features that depend on its line, and on the rest of its page."""

    colon: float
    bonus: float
    repeats: float  # lines with the same text
    echoes: float  # lines with the same first words
    linked_echo: float  # one of those is a link
    recurs: float  # the text below names it again
    rest: float  # characters after it on its line
    emphasis: float
    has_number: float
    common_words: float  # the share that the page also writes in lower case
    in_table: float
    in_data: float  # in schema.org data
    in_picture: float


WORDING = OfText._fields + InPage._fields


def key_of(text: str) -> Key:
    """The first words of a text: enough to know an item again in a contents list or a table."""
    found = KEY.match(text[:60].lower())
    return found.groups()[: found.lastindex] if found else ()


def reads_like_items(leads: Sequence[Lead], is_advice: bool) -> bool:
    """Whether their words are those of items, and not of criteria, questions or chapters."""
    # `Wording` has these odds too, but reads the whole page first, which an easy page is spared.
    words = (WORD.findall(lead.text[:MAX_READ_CHARS].lower()) or [""] for lead in leads)
    return fmean(item_odds(own, is_advice) for own in words) >= MIN_ITEM_ODDS


def is_advice(title: Title) -> bool:
    """Whether the items are statements, as tips and reasons are, and have no names."""
    return bool(vocabulary.pattern("advice").search((title.concept or "").lower()))


def stem_of(title: Title) -> str:
    """The concept's head noun, without what may be its plural ending."""
    noun = _head_noun(title)
    return noun[: max(4, len(noun) - 3 if noun.endswith("ies") else len(noun) - 2)]


def _head_noun(title: Title) -> str:
    return str((WORD.findall((title.concept or "").lower()) or ["\0"])[-1])


class Wording:
    """A table with a row of WORDING for each lead, read when it is first asked for."""

    def __init__(self, page: Page, leads: list[Lead], title: Title, counts: set[int]) -> None:
        self.lines = lines = page.lines
        self.line_leads = leads
        self.texts = [line.text for line in lines]
        self.repeats = Counter(self.texts)
        self.keys = [key_of(lead.text) if len(lead.text) < MAX_READ_CHARS else () for lead in leads]
        self.echoes = Counter(self.keys)
        links = [line.lead.link for line in lines]
        self.linked = {key for key, link in zip(self.keys, links, strict=True) if link}
        self.tabled = {
            key[:2]
            for key, line in zip(self.keys, lines if page.cells else (), strict=False)
            if line.block.tag == "td"
        }
        self.declared = {
            key_of(entry["name"])[:2] for found in declared_lists(page.json_ld) for entry in found
        }
        # Running text writes common words in lower case, and names with their capitals.
        self.lower_case_words = set(" ".join(self.repeats).split(" "))
        described = " ".join([node.element.get("alt", "")[:80] for _, node in page.images[:500]])
        self.picture_texts = " ".join(WORD.findall(described.lower()))
        self.title_words = set(WORD.findall(title.text.lower()))
        self.concept, self.stem = _head_noun(title), stem_of(title)
        self.is_advice = is_advice(title)
        self.counts = {str(count) for count in counts}

        self.leads: list[Lead] = []
        self.table: Floats = np.zeros((0, len(WORDING)))
        self._rows: dict[Lead, int] = {}
        self._of_text: dict[str, tuple[list[str], OfText]] = {}

    def rows(self, leads: Sequence[Lead]) -> Ints:
        """The place of each in `leads` and `table`."""
        if new := [lead for lead in dict.fromkeys(leads) if lead not in self._rows]:
            self._rows.update(zip(new, range(len(self.leads), 1 << 62), strict=False))
            self.leads += new
            values: list[float] = []
            for lead in new:
                values += self._read(lead)
            added = np.fromiter(values, float, len(values)).reshape(len(new), -1)
            self.table = np.concatenate([self.table, added])
        return np.fromiter(map(self._rows.__getitem__, leads), np.intp, len(leads))

    def key(self, lead: Lead) -> Key:
        index = lead.line.index
        return self.keys[index] if lead is self.line_leads[index] else key_of(lead.text)

    def _read(self, lead: Lead) -> tuple[float, ...]:
        text = lead.text[:MAX_READ_CHARS] or lead.whole[:MAX_READ_CHARS] or " "
        words, of_text = self._of_text.get(text) or self._read_text(text)
        line, key = lead.line, self.key(lead)
        index, name, pair = line.index, key or words, key[:2]
        recurs = in_picture = False
        if key:
            phrase = " ".join(pair)
            below = [text[:300] for text in self.texts[index + 1 : index + 5]]
            recurs = phrase in (lead.rest[:300] + " ".join(below)).lower()
            in_picture = phrase in self.picture_texts
        repeats, echoes, rest = self.repeats[line.text], self.echoes[key], len(lead.rest)
        return of_text + InPage(
            colon=text[-1] == ":" or lead.rest[:1] == ":",
            bonus=_mentions("bonus", lead.whole[:30].lower()),
            repeats=min(repeats, MANY_REPEATS),
            echoes=min(echoes, MANY_ECHOES),
            linked_echo=key in self.linked,
            recurs=recurs,
            rest=min(rest, LONG_REST),
            emphasis=EMPHASIS.get(lead.emphasis, 0),
            has_number=lead.number is not None,
            common_words=sum(map(self.lower_case_words.__contains__, name)) / len(name),
            in_table=pair in self.tabled and line.block.tag != "td",
            in_data=pair in self.declared,
            in_picture=in_picture,
        )

    def _read_text(self, text: str) -> tuple[list[str], OfText]:
        lower, tokens = text.lower(), text.split() or [text]
        words = WORD.findall(lower) or [""]
        size, distinct = len(words), set(words)
        short = lower[:70] if size <= MAX_HEADING_WORDS else ""
        award = vocabulary.pattern("award").match(lower) is not None
        separator = SEPARATOR.search(text) is not None
        of_title = len(distinct & self.title_words)
        values = OfText(
            words=size,
            item_words=item_odds(words, self.is_advice),
            question="?" in text or "？" in text or "؟" in text,
            asks=words[0] in QUESTION_WORDS,
            stop=text[-1] in ".!。！",
            closing=size <= MAX_HEADING_WORDS and _mentions("closing", short),
            method=size <= MAX_HEADING_WORDS and _mentions("method", short),
            part=size <= MAX_LABEL_WORDS and _mentions("part", short[:30]),
            award=award,
            capitals=len([token for token in tokens if token[0].isupper()]) / len(tokens),
            lower=text[0].islower(),
            digits=sum(map(str.isdigit, words)) / size,
            separator=separator,
            award_only=award and not separator,
            praise="best" in distinct,
            shouts=text.isupper(),
            concept=self.stem in lower,
            concept_plural=self.concept in distinct,
            title_share=of_title and sum(map(self.title_words.__contains__, words)) / size,
            says_title=of_title and of_title / len(self.title_words),
            has_count=not self.counts.isdisjoint(distinct),
            caseless=lower == text.upper() and any(map(str.isalpha, text)),
        )
        known = self._of_text[text] = words, values
        return known


def is_priced(text: str) -> bool:
    has_sign = "$" in text or (not text.isascii() and CURRENCY.search(text))
    return bool(has_sign and PRICE.search(text))


def is_dated(text: str) -> bool:
    return len(text) < MAX_DATED_CHARS and bool(DIGIT.search(text) and DATE.search(text.lower()))


def _mentions(kind: str, text: str) -> bool:
    return vocabulary.pattern(kind).search(text) is not None
