"""Takes lists out of sight, shows them again, and deletes them.

A list that is out of sight keeps its versions, but is not among `StoredList.objects` and has no
index entries, labels or mentions. So no search, consensus, item or alert can come upon it.

A *hidden* list is still kept current, and stays hidden until each reason for that is lifted.
A *withdrawn* list returns as soon as a crawl reads it again.
"""

from collections.abc import Callable, Collection

from django.db.models import QuerySet

from topkcrawl.extraction.rules.rule import Rule, rule_for
from topkcrawl.store.database import exclusively
from topkcrawl.store.entities.mentions import replay_versions
from topkcrawl.store.index.tables import forget_lists
from topkcrawl.store.models import (
    Change,
    Hidden,
    HiddenSite,
    KeptPages,
    Label,
    ListTopic,
    Mention,
    SavedResponse,
    StoredList,
)
from topkcrawl.store.versions import make_findable

Lists = QuerySet[StoredList]


def hide(lists: Lists, reason: Hidden) -> None:
    _for_each(lists, lambda one: _change(one, one.hidden_for | reason, one.is_ruled_out))


def show(lists: Lists, reason: Hidden) -> None:
    """Lifts one reason for which these lists are hidden."""
    hidden = lists.exclude(hidden_for=0)
    _for_each(hidden, lambda one: _change(one, one.hidden_for & ~reason, one.is_ruled_out))


def hide_site(site: str) -> None:
    """Hides the site's lists, and those that are found there later."""
    with exclusively(site):
        HiddenSite(site).save()
    hide(StoredList.with_unseen.filter(site=site), Hidden.WITH_SITE)


def show_site(site: str) -> None:
    with exclusively(site):
        HiddenSite.objects.filter(site=site).delete()
    show(StoredList.with_unseen.filter(site=site), Hidden.WITH_SITE)


def withdraw(lists: Lists) -> None:
    lists.update(pages=None)
    _for_each(lists, lambda one: _change(one, one.hidden_for, is_ruled_out=True))


def withdraw_ruled_out(rules: tuple[Rule, ...], among: Collection[int] | None = None) -> int:
    """Withdraws each list, or each of `among`, whose address is ruled out. Returns how many."""
    if not any(rule.no_list for rule in rules):
        return 0
    lists = StoredList.objects.only("url").in_bulk(among).values()
    ruled_out = [each.pk for each in lists if (rule := rule_for(each.url, rules)) and rule.no_list]
    for pk in ruled_out:
        withdraw(StoredList.objects.filter(pk=pk))
    return len(ruled_out)


def settle(stored: StoredList) -> None:
    """Shows or hides a list that has just been read. Call this in the saving transaction."""
    reasons = stored.hidden_for & ~Hidden.WITH_SITE
    if HiddenSite.objects.filter(site=stored.site).exists():
        reasons |= Hidden.WITH_SITE
    _change(stored, reasons, is_ruled_out=False)


def delete(lists: Lists) -> None:
    """Deletes lists for good, with their history and the pages that were kept of them."""
    SavedResponse.objects.filter(id__in=lists.values("addresses__page")).delete()
    _for_each(lists, StoredList.delete)
    KeptPages.objects.filter(lists=None).only("id").delete()


def _for_each(lists: Lists, action: Callable[[StoredList], object]) -> None:
    """Acts on each list in a transaction of its own, during which no crawl saves it."""
    for pk, site in list(lists.values_list("pk", "site")):
        with exclusively(site):
            if stored := StoredList.with_unseen.filter(pk=pk).first():
                action(stored)


def _change(stored: StoredList, hidden_for: int, is_ruled_out: bool) -> None:
    was_shown = not (stored.hidden_for or stored.is_ruled_out)
    if (hidden_for, is_ruled_out) != (stored.hidden_for, stored.is_ruled_out):
        stored.hidden_for, stored.is_ruled_out = hidden_for, is_ruled_out
        stored.save(update_fields=["hidden_for", "is_ruled_out"])
    if hidden_for or is_ruled_out:
        _forget(stored)
    elif not was_shown:
        _forget(stored)
        replay_versions([stored])
        make_findable(stored)


def _forget(stored: StoredList) -> None:
    """Deletes all by which the list is found."""
    forget_lists([stored.pk])
    Change.objects.filter(list=stored).exclude(mention=None).update(mention=None)
    for table in (Label, ListTopic, Mention):
        table.objects.filter(list=stored).delete()
