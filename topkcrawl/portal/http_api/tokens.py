"""Adds, finds, lists and revokes the API's bearer tokens."""

import secrets
from hashlib import sha256

from topkcrawl.errors import BadInput
from topkcrawl.portal.models import ApiToken
from topkcrawl.records import Json, timestamp
from topkcrawl.schedules.definition import checked_name


def add_token(name: str) -> str:
    """Returns the token, which cannot be learned again."""
    secret = f"topk_{secrets.token_hex(24)}"
    fields = {"digest": _digest(secret)}
    if not ApiToken.objects.get_or_create(fields, name=checked_name(name))[1]:
        raise BadInput(f"a token named {name!r} exists; revoke it first")
    return secret


def find_token(secret: str) -> ApiToken | None:
    return ApiToken.objects.filter(digest=_digest(secret.strip())).first()


def list_tokens() -> list[Json]:
    tokens = ApiToken.objects.order_by("name")
    return [{"name": token.name, "added_at": timestamp(token.added_at)} for token in tokens]


def revoke_token(name: str) -> None:
    if not ApiToken.objects.filter(name=checked_name(name)).delete()[0]:
        raise BadInput(f"no token is named {name!r}; see `topkcrawl token list`")


def _digest(secret: str) -> str:
    # A quick hash will do, since a token is random and too long to guess.
    return sha256(secret.encode()).hexdigest()
