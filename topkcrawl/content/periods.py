"""The time that a price pays for: "$10/month", or "$10" under "Annual fee"."""

import re

from topkcrawl.content.figures import plain_characters
from topkcrawl.content.values import ASIDE, MAX_LABEL_CHARS

# Each period's nouns, which follow "/" or "per", and its adjectives.
WORDS = {
    "hour": ("h|hr|hour|std|stunde|heure|hora|ora|час|小时|時間", "hourly"),
    "day": ("day|tag|jour|día|dia|giorno|день|сутки|天|日", "daily"),
    "night": ("night|nacht|nuit|noche|noite|notte|ночь|晚|泊", "nightly"),
    "week": ("wk|week|woche|semaine|semana|settimana|неделю|周|週", "weekly"),
    "month": (
        "mo|mth|month|monat|mois|mes|mês|mese|мес|месяц|月",
        r"monthly|monatlich\w*|mensuel\w*|mensual|mensal|mensile|ежемесячн\w+|月額",
    ),
    "year": (
        "yr|year|annum|jahr|an|año|ano|anno|год|年",
        r"yearly|annual(?:ly)?|jährlich\w*|annuel\w*|anual|annuale|годов\w+|年額",
    ),
}
PER = r"(?:/\s?|\b(?:per|an?|pro|im|par|por|al|l[ae]|ao|в|за) |\ball['’])"
NOUN = re.compile(
    PER
    + "(?:"
    + "|".join(f"(?P<{period}>{nouns})" for period, (nouns, _) in WORDS.items())
    + r")\b",
    re.IGNORECASE,
)
# "Billed annually" says when the price is paid, not what for.
ADJECTIVE = re.compile(
    r"(?<!billed )(?<!paid )(?<!-)\b(?:"
    + "|".join(f"(?P<{period}>{adjectives})" for period, (_, adjectives) in WORDS.items())
    + r")\b",
    re.IGNORECASE,
)
NOUNS = "|".join(nouns for nouns, _ in WORDS.values())
# "$1 for the first month, then"
INTRODUCTORY = re.compile(
    r"\b(?:first|erste[nrs]?|premi[eè]re?s?|prime(?:r|ir)[oa]?s?|prim[oaie]|перв\w+|for \d+) "
    rf"(?:\w+ )?(?:{NOUNS})\w{{0,2}}\b[^.]{{0,30}}?"
    r"\b(?:then|thereafter|renews at|danach|dann|puis|ensuite|luego|después|depois|poi"
    r"|затем|далее)\b",
    re.IGNORECASE,
)


def period_of(text: str, label: str) -> str | None:
    for words in (ASIDE.sub("", plain_characters(text)), label[:MAX_LABEL_CHARS]):
        if found := NOUN.search(words) or ADJECTIVE.search(words):
            return found.lastgroup
    return None
