"""Withdraws the lists of pages that the user's rules say have none. Their versions stay."""

from collections.abc import Collection

from django.db import transaction

from topkcrawl.extraction.rules.rule import Rule, rule_for
from topkcrawl.store.entities.mentions import update_mentions
from topkcrawl.store.models import Label, ListTopic, Mention, StoredList
from topkcrawl.store.versions import make_findable


def withdraw(rules: tuple[Rule, ...], among: Collection[int] | None = None) -> int:
    """Hides each list, or each of `among`, whose address is ruled out. Returns how many."""
    if not any(rule.no_list for rule in rules):
        return 0
    lists = StoredList.objects.only("url").in_bulk(among).values()
    ruled_out = [each.pk for each in lists if (rule := rule_for(each.url, rules)) and rule.no_list]
    for pk in ruled_out:
        with transaction.atomic():
            StoredList.objects.filter(pk=pk).update(is_ruled_out=True, pages=None)
            for table in (Label, ListTopic, Mention):
                table.objects.filter(list=pk).delete()
    return len(ruled_out)


def restore(stored: StoredList) -> None:
    """Shows a list again, whose rule is gone since its page gave one. The caller saves `stored`."""
    stored.is_ruled_out = False
    update_mentions(stored.pk, None, stored.record)
    make_findable(stored)
