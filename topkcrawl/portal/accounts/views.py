"""The account page, and what it leads to: a new password, a new address, and leaving."""

from collections.abc import Callable
from typing import Any

from allauth.account import views as allauth
from allauth.decorators import rate_limit
from django.contrib import messages
from django.contrib.auth import logout
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from topkcrawl.portal.access import for_members, member_of
from topkcrawl.portal.accounts import addresses, forms
from topkcrawl.portal.accounts import deletion as leaving
from topkcrawl.portal.responses import View, answer
from topkcrawl.portal.visitors import Visitor

limits_guesses: Callable[[View], View] = rate_limit(action="reauthenticate")


@for_members
def account(request: HttpRequest) -> HttpResponse:
    user, area = member_of(request), Visitor.of(request).area
    address, new = addresses.current(user), addresses.waiting(user)
    data = {
        "name": user.username,
        "is_operator": user.is_staff,
        "email": address and address.email,
        "is_verified": bool(address and address.verified),
        "new_email": new and new.email,
        "area": area and area.label,
    }
    return answer(request, "account/account.html", data)


change_password = for_members(
    allauth.PasswordChangeView.as_view(form_class=forms.ChangePasswordForm)
)


@for_members
@limits_guesses
def change_email(request: HttpRequest) -> HttpResponse:
    user, form = member_of(request), forms.EmailForm(request)
    if not form.is_valid():
        page = {"form": form, "address": addresses.current(user)}
        return render(request, "account/email.html", page)
    address = addresses.change(user, form.cleaned_data["email"])
    if address.primary:
        messages.success(request, f"Your email address is now {address}.")
    addresses.send_link(request, address)
    return redirect("account")


@require_POST
@for_members
def send_link(request: HttpRequest) -> HttpResponse:
    user = member_of(request)
    address = addresses.waiting(user) or addresses.current(user)
    if address and not address.verified:
        addresses.send_link(request, address)
    else:
        messages.info(request, "No address is waiting to be verified.")
    return redirect("account")


@require_POST
@for_members
def keep_email(request: HttpRequest) -> HttpResponse:
    user = member_of(request)
    addresses.cancel_change(user)
    messages.success(request, "Your email address stays as it was.")
    return redirect("account")


class VerifyEmail(allauth.ConfirmEmailView):  # type: ignore[misc]
    def post(self, *args: Any, **kwargs: Any) -> Any:
        try:
            return super().post(*args, **kwargs)
        except Http404:
            return self.get(*args, **kwargs)  # which says that the link is used up

    def logout_other_user(self, confirmation: Any) -> None:
        """The page names the link's account, so whoever is logged in can stay."""


@for_members
@limits_guesses
def delete(request: HttpRequest) -> HttpResponse:
    user, form = member_of(request), forms.ConfirmedForm(request)
    if form.is_valid() and leaving.delete(user, request.POST.get("sites") == "remove"):
        logout(request)
        messages.success(request, f"The account {user.username} is deleted.")
        return redirect("front")
    sites = leaving.sites_of(user)
    page = {
        "form": form,
        "is_last_operator": leaving.is_last_operator(user),
        "approved": [site.name for site in sites if site.approved],
        "unapproved": [site.name for site in sites if not site.approved],
    }
    return render(request, "account/delete.html", page)
