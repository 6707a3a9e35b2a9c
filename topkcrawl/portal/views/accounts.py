"""Getting in: signing up and logging in with allauth's views, and resetting a password.

The reset is Django's, whose links and fields earlier releases have handed out.
"""

from typing import Any

from allauth.account import views as allauth
from django.contrib.auth import views as auth
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.views.generic import FormView

from topkcrawl.portal import throttle
from topkcrawl.portal.access import reason_to_log_in, way_back
from topkcrawl.portal.accounts import addresses, forms
from topkcrawl.portal.responses import Data, absolute
from topkcrawl.portal.visitors import Visitor

SIGN_UPS = 20
RESETS = 5
WAY_BACK = "way_back"  # in the session, since the mailed link does not carry it
NO_MAIL = "We could not send mail just now. Try again later, or tell the portal's operator."


class Throttled(FormView):  # type: ignore[type-arg]
    def form_invalid(self, form: Any) -> HttpResponse:
        response = super().form_invalid(form)
        response.status_code = throttle.status_of(form)
        return response


class Entrance(Throttled):
    def get_context_data(self, **kwargs: Any) -> Data:
        return super().get_context_data(reason=reason_to_log_in(self.request), **kwargs)


class LogIn(Entrance, allauth.LoginView):  # type: ignore[misc]
    form_class = forms.LogInForm


class SignUp(Entrance, allauth.SignupView):  # type: ignore[misc]
    form_class = forms.SignUpForm

    def form_valid(self, form: Any) -> HttpResponse:
        try:
            throttle.require({f"sign-up {Visitor.of(self.request).address}": SIGN_UPS})
            response = super().form_valid(form)
        except ValidationError as error:
            form.add_error(None, error)
            return self.form_invalid(form)
        if address := addresses.current(self.user):
            addresses.send_link(self.request, address)
        return response


class ResetPassword(Throttled, auth.PasswordResetView):
    form_class = forms.ResetForm
    email_template_name = "registration/reset_email.txt"
    subject_template_name = "registration/reset_subject.txt"

    def form_valid(self, form: Any) -> HttpResponse:
        self.extra_email_context = {"root": absolute(self.request, "/").rstrip("/")}
        limits = {f"reset {Visitor.of(self.request).address}": RESETS}
        try:
            throttle.require(limits)
            return super().form_valid(form)
        except ValidationError as error:
            form.add_error(None, error)
        except addresses.MAIL_ERRORS as error:
            addresses.note_failure(error)
            form.add_error(None, NO_MAIL)
        return self.form_invalid(form)

    def get_success_url(self) -> str:
        query = self.request.session[WAY_BACK] = way_back(self.request)["way_back"]
        return f"{self.success_url}{query}"


class ChooseNewPassword(auth.PasswordResetConfirmView):
    form_class = forms.NewPasswordForm

    def form_valid(self, form: Any) -> HttpResponse:
        addresses.cancel_change(form.user)  # whoever knew the old password may have asked for it
        return super().form_valid(form)

    def get_success_url(self) -> str:
        return f"{self.success_url}{self.request.session.pop(WAY_BACK, '')}"
