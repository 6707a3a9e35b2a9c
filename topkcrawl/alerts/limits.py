"""Fits a digest to a service's limits, which Apprise states without their unit."""

import json
from collections.abc import Callable
from typing import NamedTuple

from apprise import NotifyBase, NotifyFormat
from apprise.conversion import convert_between

from topkcrawl.alerts.digest import Digest

MAX_BODY_SIZE = 20_000
TITLE_MARKUP_SIZE = 20  # some services put the title into the body
# By Apprise's scheme. Any other service is taken to count bytes, which is safe if it does not.
COUNT_CHARACTERS = {"discord", "form", "json", "mailto", "mmost", "slack", "tgram", "xml", "zulip"}
COUNT_THE_REQUEST = {"dingtalk", "feishu", "lark", "squadcast", "youlmk"}
LOWER_LIMITS = {"ntfy": 4096}  # it makes a longer message an attachment


class Message(NamedTuple):
    title: str
    body: str


def fitted(digest: Digest, service: NotifyBase, *, is_for_chat: bool) -> Message:
    scheme = service.url().partition(":")[0].removesuffix("s")
    size, title = _measure(scheme), digest.title
    while 0 < service.title_maxlen < size(title):
        title = title[:-1]
    limit = min(service.body_maxlen, LOWER_LIMITS.get(scheme, MAX_BODY_SIZE))
    room = limit - size(title) - TITLE_MARKUP_SIZE
    title_lines = 0 if service.title_maxlen > 0 else 1
    sent_as = service.resolve_format(NotifyFormat.TEXT)

    def fits(body: str) -> bool:
        if 0 < service.body_max_line_count < title_lines + len(body.rstrip().splitlines()):
            return False
        converted = convert_between(NotifyFormat.TEXT, sent_as, body)
        return size(service.dialect_convert(converted, sent_as)) <= room

    return Message(title, digest.body(fits, is_for_chat=is_for_chat))


def _measure(scheme: str) -> Callable[[str], int]:
    if scheme in COUNT_CHARACTERS:  # as JavaScript does: an emoji is two
        return lambda text: len(text.encode("utf-16-le")) // 2
    if scheme in COUNT_THE_REQUEST:  # in which a Chinese character takes six bytes
        return lambda text: len(json.dumps(text))
    return lambda text: len(text.encode())
