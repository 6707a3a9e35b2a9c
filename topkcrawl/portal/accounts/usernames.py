"""Makes usernames match in any letter case on SQLite, which by itself folds only ASCII."""

import re
from typing import Any

from django.contrib.auth.models import User
from django.db.models.lookups import IExact, IRegex


class AnyCase(IExact):
    def as_sqlite(self, compiler: Any, connection: Any) -> Any:
        return IRegex(self.lhs, f"^{re.escape(self.rhs)}$").as_sql(compiler, connection)


# allauth looks names up with `iexact`, so this serves its login and its sign-up too.
User._meta.get_field("username").register_lookup(AnyCase)  # type: ignore[union-attr]


def named(name: str) -> list[User]:
    """The accounts with this name in any letter case, unless one is spelled just so."""
    name = User.normalize_username(name)
    users = list(User.objects.filter(username__iexact=name).order_by("pk"))
    return [user for user in users if user.username == name] or users
