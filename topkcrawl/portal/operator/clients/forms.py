"""The forms that describe a site and mend its pages."""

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
from topkcrawl.portal.forms import addresses, sentence
from topkcrawl.portal.visitors import known_area

MAX_TITLE_CHARS = 300
MAX_LABEL_CHARS = 100
NEAR_MISSES = 3


class AreaField(forms.CharField):
    def __init__(self) -> None:
        super().__init__(label="Town or city", max_length=200)
        self.usual: Area | None = None  # its label is no riddle, even if a namesake has it too

    def clean(self, value: Any) -> Area:
        text = super().clean(value)
        if self.usual and text == self.usual.label:
            return self.usual
        if not find_areas(text) and (near := suggested_areas(text, NEAR_MISSES)):
            choices = " or ".join(f"“{area.label}”" for area in near)
            raise forms.ValidationError(f"No town is known as “{text}”. Did you mean {choices}?")
        try:
            return registry.one_area(text)
        except BadInput as error:
            raise forms.ValidationError(sentence(error)) from None


class SiteForm(forms.Form):
    name = forms.CharField(max_length=registry.MAX_NAME_CHARS)
    kind = forms.ChoiceField(choices=[(kind, kind.capitalize()) for kind in CLIENT_KINDS])
    area = AreaField()
    urls = forms.CharField(
        label="Addresses",
        widget=forms.Textarea({"rows": 3}),
        help_text="Your home page is enough. One address a line.",
    )

    def __init__(self, typed: Any, area: Area | None, **initial: str) -> None:
        super().__init__(typed, initial=initial | {"area": area and area.label})
        field = self.fields["area"]
        assert isinstance(field, AreaField)
        field.usual = area

    @classmethod
    def of(cls, client: Client, typed: Any) -> "SiteForm":
        urls = "\n".join(client.urls)
        return cls(typed, known_area(client.area), name=client.name, kind=client.kind, urls=urls)

    def clean_urls(self) -> list[str]:
        try:
            urls = registry.checked_urls(addresses(self.cleaned_data["urls"]))
            for url in urls:
                check_url(url, settings.TOPK.allowed_networks)
        except PrivateAddress as error:
            raise forms.ValidationError(sentence(explained(str(error)))) from None
        except BadInput as error:
            raise forms.ValidationError(sentence(error)) from None
        return urls


class MendForm(forms.Form):
    first = forms.CharField(label="Title of the first entry", max_length=MAX_TITLE_CHARS)
    last = forms.CharField(label="Title of the last entry", max_length=MAX_TITLE_CHARS)
    url = forms.ChoiceField(label="Page", required=False)

    def __init__(self, client: Client, typed: Any = None) -> None:
        """Titles that mended nothing are offered again."""
        has_failed = "problem" in client.examples.get("answer", {})
        given = client.examples.get("given", {}) if has_failed else {}
        titles = dict(zip(("first", "last"), given.get("like", []), strict=False))
        super().__init__(typed, initial=titles | {"url": given.get("url")})
        read = ClientPage.objects.filter(client=client).values_list("url", flat=True)
        pages = [(url, url) for url in dict.fromkeys([*client.urls, *read])]
        field = self.fields["url"]
        assert isinstance(field, forms.ChoiceField)
        field.choices = [("", "Whichever has these titles"), *pages]

    def clean(self) -> None:
        if not self.errors and len(set(self.titles()) - {""}) < len(self.titles()):
            raise forms.ValidationError("Give the titles of two different entries.")

    def titles(self) -> list[str]:
        return [printable(self.cleaned_data[name]) for name in ("first", "last")]


class TokenForm(forms.Form):
    label = forms.CharField(
        label="Forum", required=False, widget=forms.TextInput({"maxlength": MAX_LABEL_CHARS})
    )
    area = AreaField()

    def clean_label(self) -> str:
        return printable(self.cleaned_data["label"])[:MAX_LABEL_CHARS]
