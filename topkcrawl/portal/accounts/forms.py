"""allauth's forms, with the portal's field names and words."""

from typing import Any

from allauth.account import forms as allauth
from allauth.account.adapter import get_adapter
from allauth.account.fields import EmailField, PasswordField
from allauth.account.models import EmailAddress
from django import forms
from django.contrib.auth.models import User
from django.http import HttpRequest

from topkcrawl.portal.access import logged_in_user
from topkcrawl.portal.forms import PlainForm, posted

LONGEST_ADDRESS = 254
NEW_PASSWORD_LABELS = (("password1", "New password"), ("password2", "New password again"))
PASSWORD_RULE = "At least 8 characters. Not only digits, a common password, or like your name."


class Reworded(PlainForm):
    """Replaces allauth's labels and help with `labels` and `hints`, and drops placeholders."""

    labels: tuple[tuple[str, str], ...] = ()
    hints: tuple[tuple[str, str], ...] = ()

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name, field in self.fields.items():
            field.label = dict(self.labels).get(name, field.label)
            field.help_text = dict(self.hints).get(name, "")
            field.widget.attrs.pop("placeholder", None)


class SignUpForm(Reworded, allauth.SignupForm):  # type: ignore[misc]
    email = EmailField(max_length=LONGEST_ADDRESS)
    labels = (("password2", "Password again"),)
    hints = (
        ("username", "Letters, digits and @ . + - _"),
        ("email", "For logging in and, once verified, for resetting your password and a digest."),
        ("password1", PASSWORD_RULE),
    )


class LogInForm(Reworded, allauth.LoginForm):  # type: ignore[misc]
    labels = (("login", "Username or email"),)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["login"].widget.attrs |= {"autocomplete": "username", "autocapitalize": "none"}

    def add_prefix(self, field_name: str) -> str:
        return "username" if field_name == "login" else field_name

    def clean_login(self) -> str:
        return User.normalize_username(str(super().clean_login()))


class ResetForm(Reworded, allauth.ResetPasswordForm):  # type: ignore[misc]
    def clean_email(self) -> str:
        """Keeps only accounts that have verified the address, which may else be a stranger's."""
        email: str = super().clean_email()
        owners = EmailAddress.objects.get_users_for(email.lower())
        self.users = [user for user in owners if user.is_active]
        return email


class NewPasswordForm(Reworded, allauth.ResetPasswordKeyForm):  # type: ignore[misc]
    labels = NEW_PASSWORD_LABELS
    hints = (("password1", PASSWORD_RULE),)

    def add_prefix(self, field_name: str) -> str:
        return f"new_{field_name}"


class ChangePasswordForm(Reworded, allauth.ChangePasswordForm):  # type: ignore[misc]
    labels = (("oldpassword", "Current password"), *NEW_PASSWORD_LABELS)
    hints = (("password1", PASSWORD_RULE),)


class PasswordForm(Reworded):
    """Asks for the password, so that a browser left open is not enough."""

    password = PasswordField(label="Your password", autocomplete="current-password")

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(posted(request))
        self.request = request

    def clean_password(self) -> str:
        password: str = self.cleaned_data["password"]
        if not logged_in_user(self.request).check_password(password):
            raise get_adapter().validation_error("enter_current_password")
        return password


class EmailForm(PasswordForm):
    email = EmailField(label="New email address", max_length=LONGEST_ADDRESS)
    field_order = ("email", "password")

    def clean_email(self) -> str:
        email: str = self.cleaned_data["email"]
        if EmailAddress.objects.filter(user=self.request.user, email=email, verified=True):
            raise forms.ValidationError("That is your address already.")
        return email
