"""What `topkcrawl operator` does to accounts. To Django, operators are its staff."""

from allauth.account.forms import default_token_generator
from allauth.account.utils import user_pk_to_url_str
from django.conf import settings
from django.contrib.auth.models import User
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError

from topkcrawl.errors import BadInput
from topkcrawl.portal.accounts import addresses
from topkcrawl.portal.accounts.adapter import reset_path
from topkcrawl.portal.accounts.usernames import named


def account_named(name: str) -> User | None:
    """As the login finds it."""
    if (users := named(name))[1:]:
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
    """Only its path, where the portal has no public address."""
    addresses.current(user)  # or allauth would take an older account's address for a new one
    path = reset_path(user_pk_to_url_str(user), default_token_generator.make_token(user))
    return f"{settings.TOPK.public_url or ''}{path}"
