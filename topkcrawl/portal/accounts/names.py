"""Which accounts a typed name or address means.

Older accounts may have names that differ only in case, share an address, or lack allauth's row for
it. allauth's own look-up finds none of those, and on SQLite it folds only the case of ASCII.
"""

import unicodedata

from allauth.account.models import EmailAddress
from django.contrib.auth.models import User
from django.db.models import Q

NOT_ASCII = r"[^ -~]"


def folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def named(name: str) -> list[User]:
    """In any letter case, unless an account is spelled just so."""
    users = _matching("username", name)
    spelled = unicodedata.normalize("NFKC", name)
    return [user for user in users if user.username == spelled] or users


def addressed(email: str) -> list[User]:
    """The account that has verified the address comes first, and then the oldest."""
    if "@" not in email:
        return []
    verifiers = EmailAddress.objects.get_users_for(email)
    return sorted(_matching("email", email), key=lambda user: user not in verifiers)


def _matching(field: str, text: str) -> list[User]:
    wanted = folded(text)
    possible = Q(**{f"{field}__iexact": wanted}) | Q(**{f"{field}__regex": NOT_ASCII})
    rows = User.objects.filter(possible).values_list("pk", field)
    found = [pk for pk, value in rows if folded(value) == wanted]
    return list(User.objects.filter(pk__in=found).order_by("pk"))
