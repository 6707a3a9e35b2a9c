// Writes each element's layout into an attribute, and returns the page as HTML.
// Returns null while the page is busy and may be waited for, and "" for one that is too large.
() => {
  if (options.canWait && window.topkcrawlIsBusy?.()) return null;
  const elements = document.body ? [document.body, ...elementsIn(document.body)] : [];
  if (elements.length > options.maxElements) return "";

  const frames = elements.filter(isFrame);
  if (options.canWait) {
    const lazy = frames.filter((frame) => frame.loading === "lazy");
    for (const frame of lazy) frame.loading = "eager";
    const isBusy = (frame) => bodyIn(frame) && frame.contentWindow.topkcrawlIsBusy?.();
    if (lazy.length || frames.some(isBusy)) return null;
  }
  measure(elements);

  const lists = (window.topkcrawlVirtualLists ?? []).filter((list) => list.hasGrown);
  const rows = new Map(lists.map((list) => [list.holder(), list.rows.map((row) => row.copy)]));
  const hasParts = rows.size || frames.some(bodyIn) || elements.some((element) => element.shadowRoot);
  const root = hasParts ? flatCopy(document.documentElement, rows) : document.documentElement;
  const html = "<!DOCTYPE html>" + (root?.outerHTML ?? "");
  return html.toWellFormed?.() ?? html;
}
