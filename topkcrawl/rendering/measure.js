// Writes each element's layout into an attribute, and returns the page as HTML.
// Returns null while the page is busy and may be waited for, and "" for one that is too large.
({ attribute, canWait, maxElements }) => {
  if (canWait && window.topkcrawlIsBusy?.()) return null;
  const elements = document.querySelectorAll("body, body *:not(svg *)");
  if (elements.length > maxElements) return "";

  // All reads come before the first write, which would make the browser lay the page out again.
  const [left, top] = [window.scrollX, window.scrollY];
  const measurements = [];
  for (const element of elements) {
    const style = getComputedStyle(element);
    const box = element.getBoundingClientRect();
    // An element with "display: contents" has no box, and its text is shown all the same.
    const shown = style.display === "contents" ? element.parentElement : element;
    const visible = shown.checkVisibility({ visibilityProperty: true });
    const font = [parseFloat(style.fontSize), parseFloat(style.fontWeight)];
    const numbers = [...font, box.x + left, box.y + top, box.width, box.height, visible];
    measurements.push(numbers.map((number) => Math.round(number) || 0).join(","));
  }
  elements.forEach((element, index) => element.setAttribute(attribute, measurements[index]));

  const html = "<!DOCTYPE html>" + (document.documentElement?.outerHTML ?? "");
  return html.toWellFormed?.() ?? html;
}
