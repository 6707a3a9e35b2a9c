"""What the API takes and gives, from which django-ninja makes the OpenAPI description."""

from typing import Annotated, Any

from ninja import Schema
from pydantic import BaseModel, ConfigDict, Field

from topkcrawl.alerts.filters import KINDS
from topkcrawl.config import MAX_GUESSES
from topkcrawl.portal.operator.guard import MAX_URL_CHARS
from topkcrawl.records import RankedList

MAX_LIMIT = 100
NO_NUL = r"^[^\x00]*$"  # PostgreSQL takes none
Url = Annotated[str, Field(min_length=1, max_length=MAX_URL_CHARS, pattern=NO_NUL)]
Words = Annotated[str, Field(min_length=1, max_length=300, pattern=NO_NUL)]
Limit = Annotated[int, Field(ge=1, le=MAX_LIMIT)]
Offset = Annotated[int, Field(ge=0, le=10**9)]


class Body(BaseModel):
    """A mistyped field is refused, and not ignored."""

    model_config = ConfigDict(extra="forbid", strict=True)


class Page(Body):
    url: Url | None = Field(None, description="The page to fetch, or the address of `html`")
    html: str | None = Field(None, description="The page itself. Nothing is fetched or rendered.")
    like: list[Words] = Field([], max_length=20, description="Names of items in the wanted list")
    pick: int | None = Field(None, ge=1, le=MAX_GUESSES, description="The number of a guess")
    partial: bool = Field(False, description="Accept a part of a list")


class NewWatch(Body):
    url: Url
    every: Words = Field("1d", description="An interval such as 30m or 6h, and at least 1m")
    to: Url | None = Field(None, description="A webhook, an email address or an Apprise URL")
    secret: Words | None = Field(None, description="The key that signs a webhook's posts")
    kinds: list[Words] = Field([], max_length=len(KINDS), description=f"Of {', '.join(KINDS)}")
    top: int | None = Field(None, ge=1, le=10**6)
    ignore: list[Words] = Field([], max_length=60, description="Columns")
    price_below: float | None = None
    price_drop: float | None = Field(None, description="In percent")


class Search(Schema):
    q: Words
    limit: Limit = 20
    near: list[Words] = Field([], max_length=10, description="Places whose lists come first")
    site: list[Words] = Field([], max_length=50, description="Only these sites' lists")
    exclude_site: list[Words] = Field([], max_length=50)
    since: Words | None = Field(None, description="Only lists of this date or age, or newer")

    def arguments(self) -> tuple[Any, ...]:
        return self.q, self.limit, self.near, self.site, self.exclude_site, self.since


class ListsWanted(Schema):
    url: Url | None = None
    limit: Limit = 20
    offset: Offset = 0


class ChangesWanted(ListsWanted):
    since: Words | None = Field(None, description="An age such as 7d, or an ISO time")
    item: Words | None = None
    limit: Limit = MAX_LIMIT


class Lists(Schema):
    lists: list[RankedList]
    next_offset: int | None = None


class Changes(Schema):
    changes: list[dict[str, Any]]
    next_offset: int | None


class Watch(Schema):
    name: str
    url: str
    every: str | None
    paused: bool
    alert: dict[str, Any] | None
    secret: str | None = Field(None, description="A webhook's key, when the watch is saved")


class Watches(Schema):
    watches: list[Watch]


class Error(Schema):
    error: str
