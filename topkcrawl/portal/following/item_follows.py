"""Which items a member follows today.

A follow holds on to the name that the item went by. When items merge it leads to the merged one,
and when an item splits, to the part that has the name.
"""

from collections import Counter

from topkcrawl.portal.models import FollowedItem
from topkcrawl.store.entities.aliases import spelling_of
from topkcrawl.store.entities.lookup import Entities


def item_follows(user_id: int | None, entities: Entities) -> dict[str, list[FollowedItem]]:
    """By today's id, the oldest first. After a merge, one item may have several."""
    found: dict[str, list[FollowedItem]] = {}
    for follow in FollowedItem.objects.filter(user__pk=user_id).order_by("since", "pk"):
        entity = entities.parted.get(spelling_of(follow.name)) or entities.with_id(follow.entity)
        found.setdefault(entity or follow.entity, []).append(follow)
    return found


def follows_item(user_id: int | None, entity: str) -> bool:
    return user_id is not None and entity in item_follows(user_id, Entities())


def new_follow(user_id: int | None, entity: str, entities: Entities) -> FollowedItem | None:
    """Not yet saved. None if no list has or had the item."""
    mentions = list(entities.mentions([entity]).select_related("known").order_by("pk"))
    if not (mentions := [m for m in mentions if not m.left_at] or mentions):
        return None
    uses = Counter(mention.name for mention in mentions)
    usual = min(mentions, key=lambda mention: (-uses[mention.name], len(mention.name)))
    return FollowedItem(user_id=user_id, entity=usual.known.issued, name=usual.name)
