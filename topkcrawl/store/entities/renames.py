"""Turns the exit and the arrival of one entity into a rename."""

from topkcrawl.records import RankedList
from topkcrawl.store.diff import NAME, Difference, earlier_indexes
from topkcrawl.store.entities.lookup import Entities, ListEntities
from topkcrawl.store.models import Change


def with_renames(
    list_id: int, old: RankedList, new: RankedList
) -> tuple[RankedList, list[Difference]]:
    """The old record under the new names, and a change for each of those."""
    stayed = earlier_indexes(old, new)
    if len(stayed) in (len(old.items), len(new.items)):
        return old, []
    entities, kept = Entities().of_list(list_id), set(stayed.values())
    come = {e: new.items[at] for at, e in enumerate(entities.of_items(new)) if at not in stayed}
    items, changes = list(old.items), []
    for at, entity in enumerate(entities.of_items(old)):
        item, successor = items[at], come.pop(entity, None) if entity and at not in kept else None
        if successor and (now := successor.name) != item.name:
            ranks = item.stated_rank, successor.stated_rank, successor.rank
            changes.append(Difference("changed", now, item.name, now, NAME, *ranks))
            items[at] = item.replace(name=now)
    return old.replace(items=items), changes


def fold_renames(batch: list[Change], entities: ListEntities) -> list[Change]:
    """Shows as renames what was recorded before two names were known to be one. Saves nothing."""
    left = {entities.of_name(c.name, c.mention_id): c for c in batch if c.kind == "removed"}
    needless = set()
    for come in [change for change in batch if change.kind == "added"]:
        entity = entities.of_name(come.name, come.mention_id)
        if entity and (gone := left.pop(entity, None)) and gone.name != come.name:
            was, rank = gone.name, come.new
            come.kind, come.attribute, come.old, come.new = "changed", NAME, was, come.name
            gone.kind, gone.name, gone.new = "moved", come.name, rank
            gone.mention_id = come.mention_id
            come.old_stated_rank, gone.new_stated_rank = gone.old_stated_rank, come.new_stated_rank
            if gone.old == rank:
                needless.add(gone.pk)
    return [change for change in batch if change.pk not in needless]
