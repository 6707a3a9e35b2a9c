"""Puts into words the changes that an alert has yet to deliver."""

from collections.abc import Iterator

from django.db import transaction

from topkcrawl.alerts.models import Notice
from topkcrawl.alerts.scope import Scope
from topkcrawl.store.database import batches
from topkcrawl.store.entities.lookup import Entities
from topkcrawl.store.history import by_version, change_as_json, is_about
from topkcrawl.store.models import Change
from topkcrawl.store.wording import in_words


def put_into_words(scope: Scope) -> None:
    """Fills in the notices' lines, and drops those of which the alert watches nothing.

    Two processes may do this at once.
    """
    unworded = Notice.objects.filter(alert=scope.alert, lines__isnull=True)
    for versions in batches(unworded.values_list("version_id", flat=True)):
        worded = dict(_worded(scope, versions))
        with transaction.atomic():
            for version, lines in worded.items():
                unworded.filter(version=version).update(lines=lines)
            unworded.filter(version__in=versions).delete()


def _worded(scope: Scope, versions: list[int]) -> Iterator[tuple[int, list[str]]]:
    found = Change.objects.filter(version__in=scope.versions.filter(pk__in=versions))
    entities = Entities()
    if scope.alert.item:
        found = found.filter(is_about(entities.mentions_named(scope.alert.item)))
    for stored, batch in by_version(found, entities):
        version = batch[0].version
        heading = f"{version.at:%Y-%m-%d %H:%M} UTC: {version.title}"
        yield version.pk, [heading, stored.url, *in_words(list(map(change_as_json, batch)))]
