"""Gives names their entities, and joins those that prove to be one. Hold the entities' lock."""

from collections import defaultdict
from collections.abc import Container, Iterable, Sequence

from django.db.models import Exists, F, OuterRef, Q, Window
from django.db.models.functions import RowNumber

from topkcrawl.store.database import BATCH_SIZE, batches
from topkcrawl.store.entities.clues import Clues, Term, read_names
from topkcrawl.store.entities.evidence import (
    LIKELY,
    all_match,
    are_at_odds,
    is_longer_form,
    likeness,
)
from topkcrawl.store.entities.topics import short_hash
from topkcrawl.store.models import KnownName, Mention, NameTerm

MAX_TRIES = 8  # entities that one name is compared with
MAX_HOLDERS = 50  # names that are read for one term


def known_names(items: Sequence[Clues]) -> list[KnownName]:
    """Finds or adds each item's KnownName. A new one is an entity of its own until it is joined."""
    wanted = list(map(as_row, items))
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
    for row, name in zip(wanted, names, strict=True):
        if row.text != name.text and read_names(row.text)[1]:  # it gives a former name
            name.text = row.text
            name.save(update_fields=["text"])
    terms = (
        NameTerm(text=term.text, name=name, is_guess=term.is_guess)
        for clues, name in zip(items, names, strict=True)
        for term in sorted(clues.terms)
    )
    NameTerm.objects.bulk_create(terms, BATCH_SIZE, ignore_conflicts=True)
    return names


def join_matches(items: Sequence[Clues], names: Sequence[KnownName]) -> None:
    """Joins each name with those that share one of its terms and prove to match."""
    met, merged = _holders({term for clues in items for term in clues.terms}), dict[str, str]()
    beside = {name.pk for name in names}
    for clues, name in zip(items, names, strict=True):
        others = {o for term in clues.terms for o in met[term] if o.pk not in beside}
        linked = {o for t in clues.terms if t.is_link for o in met[t] if is_longer_form(name, o)}
        _join_likeliest(name, others, merged, linked)


def judge_again(entities: Iterable[str]) -> None:
    """Parts each entity's names, and joins those that still match. A parted one gets its own id."""
    joined = KnownName.objects.exclude(entity=F("issued")).values_list("entity", flat=True)
    due = {entity for batch in batches(entities) for entity in joined.filter(entity__in=batch)}
    for entity in sorted(due):
        rows, merged = KnownName.objects.filter(entity=entity), dict[str, str]()
        names = list(rows.order_by("pk"))
        rows.update(entity=F("issued"))
        for at, name in enumerate(names):
            name.entity = name.issued
            if proven := [each for each in names[:at] if name.proof and each.proof == name.proof]:
                merged |= join(name.pk, proven[0].pk, is_kept=True)
            _join_likeliest(name, names[: min(at, MAX_HOLDERS)], merged)


def _holders(terms: set[Term]) -> dict[Term, list[KnownName]]:
    """For each term, the oldest names that it meets."""
    found = defaultdict(list)
    place = Window(RowNumber(), partition_by=["text", "is_guess"], order_by="name_id")
    for are_guesses in (False, True):
        for batch in batches({term.text for term in terms if not (are_guesses and term.is_guess)}):
            rows = NameTerm.objects.filter(text__in=batch, is_guess=are_guesses)
            for row in rows.alias(at=place).filter(at__lte=MAX_HOLDERS).select_related("name"):
                found[row.text, are_guesses].append(row.name)
    return {t: found[t.text, False] + ([] if t.is_guess else found[t.text, True]) for t in terms}


def _join_likeliest(
    name: KnownName,
    others: Iterable[KnownName],
    merged: dict[str, str],
    linked: Container[KnownName] = (),
) -> None:
    """`merged` has the joins since the names were read, and gains the new ones."""

    def entity_of(name: KnownName) -> str:
        entity = name.entity
        while entity in merged:
            entity = merged[entity]
        return entity

    apart = (other for other in others if entity_of(other) != entity_of(name))
    chances = {other: 1 if other in linked else likeness(name, other) for other in apart}
    likely = (other for other, chance in chances.items() if chance >= LIKELY)
    tried: set[str] = set()
    # Lists on the same subject know best what a name means.
    for other in sorted(likely, key=lambda o: (o.subject != name.subject, -chances[o], o.pk)):
        if entity_of(other) not in (entity_of(name), *tried) and len(tried) < MAX_TRIES:
            tried.add(entity_of(other))
            merged |= join(name.pk, other.pk, is_linked=other in linked)


def join(one: int, other: int, *, is_linked: bool = False, is_kept: bool = False) -> dict[str, str]:
    """Joins two names' entities, unless something speaks against it. Returns {dropped id: kept id}.

    They have one link, or a list has kept an item under both: only the latter needs no more check.
    """
    both = KnownName.objects.filter(pk__in=(one, other))
    names = list(KnownName.objects.filter(entity__in=both.values("entity")).order_by("pk"))
    older = names[0].entity
    ours, theirs = ([n for n in names if (n.entity == older) == side] for side in (True, False))
    proven = _proven_alike(names, (one, other)) if is_linked or is_kept else []
    if theirs:
        agree = is_kept or (not are_at_odds(ours, theirs) and all_match(ours, theirs))
        if not agree or _share_a_list(theirs[0].entity, older):
            return {}
        KnownName.objects.filter(entity=theirs[0].entity).update(entity=older)
    KnownName.objects.bulk_update(proven, ["proof"], BATCH_SIZE)
    return {name.entity: older for name in theirs[:1]}


def _proven_alike(names: list[KnownName], pair: tuple[int, int]) -> list[KnownName]:
    """Gives one `proof` to the two names, and to those that had theirs. Saves nothing."""
    proofs = {name.proof for name in names if name.pk in pair} - {""}
    proven = [name for name in names if name.pk in pair or name.proof in proofs]
    for name in proven:
        name.proof = proven[0].digest
    return proven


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
        rows.update(entity=oldest.issued, proof="")


def _share_a_list(one: str, other: str) -> bool:
    """Whether a list has them under two names at once, or has told them apart as namesakes."""
    others = Mention.objects.filter(list=OuterRef("list"), known__entity=other)
    beside = others.filter(left_at=None).exclude(known__spelling=OuterRef("known__spelling"))
    namesakes = others.filter(name=OuterRef("name"))
    shared = Q(Exists(beside), left_at=None) | Q(Exists(namesakes))
    return Mention.objects.filter(shared, known__entity=one).exists()


def as_row(clues: Clues) -> KnownName:
    name, concept = clues.name, clues.concept
    spelling = short_hash(name.key, name.remark)
    return KnownName(
        digest=short_hash(spelling, concept.subject, concept.kind, clues.offer, clues.qualifier),
        spelling=spelling,
        text=clues.text,
        concept=" ".join(clues.usual + concept.words),
        words=" ".join(name.words),
        remark=name.remark,
        subject=concept.subject,
        kind=concept.kind,
        offer=clues.offer,
        qualifier=clues.qualifier,
        # From the bare name where that is free, so that it seldom matters which list came first.
        issued=short_hash("entity", concept.kind, "".join(clues.core) or name.key),
    )
