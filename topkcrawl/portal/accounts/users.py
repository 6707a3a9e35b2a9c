"""Finds, creates and deletes accounts. To Django, operators are its staff."""

import re
from typing import Any

from allauth.account.forms import default_token_generator
from allauth.account.utils import user_pk_to_url_str
from django.conf import settings
from django.contrib.auth.models import User
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db.models.lookups import IExact, IRegex
from django.urls import reverse

from topkcrawl.errors import BadInput
from topkcrawl.local.clients import registry
from topkcrawl.portal.models import owned_sites
from topkcrawl.store.database import exclusively


class AnyCase(IExact):
    """An `iexact` that ignores the case of every letter. SQLite's own folds only ASCII."""

    def as_sqlite(self, compiler: Any, connection: Any) -> Any:
        return IRegex(self.lhs, f"^{re.escape(self.rhs)}$").as_sql(compiler, connection)


# allauth looks names up with `iexact`, so this serves its login and its sign-up too.
User._meta.get_field("username").register_lookup(AnyCase)  # type: ignore[union-attr]


def users_named(name: str) -> list[User]:
    """The account with exactly this name, or else all that have it in another letter case."""
    name = User.normalize_username(name)
    users = list(User.objects.filter(username__iexact=name).order_by("pk"))
    return [user for user in users if user.username == name] or users


def account_named(name: str) -> User | None:
    """The one account that the login would find. Raises BadInput if several could be meant."""
    if (users := users_named(name))[1:]:
        choices = " or ".join(repr(user.username) for user in users)
        raise BadInput(f"{name!r} could be {choices}; spell it as one of them")
    return users[0] if users else None


def make_operator(name: str, password: str) -> None:
    user = account_named(name) or User(username=name)
    user.is_staff = True
    user.set_password(password)
    try:
        user.full_clean()
        validate_password(password, user)
    except ValidationError as error:
        raise BadInput(" ".join(error.messages)) from None
    user.save()


def reset_link(user: User) -> str:
    """A link that sets the account's password. It is only a path without TOPK_PUBLIC_URL."""
    key = [user_pk_to_url_str(user), default_token_generator.make_token(user)]
    return f"{settings.TOPK.public_url or ''}{reverse('account_reset_password_from_key', args=key)}"


def is_last_operator(user: User) -> bool:
    return [*User.objects.filter(is_staff=True, is_active=True)[:2]] == [user]


def delete_account(user: User, with_sites: bool) -> bool:
    """Deletes any account but the last operator's. Approved sites stay, unless `with_sites`."""
    with exclusively("delete an account"):
        if is_last_operator(user):
            return False
        for client in owned_sites(user):
            if with_sites or not client.approved:
                registry.remove_client(client)
        User.objects.filter(pk=user.pk).delete()
    return True
