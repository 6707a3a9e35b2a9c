"""Write the tables of units and currencies with Pint and Babel, which are too slow to load."""

import gzip
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from pathlib import Path

import pint
from babel import Locale, localedata
from babel.core import get_global
from babel.numbers import get_territory_currencies

from topkcrawl.extraction import languages

FOLDER = Path(__file__).parents[1] / "topkcrawl/extraction/content/values"
LANGUAGES = [code for code in languages.having("language.toml") if localedata.exists(code)]
# Base unit, then Pint's name of a unit, then spellings that neither Pint nor CLDR has. Tons,
# gallons and pints are left out: their size depends on the country.
UNITS = {
    "m": {
        "nanometer": "", "micrometer": "", "millimeter": "мм", "centimeter": "см",
        "meter": "metern м", "kilometer": "kms kilometern км 千米", "inch": '″ "', "foot": "′",
        "yard": "yds", "mile": "", "nautical_mile": "NM", "light_year": "",
    },
    "m²": {
        "cm**2": "", "m**2": "sqm qm м2", "km**2": "sqkm squarekm км2", "foot**2": "sqft sqfeet",
        "mile**2": "sqmi sqmiles", "hectare": "га", "acre": "",
    },
    "m³": {
        "milliliter": "ml мл", "cm**3": "cc", "centiliter": "cl", "liter": "l L л", "m**3": "м3",
        "km**3": "cubickm км3", "foot**3": "cuft", "mile**3": "cumi",
    },
    "kg": {
        "microgram": "mcg", "milligram": "мг", "gram": "г", "kilogram": "kgs kilo kilos кг 公斤",
        "metric_ton": "tonne tonnes tonnen toneladas tonnellate т тонн", "megametric_ton": "",
        "ounce": "", "pound": "lbs",
    },
    "s": {
        "millisecond": "мс", "second": "sec secs сек", "minute": "mins мин",
        "hour": "hr hrs std ч", "day": "tage", "week": "", "month": "mo mos", "year": "yr yrs",
    },
    "B": {
        "kilobyte": "kb KB кб", "megabyte": "mb Mo мб", "gigabyte": "gb Go гб",
        "terabyte": "tb To тб", "petabyte": "", "kibibyte": "", "mebibyte": "",
        "gibibyte": "",
        "tebibyte": "", "kilobit": "Kb", "megabit": "Mb", "gigabit": "Gb", "terabit": "Tb",
    },
    "bit/s": {
        "kbit/s": "kbps", "Mbit/s": "mbps Mb/s мбит/с",
        "Gbit/s": "gbps Gb/s гбит/с", "kB/s": "KB/s", "MB/s": "MBps", "GB/s": "GBps",
    },
    "m/s": {"m/s": "м/с", "km/s": "", "km/h": "kph kmh kmph км/ч", "mph": "", "knot": "kn kts"},
    "W": {
        "milliwatt": "", "watt": "w вт", "kilowatt": "kw квт", "megawatt": "МВт",
        "gigawatt": "gw гвт", "horsepower": "bhp", "metric_horsepower": "PS",
    },
    "Wh": {
        "watt_hour": "wh", "kilowatt_hour": "kwh", "megawatt_hour": "", "gigawatt_hour": "gwh",
        "terawatt_hour": "twh", "kilojoule": "", "kilocalorie": "",
    },
    "Ah": {"milliampere_hour": "mah мач", "ampere_hour": "ah"},
    "Hz": {
        "hertz": "hz гц", "kilohertz": "khz кгц", "megahertz": "mhz мгц", "gigahertz": "ghz ггц",
    },
    "N": {"newton": "", "kilonewton": "KN Kn", "meganewton": "", "force_pound": ""},
    "N·m": {"newton * meter": "Nm"},
    "Pa": {
        "pascal": "", "hectopascal": "", "kilopascal": "", "megapascal": "", "bar": "", "psi": "",
    },
    "V": {"volt": "", "kilovolt": ""},
    "°C": {"degree_Celsius": "", "degree_Fahrenheit": ""},
}  # fmt: skip
# Units that CLDR calls something else than Pint does.
CLDR_NAMES = {
    "cm**2": "square-centimeter", "m**2": "square-meter", "km**2": "square-kilometer",
    "foot**2": "square-foot", "mile**2": "square-mile", "cm**3": "cubic-centimeter",
    "m**3": "cubic-meter", "km**3": "cubic-kilometer", "foot**3": "cubic-foot",
    "mile**3": "cubic-mile", "metric_ton": "tonne",
}  # fmt: skip
# Spellings that mean other things as often, or whose size depends on the country.
UNSURE_UNITS = set(
    "a d kt mil mille milles livre livres pfund pond pund libra libras ton tons 分 年 月 日 년 일 "
    "года год".split()
)

TODAY = date(2026, 1, 1)  # fixed, so that the table is the same whenever it is built
# What people write, besides CLDR's signs and full names, in any language.
CURRENCY_WORDS = {
    "USD": "U$|u.s. dollars|U.S.$|usd|美金|долл|долл. США", "EUR": "eur|евро|ユーロ|유로",
    "GBP": "£|gbp|pounds sterling|sterling", "EGP": "E£|EGP£|LE|L.E", "AUD": "AU$|AUD$",
    "CAD": "C$|CAD$|CDN$", "SGD": "S$|SG$", "MXN": "Mex$", "TWD": "NTD|台幣", "CNY": "RMB|人民币",
    "JPY": "円|yenes", "KRW": "원|ウォン", "INR": "रुपये|रुपए|रु", "IDR": "Rp", "MYR": "RM",
    "VND": "đ|đồng|VNĐ|vnđ", "PLN": "zł|złotych|złote", "CZK": "Kč", "TRY": "TL", "UAH": "грн",
    "BRL": "reais", "THB": "บาท", "KES": "KSh|Ksh", "CHF": "Franken|SFr", "RON": "lei",
    "PEN": "S/", "SAR": "ر.س", "AED": "د.إ|Dhs", "BDT": "Tk", "HUF": "forint",
    "JPY CNY": "¥", "CNY TWD HKD": "元", "INR PKR LKR NPR": "Rs|₨", "RUB BYN": "руб|рубля|рублей",
    "SAR QAR OMR YER IRR": "ريال", "SEK NOK DKK ISK": "kr|kronor|kroner|kronen",
}  # fmt: skip
# Other languages' words for a currency that several countries have.
CURRENCY_NOUNS = {
    "dollars": "dólar|dólares|dollari|dolarów|dolar|доллара|долларов|ドル|달러|دولار|डॉलर",
    "dirhams": "درهم",
    "dinars": "دينار",
    "pounds": "جنيه",
}
# Names and signs of currencies that are more often something else.
UNSURE_CURRENCIES = set(
    "pound pounds real reals sol soles som soms mark marks lek kip dram drams gold".split()
)
FORMER_CURRENCIES = ("BGN", "HRK", "SLL", "VEF", "ZWL", "DEM", "FRF")


def unit_table() -> str:
    """Each language and spelling, with its base unit, factor and offset. "any" is every language.

    A spelling that two units share is left out.
    """
    registry = pint.UnitRegistry()
    rows: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
    for base, units in UNITS.items():
        for unit, others in units.items():
            zero, one = (registry.Quantity(number, unit).to(base).magnitude for number in (0, 1))
            own = [("any", word) for word in (f"{registry.Unit(unit):~P}", *others.split())]
            for language, spelling in (*own, *_unit_names(unit)):
                key = unicodedata.normalize("NFKC", spelling).replace(" ", "").replace(".", "")
                if key not in UNSURE_UNITS:
                    rows[language, key].add(f"{base} {one - zero:.12g} {zero:.12g}")
    return "".join(
        f"{language}\t{key}\t{min(meant)}\n"
        for (language, key), meant in sorted(rows.items())
        if len(meant) == 1
    )


def _unit_names(unit: str) -> Iterator[tuple[str, str]]:
    wanted = CLDR_NAMES.get(unit, unit.replace("_", "-"))
    for language in ("en_GB", *LANGUAGES):
        for key, widths in Locale.parse(language)._data["unit_patterns"].items():
            if key.partition("-")[2] == wanted:
                forms = dict(widths.get("long", {}))
                for count in forms.keys() - {"per"}:
                    name = forms[count].replace("{0}", "").strip().lower()
                    yield "any" if language.startswith("en") else language, name


def currency_table() -> str:
    """Each language and spelling, with the currencies that it may mean."""
    own = {
        territory: get_territory_currencies(territory, TODAY)
        for territory in get_global("territory_currencies")
    }
    codes = sorted({code for used in own.values() for code in used} | {*FORMER_CURRENCIES})
    rows: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
    for code in codes:
        rows["any", code].add(code)
        for language in LANGUAGES:
            for name in _currency_names(code, language):
                rows["any" if language == "en" else language, name].add(code)
                if language == "en" and code not in FORMER_CURRENCIES:
                    rows["any", name.split()[-1]].add(code)  # "pesos"
    for name in localedata.locale_identifiers():
        locale = Locale.parse(name)
        home = own.get(locale.territory or "", ())
        for code in codes if name == "en" else home:
            sign = locale.currency_symbols.get(code, "").strip("\u200b\u200e\u200f.")
            if any(unicodedata.category(character) == "Sc" for character in sign):
                rows["any", unicodedata.normalize("NFKC", sign)].add(code)
            elif locale.language in LANGUAGES and (len(sign) > 1 or not sign.isascii()):
                rows[locale.language, sign].add(code)
    for noun, words in CURRENCY_NOUNS.items():
        rows |= {("any", word): rows["any", noun] for word in words.split("|")}
    for meant, words in CURRENCY_WORDS.items():
        for word in words.split("|"):
            rows = defaultdict(set, {key: row for key, row in rows.items() if key[1] != word})
            rows["any", word] = set(meant.split())
    for (language, sign), meant in list(rows.items()):
        if re.fullmatch(r"[A-Z.]{2,4}\$", sign):
            rows[language, sign.replace("$", " $")] = meant
    for territory, used in own.items():  # a country's domain
        rows["domain", territory.lower()].update(used)
    return "".join(
        f"{language}\t{spelling}\t{' '.join(sorted(meant))}\n"
        for (language, spelling), meant in sorted(rows.items())
        if meant and spelling not in UNSURE_CURRENCIES
        if language in ("any", "domain") or meant != rows.get(("any", spelling))
    )


def _currency_names(code: str, language: str) -> set[str]:
    locale = Locale.parse(language)
    plurals = locale._data["currency_names_plural"].get(code, {}).values()
    names = {locale.currencies.get(code, ""), *plurals}
    return {name.lower() for name in names if name and name != code and "(" not in name}


if __name__ == "__main__":
    for file, table in (("units", unit_table()), ("currencies", currency_table())):
        (FOLDER / f"{file}.tsv.gz").write_bytes(gzip.compress(table.encode(), mtime=0))
