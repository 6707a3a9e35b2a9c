"""Getting in, with allauth's views: signing up, logging in and resetting a password."""

from http import HTTPStatus
from time import monotonic, sleep
from typing import Any

from allauth.account import views as allauth
from allauth.core import ratelimit
from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.http import HttpResponse
from django.views.generic import FormView

from topkcrawl.portal.access import reason_to_log_in, way_back
from topkcrawl.portal.accounts import addresses, forms, mail
from topkcrawl.portal.responses import Data, too_many

WAY_BACK = "way_back"  # in the session, since the mailed link does not carry it
NO_MAIL = "We could not send mail just now. Try again later, or tell the portal's operator."
RESET_SECONDS = 0.3  # longer than making a link takes


class Entrance(FormView):  # type: ignore[type-arg]
    def get_context_data(self, **kwargs: Any) -> Data:
        return super().get_context_data(reason=reason_to_log_in(self.request), **kwargs)


class LogIn(Entrance, allauth.LoginView):  # type: ignore[misc]
    form_class = forms.LogInForm

    def form_invalid(self, form: Any) -> HttpResponse:
        response = super().form_invalid(form)
        if form.has_error(NON_FIELD_ERRORS, "too_many_login_attempts"):
            response.status_code = HTTPStatus.TOO_MANY_REQUESTS
        return response


class SignUp(Entrance, allauth.SignupView):  # type: ignore[misc]
    form_class = forms.SignUpForm

    def form_valid(self, form: Any) -> HttpResponse:
        try:
            response = super().form_valid(form)
        except ValidationError as error:
            form.add_error(None, error)
            return self.form_invalid(form)
        if address := addresses.current(self.user):
            addresses.send_link(self.request, address)
        return response


class ResetPassword(allauth.PasswordResetView):  # type: ignore[misc]
    """Its answer, and the time that it takes, are the same whether or not an account is found."""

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
        query = self.request.session[WAY_BACK] = way_back(self.request)["way_back"]
        return f"{self.success_url}{query}"


class ChooseNewPassword(allauth.PasswordResetFromKeyView):  # type: ignore[misc]
    form_class = forms.NewPasswordForm

    def get_success_url(self) -> str:
        return f"{self.success_url}{self.request.session.pop(WAY_BACK, '')}"
