"""Finds the items that a query names."""

from collections.abc import Iterable

from topkcrawl.portal.responses import Data
from topkcrawl.portal.serializers import item_facts
from topkcrawl.search.matching import Hit, search
from topkcrawl.search.query import Query
from topkcrawl.search.spelling import MIN_LETTERS
from topkcrawl.store.entities.lookup import Entities
from topkcrawl.store.index import tables as index
from topkcrawl.store.index.names import read_name
from topkcrawl.store.index.vocabulary import is_english, listed_nouns, stem
from topkcrawl.store.models import Mention

MAX_ITEMS = 8
MAX_WORDS = 4
LISTS_FOR_FACTS = 3


def find_items(text: str, hits: list[Hit], *, anywhere: bool) -> list[Data]:
    """The items that matched in `hits`, and with `anywhere` all others of that name."""
    entities = Entities()
    named = entities.named(text) if anywhere else []
    matched = [hit.item["entity"] for hit in hits if hit.item]
    ids = list(dict.fromkeys(filter(None, [*matched, *named])))[:MAX_ITEMS]
    return list(filter(None, (_item(entity, entities) for entity in ids)))


def items_like(text: str, query: Query) -> list[Data]:
    """The items that have the query's most distinctive word, to offer as near misses."""
    if query.k or query.wants or len(words := read_name(text).words) > MAX_WORDS:
        return []
    distinctive = [
        word
        for word in words
        if len(word) >= MIN_LETTERS
        and stem(word) in query.subject
        and stem(word) not in listed_nouns()
        if index.has_word("items", word)
    ]
    if not distinctive:
        return []
    word = min(distinctive, key=is_english)
    return find_items(word, search(word, MAX_ITEMS), anywhere=False)


def _item(entity: str, entities: Entities) -> Data | None:
    mentions = entities.mentions([entity]).order_by("pk")
    current = mentions.filter(left_at=None)
    if not (first := current.first() or mentions.first()):
        return None
    lists = current.values("list").distinct().count()
    found = {"entity": entity, "name": first.name, "lists": lists, "title": first.list.title}
    found["section"] = first.list.record.section
    return found | _facts(current[:LISTS_FOR_FACTS])


def _facts(mentions: Iterable[Mention]) -> Data:
    """The first picture, price and rating that the item's lists give."""
    facts: Data = dict.fromkeys(("image", "price", "rating"))
    for mention in mentions:
        record = mention.list.record
        for item in (item for item in record.items if item.name == mention.name):
            facts = {key: facts[key] or new for key, new in item_facts(record, item).items()}
    return facts
