"""Signing up, logging in and resetting a password, with Django's own forms and views."""

import unicodedata
from http import HTTPStatus
from typing import Any

from django import forms
from django.contrib.auth import login, views
from django.contrib.auth.forms import UserCreationForm
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from topkcrawl.portal import throttle
from topkcrawl.portal.responses import absolute, problem
from topkcrawl.portal.visitors import Visitor

FAILURES_FROM_ONE_PLACE = 5
FAILURES_OF_AN_ADDRESS = 30
FAILURES_OF_AN_ACCOUNT = 50
SIGN_UPS = 20
RESETS = 5


class SignUpForm(UserCreationForm):  # type: ignore[type-arg]
    email = forms.EmailField(required=False, help_text="Only for resetting your password.")

    class Meta:
        model = User
        fields = ("username", "email")


def sign_up(request: HttpRequest) -> HttpResponse:
    form = SignUpForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        if not throttle.admits({f"sign-up {Visitor.of(request).address}": SIGN_UPS}):
            return problem(request, 429, throttle.TOO_MANY)
        login(request, form.save())
        return redirect("front")
    return render(request, "registration/sign_up.html", {"form": form})


class LogIn(views.LoginView):
    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        name = unicodedata.normalize("NFKC", request.POST.get("username", "")).strip().casefold()
        address = Visitor.of(request).address
        # The account's own limit is the loosest, so that a stranger cannot easily lock it.
        limits = {
            f"login {address} {name}": FAILURES_FROM_ONE_PLACE,
            f"address {address}": FAILURES_OF_AN_ADDRESS,
            f"account {name}": FAILURES_OF_AN_ACCOUNT,
        }
        if not throttle.admits(limits):
            return problem(request, 429, throttle.TOO_MANY)
        response = super().post(request, *args, **kwargs)
        if response.status_code == HTTPStatus.FOUND:
            throttle.reset(limits)
        return response


class ResetPassword(views.PasswordResetView):
    email_template_name = "registration/reset_email.txt"
    subject_template_name = "registration/reset_subject.txt"

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if not throttle.admits({f"reset {Visitor.of(request).address}": RESETS}):
            return problem(request, 429, throttle.TOO_MANY)
        self.extra_email_context = {"root": absolute(request, "/").rstrip("/")}
        return super().post(request, *args, **kwargs)
