"""Puts into words the changes that an alert has yet to deliver."""

from collections.abc import Iterable

from django.db import transaction

from topkcrawl.alerts.models import Notice
from topkcrawl.alerts.scope import Scope
from topkcrawl.store.history import change_as_json, changes
from topkcrawl.store.wording import in_words

WORDED_AT_ONCE = 500


def put_into_words(scope: Scope) -> None:
    """Drops the notices of which the alert watches nothing. Two processes may do this at once."""
    unworded = Notice.objects.filter(alert=scope.alert, lines__isnull=True)
    versions = list(unworded.values_list("version_id", flat=True))
    for start in range(0, len(versions), WORDED_AT_ONCE):
        some = versions[start : start + WORDED_AT_ONCE]
        worded = _worded(scope, some)
        with transaction.atomic():
            for version, lines in worded.items():
                unworded.filter(version=version).update(lines=lines)
            unworded.filter(version__in=some).delete()


def _worded(scope: Scope, versions: Iterable[int]) -> dict[int, list[str]]:
    times = dict(scope.versions.filter(pk__in=versions).values_list("pk", "at"))
    worded: dict[int, list[str]] = {}
    if times:
        for stored, batch in changes(
            scope.alert.url, min(times.values()), scope.alert.item or None
        ):
            if (version := batch[0].version_id) in times:
                heading = f"{times[version]:%Y-%m-%d %H:%M} UTC: {batch[0].version.title}"
                worded[version] = [heading, stored.url, *in_words(list(map(change_as_json, batch)))]
    return worded
