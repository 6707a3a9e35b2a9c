"""Gives amounts their ISO 4217 currency, where the page or the user makes it plain."""

import re
from collections import defaultdict
from functools import cached_property
from urllib.parse import urlsplit

from topkcrawl.extraction import languages
from topkcrawl.extraction.content.values.spellings import TOKEN, phrase_from, spellings
from topkcrawl.extraction.page.json_ld import all_things
from topkcrawl.extraction.page.model import Page
from topkcrawl.records import Cell, Column

# Codes and names that are also words, such as those of "TOP 10", "AMD 7950" and "12 won".
ALSO_WORDS = frozenset(
    "ALL AMD BAM BOB BSD COP CRC CUP CVE DEM DOP GEL MAD MOP PEN PHP RON SOS SSP TOP TRY TMT "
    "KGS MDL LE Le RF SR VT MK DA DT FC CF LS UM Ar won rand".split()
)
BY_LANGUAGE = languages.by_language("language.currency")
# The start of "All prices are in US dollars".
AMOUNTS = languages.words("content.prices.amounts")
STATEMENT = re.compile(rf"\w+(?: [^\W\d]+){{0,4}}? {languages.regex('content.prices.in')} ")
OTHER_AMOUNT = re.compile(r"\([^)]*\d")  # "$49 (about 65 CAD)"
MAX_NAMING_CHARS = 200


def currency_words(language: str | None) -> dict[str, str]:
    """The signs, codes and names of currencies, each with the codes that it may stand for."""
    return spellings("currencies", "any", language)


def codes_of(written: str, language: str | None) -> set[str]:
    words = currency_words(language)
    return set((words.get(written) or words.get(written.lower(), "")).split())


class Currencies:
    """Tells the currency of a page's amounts. `default` is the user's TOPK_CURRENCY."""

    def __init__(self, page: Page, language: str | None, default: str | None = None) -> None:
        self.page, self.language, self.default = page, language, default

    def add_to(self, schema: list[Column], rows: list[dict[str, Cell]]) -> None:
        for name in (column.name for column in schema if column.type == "money"):
            by_sign: defaultdict[str, list[Cell]] = defaultdict(list)
            for row in rows:
                if (cell := row.get(name)) and cell.unit:
                    by_sign[cell.unit].append(cell)
            for sign, cells in by_sign.items():
                codes = codes_of(sign, self.language)
                usual = _only(codes) or self._of_column(cells, codes)
                for cell in cells:
                    cell.currency = (len(codes) > 1 and self._named(cell, codes)) or usual

    def _of_column(self, cells: list[Cell], codes: set[str]) -> str | None:
        """What a sign that several currencies share stands for."""
        amounts = {cell.value for cell in cells if cell.value}
        offered = {code for amount, code in self._offers if amount in amounts}
        domain = (urlsplit(self.page.url).hostname or "").rpartition(".")[2]
        local = {
            spellings("currencies", "domain").get(domain),
            BY_LANGUAGE.get(self.language or ""),
        }
        # Pages of every country and language write "$" for the dollars of the US.
        local = set() if "USD" in codes else local
        labelled = self._codes_in(cells[0].label)
        said = codes & labelled or codes & offered or codes & self._stated or codes & local
        return _only(said or codes & {self.default})

    def _named(self, cell: Cell, codes: set[str]) -> str | None:
        """The currency that the cell itself names: "$49 (NZD)"."""
        is_plain = "(" not in cell.text or OTHER_AMOUNT.search(cell.text)
        return None if is_plain else _only(codes & self._codes_in(cell.text))

    def _codes_in(self, text: str) -> set[str]:
        tokens = TOKEN.finditer(text, 0, MAX_NAMING_CHARS)
        return set(filter(None, (self._code_from(text, token.start()) for token in tokens)))

    def _code_from(self, text: str, start: int) -> str | None:
        written = phrase_from(text, start, currency_words(self.language))
        return _only(codes_of(written, self.language))

    @cached_property
    def _offers(self) -> set[tuple[float, str]]:
        """The prices that the page's ItemList declares, with their currencies."""
        found = set()
        for thing in all_things(self.page.json_ld):
            price = str(thing.get("price", thing.get("lowPrice")))
            if "priceCurrency" in thing and re.fullmatch(r"\d+(?:\.\d+)?", price):
                found.add((float(price), str(thing["priceCurrency"]).upper()))
        return found

    @cached_property
    def _stated(self) -> set[str]:
        text = "\n".join(line.text for line in self.page.lines).replace("İ", "I")
        lower = text.lower()
        starts = (found.start() for word in AMOUNTS for found in re.finditer(word, lower))
        statements = filter(None, (STATEMENT.match(lower, start) for start in starts))
        return set(filter(None, (self._code_from(text, found.end()) for found in statements)))


def _only(codes: set[str]) -> str | None:
    return next(iter(codes)) if len(codes) == 1 else None
