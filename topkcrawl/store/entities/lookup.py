"""Reads entities from the store, with the alias file laid over them.

The file is never written into the tables, so an edit takes effect at once, and can be undone.
"""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

from django.db.models import F, Q, QuerySet

from topkcrawl.errors import BadInput
from topkcrawl.extraction.knowledge.english import parts_of_speech
from topkcrawl.messages import printable
from topkcrawl.records import Json, RankedList
from topkcrawl.store.database import batches
from topkcrawl.store.entities.aliases import Aliases, current_aliases, spelling_of
from topkcrawl.store.entities.clues import name_term
from topkcrawl.store.entities.namesakes import by_name, mentions_of
from topkcrawl.store.entities.topics import short_hash
from topkcrawl.store.index.names import read_name
from topkcrawl.store.index.vocabulary import is_english, stem
from topkcrawl.store.models import KnownName, Mention
from topkcrawl.text import well_formed

logger = logging.getLogger(__name__)


class ListEntities:
    """The entities of the items that one list has or had."""

    def __init__(self, entities: dict[Mention, str]) -> None:
        self._entities, self._by_name = entities, by_name(entities)

    def of_items(self, record: RankedList) -> list[str | None]:
        return [self._entities[m] if m else None for m in mentions_of(record, self._entities)]

    def of_name(self, name: str, mention_id: int | None = None) -> str | None:
        """The entity of that name. Of namesakes it is the first, unless `mention_id` chooses."""
        meant = (mention for mention in self._by_name[name] if mention_id in (None, mention.pk))
        return next(map(self._entities.get, meant), None)


class Entities:
    """Looks up entities. Make one for each question, since it reads the alias file only once."""

    def __init__(self) -> None:
        self.aliases = _aliases()
        self.joined: dict[str, str] = {}  # by the store's id
        self.split: dict[str, str] = {}  # by spelling
        self._apply_aliases()

    def of_list(self, list_id: int) -> ListEntities:
        mentions: QuerySet[Any] = Mention.objects.filter(list=list_id).order_by("pk")
        mentions = mentions.annotate(entity=F("known__entity"))
        return ListEntities({m: self._entity(m.spelling, m.entity) for m in mentions})

    def added_to(self, record: RankedList, list_id: int) -> Json:
        """The record as JSON, with each item's `entity`."""
        fields = record.to_dict()
        for item, entity in zip(
            fields["items"], self.of_list(list_id).of_items(record), strict=True
        ):
            item["entity"] = entity
        return fields

    def named(self, text: str) -> list[str]:
        """The entities that a name or an id may mean: exact spellings first, then by lists."""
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
        if entity in self.split.values():
            return entity
        known = entity.isalnum() and KnownName.objects.filter(issued=entity).first()
        return self.joined.get(known.entity, known.entity) if known else None

    def mentions(self, entities: Iterable[str]) -> QuerySet[Mention]:
        wanted = set(entities)
        stored = wanted | {old for old, new in self.joined.items() if new in wanted}
        own = [spelling for spelling, entity in self.split.items() if entity in wanted]
        known = KnownName.objects.filter(entity__in=stored)
        usual = Q(known__in=known) & ~Q(spelling__in=list(self.split))
        return Mention.objects.filter(usual | Q(spelling__in=own))

    def mentions_named(self, text: str) -> QuerySet[Mention]:
        return self.mentions(self.named(text))

    def _entity(self, spelling: str, stored: str) -> str:
        return self.split.get(spelling) or self.joined.get(stored, stored)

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
                    self.split |= dict.fromkeys(group, short_hash("parted", group[0]))
                taken |= now


def _named_otherwise(words: tuple[str, ...]) -> QuerySet[Mention]:
    """The mentions of a name with or without its maker or what it offers, if no list uses it."""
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
        if tuple(_without_maker(name.words.split())) == words
    ]
    shorter = Q(words=" ".join(words[:-1]), subject=stem(words[-1]))
    shorter |= Q(words=" ".join(_without_maker(words)))
    fitting += products.filter(shorter).exclude(words="").values_list("pk", flat=True)[:100]
    return Mention.objects.filter(known__in=fitting)


def _without_maker(words: Sequence[str]) -> Sequence[str]:
    """The "AirPods" of "Apple AirPods". Empty where the rest is no model's name."""
    model = words[1:]
    is_coined = any(len(word) > 3 and word.isalpha() and not is_english(word) for word in model[:1])
    is_numbered = len(model) > 1 and model[0].isalpha() and any(map(str.isdigit, model))
    is_model = (is_coined or is_numbered) and parts_of_speech(words[0])[:1] != ["adj"]
    return model if is_model else ()


def _aliases() -> Aliases:
    """The aliases, or none if the file is faulty: that must not stop a crawl or the portal."""
    try:
        return current_aliases()
    except BadInput as error:
        _warn_once(str(error))
        return Aliases()


@lru_cache(maxsize=1)
def _warn_once(fault: str) -> None:
    logger.warning("The aliases are not used: %s", fault)
