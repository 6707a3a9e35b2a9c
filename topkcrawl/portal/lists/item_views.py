"""One item's page: where it stands across the lists."""

from django.http import HttpRequest, HttpResponse

from topkcrawl.portal.following.item_follows import follows_item
from topkcrawl.portal.freshness import ALL, watches
from topkcrawl.portal.pagination import page_of
from topkcrawl.portal.responses import answer, problem
from topkcrawl.store.entities.standing import standing_by_id

ON_A_PAGE = 25


@watches(ALL)
def item(request: HttpRequest, entity: str) -> HttpResponse:
    if not (found := standing_by_id(entity, with_namesakes=True)):
        return problem(request, 404, "No list has or had such an item.")
    places, list_pages = page_of(request, found["lists"], ON_A_PAGE)
    history, history_pages = page_of(request, found["history"][::-1], ON_A_PAGE, "history")
    return answer(
        request,
        "lists/item.html",
        {"item": found, "following": follows_item(request.user.pk, found["entity"])},
        other_names=[name for name in found["names"] if name != found["name"]],
        places=places,
        list_pages=list_pages,
        history=history,
        history_pages=history_pages,
    )
