"""A small site to crawl, served on loopback when no start page is given."""

from importlib.resources import files

from topkcrawl.demo.server import serve_pages


def serve() -> str:
    """Serve the site on a free port until the process ends, and return its address."""
    pages = {f"/{file.name}": file.read_bytes() for file in (files(__name__) / "site").iterdir()}
    pages["/"] = pages["/index.html"]
    return f"http://127.0.0.1:{serve_pages(pages.get)}/"
