"""A busy mall among quiet ones, many hidden entries, and sites that wait. None is ever polled."""

from datetime import UTC, datetime, timedelta

from tests.store.records import save_record
from topkcrawl.cli.stored import opened_portal
from topkcrawl.config import Config

LOST = "the site closed the connection without an answer"
HIDDEN, BUSY, WAITING = 100, 120, 12


def main():
    from allauth.account.models import EmailAddress
    from django.contrib.auth.models import User

    from tests.helpers.records import record
    from tests.portal.helpers.running import PASSWORD
    from topkcrawl.local.clients.models import Client, Entry, LocalList
    from topkcrawl.local.clients.registry import add_client, one_area

    def add(name, area="Pune", offers=0, days_old=0, trusted=True, **fields):
        url = f"https://example.com/{name.replace(' ', '-')}/{'long-' * 12}"
        client = add_client(name, "mall", one_area(area), [url], trusted=trusted)
        at = datetime.now(UTC) - timedelta(days=days_old)
        fields |= {"client": client, "kind": "offer", "url": url, "first_seen": at}
        Entry.objects.bulk_create(
            Entry(title=f"{name} offer {n}", changed_at=at, **fields) for n in range(offers)
        )
        return Client.objects.filter(pk=client.pk)

    add("Busy Mall", offers=BUSY)
    add("Quiet Mall", offers=3, days_old=1)
    add("Café Zoë", offers=1, days_old=2)
    for number, name in enumerate(["Quiet Mall"] + ["Busy Mall"] * 7):
        trees = [f"{tree} {number}" for tree in ("Ash", "Elm", "Oak")]
        stored = save_record(record(trees, url=f"https://{number}.example.com/", title=name))
        LocalList.objects.create(client=Client.objects.get(name=name), list=stored)
    add("Spam Mall", "Lyon", offers=HIDDEN, hidden=True)
    since = datetime(2020, 3, 2, 6, 30, tzinfo=UTC)
    add("Broken Mall").update(polled_at=since, down_since=since, problem=LOST)
    for number in range(WAITING):
        add(f"Applicant {number}", "Lyon", trusted=False)
    for name, verified in (("asha", True), ("ravi", False)):
        user = User.objects.create_user(name, email := f"{name}@example.com", PASSWORD)
        EmailAddress.objects.create(user=user, email=email, verified=verified, primary=True)


if __name__ == "__main__":
    with opened_portal(Config.from_environment()):
        main()
