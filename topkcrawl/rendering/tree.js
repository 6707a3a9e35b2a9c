// Shared by the other scripts: the page as it is shown, with its shadow roots and its frames.
const isFrame = (node) => node.localName === "iframe" || node.localName === "frame";

// The body of a frame of the same origin. Another's cannot be read.
function bodyIn(frame) {
  const names = ["id", "name", "class", "title"].map((name) => frame.getAttribute(name)).join(" ");
  return new RegExp(options.unwantedFrame, "i").test(names) ? null : frame.contentDocument?.body;
}

// The elements under a root, at any depth of shadow roots and frames.
function elementsIn(root, found = []) {
  if (root.shadowRoot) elementsIn(root.shadowRoot, found);
  for (const element of root.querySelectorAll("*:not(svg *)")) {
    found.push(element);
    if (element.shadowRoot) elementsIn(element.shadowRoot, found);
    const body = isFrame(element) && bodyIn(element);
    if (body) found.push(body) && elementsIn(body, found);
  }
  return found;
}

function shownChildren(node) {
  return [...(node.shadowRoot ?? node).childNodes].flatMap((child) =>
    child.localName === "slot" && child.getRootNode().host ? child.assignedNodes({ flatten: true }) : child,
  );
}

const shownParent = (node) => node.assignedSlot ?? node.parentElement ?? node.parentNode?.host;

function shownText(node) {
  if (node.nodeType === Node.TEXT_NODE) return node.data.trim();
  const isCode = node.localName === "script" || node.localName === "style";
  return isCode ? "" : shownChildren(node).map(shownText).join("");
}

// Where a window's corner is on the page, and whether it is shown.
function placeOf(view) {
  const frame = view.frameElement;
  if (!frame) return { left: view.scrollX, top: view.scrollY, isShown: true };
  const [outer, box] = [placeOf(view.parent), frame.getBoundingClientRect()];
  const isShown = outer.isShown && frame.checkVisibility({ visibilityProperty: true });
  return { left: outer.left + box.x + view.scrollX, top: outer.top + box.y + view.scrollY, isShown };
}

// Writes each element's layout into an attribute.
function measure(elements, scrolled = 0) {
  let owner, place;
  // All reads come before the first write, which would make the browser lay the page out again.
  const measurements = elements.map((element) => {
    if (element.ownerDocument !== owner) place = placeOf((owner = element.ownerDocument).defaultView);
    const style = getComputedStyle(element);
    const box = element.getBoundingClientRect();
    // An element with "display: contents" has no box, and its text is shown all the same.
    let shown = element;
    for (let { display } = style; display === "contents"; { display } = getComputedStyle(shown)) {
      shown = shownParent(shown);
    }
    const visible = place.isShown && shown.checkVisibility({ visibilityProperty: true });
    const font = [parseFloat(style.fontSize), parseFloat(style.fontWeight)];
    const [x, y] = [box.x + place.left, box.y + place.top + scrolled];
    return [...font, x, y, box.width, box.height, visible].map((n) => Math.round(n) || 0).join(",");
  });
  elements.forEach((element, index) => element.setAttribute(options.attribute, measurements[index]));
}

// A copy as one tree, in a document that loads and runs nothing. `rows` maps an element to the
// copies that stand for its children.
function flatCopy(node, rows = new Map(), inert = document.implementation.createHTMLDocument("")) {
  const body = isFrame(node) && bodyIn(node);
  const isRenamed = body || node.localName === "frameset";
  const copy = isRenamed ? inert.createElement("div") : inert.importNode(node, false);
  if (node.nodeType !== Node.ELEMENT_NODE) return copy;
  for (const name of isRenamed ? ["id", "class", options.attribute] : []) {
    if (node.hasAttribute(name)) copy.setAttribute(name, node.getAttribute(name));
  }
  for (const name of node.ownerDocument === document ? [] : ["href", "src"]) {
    if (node.hasAttribute(name) && typeof node[name] === "string") copy.setAttribute(name, node[name]);
  }
  const holder = body || node;
  // An inner stylesheet would apply to the whole copy.
  const isKept = (child) => child.localName !== "style" || child.getRootNode() === document;
  const children =
    rows.get(holder) ?? shownChildren(holder).filter(isKept).map((child) => flatCopy(child, rows, inert));
  for (const child of children) copy.appendChild(child);
  return copy;
}

// Observers and scroll handlers run once a frame.
const nextFrames = () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
