"""allauth's and Django's forms, with the portal's field names and words."""

from typing import Any

from allauth.account import forms as allauth
from allauth.account.fields import EmailField, PasswordField
from allauth.account.models import EmailAddress
from django import forms
from django.contrib.auth import forms as auth
from django.core.mail import get_connection, send_mail
from django.http import HttpRequest
from django.template.loader import render_to_string

from topkcrawl.portal.access import member_of
from topkcrawl.portal.accounts.passwords import opens

LONGEST_ADDRESS = 254
PASSWORD_RULE = "At least 8 characters. Not only digits, a common password, or like your name."


class Plain(forms.Form):
    """`labels` and `hints` replace the libraries' own, and no placeholder repeats a label."""

    labels: tuple[tuple[str, str], ...] = ()
    hints: tuple[tuple[str, str], ...] = ()

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.label_suffix = ""
        for name, field in self.fields.items():
            field.label = dict(self.labels).get(name, field.label)
            field.help_text = dict(self.hints).get(name, "")
            field.widget.attrs.pop("placeholder", None)


class SignUpForm(Plain, allauth.SignupForm):  # type: ignore[misc]
    email = EmailField(max_length=LONGEST_ADDRESS)
    labels = (("password2", "Password again"),)
    hints = (
        ("username", "Letters, digits and @ . + - _"),
        ("email", "For logging in, resetting your password and, if you ask for it, a digest."),
        ("password1", PASSWORD_RULE),
    )


class LogInForm(Plain, allauth.LoginForm):  # type: ignore[misc]
    labels = (("login", "Username or email"),)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["login"].widget.attrs |= {"autocomplete": "username", "autocapitalize": "none"}

    def add_prefix(self, field_name: str) -> str:
        return "username" if field_name == "login" else field_name


class ResetForm(Plain, auth.PasswordResetForm):
    """Django's own hides a failure to send."""

    def save(self, *args: Any, **kwargs: Any) -> None:
        # Connecting first makes a dead server look the same for known and unknown addresses.
        with get_connection() as self.connection:
            super().save(*args, **kwargs)

    def send_mail(self, subject: str, body: str, context: Any, *_: Any, **__: Any) -> None:  # type: ignore[override]
        title, text = (render_to_string(name, context).strip() for name in (subject, body))
        send_mail(title, text, None, [context["email"]], connection=self.connection)


class NewPasswordForm(Plain, auth.SetPasswordForm):  # type: ignore[type-arg]
    labels = (("new_password2", "New password again"),)
    hints = (("new_password1", PASSWORD_RULE),)


class ChangePasswordForm(Plain, allauth.ChangePasswordForm):  # type: ignore[misc]
    labels = (
        ("oldpassword", "Current password"),
        ("password1", "New password"),
        ("password2", "New password again"),
    )
    hints = (("password1", PASSWORD_RULE),)

    def __init__(self, request: HttpRequest, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.request = request

    def clean_oldpassword(self) -> str:
        return _checked(self.request, self.cleaned_data["oldpassword"])


class ConfirmedForm(Plain):
    """Asks for the password, so that a browser left open is not enough."""

    password = PasswordField(label="Your password", autocomplete="current-password")

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(request.POST if request.method == "POST" else None)
        self.request = request

    def clean_password(self) -> str:
        return _checked(self.request, self.cleaned_data["password"])


class EmailForm(ConfirmedForm):
    email = EmailField(label="New email address", max_length=LONGEST_ADDRESS)
    field_order = ("email", "password")

    def clean_email(self) -> str:
        email: str = self.cleaned_data["email"]
        if EmailAddress.objects.filter(user=self.request.user, email=email, verified=True):
            raise forms.ValidationError("That is your address already.")
        return email


def _checked(request: HttpRequest, password: str) -> str:
    if not opens(request, member_of(request), password):
        raise forms.ValidationError("That is not your password.")
    return password
