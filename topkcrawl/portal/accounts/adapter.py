"""Fits allauth to the portal: its visitors' addresses, its public address, its mail and words."""

from typing import Any

from allauth.account import app_settings
from allauth.account.adapter import DefaultAccountAdapter
from allauth.core import context, ratelimit
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest
from django.urls import reverse

from topkcrawl.portal.access import follow_after_login
from topkcrawl.portal.accounts import addresses, mail
from topkcrawl.portal.accounts.users import users_named
from topkcrawl.portal.responses import Data, absolute_url, is_own_page
from topkcrawl.portal.visitors import Visitor
from topkcrawl.store.database import exclusively

NO_MATCH = "No account has that name or address with that password."
FAILED_HERE = "login_failed_here"
WORDING = {
    "enter_current_password": "That is not your password.",
    "too_many_login_attempts": (
        "Too many wrong passwords. Try again in 15 minutes, or reset your password."
    ),
    "email_password_mismatch": NO_MATCH,
    "username_password_mismatch": NO_MATCH,
    "username_taken": "An account with that name already exists. If it is yours, log in.",
}


class Adapter(DefaultAccountAdapter):  # type: ignore[misc]
    error_messages = DefaultAccountAdapter.error_messages | WORDING

    def authenticate(self, request: HttpRequest, **credentials: str) -> User | None:
        """Checks a login, and limits the failures for one name from one network address."""
        key = _login_key(request, credentials["username"])
        if not ratelimit.consume(request, action=FAILED_HERE, key=key):
            raise self.validation_error("too_many_login_attempts")
        user: User | None = super().authenticate(request, **credentials)
        if user:
            ratelimit.clear(request, action=FAILED_HERE, key=key)
        return user

    def set_password(self, user: User, password: str) -> None:
        super().set_password(user, password)
        addresses.cancel_change(user)  # whoever knew the old password may have asked for it
        for login in (user.username, user.email):
            ratelimit.clear(self.request, action=FAILED_HERE, key=_login_key(self.request, login))

    def get_client_ip(self, request: HttpRequest) -> str:
        return Visitor.of(request).address

    def send_password_reset_mail(self, user: User, email: str, context: Data) -> None:
        """Mails the link in the background, as a slow or failed answer would reveal an account."""
        message = self.render_mail("account/email/password_reset_key", email, context)
        mail.background.submit(mail.try_sending, message.send)

    def send_notification_mail(
        self,
        template_prefix: str,
        user: User,
        context: Data | None = None,
        email: str | None = None,
    ) -> None:
        """Mails news of a change once it is saved. The change holds even if the mail fails."""
        if to := email or user.email:
            reset_form = absolute_url(self.request, reverse("account_reset_password"))
            told = {"username": user.username, "reset_form_url": reset_form}
            message = self.render_mail(template_prefix, to, told)
            transaction.on_commit(lambda: mail.try_sending(message.send))

    def get_reset_password_from_key_url(self, key: str) -> str:
        path = reverse("account_reset_password_from_key", args=key.split("-", 1))
        return absolute_url(self.request, path)

    def login(self, request: HttpRequest, user: User) -> None:
        was_anonymous = not request.user.is_authenticated
        super().login(request, user)
        if was_anonymous:
            Visitor.of(request).remember_choice()
            follow_after_login(request)

    def clean_username(self, username: str, shallow: bool = False) -> str:
        name: str = User.normalize_username(username)
        for check in app_settings.USERNAME_VALIDATORS:
            check(name)
        if not shallow and users_named(name):
            raise self.validation_error("username_taken")
        return name

    def save_user(self, request: HttpRequest, user: User, form: Any, commit: bool = True) -> User:
        """Saves a new account. Of two that race for a name, the later gets a ValidationError."""
        super().save_user(request, user, form, commit=False)
        with exclusively("sign-up"):
            if users_named(user.username):
                raise ValidationError({"username": WORDING["username_taken"]})
            user.save()
        return user

    def get_email_confirmation_url(self, request: HttpRequest, emailconfirmation: Any) -> str:
        return absolute_url(request, reverse("verify_email", args=[emailconfirmation.key]))

    def get_email_verification_redirect_url(self, email_address: Any) -> str:
        return reverse("account" if self.request.user == email_address.user else "front")

    def get_password_change_redirect_url(self, request: HttpRequest) -> str:
        return reverse("account")

    def is_safe_url(self, url: str) -> bool:
        return is_own_page(context.request, url)

    def is_ajax(self, request: HttpRequest) -> bool:
        """Turns off allauth's JSON answers to forms."""
        return False


def _login_key(request: HttpRequest, login: str) -> str:
    return f"{Visitor.of(request).address} {login.lower()}"
