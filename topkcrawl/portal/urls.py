"""The portal's routes, and who may open each."""

from collections.abc import Callable

from allauth.account import views as allauth
from django.urls import URLPattern, path, re_path
from django.views.decorators.http import require_POST

from topkcrawl.portal import errors, live
from topkcrawl.portal.access import members, operators
from topkcrawl.portal.accounts import views as accounts
from topkcrawl.portal.area import forum_views, town_views
from topkcrawl.portal.area import views as area
from topkcrawl.portal.following import views as following
from topkcrawl.portal.http_api.views import api
from topkcrawl.portal.lists import consensus
from topkcrawl.portal.lists import views as lists
from topkcrawl.portal.lists.search import views as search
from topkcrawl.portal.operator import hiding
from topkcrawl.portal.operator import views as operator
from topkcrawl.portal.operator.clients import owner_views as owner
from topkcrawl.portal.operator.clients import views as clients
from topkcrawl.portal.operator.previews import views as previews
from topkcrawl.portal.operator.schedules import views as schedules
from topkcrawl.portal.responses import View

SECRET = r"[\w-]{32}"
SCHEDULE = "operator/schedules/<int:schedule_id>"
RESET = "account_reset_password"  # allauth finds its pages by name
handler400, handler404 = errors.bad_request, errors.not_found
handler429, handler500 = errors.too_many, errors.server_error


def page(route: str, view: View, name: str) -> list[URLPattern]:
    """The routes of a page and of its JSON twin."""
    return [path(route, view, name=name), path(f"{route or 'index'}.json", view)]


def action(route: str, view: View, access: Callable[[View], View] = members) -> URLPattern:
    """A route that only takes a form. It has the name of its view."""
    return path(route, require_POST(access(view)), name=view.__name__)


urlpatterns = [
    path("healthz", errors.health),
    path("live", live.events),
    path("api/v1/", api.urls),
    # Lists
    *page("search", search.search, "search"),
    *page("consensus", consensus.consensus, "consensus"),
    path("consensus.<slug:ending>", members(consensus.download), name="download_consensus"),
    *page("lists/<int:list_id>", lists.ranked_list, "list"),
    *page("items/<slug:entity>", lists.item, "item"),
    path("lists/<int:list_id>.<slug:ending>", members(lists.download), name="download"),
    # The area
    *page("", area.front, "front"),
    *page("area", town_views.choose, "choose"),
    *page("entries", members(area.entries), "entries"),
    *page("clients/<int:client_id>", members(area.client), "client"),
    re_path(rf"^feeds/(?P<token>{SECRET})\.atom$", forum_views.feed, name="feed"),
    re_path(rf"^widgets/(?P<token>{SECRET})$", forum_views.widget, name="widget"),
    # Following
    *page("following", members(following.following), "following"),
    action("lists/<int:list_id>/follow", following.follow_list),
    action("items/<slug:entity>/follow", following.follow_item),
    action("clients/<int:client_id>/follow", following.follow_client),
    action("digest", following.switch_digest),
    path("digest/<slug:secret>", following.unsubscribe, name="unsubscribe"),
    # Owners
    *page("sites", members(owner.sites), "sites"),
    *page("sites/<int:client_id>", members(owner.site), "change_site"),
    path("sites/<int:client_id>/edit", members(owner.edit_site), name="edit_site"),
    re_path(rf"^ping/(?P<secret>{SECRET})$", owner.ping, name="ping"),
    # Operators
    *page("operator", operators(operator.overview), "operator"),
    *page("operator/hidden", operators(hiding.hidden), "hidden"),
    action("operator/entries/<int:entry_id>", hiding.change_entry, operators),
    action("operator/hidden/lists/<int:list_id>", hiding.change_list, operators),
    action("operator/hidden/sites/<site>", hiding.change_site_lists, operators),
    path("operator/tokens", operators(operator.change_tokens), name="change_tokens"),
    *page("operator/clients/<int:client_id>", operators(clients.client_page), "change_client"),
    *page("operator/lists", operators(previews.paste), "operator_lists"),
    *page("operator/lists/<slug:preview_id>", operators(previews.preview_page), "preview"),
    path("operator/lists/<slug:preview_id>.jpg", operators(previews.screenshot), name="screenshot"),
    *page("operator/schedules", operators(schedules.schedules), "schedules"),
    *page(SCHEDULE, operators(schedules.schedule_page), "change_schedule"),
    path(f"{SCHEDULE}/edit", operators(schedules.edit_schedule), name="edit_schedule"),
    # Accounts
    *page("account", members(accounts.account), "account"),
    path("account/password", members(accounts.change_password), name="change_password"),
    path("account/email", members(accounts.change_email), name="change_email"),
    action("account/email/send", accounts.send_link),
    action("account/email/keep", accounts.keep_email),
    path("account/delete", members(accounts.delete), name="delete_account"),
    path("verify/<key>", accounts.VerifyEmail.as_view(), name="verify_email"),
    path("signup", accounts.SignUp.as_view(), name="account_signup"),
    path("login", accounts.LogIn.as_view(), name="account_login"),
    path("logout", allauth.logout, name="logout"),
    path("password", accounts.ResetPassword.as_view(), name=RESET),
    path("password/sent", allauth.password_reset_done, name=f"{RESET}_done"),
    path("password/done", allauth.password_reset_from_key_done, name=f"{RESET}_from_key_done"),
    path("password/<uidb36>/<key>", accounts.ChoosePassword.as_view(), name=f"{RESET}_from_key"),
]
