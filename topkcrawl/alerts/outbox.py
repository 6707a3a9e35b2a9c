"""Puts into words the changes that an alert has yet to deliver."""

from collections.abc import Iterator

from django.db import transaction

from topkcrawl.alerts.filters import Filters
from topkcrawl.alerts.models import Notice
from topkcrawl.alerts.scope import Scope
from topkcrawl.messages import masked
from topkcrawl.records import Json, heading_of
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
            for version, fields in worded.items():
                unworded.filter(version=version).update(**fields)
            unworded.filter(version__in=versions).delete()


def _worded(scope: Scope, versions: list[int]) -> Iterator[tuple[int, Json]]:
    found = Change.objects.filter(version__in=scope.versions.filter(pk__in=versions))
    entities, filters = Entities(), Filters(**scope.alert.filters or {})
    if scope.alert.item:
        found = found.filter(is_about(entities.mentions_named(scope.alert.item)))
    for stored, batch in by_version(found, entities):
        version, rows = batch[0].version, list(map(change_as_json, batch))
        record = version.parsed()
        if not (wanted := filters.passing(rows, record)):
            continue
        heading = f"{version.at:%Y-%m-%d %H:%M} UTC: {heading_of(rows[0])}"
        fields: Json = {"lines": [heading, stored.url, *in_words(rows, record, wanted)]}
        if scope.alert.secret:
            fields["changes"] = [row | {"url": masked(row["url"])} for row in wanted]
        yield version.pk, fields
