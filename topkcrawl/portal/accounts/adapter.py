"""Fits allauth to the portal: its throttle, its public address and its older accounts."""

from typing import Any

from allauth.account import app_settings
from allauth.account.adapter import DefaultAccountAdapter
from allauth.core import context
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.http import HttpRequest
from django.urls import reverse

from topkcrawl.portal.accounts.names import named
from topkcrawl.portal.accounts.passwords import account_for
from topkcrawl.portal.actions import is_own_page
from topkcrawl.portal.responses import absolute
from topkcrawl.portal.visitors import Visitor
from topkcrawl.store.database import exclusively

NO_MATCH = "No account has that name or address with that password."
WORDING = {
    "email_password_mismatch": NO_MATCH,
    "username_password_mismatch": NO_MATCH,
    "username_taken": "An account with that name already exists. If it is yours, log in.",
}


class Adapter(DefaultAccountAdapter):  # type: ignore[misc]
    error_messages = DefaultAccountAdapter.error_messages | WORDING

    def authenticate(self, request: HttpRequest, **credentials: str) -> User | None:
        return account_for(request, credentials["username"], credentials["password"])

    def login(self, request: HttpRequest, user: User) -> None:
        was_anonymous = not request.user.is_authenticated
        super().login(request, user)
        if was_anonymous:
            Visitor.of(request).remember_choice()

    def logout(self, request: HttpRequest) -> None:
        if not (visitor := Visitor.of(request)).remembered():  # a session of an older release
            visitor.remember_choice()
        super().logout(request)

    def clean_username(self, username: str, shallow: bool = False) -> str:
        name: str = User.normalize_username(username)
        for check in app_settings.USERNAME_VALIDATORS:
            check(name)
        if not shallow and named(name):
            raise self.validation_error("username_taken")
        return name

    def save_user(self, request: HttpRequest, user: User, form: Any, commit: bool = True) -> User:
        """Of two sign-ups that race for a name, the later gets a ValidationError."""
        super().save_user(request, user, form, commit=False)
        with exclusively("sign-up"):
            if named(user.username):
                raise ValidationError({"username": WORDING["username_taken"]})
            user.save()
        return user

    def get_email_confirmation_url(self, request: HttpRequest, emailconfirmation: Any) -> str:
        return absolute(request, reverse("verify_email", args=[emailconfirmation.key]))

    def get_email_verification_redirect_url(self, email_address: Any) -> str:
        return reverse("account" if self.request.user == email_address.user else "front")

    def get_password_change_redirect_url(self, request: HttpRequest) -> str:
        return reverse("account")

    def is_safe_url(self, url: str) -> bool:
        return is_own_page(context.request, url)

    def is_ajax(self, request: HttpRequest) -> bool:
        """A form answers in one way, whatever the request accepts."""
        return False
