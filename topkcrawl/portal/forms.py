"""What the portal's forms share: reading typed text, and showing a BadInput as a form's error."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.http import HttpRequest, QueryDict

from topkcrawl.errors import BadInput

# A comma may also be a part of an address.
BETWEEN_ADDRESSES = re.compile(r"[,;]?(?:\s+|$)|[,;](?=https?://)")


class PlainForm(forms.Form):
    """A form whose labels end without a colon."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.label_suffix = ""


class ParsedField(forms.CharField):
    """A text field whose value is what `parse` makes of the text. That may raise BadInput."""

    def __init__(self, parse: Callable[[str], Any], **options: Any) -> None:
        super().__init__(**options)
        self.parse = parse

    def clean(self, value: Any) -> Any:
        text = super().clean(value)
        try:
            return text and self.parse(text)
        except BadInput as error:
            raise forms.ValidationError(sentence(error)) from None


@contextmanager
def errors_shown_in(form: forms.Form, field: str | None = None) -> Iterator[None]:
    """Catches a BadInput, and adds it to the form's errors."""
    try:
        yield
    except BadInput as error:
        form.add_error(field, sentence(error))


def posted(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


def split_addresses(text: str) -> list[str]:
    return list(filter(None, BETWEEN_ADDRESSES.split(text)))


def sentence(error: object) -> str:
    """An error's message with a capital and a full stop."""
    text = str(error).removesuffix(".")
    return f"{text[:1].upper()}{text[1:]}."
