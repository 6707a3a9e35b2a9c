"""What every page gets: checks of its host and origin, protective headers, and its frame."""

from django.conf import settings
from django.http import HttpRequest, HttpResponseNotAllowed
from django.http.response import HttpResponseBase

from topkcrawl.portal import access, errors, geo
from topkcrawl.portal.http_api.limits import PREFIX as API_PREFIX
from topkcrawl.portal.responses import CONTENT_POLICY, Data, View, error_page
from topkcrawl.portal.visitors import Visitor


def protect(get_response: View) -> View:
    """Refuses a foreign host name or an insecure origin, explains a 405, and sets the headers."""
    public = settings.TOPK.public_url or ""
    plain = public.replace("https:", "http:", 1)

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if request.path != "/healthz":
            request.get_host()  # refuses a name that is not the portal's
        # Behind a proxy that ends TLS, Django sees http, and would trust a page that came by it.
        is_plain = request.method == "POST" and request.headers.get("Origin") == plain != public
        response = errors.csrf_failure(request) if is_plain else get_response(request)
        if isinstance(response, HttpResponseNotAllowed):
            message = f"This address takes no {request.method} requests."
            if request.method == "GET" and not request.path.startswith(API_PREFIX):
                message = "Nothing was done: this address only takes a form from another page."
            allowed, response = response["Allow"], error_page(request, 405, message)
            response["Allow"] = allowed
        response.setdefault("Content-Security-Policy", CONTENT_POLICY.format("'none'"))
        # Pages differ by the visitor's address, which no shared cache looks at.
        response.setdefault("Cache-Control", "private, no-cache")
        return response

    return middleware


def frame(request: HttpRequest) -> Data:
    """The context processor, which gives every template what base.html needs."""
    page = {
        "visitor": Visitor.of(request),
        "geo_credit": geo.credit(settings.TOPK),
        "sends_mail": bool(settings.TOPK.smtp_url),
        "way_back": access.way_back(request),
        "after_logout": access.page_after_logout(request),
        "login_reason": (why := request.GET.get("why")) and access.LOGIN_REASONS.get(why, "go on"),
    }
    # A page that redraws itself must not use up the messages that wait for the next one.
    return page | ({"messages": ()} if "X-Redraw" in request.headers else {})
