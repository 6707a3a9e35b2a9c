// Turns the page into a fresh copy of itself. What has not changed stays the same element, and so
// keeps its focus, selection, scroll position and whatever was typed into it.
export const main = document.querySelector("main");
export const LOST = "The connection is lost, so this page may be out of date. Trying again…";
export const GONE = "This page no longer updates. Reload it to see why.";
let loading;

/** The `main` of the page at this address, or null if that is no longer this page. */
export async function fetchMain(address) {
  loading?.abort();
  loading = new AbortController();
  const response = await fetch(address, { headers: { "X-Redraw": "1" }, signal: loading.signal });
  if (response.status >= 500) throw new Error(`The portal answered ${response.status}`);
  if (!response.ok || response.redirected) return null;
  return new DOMParser().parseFromString(await response.text(), "text/html").querySelector("main");
}

/** Returns false if it left a part as it was, since `mayRearrange(part, children)` said no. */
export function redraw(fresh, mayRearrange = () => true) {
  const focused = document.activeElement;
  const isWhole = updateChildren(main, fresh.cloneNode(true), mayRearrange);
  if (focused !== document.activeElement && focused.isConnected) focused.focus({ preventScroll: true });
  Object.assign(main.dataset, fresh.dataset);
  return isWhole;
}

function update(node, fresh, mayRearrange) {
  if (node.isEqualNode(fresh)) return true;
  if (node.nodeType !== Node.ELEMENT_NODE) {
    node.nodeValue = fresh.nodeValue;
    return true;
  }
  for (const name of new Set([...node.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    const isTheUsers = name === "open" || (name === "tabindex" && node === document.activeElement);
    if (isTheUsers || value === node.getAttribute(name)) continue;
    if (value === null) node.removeAttribute(name);
    else node.setAttribute(name, value);
  }
  return updateChildren(node, fresh, mayRearrange);
}

function updateChildren(parent, fresh, mayRearrange) {
  const unused = new Map();
  for (const child of parent.childNodes) {
    const key = keyOf(child);
    unused.get(key)?.push(child) ?? unused.set(key, [child]);
  }
  const pairs = [...fresh.childNodes].map((child) => [unused.get(keyOf(child))?.shift() ?? child, child]);
  const children = pairs.map(([child]) => child);
  if (!mayRearrange(parent, children.filter((child) => child instanceof Element))) return false;
  [...unused.values()].flat().forEach((child) => child.remove());
  // Moving an element ends its focus and selection, so the others move around that one.
  const inUse = main.contains(document.activeElement) ? document.activeElement : getSelection().anchorNode;
  let next = parent.firstChild;
  for (const child of children) {
    if (child.parentNode === parent && child.contains(inUse)) next = child;
    if (child === next) next = next.nextSibling;
    else parent.insertBefore(child, next);
  }
  return pairs.map(([child, model]) => update(child, model, mayRearrange)).every(Boolean);
}

/** What makes a node the same one in two copies of the page. */
function keyOf(node) {
  if (node.nodeType !== Node.ELEMENT_NODE) return node.nodeName;
  // A form's id and fragment tell its position, which may change.
  if (node.matches("form[action]")) return node.getAttribute("action").split("#")[0];
  if (node.id) return `#${node.id}`;
  const isRecord = node.matches("section, article, tr, li");
  const title = isRecord && (node.querySelector("h2, h3, th") ?? node).textContent;
  const mark = title || node.getAttribute("name") || node.classList[0];
  return `${node.nodeName} ${mark}`;
}
