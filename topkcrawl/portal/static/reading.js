// Redraws the page around what is being read, which stays where it is on the screen.
import { main, redraw } from "./redraw.js";

/** Returns false if a part has to wait, since rearranging it would disturb the reader. */
export function redrawCalmly(fresh, isAskedFor) {
  const selected = getSelection().isCollapsed ? null : getSelection().anchorNode.parentElement;
  const inUse = [selected, document.activeElement].filter((e) => e !== main && main.contains(e) && isOnScreen(e));
  const texts = [...main.querySelectorAll("h1, h2, h3, p, li, tbody th")].filter(isOnScreen);
  const pointedAt = texts.filter((text) => text.matches(":hover"));
  // Someone who leaves the page at its top, untouched, is watching for news.
  const isReading = scrollY > 0 || inUse.length > 0 || pointedAt.length > 0;
  const anchors = [...inUse, ...pointedAt, ...texts].map((e) => [e, e.getBoundingClientRect().top]);
  // Taken now, since the parts that are redrawn first push the later ones about.
  const seen = new Set(onScreenWithin(main));
  const mayRearrange = (part, children) => {
    const isWatched = isReading || (part !== main && part.matches(":hover"));
    return isAskedFor || !isWatched || staysPut([...part.children], children, seen);
  };
  const isWhole = redraw(fresh, mayRearrange);
  const [anchor, top] = anchors.find(([element]) => element.isConnected) ?? [];
  if (anchor && isReading && !isAskedFor) scrollBy(0, anchor.getBoundingClientRect().top - top);
  return isWhole;
}

/** Whether the children on the screen still follow each other, and in the same columns. */
function staysPut(before, after, seen) {
  const shown = before.filter((child) => seen.has(child));
  if (!shown.length) return true;
  const start = after.indexOf(shown[0]);
  const run = before.slice(before.indexOf(shown[0]), before.indexOf(shown.at(-1)) + 1);
  const isOneColumn = before.every((child) => child.offsetLeft === before[0].offsetLeft);
  const isInPlace = start === before.indexOf(shown[0]) || (start >= 0 && isOneColumn);
  return isInPlace && run.every((child, at) => child === after[start + at]);
}

function onScreenWithin(part) {
  return [...part.children].filter(isOnScreen).flatMap((child) => [child, ...onScreenWithin(child)]);
}

function isOnScreen(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return bottom > 0 && top < innerHeight;
}
