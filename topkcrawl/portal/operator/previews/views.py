"""The operator pastes an address, sees its list, mends it and watches it."""

from datetime import UTC, datetime

from django.conf import settings
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from topkcrawl.alerts.models import Alert
from topkcrawl.errors import BadInput
from topkcrawl.exporters.display import detail_columns
from topkcrawl.local.clients.problems import explained
from topkcrawl.portal.forms import errors_shown_in, posted, sentence
from topkcrawl.portal.operator.guard import demo_pages
from topkcrawl.portal.operator.previews import mends, watching
from topkcrawl.portal.operator.previews.reader import Preview, find, reader, recent
from topkcrawl.portal.operator.schedules import views as schedules
from topkcrawl.portal.operator.schedules.details import schedule_data, timing_text
from topkcrawl.portal.operator.schedules.forms import AddressForm, MendForm, WatchForm
from topkcrawl.portal.responses import Data, confirm, go_back, must_confirm, respond, wants_json
from topkcrawl.records import heading_of, timestamp
from topkcrawl.schedules.runs import has_daemon


def paste(request: HttpRequest) -> HttpResponse:
    form = AddressForm(posted(request))
    if form.is_valid():
        with errors_shown_in(form, "url"):
            return _read(form.cleaned_data["url"], [])
    latest = {preview.url: preview for preview in reversed(recent())}
    newest_first = sorted(latest.values(), key=lambda preview: -preview.started)
    data = {
        "recent": [_summary(preview) for preview in newest_first],
        "examples": [{"url": url, "shows": shows} for url, shows in demo_pages.items()],
    }
    return respond(request, "operator/paste.html", data, form=form)


def preview_page(request: HttpRequest, preview_id: str) -> HttpResponse:
    if not (preview := find(preview_id)):
        if wants_json(request):
            raise Http404
        messages.info(request, "That page's reading is no longer kept. Paste its address again.")
        return redirect("operator_lists")
    action = request.POST.get("action")
    watcher = watching.watcher_of(preview.url)
    names = dict(zip(("first", "last"), preview.names, strict=False))
    mend = MendForm(request.POST if action == "mend" else None, initial=names)
    watch = WatchForm(request.POST if action == "watch" else None, watcher)
    picks = {str(number): number for number, _ in enumerate(preview.guesses, 1)}
    try:
        if mend.is_valid():
            return _read(preview.url, [mend.cleaned_data["first"], mend.cleaned_data["last"]])
        if pick := picks.get(request.POST.get("pick", "")):
            return _read(preview.url, [], pick)
        if action == "read":
            return _read(preview.url, [])
        if action == "forget":
            return _forget(request, preview)
        if watch.is_valid():
            return _watch(request, preview, watch)
    except BadInput as error:
        messages.error(request, sentence(error))
    has_screenshot = preview.state == "read" and not preview.no_screenshot
    data = _summary(preview) | {
        "list": preview.record,
        "screenshot": reverse("screenshot", args=[preview.id]) if has_screenshot else None,
        "no_screenshot": preview.no_screenshot or None,
        "others": preview.others,
        "guesses": preview.guesses,
        "names": preview.names,
        "pick": preview.pick,
        "not_mended": preview.not_mended or None,
        "is_mended": mends.is_mended(preview.reached or preview.url),
        "schedule": watcher and schedule_data(watcher),
        "has_runner": has_daemon(),
    }
    forms = {"mend": mend, "watch": watch, "time_limit": round(settings.TOPK.poll_time_cap)}
    return respond(request, "operator/preview.html", data, **forms, **_table(preview))


def screenshot(request: HttpRequest, preview_id: str) -> HttpResponse:
    if not (preview := find(preview_id)) or not preview.screenshot.exists():
        raise Http404
    return HttpResponse(preview.screenshot.read_bytes(), "image/jpeg")


def _summary(preview: Preview) -> Data:
    return {
        "id": preview.id,
        "url": preview.url,
        "redirects_to": preview.reached if preview.reached not in ("", preview.url) else None,
        "read_at": timestamp(datetime.fromtimestamp(preview.started, UTC)),
        "state": preview.state,
        "title": heading_of(preview.record) if preview.record else None,
        "verdict": preview.verdict or None,
        "problem": explained(preview.problem) or None,
    }


def _table(preview: Preview) -> Data:
    if not preview.record:
        return {}
    columns = detail_columns(preview.record)
    rows = [
        {"item": item, "cells": [column.texts[at] for column in columns]}
        for at, item in enumerate(preview.record["items"])
    ]
    return {"columns": [column.name for column in columns], "rows": rows}


def _read(url: str, names: list[str], pick: int | None = None) -> HttpResponse:
    return redirect("preview", reader.start(url, names, pick).id)


def _forget(request: HttpRequest, preview: Preview) -> HttpResponse:
    if must_confirm(request):
        consequence = "Later crawls will read the page as if it had never been mended."
        question = f"Forget the mend for {preview.url}?"
        return confirm(request, question, consequence, "Forget", request.path)
    mends.forget_mend(preview.reached or preview.url)
    messages.success(request, "The mend is forgotten.")
    return _read(preview.url, [])


def _watch(request: HttpRequest, preview: Preview, form: WatchForm) -> HttpResponse:
    if not preview.record:
        raise BadInput("there is no list to watch yet; mend the page first")
    every, target = form.cleaned_data["every"], form.cleaned_data["to"]
    zone = schedules.local_zone(request)
    schedule = watching.watch(preview.url, preview.record["title"], every, zone, target)
    alert = "with an alert" if Alert.of_schedule(schedule.name) else "without an alert"
    message = f"Watching “{schedule.name}” {timing_text(schedule)}, {alert}."
    message += " It stays paused." if schedule.paused else ""
    return go_back(request, message, request.path)
