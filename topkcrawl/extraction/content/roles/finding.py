"""Finds the items' prices, ratings, awards, pros and cons, with the model of roles."""

from topkcrawl.extraction.content.attributes.labels import meaning_of
from topkcrawl.extraction.content.attributes.pairs import Pair
from topkcrawl.extraction.content.item_text import ItemText, sample_of
from topkcrawl.extraction.content.roles.awards import award_mentions
from topkcrawl.extraction.content.roles.figures import price_mentions, rating_mentions
from topkcrawl.extraction.content.roles.mentions import chosen, is_any_likely
from topkcrawl.extraction.content.roles.points import point_mentions
from topkcrawl.extraction.models.trained import RoleModel
from topkcrawl.items import Title

FINDERS = {"award": award_mentions, "price": price_mentions, "rating": rating_mentions}
Found = dict[int, Pair]  # by the item's index


def find_role(role: str, items: dict[int, ItemText], title: Title, model: RoleModel) -> Found:
    """What the items' text gives for one of FINDERS, else what the page's ItemList declares."""
    find, weights = FINDERS[role], model.weights[role]
    declared = {at: item.declared[role] for at, item in items.items() if role in item.declared}
    if (sample := sample_of(items)) and not is_any_likely(find(sample, title), weights):
        return declared
    mentions = find(items, title)
    # The page's own label is enough, however few items have it: "Pricing: Plans start at $9".
    labelled = {m.at: m.pair for m in reversed(mentions) if meaning_of(m.pair.label) == role}
    return declared | labelled | chosen(mentions, weights, len(items))


def find_points(items: dict[int, ItemText], title: Title, model: RoleModel) -> dict[str, Found]:
    """The pros, and the cons of a list that has pros. A run that seems to be both is neither."""
    weights = model.weights["pros"]
    if (sample := sample_of(items)) and not is_any_likely(point_mentions(sample, title), weights):
        return {}
    mentions = point_mentions(items, title)
    if not (pros := chosen(mentions, weights, len(items))):
        return {}
    cons = chosen(mentions, model.weights["cons"], len(items))
    for at in [at for at in pros if pros[at] is cons.get(at)]:
        del pros[at], cons[at]
    return {"pros": pros, "cons": cons}
