"""Keeps alerts and their outbox in step with the store.

A notice is written in the transaction that saves its version. So none depends on a time or on the
order of ids, which a late crawl or a slow commit would upset.
"""

from typing import Any

from django.db.models.signals import post_save, pre_delete
from django.dispatch import receiver

from topkcrawl.alerts.models import Alert, Notice
from topkcrawl.schedules.models import Schedule
from topkcrawl.store.models import Version


@receiver(post_save, sender=Version)
def version_saved(instance: Version, created: bool, **_: Any) -> None:
    if created and instance.list.current is not None:  # a list's first version changes nothing
        alerts = Alert.objects.values_list("pk", flat=True)
        Notice.objects.bulk_create(Notice(alert_id=pk, version=instance) for pk in alerts)


@receiver(pre_delete, sender=Version)
def version_to_be_pruned(instance: Version, **_: Any) -> None:
    """Puts the version's notices into words, so that pruning loses nothing that is unsent."""
    for notice in Notice.objects.filter(version=instance, lines__isnull=True):
        # Only here, or every command that opens the store would load the search.
        from topkcrawl.alerts.outbox import put_into_words
        from topkcrawl.alerts.scope import Scope

        put_into_words(Scope(notice.alert))


@receiver(pre_delete, sender=Schedule)
def schedule_to_be_removed(instance: Schedule, **_: Any) -> None:
    if alert := Alert.of_schedule(instance.name):
        alert.delete()
