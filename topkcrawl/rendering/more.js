// Presses the "load more" control, or with none scrolls to the end. Returns whether it did.
async () => {
  const { control } = options;
  if (!control) {
    if (!window.topkcrawlWatchesScroll?.()) return false;
    // The end has to leave the window before it can enter again.
    if (window.scrollY > 0) {
      window.scrollTo({ top: 0, behavior: "instant" });
      await nextFrames();
    }
    // A tall footer would hide the end of the list, so go there a window at a time.
    const end = document.scrollingElement?.scrollHeight ?? 0;
    for (const windows of [3, 2, 1]) {
      window.scrollTo({ top: end - windows * window.innerHeight, behavior: "instant" });
      await nextFrames();
    }
    // A page shorter than the window does not move, and would hear nothing.
    window.dispatchEvent(new Event("scroll"));
    await nextFrames();
    return true;
  }
  const [tag, label] = control;
  const squeezed = (text) => (text ?? "").replace(/\s+/g, "");
  const found = elementsIn(document).find(
    (element) =>
      element.localName === tag &&
      element.checkVisibility() &&
      [shownText(element), element.textContent, element.ariaLabel, element.title, element.value].some(
        (text) => squeezed(String(text)) === squeezed(label),
      ),
  );
  // A wrapper may bear the name, and the button inside it the handler.
  (found?.querySelector("button, a") ?? found)?.click();
  return Boolean(found);
}
