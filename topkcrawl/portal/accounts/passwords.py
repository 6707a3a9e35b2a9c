"""Checks a typed password, as often as the throttle allows."""

from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.http import HttpRequest

from topkcrawl.portal import throttle
from topkcrawl.portal.accounts.names import addressed, folded, named
from topkcrawl.portal.visitors import Visitor

FAILURES_FROM_ONE_PLACE = 5
FAILURES_OF_AN_ADDRESS = 30
FAILURES_OF_AN_ACCOUNT = 50  # the loosest, so that a stranger cannot easily lock it
MAX_ACCOUNTS_TRIED = 5  # each costs a hash
LOCKED = "Too many wrong passwords. Try again in 15 minutes, or reset your password."


def account_for(request: HttpRequest, login: str, password: str) -> User | None:
    """The account that has this name or email address, and this password."""
    limits = {f"address {Visitor.of(request).address}": FAILURES_OF_AN_ADDRESS}
    throttle.require(limits)
    try:
        user = _first_opened(request, login, password)
    except ValidationError:
        throttle.reset(limits)  # knocking on a locked account must not lock the others
        raise
    if user:
        throttle.reset(limits)
    return user


def opens(request: HttpRequest, user: User, password: str) -> bool:
    # With the hash in the key, a new password lifts the locks of the old one, everywhere.
    limits = _limits(request, f"{user.pk} {user.password}")
    throttle.require(limits, LOCKED)
    if is_right := user.check_password(password) and user.is_active:
        throttle.reset(limits)
    return is_right


def _first_opened(request: HttpRequest, login: str, password: str) -> User | None:
    users = [*dict.fromkeys(named(login) + addressed(login))][:MAX_ACCOUNTS_TRIED]
    if not users:  # takes as long, and locks as soon, as if there were one
        throttle.require(_limits(request, folded(login)), LOCKED)
        make_password(password)
    lock = None
    for user in users:
        try:
            if opens(request, user, password):
                return user
        except ValidationError as error:
            lock = error
    if lock:
        raise lock
    return None


def _limits(request: HttpRequest, account: str) -> dict[str, int]:
    return {
        f"login {Visitor.of(request).address} {account}": FAILURES_FROM_ONE_PLACE,
        f"account {account}": FAILURES_OF_AN_ACCOUNT,
    }
