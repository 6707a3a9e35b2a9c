"""Reads entities from the store, with the alias file laid over them.

The file is never written into the tables, so an edit takes effect at once, and can be undone.
"""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from django.db.models import Q, QuerySet

from topkcrawl.errors import BadInput
from topkcrawl.messages import printable
from topkcrawl.store import Record
from topkcrawl.store.entities.aliases import Aliases, current_aliases, spelling_of
from topkcrawl.store.entities.clues import name_term, without_maker
from topkcrawl.store.entities.joining import batches
from topkcrawl.store.entities.mentions import catch_up
from topkcrawl.store.entities.namesakes import by_name, mentions_of
from topkcrawl.store.entities.topics import short_hash
from topkcrawl.store.index.names import read_name
from topkcrawl.store.index.vocabulary import stem
from topkcrawl.store.models import KnownName, Mention
from topkcrawl.text import well_formed

logger = logging.getLogger(__name__)


class Named(NamedTuple):
    """A mention, with its entity."""

    pk: int
    name: str
    trait: str
    entity: str


class ListEntities:
    """The entities of the items that one list has or had."""

    def __init__(self, mentions: list[Named]) -> None:
        self.mentions, self.by_name = mentions, by_name(mentions)

    def of_items(self, record: Record) -> list[str | None]:
        return [found.entity if found else None for found in mentions_of(record, self.mentions)]

    def of_name(self, name: str, mention_id: int | None = None) -> str | None:
        """`mention_id` chooses among namesakes. Without it, the first of them is meant."""
        return next((m.entity for m in self.by_name[name] if mention_id in (None, m.pk)), None)


class Entities:
    """Make one for each question: it holds what the alias file meant at that moment."""

    def __init__(self) -> None:
        self.aliases = _aliases()
        self.joined: dict[str, str] = {}  # by the store's id
        self.parted: dict[str, str] = {}  # by spelling
        self._apply_aliases()

    @classmethod
    def of_whole_store(cls) -> "Entities":
        catch_up()
        return cls()

    def of_list(self, list_id: int) -> "ListEntities":
        fields = ("pk", "name", "trait", "spelling", "known__entity")
        rows = Mention.objects.filter(list=list_id).order_by("pk").values_list(*fields)
        if not (found := list(rows)):
            catch_up([list_id])
            found = list(rows.all())
        return ListEntities(
            [Named(pk, name, trait, self._entity(*rest)) for pk, name, trait, *rest in found]
        )

    def added_to(self, record: Record, list_id: int) -> Record:
        items = zip(record["items"], self.of_list(list_id).of_items(record), strict=True)
        return record | {"items": [item | {"entity": entity} for item, entity in items]}

    def named(self, text: str) -> list[str]:
        """What a name or an id may mean: by its very spelling first, then by number of lists."""
        text = printable(well_formed(text))
        if entity := self.with_id(text.strip()):
            return [entity]
        name, group = read_name(text), self.aliases.group_of(spelling_of(text))
        exact = self._counted(Mention.objects.filter(spelling__in=group))
        known = KnownName.objects.filter(terms__text=name_term(name.key))
        known = known.filter(remark__in=("", name.remark)) if name.remark else known
        others = self._counted(Mention.objects.filter(known__in=known))
        return list(dict.fromkeys([*exact, *others])) or self._counted(_named_otherwise(name.words))

    def with_id(self, entity: str) -> str | None:
        """Today's id for one that was ever given out."""
        if entity in self.parted.values():
            return entity
        known = entity.isalnum() and KnownName.objects.filter(issued=entity).first()
        return self.joined.get(known.entity, known.entity) if known else None

    def mentions(self, entities: Iterable[str]) -> QuerySet[Mention]:
        wanted = set(entities)
        stored = wanted | {old for old, new in self.joined.items() if new in wanted}
        own = [spelling for spelling, entity in self.parted.items() if entity in wanted]
        known = KnownName.objects.filter(entity__in=stored)
        usual = Q(known__in=known) & ~Q(spelling__in=list(self.parted))
        return Mention.objects.filter(usual | Q(spelling__in=own))

    def _entity(self, spelling: str, stored: str) -> str:
        return self.parted.get(spelling) or self.joined.get(stored, stored)

    def _counted(self, mentions: QuerySet[Mention]) -> list[str]:
        rows = mentions.order_by("pk").values_list("spelling", "known__entity")
        return [entity for entity, _ in Counter(self._entity(*row) for row in rows).most_common()]

    def _apply_aliases(self) -> None:
        stored = defaultdict(list)
        for batch in batches({s for groups in self.aliases for group in groups for s in group}):
            rows = Mention.objects.filter(spelling__in=batch).order_by("known__entity")
            for spelling, entity in rows.values_list("spelling", "known__entity").distinct():
                stored[spelling].append(entity)
        for group in self.aliases.same:
            ids = [self.joined.get(e, e) for spelling in group for e in stored[spelling]]
            self.joined = {old: ids[0] if new in ids else new for old, new in self.joined.items()}
            self.joined |= dict.fromkeys(ids, ids[0])
        for spellings in self.aliases.different:
            taken: set[str] = set()
            for group in map(self.aliases.group_of, spellings):
                now = {self._entity(s, entity) for s in group for entity in stored[s]}
                if now & taken:
                    self.parted |= dict.fromkeys(group, short_hash("parted", group[0]))
                taken |= now


def _named_otherwise(words: tuple[str, ...]) -> QuerySet[Mention]:
    """For a name that no list uses: the same with or without its maker, or what it offers."""
    if not words:
        return Mention.objects.none()
    text, products = " ".join(words), KnownName.objects.filter(kind="")
    offering = KnownName.objects.filter(words__startswith=f"{text} ").exclude(offer="")
    fitting = [  # "HubSpot CRM" for "HubSpot"
        name.pk
        for name in offering[:100]
        if len(name.words.split()) <= len(words) + len(name.offer.split())
    ]
    fitting += [  # "Apple AirPods" for "AirPods"
        name.pk
        for name in products.filter(words__endswith=f" {text}")[:100]
        if tuple(without_maker(name.words.split())) == words
    ]
    shorter = Q(words=" ".join(words[:-1]), subject=stem(words[-1]))
    shorter |= Q(words=" ".join(without_maker(words)))
    fitting += products.filter(shorter).exclude(words="").values_list("pk", flat=True)[:100]
    return Mention.objects.filter(known__in=fitting)


def _aliases() -> Aliases:
    """A slip in the file must not cost a crawl its lists, or the portal its pages."""
    try:
        return current_aliases()
    except BadInput as error:
        _warn_once(str(error))
        return Aliases()


@lru_cache(maxsize=1)
def _warn_once(fault: str) -> None:
    logger.warning("The aliases are not used: %s", fault)
