"""Turns Scrapy's response into the `Source` that is extracted."""

from dataclasses import dataclass

from scrapy.http import HtmlResponse, Response, TextResponse

from topkcrawl.items import Source
from topkcrawl.sources.content import Content, convert


@dataclass
class FetchedPage:
    """A response that has been read as a page."""

    response: TextResponse  # an HtmlResponse, unless it is plain text or JSON
    source: Source  # replaced when the page is rendered

    @property
    def is_html(self) -> bool:
        """False for plain text and JSON, which have no links to follow and nothing to render."""
        return isinstance(self.response, HtmlResponse)


def read_response(response: Response, max_size: int = 0) -> FetchedPage:
    """Raises NoList. `max_size` limits what a gzipped page may unpack to."""
    response = unpacked(response, max_size)
    content = content_of(response)
    html, is_markup, rewritten = convert(content)
    kind = HtmlResponse if is_markup else TextResponse
    if rewritten:
        response = response.replace(cls=kind, body=rewritten.body, encoding=rewritten.encoding)
        if rewritten.content_type:
            response.headers["Content-Type"] = rewritten.content_type
    elif type(response) is not kind:
        response = response.replace(cls=kind, encoding=content.encoding)
    assert isinstance(response, TextResponse)
    return FetchedPage(response, Source(response.url, html))


def unpacked(response: Response, max_size: int) -> Response:
    """The content of a .gz file. Scrapy undoes only the compression of the transfer."""
    body = Content(response.url, response.body).unpacked(max_size).body
    if body is response.body:
        return response
    kept = {name: getattr(response, name) for name in Response.attributes if name != "body"}
    content = Response(body=body, **kept)
    content.headers.pop("Content-Type", None)  # it was the type of the packed file
    return content


def content_of(response: Response) -> Content:
    decoded = (response.encoding, response.text) if isinstance(response, TextResponse) else None
    content_type = response.headers.get("Content-Type") or b""
    return Content(response.url, response.body, content_type, decoded)


def response_of(saved: Content) -> Response:
    return Response(saved.url, body=saved.body)
