// Presses the "load more" control, or with none scrolls to the end. Returns whether it did.
async (control) => {
  // Observers and scroll handlers run once a frame.
  const frames = () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
  if (!control) {
    if (!window.topkcrawlWatchesScroll?.()) return false;
    // The end has to leave the window before it can enter again.
    if (window.scrollY > 0) {
      window.scrollTo({ top: 0, behavior: "instant" });
      await frames();
    }
    // A tall footer would hide the end of the list, so go there a window at a time.
    const end = document.scrollingElement?.scrollHeight ?? 0;
    for (const windows of [3, 2, 1]) {
      window.scrollTo({ top: end - windows * window.innerHeight, behavior: "instant" });
      await frames();
    }
    // A page shorter than the window does not move, and would hear nothing.
    window.dispatchEvent(new Event("scroll"));
    await frames();
    return true;
  }
  const [tag, label] = control;
  const squeezed = (text) => (text ?? "").replace(/\s+/g, "");
  const found = [...document.getElementsByTagName(tag)].find(
    (element) =>
      element.checkVisibility() &&
      [element.textContent, element.ariaLabel, element.title, element.value].some(
        (text) => squeezed(String(text)) === squeezed(label),
      ),
  );
  // A wrapper may bear the name, and the button inside it the handler.
  (found?.querySelector("button, a") ?? found)?.click();
  return Boolean(found);
}
