"""Gives amounts their ISO 4217 currency, where the page makes it plain."""

import re
from collections import defaultdict
from functools import cached_property
from urllib.parse import urlsplit

from price_parser.parser import CURRENCY_CODES  # type: ignore[attr-defined]

from topkcrawl.extraction import languages
from topkcrawl.extraction.page.json_ld import all_things
from topkcrawl.extraction.page.model import Page
from topkcrawl.records import Cell, Column

SIGNS = {
    "EUR": "€ euro euros",
    "GBP": "£",
    "INR": "₹ रुपये रुपए",
    "RUB": "₽",
    "KRW": "₩ 원",
    "TRY": "₺ tl",
    "ILS": "₪",
    "VND": "₫ đ đồng",
    "IDR": "rp rupiah",
    "PHP": "₱",
    "UAH": "₴",
    "THB": "฿",
    "JPY": "円 yen",
    "CNY": "yuan",
    "PLN": "zł",
    "CZK": "kč",
    "BRL": "r$ reais",
    "USD": "us$ u$",
    "AUD": "a$ au$",
    "CAD": "c$ ca$",
    "NZD": "nz$",
    "HKD": "hk$",
    "SGD": "s$ sg$",
    "TWD": "nt$",
    "MXN": "mx$",
}
UNAMBIGUOUS = {sign: code for code, signs in SIGNS.items() for sign in signs.split()}
DOLLARS = "USD CAD AUD NZD SGD HKD TWD MXN ARS CLP COP"
# Signs that several currencies share.
SHARED = {
    sign: frozenset(codes.split())
    for signs, codes in {
        "$ dollar dollars dólares": DOLLARS,
        "¥": "JPY CNY",
        "元": "CNY TWD HKD",
        "kr": "SEK NOK DKK ISK",
        "rs rupees": "INR PKR LKR NPR",
        "руб рубля рублей": "RUB BYN",
    }.items()
    for sign in signs.split()
}
# No dollars here: pages of every country and language write "$" for those of the US.
BY_DOMAIN = {
    "jp": "JPY", "cn": "CNY", "se": "SEK", "no": "NOK", "dk": "DKK", "is": "ISK", "in": "INR",
    "pk": "PKR", "lk": "LKR", "np": "NPR", "ru": "RUB", "by": "BYN",
}  # fmt: skip
BY_LANGUAGE = languages.by_language("language.currency")
NAMES = {
    "US": "USD", "U.S.": "USD", "Canadian": "CAD", "Australian": "AUD", "New Zealand": "NZD",
    "Singapore": "SGD", "Hong Kong": "HKD",
}  # fmt: skip
NAMED = re.compile(
    rf"\b(?:({'|'.join(sorted(frozenset().union(*SHARED.values())))})\b"
    rf"|({'|'.join(map(re.escape, NAMES))})(?: [Dd]ollars?\b| ?\$))"
)
# The start of "All prices are in US dollars".
STATEMENT = re.compile(
    rf"{languages.regex('content.prices.amounts')}(?: [^\W\d]+){{0,4}} "
    rf"{languages.regex('content.prices.in')} $",
    re.IGNORECASE,
)
STATEMENT_CHARS = 80


def add_currencies(
    schema: list[Column], rows: list[dict[str, Cell]], page: Page, language: str | None
) -> None:
    """Sets the `currency` of each money cell that the page makes plain."""
    evidence = CurrencyEvidence(page, language)
    for name in (column.name for column in schema if column.type == "money"):
        by_sign: defaultdict[str, list[Cell]] = defaultdict(list)
        for row in rows:
            if (cell := row.get(name)) and cell.unit:
                by_sign[cell.unit].append(cell)
        for unit, cells in by_sign.items():
            sign = unit.lower().replace(" ", "")
            if codes := SHARED.get(sign):
                usual = evidence.currency_of(cells, codes)
                for cell in cells:
                    # "$49 (about 65 CAD)" names the currency of another amount.
                    own = _named(cell.text) if not re.search(r"\([^)]*\d", cell.text) else set()
                    cell.currency = _only(codes & (own or _named(cell.label))) or usual
            else:
                for cell in cells:
                    cell.currency = unit if unit in CURRENCY_CODES else UNAMBIGUOUS.get(sign)


class CurrencyEvidence:
    """What a page says about a sign that several currencies share, such as "$". Read on demand."""

    def __init__(self, page: Page, language: str | None) -> None:
        self.page, self.language = page, language

    def currency_of(self, cells: list[Cell], codes: frozenset[str]) -> str | None:
        amounts = {cell.value for cell in cells if cell.value}
        offered = {code for amount, code in self.offers if amount in amounts}
        domain = (urlsplit(self.page.url).hostname or "").rpartition(".")[2]
        local = {BY_DOMAIN.get(domain, ""), BY_LANGUAGE.get(self.language or "", "")}
        return _only(codes & offered or codes & self.stated or codes & local)

    @cached_property
    def offers(self) -> set[tuple[float, str]]:
        """The prices that the page's ItemList declares, with their currencies."""
        found = set()
        for thing in all_things(self.page.json_ld):
            price = str(thing.get("price", thing.get("lowPrice")))
            if "priceCurrency" in thing and re.fullmatch(r"\d+(?:\.\d+)?", price):
                found.add((float(price), str(thing["priceCurrency"]).upper()))
        return found

    @cached_property
    def stated(self) -> set[str]:
        text = "\n".join(line.text for line in self.page.lines)
        return {
            found[1] or NAMES[found[2]]
            for found in NAMED.finditer(text)
            if STATEMENT.search(text[max(0, found.start() - STATEMENT_CHARS) : found.start()])
        }


def _named(text: str) -> set[str]:
    return {code or NAMES[name] for code, name in NAMED.findall(text)}


def _only(codes: frozenset[str]) -> str | None:
    return next(iter(codes)) if len(codes) == 1 else None
