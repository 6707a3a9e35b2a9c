"""Adds and finds clients, and checks what was typed for them."""

from collections.abc import Sequence
from urllib.parse import urldefrag, urlsplit

from django.db import IntegrityError, transaction
from django.utils import timezone

from topkcrawl.clients.identity import text_key
from topkcrawl.clients.models import Client
from topkcrawl.errors import BadInput
from topkcrawl.knowledge.areas import Area, find_areas
from topkcrawl.messages import printable
from topkcrawl.records import list_id
from topkcrawl.urls import typed_url

KINDS = ("mall", "news", "hospital", "other")
MAX_NAME_CHARS = 100
MAX_URLS = 20
MAX_URL_CHARS = 2000


def add_client(name: str, kind: str, area: Area, urls: Sequence[str], *, trusted: bool) -> Client:
    """One that is not trusted is polled once it is `approved`. Raises BadInput."""
    name, kind, now = printable(name), kind.strip().lower(), timezone.now()
    if not 0 < len(name) <= MAX_NAME_CHARS:
        raise BadInput(f"a client's name has 1 to {MAX_NAME_CHARS} characters")
    if kind not in KINDS:
        raise BadInput(f"a client's kind is one of {', '.join(KINDS)}, not {kind!r}")
    try:
        with transaction.atomic():
            return Client.objects.create(
                name=name,
                name_key=text_key(name),
                kind=kind,
                area=area.id,
                area_name=area.label,
                timezone=area.timezone,
                urls=checked_urls(urls),
                trusted=trusted,
                approved=trusted,
                added_at=now,
                next_poll_at=now,
            )
    except IntegrityError:
        raise BadInput(f"a client named {name!r} exists") from None


def remove_client(client: Client) -> None:
    with transaction.atomic():  # waits for a poll that is adding entries
        Client.objects.select_for_update().filter(pk=client.pk).first()
        client.delete()


def client_named(name: str) -> Client:
    if client := Client.objects.filter(name_key=text_key(printable(name))).first():
        return client
    raise BadInput(f"no client is named {name!r}; see `topkcrawl client list`")


def one_area(text: str) -> Area:
    areas = find_areas(text)
    if not areas:
        raise BadInput(
            f'no town or city is known as {text!r}; give a name such as "Paris, Texas" or '
            '"Paris, FR", or a GeoNames id'
        )
    if areas[1:]:
        choices = "; ".join(f"{a.label} (id {a.id}, {a.population:,} people)" for a in areas)
        raise BadInput(f"{text!r} is ambiguous; add a state or country, or give the id: {choices}")
    return areas[0]


def checked_urls(typed: Sequence[str]) -> list[str]:
    if not 0 < len(typed) <= MAX_URLS:
        raise BadInput(f"a client has 1 to {MAX_URLS} URLs")
    urls: dict[str, str] = {}
    for text in typed:
        if len(text) > MAX_URL_CHARS:
            raise BadInput(f"a URL has at most {MAX_URL_CHARS:,} characters")
        if not (url := typed_url(text.strip())):
            raise BadInput(f"{text!r} is no http or https address")
        if "@" in urlsplit(url).netloc:  # it would be shown in every entry's link
            raise BadInput("a client's URL cannot hold a user name or password")
        is_route = urldefrag(url).fragment.startswith(("/", "!"))
        urls.setdefault(list_id(url), url if is_route else urldefrag(url).url)
    return list(urls.values())
