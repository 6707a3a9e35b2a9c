"""Inlines the content of declarative shadow roots and `srcdoc` frames into the page's tree."""

from collections.abc import Callable

from lxml import etree
from lxml.etree import _Element

from topkcrawl.extraction.page.frames import UNWANTED

MAX_FRAMES = 20
UNWRAPPED = "topk-gone"  # a tag that leaves its content behind
NAMES = ("id", "name", "class", "title")


def flatten(root: _Element, parse: Callable[[str], _Element]) -> None:
    _open_frames(root, parse)
    shadows = [t for t in root.iter("template") if t.get("shadowrootmode") or t.get("shadowroot")]
    # The outermost first, so that a slot which is passed on to an inner host has been filled.
    for shadow in shadows:
        _attach(shadow)
    if shadows:
        etree.strip_tags(root, UNWRAPPED)


def _open_frames(root: _Element, parse: Callable[[str], _Element]) -> None:
    frames = [frame for frame in root.iter("iframe") if _is_wanted(frame)][:MAX_FRAMES]
    for frame in frames:  # grows as frames are opened
        body = parse(frame.attrib.pop("srcdoc", "")).find("body")  # type: ignore[arg-type]
        if body is not None:
            etree.strip_elements(body, "style", with_tail=False)
            frame.tag, frame.text, frame[:] = "div", None, [body]
            body.tag = "div"
            frames += list(filter(_is_wanted, body.iter("iframe")))[: MAX_FRAMES - len(frames)]


def _is_wanted(frame: _Element) -> bool:
    names = " ".join(frame.get(name, "") for name in NAMES)
    return bool(frame.get("srcdoc")) and not UNWANTED.search(names)


def _attach(shadow: _Element) -> None:
    """Moves the host's children into the shadow root's slots, and drops those that have none."""
    host = shadow.getparent()
    if host is None:
        return
    assigned: dict[str, list[_Element]] = {}
    for name, node in _take_children(host, shadow):
        assigned.setdefault(name, []).append(node)
    for slot in list(shadow.iter("slot")):
        if next(slot.iterancestors("template"), None) is shadow:
            slot.tag = UNWRAPPED
            if nodes := assigned.pop(slot.get("name", ""), None):
                slot.text, slot[:] = None, nodes
    for style in shadow.findall("style"):
        style.text = None
    shadow.tag = UNWRAPPED


def _take_children(host: _Element, shadow: _Element) -> list[tuple[str, _Element]]:
    """Removes and returns the host's children, each with the name of its slot."""
    # Text is wrapped in an element, since lxml has no node for it.
    taken = []
    texts, host.text = [host.text], None
    children = list(host)
    for child in children:
        texts.append(child.tail)
        child.tail = None
    has_default = any(child is not shadow and not child.get("slot") for child in children)
    for own, text in zip([None, *children], texts, strict=True):
        if own is not None and own is not shadow:
            host.remove(own)
            taken.append((own.get("slot", ""), own))
        if text and (has_default or text.strip()):
            wrapper = host.makeelement(UNWRAPPED)
            wrapper.text = "".join(
                c if c.isprintable() or c in "\n\u200c\u200d" else " " for c in text
            )
            taken.append(("", wrapper))
    return taken
