"""Writes random words and tags in the style of one synthetic site."""

import tomllib
from datetime import date, timedelta
from html import escape
from importlib.resources import files
from random import Random
from typing import TypeVar

T = TypeVar("T")
WORDS = tomllib.loads((files(__package__) / "words.toml").read_text(encoding="utf-8"))
MARK = "\u2060"  # follows each title, and is no part of a line's text
TITLE_TAGS = ("h2", "h3", "h3", "h4", "h5", "div", "div", "p", "span")
DATE_FORMS = (
    "%B %d, %Y", "%A, %B %d, %Y", "%d %B %Y", "%b %d", "%a %d %b", "%m/%d/%Y", "%d.%m.%Y",
    "%Y-%m-%d", "%A, %B %d", "%m/%d/%y", "%B %d", "%d/%m/%Y", "%b %d, %Y",
)  # fmt: skip


class Writer:
    def __init__(self, random: Random) -> None:
        self.random = random
        self.is_foreign = self.chance(0.3)  # in a language whose words we do not know
        self.naming = random.choices(("plain", "hashed", "none"), (6, 2, 2))[0]
        self.date_form = self.one(*DATE_FORMS)
        self.has_slugs, self.is_title_case = self.chance(0.65), self.chance(0.4)
        self.day = date(2024, 1, 1) + timedelta(random.randrange(700))
        self.step = self.one(-9, -1, 1, 2, 14, 30)
        self.title_form = self.form("title", *TITLE_TAGS)  # the usual one

    def chance(self, share: float) -> bool:
        return self.random.random() < share

    def one(self, *options: T) -> T:
        return self.random.choice(options)

    def count(self, low: int, high: int) -> range:
        return range(self.random.randint(low, high))

    def phrase(self, kind: str, table: str | None = None) -> str:
        text: str = self.one(*(WORDS[table] if table else WORDS)[kind].split("|"))
        if self.is_foreign:
            return " ".join(self.word() for _ in text.split()).capitalize()
        return escape(text)

    def word(self) -> str:
        return "".join(self.one(*WORDS["syllables"].split("|")) for _ in self.count(1, 4))

    def words(self, low: int, high: int) -> str:
        plain = WORDS["plain"].split("|")
        words = (
            self.word() if self.is_foreign or self.chance(0.2) else self.one(*plain)
            for _ in self.count(low, high)
        )
        return " ".join(words).capitalize()

    def name(self, low: int = 2, high: int = 2) -> str:
        return " ".join(self.word() for _ in self.count(low, high)).title()

    def prose(self, low: int, high: int) -> str:
        return " ".join(f"{self.words(7, 20)}." for _ in self.count(low, high))

    def title(self, kind: str) -> str:
        if kind == "shop":
            return self.name(1, self.one(1, 2, 3))
        if kind == "doctor":
            return self.one("Dr. {}", "{}, MD", "{}", "Prof. Dr. {}").format(self.name(2, 3))
        if kind == "department":
            return self.name(1, 2) if self.chance(0.7) else self.words(2, 5)
        if kind == "notice" and self.chance(0.9):
            return self.phrase("meeting")
        text = self.words(*{"headline": (3, 15), "offer": (2, 8)}.get(kind, (2, 7)))
        if kind == "offer" and self.chance(0.5):
            text = f"{self.one(10, 20, 50)}% off {text.lower()}"
        text += self.one(*[""] * 20, "!", "?", " 2025", ".", f": {self.words(2, 6)}", " on May 4")
        return text.title() if self.is_title_case else text

    def date(self) -> str:
        self.day += timedelta(self.step)
        return self.day.strftime(self.date_form)

    def clock(self) -> str:
        hour = self.random.randint(1, 9)
        return f"1{hour}:30" if self.is_foreign else f"{hour}:00 pm"

    def street(self) -> str:
        return f"{self.random.randint(1, 900)} {self.name(1, 1)} {self.one('Street', 'Ave', 'Way')}"

    def phone(self) -> str:
        return f"(555) 010-{self.random.randint(1000, 9999)}"

    def address(self, folder: str, title: str) -> str:
        slug = "-".join(title.lower().split())
        number = self.random.randrange(99999)
        return f"/{folder}/{slug}" if self.has_slugs else f"/{folder}.php?id={number}"

    def class_for(self, role: str) -> str:
        if self.naming == "none" or self.chance(0.15):
            return ""
        name = self.word() if self.naming == "hashed" else None
        return f' class="{name or self.one(*WORDS["classes"][role].split("|"))}"'

    def form(self, role: str, *tags: str) -> str:
        """A template of an element, with `{}` for its content, for all records to share."""
        tag = self.one(*tags)
        return f"<{tag}{self.class_for(role)}>{{}}</{tag}>"

    def box(self, role: str, content: str, *tags: str) -> str:
        return self.form(role, *(tags or ("div",))).format(content)


def link(address: str, content: str) -> str:
    return f'<a href="{escape(address)}">{content}</a>'
