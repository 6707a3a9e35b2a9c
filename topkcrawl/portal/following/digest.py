"""Switches a member's daily digest on, and composes its mail."""

from datetime import datetime, time, timedelta
from itertools import islice
from zoneinfo import ZoneInfo

from django.core.mail import EmailMessage
from django.db.models import Max
from django.urls import reverse
from django.utils import timezone

from topkcrawl.alerts.digest import Digest
from topkcrawl.extraction.knowledge.areas import Area
from topkcrawl.local.clients.models import EntryChange
from topkcrawl.messages import counted
from topkcrawl.portal.filters import clock
from topkcrawl.portal.following.follows import Follows, update_keys
from topkcrawl.portal.models import Member
from topkcrawl.portal.responses import Data
from topkcrawl.portal.visitors import known_area
from topkcrawl.store.models import Change

MORNING = time(7)
MAX_UPDATES = 50
MAX_LINES = 20  # of one update


def area_of(member: Member) -> Area | None:
    return known_area(member.digest_area) if member.digest_area else None


def zone_of(member: Member) -> str:
    return area.timezone if (area := area_of(member)) else "UTC"


def next_morning(zone: str, after: datetime) -> datetime:
    today = datetime.combine(after.astimezone(ZoneInfo(zone)).date(), MORNING, ZoneInfo(zone))
    return today if today > after else today + timedelta(days=1)


def last_changes() -> dict[str, int]:
    """The ids of the store's latest changes, under the names of Member's fields for them."""
    return {
        "told_list_change": Change.objects.aggregate(last=Max("pk"))["last"] or 0,
        "told_entry_change": EntryChange.objects.aggregate(last=Max("pk"))["last"] or 0,
    }


def switch_on(member: Member, area: Area | None) -> None:
    """Switches the digest on. One that is on already takes `area`'s time, and keeps its news."""
    member.digest_area = area.id if area else member.digest_area
    row = Member.objects.filter(pk=member.pk)
    row.update(digest_area=member.digest_area)
    due = next_morning(zone_of(member), timezone.now())
    row.filter(wants_digest=False).update(wants_digest=True, digest_due_at=due, **last_changes())


def compose(member: Member, until: dict[str, int], root: str) -> EmailMessage | None:
    """The mail with the changes from the last digest up to `until`. None if there are none."""
    follows = Follows(member.user.pk)
    of_lists = follows.list_changes().filter(pk__gt=member.told_list_change)
    of_entries = follows.entry_changes().filter(pk__gt=member.told_entry_change)
    found = update_keys(
        of_lists.filter(pk__lte=until["told_list_change"]),
        of_entries.filter(pk__lte=until["told_entry_change"]),
    )
    if not (updates := list(islice(follows.updates(found, since_followed=True), MAX_UPDATES + 1))):
        return None
    is_cut = len(updates) > MAX_UPDATES
    count = f"over {MAX_UPDATES} updates" if is_cut else counted(len(updates), "update")
    sections = [_section(update, zone_of(member), root) for update in updates[:MAX_UPDATES]]
    digest = Digest(f"Your daily digest: {count}", sections)
    stop = root + reverse("unsubscribe", args=[member.digest_secret])
    parts = [
        digest.body(lambda _: True, is_for_chat=False),
        f"{'Earlier updates' if is_cut else 'All that you follow'}: {root}{reverse('following')}",
        f"To stop these mails, with no need to log in: {stop}\n",
    ]
    headers = {
        "List-Unsubscribe": f"<{stop}>",
        "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
        "Auto-Submitted": "auto-generated",
    }
    return EmailMessage(digest.title, "\n\n".join(parts), headers=headers)


def _section(update: Data, zone: str, root: str) -> list[str]:
    kind = "list" if "list_id" in update else "client"
    lines = [f"{line['name']} {line['words']}" for line in update["lines"][:MAX_LINES]]
    if more := len(update["lines"][MAX_LINES:]) + update["more"]:
        lines.append(f"… and {counted(more, 'more change')}")
    lines += filter(None, [update.get("shifts"), *update.get("columns", ()), update.get("note")])
    page = root + reverse(kind, args=[update[f"{kind}_id"]])
    return [f"{clock(update['at'], zone)}: {update['title']}", page, *lines]
