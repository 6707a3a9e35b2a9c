"""Deleting an account, and what becomes of its sites."""

from django.contrib.auth.models import User
from django.db.models import QuerySet

from topkcrawl.local.clients import registry
from topkcrawl.local.clients.models import Client
from topkcrawl.portal.models import Registration
from topkcrawl.store.database import exclusively


def sites_of(user: User) -> QuerySet[Client]:
    owned = Registration.objects.filter(owner=user).values("client")
    return Client.objects.filter(pk__in=owned).order_by("name")


def is_last_operator(user: User) -> bool:
    return [*User.objects.filter(is_staff=True, is_active=True)[:2]] == [user]


def delete(user: User, with_sites: bool) -> bool:
    """Approved sites pass to the operators, unless `with_sites`. The last operator must stay."""
    with exclusively("delete an account"):
        if is_last_operator(user):
            return False
        for client in sites_of(user):
            if with_sites or not client.approved:
                registry.remove_client(client)
        User.objects.filter(pk=user.pk).delete()
    return True
