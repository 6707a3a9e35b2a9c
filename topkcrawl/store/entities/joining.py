"""Gives names their entities, and joins those that prove to be one. Hold the entities' lock."""

from collections import defaultdict
from collections.abc import Sequence

from django.db.models import Exists, OuterRef, Q

from topkcrawl.store.database import BATCH_SIZE, batches
from topkcrawl.store.entities.clues import Clues
from topkcrawl.store.entities.evidence import are_at_odds, is_match
from topkcrawl.store.entities.topics import short_hash
from topkcrawl.store.models import KnownName, Mention, NameTerm

MAX_TRIES = 8  # entities that one name is compared with


def known_names(items: Sequence[Clues]) -> list[KnownName]:
    """Finds or adds each item's KnownName. A new one is an entity of its own until it is joined."""
    wanted = list(map(_row, items))
    rows = KnownName.objects.in_bulk([row.digest for row in wanted], field_name="digest")
    new = {row.digest: row for row in wanted if row.digest not in rows}
    taken: set[str] = set()
    for batch in batches(row.issued for row in new.values()):
        taken.update(KnownName.objects.filter(issued__in=batch).values_list("issued", flat=True))
    for row in new.values():
        row.entity = row.issued = row.digest if row.issued in taken else row.issued
        taken.add(row.issued)
    rows |= {row.digest: row for row in KnownName.objects.bulk_create(new.values(), BATCH_SIZE)}
    names = [rows[row.digest] for row in wanted]
    terms = (
        NameTerm(text=term.text, name=name, is_guess=term.is_guess)
        for clues, name in zip(items, names, strict=True)
        for term in sorted(clues.terms)
    )
    NameTerm.objects.bulk_create(terms, BATCH_SIZE, ignore_conflicts=True)
    return names


def join_matches(items: Sequence[Clues], names: Sequence[KnownName]) -> None:
    """Joins each name with those that share one of its terms and prove to match."""
    met = defaultdict(list)
    for batch in batches({term.text for clues in items for term in clues.terms}):
        for found in NameTerm.objects.filter(text__in=batch).select_related("name"):
            met[found.text].append(found)
    merged: dict[str, str] = {}

    def entity_of(name: KnownName) -> str:
        entity = name.entity
        while entity in merged:
            entity = merged[entity]
        return entity

    for clues, name in zip(items, names, strict=True):
        # Lists on the same subject know best what a name means.
        matches = sorted(
            (
                (found.name.subject != name.subject, term.way, found.name.pk, found.name)
                for term in clues.terms
                for found in met[term.text]
                if found.name.pk != name.pk
                and not (term.is_guess and found.is_guess)
                and is_match(term.way, name, found.name)
            ),
            key=lambda match: match[:3],
        )
        tried: set[str] = set()
        for *_, other in matches:
            ours, theirs = entity_of(name), entity_of(other)
            if ours != theirs and theirs not in tried and len(tried) < MAX_TRIES:
                tried.add(theirs)
                merged |= join(ours, theirs)


def join(one: str, other: str, *, is_proven: bool = False) -> dict[str, str]:
    """Joins two entities, unless something speaks against it. Returns {dropped id: kept id}."""
    names = list(KnownName.objects.filter(entity__in=(one, other)).order_by("pk"))
    ours, theirs = ([name for name in names if name.entity == each] for each in (one, other))
    if not ours or not theirs or (not is_proven and are_at_odds(ours, theirs)):
        return {}
    older, newer = (one, other) if names[0].entity == one else (other, one)
    if _share_a_list(newer, older):
        return {}
    KnownName.objects.filter(entity=newer).update(entity=older)
    return {newer: older}


def join_names(one: int, other: int, *, is_proven: bool = False) -> None:
    """As `join`, for the entities of two known names."""
    entities = set(KnownName.objects.filter(pk__in=(one, other)).values_list("entity", flat=True))
    if len(entities) > 1:
        join(*entities, is_proven=is_proven)


def split_namesakes(list_id: int) -> None:
    """Splits an entity of which the list holds two names at once, or two namesakes."""
    mentions = Mention.objects.filter(list=list_id).select_related("known").order_by("known")
    first: dict[str, KnownName] = {}
    for name in (mention.known for mention in mentions.filter(left_at=None)):
        if first.setdefault(name.entity, name).spelling != name.spelling:
            _split(name)
    namesakes: dict[tuple[str, str], KnownName] = {}
    for mention in mentions.exclude(trait=""):
        name = mention.known
        if namesakes.setdefault((mention.name, name.entity), name).qualifier != name.qualifier:
            _split(name, qualifier=name.qualifier)


def _split(name: KnownName, **also_alike: str) -> None:
    rows = KnownName.objects.filter(entity=name.entity, spelling=name.spelling, **also_alike)
    if oldest := rows.exclude(issued=name.entity).order_by("pk").first():
        rows.update(entity=oldest.issued)


def _share_a_list(one: str, other: str) -> bool:
    """Whether a list has them under two names at once, or has told them apart as namesakes."""
    others = Mention.objects.filter(list=OuterRef("list"), known__entity=other)
    beside = others.filter(left_at=None).exclude(known__spelling=OuterRef("known__spelling"))
    namesakes = others.filter(name=OuterRef("name"))
    shared = Q(Exists(beside), left_at=None) | Q(Exists(namesakes))
    return Mention.objects.filter(shared, known__entity=one).exists()


def _row(clues: Clues) -> KnownName:
    name, concept = clues.name, clues.concept
    spelling = short_hash(name.key, name.remark)
    return KnownName(
        digest=short_hash(spelling, concept.subject, concept.kind, clues.offer, clues.qualifier),
        spelling=spelling,
        words=" ".join(name.words),
        remark=name.remark,
        subject=concept.subject,
        kind=concept.kind,
        offer=clues.offer,
        qualifier=clues.qualifier,
        # From the bare name where that is free, so that it seldom matters which list came first.
        issued=short_hash("entity", concept.kind, "".join(clues.core) or name.key),
    )
