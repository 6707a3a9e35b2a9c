// Presses a control, such as "load more", or with none scrolls to the end. Returns whether it did.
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
  const [tag, label, layout] = control;
  const squeezed = (text) => (text ?? "").replace(/\s+/g, "");
  const hasLabel = (element) =>
    [shownText(element), element.textContent, element.ariaLabel, element.title, element.value].some(
      (text) => squeezed(String(text)) === squeezed(label),
    );
  const isAtPlace = (element) => element.getAttribute(options.attribute) === layout;
  const shown = elementsIn(document).filter(
    (element) => element.localName === tag && (element.closest("select") ?? element).checkVisibility(),
  );
  const labelled = shown.filter(hasLabel);
  // A script may have drawn the control anew since it was measured, and an icon has no label.
  const found = labelled.find(isAtPlace) ?? labelled[0] ?? shown.find(isAtPlace);
  if (found && tag === "option") {
    found.selected = true;
    found.closest("select").dispatchEvent(new Event("change", { bubbles: true }));
  } else {
    // A wrapper may bear the name, and the button inside it the handler.
    (found?.querySelector("button, a") ?? found)?.click();
  }
  return Boolean(found);
}
