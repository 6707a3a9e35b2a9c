"""The portal's routes. docs/portal.md lists them."""

from allauth.account import views as allauth
from django.urls import URLPattern, path, re_path

from topkcrawl.portal import live, service
from topkcrawl.portal.accounts import login_views as accounts
from topkcrawl.portal.accounts import views as own_account
from topkcrawl.portal.area import forum_views as forums
from topkcrawl.portal.area import town_views as places
from topkcrawl.portal.area import views as area
from topkcrawl.portal.errors import bad_request, server_error
from topkcrawl.portal.following import digest_views as digest
from topkcrawl.portal.following import views as following
from topkcrawl.portal.lists import item_views as items
from topkcrawl.portal.lists import views as lists
from topkcrawl.portal.lists.search import views as search
from topkcrawl.portal.operator import views as operators
from topkcrawl.portal.operator.clients import owner_views as owners
from topkcrawl.portal.operator.clients import views as vetting
from topkcrawl.portal.operator.previews import views as previews
from topkcrawl.portal.operator.schedules import views as schedules
from topkcrawl.portal.responses import View, forbidden, not_found, too_many

SECRET = r"[\w-]{32}"
handler403, handler404, handler429 = forbidden, not_found, too_many
handler400, handler500 = bad_request, server_error


def twins(route: str, view: View, name: str) -> list[URLPattern]:
    return [path(route, view, name=name), path(f"{route or 'index'}.json", view)]


urlpatterns = [
    *twins("", area.front, "front"),
    *twins("entries", area.entries, "entries"),
    *twins("clients/<int:client_id>", area.client, "client"),
    *twins("search", search.search, "search"),
    *twins("lists/<int:list_id>", lists.ranked_list, "list"),
    *twins("items/<slug:entity>", items.item, "item"),
    *twins("following", following.following, "following"),
    *twins("sites", owners.sites, "sites"),
    *twins("operator", operators.overview, "operator"),
    *twins("operator/lists", previews.paste, "operator_lists"),
    *twins("operator/lists/<slug:preview_id>", previews.preview_page, "preview"),
    *twins("operator/schedules", schedules.schedules, "schedules"),
    path("operator/lists/<slug:preview_id>.jpg", previews.screenshot, name="preview_screenshot"),
    path("operator/schedules/<int:schedule_id>", schedules.change_schedule, name="change_schedule"),
    *twins("area", places.choose, "choose"),
    path("live", live.live, name="live"),
    path("lists/<int:list_id>.<slug:ending>", lists.download, name="download"),
    path("lists/<int:list_id>/follow", following.follow_list, name="follow_list"),
    path("digest", digest.switch, name="digest"),
    path("digest/<slug:secret>", digest.unsubscribe, name="unsubscribe"),
    path("items/<slug:entity>/follow", following.follow_item, name="follow_item"),
    path("clients/<int:client_id>/follow", following.follow_client, name="follow_client"),
    *twins("sites/<int:client_id>", owners.site, "change_site"),
    path("sites/<int:client_id>/edit", owners.edit_site, name="edit_site"),
    *twins("operator/clients/<int:client_id>", vetting.client_page, "change_client"),
    *twins("operator/hidden", operators.hidden, "hidden"),
    path("operator/entries/<int:entry_id>", operators.change_entry, name="change_entry"),
    path("operator/tokens", operators.change_tokens, name="change_tokens"),
    re_path(rf"^ping/(?P<secret>{SECRET})$", owners.ping, name="ping"),
    re_path(rf"^feeds/(?P<token>{SECRET})\.atom$", forums.feed, name="feed"),
    re_path(rf"^widgets/(?P<token>{SECRET})$", forums.widget, name="widget"),
    *twins("account", own_account.account, "account"),
    path("account/password", own_account.change_password, name="change_password"),
    path("account/email", own_account.change_email, name="change_email"),
    path("account/email/send", own_account.send_link, name="send_link"),
    path("account/email/keep", own_account.keep_email, name="keep_email"),
    path("account/delete", own_account.delete, name="delete_account"),
    path("verify/<key>", own_account.VerifyEmail.as_view(), name="verify_email"),
    # allauth looks these two up under names of its own.
    *(path("signup", accounts.SignUp.as_view(), name=n) for n in ("sign_up", "account_signup")),
    *(path("login", accounts.LogIn.as_view(), name=n) for n in ("login", "account_login")),
    path("logout", allauth.LogoutView.as_view(), name="logout"),
    path("password", accounts.ResetPassword.as_view(), name="account_reset_password"),
    path("password/sent", allauth.password_reset_done, name="account_reset_password_done"),
    path(
        "password/done",
        allauth.password_reset_from_key_done,
        name="account_reset_password_from_key_done",
    ),
    path(
        "password/<uidb36>/<key>",
        accounts.ChooseNewPassword.as_view(),
        name="account_reset_password_from_key",
    ),
    path("healthz", service.health),
    path("static/<name>", service.static),
]
