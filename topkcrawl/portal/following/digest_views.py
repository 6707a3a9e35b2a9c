"""Switching the daily digest: on the Following page, or by the link in each mail."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from topkcrawl.portal import serializers
from topkcrawl.portal.access import for_members
from topkcrawl.portal.actions import done
from topkcrawl.portal.following.digest import area_of, switch_on, verified_address
from topkcrawl.portal.models import Member
from topkcrawl.portal.responses import Data, problem
from topkcrawl.portal.visitors import Visitor


def digest_state(request: HttpRequest) -> Data:
    member = Member.objects.filter(user__pk=request.user.pk, wants_digest=True).first()
    area = area_of(member) if member else Visitor.of(request).area
    return {
        "on": member is not None,
        "address": verified_address(request.user.pk),
        "area": area and serializers.area(area),
    }


@require_POST
@for_members
def switch(request: HttpRequest) -> HttpResponse:
    page = reverse("following")
    if "stop" in request.POST:
        Member.objects.filter(user__pk=request.user.pk).update(wants_digest=False)
        return done(request, "Your daily digest is off.", page)
    if not (address := verified_address(request.user.pk)):
        why = "The digest needs a verified email address. Add or verify one in your account."
        return done(request, why, page, messages.ERROR)
    area = Visitor.of(request).area
    switch_on(Member.objects.get_or_create(user=request.user)[0], area)
    place = f" for {area.name}" if area else ""
    return done(request, f"Your daily digest{place} is on. It goes to {address}.", page)


@csrf_exempt  # the secret is the proof, and mail programs post here without a page
def unsubscribe(request: HttpRequest, secret: str) -> HttpResponse:
    """Opening it changes nothing, since mail scanners open every link."""
    row = Member.objects.filter(digest_secret=secret)
    if request.method == "POST":
        row.update(wants_digest=False)
    if not (member := row.first()):
        return problem(request, 404, "This link is cut short, or its account has been deleted.")
    return render(request, "following/unsubscribe.html", {"is_on": member.wants_digest})
