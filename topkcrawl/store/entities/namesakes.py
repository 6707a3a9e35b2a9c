"""Gives each of a list's namesakes a mention of its own.

A name that means one thing in a list has one mention, with no trait. Where it means several, each
has a mention with a trait: the cell or the link that tells it from the others.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from topkcrawl.records import RankedList
from topkcrawl.store.entities.words import WORKS
from topkcrawl.store.models import Change, Mention
from topkcrawl.store.traits import CREATOR, MAX_COMPARISONS, Traits, are_two_things, cells_agree


def by_name(mentions: Iterable[Mention]) -> defaultdict[str, list[Mention]]:
    found = defaultdict(list)
    for mention in mentions:
        found[mention.name].append(mention)
    return found


def mentions_of(record: RankedList, mentions: Iterable[Mention]) -> list[Mention | None]:
    """Each item's mention, among those of its list."""
    named, traits = by_name(mentions), Traits(record)
    return [_mention_of(traits, at, named[item.name]) for at, item in enumerate(record.items)]


def traits_for(
    old: RankedList, new: RankedList, stayed: dict[int, int], mentions: list[Mention]
) -> list[str]:
    """Each new item's trait, or "". `stayed` has the old index for each new one.

    A mention whose name proves to have a second meaning is given its trait, and saved.
    """
    before, after, named = Traits(old), Traits(new), by_name(mentions)
    earlier, traits = _indexes(old), [""] * len(new.items)
    for name, later in _indexes(new).items():
        olds, own = earlier[name], named[name]
        gone = set(olds).difference(map(stayed.get, later))
        others = [(after, at) for at in later] + [(before, at) for at in gone]
        if len(others) ** 2 > MAX_COMPARISONS:
            others = []
        rivals = {at: _rival_traits(after, at, others) for at in later}
        is_first_clash = not any(mention.trait for mention in own)
        if is_first_clash and own:
            if not olds and _is_another_work(own[0], after, later):
                _set_trait(own[0], own[0].known.qualifier)
            elif any(rivals.values()):
                _set_trait(own[0], _trait_of_first(own[0], before, olds, after, later, others))
        if not any(rivals.values()) and not any(mention.trait for mention in own):
            continue
        for at in later:
            unique = [trait for trait in after.of(at) if trait not in rivals[at]]
            kept = _mention_of(before, stayed[at], own) if stayed.get(at) in olds else None
            if kept and kept.trait in after.of(at):
                traits[at] = kept.trait
            else:
                known = [mention.trait for mention in own if mention.trait in unique]
                traits[at] = next(iter(known + unique), "")
    return traits


def _mention_of(traits: Traits, at: int, namesakes: Sequence[Mention]) -> Mention | None:
    if len(namesakes) > 1:
        by_trait = {mention.trait: mention for mention in namesakes}
        for trait in [*reversed(traits.of(at)), ""]:  # a link says more than a cell
            if trait in by_trait:
                return by_trait[trait]
    return next(iter(namesakes), None)


def _indexes(record: RankedList) -> defaultdict[str, list[int]]:
    found = defaultdict(list)
    for at, item in enumerate(record.items):
        found[item.name].append(at)
    return found


def _rival_traits(traits: Traits, at: int, namesakes: list[tuple[Traits, int]]) -> set[str]:
    """The traits of those of the item's namesakes that are other things."""
    return {
        trait
        for other, index in namesakes
        if (other, index) != (traits, at) and are_two_things(traits, at, other, index)
        for trait in other.of(index)
    }


def _is_another_work(mention: Mention, traits: Traits, indexes: list[int]) -> bool:
    """Whether a name that had left the list is back with another creator."""
    creators = [traits.cells(at).get(CREATOR, "") for at in indexes]
    is_work = mention.known.kind in WORKS
    return is_work and not any(cells_agree(mention.known.qualifier, each) for each in creators)


def _trait_of_first(
    mention: Mention,
    before: Traits,
    earlier: list[int],
    after: Traits,
    later: list[int],
    namesakes: list[tuple[Traits, int]],
) -> str:
    """The trait of the item that the mention has meant so far."""
    traits, indexes = (before, earlier) if earlier else (after, later)
    at = next((i for i in indexes if mention.known.qualifier in traits.of(i)), indexes[0])
    rivals = _rival_traits(traits, at, namesakes)
    return next((trait for trait in traits.of(at) if trait not in rivals), "")


def _set_trait(mention: Mention, trait: str) -> None:
    mention.trait = trait
    mention.save(update_fields=["trait"])
    Change.objects.filter(list=mention.list_id, name=mention.name).update(mention=mention)
