"""The forms that describe a site, mend its pages, and issue a forum's token."""

from typing import Any

from django import forms
from django.conf import settings

from topkcrawl.errors import BadInput
from topkcrawl.extraction.knowledge.areas import Area, find_areas
from topkcrawl.extraction.knowledge.suggestions import suggested_areas
from topkcrawl.local.clients import registry
from topkcrawl.local.clients.models import Client, ClientPage
from topkcrawl.local.clients.problems import explained
from topkcrawl.local.entries.entry import CLIENT_KINDS
from topkcrawl.messages import printable
from topkcrawl.network.addresses import PrivateAddress, check_url
from topkcrawl.portal.forms import ParsedField, split_addresses

MAX_TITLE_CHARS = 300
MAX_LABEL_CHARS = 100
SUGGESTIONS = 3


def _town_field(offered: Area | None = None) -> ParsedField:
    """A field for a town's name. The label of `offered` means it, even if a namesake has it too."""

    def parse(text: str) -> Area:
        if offered and text == offered.label:
            return offered
        if not find_areas(text) and (near := suggested_areas(text, SUGGESTIONS)):
            choices = " or ".join(f"“{area.label}”" for area in near)
            raise forms.ValidationError(f"No town is known as “{text}”. Did you mean {choices}?")
        return registry.one_area(text)

    return ParsedField(parse, label="Town or city", max_length=200)


def _public_urls(text: str) -> list[str]:
    urls = registry.checked_urls(split_addresses(text))
    try:
        for url in urls:
            check_url(url, settings.TOPK.allowed_networks)
    except PrivateAddress as error:
        raise BadInput(explained(str(error))) from None
    return urls


class SiteForm(forms.Form):
    name = forms.CharField(max_length=registry.MAX_NAME_CHARS)
    kind = forms.ChoiceField(choices=[(kind, kind.capitalize()) for kind in CLIENT_KINDS])
    area = _town_field()
    urls = ParsedField(
        _public_urls,
        label="Addresses",
        widget=forms.Textarea({"rows": 3}),
        help_text="Your home page is enough. One address a line.",
    )

    def __init__(self, data: Any, area: Area | None, **initial: str) -> None:
        super().__init__(data, initial=initial | {"area": area and area.label})
        self.fields["area"] = _town_field(area)


class MendForm(forms.Form):
    first = forms.CharField(label="Title of the first entry", max_length=MAX_TITLE_CHARS)
    last = forms.CharField(label="Title of the last entry", max_length=MAX_TITLE_CHARS)

    def __init__(self, client: Client, data: Any = None) -> None:
        """Offers the client's pages, and the last titles again if they mended nothing."""
        has_failed = "problem" in client.examples.get("answer", {})
        given = client.examples.get("given", {}) if has_failed else {}
        titles = dict(zip(("first", "last"), given.get("like", []), strict=False))
        super().__init__(data, initial=titles | {"url": given.get("url")})
        read = ClientPage.objects.filter(client=client).values_list("url", flat=True)
        pages = {"": "Whichever has these titles"} | {url: url for url in [*client.urls, *read]}
        self.fields["url"] = forms.ChoiceField(label="Page", required=False, choices=pages)

    def clean(self) -> None:
        if not self.errors and len(set(self.titles()) - {""}) < len(self.titles()):
            raise forms.ValidationError("Give the titles of two different entries.")

    def titles(self) -> list[str]:
        return [printable(self.cleaned_data[name]) for name in ("first", "last")]


class TokenForm(forms.Form):
    label = forms.CharField(
        label="Forum", required=False, widget=forms.TextInput({"maxlength": MAX_LABEL_CHARS})
    )
    area = _town_field()

    def clean_label(self) -> str:
        return printable(self.cleaned_data["label"])[:MAX_LABEL_CHARS]
