"""Signing up, logging in, resetting a password, and the account's own pages."""

from collections.abc import Callable
from http import HTTPStatus
from time import monotonic, sleep
from typing import Any

from allauth.account import views as allauth
from allauth.core import ratelimit
from allauth.decorators import rate_limit
from django.contrib import messages
from django.contrib.auth import logout
from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from topkcrawl.portal.access import logged_in_user, way_back
from topkcrawl.portal.accounts import addresses, forms, mail, users
from topkcrawl.portal.errors import too_many
from topkcrawl.portal.models import owned_sites
from topkcrawl.portal.responses import View, respond
from topkcrawl.portal.visitors import Visitor

WAY_BACK = "way_back"  # in the session, since the mailed link does not carry it
NO_MAIL = "We could not send mail just now. Try again later, or tell the portal's operator."
RESET_SECONDS = 0.3  # longer than making a link takes

limits_guesses: Callable[[View], View] = rate_limit(action="reauthenticate")
change_password = allauth.PasswordChangeView.as_view(form_class=forms.ChangePasswordForm)


class LogIn(allauth.LoginView):  # type: ignore[misc]
    form_class = forms.LogInForm

    def form_invalid(self, form: Any) -> Any:
        response = super().form_invalid(form)
        if form.has_error(NON_FIELD_ERRORS, "too_many_login_attempts"):
            response.status_code = HTTPStatus.TOO_MANY_REQUESTS
        return response


class SignUp(allauth.SignupView):  # type: ignore[misc]
    form_class = forms.SignUpForm

    def form_valid(self, form: Any) -> Any:
        try:
            response = super().form_valid(form)
        except ValidationError as error:  # another sign-up has just taken the name
            form.add_error(None, error)
            return self.form_invalid(form)
        if address := addresses.current(self.user):
            addresses.send_link(self.request, address)
        return response


class ResetPassword(allauth.PasswordResetView):  # type: ignore[misc]
    """Mails a reset link. It answers alike, and as quickly, whether or not an account is found."""

    form_class = forms.ResetForm

    def form_valid(self, form: Any) -> Any:
        # A request that is over the limit must not reach the mail server either.
        if not ratelimit.consume(self.request, action="reset_form"):
            return too_many(self.request)
        if not mail.server_answers():
            form.add_error(None, NO_MAIL)
            return self.form_invalid(form)
        ends = monotonic() + RESET_SECONDS
        response = super().form_valid(form)
        sleep(max(ends - monotonic(), 0))
        return response

    def get_success_url(self) -> str:
        query = self.request.session[WAY_BACK] = way_back(self.request)
        return f"{self.success_url}{query}"


class ChoosePassword(allauth.PasswordResetFromKeyView):  # type: ignore[misc]
    form_class = forms.NewPasswordForm

    def get_success_url(self) -> str:
        return f"{self.success_url}{self.request.session.pop(WAY_BACK, '')}"


class VerifyEmail(allauth.ConfirmEmailView):  # type: ignore[misc]
    def post(self, *args: Any, **kwargs: Any) -> Any:
        try:
            return super().post(*args, **kwargs)
        except Http404:
            return self.get(*args, **kwargs)  # which says that the link is used up

    def logout_other_user(self, confirmation: Any) -> None:
        """Logs nobody out, since the page names the link's account."""


def account(request: HttpRequest) -> HttpResponse:
    user, area = logged_in_user(request), Visitor.of(request).area
    address, new = addresses.current(user), addresses.waiting(user)
    data = {
        "name": user.username,
        "is_operator": user.is_staff,
        "email": address and address.email,
        "is_verified": bool(address and address.verified),
        "new_email": new and new.email,
        "area": area and area.label,
    }
    return respond(request, "account/account.html", data)


@limits_guesses
def change_email(request: HttpRequest) -> HttpResponse:
    user, form = logged_in_user(request), forms.EmailForm(request)
    if not form.is_valid():
        page = {"form": form, "address": addresses.current(user)}
        return render(request, "account/email.html", page)
    address = addresses.change(user, form.cleaned_data["email"])
    if address.primary:
        messages.success(request, f"Your email address is now {address}.")
    addresses.send_link(request, address)
    return redirect("account")


def send_link(request: HttpRequest) -> HttpResponse:
    user = logged_in_user(request)
    address = addresses.waiting(user) or addresses.current(user)
    if address and not address.verified:
        addresses.send_link(request, address)
    else:
        messages.info(request, "No address is waiting to be verified.")
    return redirect("account")


def keep_email(request: HttpRequest) -> HttpResponse:
    addresses.cancel_change(logged_in_user(request))
    messages.success(request, "Your email address stays as it was.")
    return redirect("account")


@limits_guesses
def delete(request: HttpRequest) -> HttpResponse:
    user, form = logged_in_user(request), forms.PasswordForm(request)
    if form.is_valid() and users.delete_account(user, request.POST.get("sites") == "remove"):
        logout(request)
        messages.success(request, f"The account {user.username} is deleted.")
        return redirect("front")
    page = {
        "form": form,
        "is_last_operator": users.is_last_operator(user),
        "approved": [site.name for site in owned_sites(user) if site.approved],
        "unapproved": [site.name for site in owned_sites(user) if not site.approved],
    }
    return render(request, "account/delete.html", page)
