// Draws a numbered frame around each item's opening words, and returns where the frames are.
({ attribute, items, colour }) => {
  const squeeze = (text) => text.replace(/[\s\u200b\u2060\ufeff\u00ad]/g, "");
  const blocks = new Map();

  // Several items may share one element, so the frame follows the text.
  const boxOf = ({ block, text }) => {
    if (!blocks.has(block)) {
      const element = document.querySelector(`[${attribute}="${block}"]`);
      if (!element) return null;
      const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
      const found = { element, letters: "", places: [], from: 0 };
      while (walker.nextNode()) {
        const node = walker.currentNode;
        for (let at = 0; at < node.length; at++) {
          if (!squeeze(node.data[at])) continue;
          found.letters += node.data[at];
          found.places.push([node, at]);
        }
      }
      blocks.set(block, found);
    }
    const found = blocks.get(block);
    const wanted = squeeze(text);
    const start = wanted ? found.letters.indexOf(wanted, found.from) : -1;
    if (start < 0) return found.element.getBoundingClientRect();
    found.from = start + wanted.length;
    const [last, end] = found.places[found.from - 1];
    const range = new Range();
    range.setStart(...found.places[start]);
    range.setEnd(last, end + 1);
    return range.getBoundingClientRect();
  };

  const boxes = items.map((item) => [item.rank, boxOf(item)]).filter(([, box]) => box?.height);
  for (const [rank, box] of boxes) {
    const frame = document.createElement("topk-frame");
    frame.style.cssText = `all: initial; position: absolute; z-index: 2147483647;
      left: ${box.left - 4}px; top: ${box.top - 2}px; width: ${box.width + 4}px;
      height: ${box.height}px; border: 2px solid ${colour}; border-radius: 4px;
      background: ${colour}1f`;
    const badge = frame.appendChild(document.createElement("topk-rank"));
    badge.textContent = rank;
    const hasRoom = box.right < innerWidth - 44;
    const side = box.left > 44 ? "right: 100%" : hasRoom ? "left: 100%" : "right: 0";
    badge.style.cssText = `all: initial; position: absolute; top: -2px; padding: 0 5px;
      ${side}; border-radius: 4px; white-space: nowrap;
      background: ${colour}; color: #fff; font: bold 13px/19px sans-serif`;
    document.documentElement.append(frame);
  }
  const spans = boxes.map(([, box]) => [Math.round(box.top), Math.round(box.bottom)]);
  return { spans, height: document.documentElement.scrollHeight };
}
