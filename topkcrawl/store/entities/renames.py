"""An item under a new name has not left its list."""

from collections.abc import Mapping

from topkcrawl.store import Record
from topkcrawl.store.diff import NAME, Difference, items_by_name
from topkcrawl.store.entities.lookup import Entities
from topkcrawl.store.models import Change


def with_renames(list_id: int, old: Record, new: Record) -> tuple[Record, list[Difference]]:
    """The old record under the new names, and a change for each of those."""
    before, after = items_by_name(old), items_by_name(new)
    if before.keys() <= after.keys() or after.keys() <= before.keys():
        return old, []
    entities = Entities().of_list(list_id)
    come = {entities.get(item["name"]): item for key, item in after.items() if key not in before}
    items, changes = [], []
    for key, item in before.items():
        entity = entities.get(was := item["name"])
        if key not in after and entity and (successor := come.pop(entity, None)):
            now, stated = successor["name"], (item.get("stated_rank"), successor.get("stated_rank"))
            changes.append(Difference("changed", now, was, now, NAME, *stated))
            items.append(item | {"name": now})
        else:
            items.append(item)
    return old | {"items": items}, changes


def fold_renames(batch: list[Change], entities: Mapping[str, str]) -> list[Change]:
    """For changes that were recorded before their two names were known to be one. Saves nothing."""
    left = {entities.get(change.name): change for change in batch if change.kind == "removed"}
    needless = set()
    for come in [change for change in batch if change.kind == "added"]:
        entity = entities.get(come.name)
        if entity and (gone := left.pop(entity, None)):
            was, rank = gone.name, come.new
            come.kind, come.attribute, come.old, come.new = "changed", NAME, was, come.name
            gone.kind, gone.name, gone.new = "moved", come.name, rank
            come.old_stated_rank, gone.new_stated_rank = gone.old_stated_rank, come.new_stated_rank
            if gone.old == rank:
                needless.add(gone.pk)
    return [change for change in batch if change.pk not in needless]
