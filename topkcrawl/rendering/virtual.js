// Finds the lists that hold only the rows near their window. If there may be any, it returns true,
// and each `topkcrawlScrolling.next()` scrolls one step and keeps a copy of the rows that it sees.
// The last step's value is whether every such list was read to its end.
() => {
  const [MIN_ROWS, MAX_LISTS, MAX_LEVELS, ANSWER_MS, SAME_PLACE_PX] = [3, 4, 5, 3000, 2];
  const boxOf = (element) => element.getBoundingClientRect();

  // Finds an element again after a script has drawn it anew.
  function locator(element) {
    const parent = element.parentNode;
    if (!parent) return () => element;
    const [findParent, index] = [locator(parent), [...parent.children].indexOf(element)];
    return () => (element.isConnected ? element : findParent()?.children[index]);
  }

  // In the order shown, since a row that leaves at the top may be used again at the bottom.
  function rowsOf(holder) {
    return (holder ? shownChildren(holder) : [])
      .filter((node) => node.nodeType === Node.ELEMENT_NODE)
      .map((element) => ({ element, box: boxOf(element), text: shownText(element) }))
      .filter((row) => row.text && row.box.height)
      .sort((a, b) => a.box.top - b.box.top || a.box.left - b.box.left);
  }

  function scrollerOf(holder) {
    const { body, documentElement, scrollingElement } = holder.ownerDocument;
    const bodyScrollsWindow = getComputedStyle(documentElement).overflowY === "visible";
    for (let at = holder; at && at !== documentElement; at = shownParent(at)) {
      const overflows = at.scrollHeight > at.clientHeight + SAME_PLACE_PX;
      const scrolls = overflows && /auto|scroll/.test(getComputedStyle(at).overflowY);
      if (scrolls && !(at === body && bodyScrollsWindow)) return at;
    }
    return scrollingElement;
  }

  const isWindow = (scroller) => scroller === scroller.ownerDocument.scrollingElement;
  const topOf = (scroller) => (isWindow(scroller) ? 0 : boxOf(scroller).top) - scroller.scrollTop;

  // Whether `track` keeps room for rows that are not there, at its "top" or its "bottom".
  function hasRoom(track, scroller, rows, end) {
    const top = track === scroller ? topOf(scroller) : boxOf(track).top;
    const bottom = track === scroller ? top + scroller.scrollHeight : boxOf(track).bottom;
    const [first, last] = [rows[0].box, rows.at(-1).box];
    const room = end === "top" ? first.top - top : bottom - last.bottom;
    return room > Math.max(100, (end === "top" ? 4 : 1.5) * last.height);
  }

  function listAt(holder) {
    const scroller = scrollerOf(holder);
    if (!scroller || holder.closest("nav, aside, footer, select")) return null;
    const view = holder.ownerDocument.defaultView;
    if (isWindow(scroller) && !view.topkcrawlWatchesScroll?.()) return null;
    const rows = rowsOf(holder);
    if (rows.length < MIN_ROWS || rows.at(-1).box.top <= rows[0].box.top) return null;
    const list = { view, holder: locator(holder), scroller: locator(scroller), rows: [], size: rows.length };
    // The room is kept by the holder, or by a wrapper with no text but theirs and a header's.
    const most = shownText(holder).length + 2 * Math.max(100, rows[0].text.length);
    for (let [track, level] = [holder, 0]; track && level < MAX_LEVELS; track = shownParent(track), level++) {
      if (level && shownText(track).length > most) break;
      const isRoomy = ["top", "bottom"].some((end) => hasRoom(track, scroller, rows, end));
      // A box that scrolls may also load more at its end.
      if (isRoomy || (track === scroller && !isWindow(scroller))) {
        const isPlaced = (element) => /absolute|translate/.test(element.getAttribute("style"));
        const isVirtual = !level && isRoomy && rows.every((row) => isPlaced(row.element));
        return { ...list, track: locator(track), isVirtual };
      }
      if (track === scroller) break;
    }
    return null;
  }

  // Adds the rows now shown to the list's, and returns how many are new.
  function keep(list, scroller) {
    const [rows, top] = [rowsOf(list.holder()), topOf(scroller)];
    const elements = rows.flatMap((row) => [row.element, ...elementsIn(row.element)]);
    measure(elements, isWindow(scroller) ? 0 : scroller.scrollTop);
    const earlier = new Set(list.latest);
    let added = 0;
    list.latest = rows.map(({ element, box, text }) => {
      const seen = { element, text, x: box.left, y: box.top - top, copy: flatCopy(element) };
      const isHere = (row) => Math.hypot(row.x - seen.x, row.y - seen.y) <= SAME_PLACE_PX;
      // Rows move as their heights become known, and a placeholder gives way to its row.
      const isUnique = rows.filter((row) => row.text === text).length === 1;
      const hasMoved = (row) => isUnique && (row.element === element || /\p{L}/u.test(text));
      const isGone = (row) => !rows.some((shown) => shown.text === row.text);
      const known =
        [...earlier].find((row) => row.text === text && (hasMoved(row) || isHere(row))) ??
        [...earlier].find((row) => isHere(row) && isGone(row));
      earlier.delete(known);
      if (known) return Object.assign(known, seen);
      added++;
      list.rows.push(seen);
      return seen;
    });
    return added;
  }

  // Waits for what the scroll has set off. Returns whether that was a request, and if it ended.
  async function scroll(list, top) {
    const texts = () => rowsOf(list.holder()).map((row) => row.text);
    const [before, pending] = [texts().join(), list.view.topkcrawlWorkFromNow?.()];
    const deadline = performance.now() + ANSWER_MS;
    let asked = false;
    list.scroller()?.scrollTo({ top, behavior: "instant" });
    do {
      await nextFrames();
      const [work, now] = [pending?.() ?? {}, texts()];
      asked ||= work.requests;
      const isDrawn = now.join() !== before && new Set(now).size === now.length;
      if (!work.requests && (isDrawn || !work.timers)) return { asked, isAnswered: true };
    } while (performance.now() < deadline);
    return { asked, isAnswered: !pending().requests };
  }

  async function* read(list) {
    const first = rowsOf(list.holder());
    if (!first.length) return true;
    if (hasRoom(list.track(), list.scroller(), first, "top")) await scroll(list, 0);
    keep(list, list.scroller());
    let [loads, misses, isAnswered] = [0, 0, true];
    while (misses < 2 && list.latest.length) {
      yield;
      const scroller = list.scroller();
      const height = scroller.scrollHeight;
      // The last row stays in the window, so that none is passed over.
      const further = scroller.scrollTop + scroller.clientHeight / 2;
      const { y } = list.latest.at(-1);
      const step = await scroll(list, misses || y <= scroller.scrollTop ? further : y - 1);
      if (!list.holder() || !list.track()) return !list.hasGrown;
      const added = keep(list, list.scroller());
      list.hasGrown ||= added > 0;
      [misses, isAnswered] = added ? [0, step.isAnswered] : [misses + 1, isAnswered && step.isAnswered];
      if (step.asked && list.scroller().scrollHeight > height) loads++;
      if (loads >= options.maxLoads || list.rows.length >= options.maxRows) return false;
    }
    if (!list.hasGrown && !list.isVirtual) return true;
    const last = rowsOf(list.holder());
    return isAnswered && last.length > 0 && !hasRoom(list.track(), list.scroller(), last, "bottom");
  }

  async function* readAll(lists) {
    for (const list of lists) {
      list.isWhole = yield* read(list);
      list.height = list.scroller()?.scrollHeight;
    }
    return window.topkcrawlVirtualLists.every((list) => list.isWhole);
  }

  // One that has been read is read again only if it has become longer.
  const known = (window.topkcrawlVirtualLists ?? []).filter(
    (list) => list.holder() && list.scroller()?.scrollHeight === list.height,
  );
  const isKnown = (element) => known.some((list) => list.hasGrown && list.holder().contains(element));
  const elements = document.body ? [document.body, ...elementsIn(document.body)] : [];
  const lists = elements
    .filter((element) => (element.shadowRoot ?? element).childElementCount >= MIN_ROWS)
    .filter((element) => !isKnown(element) && !known.some((list) => list.holder() === element))
    .map(listAt)
    .filter(Boolean)
    .sort((a, b) => b.size - a.size)
    .slice(0, MAX_LISTS);
  window.topkcrawlVirtualLists = [...known, ...lists];
  window.topkcrawlScrolling = readAll(lists);
  return lists.length > 0;
}
